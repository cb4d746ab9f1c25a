/* Calls that are not really calls: constructors, and the builtins that the compiler implements. */
#include "lang/sema/check_system.h"
#include "lang/sema/data.h"

static Ir *without_callee(Ir *call, IrKind kind) {
    call->kind = (uint8_t)kind;
    call->operands++;
    call->count--;
    return call;
}

/* What a reference argument refers to, without taking an address if the caller just did. */
static Ir *referent(Checker *c, Ir *reference) {
    if (reference->kind == IR_BORROW) return reference->operands[0];
    Type *type = shallow(c, reference->type);
    return type->kind == TYPE_REFERENCE
               ? ir_unary(c, IR_DEREF, reference->span, type->parts[0], reference)
               : ir_error(c, reference->span);
}

static const Ir *string_literal(const Ir *ir) {
    if (ir->kind == IR_LINE) ir = ir->operands[0];
    return ir->kind == IR_VALUE && value_is(ir->value, OBJECT_STRING) ? ir : NULL;
}

static Ir *lower_asset(Checker *c, Ir *call, uint8_t op) {
    const Ir *path = call->operands[1];
    if (path->kind == IR_VALUE && string_literal(path)) {
        call->op = op;
        return without_callee(call, IR_ASSET);
    }
    if (path->type->kind != TYPE_ERROR) {
        diag_help(REPORT(c, E2028, path->span, "the path of an asset must be a string literal"),
                  "the compiler checks and packs each file that is named; to choose among files, "
                  "make each a constant");
    }
    return ir_error(c, call->span);
}

static void check_ruby(Checker *c, const Ir *call, bool is_mono) {
    const Ir *base = string_literal(call->operands[1]);
    const Ir *readings = call->operands[2];
    if (call->operands[1]->type->kind == TYPE_ERROR || readings->type->kind == TYPE_ERROR ||
        c->def->is_std)
        return;
    if (!base) {
        REPORT(c, E3021, call->operands[1]->span, "the base of a ruby must be a string literal");
    } else if (is_mono && readings->kind != IR_RECORD) {
        REPORT(c, E3021, readings->span, "the readings of a mono ruby must be an array literal");
    } else if (is_mono && readings->count != str_count_characters(value_str(base->value))) {
        Diagnostic *diag =
            REPORT(c, E3021, call->span, "this ruby has %zu characters but %u readings",
                   str_count_characters(value_str(base->value)), readings->count);
        diag_help(diag,
                  "give one reading for each character, or a single reading for the whole word");
    }
}

static Ir *lower_vector_set(Checker *c, Ir *call) {
    Ir *item = ir_binary(c, IR_INDEX, call->span, call->operands[3]->type,
                         referent(c, call->operands[1]), call->operands[2]);
    return ir_binary(c, IR_ASSIGN, call->span, call->type, item, call->operands[3]);
}

/* The first thing in a condition that is no pure function of the locals; NULL if none. */
static const Ir *find_impurity(Checker *c, const Ir *ir) {
    if (ir->kind == IR_GLOBAL || ir->kind == IR_CLOSURE || ir->kind >= IR_ASSIGN) return ir;
    const Type *callee = ir->kind == IR_CALL ? shallow(c, ir->operands[0]->type) : NULL;
    if (callee && callee->kind != TYPE_ERROR && callee->detail != KIND_CONST) return ir;
    const Ir *found = NULL;
    for (uint32_t i = 0; i < ir->count && !found; i++) found = find_impurity(c, ir->operands[i]);
    return found;
}

static bool opens_entry(const Checker *c, Span span) {
    if (!c->def || !(c->def->attributes & ATTRIBUTE_ENTRY) ||
        c->def->item->body->kind != EXPR_BLOCK)
        return false;
    const Block *block = c->def->item->body->block;
    const Expr *first = block->statements.count ? block->statements.items[0] : block->tail;
    return first && first->span.start == span.start && first->span.end == span.end;
}

/* In the first statement, the only locals in sight are the parameters. */
static void check_precondition(Checker *c, const Ir *call) {
    const Ir *impurity = find_impurity(c, call->operands[1]);
    Diagnostic *diag = NULL;
    if (!opens_entry(c, call->span))
        diag =
            REPORT(c, E5017, call->span, "`assume_args` must be the first statement of an entry");
    else if (impurity)
        diag = REPORT(c, E5017, impurity->span,
                      "a precondition can use only parameters, constants and `const fn`s");
    diag_help(diag, "to have a condition proved, write `require(...)`");
}

Ir *lower_call(Checker *c, Ir *call) {
    if (call->operands[0]->kind != IR_FUNCTION) return call;
    const Def *def = call->operands[0]->item.def;
    if (def->kind != DEF_FUNCTION) {
        call->record.tag = def->index;
        return without_callee(call, IR_RECORD);
    }
    switch (def->known) {
    case KNOWN_INTO:
    case KNOWN_SATURATE:
        call->op = def->known == KNOWN_SATURATE;
        return without_callee(call, IR_CONVERT);
    case KNOWN_VEC_NEW: return without_callee(call, IR_RECORD);
    case KNOWN_VEC_LEN:
    case KNOWN_VEC_PUSH:
        call->operands[1] = referent(c, call->operands[1]);
        return without_callee(call, def->known == KNOWN_VEC_LEN ? IR_LENGTH : IR_PUSH);
    case KNOWN_ADVANCE:
    case KNOWN_ADVANCE_ALL: call->operands[1] = referent(c, call->operands[1]); return call;
    case KNOWN_VEC_SET: return lower_vector_set(c, call);
    case KNOWN_ASSET:
    case KNOWN_SYSTEM_FONT: return lower_asset(c, call, def->known == KNOWN_SYSTEM_FONT);
    case KNOWN_DATA: return lower_asset(c, call, ASSET_OP_DATA);
    case KNOWN_PUSH_STEP: return without_callee(call, IR_STEP);
    case KNOWN_RNG_CHOOSE: return without_callee(call, IR_DRAW);
    case KNOWN_CUSTOMIZED: return lower_customized(c, call);
    case KNOWN_GOTO: return lower_goto(c, call);
    case KNOWN_META_READ: return lower_meta_read(c, call);
    case KNOWN_PASS_STEP: return ir_wordless_step(c, call->span, call->operands[1], STEP_PASSES);
    case KNOWN_REQ:
    case KNOWN_REQ_WAIT:
    case KNOWN_JOIN: return lower_order(c, call, def->known);
    case KNOWN_MINIGAME: return lower_minigame(c, call);
    case KNOWN_ASSUME_ARGS: check_precondition(c, call); return call;
    case KNOWN_RUBY:
    case KNOWN_MONO_RUBY: check_ruby(c, call, def->known == KNOWN_MONO_RUBY); return call;
    default: return call;
    }
}

/* A handle is its static's path, which identifies it, and the value that it has by default. */
Ir *lower_handle(Checker *c, Ir *initializer) {
    Type *type = def_type(c->types, c->def);
    Known known = initializer->kind == IR_CALL ? ir_known_callee(initializer) : KNOWN_NONE;
    if (known == KNOWN_MAKE_META || known == KNOWN_MAKE_SETTING) {
        Value name = heap_bytes(&c->sema->vm->heap, OBJECT_STRING,
                                str_from(def_path(c->types->names, c->def)));
        initializer->kind = IR_RECORD;
        initializer->operands[0] = ir_value(c, initializer->span, c->types->text, name);
    } else if (initializer->type->kind != TYPE_ERROR &&
               (type_is(type, KNOWN_SETTING) || type_is(type, KNOWN_META))) {
        REPORT(c, E3011, initializer->span, "this static must be initialized with `%s(...)`",
               type_is(type, KNOWN_META) ? "meta" : "setting");
    }
    return initializer;
}

/* The builtins of std::story that are not really calls. */
#include "lang/sema/checker.h"

static bool is_scene_call(const Ir *ir) {
    return ir->kind == IR_CALL && ir->operands[0]->kind == IR_FUNCTION &&
           def_function_kind(ir->operands[0]->item.def) == KIND_SCENE;
}

/* A reference or a closure would outlive the frame that it came from. */
static const Ir *find_borrowed_argument(Checker *c, const Ir *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        TypeKind kind = shallow(c, call->operands[0]->type->parts[i - 1])->kind;
        if (kind == TYPE_REFERENCE || kind == TYPE_CLOSURE) return call->operands[i];
    }
    return NULL;
}

Ir *lower_goto(Checker *c, Ir *call) {
    Ir *target = call->operands[1];
    Ir *jump = ir_unary(c, IR_RETURN, call->span, c->types->never, target);
    if (target->type->kind == TYPE_ERROR || c->routine->kind != KIND_SCENE) return jump;
    if (!is_scene_call(target)) {
        diag_help(REPORT(c, E3027, target->span, "`goto` takes a call of a scene, by its name"),
                  "for example: `goto(Harbour())`");
        return jump;
    }
    const Def *scene = target->operands[0]->item.def;
    const Ir *borrowed = find_borrowed_argument(c, target);
    if (borrowed) {
        diag_help(REPORT(c, E3027, borrowed->span, "`goto` cannot pass a reference or a closure"),
                  "pass a copy, or call the scene instead");
    } else if (scene->attributes & ATTRIBUTE_ENTRY && target->count > 1) {
        diag_help(
            REPORT(c, E3027, target->span, "`goto` cannot enter an entry that has parameters"),
            "move its body into a scene that both can go to");
    }
    Diagnostic *mismatch = coerce(c, target, type_result(c->routine->type));
    diag_note(mismatch, (Span){0}, "after `goto`, that scene's result is this one's");
    note_declared_result(c, mismatch);
    jump->op = true;
    return jump;
}

Ir *lower_meta_read(Checker *c, Ir *call) {
    Ir *handle = call->operands[1]->kind == IR_BORROW ? call->operands[1]->operands[0] : NULL;
    if (!handle || handle->kind != IR_ITEM) {
        REPORT(c, E3028, call->span, "`read` must be called on a `static` by its name");
        return ir_error(c, call->span);
    }
    if (type_holds(c->types, infer_resolve(&c->infer, call->type), HOLDS_TEXT)) {
        diag_help(REPORT(c, E3028, call->span, "the story cannot read a field that holds a `Text`"),
                  "routes record the value; use an enum, and choose the words from it");
    }
    return ir_unary(c, IR_DRAW, call->span, call->type, handle);
}

Ir *ir_wordless_step(Checker *c, Span span, Ir *render, StepManner manner) {
    Type *const *fields = variant_fields(c->types, c->types->names->known[KNOWN_SAY]);
    Ir *say = ir_create(c, IR_RECORD, span, c->types->say, STEP_HISTORY + 1);
    for (StepPart part = 0; part <= STEP_HISTORY; part++)
        say->operands[part] = ir_create(c, IR_RECORD, span, fields[part], 0);
    if (render) {
        say->operands[STEP_RENDER] =
            ir_unary(c, IR_RECORD, render->span, fields[STEP_RENDER], render);
        say->operands[STEP_RENDER]->record.tag = TAG_SOME;
    }
    Ir *step = ir_unary(c, IR_STEP, span, c->types->unit, say);
    step->op = (uint8_t)manner;
    return step;
}

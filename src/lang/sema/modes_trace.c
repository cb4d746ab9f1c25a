/* Reads the links of system code off its typed trees. The trees are not kept after compiling, so
 * each body that a mode can reach is checked once more; a game without modes pays nothing. */
#include "lang/sema/modes.h"
#include "lang/types/lower.h"

/* What std does is known, so it is never traced. `target` counts from the first argument. */
static const struct {
    const char *path;
    LinkKind kind;
    uint32_t target;
} NAVIGATION[] = {
    {"system::nav::call", LINK_PUSHES, 1},
    {"system::nav::dialog", LINK_PUSHES, 1},
    {"system::nav::call_with", LINK_PUSHES, 1},
    {"system::nav::dialog_with", LINK_PUSHES, 1},
    {"narrative::running::Narrative::call", LINK_PUSHES, 2},
    {"system::nav::goto", LINK_GOES_TO, 1},
    {"system::nav::after_ending", LINK_GOES_TO, 1},
    {"system::nav::back", LINK_BACK, 0},
    {"system::nav::start", LINK_STARTS_GAME, 3},
    {"system::nav::start_main", LINK_STARTS_GAME, 0},
    {"system::nav::load", LINK_STARTS_GAME, 0},
    {"system::nav::load_nearest", LINK_STARTS_GAME, 0},
    {"narrative::running::Narrative::rewind", LINK_LEAVES, 0},
    {"system::nav::quit", LINK_LEAVES, 0},
    {"system::bindings::default_bindings", LINK_BINDS_BACK, 0},
    {"system::bindings::Action::Back", LINK_BINDS_BACK, 0},
    {"system::bindings::Action::Open", LINK_BINDS, 1},
    {"system::bindings::Action::OpenInGame", LINK_BINDS, 1},
    {"standard::system", LINK_STANDARD_SYSTEM, 0},
};

static void trace_ir(ModeTrace *trace, Code *from, const Ir *ir);

ModeKind mode_of_signature(const Type *type) {
    if (!type_is_function(type) || type->detail != KIND_FN) return MODE_NONE;
    const Type *result = type_result(type);
    if (type->count == 2 && type_is(type->parts[0], KNOWN_NARRATIVE)) {
        return type_is(result, KNOWN_GAME_OVERLAY) ? MODE_GAME_OVERLAY
               : type_is(result, KNOWN_ELEMENT)    ? MODE_VIEW
                                                   : MODE_NONE;
    }
    return type->count != 1                   ? MODE_NONE
           : type_is(result, KNOWN_ROOT_PAGE) ? MODE_ROOT
           : type_is(result, KNOWN_OVERLAY)   ? MODE_OVERLAY
           : type_is(result, KNOWN_DIALOG)    ? MODE_DIALOG
                                              : MODE_NONE;
}

static Code *code_create(ModeTrace *trace, Def *def, Span span, ModeKind mode) {
    Code *code = ARENA_NEW(&trace->arena, Code);
    *code = (Code){.def = def, .span = span, .mode = mode, .is_traced = !def};
    LIST_ADD(&trace->arena, trace->all, code);
    return code;
}

Code *code_of(ModeTrace *trace, Def *def) {
    Code *code = map_get_pointer(&trace->by_def, def->id);
    if (code) return code;
    ModeKind mode = def->kind == DEF_FUNCTION ? mode_of_signature(def_type(trace->sema->types, def))
                                              : MODE_NONE;
    code = code_create(trace, def, def->name.span, mode);
    map_put_pointer(&trace->by_def, def->id, code);
    return code;
}

static void add_link(ModeTrace *trace, Code *from, Link link) {
    LIST_ADD(&trace->arena, from->links, link);
}

static Code *code_of_expression(ModeTrace *trace, const Ir *ir) {
    bool is_closure = ir->kind == IR_CLOSURE;
    Code *code =
        code_create(trace, NULL, ir->span, is_closure ? mode_of_signature(ir->type) : MODE_NONE);
    trace_ir(trace, code, is_closure ? ir->routine->body : ir);
    return code;
}

static void trace_target(ModeTrace *trace, Code *from, Link link, const Ir *target) {
    if (target->kind == IR_FUNCTION && target->item.def->is_std) {
        trace_ir(trace, from, target);
        return;
    }
    if (target->kind == IR_FUNCTION)
        link.target = code_of(trace, target->item.def);
    else if (target->kind == IR_CLOSURE)
        link.target = code_of_expression(trace, target);
    else
        trace_ir(trace, from, target);
    link.any = mode_of_signature(target->type);
    add_link(trace, from, link);
}

/* A use of something of std. With no `arguments`, it is mentioned as a value. */
static void trace_std(ModeTrace *trace, Code *from, const Def *def, const Ir *use,
                      Ir *const *arguments, uint32_t count) {
    const char *path = def_path(trace->sema->types->names, def);
    size_t row = 0;
    while (row < COUNT_OF(NAVIGATION) && strcmp(path, NAVIGATION[row].path) != 0) row++;
    bool navigates = row < COUNT_OF(NAVIGATION);
    uint32_t target = navigates ? NAVIGATION[row].target : 0;
    Link link = {navigates ? NAVIGATION[row].kind : LINK_STANDARD_PART, .span = use->span};
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 != target) trace_ir(trace, from, arguments[i]);
    }
    if (link.kind >= LINK_BACK) {
        bool is_part =
            def_function_kind(def) == KIND_FN && str_starts_with(str_from(path), "standard::");
        if (navigates || is_part) add_link(trace, from, link);
        if (target && count) {
            add_link(trace, from,
                     (Link){LINK_EXIT_HANDLER, use->span,
                            .target = code_of_expression(trace, arguments[target - 1])});
        }
    } else if (count) {
        trace_target(trace, from, link, arguments[target - 1]);
    } else {
        link.any = mode_of_signature(use->type->parts[target - 1]);
        add_link(trace, from, link);
    }
}

static void trace_item(ModeTrace *trace, Code *from, const Ir *ir, LinkKind kind) {
    Def *def = ir->item.def;
    if (def->is_std) {
        trace_std(trace, from, def, ir, NULL, 0);
    } else if (def->kind == DEF_CONST ||
               (def->kind == DEF_FUNCTION && def_function_kind(def) <= KIND_FN)) {
        add_link(trace, from, (Link){kind, ir->span, .target = code_of(trace, def)});
    }
}

static void trace_call(ModeTrace *trace, Code *from, const Ir *call) {
    const Ir *callee = call->operands[0];
    if (callee->kind == IR_FUNCTION && callee->item.def->is_std) {
        trace_std(trace, from, callee->item.def, call, call->operands + 1, call->count - 1);
        return;
    }
    ModeKind mode = mode_of_signature(callee->type);
    if (callee->kind == IR_FUNCTION) {
        trace_item(trace, from, callee, LINK_CALLS);
    } else {
        trace_ir(trace, from, callee);
        if (mode && mode != MODE_VIEW)
            add_link(trace, from, (Link){LINK_CALLS_PAGE, call->span, .any = mode});
    }
    for (uint32_t i = 1; i < call->count; i++) trace_ir(trace, from, call->operands[i]);
}

static void trace_ir(ModeTrace *trace, Code *from, const Ir *ir) {
    if (ir->kind == IR_CALL) {
        trace_call(trace, from, ir);
    } else if (ir->kind == IR_FUNCTION || ir->kind == IR_ITEM) {
        trace_item(trace, from, ir, LINK_MENTIONS);
    } else if (ir->kind == IR_CLOSURE && mode_of_signature(ir->type)) {
        add_link(trace, from,
                 (Link){LINK_MENTIONS, ir->span, .target = code_of_expression(trace, ir)});
    } else if (ir->kind == IR_CLOSURE) {
        trace_ir(trace, from, ir->routine->body);
    } else if (ir->kind == IR_RECORD && type_is(ir->type, KNOWN_ACTION)) {
        trace_std(trace, from, ir->type->def->variants.items[ir->record.tag], ir, ir->operands,
                  ir->count);
    } else {
        for (uint32_t i = 0; i < ir->count; i++) trace_ir(trace, from, ir->operands[i]);
    }
}

void code_trace(ModeTrace *trace, Code *code) {
    if (code->is_traced) return;
    code->is_traced = true;
    /* A game has no traits, so every instance of a generic function names the same code. */
    Body body = {0};
    sema_check(trace->sema, code->def, NULL, &body);
    trace_ir(trace, code, body.routine->body);
    arena_destroy(&body.arena);
}

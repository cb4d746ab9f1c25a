/* `req`, `req_wait` and `join`, which mean one thing in a task and another in the story. A task
 * stops at each; the story hands over an order and, if it must wait, shows a step without words. */
#include "lang/sema/checker.h"

static Ir *std_function(Checker *c, Known known, Span span) {
    Def *def = c->types->names->known[known];
    return ir_item(c, IR_FUNCTION, span, def_type(c->types, def), def, c->types->unit);
}

bool check_order_caller(Checker *c, Known builtin, Span span) {
    FunctionKind caller = c->routine->kind;
    if (builtin == KNOWN_REQ_WAIT && caller == KIND_INSTANT) {
        diag_help(REPORT(c, E3002, span, "only a scene or a task can wait for a request"),
                  "`req` does not wait, and can be used here");
        return true;
    }
    return (builtin == KNOWN_REQ || builtin == KNOWN_REQ_WAIT) && caller >= KIND_TASK;
}

Ir *lower_order(Checker *c, Ir *call, Known builtin) {
    bool is_task = c->routine->kind == KIND_TASK;
    Known callee = builtin == KNOWN_JOIN  ? KNOWN_STORY_JOIN
                   : builtin == KNOWN_REQ ? (is_task ? KNOWN_TASK_REQ : KNOWN_STORY_REQ)
                   : is_task              ? KNOWN_TASK_REQ_WAIT
                                          : KNOWN_STORY_REQ_WAIT;
    call->operands[0] = std_function(c, callee, call->operands[0]->span);
    if (builtin == KNOWN_REQ || c->routine->kind != KIND_SCENE) return call;
    return ir_binary(c, IR_BLOCK, call->span, c->types->unit, call,
                     ir_wordless_step(c, call->span, NULL, STEP_WAITS));
}

Ir *announce_exploration(Checker *c, Ir *step) {
    Ir *order = ir_unary(c, IR_CALL, step->span, c->types->unit,
                         std_function(c, KNOWN_STORY_EXPLORE, step->span));
    return ir_binary(c, IR_BLOCK, step->span, step->type, order, step);
}

/* `s!` and `choice!`. They become the same tree as `push_step` of a hand-written record. */
#include "lang/sema/checker.h"

void require_scene(Checker *c, Span span, bool is_draw) {
    if (c->routine->kind == KIND_SCENE) return;
    Diagnostic *diag = is_draw ? REPORT(c, E3024, span, "only a scene can draw a random value")
                               : REPORT(c, E3002, span, "only a scene can run a step");
    if (c->routine->outer)
        diag_note(diag, c->routine->span, "a closure is never a scene");
    else if (c->def->kind == DEF_FUNCTION)
        diag_help(diag, "declare `%s` as `#[scene] pushdown fn`", name_text(c, c->def->name));
}

/* The field of `Say` for one part: `Some` of what is written, or `None`. */
static Ir *check_optional(Checker *c, const Expr *expr, StepPart part) {
    Type *option = variant_fields(c->types, c->types->names->known[KNOWN_SAY])[part];
    const Expr *given = expr->step->parts[part];
    if (!given) return ir_create(c, IR_RECORD, expr->span, option, 0);
    Ir *some =
        ir_unary(c, IR_RECORD, given->span, option, check_coerced(c, given, option->parts[0]));
    some->record.tag = TAG_SOME;
    return some;
}

static Ir *check_say(Checker *c, const Expr *expr) {
    Ir *say = ir_create(c, IR_RECORD, expr->span, c->types->say, STEP_HISTORY + 1);
    for (StepPart part = 0; part <= STEP_HISTORY; part++)
        say->operands[part] = check_optional(c, expr, part);
    return ir_unary(c, IR_STEP, expr->span, c->types->unit, say);
}

static Ir *check_choice(Checker *c, const Expr *expr) {
    Types *types = c->types;
    const StepForm *form = expr->step;
    Type *answer = infer_fresh(&c->infer, expr->span);
    Type *arguments[] = {answer, type_constant(types, form->arms.count)};
    Type *arm_type = type_known(types, KNOWN_CHOICE_ARM, arguments);
    Ir *arms = ir_create(c, IR_RECORD, expr->span, type_array(types, arm_type, arguments[1]),
                         form->arms.count);
    for (uint32_t i = 0; i < arms->count; i++) {
        const ChoiceArm *written_arm = &form->arms.items[i];
        Ir *arm = arms->operands[i] =
            ir_create(c, IR_RECORD, written_arm->label->span, arm_type, 3);
        arm->operands[0] = check_coerced(c, written_arm->label, types->text);
        arm->operands[1] = written_arm->guard ? check_coerced(c, written_arm->guard, types->boolean)
                                              : ir_integer(c, arm->span, types->boolean, true);
        arm->operands[CHOICE_ARM_VALUE] = check_coerced(c, written_arm->value, answer);
    }
    /* A line shown with the menu follows Kagari's three fields, where no program can name it. */
    bool has_line = form->parts[STEP_WHO] || form->parts[STEP_VOICE] || form->parts[STEP_TEXT];
    Ir *choice = ir_create(c, IR_RECORD, expr->span, type_known(types, KNOWN_CHOICE, arguments),
                           has_line ? 6 : 3);
    choice->operands[CHOICE_ID] = check_coerced(c, form->parts[STEP_ID], types->text);
    choice->operands[CHOICE_RENDER] = check_optional(c, expr, STEP_RENDER);
    choice->operands[CHOICE_ARMS] = arms;
    static const StepPart line[] = {STEP_WHO, STEP_VOICE, STEP_TEXT};
    for (size_t i = 0; has_line && i < COUNT_OF(line); i++)
        choice->operands[CHOICE_ARMS + 1 + i] = check_optional(c, expr, line[i]);
    return ir_unary(c, IR_STEP, expr->span, answer, choice);
}

Ir *check_step(Checker *c, const Expr *expr) {
    require_scene(c, expr->span, false);
    return expr->step->arms.count ? check_choice(c, expr) : check_say(c, expr);
}

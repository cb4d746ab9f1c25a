/* `s!` and `choice!`. They become the same tree as `push_step` of a hand-written record. */
#include "lang/sema/checker.h"

static const struct {
    DiagCode code;
    const char *deed;
} SCENE_BUILTINS[KNOWN_COUNT] = {
    [KNOWN_PUSH_STEP] = {E3002, "run a step"},
    [KNOWN_PASS_STEP] = {E3002, "run a step"},
    [KNOWN_RNG_CHOOSE] = {E3024, "draw a random value"},
    [KNOWN_GOTO] = {E3027, "jump to another"},
    [KNOWN_META_READ] = {E3028, "read a meta field"},
    [KNOWN_JOIN] = {E3002, "wait for all tasks"},
};

DiagCode scene_builtin_code(Known builtin) {
    return SCENE_BUILTINS[builtin].code;
}

void require_scene(Checker *c, Span span, Known builtin) {
    FunctionKind kind = c->routine->kind;
    if (kind == KIND_SCENE || (kind == KIND_TASK && builtin == KNOWN_RNG_CHOOSE)) return;
    Diagnostic *diag = REPORT(c, SCENE_BUILTINS[builtin].code, span, "only a scene can %s",
                              SCENE_BUILTINS[builtin].deed);
    if (kind == KIND_TASK)
        diag_help(diag,
                  "tasks are blind to the story; one speaks with `mes`, and waits with `req_wait`");
    else if (c->routine->outer)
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

/* A hotspot or a time limit follows Kagari's three fields, where no program can name it. */
static Ir *check_arm(Checker *c, const ChoiceArm *form, Type *type, bool explores) {
    Types *types = c->types;
    bool has_hotspot = form->hotspot && !explores;
    Ir *arm = ir_create(c, IR_RECORD, form->label->span, type,
                        form->time_limit ? CHOICE_ARM_TIME_LIMIT + 1
                        : has_hotspot    ? CHOICE_ARM_HOTSPOT + 1
                                         : CHOICE_ARM_VALUE + 1);
    arm->operands[0] = check_coerced(c, form->label, types->text);
    arm->operands[1] = form->guard ? check_coerced(c, form->guard, types->boolean)
                                   : ir_integer(c, arm->span, types->boolean, true);
    arm->operands[CHOICE_ARM_VALUE] = check_coerced(c, form->value, type->parts[0]);
    if (form->time_limit) {
        arm->operands[CHOICE_ARM_HOTSPOT] = ir_unit(c, arm->span);
        arm->operands[CHOICE_ARM_TIME_LIMIT] =
            check_coerced(c, form->time_limit, type_known(types, KNOWN_DURATION, NULL));
    } else if (has_hotspot) {
        arm->operands[CHOICE_ARM_HOTSPOT] =
            check_coerced(c, form->hotspot, type_known(types, KNOWN_HOTSPOT, NULL));
    }
    return arm;
}

/* As src/story/exploration.h reads them. */
static Ir *check_triggers(Checker *c, const Expr *expr) {
    uint32_t count = expr->step->arms.count;
    Type *trigger = type_known(c->types, KNOWN_TRIGGER, NULL);
    Ir *list = ir_create(c, IR_RECORD, expr->span,
                         type_array(c->types, trigger, type_constant(c->types, count)), count);
    for (uint32_t i = 0; i < count; i++) {
        const Expr *written = expr->step->arms.items[i].hotspot;
        list->operands[i] = written ? check_coerced(c, written, trigger) : ir_unit(c, expr->span);
    }
    return list;
}

static Ir *check_choice(Checker *c, const Expr *expr) {
    Types *types = c->types;
    const StepForm *form = expr->step;
    Type *answer = infer_fresh(&c->infer, expr->span);
    Type *arguments[] = {answer, type_constant(types, form->arms.count)};
    Type *arm_type = type_known(types, KNOWN_CHOICE_ARM, arguments);
    Ir *arms = ir_create(c, IR_RECORD, expr->span, type_array(types, arm_type, arguments[1]),
                         form->arms.count);
    for (uint32_t i = 0; i < arms->count; i++)
        arms->operands[i] = check_arm(c, &form->arms.items[i], arm_type, form->is_exploration);
    /* A line shown with the menu follows Kagari's three fields, where no program can name it. */
    bool has_line = form->parts[STEP_WHO] || form->parts[STEP_VOICE] || form->parts[STEP_TEXT];
    Ir *choice = ir_create(c, IR_RECORD, expr->span, type_known(types, KNOWN_CHOICE, arguments),
                           form->is_exploration ? 8
                           : has_line           ? 6
                                                : 3);
    choice->operands[CHOICE_ID] = check_coerced(c, form->parts[STEP_ID], types->text);
    choice->operands[CHOICE_RENDER] = check_optional(c, expr, STEP_RENDER);
    choice->operands[CHOICE_ARMS] = arms;
    static const StepPart line[] = {STEP_WHO, STEP_VOICE, STEP_TEXT};
    for (size_t i = 0; choice->count > 3 && i < COUNT_OF(line); i++)
        choice->operands[CHOICE_ARMS + 1 + i] = check_optional(c, expr, line[i]);
    if (form->is_exploration) {
        choice->operands[6] = ir_unit(c, expr->span);
        choice->operands[7] = check_triggers(c, expr);
    }
    Ir *step = ir_unary(c, IR_STEP, expr->span, answer, choice);
    return form->is_exploration ? announce_exploration(c, step) : step;
}

Ir *check_step(Checker *c, const Expr *expr) {
    require_scene(c, expr->span, KNOWN_PUSH_STEP);
    return expr->step->arms.count ? check_choice(c, expr) : check_say(c, expr);
}

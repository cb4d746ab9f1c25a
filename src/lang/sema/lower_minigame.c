/* `minigame(id, render, game)` becomes a choice with an arm for each value of its result, so
 * nothing but the player needs to know that it is one. */
#include "base/fields.h"
#include "lang/sema/checker.h"
#include "vm/describe.h"

/* As many as a menu can have. */
enum { RESULT_LIMIT = 1000 };

/* Routes record the tag of an answer, which tells apart only these. */
static bool has_simple_values(const Type *type) {
    Interval range;
    if (type->kind == TYPE_INT)
        return type_interval(type, &range) && range.low >= 0 && range.high <= INT32_MAX;
    return type->kind == TYPE_BOOL || (type_is_plain_enum(type) && !type_is_opaque(type));
}

static Ir *list_arms(Checker *c, Span span, Type *result, const Shape *shape) {
    Types *types = c->types;
    Vm *vm = c->sema->vm;
    Type *arm_type = type_known(types, KNOWN_CHOICE_ARM, &result);
    Ir *arms = ir_create(c, IR_RECORD, span,
                         type_array(types, arm_type, type_constant(types, shape->size)),
                         (uint32_t)shape->size);
    Buffer name = {0};
    for (uint32_t i = 0; i < arms->count; i++) {
        Value value = shape_value(&vm->heap, shape, i);
        buffer_truncate(&name, 0);
        describe_value(&vm->program, shape, value, &name);
        Ir *arm = arms->operands[i] = ir_create(c, IR_RECORD, span, arm_type, CHOICE_ARM_VALUE + 1);
        arm->operands[0] =
            ir_value(c, span, types->text,
                     heap_bytes(&vm->heap, OBJECT_STRING, path_last_segment(buffer_str(&name))));
        arm->operands[1] = ir_integer(c, span, types->boolean, true);
        arm->operands[CHOICE_ARM_VALUE] = ir_value(c, span, result, value);
    }
    buffer_free(&name);
    return arms;
}

/* A record of the `Sf`, or of a function and the arguments from which the player will have it make
 * one. The story could not hold the `Sf` that such a call gives, but it can hold those. */
static Ir *game_recipe(Checker *c, Ir *game) {
    const Ir *callee = game->kind == IR_CALL ? game->operands[0] : NULL;
    bool is_call = callee && callee->kind == IR_FUNCTION && callee->type->detail == KIND_CONST &&
                   !(callee->item.def->attributes & (ATTRIBUTE_BUILTIN | ATTRIBUTE_SIGNAL));
    /* No program sees it, so any finite record's type will do. */
    Ir *recipe = ir_create(c, IR_RECORD, game->span, c->types->say, is_call ? game->count : 1);
    for (uint32_t i = 0; i < recipe->count; i++)
        recipe->operands[i] = is_call ? game->operands[i] : game;
    return recipe;
}

Ir *lower_minigame(Checker *c, Ir *call) {
    Types *types = c->types;
    /* Any other caller has its report already. */
    if (c->routine->kind == KIND_INSTANT) require_scene(c, call->span, KNOWN_PUSH_STEP);
    Type *result = infer_resolve(&c->infer, call->type);
    if (result->flags & (TYPE_HAS_PARAMETER | TYPE_HAS_ERROR)) return call;
    const Shape *shape = !(result->flags & TYPE_HAS_VARIABLE) && has_simple_values(result)
                             ? type_shape(types, &c->sema->vm->program.arena, result)
                             : NULL;
    if (!shape || !shape->size || shape->size > RESULT_LIMIT) {
        diag_help(REPORT(c, E8305, call->operands[3]->span, "a minigame cannot end in a `%s`",
                         describe(c, result)),
                  "declare its result as a `bool`, an enum without fields, or an `Int` that is "
                  "never negative, with at most %d values",
                  RESULT_LIMIT);
        return ir_error(c, call->span);
    }
    Ir *arms = list_arms(c, call->span, result, shape);
    Type *type = type_known(types, KNOWN_CHOICE, (Type *[]){result, arms->type->parts[1]});
    Ir *choice = ir_create(c, IR_RECORD, call->span, type, CHOICE_MINIGAME + 1);
    Ir *render = call->operands[2];
    choice->operands[CHOICE_ID] = call->operands[1];
    choice->operands[CHOICE_RENDER] =
        ir_unary(c, IR_RECORD, render->span, type_field(types, type, 0, CHOICE_RENDER), render);
    choice->operands[CHOICE_RENDER]->record.tag = TAG_SOME;
    choice->operands[CHOICE_ARMS] = arms;
    /* It has no line. */
    for (uint32_t i = CHOICE_ARMS + 1; i < CHOICE_MINIGAME; i++)
        choice->operands[i] = ir_unit(c, call->span);
    choice->operands[CHOICE_MINIGAME] = game_recipe(c, call->operands[3]);
    return ir_unary(c, IR_STEP, call->span, result, choice);
}

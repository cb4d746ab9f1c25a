/* What keeps the story a finite machine: every value that it holds or computes at run time is
 * finite, references and closures only pass downward, and choices can be told apart. */
#include "lang/sema/checker.h"

typedef struct {
    Checker *c;
    Map choice_ids;
} Rules;

/* Whether a type may be passed down a call although it cannot be kept. */
static bool is_passable(Checker *c, Type *type) {
    if (type->kind == TYPE_CLOSURE) return type->detail != KIND_FN;
    while (type->kind == TYPE_REFERENCE) type = type->parts[0];
    return !type_holds(c->types, type, HOLDS_INFINITE);
}

/* Reports a type that cannot be kept, under the code that fits. True if it can. */
static bool check_keepable(Checker *c, Span span, Type *type, const char *subject,
                           bool is_constant) {
    if (!type_holds(c->types, type, HOLDS_INFINITE)) return true;
    if (type_holds(c->types, type, HOLDS_REFERENCE)) {
        diag_help(
            REPORT(c, E3014, span, "%s holds a reference, which story code cannot keep", subject),
            "pass it straight to a function, or copy the value");
    } else if (type_holds(c->types, type, HOLDS_CLOSURE)) {
        diag_help(
            REPORT(c, E3015, span, "%s holds a closure, which story code cannot keep", subject),
            "pass it straight to a function, or give it a pointer type such as `pushdown fn()`");
    } else if (is_constant) {
        return true;
    } else {
        report_infinite(c->types, span, type, subject);
    }
    return false;
}

static void check_bindings(Checker *c, const Pat *pattern) {
    LIST_EACH (each, pattern->locals) {
        const Local *local = *each;
        if (local->is_hidden || local->borrows ||
            !type_holds(c->types, local->type, HOLDS_INFINITE))
            continue;
        check_keepable(c, local->name.span, local->type,
                       str_format(c->arena, "`%s`", name_text(c, local->name)), local->is_constant);
    }
}

/* Strips the borrow from an argument, leaving the place that it passes, if it passes one. */
static const Ir *passed_place(const Ir *argument) {
    return argument->kind == IR_BORROW ? argument->operands[0] : argument;
}

static uint32_t place_depth(const Ir *place) {
    if (place->kind == IR_DEREF) return place_depth(place->operands[0]);
    return ir_is_projection(place) ? place_depth(place->operands[0]) + 1 : 0;
}

static bool may_overlap(const Ir *a, const Ir *b) {
    if (a->kind == IR_DEREF || place_depth(a) > place_depth(b))
        return may_overlap(a->operands[0], b);
    if (b->kind == IR_DEREF || place_depth(b) > place_depth(a))
        return may_overlap(a, b->operands[0]);
    if (a->kind != b->kind) return false;
    if (a->kind == IR_LOCAL) return a->local == b->local;
    if (a->kind == IR_GLOBAL) return a->item.def == b->item.def;
    if (a->kind == IR_FIELD)
        return a->index == b->index && may_overlap(a->operands[0], b->operands[0]);
    if (a->kind != IR_INDEX) return false;
    const Ir *i = a->operands[1];
    const Ir *j = b->operands[1];
    return (i->kind != IR_INTEGER || j->kind != IR_INTEGER || i->integer == j->integer) &&
           may_overlap(a->operands[0], b->operands[0]);
}

static void check_aliasing(Checker *c, const Ir *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        const Ir *changed = call->operands[i];
        if (changed->type->kind != TYPE_REFERENCE || !changed->type->detail) continue;
        for (uint32_t j = 1; j < call->count; j++) {
            const Ir *other = call->operands[j];
            if (i == j || !may_overlap(passed_place(changed), passed_place(other))) continue;
            /* In `hero.heal(hero.level)` the field is copied before the call, and is another place.
             */
            if (other->type->kind != TYPE_REFERENCE &&
                place_depth(passed_place(changed)) != place_depth(other))
                continue;
            Diagnostic *diag = REPORT(c, E3016, (i < j ? other : changed)->span,
                                      "this call takes one place twice, and may change it");
            diag_note(diag, (i < j ? changed : other)->span, "it is also passed here");
            diag_help(diag, "copy the value into a local first");
        }
    }
}

static void check_choice_arms(Checker *c, const Ir *arms) {
    Map seen = {0};
    for (uint32_t i = 0; i < arms->count; i++) {
        const Ir *arm = arms->operands[i];
        const Ir *value = arm->kind == IR_RECORD ? ir_record_field(arm, CHOICE_ARM_VALUE) : arm;
        if (value->type->flags & TYPE_HAS_ERROR) continue;
        if (arm == value) {
            REPORT(c, E3020, arm->span,
                   "each arm of a choice must be a `ChoiceArm { ... }` literal");
        } else if (value->kind != IR_RECORD || value->count || value->type->kind != TYPE_NAMED ||
                   value->type->def->kind != DEF_ENUM) {
            diag_help(REPORT(c, E3020, value->span,
                             "the value of an arm must be an enum variant without fields"),
                      "saves record the variant's name");
        } else if (arm->count > CHOICE_ARM_TIME_LIMIT) {
            continue; /* Time may pick what the player could have picked. */
        } else if (map_get(&seen, value->record.tag)) {
            const Ir *first = map_get_pointer(&seen, value->record.tag);
            diag_note(REPORT(c, E3020, value->span, "two arms have this value"), first->span,
                      "the first is here");
        } else {
            map_put_pointer(&seen, value->record.tag, value);
        }
    }
    map_free(&seen);
}

static void check_choice(Rules *rules, const Ir *choice) {
    Checker *c = rules->c;
    const Ir *id = choice->kind == IR_RECORD ? ir_record_field(choice, CHOICE_ID) : choice;
    if (id->kind != IR_VALUE) {
        if (id->type->kind != TYPE_ERROR)
            REPORT(c, E3019, id->span,
                   "a choice must be written in place, with a string literal as its `id`");
        return;
    }
    const Ir *first = map_get_pointer(&rules->choice_ids, value_hash(id->value));
    if (first) {
        Diagnostic *diag =
            REPORT(c, E3019, id->span, "this function already has a choice with the id \"%s\"",
                   value_str(id->value).data);
        diag_note(diag, first->span, "the first is here");
    } else {
        map_put_pointer(&rules->choice_ids, value_hash(id->value), id);
    }
    if (choice->count == CHOICE_MINIGAME + 1) return; /* The compiler made its arms. */
    const Ir *arms = ir_record_field(choice, CHOICE_ARMS);
    if (arms->kind == IR_RECORD)
        check_choice_arms(c, arms);
    else if (arms->type->kind != TYPE_ERROR)
        REPORT(c, E3020, arms->span, "the arms of a choice must be an array literal");
}

static bool check_for_head(Checker *c, const Ir *loop) {
    for (uint32_t i = 1; i < loop->count; i++) {
        const Ir *head = loop->operands[i];
        if (ir_is_constant(head) || head->type->kind == TYPE_ARRAY ||
            head->type->kind == TYPE_ERROR)
            continue;
        diag_help(
            REPORT(c, E3006, head->span, "in story code, `for` needs an array or a constant range"),
            "run over the widest range and test inside: `for i in 0..10 { if i < n { ... } }`");
        return false;
    }
    return true;
}

static bool check_type_arguments(Checker *c, const Ir *callee) {
    if (callee->kind != IR_FUNCTION || callee->type->detail < KIND_INSTANT ||
        callee->item.def->is_std)
        return true;
    const Type *arguments = callee->item.arguments;
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (is_passable(c, arguments->parts[i])) continue;
        report_infinite(c->types, callee->span, arguments->parts[i], "a generic argument");

        return false;
    }
    return true;
}

static void check_captures(Checker *c, const Routine *closure) {
    LIST_EACH (capture, closure->captures) {
        if ((*capture)->type->kind != TYPE_CLOSURE) continue;
        REPORT(c, E3015, closure->span, "a story closure cannot capture the closure `%s`",
               name_text(c, (*capture)->name));
    }
}

/* False once something inside is reported, so that one cause gets one report. */
static bool check_node(Rules *rules, const Ir *ir) {
    Checker *c = rules->c;
    if (ir->kind == IR_STEP && type_is(ir->operands[0]->type, KNOWN_CHOICE))
        check_choice(rules, ir->operands[0]);
    if (ir->kind == IR_LET && ir_is_constant(ir)) check_bindings(c, ir->pattern);
    if (ir_is_constant(ir) && ir->kind != IR_BLOCK) return true;
    /* That is E3022 already. */
    if (ir->kind == IR_CALL && ir_known_callee(ir) == KNOWN_EFFECT &&
        !ir_is_constant(ir->operands[2]))
        return false;
    bool is_clean = ir->kind != IR_FOR || check_for_head(c, ir);
    for (uint32_t i = 0; i < ir->count && (is_clean || ir->kind != IR_FOR); i++)
        is_clean &= check_node(rules, ir->operands[i]);
    if (ir->kind == IR_CALL) check_aliasing(c, ir);
    if (ir->kind == IR_CALL && is_clean) is_clean = check_type_arguments(c, ir->operands[0]);
    if (ir->kind == IR_CLOSURE) check_captures(c, ir->routine);
    if (is_clean && (ir->kind == IR_LET || ir->kind == IR_ARM || ir->kind == IR_FOR))
        check_bindings(c, ir->pattern);
    if (!is_clean || ir_is_constant(ir) || !type_holds(c->types, ir->type, HOLDS_INFINITE))
        return is_clean;
    /* A variable's type is judged where it is declared. */
    if (ir->kind == IR_LOCAL || ir->kind == IR_GLOBAL) return is_passable(c, ir->type);
    return is_passable(c, ir->type) || check_keepable(c, ir->span, ir->type, "this value", false);
}

void check_story_rules(Checker *c, Routine *routine) {
    if (routine->type->kind == TYPE_ERROR || c->def->is_std) return;
    LIST_EACH (parameter, routine->parameters) {
        Type *type = (*parameter)->type;
        if (is_passable(c, type)) continue;
        if (type->kind == TYPE_CLOSURE)
            report_infinite(c->types, (*parameter)->span, type, "this parameter");
        else
            check_keepable(c, (*parameter)->span,
                           type->kind == TYPE_REFERENCE ? type->parts[0] : type, "this parameter",
                           false);
    }
    const Item *item = routine->outer ? NULL : c->def->item;
    Type *result = type_result(routine->type);
    if (result->kind == TYPE_REFERENCE && item && item->receiver >= RECEIVER_REFERENCE)
        result = result->parts[0];
    check_keepable(c, item && item->type ? item->type->span : routine->span, result, "the result",
                   false);
    Rules rules = {.c = c};
    check_node(&rules, routine->body);
    map_free(&rules.choice_ids);
}

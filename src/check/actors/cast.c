#include "check/actors/cast.h"

#include "check/actors/deadlocks.h"
#include "stage/field_parts.h"
#include "vm/text.h"

struct Cast {
    const CheckDesc *desc;
    Repertoire repertoire;
    OrderList orders;
    Map heard;
};

static bool hear_order(void *context, Value value) {
    Cast *cast = context;
    Order order;
    if (!repertoire_read_order(&cast->repertoire, value, &order)) return false;
    if (!map_get(&cast->heard, order_key(order))) LIST_PUSH(cast->orders, order);
    map_put(&cast->heard, order_key(order), 1);
    return true;
}

static bool holds(Value whole, Value part, uint32_t depth) {
    bool is_found = value_is_actor(whole) && value_equal(whole, part);
    for (uint32_t i = 0; i < value_count(whole) && depth && !is_found; i++)
        is_found = holds(value_field(whole, i), part, depth - 1);
    return is_found;
}

static void report_actor(const Cast *cast, Value actor, const char *fault) {
    const Program *program = &cast->repertoire.vm->program;
    Span span = {0};
    for (uint32_t depth = 0; depth < 4 && !span.start; depth++) {
        LIST_EACH (declared, program->declared) {
            if (!span.start && holds(program->constants.items[declared->constant], actor, depth))
                span = declared->span;
        }
    }
    Buffer name = {0};
    text_flatten(value_field(actor, ACTOR_NAME), &name);
    diag_report(cast->desc->diags, E8203, span, "the actor `%s` %s", buffer_str(&name).data, fault);
    buffer_free(&name);
}

static void check_declarations(const Cast *cast) {
    if (cast->repertoire.twin)
        report_actor(cast, cast->repertoire.twin, "is declared twice, in different ways");
    LIST_EACH (actor, cast->repertoire.actors) {
        uint32_t body = value_tag(value_field(*actor, ACTOR_BODY));
        if ((body == BODY_NOBODY || body == BODY_PLAYER) &&
            (value_is_some(value_field(*actor, ACTOR_ON_TALK)) ||
             value_is_some(value_field(*actor, ACTOR_ON_TOUCH))))
            report_actor(cast, *actor, "has no body that the player could talk to or touch");
    }
}

static void unfold_tasks(Cast *cast) {
    Vm *vm = cast->repertoire.vm;
    LIST_EACH (each, vm->program.functions) {
        const Function *task = *each;
        if (task->kind == KIND_TASK && !task->is_std && !task->arity &&
            !repertoire_task(&cast->repertoire, task->index, &(Task){0}))
            vm_report_fault(
                vm, cast->desc->diags, vm->fault.span.start ? vm->fault.span : task->span,
                vm->fault.code == E8203 || vm->fault.code == E8204 ? "" : "the task can fail: ");
    }
}

static void check_spot(const Cast *cast, FieldPlay *field, const Deed *deed) {
    Buffer name = {0};
    text_flatten(deed->subject, &name);
    NearMiss search = {.word = buffer_str(&name)};
    bool is_found = false;
    LIST_EACH (asset, cast->repertoire.vm->program.assets) {
        const Terrain *terrain =
            asset->kind == ASSET_MAP ? field_terrain(field, str_from(asset->path)) : NULL;
        if (!terrain || is_found) continue;
        is_found = field_map_find(&terrain->map, PLACE_SPOT, search.word);
        LIST_EACH (place, terrain->map.places) {
            if (!is_found && place->kind == PLACE_SPOT) near_miss_offer(&search, place->name);
        }
    }
    Diagnostic *diag = is_found ? NULL
                                : diag_report(cast->desc->diags, E8203, deed->span,
                                              "no map has a spot `%s`", search.word.data);
    if (search.best.data) diag_help(diag, "did you mean `%s`?", search.best.data);
    buffer_free(&name);
}

static void check_targets(const Cast *cast) {
    FieldPlay field = {.stage = &cast->desc->runtime->stage};
    Map checked = {0};
    LIST_EACH (deed, cast->repertoire.deeds) {
        if (!deed_has_target(deed) || value_is_walker(deed->subject)) continue;
        uint64_t key = hash_mix(value_hash(deed->subject), deed->span.start);
        if (map_get(&checked, key)) continue;
        map_put(&checked, key, 1);
        if (!value_is_actor(deed->subject))
            check_spot(cast, &field, deed);
        else if (deed->job.actor == NO_ACTOR)
            diag_report(cast->desc->diags, E8203, deed->span, "no `const` declares this actor");
    }
    map_free(&checked);
    field_play_free(&field);
}

Cast *cast_create(const CheckDesc *desc) {
    if (!program_has_tasks(&desc->runtime->vm->program)) return NULL;
    Cast *cast = NEW(Cast);
    cast->desc = desc;
    repertoire_init(&cast->repertoire, desc->runtime->vm);
    check_declarations(cast);
    unfold_tasks(cast);
    check_targets(cast);
    desc->runtime->listener = (OrderListener){hear_order, cast};
    return cast;
}

void cast_finish(Cast *cast, Findings *findings) {
    if (!cast) return;
    cast->desc->runtime->listener = (OrderListener){0};
    if (!cast->desc->diags->error_count)
        prove_no_deadlock(findings, &cast->repertoire, &cast->orders);
    repertoire_destroy(&cast->repertoire);
    LIST_FREE(cast->orders);
    map_free(&cast->heard);
    memory_free(cast);
}

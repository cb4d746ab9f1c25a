/* Who the actors are. tasks.c has what they do. */
#include "actor/repertoire.h"

#include "vm/text.h"

enum { MARK_OF_ACTORS = 0xAC7012 };

bool program_has_tasks(const Program *program) {
    LIST_EACH (function, program->functions) {
        if ((*function)->kind == KIND_TASK && !(*function)->is_std) return true;
    }
    return false;
}

bool value_is_actor(Value value) {
    return value_count(value) == ACTOR_FIELDS &&
           value_field(value, ACTOR_MARK) == value_from_int(MARK_OF_ACTORS);
}

uint32_t repertoire_find_actor(const Repertoire *repertoire, uint64_t name) {
    return (uint32_t)map_get(&repertoire->by_name, name) - 1;
}

uint32_t repertoire_actor_of(const Repertoire *repertoire, Value value) {
    if (!value_is_actor(value)) return NO_ACTOR;
    if (value_tag(value_field(value, ACTOR_BODY)) == BODY_MYSELF) return MYSELF;
    return repertoire_find_actor(repertoire, value_hash(value_field(value, ACTOR_NAME)));
}

static void enrol(Repertoire *repertoire, Value actor) {
    uint32_t known = repertoire_actor_of(repertoire, actor);
    if (known == NO_ACTOR) {
        LIST_PUSH(repertoire->actors, actor);
        map_put(&repertoire->by_name, value_hash(value_field(actor, ACTOR_NAME)),
                repertoire->actors.count);
    } else if (known != MYSELF && !value_equal(actor, repertoire->actors.items[known])) {
        repertoire->twin = actor;
    }
}

static void find_actors(Repertoire *repertoire) {
    ValueList queue = {0};
    Map seen = {0};
    LIST_EACH (constant, repertoire->vm->program.constants) {
        LIST_PUSH(queue, *constant);
        for (uint32_t next = 0; next < queue.count; next++) {
            Value value = queue.items[next];
            if (value_is_actor(value)) {
                enrol(repertoire, value);
            } else if (value_count(value) && !map_get(&seen, (uint64_t)value)) {
                map_put(&seen, (uint64_t)value, 1);
                for (uint32_t i = 0; i < value_count(value); i++)
                    LIST_PUSH(queue, value_field(value, i));
            }
        }
        queue.count = 0;
    }
    LIST_FREE(queue);
    map_free(&seen);
}

void repertoire_init(Repertoire *repertoire, Vm *vm) {
    *repertoire = (Repertoire){.vm = vm};
    vm_add_root(vm, (Root){.owner = repertoire, .list = &repertoire->subjects});
    if (program_has_tasks(&vm->program)) find_actors(repertoire);
}

void repertoire_destroy(Repertoire *repertoire) {
    vm_remove_roots(repertoire->vm, repertoire);
    LIST_FREE(repertoire->actors);
    LIST_FREE(repertoire->deeds);
    LIST_FREE(repertoire->branches);
    LIST_FREE(repertoire->subjects);
    map_free(&repertoire->by_name);
    map_free(&repertoire->tasks);
    map_free(&repertoire->outlines);
}

bool repertoire_read_job(const Repertoire *repertoire, Value request, bool in_task, Job *job) {
    Value actor = value_field(request, 0);
    *job = (Job){repertoire_actor_of(repertoire, actor),
                 (uint32_t)value_int(value_field(request, 1)) % LEVEL_COUNT,
                 (uint32_t)value_int(value_field(request, 2))};
    if (job->actor == MYSELF && !in_task)
        return vm_fail(repertoire->vm, E8203, "only a task can name `MYSELF`");
    if (job->actor != NO_ACTOR) return true;
    Buffer name = {0};
    text_flatten(value_field(actor, ACTOR_NAME), &name);
    vm_fail(repertoire->vm, E8203, "no `const` declares the actor `%s`", buffer_str(&name).data);
    buffer_free(&name);
    return false;
}

bool repertoire_read_order(const Repertoire *repertoire, Value value, Order *order) {
    *order = (Order){.tag = MIN(value_tag(value), ORDER_EXPLORE)};
    return order->tag >= ORDER_JOIN || repertoire_read_job(repertoire, value, false, &order->job);
}

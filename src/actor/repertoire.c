/* Who the actors are. tasks.c has what they do. */
#include "actor/repertoire.h"

#include "base/sort.h"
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

static uint64_t name_hash(Value actor) {
    return value_hash(value_field(actor, ACTOR_NAME));
}

static bool is_myself(Value actor) {
    return value_tag(value_field(actor, ACTOR_BODY)) == BODY_MYSELF;
}

uint32_t repertoire_find_actor(const Repertoire *repertoire, uint64_t name) {
    for (uint32_t low = 0, high = repertoire->actors.count; low < high;) {
        uint32_t middle = low + (high - low) / 2, actor = repertoire->by_name[middle];
        uint64_t hash = name_hash(repertoire->actors.items[actor]);
        if (hash == name) return actor;
        if (hash < name)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_ACTOR;
}

uint32_t repertoire_actor_of(const Repertoire *repertoire, Value value) {
    if (!value_is_actor(value)) return NO_ACTOR;
    return is_myself(value) ? MYSELF : repertoire_find_actor(repertoire, name_hash(value));
}

typedef struct {
    uint64_t name; /* They are sorted by it. */
    Value actor;
    uint32_t number;
} Enrolled;

typedef struct {
    LIST(Enrolled) members;
    Map by_name;
} Roll;

static void enrol(Repertoire *repertoire, Roll *roll, Value actor) {
    Value known = (Value)map_get(&roll->by_name, name_hash(actor));
    if (known && !value_equal(actor, known)) repertoire->twin = actor;
    if (known) return;
    map_put(&roll->by_name, name_hash(actor), (uint64_t)actor);
    LIST_PUSH(roll->members, (Enrolled){name_hash(actor), actor, roll->members.count});
}

/* The tables are no larger than they need be, since a crowd may have thousands. */
static void close_roll(Repertoire *repertoire, Roll *roll) {
    uint32_t count = roll->members.count;
    LIST_SORT(roll->members, compare_u64);
    repertoire->actors = (ValueList){NEW_ARRAY(Value, count + 1), count, count};
    repertoire->by_name = NEW_ARRAY(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        repertoire->by_name[i] = roll->members.items[i].number;
        repertoire->actors.items[repertoire->by_name[i]] = roll->members.items[i].actor;
    }
    LIST_FREE(roll->members);
    map_free(&roll->by_name);
}

static void find_actors(Repertoire *repertoire) {
    ValueList queue = {0};
    Map seen = {0};
    Roll roll = {0};
    LIST_EACH (constant, repertoire->vm->program.constants) {
        LIST_PUSH(queue, *constant);
        for (uint32_t next = 0; next < queue.count; next++) {
            Value value = queue.items[next];
            if (value_is_actor(value)) {
                if (!is_myself(value)) enrol(repertoire, &roll, value);
            } else if (value_count(value) && !map_get(&seen, (uint64_t)value)) {
                map_put(&seen, (uint64_t)value, 1);
                for (uint32_t i = 0; i < value_count(value); i++)
                    LIST_PUSH(queue, value_field(value, i));
            }
        }
        queue.count = 0;
    }
    close_roll(repertoire, &roll);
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
    memory_free(repertoire->by_name);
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

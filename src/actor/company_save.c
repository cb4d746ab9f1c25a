/* Actors' live state as bytes, for saves and rollback. A task is stored as its name, its outline
 * and a place in it, so it goes on in any build that has not changed what it asks of whom. If one
 * has changed, all are dropped: half an event could wait for ever, and nothing has proved it. */
#include "actor/company.h"
#include "base/wire.h"

enum { COMPANY_VERSION = 1 };

static uint64_t hash_task_name(const Repertoire *repertoire, uint32_t function) {
    const Program *program = &repertoire->vm->program;
    return function < program->functions.count
               ? hash_bytes(str_from(program->functions.items[function]->name))
               : 0;
}

/* Words, times and places may change without changing this. */
static uint64_t outline_of(Repertoire *repertoire, uint32_t function, Task task) {
    uint64_t hash = map_get(&repertoire->outlines, function);
    if (hash) return hash;
    for (uint32_t i = 0; i < task.count; i++) {
        const Deed *deed = &repertoire->deeds.items[task.first + i];
        hash = hash_mix(hash, deed->kind);
        for (uint32_t outcome = 0; outcome < deed_outcomes(deed); outcome++)
            hash = hash_mix(hash, deed_after(repertoire, deed, outcome) - task.first);
        if (!deed_is_request(deed)) continue;
        Job job = deed->job;
        hash =
            hash_mix(hash, job.actor == MYSELF ? 0 : value_hash(actor_name(repertoire, job.actor)));
        hash = hash_mix(hash_mix(hash, job.level), hash_task_name(repertoire, job.task));
    }
    map_put(&repertoire->outlines, function, hash | 1);
    return hash | 1;
}

/* The closures of one function share a name. This counts those that come before. */
static uint32_t count_namesakes(const Program *program, uint32_t function) {
    const Function *task = program->functions.items[function];
    uint32_t count = 0;
    for (uint32_t i = 0; i < function; i++) {
        const Function *other = program->functions.items[i];
        count += other->kind == KIND_TASK && strcmp(other->name, task->name) == 0;
    }
    return count;
}

/* Each task is spelt out where it is first met, and is a number after that. */
static void write_errand(Company *company, const Errand *errand, Map *numbers, Buffer *out) {
    Repertoire *repertoire = &company->repertoire;
    uint32_t function = errand_deed(&company->troupe, errand)->task;
    Task task;
    repertoire_task(repertoire, function, &task);
    wire_add_number(out, map_get(numbers, function));
    if (!map_get(numbers, function)) {
        map_put(numbers, function, numbers->count + 1);
        wire_add_word(out, hash_task_name(repertoire, function));
        wire_add_word(out, outline_of(repertoire, function, task));
        wire_add_number(out, count_namesakes(&repertoire->vm->program, function));
    }
    const uint32_t fields[] = {errand->deed - task.first, errand->ticks, errand->ticket,
                               errand->awaited,           errand->level, errand->has_begun};
    for (size_t i = 0; i < COUNT_OF(fields); i++) wire_add_number(out, fields[i]);
}

static void write_actors(Company *company, Buffer *out) {
    Troupe *troupe = &company->troupe;
    Map numbers = {0};
    for (uint32_t actor = 0; actor < company->repertoire.actors.count; actor++) {
        const Performer *performer = &company->performers[actor];
        uint32_t count = 0;
        EACH_ERRAND (errand, troupe, actor) count++;
        if (!count && !performer->is_touched) continue;
        wire_add_word(out, value_hash(actor_name(&company->repertoire, actor)));
        wire_add_number(out, performer->ticket);
        wire_add_number(out, performer->is_walking);
        wire_add_number(out, performer->is_touched);
        wire_add_number(out, troupe->story.actor == actor ? troupe->story.ticket : 0);
        wire_add_number(out, count);
        EACH_ERRAND (errand, troupe, actor) write_errand(company, errand, &numbers, out);
    }
    map_free(&numbers);
}

void company_write(void *context, Buffer *out) {
    Company *company = context;
    Buffer field = {0};
    field_play_write(company->field, &field);
    bool has_actors = company->repertoire.actors.count;
    if (field.size || has_actors) {
        wire_add_number(out, COMPANY_VERSION);
        wire_add_str(out, buffer_str(&field));
    }
    buffer_free(&field);
    if (!has_actors) return;
    for (size_t i = 0; i < COUNT_OF(company->random.state); i++)
        wire_add_word(out, company->random.state[i]);
    wire_add_signed(out, company->addressed);
    wire_add_number(out, company->has_strays);
    wire_add_number(out, company->troupe.last_ticket);
    wire_add_number(out, company->troupe.story.joins);
    write_actors(company, out);
}

typedef struct {
    Company *company;
    Wire wire;
    LIST(Task) tasks;
} Reader;

static Task read_task(Reader *r) {
    Repertoire *repertoire = &r->company->repertoire;
    uint64_t number = wire_number(&r->wire, r->tasks.count);
    if (number) return r->tasks.items[number - 1];
    uint64_t name = wire_word(&r->wire), outline = wire_word(&r->wire);
    uint64_t namesakes = wire_number(&r->wire, UINT32_MAX);
    LIST_EACH (function, repertoire->vm->program.functions) {
        uint32_t index = (*function)->index;
        Task task;
        if ((*function)->kind != KIND_TASK || hash_task_name(repertoire, index) != name ||
            namesakes--)
            continue;
        if (!repertoire_task(repertoire, index, &task) ||
            outline_of(repertoire, index, task) != outline)
            break;
        LIST_PUSH(r->tasks, task);
        return task;
    }
    wire_fail(&r->wire);
    return (Task){0};
}

static bool read_errand(Reader *r, Errand *errand) {
    Wire *wire = &r->wire;
    Task task = read_task(r);
    errand->deed = task.first + wire_index(wire, task.count);
    errand->ticks = (uint32_t)wire_number(wire, UINT32_MAX);
    errand->ticket = (uint32_t)wire_number(wire, UINT32_MAX);
    errand->awaited = (uint32_t)wire_number(wire, UINT32_MAX);
    errand->level = (uint8_t)wire_number(wire, IDLE_LEVEL);
    errand->has_begun = wire_number(wire, 1);
    if (wire->failed) return false;
    const Deed *deed = errand_deed(&r->company->troupe, errand);
    return errand->ticket && (!errand->ticks || deed_is_action(deed)) &&
           (!errand->awaited || deed->kind == DEED_REQUEST_AND_WAIT);
}

/* An idle task is kept only if it is still theirs. */
static bool read_actor(Reader *r) {
    Company *company = r->company;
    Troupe *troupe = &company->troupe;
    Wire *wire = &r->wire;
    uint32_t actor = repertoire_find_actor(&company->repertoire, wire_word(wire));
    if (actor == NO_ACTOR) return false;
    Performer *performer = &company->performers[actor];
    performer->ticket = (uint32_t)wire_number(wire, UINT32_MAX);
    performer->is_walking = wire_number(wire, 1);
    performer->is_touched = wire_number(wire, 1);
    uint32_t ticket = (uint32_t)wire_number(wire, UINT32_MAX), above = 0;
    if (ticket) troupe->story = (StoryWait){.actor = actor, .ticket = ticket};
    for (uint32_t left = wire_count(wire); left; left--) {
        Errand errand = {0}, *idle = NULL;
        if (!read_errand(r, &errand)) return false;
        if (errand.level != IDLE_LEVEL) {
            above = troupe_insert(troupe, actor, above, errand);
            continue;
        }
        EACH_ERRAND (each, troupe, actor) idle = each;
        if (idle && idle->level == IDLE_LEVEL &&
            errand_deed(troupe, idle)->task == errand_deed(troupe, &errand)->task)
            *idle = errand;
    }
    return !wire->failed;
}

bool company_read(Company *company, Str bytes) {
    Reader r = {company, .wire.rest = bytes};
    Wire *wire = &r.wire;
    if (!bytes.size || wire_number(wire, COMPANY_VERSION) != COMPANY_VERSION) return false;
    field_play_read(company->field, wire_str(wire));
    if (!wire->rest.size) return false;
    Random random = {{wire_word(wire), 0}};
    random.state[1] = wire_word(wire);
    /* Zero would give nothing but zeros. */
    if (random.state[0] | random.state[1]) company->random = random;
    company->addressed = wire_signed(wire);
    bool has_strays = wire_number(wire, 1), is_whole = true;
    uint32_t last_ticket = (uint32_t)wire_number(wire, UINT32_MAX);
    company->troupe.last_ticket = MAX(company->troupe.last_ticket, last_ticket);
    company->troupe.story.joins = wire_number(wire, 1);
    while (wire->rest.size && is_whole) is_whole = read_actor(&r);
    LIST_FREE(r.tasks);
    if (!is_whole) company_start(company, random.state[0]);
    company->has_strays = has_strays;
    return is_whole;
}

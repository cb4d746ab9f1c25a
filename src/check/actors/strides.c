#include "check/actors/strides.h"

/* An errand is two words: these bits above its deed, and then the position of what it awaits. In a
 * state, tickets are positions. */
enum { LEVEL_SHIFT = 24, BEGUN_BIT = 1 << 28, FIRST_FRESH_TICKET = 1 << 30 };
_Static_assert(GAME_DEED_LIMIT <= 1 << LEVEL_SHIFT, "a deed fits below the level");

typedef struct {
    const uint32_t *items;
    uint32_t count;
} Goals;

void strider_init(Strider *strider, Repertoire *repertoire, const Cone *cone) {
    *strider = (Strider){.cone = cone};
    troupe_init(&strider->troupe, repertoire);
    troupe_init(&strider->as_read, repertoire);
}

void strider_destroy(Strider *strider) {
    troupe_destroy(&strider->troupe);
    troupe_destroy(&strider->as_read);
    map_free(&strider->goals);
    LIST_FREE(strider->goal_deeds);
}

uint32_t *unnoticed_distances(const Cone *cone, Repertoire *repertoire, Job job,
                              const IndexList *goals) {
    Task task;
    repertoire_task(repertoire, job.task, &task);
    const Deed *deeds = repertoire->deeds.items + task.first;
    ArcList arcs = task_arcs(repertoire, task);
    uint32_t kept = 0;
    LIST_EACH (arc, arcs) {
        if (!deed_is_noticed(cone, job, &deeds[arc->from])) arcs.items[kept++] = *arc;
    }
    arcs.count = kept;
    for (uint32_t i = 0; i < task.count && job.level == IDLE_LEVEL; i++) {
        if (deeds[i].kind == DEED_END) LIST_PUSH(arcs, (Arc){i, 0});
    }
    uint32_t *distances = digraph_distances(task.count, &arcs, goals);
    LIST_FREE(arcs);
    return distances;
}

/* Every end is alike, and so is every way of never being heard of again. */
static void find_goals(Strider *strider, Job job, uint32_t from) {
    Repertoire *repertoire = strider->troupe.repertoire;
    Task task;
    repertoire_task(repertoire, job.task, &task);
    const Deed *deeds = repertoire->deeds.items + task.first;
    IndexList queue = {0};
    for (uint32_t i = 0; i < task.count; i++) {
        if (deed_is_noticed(strider->cone, job, &deeds[i])) LIST_PUSH(queue, i);
    }
    uint32_t *distances = unnoticed_distances(strider->cone, repertoire, job, &queue);
    bool *is_seen = NEW_ARRAY(bool, task.count), has_end = false;
    bool has_silence = job.level == IDLE_LEVEL || distances[from - task.first] == UNREACHED;
    queue.count = 0;
    LIST_PUSH(queue, from - task.first);
    for (uint32_t next = 0; next < queue.count; next++) {
        uint32_t at = queue.items[next];
        if (is_seen[at]) continue;
        is_seen[at] = true;
        if (distances[at] == 0 || distances[at] == UNREACHED) {
            bool *is_had = distances[at]                ? &has_silence
                           : deeds[at].kind == DEED_END ? &has_end
                                                        : NULL;
            if (!is_had || !*is_had) LIST_PUSH(strider->goal_deeds, task.first + at);
            if (is_had) *is_had = true;
            continue;
        }
        for (uint32_t i = 0; i < MAX(deed_outcomes(&deeds[at]), 1); i++)
            LIST_PUSH(queue, deed_after(repertoire, &deeds[at], i) - task.first);
    }
    strider->work_left -= 4 * (int64_t)task.count + queue.count;
    memory_free(is_seen);
    memory_free(distances);
    LIST_FREE(queue);
}

/* Where the errand's next stride can end. They are valid until this is called again. */
static Goals goals_of(Strider *strider, uint32_t actor, const Errand *errand) {
    uint64_t key = map_pair(actor << 4 | errand->level, errand->deed);
    uint64_t range = map_get(&strider->goals, key);
    if (!range) {
        uint32_t first = strider->goal_deeds.count;
        find_goals(strider, errand_job(&strider->troupe, actor, errand), errand->deed);
        range = map_pair(first + 1, strider->goal_deeds.count - first);
        map_put(&strider->goals, key, range);
    }
    return (uint32_t)range ? (Goals){strider->goal_deeds.items + (range >> 32) - 1, (uint32_t)range}
                           : (Goals){0};
}

static void clear(Strider *strider) {
    troupe_forget(&strider->troupe);
    strider->troupe.last_ticket = FIRST_FRESH_TICKET;
    LIST_EACH (each, strider->cone->actors) strider->troupe.tops[each->actor] = 0;
}

void strider_start(Strider *strider) {
    clear(strider);
    LIST_EACH (each, strider->cone->actors) {
        Job idle;
        if (actor_habit(strider->troupe.repertoire, each->actor, ACTOR_IDLE, &idle) &&
            cone_holds(strider->cone, idle))
            troupe_request(&strider->troupe, idle);
    }
}

void strider_write(Strider *strider, IndexList *words) {
    Troupe *troupe = &strider->troupe;
    words->count = 0;
    troupe_story_waits(troupe);
    StoryWait story = troupe->story;
    LIST_PUSH(*words, story.ticket ? troupe_position(troupe, story.actor, story.ticket) : 0);
    LIST_PUSH(*words, story.ticket ? story.actor : story.joins);
    LIST_EACH (each, strider->cone->actors) {
        uint32_t count_at = words->count;
        LIST_PUSH(*words, 0);
        EACH_ERRAND (errand, troupe, each->actor) {
            uint32_t awaited = 0;
            if (troupe_errand_waits(troupe, each->actor, errand))
                awaited = troupe_position(troupe,
                                          deed_job(errand_deed(troupe, errand), each->actor).actor,
                                          errand->awaited);
            LIST_PUSH(*words, errand->deed | (uint32_t)errand->level << LEVEL_SHIFT |
                                  (errand->has_begun ? BEGUN_BIT : 0));
            LIST_PUSH(*words, awaited);
            words->items[count_at]++;
        }
    }
    strider->work_left -= words->count;
}

static void copy(const Cone *cone, const Troupe *from, Troupe *to) {
    troupe_copy_errands(from, to);
    LIST_EACH (each, cone->actors) to->tops[each->actor] = from->tops[each->actor];
}

void strider_return(Strider *strider) {
    copy(strider->cone, &strider->as_read, &strider->troupe);
}

void strider_read(Strider *strider, Str state) {
    const uint32_t *word = (const uint32_t *)(const void *)state.data;
    clear(strider);
    strider->troupe.story =
        word[0] ? (StoryWait){.actor = word[1], .ticket = word[0]} : (StoryWait){.joins = word[1]};
    word += 2;
    LIST_EACH (each, strider->cone->actors) {
        for (uint32_t count = *word++, above = 0, position = 1; position <= count; word += 2)
            above = troupe_insert(&strider->troupe, each->actor, above,
                                  (Errand){.deed = word[0] % (1 << LEVEL_SHIFT),
                                           .ticket = position++,
                                           .awaited = word[1],
                                           .level = word[0] >> LEVEL_SHIFT & 15,
                                           .has_begun = word[0] & BEGUN_BIT});
    }
    copy(strider->cone, &strider->troupe, &strider->as_read);
}

/* False if it asks for nothing. */
static bool find_asked(const Strider *strider, Stride stride, const Order *order, Job *job) {
    const Repertoire *repertoire = strider->troupe.repertoire;
    if (stride.kind == MOVE_ORDER) {
        *job = order->job;
        return order->tag < ORDER_JOIN;
    }
    if (stride.kind != MOVE_RUN)
        return actor_habit(repertoire, stride.actor,
                           stride.kind == MOVE_TALK ? ACTOR_ON_TALK : ACTOR_ON_TOUCH, job) &&
               cone_holds(strider->cone, *job);
    const Deed *deed = &repertoire->deeds.items[stride.deed];
    *job = deed_job(deed, stride.actor);
    return deed_is_request(deed) && cone_holds(strider->cone, *job);
}

/* That a task has begun matters only to a request for the same one. So beginning is tried only as
 * that comes, or one that would interrupt it and so take the chance away. */
static void offer(Strider *strider, Stride stride, const Order *order, StrideList *strides) {
    const Troupe *troupe = &strider->troupe;
    LIST_PUSH(*strides, stride);
    Job asked;
    if (!find_asked(strider, stride, order, &asked)) return;
    const Errand *top = troupe_top(troupe, asked.actor);
    if (!top || top->has_begun || top->level == IDLE_LEVEL ||
        (stride.kind == MOVE_RUN && stride.actor == asked.actor))
        return;
    Job running = errand_job(troupe, asked.actor, top);
    stride.after_begin = (asked.level < top->level || job_key(asked) == job_key(running)) &&
                         !deed_is_noticed(strider->cone, running, errand_deed(troupe, top));
    if (stride.after_begin) LIST_PUSH(*strides, stride);
}

void strider_list(Strider *strider, const Order *order, bool is_exploring, StrideList *strides) {
    Troupe *troupe = &strider->troupe;
    if (order) {
        offer(strider, (Stride){.kind = MOVE_ORDER}, order, strides);
        return;
    }
    LIST_EACH (each, strider->cone->actors) {
        for (MoveKind kind = MOVE_TALK; is_exploring && kind <= MOVE_TOUCH; kind++) {
            Stride stride = {.kind = kind, .actor = each->actor};
            if (find_asked(strider, stride, NULL, &(Job){0})) offer(strider, stride, NULL, strides);
        }
        Errand *top = troupe_top(troupe, each->actor);
        if (!top || troupe_errand_waits(troupe, each->actor, top) ||
            (top->level == IDLE_LEVEL && troupe_story_waits(troupe)))
            continue;
        Goals goals = goals_of(strider, each->actor, top);
        for (uint32_t i = 0; i < goals.count; i++)
            offer(strider, (Stride){MOVE_RUN, each->actor, goals.items[i], false}, NULL, strides);
    }
}

static void run(Strider *strider, Stride stride, StrideList *log) {
    Troupe *troupe = &strider->troupe;
    Errand *top = troupe_top(troupe, stride.actor);
    top->deed = stride.deed;
    top->has_begun = true;
    if (deed_is_noticed(strider->cone, errand_job(troupe, stride.actor, top),
                        errand_deed(troupe, top)))
        troupe_step(troupe, stride.actor, 0);
    if (log) LIST_PUSH(*log, stride);
}

/* A task that has nothing left but to end, and that nothing can interrupt, may as well end now:
 * whoever that releases is free to dawdle instead. */
static bool end_spent_task(Strider *strider, ConeActor each, StrideList *log) {
    Troupe *troupe = &strider->troupe;
    Errand *top = troupe_top(troupe, each.actor);
    if (!top || !top->has_begun || top->level != each.urgency ||
        troupe_errand_waits(troupe, each.actor, top))
        return false;
    Goals goals = goals_of(strider, each.actor, top);
    if (goals.count != 1 || troupe->repertoire->deeds.items[*goals.items].kind != DEED_END)
        return false;
    run(strider, (Stride){MOVE_RUN, each.actor, *goals.items, false}, log);
    return true;
}

void strider_take(Strider *strider, Stride stride, const Order *order, StrideList *log) {
    Troupe *troupe = &strider->troupe;
    Job asked;
    if (stride.after_begin && find_asked(strider, stride, order, &asked)) {
        troupe_make_move(troupe, (Move){MOVE_BEGIN, asked.actor, 0});
        if (log) LIST_PUSH(*log, (Stride){.kind = MOVE_BEGIN, .actor = asked.actor});
    }
    if (stride.kind == MOVE_RUN) {
        run(strider, stride, log);
    } else {
        if (stride.kind == MOVE_ORDER)
            troupe_obey(troupe, *order);
        else
            troupe_make_move(troupe, (Move){stride.kind, stride.actor, 0});
        if (log) LIST_PUSH(*log, stride);
    }
    for (bool has_ended = true; has_ended;) {
        has_ended = false;
        LIST_EACH (each, strider->cone->actors) has_ended |= end_spent_task(strider, *each, log);
    }
}

/* NO_ACTOR if their running task waits for nobody. */
static uint32_t awaited_actor(Troupe *troupe, uint32_t actor) {
    Errand *top = troupe_top(troupe, actor);
    return top && troupe_errand_waits(troupe, actor, top)
               ? deed_job(errand_deed(troupe, top), actor).actor
               : NO_ACTOR;
}

bool strider_has_circle(Strider *strider, uint32_t *waiting) {
    Troupe *troupe = &strider->troupe;
    *waiting = 0;
    LIST_EACH (each, strider->cone->actors)
        *waiting += awaited_actor(troupe, each->actor) != NO_ACTOR;
    LIST_EACH (each, strider->cone->actors) {
        uint32_t actor = each->actor;
        for (uint32_t hops = 0; hops <= *waiting && actor != NO_ACTOR; hops++, strider->work_left--)
            actor = awaited_actor(troupe, actor);
        if (actor != NO_ACTOR) return true;
    }
    return false;
}

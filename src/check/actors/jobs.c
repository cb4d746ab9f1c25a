#include "check/actors/jobs.h"

enum { SLOTS = IDLE_LEVEL + 1, WORK_LIMIT = 20000000 };

/* What a task asks, each thing once. */
typedef struct {
    LIST(const Deed *) requests;
    bool may_not_end;
} Outline;

/* The graphs have a node for each job, and two for each level of each actor: one stands for what is
 * ahead there, and one for what is behind. */
typedef struct {
    Repertoire *repertoire;
    LIST(Job) jobs;
    Map numbers, outlines;
    ArcList requests, waits;
    IndexList awaited, endless;
    bool story_joins;
    uint32_t node_count;
    int64_t work_left;
    Arena arena;
} Survey;

static uint32_t ahead_of(const Survey *s, Job job) {
    return s->jobs.count + 2 * (job.actor * SLOTS + job.level);
}

static uint32_t behind(const Survey *s, Job job) {
    return ahead_of(s, job) + 1;
}

static bool has_way_without_end(const Repertoire *repertoire, Task task) {
    IndexList ends = {0};
    for (uint32_t i = 0; i < task.count; i++) {
        if (repertoire->deeds.items[task.first + i].kind == DEED_END) LIST_PUSH(ends, i);
    }
    ArcList arcs = task_arcs(repertoire, task);
    uint32_t *distances = digraph_distances(task.count, &arcs, &ends);
    bool found = false;
    for (uint32_t i = 0; i < task.count; i++) found |= distances[i] == UNREACHED;
    memory_free(distances);
    LIST_FREE(arcs);
    LIST_FREE(ends);
    return found;
}

static const Outline *outline_task(Survey *s, uint32_t function) {
    Outline *outline = map_get_pointer(&s->outlines, function);
    if (outline) return outline;
    outline = ARENA_NEW(&s->arena, Outline);
    map_put_pointer(&s->outlines, function, outline);
    Task task;
    repertoire_task(s->repertoire, function, &task);
    outline->may_not_end = has_way_without_end(s->repertoire, task);
    Map seen[DEED_REQUEST_AND_WAIT + 1] = {0};
    for (uint32_t i = 0; i < task.count; i++) {
        const Deed *deed = &s->repertoire->deeds.items[task.first + i];
        if (!deed_is_request(deed) || map_get(&seen[deed->kind], job_key(deed->job))) continue;
        map_put(&seen[deed->kind], job_key(deed->job), 1);
        LIST_ADD(&s->arena, outline->requests, deed);
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) map_free(&seen[i]);
    return outline;
}

static uint32_t add_job(Survey *s, Job job) {
    if (!map_get(&s->numbers, job_key(job))) {
        LIST_PUSH(s->jobs, job);
        map_put(&s->numbers, job_key(job), s->jobs.count);
    }
    return (uint32_t)map_get(&s->numbers, job_key(job)) - 1;
}

static void add_first_jobs(Survey *s, const OrderList *orders) {
    uint32_t last_habit = ACTOR_IDLE;
    LIST_EACH (order, *orders) {
        s->story_joins |= order->tag == ORDER_JOIN;
        if (order->tag == ORDER_EXPLORE) last_habit = ACTOR_ON_TOUCH;
        if (order->tag == ORDER_REQUEST) add_job(s, order->job);
        if (order->tag == ORDER_REQUEST_AND_WAIT) LIST_PUSH(s->awaited, add_job(s, order->job));
    }
    for (uint32_t actor = 0; actor < s->repertoire->actors.count; actor++) {
        Job job;
        for (uint32_t habit = ACTOR_IDLE; habit <= last_habit; habit++) {
            if (actor_habit(s->repertoire, actor, habit, &job)) add_job(s, job);
        }
    }
}

static void add_requested_jobs(Survey *s) {
    for (uint32_t from = 0; from < s->jobs.count && s->work_left > 0; from++) {
        Job job = s->jobs.items[from];
        const Outline *outline = outline_task(s, job.task);
        if (outline->may_not_end && job.level != IDLE_LEVEL) LIST_PUSH(s->endless, from);
        s->work_left -= 4 * (int64_t)outline->requests.count;
        LIST_EACH (deed, outline->requests) {
            Arc arc = {from, add_job(s, deed_job(*deed, job.actor))};
            LIST_PUSH(s->requests, arc);
            if ((*deed)->kind != DEED_REQUEST_AND_WAIT) continue;
            LIST_PUSH(s->waits, arc);
            LIST_PUSH(s->awaited, arc.to);
        }
    }
    s->node_count = s->jobs.count + 2 * SLOTS * s->repertoire->actors.count;
}

/* From each node to whatever it may have to wait for. */
static ArcList list_blocks(const Survey *s) {
    ArcList blocks = {0};
    for (uint32_t i = 0; i < s->jobs.count; i++)
        LIST_PUSH(blocks, (Arc){ahead_of(s, s->jobs.items[i]), i});
    LIST_EACH (wait, s->waits)
        LIST_PUSH(blocks, (Arc){wait->from, ahead_of(s, s->jobs.items[wait->to])});
    for (uint32_t actor = 0; actor < s->repertoire->actors.count; actor++) {
        for (Job job = {actor, 1, 0}; job.level < SLOTS; job.level++)
            LIST_PUSH(blocks, (Arc){ahead_of(s, job), ahead_of(s, job) - 2});
    }
    return blocks;
}

static void add_circles(const Survey *s, const ArcList *arcs, IndexList *knots) {
    uint32_t *components = digraph_components(s->node_count, arcs);
    LIST_EACH (arc, *arcs) {
        if (arc->from < s->jobs.count && components[arc->from] == components[arc->to])
            LIST_PUSH(*knots, arc->from);
    }
    memory_free(components);
}

/* From each node to what must be in any cone that holds it: whoever asks for a job, what may hold
 * it up for ever, and whatever it can keep someone waiting for. */
static ArcList list_needs(const Survey *s, const ArcList *blocks, const uint32_t *to_knot) {
    ArcList needs = {0};
    LIST_EACH (request, s->requests) LIST_PUSH(needs, (Arc){request->to, request->from});
    LIST_EACH (block, *blocks) {
        if (to_knot[block->to] != UNREACHED) LIST_PUSH(needs, *block);
    }
    LIST_EACH (wait, s->waits) {
        if (to_knot[ahead_of(s, s->jobs.items[wait->to])] != UNREACHED) LIST_PUSH(needs, *wait);
    }
    for (uint32_t i = 0; i < s->jobs.count; i++) {
        LIST_PUSH(needs, (Arc){i, ahead_of(s, s->jobs.items[i])});
        LIST_PUSH(needs, (Arc){i, behind(s, s->jobs.items[i])});
    }
    LIST_EACH (awaited, s->awaited)
        LIST_PUSH(needs, (Arc){behind(s, s->jobs.items[*awaited]), *awaited});
    for (uint32_t actor = 0; actor < s->repertoire->actors.count; actor++) {
        for (Job job = {actor, 1, 0}; job.level < SLOTS; job.level++)
            LIST_PUSH(needs, (Arc){behind(s, job) - 2, behind(s, job)});
    }
    return needs;
}

static Cone make_cone(const Survey *s, const IndexList *nodes) {
    Cone cone = {
        .span =
            s->repertoire->vm->program.functions.items[s->jobs.items[*nodes->items].task]->span};
    Map places = {0};
    LIST_EACH (node, *nodes) {
        if (*node >= s->jobs.count) continue;
        Job job = s->jobs.items[*node];
        map_put(&cone.jobs, job_key(job), 1);
        if (!map_get(&places, job.actor)) {
            LIST_PUSH(cone.actors, (ConeActor){job.actor, job.level});
            map_put(&places, job.actor, cone.actors.count);
        }
        ConeActor *actor = &cone.actors.items[map_get(&places, job.actor) - 1];
        actor->urgency = MIN(actor->urgency, job.level);
    }
    map_free(&places);
    return cone;
}

/* A cone holds the cone of each of its jobs, so a knot that is in one needs no other. Nor does one
 * that nobody can be waiting for. */
static void add_cones(Survey *s, const IndexList *knots, Neighbours needs, ConeList *cones) {
    uint32_t *marks = NEW_ARRAY(uint32_t, s->node_count);
    bool *is_awaited = NEW_ARRAY(bool, s->node_count);
    LIST_EACH (awaited, s->awaited) is_awaited[*awaited] = true;
    IndexList nodes = {0};
    for (uint32_t mark = 1; mark <= knots->count && s->work_left > 0; mark++) {
        uint32_t knot = knots->items[mark - 1];
        if (marks[knot]) continue;
        bool has_waiter = s->story_joins;
        marks[knot] = mark;
        LIST_PUSH(nodes, knot);
        for (uint32_t next = 0; next < nodes.count; next++) {
            uint32_t node = nodes.items[next];
            has_waiter |= is_awaited[node];
            for (uint32_t i = needs.first[node]; i < needs.first[node + 1]; i++, s->work_left--) {
                if (marks[needs.nodes[i]] != mark) LIST_PUSH(nodes, needs.nodes[i]);
                marks[needs.nodes[i]] = mark;
            }
        }
        if (has_waiter) LIST_PUSH(*cones, make_cone(s, &nodes));
        nodes.count = 0;
    }
    LIST_FREE(nodes);
    memory_free(is_awaited);
    memory_free(marks);
}

static void find_knots(Survey *s, ConeList *cones) {
    ArcList blocks = list_blocks(s);
    IndexList knots = {0};
    add_circles(s, &blocks, &knots);
    LIST_EACH (endless, s->endless) LIST_PUSH(knots, *endless);
    add_circles(s, &s->requests, &knots);
    if (knots.count) {
        uint32_t *to_knot = digraph_distances(s->node_count, &blocks, &knots);
        ArcList arcs = list_needs(s, &blocks, to_knot);
        Neighbours needs = list_neighbours(s->node_count, &arcs, false);
        add_cones(s, &knots, needs, cones);
        free_neighbours(needs);
        LIST_FREE(arcs);
        memory_free(to_knot);
    }
    LIST_FREE(knots);
    LIST_FREE(blocks);
}

bool cones_find(Repertoire *repertoire, const OrderList *orders, ConeList *cones) {
    Survey s = {.repertoire = repertoire, .work_left = WORK_LIMIT};
    add_first_jobs(&s, orders);
    add_requested_jobs(&s);
    if (s.work_left > 0) find_knots(&s, cones);
    LIST_FREE(s.jobs);
    LIST_FREE(s.requests);
    LIST_FREE(s.waits);
    LIST_FREE(s.awaited);
    LIST_FREE(s.endless);
    map_free(&s.numbers);
    map_free(&s.outlines);
    arena_destroy(&s.arena);
    return s.work_left > 0;
}

void cones_free(ConeList *cones) {
    LIST_EACH (cone, *cones) {
        map_free(&cone->jobs);
        LIST_FREE(cone->actors);
    }
    LIST_FREE(*cones);
}

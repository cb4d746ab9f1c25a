#include "check/actors/timings.h"

#include "base/sort.h"

#define NO_VISIT UINT32_MAX
#define NO_SET (DEADLOCKED - 1)

enum { STORED_STATE_COST = 40, RANKS = 64 };

typedef struct {
    uint32_t state;
    uint32_t before; /* The state that the stride was taken in. */
    Stride stride;
    bool story_waits, is_expanded;
} Visit;

/* The states that can follow one order, or the start if that is NULL. */
typedef struct {
    Timings *timings;
    const Order *order;
    LIST(Visit) visits;
    /* By how many actors wait. Those with most go first, which finds a circle soon. */
    IndexList ranks[RANKS];
    ArcList progress; /* The strides that happen without the player or an idle task. */
    uint32_t stuck;   /* A visit. */
    IndexList words;
    StrideList strides;
} Search;

static Str state_at(const Timings *timings, uint32_t state) {
    return timings->states.strings.items[state];
}

static Str words_of(const IndexList *list) {
    return (Str){list->count ? (const char *)list->items : "", list->count * sizeof *list->items};
}

/* For the state that the troupe is in. */
static uint32_t visit(Search *s, uint32_t before, Stride stride) {
    Strider *strider = &s->timings->strider;
    strider_write(strider, &s->words);
    uint32_t state = interner_add(&s->timings->states, words_of(&s->words)), waiting;
    if (state == s->timings->visits.count) LIST_PUSH(s->timings->visits, NO_VISIT);
    uint32_t number = s->timings->visits.items[state];
    if (number < s->visits.count && s->visits.items[number].state == state) return number;
    number = s->timings->visits.items[state] = s->visits.count;
    LIST_PUSH(s->visits,
              (Visit){state, before, stride, troupe_story_waits(&strider->troupe), false});
    strider->work_left -= STORED_STATE_COST + 2 * (int64_t)s->words.count;
    if (strider_has_circle(strider, &waiting)) s->stuck = MIN(s->stuck, number);
    LIST_PUSH(s->ranks[MIN(waiting, RANKS - 1)], number);
    return number;
}

/* `from` is the state's visit, or NO_VISIT if the order is still to be given in it. */
static void expand(Search *s, uint32_t state, uint32_t from) {
    Strider *strider = &s->timings->strider;
    strider_read(strider, state_at(s->timings, state));
    s->strides.count = 0;
    strider_list(strider, from == NO_VISIT ? s->order : NULL,
                 s->order && s->order->tag == ORDER_EXPLORE, &s->strides);
    LIST_EACH (stride, s->strides) {
        strider_return(strider);
        bool is_progress = stride->kind == MOVE_RUN &&
                           troupe_top(&strider->troupe, stride->actor)->level != IDLE_LEVEL;
        strider_take(strider, *stride, s->order, NULL);
        uint32_t to = visit(s, state, *stride);
        if (is_progress) LIST_PUSH(s->progress, (Arc){from, to});
    }
}

/* Counts the state for each actor and level that waits in it. True once one has all `size`. */
static bool count_waiters(Search *s, const Visit *at, uint32_t component, uint32_t size,
                          Map *counts) {
    Strider *strider = &s->timings->strider;
    strider_read(strider, state_at(s->timings, at->state));
    bool is_lasting = at->story_waits;
    LIST_EACH (each, strider->cone->actors) {
        EACH_ERRAND (errand, &strider->troupe, each->actor) {
            if (!errand->awaited) continue;
            uint64_t key = map_pair(component, each->actor << 4 | errand->level);
            map_put(counts, key, map_get(counts, key) + 1);
            is_lasting |= map_get(counts, key) == size;
        }
    }
    return is_lasting;
}

/* A wait can never end if it is there throughout a set of states that progress cannot leave. */
static void find_lasting_wait(Search *s) {
    uint32_t count = s->visits.count;
    uint32_t *components = digraph_components(count, &s->progress);
    uint32_t *sizes = NEW_ARRAY(uint32_t, count + 1);
    bool *is_open = NEW_ARRAY(bool, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        sizes[components[i]]++;
        is_open[components[i]] |= !s->visits.items[i].is_expanded;
    }
    LIST_EACH (arc, s->progress)
        is_open[components[arc->from]] |= components[arc->from] != components[arc->to];
    Map counts = {0};
    for (uint32_t i = 0; i < count && s->stuck == NO_VISIT; i++) {
        if (!is_open[components[i]] &&
            count_waiters(s, &s->visits.items[i], components[i], sizes[components[i]], &counts))
            s->stuck = i;
    }
    map_free(&counts);
    memory_free(is_open);
    memory_free(sizes);
    memory_free(components);
}

static void search(Search *s, Timings *timings, uint32_t set, const Order *order) {
    *s = (Search){.timings = timings, .order = order, .stuck = NO_VISIT};
    if (order) {
        Str states = timings->sets.strings.items[set];
        for (size_t i = 0; i < states.size / sizeof(uint32_t) && timings->strider.work_left > 0;
             i++)
            expand(s, ((const uint32_t *)(const void *)states.data)[i], NO_VISIT);
    } else {
        strider_start(&timings->strider);
        visit(s, 0, (Stride){.kind = MOVE_ORDER});
    }
    for (uint32_t expanded = 0; s->stuck == NO_VISIT; expanded++) {
        IndexList *rank = s->ranks + RANKS - 1;
        while (rank > s->ranks && !rank->count) rank--;
        bool is_spent = timings->strider.work_left <= 0;
        timings->is_cut |= is_spent || (rank->count && expanded == timings->state_cap);
        if (!rank->count || is_spent || expanded == timings->state_cap) break;
        uint32_t next = LIST_POP(*rank);
        s->visits.items[next].is_expanded = true;
        expand(s, s->visits.items[next].state, next);
    }
    if (s->stuck == NO_VISIT) find_lasting_wait(s);
}

static void search_free(Search *s) {
    LIST_FREE(s->visits);
    LIST_FREE(s->progress);
    LIST_FREE(s->words);
    LIST_FREE(s->strides);
    for (int i = 0; i < RANKS; i++) LIST_FREE(s->ranks[i]);
}

/* The states in which the story can go on. */
static uint32_t find_set(Timings *timings, uint32_t set, const Order *order) {
    Search s;
    search(&s, timings, set, order);
    IndexList states = {0};
    LIST_EACH (each, s.visits) {
        if (each->is_expanded && !each->story_waits) LIST_PUSH(states, each->state);
    }
    LIST_SORT(states, compare_u32);
    set = s.stuck == NO_VISIT ? interner_add(&timings->sets, words_of(&states)) : DEADLOCKED;
    LIST_FREE(states);
    search_free(&s);
    return set;
}

uint32_t timings_start(Timings *timings) {
    return find_set(timings, NO_SET, NULL);
}

uint32_t timings_follow(Timings *timings, uint32_t set, Order order) {
    return find_set(timings, set, &order);
}

bool timings_heed(const Timings *timings, Order order) {
    return order.tag >= ORDER_JOIN || cone_holds(timings->strider.cone, order.job);
}

/* Adds, last first, the strides from the order to `state` or, if that is DEADLOCKED, to the state
 * that is. Gives the state in which the order came. */
static uint32_t trace_back(Timings *timings, uint32_t set, const Order *order, uint32_t state,
                           StrideList *strides) {
    Search s;
    search(&s, timings, set, order);
    if (state == DEADLOCKED) state = s.visits.items[s.stuck].state;
    for (bool is_first = false; !is_first;) {
        const Visit *at = &s.visits.items[timings->visits.items[state]];
        is_first = at->stride.kind == MOVE_ORDER;
        if (order || !is_first) LIST_PUSH(*strides, at->stride);
        state = at->before;
    }
    search_free(&s);
    return state;
}

static void replay(Timings *timings, const OrderList *orders, StrideList backward,
                   StrideList *log) {
    strider_start(&timings->strider);
    for (const Order *order = orders->items; backward.count;) {
        Stride stride = LIST_POP(backward);
        if (stride.kind != MOVE_ORDER || timings_heed(timings, *order))
            strider_take(&timings->strider, stride, order, log);
        else
            LIST_PUSH(*log, stride);
        order += stride.kind == MOVE_ORDER;
    }
}

void timings_trace(Timings *timings, const OrderList *orders, const IndexList *sets,
                   StrideList *strides) {
    /* Each search goes as it did before, or further. */
    timings->strider.work_left = INT64_MAX;
    StrideList backward = {0};
    uint32_t state = DEADLOCKED;
    for (uint32_t i = orders->count; i-- > 0;) {
        if (timings_heed(timings, orders->items[i]))
            state = trace_back(timings, sets->items[i], &orders->items[i], state, &backward);
        else
            LIST_PUSH(backward, (Stride){.kind = MOVE_ORDER});
    }
    trace_back(timings, NO_SET, NULL, state, &backward);
    replay(timings, orders, backward, strides);
    LIST_FREE(backward);
}

void timings_init(Timings *timings, Repertoire *repertoire, const Cone *cone, uint32_t state_cap,
                  int64_t work) {
    *timings = (Timings){.state_cap = state_cap};
    strider_init(&timings->strider, repertoire, cone);
    timings->strider.work_left = work;
}

void timings_destroy(Timings *timings) {
    strider_destroy(&timings->strider);
    interner_free(&timings->states);
    interner_free(&timings->sets);
    LIST_FREE(timings->visits);
}

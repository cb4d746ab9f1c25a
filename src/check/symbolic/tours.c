#include "check/symbolic/tours.h"

#include <stdlib.h>

#include "base/random.h"
#include "check/symbolic/options.h"
#include "check/symbolic/steer.h"
#include "check/symbolic/ways.h"

enum {
    /* In decisions that lead to nothing new: for each option of a loop before the player will leave
     * it, and for each of the story before they give up. */
    LOOP_PATIENCE = 3,
    STORY_PATIENCE = 8,
    SPARE_PATIENCE = 100,
    ONWARD_PATIENCE = 8,
    ONWARD_RUNS = 4,
    WARY_ODDS = 7,
    WANDERERS_SHARE = 20,
    LEAST_TOUR = 200000,
    /* In doublings of an option's odds. */
    STRONGEST_HABIT = 6,
    STRONGEST_WISH = 10,
};

typedef enum {
    /* Heads for the nearest option not yet taken, by Richard Korf's learning real-time A*. */
    TEMPER_CURIOUS,
    TEMPER_HABITUAL,  /* Likes some arms of each choice better, wherever it is called from. */
    TEMPER_AMBITIOUS, /* Wants some counters high and some low. */
    TEMPER_COUNT,
    TEMPER_THOROUGH, /* Takes what its like have taken least. Only for short runs. */
} Temper;

struct Tours {
    Options options;
    Ways ways;
    uint32_t count;
    /* Of the last player who did well. They are given further turns. */
    Temper lucky_temper;
    uint64_t lucky_tastes;
    uint32_t widest[TEMPER_COUNT]; /* The most nodes that one run has passed. */
    /* Steps found for the work done, both fading, by which the tempers get their turns. */
    int64_t found[TEMPER_COUNT], spent[TEMPER_COUNT];
};

typedef struct {
    Prover *prover;
    const Options *options;
    Temper temper;
    bool is_wary; /* Of options that have failed. Otherwise a few faults cut every run short. */
    uint64_t tastes;
    Random random;
    Destination destination;
    bool is_purposeful; /* It minds the wishes of its destination. */
    Wishes wishes;
    const bool *leads_there; /* NULL without a destination. */
    Ways *ways;              /* NULL unless it set out from the start. */
    uint32_t last_option;
    uint32_t *distances;  /* By option: to one not yet taken, in decisions, as far as is known. */
    const uint32_t *news; /* It counts what is new. */
    uint32_t last_news, idle, patience;
} Tourist;

static uint32_t liking_by_ambition(const Tourist *t, uint32_t option) {
    int64_t worth = 0;
    LIST_EACH (gain, promise_of(t->options, option)->gains) {
        int64_t wish = (int64_t)((hash_mix(t->tastes, gain->counter) >> 32) % 7) - 3;
        if (gain->change)
            worth +=
                (gain->change < 0 ? -wish : wish) * (65 - __builtin_clzll(llabs(gain->change)));
    }
    return (uint32_t)(STRONGEST_WISH + MIN(MAX(worth, -STRONGEST_WISH), STRONGEST_WISH));
}

static uint32_t liking_by_habit(const Tourist *t, uint32_t option) {
    const Node *nodes = t->prover->model.nodes.items;
    uint64_t arm = map_pair(nodes[nodes[option].previous].site, (uint32_t)nodes[option].answer);
    return (uint32_t)(hash_mix(t->tastes, arm) >> 32) % (STRONGEST_HABIT + 1);
}

/* Three in four are collectors too, who set each flag that they can and do not undo an errand. */
static uint32_t distance_by_curiosity(const Tourist *t, uint32_t option, const Value *values) {
    const Promise *promise = promise_of(t->options, option);
    uint32_t distance = t->distances[t->options->counts[option]];
    if (t->tastes % 4 == 0) return distance;
    bool raises = false;
    bool lowers = false;
    bool is_news = false;
    LIST_EACH (flag, promise->flags) {
        Value initial = t->prover->model.variables.items[flag->variable].initial;
        *(flag->term->value == initial ? &lowers : &raises) = true;
        is_news |= values[flag->variable] != flag->term->value;
    }
    return lowers    ? (raises || !distance ? distance + 1 : INT32_MAX - 1)
           : is_news ? 0
                     : distance + 1;
}

/* With NULL, as things stand. */
static uint32_t count_wishes(const Tourist *t, const Promise *promise) {
    return wishes_met(&t->wishes, &t->prover->model, t->prover->track.values.items, promise);
}

static bool is_tired_of(const Tourist *t, uint32_t head) {
    const uint32_t *counts = t->options->counts;
    uint32_t options = counts[t->prover->model.places[head].loop_end] - counts[head];
    return t->idle > LOOP_PATIENCE * options + (t->temper == TEMPER_CURIOUS ? 0 : SPARE_PATIENCE);
}

static uint64_t cost_of_option(void *context, uint32_t option, const Value *values) {
    Tourist *t = context;
    if (t->idle > t->patience || (t->leads_there && !t->leads_there[option])) return OPTION_REFUSED;
    const Promise *promise = promise_of(t->options, option);
    uint32_t closes = promise->closes;
    /* To leave a loop that can be entered again is just one more way to go. */
    if (t->temper == TEMPER_CURIOUS && t->prover->model.places[closes].outer_loop != NO_NODE)
        closes = 0;
    if (promise->has_failed && t->is_wary &&
        !(t->leads_there && dominates(&t->prover->model, option, t->destination.node)))
        return OPTION_REFUSED - 1;
    if (t->wishes.count && promise->flags.count && count_wishes(t, promise) < count_wishes(t, NULL))
        return OPTION_REFUSED - 2;
    /* With a destination beyond the loop, it leaves as soon as it has what is asked for there. */
    if (closes && t->is_purposeful &&
        t->destination.node > t->prover->model.places[closes].loop_end &&
        count_wishes(t, NULL) == t->wishes.count)
        return 0;
    if (closes && is_tired_of(t, closes)) return 0;
    uint64_t chance = random_next(&t->random) >> 32;
    if (t->temper == TEMPER_HABITUAL) return 1 + (chance >> liking_by_habit(t, option));
    if (t->temper == TEMPER_AMBITIOUS) return 1 + (chance >> liking_by_ambition(t, option));
    if (t->temper == TEMPER_THOROUGH) return map_pair(promise->times_tried, 1) | chance;
    return map_pair(closes ? INT32_MAX : distance_by_curiosity(t, option, values), 1) | chance;
}

static void take_option(void *context, uint32_t option) {
    Tourist *t = context;
    const uint32_t *counts = t->options->counts;
    const Model *model = &t->prover->model;
    /* The way out of a choice with no arms is no decision. */
    if (!model->nodes.items[option].truth) return;
    if (t->distances && t->last_option) {
        uint32_t *before = &t->distances[counts[t->last_option]];
        *before = MAX(*before, t->distances[counts[option]] + 1);
    }
    t->last_option = option;
    promise_of(t->options, option)->times_tried += t->temper == TEMPER_THOROUGH;
    if (t->ways) ways_take(t->ways, model, &t->prover->track, option);
    t->idle = *t->news == t->last_news ? t->idle + 1 : 0;
    t->last_news = *t->news;
}

static bool is_welcome(const Destination *destination, const Value *values) {
    return !destination->accepts || destination->accepts(destination->context, values);
}

static bool accepts_arrival(void *context, const Value *values) {
    return is_welcome(&((Tourist *)context)->destination, values);
}

static Chooser chooser_of(Tourist *t) {
    return (Chooser){cost_of_option, t, take_option, accepts_arrival, .is_patient = true};
}

static Tours *tours_of(Prover *prover) {
    if (prover->tours) return prover->tours;
    prover->tours = NEW_ARRAY(Tours, 1);
    prover->tours->options = options_find(&prover->model);
    return prover->tours;
}

void tours_destroy(Tours *tours) {
    if (!tours) return;
    ways_destroy(&tours->ways);
    arena_destroy(&tours->options.arena);
    memory_free(tours);
}

static Tourist new_tourist(Prover *prover, Temper temper) {
    Tours *tours = tours_of(prover);
    Tourist t = {.prover = prover,
                 .options = &tours->options,
                 .temper = temper,
                 .random = random_seeded(++tours->count),
                 .news = &prover->track.footprints.count,
                 .patience = STORY_PATIENCE *
                             (tours->options.counts[prover->model.nodes.count] + SPARE_PATIENCE)};
    t.tastes = random_next(&t.random);
    t.is_wary = random_up_to(&t.random, WARY_ODDS);
    if (temper == tours->lucky_temper && tours->lucky_tastes && random_up_to(&t.random, 1))
        t.tastes = tours->lucky_tastes;
    return t;
}

/* `way` is as for ways_end. */
static bool travel(Tourist *t, IndexList *way) {
    Prover *prover = t->prover;
    const Model *model = &prover->model;
    uint32_t options = t->options->counts[model->nodes.count];
    if (t->temper == TEMPER_CURIOUS) t->distances = NEW_ARRAY(uint32_t, options);
    ways_begin(t->ways = &prover->tours->ways, model);
    uint32_t found = prover->steps_found;
    /* The others can wander a maze for very long, finding a little now and then. */
    int64_t reserve = work_allow(prover, t->temper == TEMPER_CURIOUS
                                             ? prover->work
                                             : longest_tour(prover) / WANDERERS_SHARE + LEAST_TOUR);
    bool arrives = steer_by_cost(prover, 0, t->destination.node, chooser_of(t));
    prover->work += reserve;
    if (t->temper != TEMPER_CURIOUS && (arrives || prover->steps_found > found + 1)) {
        prover->tours->lucky_temper = t->temper;
        prover->tours->lucky_tastes = t->tastes;
    }
    prover->tours->widest[t->temper] =
        MAX(prover->tours->widest[t->temper], prover->track.footprints.count);
    ways_end(t->ways, &prover->track, way);
    prover->work -= 1 + options / 16;
    memory_free(t->distances);
    if (model->nodes.items[LIST_LAST(prover->track.footprints).node].kind == NODE_FAULT)
        promise_of(t->options, t->last_option)->has_failed = true;
    return arrives;
}

void tour_freely(Prover *prover) {
    Tours *tours = tours_of(prover);
    Temper best = 0;
    for (Temper temper = 1; temper < TEMPER_COUNT; temper++) {
        if ((1 + tours->found[temper]) * tours->spent[best] >
            (1 + tours->found[best]) * tours->spent[temper])
            best = temper;
    }
    Tourist t = new_tourist(prover, best);
    t.destination.node = NO_NODE;
    int64_t work = prover->work;
    uint32_t shown = prover->steps_found;
    travel(&t, NULL);
    tours->spent[best] += work - prover->work;
    tours->found[best] += prover->steps_found - shown - (tours->found[best] + 3) / 4;
}

void tour_onward(Prover *prover, uint32_t node) {
    uint32_t found = UINT32_MAX;
    for (int run = 0; run < ONWARD_RUNS && found != prover->steps_found; run++) {
        Tourist t = new_tourist(prover, TEMPER_THOROUGH);
        t.news = &prover->steps_found;
        t.last_news = found = prover->steps_found;
        t.patience = ONWARD_PATIENCE;
        steer_by_cost(prover, node, NO_NODE,
                      (Chooser){cost_of_option, &t, take_option, .is_patient = false});
    }
}

void learn_way_to(Prover *prover, uint32_t node) {
    Ways *ways = &tours_of(prover)->ways;
    if (!ways_find(ways, node, NULL) && ask_whether_reached(prover, node, NULL) == VERDICT_POSSIBLE)
        ways_adopt(ways, &prover->model, &prover->track);
}

typedef struct {
    const Model *model;
    Destination destination;
    IndexList way;
} Follower;

static uint64_t cost_by_way(void *context, uint32_t option, const Value *values) {
    const Follower *f = context;
    (void)values;
    bool is_next = f->way.count && LIST_LAST(f->way) == option;
    return is_next || !f->model->nodes.items[option].truth ? 0 : OPTION_REFUSED;
}

static void take_from_way(void *context, uint32_t option) {
    Follower *f = context;
    (void)option;
    f->way.count -= f->way.count > 0;
}

static bool ends_way(void *context, const Value *values) {
    return is_welcome(&((Follower *)context)->destination, values);
}

/* It takes no longer than the tour did, so it may have more work than is left. */
static bool follow(Prover *prover, Follower *follower) {
    prover->work += longest_tour(prover);
    bool arrives = steer_by_cost(prover, 0, follower->destination.node,
                                 (Chooser){cost_by_way, follower, take_from_way, ends_way, true});
    prover->work -= longest_tour(prover);
    return arrives;
}

static bool follow_known_way(Prover *prover, Follower *follower, uint32_t node) {
    return node && ways_find(&tours_of(prover)->ways, node, &follower->way) &&
           follow(prover, follower);
}

/* Curiosity is for a whole game, and gets most turns in one where the others soon lose their way.
 */
static Temper next_temper(const Tours *tours, bool is_from_start) {
    uint32_t others = MAX(tours->widest[TEMPER_HABITUAL], tours->widest[TEMPER_AMBITIOUS]);
    if (is_from_start && tours->widest[TEMPER_CURIOUS] > others + others / 2 &&
        tours->count % 8 > 1)
        return TEMPER_CURIOUS;
    return is_from_start ? tours->count % TEMPER_COUNT : 1 + tours->count % 2;
}

static bool try_one_tour(Prover *prover, Follower *follower, const bool *leads_there,
                         const Wishes *wishes) {
    Destination destination = follower->destination;
    Tourist t = new_tourist(prover, next_temper(tours_of(prover), !destination.start));
    t.destination = destination;
    t.leads_there = leads_there;
    t.is_purposeful = random_up_to(&t.random, t.temper == TEMPER_CURIOUS ? 3 : 1);
    if (t.is_purposeful) t.wishes = *wishes;
    prover->work--;
    if (destination.start)
        return steer_by_cost(prover, destination.start, destination.node, chooser_of(&t));
    return travel(&t, &follower->way) &&
           (follower->way.count >= prover->track.route.decisions.count || follow(prover, follower));
}

bool tour_to(Prover *prover, Destination destination) {
    const Model *model = &prover->model;
    Follower follower = {model, destination, {0}};
    bool arrives = !destination.start && (follow_known_way(prover, &follower, destination.beyond) ||
                                          follow_known_way(prover, &follower, destination.node));
    if (!arrives) {
        bool *leads_there = find_ways_to(model, destination.start, destination.node);
        prover->work -=
            (window_end(model, destination.start, destination.node) - destination.start) / 4;
        Wishes wishes = demands_of(model, destination.node).wishes;
        while (!arrives && prover->work > 0)
            arrives = try_one_tour(prover, &follower, leads_there, &wishes);
        memory_free(leads_there);
    }
    LIST_FREE(follower.way);
    return arrives;
}

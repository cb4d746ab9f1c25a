/* Shares a question's work among the methods of answering it. */
#include "check/symbolic/backward.h"
#include "check/symbolic/collisions.h"
#include "check/symbolic/forward.h"
#include "check/symbolic/tours.h"

enum {
    /* For one method on one question: at first, and at most. */
    LEAST_WORK = 20000,
    QUESTION_WORK = 40000000,
    WORK_GROWTH = 4,
    HEAVIEST = 16,
    TRIAL_PERIOD = 12,
    SURE_WORK = 50000, /* For any question, even when the story's is spent. */
};

typedef enum { FOR_ANY, FOR_PLAIN, FOR_COMPARISONS } Use;

static const struct {
    Verdict (*answer)(Prover *prover, Query *query, Witness *witness);
    int first_weight, least_weight;
    Use use;
} METHODS[METHOD_COUNT] = {
    {answer_nearby, 8, 8, FOR_ANY},
    {answer_by_few, 8, 8, FOR_PLAIN},
    {answer_by_counting, 8, 1, FOR_PLAIN},
    {answer_from_start, 8, 2, FOR_ANY},
    {answer_by_playing, 8, 4, FOR_PLAIN},
    {answer_by_visiting, 2, 1, FOR_PLAIN},
    {answer_by_colliding, 8, 4, FOR_COMPARISONS},
};

typedef struct {
    int64_t allowed, spent;
    int weight;
    bool is_hopeless; /* It gave up with work to spare. */
} Turn;

static Verdict take_turn(Prover *prover, Query *query, Witness *witness, int method, Turn *turn) {
    uint32_t tracked = query->tracked.count;
    int64_t reserve = work_allow(prover, MIN(turn->allowed, QUESTION_WORK));
    turn->spent = prover->work;
    witness->wants_work = false;
    Verdict verdict = METHODS[method].answer(prover, query, witness);
    turn->spent -= prover->work;
    turn->is_hopeless =
        (prover->work > 0 && !witness->wants_work) || turn->allowed >= QUESTION_WORK || !reserve;
    turn->allowed = MAX(turn->allowed, turn->spent) * WORK_GROWTH;
    prover->work += reserve;
    query->takes_weak_guards = query->takes_every_test = query->needs_no_domains = false;
    query->floor = query->forced.count = 0;
    query->tracked.count = tracked;
    return verdict;
}

static int weight_of(const Standing *standings, int method) {
    return METHODS[method].first_weight + standings[method].favour;
}

static bool is_favourite_cheap(const Standing *standings) {
    for (int m = 0; m < METHOD_COUNT; m++) {
        if (weight_of(standings, m) == HEAVIEST && standings[m].usual_cost < LEAST_WORK)
            return true;
    }
    return false;
}

/* Whose turn it is; negative if none has any hope. */
static int next_method(const Turn *turns) {
    int best = -1;
    for (int m = 0; m < METHOD_COUNT; m++) {
        if (!turns[m].is_hopeless && (best < 0 || turns[m].allowed * turns[best].weight <
                                                      turns[best].allowed * turns[m].weight))
            best = m;
    }
    return best;
}

static void note_winner(Standing *standings, const Turn *turns, int winner) {
    standings[winner].usual_cost += (turns[winner].spent - standings[winner].usual_cost) / 2;
    for (int m = 0; m < METHOD_COUNT; m++) {
        int weight = weight_of(standings, m);
        if (m == winner)
            weight = MIN(2 * weight, HEAVIEST);
        else if (!turns[m].is_hopeless)
            weight = MAX(weight * 3 / 4, METHODS[m].least_weight);
        standings[m].favour = weight - METHODS[m].first_weight;
    }
}

/* Nothing tells in advance which way is cheap, so they take turns, with ever more work. A story's
 * questions tend to be alike, so a method that has lately won gets the larger share, and starts
 * with what it needed then. */
static Verdict answer_in_turns(Prover *prover, Query *query, Witness *witness) {
    Standing *standings = prover->standings[is_plain(prover, query)];
    Turn turns[METHOD_COUNT] = {{.allowed = LEAST_WORK}};
    Verdict verdict = take_turn(prover, query, witness, 0, &turns[0]);
    if (verdict != VERDICT_UNDECIDED) return verdict;
    int64_t work = prover->work;
    Use use = query->varying ? FOR_COMPARISONS : is_plain(prover, query) ? FOR_PLAIN : FOR_ANY;
    uint32_t contest = ++prover->contests;
    bool has_sought_way = is_plain(prover, query);
    bool wants_way = false;
    /* A trial can cost a run through the story, and there are thousands of comparisons. */
    int on_trial =
        query->varying && is_favourite_cheap(standings) ? -1 : (int)(contest % TRIAL_PERIOD);
    witness->may_tour = true;
    for (int m = 0; m < METHOD_COUNT; m++) {
        bool takes_run = m || witness->wants_work;
        turns[m].allowed = MAX(MAX(turns[m].allowed, LEAST_WORK + (takes_run ? query->goal : 0)),
                               2 * standings[m].usual_cost);
        /* Each now and then gets more, or one that is cheaper than the favourite might never show
         * it. */
        turns[m].weight = weight_of(standings, m) * (m == on_trial ? WORK_GROWTH : 1);
        turns[m].is_hopeless |= METHODS[m].use != FOR_ANY && METHODS[m].use != use;
    }
    for (int m; verdict == VERDICT_UNDECIDED && (m = next_method(turns)) >= 0;) {
        wants_way |= witness->wants_work;
        if (wants_way && !has_sought_way && METHODS[m].answer != answer_from_start) {
            learn_way_to(prover, query->goal);
            has_sought_way = true;
        }
        verdict = take_turn(prover, query, witness, m, &turns[m]);
        if (verdict != VERDICT_UNDECIDED) note_winner(standings, turns, m);
        if (verdict == VERDICT_IMPOSSIBLE && METHODS[m].answer != answer_nearby)
            projections_pay(&prover->projections, &prover->model, query->compared,
                            work - prover->work);
    }
    return verdict;
}

Verdict query_answer(Prover *prover, Query *query, Route *routes) {
    const char *task = query->varying ? "comparing screens"
                       : prover->model.nodes.items[query->goal].kind == NODE_FAULT
                           ? "looking for faults"
                           : "looking for routes";
    tell_progress(prover->findings, task, query->goal, prover->model.nodes.count);
    for (int i = 0; routes && i < (query->varying ? 2 : 1); i++) routes[i] = (Route){0};
    Witness witness = {.routes = routes};
    query->floor = 0;
    /* A few hard questions must not leave the easy ones after them undecided. */
    int64_t reserve = MAX(prover->work, 0) / 2;
    prover->work = MAX(reserve, SURE_WORK);
    int64_t advance = prover->work - reserve;
    Verdict verdict = answer_in_turns(prover, query, &witness);
    prover->work = MAX(prover->work + reserve - advance, 0);
    LIST_FREE(witness.blamed);
    return verdict;
}

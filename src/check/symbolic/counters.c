/* A bound refutes demands that ask more than all the choices can give together. A greedy player,
 * who favours the demands that are furthest behind, finds a route for most of the others. */
#include "base/random.h"
#include "check/symbolic/gates.h"
#include "check/symbolic/steer.h"

enum { FRESH_ATTEMPTS = 16, FEW_ATTEMPTS = 100, MOST_ATTEMPTS = 4000, LOOKAHEAD = 200 };
/* Of a point: of a counter that is not demanded, and of one that is, for each point it lags by. */
enum { SIDE_WORTH = 8, LAG_WORTH = 32 };
/* After a miss by so small a share of what is asked, more attempts are worth making. */
enum { CLOSE_SHARE = 20 };

/* The most that a write can add to the sum. Saturation may cancel any loss. Negative if unknown. */
static int64_t best_gain(const Model *model, uint32_t writer, uint32_t counter, int64_t factor) {
    int64_t change = 0;
    LIST_EACH (assignment, model->nodes.items[writer].assignments) {
        if (assignment->variable == counter && !is_increment(model, *assignment, &change))
            return -1;
    }
    int64_t gain = MAX(change * factor, 0);
    return gain && model->places[writer].loop != NO_NODE ? -1 : gain;
}

/* Whether the weighted total of the demands stays negative on every path, whatever its tests. */
static bool is_out_of_reach(const Demands *demands, const int64_t *weights) {
    const Model *model = demands->model;
    uint32_t end = window_end(model, 0, demands->goal);
    int64_t *best = NEW_ARRAY(int64_t, end + 1);
    bool is_bounded = true;
    int64_t start = 0;
    for (uint32_t d = 0; d < demands->count; d++) start += weights[d] * demands->sums[d].constant;
    for (uint32_t c = 0; c < demands->counter_count; c++) {
        const Variable *counter = &model->variables.items[demands->counters[c]];
        int64_t factor = 0;
        for (uint32_t d = 0; d < demands->count; d++)
            factor += weights[d] * demands->sums[d].factors[c];
        start += factor * value_int(counter->initial);
        for (uint32_t i = 0; factor && i < first_after(&counter->writers, end); i++) {
            int64_t gain =
                best_gain(model, counter->writers.items[i], demands->counters[c], factor);
            is_bounded &= gain >= 0;
            best[counter->writers.items[i]] += gain;
        }
    }
    for (uint32_t at = 1; is_bounded && at <= demands->goal; at++) {
        IndexList sources = sources_of(model, at);
        int64_t before = 0;
        LIST_EACH (source, sources) {
            if (*source < at) before = MAX(before, best[*source]);
        }
        best[at] += before;
    }
    bool falls_short = is_bounded && start + best[demands->goal] < 0;
    memory_free(best);
    return falls_short;
}

typedef struct {
    Model *model;
    const Demands *demands;
    bool *leads_to_goal;
    uint32_t lap_start; /* The head of the outermost loop around the goal, or else the goal. */
    bool is_up_to_player[DEMAND_LIMIT]; /* Some option has borne on it, as none does on a date. */
    int64_t at_start[DEMAND_LIMIT];
    int64_t urgency[DEMAND_LIMIT]; /* What earlier attempts have fallen short by. */
    int64_t tolerance;             /* A demand this far ahead of the neediest is ignored. */
    /* They meet one demand after another instead, which pays where a gain costs another counter
     * nothing while that is at its bound. */
    bool is_single_minded;
    Gates gates;
    int64_t care;    /* For the next gate. */
    uint64_t tastes; /* Two bits for each counter multiply that. They also seed its whims. */
    Random random;
    /* Outside this stretch of nodes, they take the options of the best attempt so far. */
    uint32_t free_from, free_until;
    Map best_options; /* By fork, of those in no loop. */
} Player;

static int64_t surplus(const Demands *demands, uint32_t demand, const Value *values) {
    int64_t total = demands->sums[demand].constant;
    for (uint32_t c = 0; c < demands->counter_count; c++)
        total += demands->sums[demand].factors[c] * value_int(values[demands->counters[c]]);
    return total;
}

/* Roughly what an option does before it meets its alternatives. */
typedef struct {
    int64_t changes[COUNTER_LIMIT];
    int64_t side_worth; /* Of changes to any counter, for the later gains that they may open. */
    bool is_risky;      /* It passes a branch that can lose the goal. */
} Outlook;

static void add_changes(const Player *player, uint32_t at, const Value *values, Outlook *outlook) {
    const Demands *demands = player->demands;
    const Node *node = &player->model->nodes.items[at];
    LIST_EACH (assignment, node->assignments) {
        int64_t change;
        if (!is_increment(demands->model, *assignment, &change)) continue;
        uint32_t counter = assignment->variable, c = 0;
        while (c < demands->counter_count && demands->counters[c] != counter) c++;
        bool is_demanded = c < demands->counter_count;
        if (is_demanded) outlook->changes[c] += change;
        int64_t care = player->care * (int64_t)(1 + (player->tastes >> counter % 32 * 2 & 3));
        int64_t worth = gates_worth(&player->gates, at, counter, value_int(values[counter]), care);
        outlook->side_worth += change * (is_demanded ? worth : worth + SIDE_WORTH);
    }
}

/* A local has no value yet, so a test of one is taken to pass. */
static bool seems_open(const Player *player, uint32_t assumption, const Value *values) {
    const Node *test = &player->model->nodes.items[assumption];
    return test->term->mentions & MENTIONS_LOCAL ||
           term_evaluate(&player->model->terms, test->term, values) == value_from_int(test->truth);
}

static Outlook look_ahead(const Player *player, uint32_t option, const Value *values) {
    const Model *model = player->model;
    Outlook outlook = {0};
    uint32_t at = option;
    for (int left = LOOKAHEAD;
         left && at != NO_NODE && at != player->demands->goal && dominates(model, option, at);
         left--) {
        const Node *node = &model->nodes.items[at];
        if (node->kind == NODE_ASSIGN) add_changes(player, at, values, &outlook);
        uint32_t next = NO_NODE;
        for (uint32_t i = 0; i < model->places[at].successor_count; i++) {
            uint32_t successor = successors_of(model, at)[i];
            outlook.is_risky |= !player->leads_to_goal[successor];
            if (next == NO_NODE && player->leads_to_goal[successor] &&
                (node->kind > NODE_BRANCH || seems_open(player, successor, values)))
                next = successor;
        }
        at = next;
    }
    return outlook;
}

static int64_t worth_of(Player *player, const Outlook *outlook, uint32_t option,
                        const Value *values) {
    const Demands *demands = player->demands;
    int64_t lags[DEMAND_LIMIT];
    int64_t worst = INT64_MIN;
    uint32_t fork = player->model->nodes.items[option].previous;
    /* In a loop with the goal, how far along an option lies says nothing of the chances to come. */
    int64_t remaining = option >= player->lap_start ? 0 : demands->goal - option;
    for (uint32_t d = 0; d < demands->count; d++) {
        lags[d] = player->at_start[d] * remaining / demands->goal - surplus(demands, d, values) +
                  player->urgency[d];
        /* A whim, the same for each option of a fork, so that attempts do not repeat themselves. */
        if (player->tastes) lags[d] += (int64_t)(hash_mix(player->tastes + d, fork) >> 62);
        for (uint32_t c = 0; c < demands->counter_count; c++)
            player->is_up_to_player[d] |= demands->sums[d].factors[c] && outlook->changes[c];
        if (player->is_up_to_player[d]) worst = MAX(worst, lags[d]);
    }
    int64_t worth = outlook->side_worth;
    for (uint32_t d = 0; d < demands->count; d++) {
        if (!player->is_up_to_player[d]) continue;
        int64_t weight = LAG_WORTH * MAX(player->tolerance + lags[d] - worst, 0);
        if (player->is_single_minded)
            weight = surplus(demands, d, values) < 0
                         ? LAG_WORTH << 3 * (hash_mix(player->tastes, d) >> 62)
                         : LAG_WORTH / 2;
        for (uint32_t c = 0; c < demands->counter_count; c++)
            worth += weight * demands->sums[d].factors[c] * outlook->changes[c];
    }
    return MIN(MAX(worth, -INT32_MAX), INT32_MAX - 1);
}

/* Whatever must be passed goes first; then worth decides, then safety, then chance. */
static uint64_t cost_of_option(void *context, uint32_t option, const Value *values) {
    Player *player = context;
    if (!player->leads_to_goal[option]) return OPTION_REFUSED;
    if (dominates(player->model, option, player->demands->goal)) return 0;
    uint32_t fork = player->model->nodes.items[option].previous;
    bool is_free = fork >= player->free_from && fork < player->free_until;
    if (!is_free && map_get(&player->best_options, fork) == option) return 1;
    Outlook outlook = look_ahead(player, option, values);
    uint64_t rank = (uint64_t)(INT32_MAX - worth_of(player, &outlook, option, values));
    return (rank << 1 | outlook.is_risky) << 16 | random_up_to(&player->random, UINT16_MAX);
}

/* Makes the player mind the demands that the last attempt missed. Gives how far it fell short. */
static int64_t learn_from_miss(Player *player, const Value *values, int64_t *weights) {
    int64_t total = 0;
    for (uint32_t d = 0; d < player->demands->count; d++) {
        int64_t shortfall = MAX(-surplus(player->demands, d, values), 0);
        player->urgency[d] += shortfall - player->urgency[d] / 8;
        weights[d] += shortfall > 0;
        total += shortfall;
    }
    return total;
}

static void keep_as_best(Player *player, const Track *track) {
    const Model *model = player->model;
    map_free(&player->best_options);
    LIST_EACH (option, track->options) {
        if (model->places[*option].loop == NO_NODE)
            map_put(&player->best_options, model->nodes.items[*option].previous, *option);
    }
}

/* Where gains wait on earlier gains, few fresh attempts get everything right. So most of the later
 * ones play only a stretch of the best one differently. */
static void pick_free_stretch(Player *player, int attempt) {
    uint32_t goal = player->demands->goal;
    player->free_from = 0;
    player->free_until = UINT32_MAX;
    if (attempt < FRESH_ATTEMPTS || attempt % 4 == 0) return;
    player->free_from = (uint32_t)random_up_to(&player->random, goal);
    player->free_until = player->free_from + (goal >> random_up_to(&player->random, 5));
}

Verdict count_toward(Prover *prover, uint32_t goal) {
    Model *model = &prover->model;
    Demands demands = demands_of(model, goal);
    if (!demands.counter_count) return VERDICT_UNDECIDED;
    int64_t weights[DEMAND_LIMIT] = {0};
    for (uint32_t d = 0; d < demands.count; d++) weights[d] = 1;
    if (is_out_of_reach(&demands, weights)) return VERDICT_IMPOSSIBLE;

    Player player = {.model = model,
                     .demands = &demands,
                     .leads_to_goal = find_ways_to(model, 0, goal),
                     .lap_start = outermost_head(model, goal),
                     .gates = gates_before(model, goal),
                     .random = random_seeded((uint64_t)prover->work)};
    track_rewind(&prover->track, model, 0);
    const Value *values = prover->track.values.items;
    int64_t longest = 0;
    for (uint32_t d = 0; d < demands.count; d++) {
        player.at_start[d] = surplus(&demands, d, values);
        longest = MAX(longest, -player.at_start[d]);
        weights[d] = 0;
    }
    Verdict verdict = VERDICT_UNDECIDED;
    int64_t least = INT64_MAX;
    for (int attempt = 0; verdict == VERDICT_UNDECIDED && prover->work > 0; attempt++) {
        bool is_close = least && least <= 1 + longest / CLOSE_SHARE;
        if (attempt >= (is_close ? MOST_ATTEMPTS : FEW_ATTEMPTS)) break;
        player.tolerance = 4 + attempt % 16 + longest / (1 << attempt % 5);
        player.care = 4 << (attempt + 3) % 7;
        player.tastes = attempt % 3 ? random_next(&player.random) : 0;
        player.is_single_minded = player.tastes && attempt % 2 && player.lap_start != goal;
        pick_free_stretch(&player, attempt);
        if (steer_by_cost(prover, 0, goal, (Chooser){.cost = cost_of_option, .context = &player})) {
            verdict = VERDICT_POSSIBLE;
            break;
        }
        int64_t shortfall = learn_from_miss(&player, values, weights);
        if (shortfall <= least) keep_as_best(&player, &prover->track);
        least = MIN(least, shortfall);
        if (is_out_of_reach(&demands, weights)) verdict = VERDICT_IMPOSSIBLE;
    }

    map_free(&player.best_options);
    gates_free(&player.gates);
    memory_free(player.leads_to_goal);
    return verdict;
}

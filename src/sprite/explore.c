/* Builds the graph of a segment's states, in which an unknown condition leads both ways, and asks
 * what each state can still reach. */
#include "sprite/explore.h"

#include "sprite/segment.h"

enum { STATE_LIMIT = 50000, PENDING_LIMIT = 2000, STEP_FUEL = 10000 };
enum { WAITS = 1, REACHES_HOME = 2, ENDS = 4, DECLARES_LOOP = 8 };

typedef struct {
    AsdPlace place;
    uint32_t next[2]; /* Plus one. */
    uint8_t does[2];  /* On the way to each. */
    uint8_t can;      /* All that it can still come to do. */
    uint32_t first_arrival;
} State;

typedef struct {
    uint32_t from, next; /* Both plus one. */
} Arrival;

typedef struct {
    Segment segment;
    uint32_t state;
} Pending;

typedef struct {
    Sprite sprite;
    LIST(State) states;
    LIST(Arrival) arrivals;
    LIST(Pending) pending;
    Map numbers;
} Explorer;

static uint64_t hash_place(uint64_t hash, AsdPlace place) {
    return hash_mix(hash_mix(hash, (uintptr_t)place.file), place.tag);
}

static uint64_t hash_segment(const Segment *segment) {
    uint64_t hash = hash_place(segment->is_seeking, segment->place);
    LIST_EACH (frame, segment->frames) hash = hash_place(hash, frame->back);
    LIST_EACH (macro, segment->macros) hash += hash_place(macro->name, macro->body);
    LIST_EACH (argument, segment->arguments) {
        AsdValue value = argument->value;
        hash = hash_mix(hash_mix(hash, value.kind), argument->key);
        hash = hash_mix(hash, hash_bytes(asd_text(&value)));
    }
    return hash;
}

/* Takes the segment over. Returns its state's number plus one. */
static uint32_t arrive(Explorer *e, Segment segment) {
    uint64_t hash = hash_segment(&segment);
    uint32_t known = (uint32_t)map_get(&e->numbers, hash);
    if (known) {
        segment_free(&segment);
        return known;
    }
    LIST_PUSH(e->pending, (Pending){segment, e->states.count});
    LIST_PUSH(e->states, (State){.place = segment.place});
    map_put(&e->numbers, hash, e->states.count);
    return e->states.count;
}

/* Returns whether it met an unknown condition. */
static bool step(Explorer *e, const Pending *from, bool answer) {
    Segment segment = segment_copy(&from->segment);
    Guess guess = {.answer = answer};
    segment.wake_at = 0;
    e->sprite.fuel = STEP_FUEL;
    TagKind kind = segment_step(&e->sprite, &segment, &guess);
    bool ends = segment.wake_at == SPRITE_NEVER || guess.is_lost;
    e->states.items[from->state].does[answer] = ends ? ENDS
                                                     : (segment.wake_at ? WAITS : 0) |
                                                           (kind == TAG_HOME ? REACHES_HOME : 0) |
                                                           (kind == TAG_LOOP ? DECLARES_LOOP : 0);
    if (ends) {
        segment_free(&segment);
    } else {
        uint32_t next = arrive(e, segment);
        State *state = &e->states.items[next - 1];
        e->states.items[from->state].next[answer] = next;
        LIST_PUSH(e->arrivals, (Arrival){from->state + 1, state->first_arrival});
        state->first_arrival = e->arrivals.count;
    }
    return guess.was_asked;
}

static void build(Explorer *e) {
    while (e->pending.count) {
        Pending from = LIST_POP(e->pending);
        if (e->states.count >= STATE_LIMIT || e->pending.count >= PENDING_LIMIT)
            e->states.items[from.state].does[0] = ENDS;
        else if (step(e, &from, false))
            step(e, &from, true);
        segment_free(&from.segment);
    }
}

static void spread_backward(Explorer *e) {
    IndexList changed = {0};
    for (uint32_t i = 0; i < e->states.count; i++) {
        e->states.items[i].can = e->states.items[i].does[0] | e->states.items[i].does[1];
        LIST_PUSH(changed, i);
    }
    while (changed.count) {
        const State *state = &e->states.items[LIST_POP(changed)];
        for (uint32_t at = state->first_arrival; at; at = e->arrivals.items[at - 1].next) {
            uint32_t from = e->arrivals.items[at - 1].from - 1;
            if (!(state->can & ~e->states.items[from].can)) continue;
            e->states.items[from].can |= state->can;
            LIST_PUSH(changed, from);
        }
    }
    LIST_FREE(changed);
}

static bool declares_loop_at_once(const Explorer *e) {
    bool *seen = NEW_ARRAY(bool, e->states.count);
    IndexList open = {0};
    LIST_PUSH(open, 0);
    bool declares = false;
    while (open.count && !declares) {
        const State *state = &e->states.items[LIST_POP(open)];
        for (int way = 0; way < 2; way++) {
            declares |= state->does[way] & DECLARES_LOOP;
            if (!state->next[way] || state->does[way] & WAITS || seen[state->next[way] - 1])
                continue;
            seen[state->next[way] - 1] = true;
            LIST_PUSH(open, state->next[way] - 1);
        }
    }
    LIST_FREE(open);
    memory_free(seen);
    return declares;
}

/* From a state that can do none of `escapes`, the tag that closes the loop which it falls into. */
static AsdPlace find_trap(const Explorer *e, uint8_t escapes, uint32_t among) {
    uint32_t at = 0;
    while (at < among && e->states.items[at].can & escapes) at++;
    if (at == among) return (AsdPlace){0};
    bool *seen = NEW_ARRAY(bool, e->states.count);
    const State *last = &e->states.items[at];
    for (; !seen[at]; at = last->next[0] - 1) {
        seen[at] = true;
        last = &e->states.items[at];
    }
    memory_free(seen);
    return last->place;
}

Exploration sprite_explore(const SpriteHost *host, SpriteImage *image, const AsdLabel *label,
                           CelRect window) {
    Explorer e = {0};
    sprite_init(&e.sprite, host, image, 0);
    e.sprite.cel.window = window;
    arrive(&e, (Segment){.place = {image->file, label ? label->tag : 0}});
    build(&e);
    spread_backward(&e);
    Exploration found = {.declares_loop = declares_loop_at_once(&e),
                         .spin = find_trap(&e, WAITS | ENDS, e.states.count),
                         .homeless = find_trap(&e, REACHES_HOME | ENDS, e.states.count),
                         .endless = find_trap(&e, ENDS, 1)};
    sprite_free(&e.sprite);
    LIST_FREE(e.states);
    LIST_FREE(e.arrivals);
    LIST_FREE(e.pending);
    map_free(&e.numbers);
    return found;
}

bool sprite_declares_loop(SpriteLibrary *library, SpriteImage *image, const AsdLabel *label) {
    enum { DOES_NOT = 1, DOES };
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)image), (uintptr_t)label);
    if (!map_get(&library->loops, key)) {
        Exploration found =
            sprite_explore(&(SpriteHost){.library = library}, image, label, (CelRect){0});
        map_put(&library->loops, key, found.declares_loop ? DOES : DOES_NOT);
    }
    return map_get(&library->loops, key) == DOES;
}

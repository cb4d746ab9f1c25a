#include "story/anchor.h"

#include "base/fields.h"
#include "story/align.h"

/* How far a neighbour may have been pushed away by what was inserted. */
enum { SEARCH_REACH = 4 * ANCHOR_REACH };

const CatalogEntry *catalog_next_place(const Catalog *catalog, const CatalogEntry *place,
                                       Side side) {
    const CatalogScene *scene = &catalog->scenes.items[place->scene];
    const CatalogEntry *first = catalog->entries.items + scene->first;
    const CatalogEntry *end = side == SIDE_BEFORE ? first : first + scene->count - 1;
    while (place != end) {
        place += side == SIDE_BEFORE ? -1 : 1;
        if (place->is_place) return place;
    }
    return NULL;
}

/* How many places on one side, within the scene, have the same fingerprint. */
static uint32_t count_twins(const Catalog *catalog, const CatalogEntry *place, Side side) {
    uint32_t count = 0;
    for (const CatalogEntry *other = place;
         (other = catalog_next_place(catalog, other, side)) != NULL;)
        count += other->fingerprint == place->fingerprint;
    return count;
}

Anchor anchor_of(const Catalog *catalog, const CatalogEntry *place) {
    Anchor anchor = {.id = place->is_recorded ? place->id : 0,
                     .fingerprint = place->fingerprint,
                     .scene = str_from(catalog->scenes.items[place->scene].name),
                     .speaker = place->speaker,
                     .source = place->source,
                     .kind = place->kind,
                     .ordinal = count_twins(catalog, place, SIDE_BEFORE)};
    anchor.twins = anchor.ordinal + count_twins(catalog, place, SIDE_AFTER);
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        const CatalogEntry *other = place;
        for (int i = 0;
             i < ANCHOR_REACH && (other = catalog_next_place(catalog, other, side)) != NULL; i++)
            anchor.neighbours[side][i] = other->fingerprint;
    }
    return anchor;
}

void anchor_write(const Anchor *anchor, Buffer *out) {
    wire_add_number(out, anchor->id);
    wire_add_number(out, anchor->kind);
    wire_add_str(out, anchor->scene);
    wire_add_str(out, anchor->speaker);
    wire_add_str(out, anchor->source);
    wire_add_number(out, anchor->twins);
    wire_add_number(out, anchor->ordinal);
    for (int i = 0; i < 2 * ANCHOR_REACH; i++) wire_add_word(out, anchor->neighbours[i % 2][i / 2]);
}

Anchor anchor_read(Wire *wire) {
    Anchor anchor = {.id = wire_number(wire, UINT64_MAX)};
    anchor.kind = (uint8_t)wire_index(wire, CATALOG_KIND_COUNT);
    anchor.scene = wire_str(wire);
    anchor.speaker = wire_str(wire);
    anchor.source = wire_str(wire);
    anchor.twins = (uint32_t)wire_number(wire, UINT32_MAX);
    anchor.ordinal = (uint32_t)wire_number(wire, anchor.twins);
    for (int i = 0; i < 2 * ANCHOR_REACH; i++) anchor.neighbours[i % 2][i / 2] = wire_word(wire);
    anchor.fingerprint = catalog_fingerprint(anchor.kind, anchor.speaker, anchor.source);
    return anchor;
}

const CatalogScene *catalog_find_scene(const Catalog *catalog, Str path) {
    const CatalogScene *found = catalog_scene(catalog, path);
    if (found) return found;
    LIST_EACH (scene, catalog->scenes) {
        if (!str_equal(path_last_segment(path), path_last_segment(str_from(scene->name)))) continue;
        if (found) return NULL;
        found = scene;
    }
    return found;
}

/* From 0 to about 5: how much of what stood on one side of the anchor stands there of `place`.
 * Near neighbours count for most, and twice if they are just as near as they were. */
static float score_side(const Catalog *catalog, const uint64_t *neighbours, int count,
                        const CatalogEntry *place, Side side) {
    uint64_t seen[SEARCH_REACH] = {0};
    for (int i = 0; i < SEARCH_REACH && (place = catalog_next_place(catalog, place, side)) != NULL;
         i++)
        seen[i] = place->fingerprint;
    float score = 0;
    for (int i = 0, from = 0; i < count; i++) {
        if (!neighbours[i]) return score + (seen[from] || (i && !from) ? 0 : 1.0f / (float)(i + 1));
        int at = from;
        while (at < SEARCH_REACH - 1 && seen[at] != neighbours[i]) at++;
        if (at == SEARCH_REACH - 1) continue;
        score += (at == i ? 2.0f : 1.0f + 0.5f / (float)(1 + at - from)) / (float)(i + 1);
        from = at + 1;
    }
    return score;
}

static float score_context(const Catalog *catalog, const Anchor *anchor,
                           const CatalogEntry *place) {
    return score_side(catalog, anchor->neighbours[SIDE_BEFORE], ANCHOR_REACH, place, SIDE_BEFORE) +
           score_side(catalog, anchor->neighbours[SIDE_AFTER], ANCHOR_REACH, place, SIDE_AFTER);
}

static bool touches(const Catalog *catalog, const Anchor *anchor, const CatalogEntry *place,
                    Side side) {
    const CatalogEntry *next = catalog_next_place(catalog, place, side);
    return (next ? next->fingerprint : 0) == anchor->neighbours[side][0];
}

static bool was_neighbour(const Anchor *anchor, const CatalogEntry *place) {
    for (int i = 0; i < 2 * ANCHOR_REACH; i++) {
        if (anchor->neighbours[i % 2][i / 2] == place->fingerprint) return true;
    }
    return false;
}

typedef struct {
    const CatalogEntry *place;
    float score;
} Candidate;

static void offer(Candidate *best, const CatalogEntry *place, float score) {
    if (score > best->score) *best = (Candidate){place, score};
}

/* The same words in another scene: they must have brought a neighbour, or be one of a kind. */
static const CatalogEntry *find_moved(const Catalog *catalog, const Anchor *anchor,
                                      const CatalogScene *home) {
    enum { DISTINCTIVE_SIZE = 16 };
    Candidate best = {0};
    const CatalogEntry *only = NULL;
    uint32_t count = 0;
    LIST_EACH (place, catalog->entries) {
        if (!place->is_place || place->fingerprint != anchor->fingerprint) continue;
        count++;
        if (&catalog->scenes.items[place->scene] == home) continue;
        only = place;
        bool has_company = false;
        for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++)
            has_company |= anchor->neighbours[side][0] && touches(catalog, anchor, place, side);
        if (has_company) offer(&best, place, score_context(catalog, anchor, place));
    }
    bool is_distinctive = anchor->kind != CATALOG_CALL && anchor->kind != CATALOG_STEP &&
                          anchor->source.size >= DISTINCTIVE_SIZE;
    return best.place ? best.place : count == 1 && (!home || is_distinctive) ? only : NULL;
}

/* Zero if `place`, with other words, cannot be the anchor's. */
static float score_rewording(const Catalog *catalog, const Anchor *anchor,
                             const CatalogEntry *place) {
    if (place->kind != anchor->kind || was_neighbour(anchor, place)) return 0;
    float context = score_context(catalog, anchor, place);
    bool is_in_place =
        touches(catalog, anchor, place, SIDE_BEFORE) && touches(catalog, anchor, place, SIDE_AFTER);
    /* A call may have been renamed only if the scene that it named is gone. */
    if (anchor->kind == CATALOG_CALL)
        return is_in_place && !catalog_find_scene(catalog, anchor->source) ? context : 0;
    float likeness = words_likeness(anchor->source, place->source);
    bool is_alike = likeness >= (context >= 1 ? REWORDING_LIKENESS : MOVED_LIKENESS);
    if (!is_alike && !(is_in_place && str_equal(anchor->speaker, place->speaker))) return 0;
    return context + 8 * likeness * likeness;
}

const CatalogEntry *anchor_find(Catalog *catalog, const Anchor *anchor) {
    const CatalogEntry *known = catalog_find(catalog, anchor->id);
    if (known && known->is_recorded && known->is_place && known->kind == anchor->kind) return known;
    const CatalogScene *scene = catalog_find_scene(catalog, anchor->scene);
    if (!scene) return find_moved(catalog, anchor, NULL);
    const CatalogEntry *first = catalog->entries.items + scene->first, *end = first + scene->count;
    uint32_t same = 0, ordinal = 0;
    for (const CatalogEntry *place = first; place < end; place++)
        same += place->is_place && place->fingerprint == anchor->fingerprint;
    Candidate best = {0};
    for (const CatalogEntry *place = first; place < end; place++) {
        if (!place->is_place || place->fingerprint != anchor->fingerprint) continue;
        bool keeps_its_turn = ordinal++ == anchor->ordinal;
        float context = score_context(catalog, anchor, place);
        /* With fewer of them than there were, this one may be the one that went. */
        if (same <= anchor->twins && !touches(catalog, anchor, place, SIDE_BEFORE) &&
            !touches(catalog, anchor, place, SIDE_AFTER))
            continue;
        offer(&best, place,
              8 + context +
                  (!keeps_its_turn             ? 0
                   : same == anchor->twins + 1 ? 2
                                               : 0.1f));
    }
    if (same > anchor->twins) return best.place;
    const CatalogEntry *moved = anchor->twins ? NULL : find_moved(catalog, anchor, scene);
    if (moved) offer(&best, moved, 8 + score_context(catalog, anchor, moved));
    for (const CatalogEntry *place = first; place < end; place++) {
        if (place->is_place && place->fingerprint != anchor->fingerprint)
            offer(&best, place, score_rewording(catalog, anchor, place));
    }
    return best.place;
}

bool catalog_is_shown_step(const Catalog *catalog, const CatalogEntry *place) {
    return place->is_place && place->kind <= CATALOG_CHOICE &&
           site_stops_play(&catalog->vm->program.sites.items[place->site]);
}

const CatalogEntry *anchor_find_neighbour(Catalog *catalog, const Anchor *anchor, Side side) {
    const CatalogScene *scene = catalog_find_scene(catalog, anchor->scene);
    Side other = side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE;
    for (int i = 0; scene && i < ANCHOR_REACH; i++) {
        Candidate best = {0};
        for (uint32_t at = scene->first; at < scene->first + scene->count; at++) {
            const CatalogEntry *place = &catalog->entries.items[at];
            if (!catalog_is_shown_step(catalog, place) ||
                place->fingerprint != anchor->neighbours[side][i])
                continue;
            offer(&best, place,
                  1 + score_side(catalog, anchor->neighbours[other], ANCHOR_REACH, place, other) +
                      score_side(catalog, anchor->neighbours[side] + i + 1, ANCHOR_REACH - i - 1,
                                 place, side));
        }
        if (best.place) return best.place;
    }
    return NULL;
}

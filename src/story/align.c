#include "story/align.h"

/* Comparisons of words are quadratic, so a game that was rewritten whole gets only so many. */
enum { GAP_AREA_LIMIT = 40000, COMPARISON_LIMIT = 1000000, PATIENCE_DEPTH_LIMIT = 16 };
#define SEVERAL UINT64_MAX

typedef struct {
    const Catalog *catalog;
    const CatalogEntry *now;
    const OldEntry *old;
    uint32_t now_count, old_count;
    uint32_t *old_of, *now_of; /* Indices plus one. */
    int64_t comparisons;
} Aligner;

/* Half-open ranges of old entries and of today's. */
typedef struct {
    uint32_t old, old_end, now, now_end;
} Gap;

enum { PAIR_BUCKETS = 1024 };

/* Counts each pair of characters in `buckets`, or takes it out. Gives how many it took out. */
static uint32_t walk_pairs(Str text, uint8_t *buckets, bool removes, uint32_t *total) {
    uint32_t previous = 0, shared = 0;
    for (size_t at = 0; at <= text.size; ++*total) {
        uint32_t character = 0;
        do character = character << 8 | (uint8_t)(at < text.size ? text.data[at] : 0);
        while (++at < text.size && (text.data[at] & 0xC0) == 0x80);
        uint8_t *bucket = &buckets[hash_mix(previous, map_pair(1, character) << 20) % PAIR_BUCKETS];
        if (!removes) {
            *bucket = (uint8_t)MIN(*bucket + 1, UINT8_MAX);
        } else if (*bucket) {
            --*bucket;
            shared++;
        }
        previous = character;
    }
    return shared;
}

float words_likeness(Str a, Str b) {
    enum { LONGEST = 600 };
    uint8_t buckets[PAIR_BUCKETS] = {0};
    uint32_t total = 0;
    walk_pairs((Str){a.data, MIN(a.size, LONGEST)}, buckets, false, &total);
    uint32_t shared = walk_pairs((Str){b.data, MIN(b.size, LONGEST)}, buckets, true, &total);
    return 2.0f * (float)shared / (float)total;
}

static bool old_is_open(const Aligner *a, uint32_t old) {
    return old < a->old_count && !a->now_of[old] && !a->old[old].is_retired;
}

static bool now_is_open(const Aligner *a, uint32_t now) {
    return now < a->now_count && !a->old_of[now] && !a->now[now].is_std;
}

static void pair(Aligner *a, uint32_t old, uint32_t now) {
    a->old_of[now] = old + 1;
    a->now_of[old] = now + 1;
}

static bool pair_if_same(Aligner *a, uint32_t old, uint32_t now) {
    bool is_same = old_is_open(a, old) && now_is_open(a, now) &&
                   a->old[old].fingerprint == a->now[now].fingerprint;
    if (is_same) pair(a, old, now);
    return is_same;
}

static void note_unique(Map *map, uint64_t key, uint32_t index) {
    map_put(map, key, map_get(map, key) ? SEVERAL : index + 1);
}

/* Lists, as old and new indices in turn, the open entries that occur once on each side. */
static IndexList find_unique(const Aligner *a, Gap gap) {
    Map olds = {0}, nows = {0};
    IndexList pairs = {0};
    for (uint32_t old = gap.old; old < gap.old_end; old++) {
        if (old_is_open(a, old)) note_unique(&olds, a->old[old].fingerprint, old);
    }
    for (uint32_t now = gap.now; now < gap.now_end && olds.count; now++) {
        if (now_is_open(a, now)) note_unique(&nows, a->now[now].fingerprint, now);
    }
    for (uint32_t now = gap.now; now < gap.now_end && olds.count; now++) {
        uint64_t old = map_get(&olds, a->now[now].fingerprint);
        if (!old || old == SEVERAL || map_get(&nows, a->now[now].fingerprint) != now + 1) continue;
        LIST_PUSH(pairs, (uint32_t)old - 1);
        LIST_PUSH(pairs, now);
    }
    map_free(&olds);
    map_free(&nows);
    return pairs;
}

static void align_unchanged(Aligner *a, Gap gap, int depth) {
    while (gap.old < gap.old_end && gap.now < gap.now_end && pair_if_same(a, gap.old, gap.now))
        gap.old++, gap.now++;
    while (gap.old < gap.old_end && gap.now < gap.now_end &&
           pair_if_same(a, gap.old_end - 1, gap.now_end - 1))
        gap.old_end--, gap.now_end--;
    if (gap.old == gap.old_end || gap.now == gap.now_end || depth > PATIENCE_DEPTH_LIMIT) return;
    IndexList pairs = find_unique(a, gap);
    uint32_t count = pairs.count / 2, length = 0;
    /* The longest run of them that is in the same order on both sides. */
    uint32_t *tops = NEW_ARRAY(uint32_t, count + 1), *before = NEW_ARRAY(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = 0;
        for (uint32_t high = length; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (pairs.items[(size_t)2 * tops[middle]] < pairs.items[(size_t)2 * i])
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? tops[low - 1] + 1 : 0;
        tops[low] = i;
        length = MAX(length, low + 1);
    }
    for (uint32_t link = length ? tops[length - 1] + 1 : 0; link; link = before[link - 1]) {
        uint32_t old = pairs.items[2 * link - 2], now = pairs.items[2 * link - 1];
        pair(a, old, now);
        align_unchanged(a, (Gap){old + 1, gap.old_end, now + 1, gap.now_end}, depth + 1);
        gap.old_end = old;
        gap.now_end = now;
    }
    if (length) align_unchanged(a, gap, depth + 1);
    memory_free(tops);
    memory_free(before);
    LIST_FREE(pairs);
}

static void align_moved(Aligner *a, Gap gap) {
    IndexList pairs = find_unique(a, gap);
    for (uint32_t i = 0; i < pairs.count; i += 2) pair(a, pairs.items[i], pairs.items[i + 1]);
    /* Repeated lines go along with their neighbours. */
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        uint32_t old = pairs.items[i], now = pairs.items[i + 1];
        for (uint32_t k = 1; pair_if_same(a, old + k, now + k);) k++;
        for (uint32_t k = 1; pair_if_same(a, old - k, now - k);) k++;
    }
    LIST_FREE(pairs);
}

static float likeness(Aligner *a, uint32_t old, uint32_t now) {
    const OldEntry *was = &a->old[old];
    const CatalogEntry *is = &a->now[now];
    if (was->kind != is->kind) return 0;
    if (was->fingerprint == is->fingerprint) return 1;
    if (a->comparisons-- <= 0) return 0;
    return words_likeness(was->source, is->source) *
           (str_equal(was->speaker, is->speaker) ? 0.99f : 0.8f);
}

/* Between two neighbours that both survive, new words from the same speaker replace the old. */
static void pair_in_place(Aligner *a, Gap gap) {
    uint32_t count = gap.now_end - gap.now;
    if (gap.old_end - gap.old != count) return;
    for (uint32_t i = 0; i < count; i++) {
        const OldEntry *was = &a->old[gap.old + i];
        const CatalogEntry *is = &a->now[gap.now + i];
        if (was->kind == is->kind && is->kind <= CATALOG_STEP && is->kind != CATALOG_NAME &&
            str_equal(was->speaker, is->speaker) && old_is_open(a, gap.old + i) &&
            now_is_open(a, gap.now + i))
            pair(a, gap.old + i, gap.now + i);
    }
}

/* Pairs the entries, in order, so that they are as alike as they can be in sum. */
static void pair_alike(Aligner *a, Gap gap) {
    size_t rows = gap.old_end - gap.old, columns = gap.now_end - gap.now, width = columns + 1;
    if (!rows || !columns || rows * columns > GAP_AREA_LIMIT) return;
    float *best = NEW_ARRAY(float, (rows + 1) * width);
    for (size_t row = rows; row-- > 0;) {
        for (size_t column = columns; column-- > 0;) {
            uint32_t old = gap.old + (uint32_t)row, now = gap.now + (uint32_t)column;
            float *cell = &best[row * width + column];
            float alike = old_is_open(a, old) && now_is_open(a, now) ? likeness(a, old, now) : 0;
            *cell = MAX(cell[1], cell[width]);
            if (alike >= REWORDING_LIKENESS) *cell = MAX(*cell, cell[width + 1] + alike * alike);
        }
    }
    for (size_t row = 0, column = 0; row < rows && column < columns;) {
        const float *cell = &best[row * width + column];
        if (*cell == cell[1])
            column++;
        else if (*cell == cell[width])
            row++;
        else
            pair(a, gap.old + (uint32_t)row++, gap.now + (uint32_t)column++);
    }
    memory_free(best);
}

/* Calls `mend` on each stretch of open entries, with the old ones that stood in its place. */
static void each_gap(Aligner *a, Gap scene, void (*mend)(Aligner *, Gap), bool needs_both_ends) {
    for (uint32_t now = scene.now, end; now < scene.now_end; now = end + 1) {
        for (end = now; end < scene.now_end && now_is_open(a, end);) end++;
        if (end == now) continue;
        uint32_t after = now > scene.now ? a->old_of[now - 1] : scene.old;
        uint32_t before = end < scene.now_end ? a->old_of[end] - 1 : scene.old_end;
        Gap forward = {after, after, now, end}, backward = {before, before, now, end};
        while (forward.old_end != scene.old_end && old_is_open(a, forward.old_end))
            forward.old_end++;
        while (backward.old != scene.old && old_is_open(a, backward.old - 1)) backward.old--;
        if (forward.old_end == before || !needs_both_ends) mend(a, forward);
        if (forward.old_end != before && !needs_both_ends) mend(a, backward);
    }
}

static void pair_moved_and_reworded(Aligner *a, Gap scene) {
    IndexList olds = {0};
    for (uint32_t old = scene.old; old < scene.old_end; old++) {
        if (old_is_open(a, old)) LIST_PUSH(olds, old);
    }
    for (uint32_t now = scene.now; now < scene.now_end && a->comparisons > 0; now++) {
        float best = MOVED_LIKENESS;
        uint32_t found = 0;
        for (uint32_t i = 0; i < olds.count && now_is_open(a, now); i++) {
            float alike = old_is_open(a, olds.items[i]) ? likeness(a, olds.items[i], now) : 0;
            if (alike <= best) continue;
            best = alike;
            found = olds.items[i] + 1;
        }
        if (found) pair(a, found - 1, now);
    }
    LIST_FREE(olds);
}

/* Where the old entries that share a scene with `old` end. */
static uint32_t old_scene_end(const Aligner *a, uint32_t old) {
    uint32_t end = old + 1;
    while (end < a->old_count && !a->old[end].is_retired &&
           str_equal(a->old[end].scene, a->old[old].scene))
        end++;
    return end;
}

/* By its name or, if it was renamed, by where most of its entries have gone. */
static const CatalogScene *find_scene(const Aligner *a, uint32_t old, uint32_t end) {
    const CatalogScene *scene = catalog_scene(a->catalog, a->old[old].scene);
    for (uint32_t votes = 0; !scene && old < end; old++) {
        static const uint32_t enough = 2;
        if (a->now_of[old] && a->now[a->now_of[old] - 1].kind != CATALOG_NAME &&
            (++votes >= enough || end - old <= enough))
            scene = &a->catalog->scenes.items[a->now[a->now_of[old] - 1].scene];
    }
    return scene;
}

static void each_scene(Aligner *a, void (*align)(Aligner *, Gap)) {
    for (uint32_t old = 0, end; old < a->old_count && !a->old[old].is_retired; old = end) {
        end = old_scene_end(a, old);
        const CatalogScene *scene = find_scene(a, old, end);
        if (scene) align(a, (Gap){old, end, scene->first, scene->first + scene->count});
    }
}

static void align_scene(Aligner *a, Gap scene) {
    align_unchanged(a, scene, 0);
    align_moved(a, scene);
}

static void align_rewordings(Aligner *a, Gap scene) {
    each_gap(a, scene, pair_alike, false);
    pair_moved_and_reworded(a, scene);
    each_gap(a, scene, pair_in_place, true);
}

/* A line that is put back, word for word and in its scene, is the same line. */
static void revive(Aligner *a) {
    Map retired = {0};
    for (uint32_t old = 0; old < a->old_count; old++) {
        if (a->old[old].is_retired)
            map_put(&retired, hash_mix(a->old[old].fingerprint, hash_bytes(a->old[old].scene)),
                    old + 1);
    }
    for (uint32_t now = 0; now < a->now_count && retired.count; now++) {
        if (!now_is_open(a, now)) continue;
        Str scene = str_from(a->catalog->scenes.items[a->now[now].scene].name);
        uint64_t old = map_get(&retired, hash_mix(a->now[now].fingerprint, hash_bytes(scene)));
        if (old && !a->now_of[old - 1]) pair(a, (uint32_t)old - 1, now);
    }
    map_free(&retired);
}

uint32_t *align_entries(const Catalog *catalog, const OldEntries *old) {
    Aligner a = {.catalog = catalog,
                 .now = catalog->entries.items,
                 .now_count = catalog->entries.count,
                 .old = old->items,
                 .old_count = old->count,
                 .old_of = NEW_ARRAY(uint32_t, catalog->entries.count + 1),
                 .now_of = NEW_ARRAY(uint32_t, old->count + 1),
                 .comparisons = COMPARISON_LIMIT};
    each_scene(&a, align_scene);
    align_moved(&a, (Gap){0, a.old_count, 0, a.now_count});
    each_scene(&a, align_rewordings);
    revive(&a);
    memory_free(a.now_of);
    return a.old_of;
}

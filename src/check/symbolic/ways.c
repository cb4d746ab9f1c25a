#include "check/symbolic/ways.h"

void ways_destroy(Ways *ways) {
    LIST_FREE(ways->turnings);
    memory_free(ways->firsts);
}

void ways_begin(Ways *ways, const Model *model) {
    if (!ways->firsts) ways->firsts = NEW_ARRAY(uint32_t, model->nodes.count);
    ways->latest = ways->prints = 0;
    ways->kept = ways->turnings.count;
}

static void note_new_nodes(Ways *ways, const Track *track) {
    for (; ways->prints < track->footprints.count; ways->prints++) {
        uint32_t *first = &ways->firsts[track->footprints.items[ways->prints].node];
        if (*first) continue;
        *first = ways->latest + 1;
        ways->kept = MAX(ways->kept, ways->latest);
    }
}

void ways_take(Ways *ways, const Model *model, const Track *track, uint32_t option) {
    note_new_nodes(ways, track);
    if (model->places[option].loop != NO_NODE) {
        uint64_t key =
            hash_mix(track->hashes[0] + track->hashes[1], model->nodes.items[option].previous);
        uint64_t earlier = map_get(&ways->visited, key);
        if (earlier)
            ways->latest = (uint32_t)earlier - 1;
        else
            map_put(&ways->visited, key, ways->latest + 1);
    }
    LIST_PUSH(ways->turnings, (Turning){ways->latest, option});
    ways->latest = ways->turnings.count;
}

static void list_way(const Ways *ways, uint32_t turning, IndexList *way) {
    for (way->count = 0; turning; turning = ways->turnings.items[turning - 1].before)
        LIST_PUSH(*way, ways->turnings.items[turning - 1].option);
}

void ways_end(Ways *ways, const Track *track, IndexList *way) {
    note_new_nodes(ways, track);
    if (way) list_way(ways, ways->latest, way);
    ways->turnings.count = ways->kept;
    map_free(&ways->visited);
}

void ways_adopt(Ways *ways, const Model *model, const Track *track) {
    if (!ways->firsts) ways->firsts = NEW_ARRAY(uint32_t, model->nodes.count);
    uint32_t base = ways->turnings.count;
    for (uint32_t i = 0; i < track->options.count; i++)
        LIST_PUSH(ways->turnings, (Turning){i ? base + i : 0, track->options.items[i]});
    LIST_EACH (print, track->footprints) {
        if (!ways->firsts[print->node])
            ways->firsts[print->node] = 1 + (print->options ? base + print->options : 0);
    }
}

bool ways_find(const Ways *ways, uint32_t node, IndexList *way) {
    if (!ways->firsts || !ways->firsts[node]) return false;
    if (way) list_way(ways, ways->firsts[node] - 1, way);
    return true;
}

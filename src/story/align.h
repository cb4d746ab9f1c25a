/* Tells which of today's entries each of an earlier version's has become.
 *
 * Unchanged stretches are matched as in Bram Cohen's patience diff, moved ones as in Paul Heckel's
 * "A technique for isolating differences between files", and reworded entries by their likeness. */
#pragma once

#include "story/catalog.h"

/* An entry as butai.ids has it. */
typedef struct {
    StableId id;
    uint64_t fingerprint;
    Str scene, speaker, source;
    uint8_t kind;
    bool is_retired; /* It was already gone when the file was written. */
} OldEntry;

typedef LIST(OldEntry) OldEntries;

/* Gives, for each entry of the catalog, an old one's index plus one, or zero. The caller frees it.
 */
uint32_t *align_entries(const Catalog *catalog, const OldEntries *old);

/* From 0 to 1: the Sørensen-Dice coefficient of their pairs of adjacent characters. */
float words_likeness(Str a, Str b);
/* From here up, two texts are more likely one reworded than two. */
#define REWORDING_LIKENESS 0.5f
/* The same for one that is not where it was. */
#define MOVED_LIKENESS 0.7f

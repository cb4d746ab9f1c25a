/* What a save knows of a place in the story, so as to find it in another build: its id and, for
 * when butai.ids cannot vouch for that, its fingerprint and those of the places around it. */
#pragma once

#include "base/wire.h"
#include "story/catalog.h"

enum { ANCHOR_REACH = 8 };
typedef enum { SIDE_BEFORE, SIDE_AFTER } Side;

typedef struct {
    StableId id; /* Zero unless butai.ids had it. */
    uint64_t fingerprint;
    Str scene, speaker, source;
    uint8_t kind;
    uint32_t twins, ordinal; /* Others in its scene with that fingerprint; and those before it. */
    /* Within its scene, nearest first; zero past the scene's end. */
    uint64_t neighbours[2][ANCHOR_REACH];
} Anchor;

/* Its strings are the catalog's. */
Anchor anchor_of(const Catalog *catalog, const CatalogEntry *place);
void anchor_write(const Anchor *anchor, Buffer *out);
/* Its strings are the wire's. */
Anchor anchor_read(Wire *wire);

/* NULL if the place is gone. */
const CatalogEntry *anchor_find(Catalog *catalog, const Anchor *anchor);
/* For a place that is gone: the nearest step on one side of it that is not. May be NULL. */
const CatalogEntry *anchor_find_neighbour(Catalog *catalog, const Anchor *anchor, Side side);

/* Within its scene; NULL at the end. */
const CatalogEntry *catalog_next_place(const Catalog *catalog, const CatalogEntry *place,
                                       Side side);
/* Whether a player can be on it, and so save there. */
bool catalog_is_shown_step(const Catalog *catalog, const CatalogEntry *place);
/* By its path or, if it has moved, by its own name. NULL if it is gone. */
const CatalogScene *catalog_find_scene(const Catalog *catalog, Str path);

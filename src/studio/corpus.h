/* Everything that a player can read, in the order of the story, as translators and actors get it.
 */
#pragma once

#include "story/catalog.h"
#include "story/runtime.h"
#include "studio/markup.h"

typedef struct {
    StableId id;
    CatalogKind kind;
    Value text;
    Str speaker;
    Str source;     /* As markup, trimmed. */
    bool is_padded; /* It begins or ends with a space, so its translation's spaces count too. */
    bool is_std;
    Legend legend;
    Span span;
    const char *scene;
    const CatalogEntry *entry; /* NULL for a plain string, which is known by its words. */
} CorpusText;

typedef struct {
    Catalog *catalog;
    LIST(CorpusText) texts;
    uint32_t *by_entry; /* For each entry of the catalog, its text's index plus one, or zero. */
    Arena arena;
} Corpus;

/* The program must have compiled without errors. */
void corpus_collect(Corpus *corpus, Runtime *runtime, const Sources *sources);
void corpus_destroy(Corpus *corpus);

/* The text that has a line id, or NULL. */
const CorpusText *corpus_line(const Corpus *corpus, uint32_t line);
/* Its id in writing. */
Str corpus_id(Arena *arena, const CorpusText *text);

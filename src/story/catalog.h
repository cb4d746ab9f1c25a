/* Every text of a program, and every place where its story can wait, in source order and with ids
 * that outlast edits. Saves, read marks, translations and voices all go by it.
 *
 * It is read from the bytecode, so a built game has the same one. Get it from runtime_catalog or,
 * with ids, from runtime_identify. */
#pragma once

#include "base/map.h"
#include "vm/vm.h"

typedef enum {
    /* Texts. */
    CATALOG_LINE,    /* Said or narrated, perhaps with a menu or in a balloon. */
    CATALOG_HISTORY, /* Stands for a line in the backlog. */
    CATALOG_ARM,     /* A choice's label. */
    CATALOG_NAME,    /* A speaker. There is one for each spelling in the whole game. */
    CATALOG_UI,      /* Any other `t![...]`: in a page, a render, a constant or a variable. */
    /* Places without words of their own. */
    CATALOG_STEP,
    CATALOG_CHOICE,
    CATALOG_DRAW, /* Any site that is not shown. */
    CATALOG_CALL, /* Of a scene. */
    CATALOG_KIND_COUNT,
} CatalogKind;

/* As butai.ids spells them: "line", "history", "arm", "name", "ui" and so on. */
extern const char *const CATALOG_KIND_NAMES[CATALOG_KIND_COUNT];

/* Never zero. Written as a `t` and nine lower-case letters and digits, which is safe as a file's
 * name and in a spreadsheet. */
typedef uint64_t StableId;
enum { STABLE_ID_LENGTH = 10 };

#define NO_SITE UINT32_MAX

typedef struct {
    StableId id;          /* Zero until the catalog is identified. */
    uint64_t fingerprint; /* Of the speaker and the source, and of a place's kind. */
    /* The `Text`, frozen. A hole that is filled in only during play holds the catalog's `blank`,
     * and an effect that is only known then is VALUE_NONE. */
    Value text;
    Str source;  /* Its words without readings, and `{}` for each blank. Ends in a NUL. */
    Str speaker; /* Empty for narration, or if it is only known during play. */
    Str voice;   /* The path of a line's voice, likewise. */
    Span span;
    uint32_t scene;                    /* In `scenes`. */
    uint32_t function, pc;             /* Of the instruction that shows, makes or calls it. */
    uint32_t site;                     /* The step that shows it, or NO_SITE. */
    uint32_t first_blank, blank_count; /* In `blanks`, in reading order. */
    uint8_t kind;                      /* A CatalogKind. */
    bool is_place;                     /* A save can be at it: a step, a draw or a call. */
    bool is_std;                       /* Of the standard library, and so not in butai.ids. */
    bool is_recorded;                  /* Its id comes from butai.ids. */
} CatalogEntry;

typedef struct {
    Span span;          /* Of the interpolation. */
    const Shape *shape; /* If a story variable fills it as it is; otherwise NULL. */
} CatalogBlank;

/* A function, with its closures and generic instances. It need not be story code. */
typedef struct {
    const char *name;
    uint32_t first, count; /* In `entries`. */
} CatalogScene;

typedef struct Catalog {
    Vm *vm;
    LIST(CatalogEntry) entries;
    LIST(CatalogScene) scenes;
    Value blank; /* The string "{}". */
    LIST(CatalogBlank) blanks;
    /* Labels that are plain strings, frozen: the names of spots and areas that an `explore!` shows,
     * and of minigames' results, which no player sees. */
    ValueList prompts, results;
    bool is_identified;
    /* Why butai.ids could not be used, with its line; NULL if it could, or if there is none. */
    const char *problem;

    /* These hold an entry's index plus one. */
    uint32_t *by_line, *by_site;
    Map by_name, by_call, by_id, by_scene_name;
    Arena arena;
} Catalog;

Catalog *catalog_create(Vm *vm);
void catalog_destroy(Catalog *catalog);

static inline bool catalog_is_text(const CatalogEntry *entry) {
    return entry->kind <= CATALOG_UI;
}

/* `Object.line`, or zero if the value has none that is the program's. */
uint32_t catalog_line_id(const Catalog *catalog, Value text);

/* Each of these gives NULL if there is none. */

/* By `Object.line`. */
const CatalogEntry *catalog_line(const Catalog *catalog, uint32_t line);
/* The entry that a `Text` was made from. A string without a line id is looked up as a name. */
const CatalogEntry *catalog_text(const Catalog *catalog, Value text);
const CatalogEntry *catalog_name(const Catalog *catalog, Str words);
/* A step that says a line of its own is that line's entry. */
const CatalogEntry *catalog_site(const Catalog *catalog, uint32_t site);
/* The step, draw or call that a frame of a waiting story is at. */
const CatalogEntry *catalog_frame(const Catalog *catalog, const Frame *frame);
const CatalogScene *catalog_scene(const Catalog *catalog, Str name);
const CatalogEntry *catalog_find(Catalog *catalog, StableId id);

uint64_t catalog_fingerprint(CatalogKind kind, Str speaker, Str source);
/* Whether a `Choice` has a number for its id, as in a screenplay. It then goes by its labels. */
bool choice_is_numbered(Value choice);

void stable_id_format(StableId id, char text[STABLE_ID_LENGTH + 1]);
/* Zero if it is not an id. Letter case does not matter. */
StableId stable_id_parse(Str text);

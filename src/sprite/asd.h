/* A parsed .asd file: KiriKiri's KAG script, as a list of tags. Parsing never fails: what cannot be
 * read becomes a tag with a problem, which stops only a segment that reaches it. */
#pragma once

#include "sprite/expr.h"

/* Many times the largest that has been seen. */
enum { ASD_SIZE_LIMIT = 1 << 20, ASD_ATTRIBUTE_LIMIT = 32 };

/* Where a file could not be read further, its text ends with this and the reason. */
#define ASD_UNREADABLE '\0'

typedef enum {
    /* A macro can take the name of any of these. */
    TAG_OTHER,
    TAG_LOADCELL,
    TAG_COPY,
    TAG_CLIP,
    TAG_WAIT,
    TAG_LOOP,
    TAG_HOME,
    TAG_STOP,
    TAG_EVAL,
    /* But not of these. */
    TAG_SCRIPT,
    TAG_JUMP,
    TAG_CALL,
    TAG_RETURN,
    TAG_MACRO,
    TAG_ENDMACRO,
    TAG_ERASEMACRO,
    TAG_IF,
    TAG_IGNORE,
    TAG_ELSIF,
    TAG_ELSE,
    TAG_ENDIF,
    TAG_BROKEN,
    TAG_KIND_COUNT,
} TagKind;

typedef enum {
    ATTRIBUTE_TEXT,
    ATTRIBUTE_COMPUTED,  /* &expr */
    ATTRIBUTE_PARAMETER, /* %name|default */
    ATTRIBUTE_FORWARD,   /* A lone `*`. */
} AttributeKind;

typedef struct {
    AttributeKind kind;
    uint64_t name, parameter; /* By asd_name_hash. */
    Str text;                 /* Or a parameter's default; `data` is NULL if it has none. */
    const Expr *expr;         /* Of one that is computed, or is the text of an `exp` or a `cond`. */
} Attribute;

enum { TAG_NUMBER_LIMIT = 6 };

/* By kind: the attributes of `copy`, `clip` and `wait`, which are all numbers. */
extern const char *const TAG_NUMBER_NAMES[TAG_KIND_COUNT][TAG_NUMBER_LIMIT];

typedef struct {
    TagKind kind;
    /* It is one of those, with each number written out, so that it runs without reading them. */
    bool is_fixed;
    int32_t numbers[TAG_NUMBER_LIMIT];
    Str spelling;
    uint64_t name;
    const Attribute *attributes; /* Without the condition. */
    uint32_t attribute_count;
    const Attribute *condition;
    /* Of the `if` family: the next branch, and the `endif`. A macro's `end` is its `endmacro`. */
    uint32_t branch, end;
    uint32_t offset, size; /* In the file's text. */
    const AsdProblem *problem;
} Tag;

typedef struct {
    Str name; /* Without its `*`. */
    uint32_t tag;
} AsdLabel;

typedef struct {
    const char *path; /* Within the asset folder. */
    const char *name; /* For people: within the project. */
    Str text;
    LIST(Tag) tags;
    LIST(AsdLabel) labels;
    Map label_numbers;
    bool is_parsed;
    uint32_t source_base; /* Set once something is reported about it. */
} AsdFile;

/* Set the first three fields. All that it makes is in the arena, but for what asd_free releases. */
void asd_parse(AsdFile *file, Arena *arena);
void asd_free(AsdFile *file);

const char *asd_tag_name(TagKind kind);
/* With or without its `*`. NULL if there is none. */
const AsdLabel *asd_find_label(const AsdFile *file, Str name);
/* The last attribute of that name, or NULL. */
const Attribute *tag_attribute(const Tag *tag, const char *name);
/* Where the tag is, or its problem. It adds the file to `sources` if need be. */
Span asd_span(AsdFile *file, const Tag *tag, Sources *sources);

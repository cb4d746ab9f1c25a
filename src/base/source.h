/* Source texts and positions in them. Every text gets its own range of one shared offset space,
 * so a span is two numbers whatever it points into. */
#pragma once

#include "base/map.h"

/* Offsets start at 1: a zeroed Span points nowhere. */
typedef struct {
    uint32_t start, end;
} Span;

/* Generated text from `offset` on, up to the next link, stands for `origin`. */
typedef struct {
    uint32_t offset;
    Span origin;
} SourceLink;

typedef struct {
    const char *name; /* As shown to people: relative to the project. */
    Str text;         /* Followed by a NUL. */
    uint32_t base;    /* The offset of the first byte. */
    /* Where the text begins in the named file. A fragment, such as a sheet's cell, sets these. */
    uint32_t first_line, first_column;
    bool is_cell; /* Then all of it is at that row and column. */
    /* Only in text that was generated from a screenplay or a sheet. In order, from offset 0. */
    LIST(SourceLink) links;
    IndexList line_starts; /* Filled on first use. */
    /* The offset last located, and the characters before it on its line. Places are mostly asked
     * for in order, so even one enormous line is counted through only once. */
    uint32_t counted_to, counted;
} Source;

typedef struct {
    LIST(Source *) files;
    Map terms;
    Arena arena;
} Sources;

typedef struct {
    const char *file;      /* "" for a span that points nowhere. */
    uint32_t line, column; /* From 1; columns count characters. */
    Str line_text;
    size_t line_offset; /* Bytes from the start of the line. */
    bool is_cell;       /* Then the line and the column are a sheet's. */
} Location;

/* The largest games have a tenth of this in all their files together. */
enum { SOURCE_SIZE_LIMIT = 64 << 20 };

/* Copies the name and text. NULL once the texts together pass 2 GiB. */
Source *sources_add(Sources *sources, const char *name, Str text);
/* The span of a sheet's cell, which holds `text`. Rows and columns count from 1. Each call costs a
 * Source, so make one only for a cell that something will point at. */
Span sources_add_cell(Sources *sources, const char *name, uint32_t row, uint32_t column, Str text);
/* Appends such a name as `C12`. Row 0 gives the letters alone, and column 0 the number alone. */
void buffer_add_cell_name(Buffer *buffer, uint32_t row, uint32_t column);
/* NULL for a span that points nowhere. */
Source *sources_find(const Sources *sources, Span span);
/* What a person wrote: the span itself or, if its text was generated, what that stands for. */
Span sources_origin(const Sources *sources, Span span);
/* Of the span's origin. */
Location sources_locate(Sources *sources, Span span);
/* Whether any of the span's origin is on that line of that file. */
bool sources_touch_line(Sources *sources, Span span, Str file, uint32_t line);
/* As the compiler read it, generated or not. */
Str sources_text(const Sources *sources, Span span);
/* The span from a line and column, both from 1, to the end of that line. */
Span source_span_at(Source *source, uint32_t line, uint32_t column);
/* Records what writers call a value that reports may print, such as an asset's path. The first
 * words given stand. */
void sources_add_term(Sources *sources, Str value, Str words);
/* NULL if they have no words for it. */
const char *sources_term(const Sources *sources, Str value);
/* A scene's or an ending's name as it was written, from its path in code. */
const char *sources_written_name(const Sources *sources, const char *path);
void sources_destroy(Sources *sources);

static inline Span span_join(Span first, Span last) {
    return (Span){first.start, last.end};
}

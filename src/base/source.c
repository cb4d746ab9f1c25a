#include "base/source.h"

#include <unicode/utf8.h>

#include "base/fields.h"

Source *sources_add(Sources *sources, const char *name, Str text) {
    const Source *last = sources->files.count ? LIST_LAST(sources->files) : NULL;
    /* The gap of one lets a span point at the end of a file. */
    size_t base = last ? last->base + last->text.size + 1 : 1;
    if (base + text.size > INT32_MAX) return NULL;
    Source *source = ARENA_NEW(&sources->arena, Source);
    *source = (Source){.name = str_copy(&sources->arena, str_from(name)),
                       .text = {str_copy(&sources->arena, text), text.size},
                       .base = (uint32_t)base,
                       .first_line = 1,
                       .first_column = 1};
    LIST_PUSH(sources->files, source);
    return source;
}

Span sources_add_cell(Sources *sources, const char *name, uint32_t row, uint32_t column, Str text) {
    Source *cell = sources_add(sources, name, text);
    if (!cell) return (Span){0};
    cell->first_line = row;
    cell->first_column = column;
    cell->is_cell = true;
    return (Span){cell->base, cell->base + (uint32_t)text.size};
}

void buffer_add_cell_name(Buffer *buffer, uint32_t row, uint32_t column) {
    if (column) {
        buffer_add_cell_name(buffer, 0, (column - 1) / 26);
        buffer_add_char(buffer, (char)('A' + (column - 1) % 26));
    }
    if (row) buffer_format(buffer, "%u", row);
}

Source *sources_find(const Sources *sources, Span span) {
    uint32_t offset = span.start;
    uint32_t low = 0;
    for (uint32_t high = sources->files.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sources->files.items[middle]->base <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    Source *source = low ? sources->files.items[low - 1] : NULL;
    return source && offset - source->base <= source->text.size ? source : NULL;
}

static const SourceLink *find_link(const Source *source, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = source->links.count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (source->links.items[middle].offset <= offset - source->base)
            low = middle;
        else
            high = middle;
    }
    return &source->links.items[low];
}

Span sources_origin(const Sources *sources, Span span) {
    const Source *source = sources_find(sources, span);
    return source && source->links.count ? find_link(source, span.start)->origin : span;
}

static void index_lines(Source *source) {
    if (source->line_starts.count) return;
    const char *text = source->text.data;
    const char *end = text + source->text.size;
    LIST_PUSH(source->line_starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))) != NULL;) {
        LIST_PUSH(source->line_starts, (uint32_t)(++at - text));
    }
}

static Str line_text(const Source *source, uint32_t index) {
    const IndexList *starts = &source->line_starts;
    size_t end = index + 1 < starts->count ? starts->items[index + 1] - 1 : source->text.size;
    return (Str){source->text.data + starts->items[index], end - starts->items[index]};
}

Location sources_locate(Sources *sources, Span span) {
    span = sources_origin(sources, span);
    Source *source = sources_find(sources, span);
    if (!source) return (Location){.file = "", .line_text = {"", 0}};
    index_lines(source);
    uint32_t offset = span.start - source->base;
    uint32_t line = 0;
    for (uint32_t high = source->line_starts.count; line + 1 < high;) {
        uint32_t middle = line + (high - line) / 2;
        if (source->line_starts.items[middle] <= offset)
            line = middle;
        else
            high = middle;
    }
    Str text = line_text(source, line);
    size_t within = offset - source->line_starts.items[line];
    if (source->is_cell)
        return (Location){source->name, source->first_line, source->first_column, text, within,
                          true};
    if (source->counted_to > offset || offset - source->counted_to > within) {
        source->counted_to = offset - (uint32_t)within;
        source->counted = 0;
    }
    source->counted += (uint32_t)str_count_characters(
        (Str){source->text.data + source->counted_to, offset - source->counted_to});
    source->counted_to = offset;
    uint32_t column = source->counted;
    return (Location){source->name,
                      source->first_line + line,
                      column + (line ? 1 : source->first_column),
                      text,
                      within,
                      false};
}

bool sources_touch_line(Sources *sources, Span span, Str file, uint32_t line) {
    const Source *source = sources_find(sources, span);
    if (source && source->links.count) {
        const SourceLink *last = find_link(source, MAX(span.end, span.start + 1) - 1);
        for (const SourceLink *link = find_link(source, span.start); link <= last; link++) {
            if (sources_touch_line(sources, link->origin, file, line)) return true;
        }
        return false;
    }
    Location first = sources_locate(sources, span);
    return first.line <= line && str_is(file, first.file) &&
           line <=
               sources_locate(sources, (Span){MAX(span.end, span.start + 1) - 1, span.end}).line;
}

Str sources_text(const Sources *sources, Span span) {
    const Source *source = sources_find(sources, span);
    if (!source || span.end < span.start) return (Str){"", 0};
    size_t start = span.start - source->base;
    return (Str){source->text.data + start, MIN(span.end - span.start, source->text.size - start)};
}

Span source_span_at(Source *source, uint32_t line, uint32_t column) {
    index_lines(source);
    Str text = line_text(source, MIN(MAX(line, 1), source->line_starts.count) - 1);
    size_t at = 0;
    for (uint32_t n = 1; n < column && at < text.size; n++) U8_FWD_1_UNSAFE(text.data, at);
    uint32_t start = source->base + (uint32_t)(text.data - source->text.data);
    return (Span){start + (uint32_t)at, start + (uint32_t)text.size};
}

void sources_add_term(Sources *sources, Str value, Str words) {
    if (!sources_term(sources, value))
        map_put_pointer(&sources->terms, hash_bytes(value), str_copy(&sources->arena, words));
}

const char *sources_term(const Sources *sources, Str value) {
    return map_get_pointer(&sources->terms, hash_bytes(value));
}

const char *sources_written_name(const Sources *sources, const char *path) {
    Str identifier = path_last_segment(str_from(path));
    const char *term = sources_term(sources, identifier);
    return term ? term : identifier.data;
}

void sources_destroy(Sources *sources) {
    map_free(&sources->terms);
    LIST_EACH (file, sources->files) {
        LIST_FREE((*file)->line_starts);
        LIST_FREE((*file)->links);
    }
    LIST_FREE(sources->files);
    arena_destroy(&sources->arena);
}

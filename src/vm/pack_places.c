/* Spans in a pack. A built game has no source text, but a fault should still say where it is. So
 * each file becomes blank lines, each just long enough for the columns that are mentioned, and
 * spans are renumbered to point into those. */
#include "vm/pack_index.h"

/* A hundred times the outline of the largest game. */
enum { OUTLINES_SIZE_LIMIT = 512 << 20 };

static Outline *outline_of(Packer *p, const char *file) {
    uint64_t known = map_get(&p->outline_numbers, (uintptr_t)file);
    if (known) return &p->outlines.items[known - 1];
    uint32_t number = interner_add(&p->file_names, str_from(file));
    if (number == p->outlines.count) LIST_PUSH(p->outlines, (Outline){0});
    map_put(&p->outline_numbers, (uintptr_t)file, number + 1);
    return &p->outlines.items[number];
}

static uint32_t renumber(Packer *p, Span span) {
    Location at = sources_locate(p->sources, span);
    if (!at.line) return 0;
    Outline *outline = outline_of(p, at.file);
    uint32_t column = MAX(at.column, 1);
    if (p->mode == PACK_WRITING) return outline->starts.items[at.line - 1] + column - 1;
    while (outline->widths.count < at.line) LIST_PUSH(outline->widths, 0);
    uint32_t *width = &outline->widths.items[at.line - 1];
    *width = MAX(*width, column);
    return 0;
}

Span pack_span(Packer *p, Span span) {
    if (pack_reads(p)) {
        p->last_offset += (uint32_t)wire_signed(&p->in);
        return (Span){p->last_offset, p->last_offset};
    }
    uint32_t offset = span.start == p->last_given ? p->last_offset : renumber(p, span);
    wire_add_signed(&p->out, (int64_t)offset - p->last_offset);
    p->last_given = span.start;
    p->last_offset = offset;
    return span;
}

static void write_places(Packer *p) {
    uint32_t offset = 1;
    wire_add_number(&p->out, p->outlines.count);
    for (uint32_t i = 0; i < p->outlines.count; i++) {
        Outline *outline = &p->outlines.items[i];
        wire_add_str(&p->out, p->file_names.strings.items[i]);
        wire_add_number(&p->out, outline->widths.count);
        LIST_EACH (width, outline->widths) {
            wire_add_number(&p->out, *width);
            LIST_PUSH(outline->starts, offset);
            offset += *width + 1;
        }
        offset++; /* The gap that sources_add leaves. */
    }
}

static void read_places(Packer *p) {
    Buffer text = {0};
    size_t room = OUTLINES_SIZE_LIMIT;
    for (uint32_t files = wire_count(&p->in); files-- && !p->in.failed;) {
        const char *name = pack_name(p, NULL);
        buffer_truncate(&text, 0);
        for (uint32_t lines = wire_count(&p->in); lines--;) {
            size_t width = wire_number(&p->in, room);
            room -= width;
            buffer_reserve(&text, width + 1);
            memset(text.data + text.size, ' ', width);
            text.size += width;
            buffer_add_char(&text, '\n');
        }
        if (!sources_add(p->sources, name, buffer_str(&text))) wire_fail(&p->in);
    }
    buffer_free(&text);
}

void pack_places(Packer *p) {
    p->last_given = p->last_offset = 0;
    if (pack_reads(p)) read_places(p);
    if (p->mode == PACK_WRITING) write_places(p);
}

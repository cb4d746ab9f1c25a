#include "lang/screenplay/output.h"

void output_link(Output *out, Span origin) {
    if (!origin.start) return;
    Span last = out->links.count ? LIST_LAST(out->links).origin : (Span){0};
    if (last.start == origin.start && last.end == origin.end) return;
    LIST_PUSH(out->links, (SourceLink){(uint32_t)out->text.size, origin});
}

void output_new_line(Output *out, Span origin) {
    static const char indent[] = "\n                                                            ";
    buffer_add(&out->text, (Str){indent, MIN(1 + 4 * (size_t)out->depth, sizeof indent - 1)});
    output_link(out, origin);
}

void output_line(Output *out, Span origin, const char *format, ...) {
    out->depth -= *format == '}';
    output_new_line(out, origin);
    va_list arguments;
    va_start(arguments, format);
    if (strchr(format, '%'))
        buffer_vformat(&out->text, format, arguments);
    else
        output_add(out, format);
    va_end(arguments);
    out->depth += str_ends_with(buffer_str(&out->text), "{");
}

/* How many bytes at the start can stand in a string literal as they are. */
static size_t literal_size(Str text) {
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    /* Eight at a time: the top bit of a byte is newly set by a subtraction that borrows. */
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        uint64_t borrows =
            (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (borrows & ~word & ones << 7) break;
    }
    while (at < text.size && (uint8_t)text.data[at] >= ' ' && text.data[at] != '"' &&
           text.data[at] != '\\')
        at++;
    return at;
}

void output_string(Output *out, Str text) {
    buffer_add_char(&out->text, '"');
    for (size_t plain; (plain = literal_size(text)) < text.size;) {
        unsigned char c = (unsigned char)text.data[plain];
        buffer_add(&out->text, (Str){text.data, plain});
        buffer_format(&out->text, c == '\n' ? "\\n" : c < ' ' ? "\\u{%x}" : "\\%c", c);
        text = (Str){text.data + plain + 1, text.size - plain - 1};
    }
    buffer_add(&out->text, text);
    buffer_add_char(&out->text, '"');
}

static Rewording shifted(Rewording rewording, uint32_t by) {
    rewording.extent = (Span){rewording.extent.start + by, rewording.extent.end + by};
    return rewording;
}

void output_append(Output *out, const Output *more) {
    uint32_t start = (uint32_t)out->text.size;
    LIST_EACH (link, more->links)
        LIST_PUSH(out->links, (SourceLink){start + link->offset, link->origin});
    LIST_EACH (each, more->rewordings) LIST_PUSH(out->rewordings, shifted(*each, start));
    buffer_add(&out->text, buffer_str(&more->text));
}

void output_reword(Output *out, size_t start, Rewording rewording) {
    rewording.extent = (Span){(uint32_t)start, (uint32_t)out->text.size};
    LIST_PUSH(out->rewordings, rewording);
}

void output_clear(Output *out) {
    if (out->text.size) buffer_truncate(&out->text, 0);
    out->links.count = out->rewordings.count = 0;
}

Source *output_finish(Output *out, const char *file, Diagnostics *diags) {
    buffer_add_char(&out->text, '\n');
    Source *source = sources_add(diags->sources, str_format(&diags->arena, "%s.kix", file),
                                 buffer_str(&out->text));
    if (source) {
        source->links.items = out->links.items;
        source->links.count = source->links.capacity = out->links.count;
        out->links.items = NULL;
        LIST_EACH (each, out->rewordings)
            LIST_ADD(&diags->arena, diags->rewordings, shifted(*each, source->base));
    } else {
        diag_report(diags, E1002, (Span){0}, "the game's sources are over 2 GiB in all");
    }
    output_free(out);
    return source;
}

void output_free(Output *out) {
    buffer_free(&out->text);
    LIST_FREE(out->links);
    LIST_FREE(out->rewordings);
}

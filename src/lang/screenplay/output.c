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
    Arena scratch = {0};
    output_add(out, strchr(format, '%') ? str_vformat(&scratch, format, arguments) : format);
    arena_destroy(&scratch);
    va_end(arguments);
    out->depth += str_ends_with(buffer_str(&out->text), "{");
}

void output_string(Output *out, Str text) {
    buffer_add_char(&out->text, '"');
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c >= ' ' && c != '"' && c != '\\') continue;
        buffer_add(&out->text, (Str){text.data + start, i - start});
        buffer_format(&out->text, c == '\n' ? "\\n" : c < ' ' ? "\\u{%x}" : "\\%c", c);
        start = i + 1;
    }
    buffer_add(&out->text, (Str){text.data + start, text.size - start});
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
        LIST_EACH (link, out->links) LIST_PUSH(source->links, *link);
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

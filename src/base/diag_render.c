/* Diagnostics as people read them: a heading in Kagari's format, then excerpts. */
#include <unicode/utf8.h>

#include "base/diag.h"

/* Bytes of a long line shown on each side of the place that matters. */
enum { CONTEXT = 100 };

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define BLUE "\033[1;34m"
#define BOLD "\033[1m"

typedef struct {
    Buffer *out;
    Sources *sources;
    bool color;
} Printer;

static void paint(Printer *printer, const char *style, const char *text) {
    if (printer->color) buffer_add(printer->out, str_from(style));
    buffer_add_printable(printer->out, str_from(text));
    if (printer->color) buffer_add(printer->out, str_from("\033[0m"));
}

/* A line's number or a cell's name; blank for no place. */
static void gutter(Printer *printer, Location at) {
    Buffer text = {0};
    Buffer place = {0};
    buffer_add_cell_name(&place, at.line, at.is_cell ? at.column : 0);
    buffer_format(&text, "%6s | ", buffer_str(&place).data);
    buffer_free(&place);
    paint(printer, BLUE, text.data);
    buffer_free(&text);
}

static void add_head(Buffer *out, Str text, size_t limit) {
    size_t size = MIN(text.size, limit);
    while (size > 0 && size < text.size && U8_IS_TRAIL(text.data[size])) size--;
    buffer_add_printable(out, (Str){text.data, size});
    if (size < text.size) buffer_add(out, str_from("..."));
}

static void add_tail(Buffer *out, Str text, size_t limit) {
    size_t start = text.size > limit ? text.size - limit : 0;
    while (start < text.size && U8_IS_TRAIL(text.data[start])) start++;
    if (start) buffer_add(out, str_from("..."));
    buffer_add_printable(out, (Str){text.data + start, text.size - start});
}

typedef struct {
    Span span;
    const char *style, *label, *replacement;
    char mark;
} Excerpt;

static void print_excerpt(Printer *printer, Excerpt excerpt) {
    Location at = sources_locate(printer->sources, excerpt.span);
    if (!at.line) return;
    Str rest = {at.line_text.data + at.line_offset, at.line_text.size - at.line_offset};
    Str marked = {rest.data, MIN(rest.size, excerpt.span.end - excerpt.span.start)};
    Buffer line = {0};
    add_tail(&line, (Str){at.line_text.data, at.line_offset}, CONTEXT);
    size_t indent = str_display_width(buffer_str(&line));
    add_head(&line, excerpt.replacement ? str_from(excerpt.replacement) : marked,
             2 * (size_t)CONTEXT);
    size_t width = str_display_width(buffer_str(&line)) - indent;
    add_head(&line, (Str){rest.data + marked.size, rest.size - marked.size}, CONTEXT);
    gutter(printer, at);
    buffer_add(printer->out, buffer_str(&line));
    buffer_add_char(printer->out, '\n');

    buffer_truncate(&line, 0);
    buffer_format(&line, "%*s", (int)indent, "");
    for (size_t i = 0; i < MAX(width, 1); i++) buffer_add_char(&line, excerpt.mark);
    if (excerpt.label) buffer_format(&line, " %s", excerpt.label);
    gutter(printer, (Location){0});
    paint(printer, excerpt.style, line.data);
    buffer_add_char(printer->out, '\n');
    buffer_free(&line);
}

static void print_place(Printer *printer, Span span) {
    Location at = sources_locate(printer->sources, span);
    if (!at.line) return;
    buffer_add_printable(printer->out, str_from(at.file));
    buffer_format(printer->out, ":%u:%u: ", at.line, at.column);
}

static void print_note(Printer *printer, const Note *note) {
    bool help = note->kind == NOTE_HELP;
    paint(printer, help ? GREEN : BLUE, help ? "  help: " : "  note: ");
    if (!help) print_place(printer, note->span);
    buffer_add_printable(printer->out, str_from(note->message));
    buffer_add_char(printer->out, '\n');
    print_excerpt(printer, (Excerpt){.span = note->span,
                                     .style = help ? GREEN : BLUE,
                                     .replacement = note->replacement,
                                     .mark = !help                                ? '-'
                                             : note->span.start == note->span.end ? '+'
                                                                                  : '~'});
}

void diag_render(const Diagnostic *diag, bool color, Buffer *out) {
    Printer printer = {out, diag->owner->sources, color};
    bool error = diag_is_error(diag->code);
    const char *style = error ? RED : YELLOW;
    Buffer heading = {0};
    buffer_format(&heading, "%s[%s]", error ? "error" : "warning", diag_code_name(diag->code));
    print_place(&printer, diag->span);
    paint(&printer, style, heading.data);
    buffer_free(&heading);
    buffer_add(out, str_from(": "));
    paint(&printer, BOLD, diag->message);
    buffer_add_char(out, '\n');
    print_excerpt(&printer,
                  (Excerpt){.span = diag->span, .style = style, .label = diag->label, .mark = '^'});
    LIST_EACH (note, diag->notes) print_note(&printer, note);
    LIST_EACH (route, diag->routes) {
        paint(&printer, BLUE, "  replay: ");
        if (strlen(*route) <= CONTEXT)
            buffer_format(out, "butai play --route %s\n", *route);
        else
            buffer_add(out, str_from("the route is long; `--json` prints it\n"));
    }
}

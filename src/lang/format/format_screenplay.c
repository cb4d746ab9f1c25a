/* Lays out a screenplay. Whatever the reader takes for a line is copied as it is, so only
 * indentation, blank lines and the ends of lines change. */
#include "base/fields.h"
#include "base/unicode.h"
#include "lang/format/format.h"
#include "lang/screenplay/production.h"

/* Replaces each line's indentation with its depth, keeping every comparison that the flow makes.
 * False if the writer's own must stay: it is typographic, or a line lines up with none above it. */
static bool measure_depths(const Script *script, uint32_t *depths) {
    IndexList open = {0};
    bool is_regular = true;
    LIST_EACH (line, script->lines) {
        const char *start = line->all.data;
        while (start > line->source->text.data && (start[-1] == ' ' || start[-1] == '\t')) start--;
        is_regular &= start == line->source->text.data || start[-1] == '\n';
        if (line->kind == LINE_SCENE) {
            open.count = 0;
            continue;
        }
        uint32_t count = open.count;
        while (count && open.items[count - 1] >= line->indent) count--;
        depths[line - script->lines.items] = count;
        /* A declaration is no part of the flow, but it does count as the line after an arm. */
        if (line->kind >= LINE_VAR) continue;
        is_regular &= count == open.count || open.items[count] == line->indent;
        open.count = count;
        LIST_PUSH(open, line->indent);
    }
    LIST_FREE(open);
    return is_regular;
}

/* Up to the end of the line that `from` is on. */
static Str take_through(Str *text, const char *from) {
    const char *end = text->data + text->size;
    const char *stop = memchr(from, '\n', (size_t)(end - from));
    Str taken = {text->data, (size_t)((stop ? stop : end) - text->data)};
    *text = stop ? (Str){stop + 1, (size_t)(end - stop - 1)} : (Str){end, 0};
    return taken;
}

static void print(const Script *script, Str text, const uint32_t *depths, Buffer *out) {
    uint32_t next = 0;
    uint32_t breaks = 1;
    bool is_in_block_comment = false;
    while (text.size) {
        Str row = take_through(&(Str){text.data, text.size}, text.data);
        const Line *line = NULL;
        uint32_t depth = 0;
        /* The scene that a file opens with shares its first line. */
        for (; next < script->lines.count; next++) {
            depth = depths ? depths[next] : 0;
            if (script->lines.items[next].all.data >= row.data + row.size) break;
            line = &script->lines.items[next];
        }
        if (line) depth = depths ? depths[line - script->lines.items] : 0;
        if (!line && next == script->lines.count) depth = 0;
        row = take_through(&text, line ? line->all.data + line->all.size : text.data);
        Str words = trim(row);
        if (!line && !unicode_trim(words).size) {
            breaks++;
            continue;
        }
        is_in_block_comment = !line && (is_in_block_comment || begins(words, "/*"));
        bool keeps_indent = !depths || is_in_block_comment;
        format_new_line(out, breaks, keeps_indent ? 0 : depth);
        buffer_add(out, str_trim_end(keeps_indent ? row : spanning(words, row)));
        breaks = 1;
    }
    format_new_line(out, 1, 0);
}

void format_screenplay(Source *source, Diagnostics *diags, Buffer *out) {
    Script script = {0};
    Names names = {.diags = diags};
    Production *production = production_create(&names);
    production->script = &script;
    read_lines(production, source, false);
    uint32_t *depths = NEW_ARRAY(uint32_t, script.lines.count);
    print(&script, source->text, measure_depths(&script, depths) ? depths : NULL, out);
    memory_free(depths);
    LIST_FREE(script.lines);
    production_destroy(production);
}

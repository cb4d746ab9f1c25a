/* From a translator's markup to a template. Whatever could be a mistake is refused, so that no
 * stray tag or brace reaches a player. */
#include <math.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "base/wire.h"
#include "formats/sheet.h"
#include "studio/markup.h"

enum { NESTING_LIMIT = 16, WAIT_LIMIT_SECONDS = 3600 };

typedef struct {
    Str name;
    size_t start, end;
} OpenTag;

typedef struct {
    Str markup; /* Followed by a NUL. */
    const Legend *legend;
    Buffer *out;
    Arena *arena;
    MarkupError *error;
    size_t start, at; /* Around what is being read. */
    Buffer words;
    bool *used_holes, *used_effects;
    OpenTag open[NESTING_LIMIT];
    uint32_t depth;
} Compiler;

static bool fail(Compiler *c, const char *help, const char *format, ...) PRINTF_LIKE(3, 4);
static bool fail(Compiler *c, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *c->error = (MarkupError){c->start, c->at, str_vformat(c->arena, format, arguments), help};
    va_end(arguments);
    return false;
}

static void begin_piece(Compiler *c, PieceKind kind) {
    if (c->words.size) {
        wire_add_number(c->out, PIECE_WORDS);
        wire_add_str(c->out, buffer_str(&c->words));
        c->words.size = 0;
    }
    wire_add_number(c->out, kind);
}

/* The text up to `closer`, trimmed, after passing it. `data` is NULL if it never comes. */
static Str take_until(Compiler *c, char closer) {
    const char *from = c->markup.data + ++c->at;
    const char *end = strchr(from, closer);
    if (!end) return (Str){0};
    c->at += (size_t)(end - from) + 1;
    return unicode_trim((Str){from, (size_t)(end - from)});
}

static bool is_named(Str written, const char *name) {
    size_t at = 0;
    for (; name && at < written.size; at++) {
        if (written.data[at] != ' ' && written.data[at] != *name++) return false;
    }
    return name && !*name;
}

static const char *list_names(Compiler *c, const MarkupName *names, uint32_t count,
                              const char *brackets) {
    Buffer list = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (names[i].name)
            buffer_format(&list, " `%c%s%c`", brackets[0], names[i].name, brackets[1]);
    }
    return buffer_finish(&list, c->arena);
}

static bool read_placeholder(Compiler *c) {
    Str name = take_until(c, '}');
    if (!name.data) return fail(c, "a brace itself is written `{{`", "this `{` is never closed");
    bool is_left_out = name.size && *name.data == '-';
    Str bare = {name.data + is_left_out, name.size - is_left_out};
    const Legend *legend = c->legend;
    for (uint32_t i = 0; i < legend->holes.count; i++) {
        if (!is_named(bare, legend->holes.items[i].name)) continue;
        c->used_holes[i] = true;
        if (is_left_out) return true;
        begin_piece(c, PIECE_HOLE);
        wire_add_number(c->out, i);
        return true;
    }
    const char *known = list_names(c, legend->holes.items, legend->holes.count, "{}");
    return fail(c,
                str_format(c->arena, "it has%s; braces themselves are written `{{` and `}}`",
                           *known ? known : " none"),
                "the source has no placeholder `{%.*s}`", STR_ARG(name));
}

static bool open_tag(Compiler *c, Str name, PieceKind kind, uint32_t number, bool is_void) {
    begin_piece(c, kind);
    wire_add_number(c->out, number);
    if (is_void) {
        wire_add_number(c->out, PIECE_END);
        return true;
    }
    if (c->depth == NESTING_LIMIT)
        return fail(c, NULL, "tags are nested over %d deep", NESTING_LIMIT);
    c->open[c->depth++] = (OpenTag){name, c->start, c->at};
    return true;
}

static bool close_tag(Compiler *c, Str name) {
    if (!c->depth) return fail(c, NULL, "`</%.*s>` closes nothing", STR_ARG(name));
    Str open = c->open[--c->depth].name;
    begin_piece(c, PIECE_END);
    return str_equal(name, open) ||
           fail(c, NULL, "`</%.*s>` comes where `</%.*s>` is due", STR_ARG(name), STR_ARG(open));
}

static bool read_wait(Compiler *c, Str tag) {
    char *end;
    const char *digits = tag.data + strlen("wait");
    double seconds = strtod(digits, &end);
    if (end == digits || end != tag.data + tag.size ||
        !(seconds >= 0 && seconds <= WAIT_LIMIT_SECONDS))
        return fail(c, "for example: `<wait 0.5>`", "`wait` takes a number of seconds");
    return open_tag(c, tag, PIECE_WAIT, (uint32_t)lround(seconds * 1000), true);
}

static bool read_tag(Compiler *c) {
    static const char *const LITERALS[][2] = {
        {"lt", "<"}, {"bar", "｜"}, {"br", "\n"}, {"empty", ""}};
    Str tag = take_until(c, '>');
    if (!tag.data)
        return fail(c, "a `<` before a letter is written `<lt>`", "this `<` is never closed");
    if (*tag.data == '/') return close_tag(c, unicode_trim((Str){tag.data + 1, tag.size - 1}));
    if (str_ends_with(tag, "/")) tag = unicode_trim((Str){tag.data, tag.size - 1});
    if (str_starts_with(tag, "wait")) return read_wait(c, tag);
    for (size_t i = 0; i < COUNT_OF(LITERALS); i++) {
        if (!str_is(tag, LITERALS[i][0])) continue;
        buffer_add(&c->words, str_from(LITERALS[i][1]));
        return true;
    }
    for (PieceKind kind = PIECE_BOLD; kind < PIECE_KIND_COUNT; kind++) {
        if (str_is(tag, MARKUP_TAGS[kind])) return open_tag(c, tag, kind, 0, kind == PIECE_CLICK);
    }
    const Legend *legend = c->legend;
    for (uint32_t i = 0; i < legend->effects.count; i++) {
        MarkupName effect = legend->effects.items[i];
        if (!is_named(tag, effect.name)) continue;
        if (effect.is_required && c->used_effects[i])
            return fail(c, "the staging waits for this moment, so it must come exactly once",
                        "`<%s>` comes twice", effect.name);
        c->used_effects[i] = true;
        return open_tag(c, tag, PIECE_EFFECT, i, effect.is_void);
    }
    return fail(c,
                str_format(c->arena,
                           "this line can use%s `<b>` `<i>` `<em>` `<dots>` `<wait 0.5>` `<*>`; a "
                           "`<` before a letter is written `<lt>`",
                           list_names(c, legend->effects.items, legend->effects.count, "<>")),
                "there is no tag `<%.*s>`", STR_ARG(tag));
}

/* Readings are parted by a bar of either width. */
static Str narrow_bars(Arena *arena, Str text) {
    Buffer narrow = {0};
    for (size_t i = 0; i < text.size; i++) {
        bool is_bar = strncmp(text.data + i, "｜", strlen("｜")) == 0;
        buffer_add(&narrow, (Str){is_bar ? "|" : text.data + i, 1});
        if (is_bar) i += strlen("｜") - 1;
    }
    return str_from(buffer_finish(&narrow, arena));
}

static bool add_ruby(Compiler *c, Str base, Str reading) {
    reading = narrow_bars(c->arena, reading);
    size_t count = 1;
    for (size_t i = 0; i < reading.size; i++) count += reading.data[i] == '|';
    if (count > 1 && count != str_count_characters(base))
        return fail(c, "give one reading for each character, or one for the whole word",
                    "this ruby has %zu characters but %zu readings", str_count_characters(base),
                    count);
    begin_piece(c, count > 1 ? PIECE_MONO_RUBY : PIECE_RUBY);
    wire_add_str(c->out, base);
    if (count > 1) wire_add_number(c->out, count);
    for (const char *at = reading.data, *end = at + reading.size; count > 0; count--) {
        const char *bar = memchr(at, '|', (size_t)(end - at));
        wire_add_str(c->out, (Str){at, (size_t)((bar ? bar : end) - at)});
        at = bar ? bar + 1 : end;
    }
    return true;
}

/* ruby = "｜" base "《" reading "》". Without the rest of that, the bar is an ordinary character.
 */
static bool read_ruby(Compiler *c) {
    c->at += strlen("｜");
    const char *base = c->markup.data + c->at;
    const char *open = base;
    while (*open && strncmp(open, "《", 3) != 0 && strncmp(open, "｜", 3) != 0) open++;
    if (!unicode_trim((Str){base, (size_t)(open - base)}).size || strncmp(open, "《", 3) != 0) {
        buffer_format(&c->words, "｜");
        return true;
    }
    const char *reading = open + strlen("《");
    const char *close = strstr(reading, "》");
    c->at = close ? (size_t)(close - c->markup.data) + strlen("》") : c->markup.size;
    if (!close) return fail(c, "the bar itself is written `<bar>`", "this ruby lacks its `》`");
    return add_ruby(c, (Str){base, (size_t)(open - base)},
                    (Str){reading, (size_t)(close - reading)});
}

static bool read_next(Compiler *c) {
    const char *at = c->markup.data + c->at;
    c->start = c->at;
    if (*at == '{' && at[1] != '{') return read_placeholder(c);
    if (*at == '<' && markup_starts_tag(at)) return read_tag(c);
    if (strncmp(at, "｜", strlen("｜")) == 0) return read_ruby(c);
    bool is_doubled = (*at == '{' || *at == '}') && at[1] == *at;
    size_t size = is_doubled ? 1 : 1 + strcspn(at + 1, "{}<\xEF");
    buffer_add(&c->words, (Str){at, size});
    c->at += size + is_doubled;
    return true;
}

static bool check_complete(Compiler *c) {
    if (c->depth) {
        OpenTag tag = c->open[c->depth - 1];
        c->start = tag.start;
        c->at = tag.end;
        return fail(c, str_format(c->arena, "end it with `</%.*s>`", STR_ARG(tag.name)),
                    "`<%.*s>` is never closed", STR_ARG(tag.name));
    }
    c->start = 0;
    for (uint32_t i = 0; i < c->legend->holes.count; i++) {
        MarkupName hole = c->legend->holes.items[i];
        if (hole.is_required && !c->used_holes[i])
            return fail(
                c, str_format(c->arena, "to leave it out on purpose, write `{-%s}`", hole.name),
                "the placeholder `{%s}` is missing", hole.name);
    }
    for (uint32_t i = 0; i < c->legend->effects.count; i++) {
        MarkupName effect = c->legend->effects.items[i];
        if (effect.is_required && !c->used_effects[i])
            return fail(c, "the staging waits for this moment; put it where the words call for it",
                        "`<%s>` is missing", effect.name);
    }
    return true;
}

bool markup_compile(Str markup, const Legend *legend, Buffer *out, Arena *arena,
                    MarkupError *error) {
    Compiler c = {
        markup, legend,
        out,    arena,
        error,  .used_holes = NEW_ARRAY(bool, legend->holes.count + legend->effects.count + 1)};
    c.used_effects = c.used_holes + legend->holes.count;
    bool is_sound = markup.size <= TEXT_SIZE_LIMIT / 2 ||
                    fail(&c, NULL, "this translation is over %d KiB", TEXT_SIZE_LIMIT >> 11);
    while (is_sound && c.at < markup.size) is_sound = read_next(&c);
    is_sound = is_sound && check_complete(&c);
    begin_piece(&c, PIECE_END);
    buffer_free(&c.words);
    memory_free(c.used_holes);
    return is_sound;
}

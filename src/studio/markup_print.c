/* From a text to its markup. */
#include "story/typed_name.h"
#include "studio/markup.h"

const char *const MARKUP_TAGS[PIECE_KIND_COUNT] = {
    [PIECE_BOLD] = "b",    [PIECE_ITALIC] = "i",  [PIECE_EMPHASIS] = "em",
    [PIECE_DOTS] = "dots", [PIECE_WAIT] = "wait", [PIECE_CLICK] = "*",
};

/* The longest expression that still names its hole. */
enum { HOLE_NAME_LIMIT = 24 };

typedef LIST(Str) Expressions;

/* What is between the braces of each hole. Braces in an effect's brackets are not holes. */
static Expressions find_expressions(Arena *arena, Str written) {
    Expressions found = {0};
    size_t start = 0;
    int braces = 0, brackets = 0;
    for (size_t i = 0; i < written.size; i++) {
        char c = written.data[i];
        if (c == '"') {
            while (++i < written.size && written.data[i] != '"') i += written.data[i] == '\\';
        } else if (c == '/' && i + 1 < written.size && written.data[i + 1] == '/') {
            while (i < written.size && written.data[i] != '\n') i++;
        } else if (!braces && (c == '(' || c == ')')) {
            brackets += c == '(' ? 1 : -1;
        } else if (!brackets && c == '{') {
            if (!braces++) start = i + 1;
        } else if (!brackets && c == '}' && !--braces) {
            LIST_ADD(arena, found, (Str){written.data + start, i - start});
        }
    }
    return found;
}

/* `crate::state::GOLD` is `GOLD`, and `10 - hours` is `10-hours`. NULL if it is too involved. */
static const char *name_of_expression(Arena *arena, Str expression) {
    char *name = arena_alloc(arena, expression.size + 1);
    size_t size = 0, word = 0;
    for (size_t i = 0; i < expression.size; i++) {
        char c = expression.data[i];
        if (strchr("{}\"<>", c)) return NULL;
        if (c == ':') size = word;
        if (strchr(": \t\n", c)) continue;
        name[size++] = c;
        if (strchr("+-*/%(),.[]&!|", c)) word = size;
    }
    name[size] = '\0';
    bool is_fit = size && *name != '-' && str_count_characters(str_from(name)) <= HOLE_NAME_LIMIT;
    return is_fit ? name : NULL;
}

/* A screenplay gives a value an effect as `effect(to_text(gold), bold())`. */
static Str shown_part(Arena *arena, Str expression) {
    const char *call = strstr(str_copy(arena, expression), "to_text(");
    if (!call) return expression;
    call += strlen("to_text(");
    size_t size = strcspn(call, "()");
    return call[size] == ')' ? (Str){call, size} : expression;
}

static const char *unique_name(Arena *arena, const char *name, Map *uses) {
    uint64_t key = hash_bytes(str_from(name));
    uint64_t count = map_get(uses, key) + 1;
    map_put(uses, key, count);
    return count == 1 ? name
                      : unique_name(arena, str_format(arena, "%s%d", name, (int)count), uses);
}

static void name_holes(Arena *arena, const ValueList *holes, Str written, Legend *legend) {
    Expressions expressions = find_expressions(arena, written);
    Map uses = {0}, by_expression = {0};
    for (uint32_t i = 0; i < holes->count; i++) {
        TypedName asked;
        Buffer words = {0};
        text_flatten(holes->items[i], &words);
        bool is_question = !words.size && text_asks_name(holes->items[i], &asked);
        buffer_free(&words);
        Str expression = expressions.count == holes->count ? expressions.items[i] : str_from("");
        const char *name = name_of_expression(arena, shown_part(arena, expression));
        /* One variable shown twice is one placeholder. A call might give two values. */
        const char *twin = name && !strchr(name, '(')
                               ? map_get_pointer(&by_expression, hash_bytes(expression))
                               : NULL;
        name =
            twin ? twin : unique_name(arena, name ? name : str_format(arena, "%u", i + 1), &uses);
        map_put_pointer(&by_expression, hash_bytes(expression), name);
        LIST_ADD(arena, legend->holes,
                 (MarkupName){is_question ? NULL : name, !is_question && !twin, false});
    }
    map_free(&uses);
    map_free(&by_expression);
}

static bool has_no_words(Value node) {
    Value base = value_field(node, 0);
    return value_is(base, OBJECT_STRING) && !value_str(base).size;
}

static uint32_t wait_ms(Value effect) {
    Value pause = value_field(value_field(effect, EFFECT_PAUSE), 0);
    return (uint32_t)value_int(value_field(value_field(pause, 0), 0));
}

/* The tag that says all of an effect, or PIECE_EFFECT. */
static PieceKind own_tag(Heap *heap, Value node) {
    Value effect = value_field(node, 1);
    for (PieceKind kind = PIECE_BOLD; kind < PIECE_KIND_COUNT; kind++) {
        if ((kind < PIECE_WAIT || has_no_words(node)) &&
            value_equal(effect, piece_effect(heap, kind, wait_ms(effect))))
            return kind;
    }
    return PIECE_EFFECT;
}

static void name_effects(Arena *arena, Heap *heap, const ValueList *nodes, Legend *legend) {
    static const char *const BY_FIELD[] = {
        [EFFECT_COLOR] = "color",     [EFFECT_SIZE] = "size",     [EFFECT_FONT] = "font",
        [EFFECT_OUTLINE] = "outline", [EFFECT_SHADOW] = "shadow", [EFFECT_REVEAL] = "speed",
        [EFFECT_PAUSE] = "pause",     [EFFECT_MARK] = "mark"};
    Map uses = {0};
    LIST_EACH (node, *nodes) {
        Value effect = value_field(*node, 1);
        bool has_mark = value_is_some(value_field(effect, EFFECT_MARK));
        const char *name = has_mark ? "mark" : NULL;
        for (uint32_t i = 0; i < COUNT_OF(BY_FIELD) && !name; i++) {
            if (value_is_some(value_field(effect, i))) name = BY_FIELD[i];
        }
        name = own_tag(heap, *node) == PIECE_EFFECT
                   ? unique_name(arena, name ? name : "style", &uses)
                   : NULL;
        LIST_ADD(arena, legend->effects, (MarkupName){name, has_mark, has_no_words(*node)});
    }
    map_free(&uses);
}

Legend markup_legend(Arena *arena, Heap *heap, Value text, Str written) {
    Legend legend = {0};
    TextParts parts = {0};
    text_parts_find(&parts, text);
    if (parts.holes.count) name_holes(arena, &parts.holes, written, &legend);
    name_effects(arena, heap, &parts.effects, &legend);
    text_parts_free(&parts);
    return legend;
}

typedef struct {
    Heap *heap;
    const Legend *legend;
    uint32_t holes, effects; /* Passed so far. */
    bool escapes_bars;       /* Only where one could be taken for the start of a ruby. */
    Buffer *out;
} Printer;

static void print_words(Printer *p, Str words) {
    for (const char *at = words.data, *end = at + words.size; at < end;) {
        bool is_bar = p->escapes_bars && str_starts_with((Str){at, (size_t)(end - at)}, "｜");
        size_t size = is_bar ? strlen("｜") : 1;
        if (is_bar) {
            buffer_add(p->out, str_from("<bar>"));
        } else if (*at == '<' && markup_starts_tag(at)) {
            buffer_add(p->out, str_from("<lt>"));
        } else if (*at == '{' || *at == '}') {
            buffer_format(p->out, "%c%c", *at, *at);
        } else {
            size += strcspn(at + 1, "{}<\xEF");
            buffer_add(p->out, (Str){at, size});
        }
        at += size;
    }
}

static void print(Printer *p, Value text);

static void print_effect(Printer *p, Value node) {
    MarkupName named = p->legend->effects.items[p->effects++];
    PieceKind kind = own_tag(p->heap, node);
    const char *name = named.name ? named.name : MARKUP_TAGS[kind];
    if (kind == PIECE_WAIT)
        buffer_format(p->out, "<wait %.10g>", wait_ms(value_field(node, 1)) / 1000.0);
    else
        buffer_format(p->out, "<%s>", name);
    print(p, value_field(node, 0));
    if (named.name ? !named.is_void : kind < PIECE_WAIT) buffer_format(p->out, "</%s>", name);
}

static void print_ruby(Printer *p, Value node) {
    Value reading = value_field(node, 1);
    buffer_format(p->out, "｜%s《", value_str(value_field(node, 0)).data);
    if (value_tag(node) == TEXT_RUBY) text_flatten(reading, p->out);
    for (uint32_t i = 0; value_tag(node) == TEXT_MONO_RUBY && i < value_count(reading); i++) {
        if (i) buffer_add_char(p->out, '|');
        text_flatten(value_field(reading, i), p->out);
    }
    buffer_format(p->out, "》");
}

static void print(Printer *p, Value text) {
    if (!value_is(text, OBJECT_RECORD)) {
        print_words(p, value_str(text));
    } else if (value_tag(text) == TEXT_HOLE) {
        const char *name = p->legend->holes.items[p->holes++].name;
        if (name) buffer_format(p->out, "{%s}", name);
    } else if (value_tag(text) == TEXT_EFFECT) {
        print_effect(p, text);
    } else if (value_tag(text) == TEXT_CONCAT) {
        for (uint32_t i = 0; i < value_count(text); i++) print(p, value_field(text, i));
    } else {
        print_ruby(p, text);
    }
}

void markup_print(Heap *heap, Value text, const Legend *legend, Buffer *out) {
    size_t start = out->size;
    print(&(Printer){heap, legend, .out = out}, text);
    if (out->size == start || !strstr(out->data + start, "《")) return;
    buffer_truncate(out, start);
    print(&(Printer){heap, legend, .escapes_bars = true, .out = out}, text);
}

/* Semantic highlighting. It covers keywords, strings and comments too, so that an editor needs no
 * grammar. */

#include "base/sort.h"
#include "lsp/request.h"

typedef struct {
    Span span;
    Sort sort;
    uint32_t order; /* Of two that begin together, the earlier wins. */
} Colouring;

typedef struct {
    const Source *source;
    LIST(Colouring) list;
} Painter;

/* Each Sort is a type of token, but a constant is a variable with the one modifier. */
static int type_of(Sort sort) {
    return (int)sort - (sort > SORT_CONSTANT);
}

json_t *token_legend(void) {
    json_t *types = json_array();
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        if (sort != SORT_CONSTANT)
            json_array_append_new(types, json_string(SORT_KINDS[sort].token));
    }
    return json_pack("{so s[s]}", "tokenTypes", types, "tokenModifiers", "readonly");
}

static void paint(Painter *p, Span span, Sort sort) {
    if (span.end > span.start) LIST_PUSH(p->list, (Colouring){span, sort, p->list.count});
}

static void paint_text(Painter *p, Str text, Sort sort) {
    if (text.size) paint(p, span_in(p->source, text), sort);
}

/* Between tokens or lines there are only spaces and comments. */
static void paint_gap(Painter *p, uint32_t start, uint32_t end) {
    const char *text = p->source->text.data + (start - p->source->base);
    for (const char *stop = text + (end > start ? end - start : 0); text < stop; text++) {
        const char *row = text;
        while (text < stop && *text != '\n') text++;
        paint_text(p, trim((Str){row, (size_t)(text - row)}), SORT_COMMENT);
    }
}

static void paint_kagari(Painter *p) {
    Interner symbols = {0};
    TokenList tokens = {0};
    symbols_init(&symbols);
    lex(p->source, &symbols, NULL, &tokens);
    uint32_t end = p->source->base;
    for (uint32_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        uint8_t kind = token->kind;
        paint_gap(p, end, token->span.start);
        end = token->span.end;
        if (kind == TOKEN_KEYWORD || token->symbol == SYM_PUSHDOWN)
            paint(p, token->span, SORT_KEYWORD);
        if (kind == TOKEN_INTEGER || kind == TOKEN_DECIMAL) paint(p, token->span, SORT_NUMBER);
        if (kind == TOKEN_STRING) paint(p, token->span, SORT_STRING);
        if (kind != TOKEN_NAME) continue;
        if (token[1].kind == '!' && token[2].kind != '=')
            paint(p, span_join(token->span, token[1].span), SORT_FORM);
        if (i > 1 && token[-1].kind == '[' && token[-2].kind == '#')
            paint(p, token->span, SORT_FORM);
    }
    LIST_FREE(tokens);
    interner_free(&symbols);
}

static void paint_line(Painter *p, const Line *line) {
    Str rest = line->all;
    if (line->kind == LINE_TEXT || line->kind == LINE_CAPTION) {
        paint_text(p, line->name, SORT_PERSON);
        if (line->name.size) paint_text(p, line->face, SORT_VARIANT);
    }
    if (line->kind == LINE_TEXT || line->kind == LINE_BROKEN ||
        (line->kind == LINE_SCENE && !line->name.size))
        return;
    if (!take(&rest, "->")) take_character(&rest);
    paint_text(p, before(line->all, rest), SORT_KEYWORD);
    if (line->kind > LINE_STAGING) paint_text(p, line->name, SORT_KEYWORD);
    if (line->kind == LINE_STAGING) paint_text(p, line->text, SORT_STRING);
}

static void paint_screenplay(Painter *p, const Production *production) {
    uint32_t end = p->source->base;
    LIST_EACH (script, production->scripts) {
        LIST_EACH (line, (*script)->lines) {
            if (line->source != p->source) continue;
            Span span = span_in(p->source, line->all);
            paint_gap(p, end, span.start);
            paint_line(p, line);
            end = span.end;
        }
    }
    paint_gap(p, end, p->source->base + (uint32_t)p->source->text.size);
}

static int compare_colourings(const void *left, const void *right) {
    const Colouring *a = left;
    const Colouring *b = right;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Five numbers a token, placed from the one before. No token crosses a line or overlaps another. */
static json_t *encode(const Painter *p) {
    const char *text = p->source->text.data;
    json_t *data = json_array();
    size_t previous = 0;
    size_t end = 0;
    LIST_EACH (each, p->list) {
        size_t at = each->span.start - p->source->base;
        if (at < end) continue;
        for (end = each->span.end - p->source->base; at < end; at++) {
            size_t start = at;
            while (at < end && text[at] != '\n') at++;
            if (at == start) continue;
            size_t from = start;
            while (from > previous && text[from - 1] != '\n') from--;
            bool is_constant = each->sort == SORT_CONSTANT;
            size_t numbers[] = {count_lines((Str){text + previous, start - previous}),
                                utf16_length((Str){text + from, start - from}),
                                utf16_length((Str){text + start, at - start}),
                                (size_t)type_of(is_constant ? SORT_VARIABLE : each->sort),
                                is_constant};
            for (size_t i = 0; i < COUNT_OF(numbers); i++)
                json_array_append_new(data, json_integer((json_int_t)numbers[i]));
            previous = start;
        }
    }
    return data;
}

json_t *handle_tokens(Request *request) {
    if (request->text.size > SOURCE_SIZE_LIMIT) return NULL;
    const Analysis *analysis = request->analysis;
    Source alone = {.text = request->text, .base = 1};
    Painter painter = {.source = analysis ? request->source : &alone};
    if (!is_screenplay(request->document->path)) paint_kagari(&painter);
    uint32_t end = painter.source->base + (uint32_t)painter.source->text.size;
    for (uint32_t i = analysis ? uses_from(analysis, painter.source->base) : 0;
         analysis && i < analysis->uses.count && analysis->uses.items[i].span.end <= end; i++)
        paint(&painter, analysis->uses.items[i].span, sort_of_use(&analysis->uses.items[i]));
    if (is_screenplay(request->document->path) && analysis && analysis->names.production)
        paint_screenplay(&painter, analysis->names.production);
    LIST_SORT(painter.list, compare_colourings);
    json_t *tokens = json_pack("{so}", "data", encode(&painter));
    LIST_FREE(painter.list);
    return tokens;
}

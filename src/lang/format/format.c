/* Lays out Kagari from its tokens. The parser marks those that are ambiguous, such as `<` and `|`.
 * The result is parsed again, and refused unless every token means what it did. */
#include "lang/format/format.h"

#include "base/file.h"
#include "lang/syntax/ast.h"

typedef struct {
    const Source *source;
    TokenList tokens;
    Map marks;
    Interner symbols;
} Parsed;

typedef enum { WITHIN_CODE, WITHIN_TEXT, WITHIN_RUBY, WITHIN_TIGHT, WITHIN_ATTRIBUTE } Within;

/* An open bracket, or the whole file. */
typedef struct {
    Within within;
    uint32_t outer, inner; /* The depths of its closer and of its contents. */
    uint32_t head;         /* The depth of an `if` or the like that awaits its `{`, plus one. */
} Frame;

typedef struct {
    const Parsed *parsed;
    Buffer *out;
    LIST(Frame) frames;
    uint32_t depth; /* Of the current line. */
    bool after_attribute;
} Printer;

static void parse(Parsed *parsed, const Source *source, Diagnostics *diags) {
    *parsed = (Parsed){.source = source};
    Arena arena = {0};
    symbols_init(&parsed->symbols);
    parse_file_marking(source, &parsed->symbols, diags, &arena, &parsed->marks);
    lex(source, &parsed->symbols, diags, &parsed->tokens);
    arena_destroy(&arena);
}

static void parsed_free(Parsed *parsed) {
    LIST_FREE(parsed->tokens);
    map_free(&parsed->marks);
    interner_free(&parsed->symbols);
}

static Str between(const Parsed *parsed, uint32_t start, uint32_t end) {
    return (Str){parsed->source->text.data + (start - parsed->source->base), end - start};
}

static bool is_any(const Token *token, const char *signs) {
    return token->kind > TOKEN_STRING && strchr(signs, token->kind);
}

static TokenMark mark_of(const Parsed *parsed, const Token *token) {
    return token->kind > TOKEN_STRING ? (TokenMark)map_get(&parsed->marks, token->span.start)
                                      : MARK_NONE;
}

/* Whether it goes on with `::`, `->`, `=>`, `..` or `..=`. No file begins with such a sign. */
static bool is_glued(const Token *token) {
    if (!is_any(token, ":>.=") || !token[-1].touches_next) return false;
    if (token->kind == '>') return is_any(token - 1, "-=");
    if (token->kind != '=') return token[-1].kind == token->kind;
    return token[-1].kind == '.' && !(token->touches_next && token[1].kind == '>');
}

static bool opens(const Parsed *parsed, const Token *token) {
    return is_any(token, "([{") || (token->kind == '<' && !mark_of(parsed, token));
}

static bool closes(const Parsed *parsed, const Token *token) {
    return is_any(token, ")]}") ||
           (token->kind == '>' && !mark_of(parsed, token) && !is_glued(token));
}

static bool is_range_sign(const Token *token) {
    if (token->kind == '=') return is_glued(token);
    return token->kind == '.' && (is_glued(token) || (token[1].kind == '.' && token->touches_next));
}

/* Whether a bracket after it is a call's or an index's. */
static bool ends_operand(const Parsed *parsed, const Token *token) {
    if (token->kind == TOKEN_KEYWORD)
        return token->symbol == SYM_FN || token->symbol == SYM_SELF ||
               token->symbol == SYM_SELF_TYPE;
    return token->kind == TOKEN_NAME || token->kind == '?' ||
           (token->kind >= TOKEN_INTEGER && token->kind <= TOKEN_STRING) ||
           (token->kind != '}' && closes(parsed, token));
}

static bool is_form_bang(const Parsed *parsed, const Token *token) {
    return token->kind == '!' && !mark_of(parsed, token) && token[-1].kind == TOKEN_NAME &&
           is_any(token + 1, "([{");
}

/* Whether a space comes before a token that is not the first. */
static bool wants_space(const Printer *p, const Token *token) {
    const Parsed *parsed = p->parsed;
    const Token *last = token - 1;
    TokenMark mark = mark_of(parsed, token);
    TokenMark last_mark = mark_of(parsed, last);
    Within within = LIST_LAST(p->frames).within;
    if (mark == MARK_INFIX_REST || is_glued(token) || is_any(token, ",;?")) return false;
    if (mark == MARK_CLOSURE_CLOSE || last_mark == MARK_CLOSURE_OPEN) return false;
    if (last->kind == '{') return token->kind != '}' && within != WITHIN_TIGHT;
    if (token->kind == '}') return within != WITHIN_TIGHT;
    if (opens(parsed, last) || closes(parsed, token)) return false;
    if (is_any(last, ",;") || last_mark == MARK_CLOSURE_CLOSE) return true;
    if (within == WITHIN_TEXT) return token->kind != '(' && last->kind != '!';
    if (within == WITHIN_RUBY && last->kind == TOKEN_STRING && !mark) return false;
    if (within == WITHIN_RUBY && token->kind == TOKEN_STRING && !last_mark && last->kind == '|')
        return false;
    if (is_range_sign(last)) return is_any(token, "{=|") || token->symbol == SYM_IF;
    if (is_range_sign(token) && ends_operand(parsed, last)) return false;
    if (mark == MARK_INFIX || last_mark) return true;
    /* `choice!{` and `choice! {` are both in wide use. */
    if (token->kind == '{' && is_form_bang(parsed, last)) return !last->touches_next;
    if (is_form_bang(parsed, token) || is_any(last, "#.!-*&")) return false;
    if (last->kind == ':') return !is_glued(last);
    if (token->kind == '.') return is_range_sign(token);
    if (is_any(token, "([")) return !ends_operand(parsed, last);
    return !is_any(token, ":<");
}

static bool continues_line(const Printer *p, const Token *token) {
    const Parsed *parsed = p->parsed;
    const Token *last = token - 1;
    if (token == parsed->tokens.items || token->kind == TOKEN_END || p->after_attribute ||
        LIST_LAST(p->frames).within == WITHIN_TEXT || opens(parsed, last) || is_any(last, ",;"))
        return false;
    TokenMark mark = mark_of(parsed, token);
    if (last->kind == '}') return mark == MARK_INFIX || is_any(token, ".?");
    return token->kind != '{' && (token->kind != '|' || mark);
}

/* The comment that the text begins with. The file has been lexed, so it is closed. */
static Str take_comment(Str *text) {
    size_t size = 0;
    if (text->data[1] == '/') {
        while (size < text->size && text->data[size] != '\n') size++;
    } else {
        for (int depth = 0; !size || depth;) {
            Str rest = {text->data + size, text->size - size};
            int change = str_starts_with(rest, "/*") - str_starts_with(rest, "*/");
            depth += change;
            size += change ? 2 : 1;
        }
    }
    Str comment = {text->data, size};
    *text = (Str){text->data + size, text->size - size};
    while (strchr(" \t", comment.data[comment.size - 1]) && comment.size > 2) comment.size--;
    return comment;
}

static void add_spaces(Buffer *out, size_t count) {
    while (count--) buffer_add_char(out, ' ');
}

void format_new_line(Buffer *out, uint32_t line_breaks, uint32_t depth) {
    if (out->size) buffer_add(out, str_from(line_breaks > 1 ? "\n\n" : "\n"));
    add_spaces(out, (size_t)depth * INDENT_WIDTH);
}

/* The comments before a token, and the space or the line break that then parts it from them. */
static void print_gap(Printer *p, const Token *token) {
    const Parsed *parsed = p->parsed;
    bool is_first = token == parsed->tokens.items;
    Str gap =
        between(parsed, is_first ? parsed->source->base : token[-1].span.end, token->span.start);
    const Frame *frame = &LIST_LAST(p->frames);
    bool is_closer = closes(parsed, token);
    uint32_t depth = frame->inner + (!is_closer && continues_line(p, token));
    uint32_t most_breaks = !is_first && opens(parsed, token - 1) ? 1 : 2;
    uint32_t breaks = is_first;
    size_t spaces = 0;
    bool has_comment = false;
    while (gap.size) {
        if (*gap.data != '/') {
            breaks += *gap.data == '\n';
            spaces += *gap.data == ' ';
            gap = (Str){gap.data + 1, gap.size - 1};
            continue;
        }
        /* Comments at the ends of lines are often lined up. */
        if (breaks)
            format_new_line(p->out, MIN(breaks, most_breaks), p->depth = depth);
        else
            add_spaces(p->out, gap.data[1] == '/' ? MAX(spaces, 1) : spaces > 0);
        buffer_add(p->out, take_comment(&gap));
        breaks = 0;
        spaces = 0;
        most_breaks = 2;
        has_comment = true;
    }
    if (token->kind == TOKEN_END) {
        format_new_line(p->out, 1, 0);
    } else if (breaks) {
        p->depth = is_closer ? frame->outer : depth;
        format_new_line(p->out, is_closer ? 1 : MIN(breaks, most_breaks), p->depth);
    } else {
        add_spaces(p->out, has_comment ? spaces > 0 : wants_space(p, token));
    }
}

static Within classify(const Printer *p, const Token *open) {
    const Token *last = open - 1;
    bool is_in_text = LIST_LAST(p->frames).within == WITHIN_TEXT;
    if (open->kind == '{')
        return is_in_text || last->symbol == SYM_USE || (last->kind == ':' && is_glued(last))
                   ? WITHIN_TIGHT
                   : WITHIN_CODE;
    if (open->kind == '(') return is_in_text ? WITHIN_RUBY : WITHIN_CODE;
    if (last->kind == '#') return WITHIN_ATTRIBUTE;
    return is_in_text || (is_form_bang(p->parsed, last) &&
                          str_is(between(p->parsed, last[-1].span.start, last[-1].span.end), "t"))
               ? WITHIN_TEXT
               : WITHIN_CODE;
}

/* A block hangs from its keyword's line, however many lines its head takes. */
static void track_frames(Printer *p, const Token *token) {
    Frame *frame = &LIST_LAST(p->frames);
    Symbol word = token->symbol;
    p->after_attribute = false;
    if (opens(p->parsed, token)) {
        bool is_block = token->kind == '{' && frame->head && token[-1].kind != '!';
        uint32_t outer = is_block ? frame->head - 1 : p->depth;
        if (is_block) frame->head = 0;
        LIST_PUSH(p->frames, (Frame){classify(p, token), outer, outer + 1, 0});
    } else if (closes(p->parsed, token) && p->frames.count > 1) {
        p->after_attribute = LIST_POP(p->frames).within == WITHIN_ATTRIBUTE;
    } else if (word == SYM_IF || word == SYM_WHILE || word == SYM_FOR || word == SYM_MATCH ||
               (word == SYM_FN && token[1].kind == TOKEN_NAME)) {
        frame->head = p->depth + 1;
    } else if (is_any(token, ",;") || (token->kind == '=' && token[1].kind == '>')) {
        frame->head = 0;
    }
}

static void print(const Parsed *parsed, Buffer *out) {
    Printer printer = {.parsed = parsed, .out = out};
    LIST_PUSH(printer.frames, (Frame){0});
    LIST_EACH (token, parsed->tokens) {
        print_gap(&printer, token);
        buffer_add(out, between(parsed, token->span.start, token->span.end));
        track_frames(&printer, token);
    }
    LIST_FREE(printer.frames);
}

/* The first token that the new text reads differently; NULL if there is none. */
static const Token *find_change(const Parsed *old, Str text) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    const Source *source = sources_add(&sources, old->source->name, text);
    Parsed new = {0};
    if (source) parse(&new, source, &diags);
    const Token *changed = NULL;
    for (uint32_t i = 0; i < old->tokens.count && !changed; i++) {
        const Token *a = &old->tokens.items[i];
        const Token *b = i < new.tokens.count ? &new.tokens.items[i] : NULL;
        if (!b || mark_of(old, a) != mark_of(&new, b) ||
            !str_equal(between(old, a->span.start, a->span.end),
                       between(&new, b->span.start, b->span.end)))
            changed = a;
    }
    if (!changed && diags.error_count) changed = old->tokens.items;
    parsed_free(&new);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return changed;
}

static void format_kagari(const Source *source, Diagnostics *diags, Buffer *out) {
    uint32_t errors = diags->error_count;
    Parsed parsed;
    parse(&parsed, source, diags);
    if (diags->error_count == errors) {
        print(&parsed, out);
        const Token *changed = find_change(&parsed, buffer_str(out));
        if (changed)
            diag_report(diags, E0001, changed->span,
                        "this cannot be formatted, because its meaning depends on its spacing");
    }
    parsed_free(&parsed);
}

bool format_takes(const char *file) {
    return path_has_any_extension(file, (const char *[]){".kis", ".kix", ".play", NULL});
}

bool format_source(Source *source, Diagnostics *diags, Buffer *out) {
    uint32_t errors = diags->error_count;
    if (path_has_extension(source->name, ".play"))
        format_screenplay(source, diags, out);
    else
        format_kagari(source, diags, out);
    return diags->error_count == errors;
}

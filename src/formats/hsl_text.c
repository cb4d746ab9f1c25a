/* The text form of HSL. */
#include <stdlib.h>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/bytes.h"
#include "formats/hsl.h"

enum { LINE_WIDTH = 100 };

/* What a word processor or a spreadsheet makes of the quotation marks that are typed. */
#define OPENING_QUOTE "“"
#define CLOSING_QUOTE "”"

static const char ESCAPE_LETTERS[] = "nrt\\\"";
static const char ESCAPED[] = "\n\r\t\\\"";

static size_t quote_size(Str text) {
    if (bytes_at(text, 0) == '"') return 1;
    bool is_curly = bytes_match(text, 0, OPENING_QUOTE) || bytes_match(text, 0, CLOSING_QUOTE);
    return is_curly ? strlen(OPENING_QUOTE) : 0;
}

static size_t word_size(Str text) {
    if (quote_size(text)) return 0;
    size_t size = 0;
    for (uint32_t c; (c = bytes_at(text, size)) != 0; size++) {
        if (c >= 0x80 && unicode_blank_size(bytes_from(text, size))) break;
        if (c < 0x80 && c != '_' && (c | 32) - 'a' >= 26 && !(size && ascii_is_digit(c))) break;
    }
    return size;
}

static size_t skip_digits(Str text, size_t at) {
    while (ascii_is_digit(bytes_at(text, at))) at++;
    return at;
}

/* number = [sign] ("0x" hex... | digit... ["." digit...] ["e" [sign] digit...]) */
static size_t number_size(Str text) {
    size_t start = bytes_at(text, 0) == '-' || bytes_at(text, 0) == '+';
    if (bytes_match(text, start, "0x")) {
        size_t digits = strspn(text.data + start + 2, "0123456789abcdefABCDEF");
        return digits ? start + 2 + digits : 0;
    }
    size_t end = skip_digits(text, start);
    if (end == start) return 0;
    if (bytes_at(text, end) == '.' && ascii_is_digit(bytes_at(text, end + 1)))
        end = skip_digits(text, end + 1);
    size_t exponent = end + 1 + (bytes_at(text, end + 1) == '-' || bytes_at(text, end + 1) == '+');
    if ((bytes_at(text, end) | 32) == 'e' && ascii_is_digit(bytes_at(text, exponent)))
        end = skip_digits(text, exponent);
    return end;
}

/* 0 if there is none, or if it is not closed. */
static size_t comment_size(Str text) {
    if (bytes_match(text, 0, "//")) return strcspn(text.data, "\n");
    if (!bytes_match(text, 0, "/*")) return 0;
    for (size_t at = 2; at < text.size; at++) {
        if (text.data[at] == '*' && bytes_at(text, at + 1) == '/') return at + 2;
    }
    return 0;
}

bool hsl_is_word(Str text) {
    return word_size(text) == text.size;
}

bool hsl_is_number(Str text) {
    return text.size && number_size(text) == text.size;
}

bool hsl_is_comment(Str text, bool is_single) {
    for (size_t size; (size = comment_size(text)) != 0; text = bytes_from(text, size + 1)) {
        if (size == text.size) return true;
        if (is_single || text.data[size] != '\n') break;
    }
    return false;
}

typedef struct {
    Hsl *hsl;
    Str text;
    size_t at;
    Problem *problem;
    Buffer comments; /* Passed over, and not yet given to a node. */
    uint32_t nodes;
} Parser;

static bool fail(Parser *p, const char *message) {
    p->hsl->problem_offset = (uint32_t)p->at;
    return problem_set(p->problem, "%s", message);
}

static Str rest(const Parser *p) {
    return bytes_from(p->text, p->at);
}

static void note_comment(Parser *p, size_t size) {
    if (p->comments.size) buffer_add_char(&p->comments, '\n');
    buffer_add(&p->comments, (Str){p->text.data + p->at, size});
    p->at += size;
}

static void give_comments(Parser *p, HslNode *node, CommentPlace place) {
    if (!p->comments.size) return;
    if (!node->comments) node->comments = ARENA_ARRAY(&p->hsl->arena, const char *, COMMENT_PLACES);
    node->comments[place] = buffer_finish(&p->comments, &p->hsl->arena);
}

/* The next character that is no space or comment. */
static uint32_t peek(Parser *p) {
    for (size_t size;;) {
        uint32_t c = bytes_at(p->text, p->at);
        if ((size = unicode_blank_size(rest(p))) != 0)
            p->at += size;
        else if (c == '/' && (size = comment_size(rest(p))) != 0)
            note_comment(p, size);
        else
            return c;
    }
}

/* Looks past spaces and comments, and passes over them only if `wanted` follows. */
static bool accept(Parser *p, char wanted) {
    size_t at = p->at;
    size_t noted = p->comments.size;
    if (peek(p) == (uint32_t)wanted) {
        p->at++;
        return true;
    }
    p->at = at;
    if (p->comments.size > noted) buffer_truncate(&p->comments, noted);
    return false;
}

static Str take(Parser *p, size_t size) {
    p->at += size;
    return (Str){str_copy(&p->hsl->arena, (Str){p->text.data + p->at - size, size}), size};
}

/* escape = "\" ("n" | "r" | "t" | "\" | '"' | "u{" hex... "}") */
static bool parse_escape(Parser *p, Buffer *text) {
    const char *after = p->text.data + p->at + 1;
    const char *letter = *after ? strchr(ESCAPE_LETTERS, *after) : NULL;
    if (letter) {
        buffer_add_char(text, ESCAPED[letter - ESCAPE_LETTERS]);
        p->at += 2;
        return true;
    }
    char *end = NULL;
    unsigned long c = strncmp(after, "u{", 2) == 0 ? strtoul(after + 2, &end, 16) : 0;
    if (!c || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF) || *end != '}')
        return fail(p, "unknown escape; a backslash itself is written `\\\\`");
    buffer_add_code_point(text, (uint32_t)c);
    p->at = (size_t)(end + 1 - p->text.data);
    return true;
}

static bool parse_string(Parser *p, HslNode *node) {
    Buffer text = {0};
    bool is_sound = true;
    const char *closer = bytes_at(p->text, p->at) == '"' ? "\"" : CLOSING_QUOTE;
    for (p->at += quote_size(rest(p)); is_sound && !bytes_match(p->text, p->at, closer);) {
        uint32_t c = bytes_at(p->text, p->at);
        if (!c || c == '\n') {
            p->at = node->offset;
            is_sound = fail(p, "this string is not closed on its line");
        } else if (c == '\\') {
            is_sound = parse_escape(p, &text);
        } else {
            buffer_add_char(&text, p->text.data[p->at++]);
        }
    }
    p->at += quote_size(rest(p));
    node->kind = HSL_STRING;
    node->text = str_from(buffer_finish(&text, &p->hsl->arena));
    return is_sound;
}

static bool parse_list(Parser *p, HslNode *parent, char closer, int depth);

/* value = number | string | [word] ["(" attributes ")"] ["{" values "}"] */
static bool parse_value(Parser *p, HslNode *node, int depth) {
    uint32_t first = peek(p);
    give_comments(p, node, COMMENT_ABOVE);
    node->offset = (uint32_t)p->at;
    if (++p->nodes > HSL_NODE_LIMIT) return fail(p, "there are over 4,194,304 values");
    if (quote_size(rest(p))) {
        if (!parse_string(p, node)) return false;
    } else if (number_size(rest(p))) {
        node->kind = HSL_NUMBER;
        node->text = take(p, number_size(rest(p)));
    } else {
        node->text = take(p, word_size(rest(p)));
        if (!node->text.size && first != '(' && first != '{')
            return fail(p, bytes_match(rest(p), 0, "/*")
                               ? "this comment is not closed"
                               : "expected a number, a string, a name, `(` or `{`");
    }
    node->size = MAX((uint32_t)p->at - node->offset, 1);
    return node->kind != HSL_ELEMENT || ((!accept(p, '(') || parse_list(p, node, ')', depth + 1)) &&
                                         (!accept(p, '{') || parse_list(p, node, '}', depth + 1)));
}

/* A comma, or the end of the line. A comment on that line goes with the value. */
static bool parse_separator(Parser *p, HslNode *node, char closer) {
    bool has_comma = accept(p, ',');
    p->at += strspn(rest(p).data, " \t");
    size_t start = p->at;
    if (!p->comments.size && comment_size(rest(p))) {
        note_comment(p, comment_size(rest(p)));
        give_comments(p, node, COMMENT_BESIDE);
    }
    uint32_t next = peek(p);
    return has_comma || !next || next == (uint32_t)closer ||
           memchr(p->text.data + start, '\n', p->at - start) || fail(p, "expected `,`");
}

/* attributes = (word "=" value separator)...      values = (value separator)... */
static bool parse_list(Parser *p, HslNode *parent, char closer, int depth) {
    size_t opening = p->at;
    if (depth > HSL_DEPTH_LIMIT) return fail(p, "elements are nested over 64 deep");
    for (uint32_t next; (next = peek(p)) != (uint32_t)closer;) {
        if (!next) {
            p->at = opening - 1;
            return fail(p, "this bracket is never closed");
        }
        HslNode *node = ARENA_NEW(&p->hsl->arena, HslNode);
        if (closer == ')') {
            node->key = take(p, word_size(rest(p)));
            if (!node->key.size || !accept(p, '=')) return fail(p, "expected `name = value`");
        }
        if (!parse_value(p, node, depth) || !parse_separator(p, node, closer)) return false;
        LIST_ADD(&p->hsl->arena, *(closer == ')' ? &parent->attributes : &parent->children), node);
    }
    p->at++;
    if (closer != ')') give_comments(p, parent, COMMENT_LAST);
    return true;
}

bool hsl_parse(Hsl *hsl, Str text, HslNode *root, Problem *problem) {
    Parser parser = {hsl, text, .problem = problem};
    bool parsed = parse_list(&parser, root, '\0', 0);
    buffer_free(&parser.comments);
    return parsed;
}

static const char *comment(const HslNode *node, CommentPlace place) {
    return node->comments ? node->comments[place] : NULL;
}

static void print_string(Str text, Buffer *out) {
    buffer_add_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const char *special = strchr(ESCAPED, text.data[i]);
        if (special)
            buffer_format(out, "\\%c", ESCAPE_LETTERS[special - ESCAPED]);
        else if ((uint8_t)text.data[i] < ' ')
            buffer_format(out, "\\u{%x}", text.data[i]);
        else
            buffer_add_char(out, text.data[i]);
    }
    buffer_add_char(out, '"');
}

static void print_comments(const char *comments, int depth, Buffer *out) {
    for (Str text = str_from(comments ? comments : ""); text.size;) {
        size_t size = comment_size(text);
        buffer_format(out, "%*s%.*s\n", 2 * depth, "", (int)size, text.data);
        text = bytes_from(text, size + 1);
    }
}

static bool fits_a_line(const HslNodes *nodes, int depth) {
    size_t width = 2 * (size_t)depth;
    LIST_EACH (each, *nodes) {
        const HslNode *node = *each;
        if (node->comments || node->attributes.count || node->children.count) return false;
        width += node->key.size + node->text.size + 2;
    }
    return width <= LINE_WIDTH;
}

static void print_value(const HslNode *node, int depth, Buffer *out);

static void print_lines(const HslNodes *nodes, const char *last, int depth, Buffer *out) {
    LIST_EACH (node, *nodes) {
        const char *beside = comment(*node, COMMENT_BESIDE);
        print_comments(comment(*node, COMMENT_ABOVE), depth, out);
        buffer_format(out, "%*s", 2 * depth, "");
        print_value(*node, depth, out);
        buffer_format(out, "%s%s%s\n", depth || nodes->count > 1 ? "," : "", beside ? " " : "",
                      beside ? beside : "");
    }
    print_comments(last, depth, out);
}

static void print_list(const HslNodes *nodes, const char *last, const char *brackets, int depth,
                       Buffer *out) {
    const char *padding = *brackets == '{' && nodes->count ? " " : "";
    buffer_add_char(out, brackets[0]);
    if (!last && fits_a_line(nodes, depth)) {
        LIST_EACH (node, *nodes) {
            buffer_add(out, str_from(node == nodes->items ? padding : ", "));
            print_value(*node, depth, out);
        }
        buffer_add(out, str_from(padding));
    } else {
        buffer_add_char(out, '\n');
        print_lines(nodes, last, depth + 1, out);
        buffer_format(out, "%*s", 2 * depth, "");
    }
    buffer_add_char(out, brackets[1]);
}

static void print_value(const HslNode *node, int depth, Buffer *out) {
    if (node->key.size) buffer_format(out, "%s=", node->key.data);
    if (node->kind == HSL_STRING) {
        print_string(node->text, out);
        return;
    }
    size_t start = out->size;
    const char *last = comment(node, COMMENT_LAST);
    buffer_add(out, node->text);
    if (node->attributes.count) {
        if (out->size > start) buffer_add_char(out, ' ');
        print_list(&node->attributes, NULL, "()", depth, out);
    }
    if (node->children.count || last || out->size == start) {
        if (out->size > start) buffer_add_char(out, ' ');
        print_list(&node->children, last, "{}", depth, out);
    }
}

void hsl_print(const HslNode *root, Buffer *out) {
    print_lines(&root->children, comment(root, COMMENT_LAST), 0, out);
}

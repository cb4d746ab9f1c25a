#include "lang/syntax/lexer.h"

#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/ascii.h"

enum { IDEOGRAPHIC_SPACE = 0x3000, BYTE_ORDER_MARK = 0xFEFF, FULL_WIDTH_OFFSET = 0xFEE0 };

typedef struct {
    const Source *source;
    const char *at, *end;
    Interner *symbols;
    Diagnostics
        *diags; /* NULL on the first pass, which only finds out whether anything is wrong. */
    TokenList *tokens;
    bool starts_line, had_error;
    bool quote_missing; /* Then each string is taken to end with its line, to find which lost it. */
} Lexer;

void symbols_init(Interner *symbols) {
#define SPELLING(name, spelling) spelling,
    static const char *const spellings[] = {"", KEYWORDS(SPELLING) KNOWN_NAMES(SPELLING)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) interner_add(symbols, str_from(spellings[i]));
}

static Span span_from(const Lexer *lexer, const char *start) {
    const Source *source = lexer->source;
    return (Span){source->base + (uint32_t)(start - source->text.data),
                  source->base + (uint32_t)(lexer->at - source->text.data)};
}

static Diagnostic *complain(Lexer *lexer, const char *start, const char *message) {
    lexer->had_error = true;
    return lexer->diags ? diag_report(lexer->diags, E0001, span_from(lexer, start), "%s", message)
                        : NULL;
}

static inline UChar32 peek(const Lexer *lexer, size_t *size) {
    UChar32 c;
    *size = 0;
    U8_NEXT_UNSAFE((const uint8_t *)lexer->at, *size, c);
    return c;
}

static bool starts_name(UChar32 c) {
    if (c < 0x80) return c == '_' || ascii_is_letter(c);
    return u_hasBinaryProperty(c, UCHAR_XID_START);
}

static inline bool continues_name(UChar32 c) {
    return c < 0x80 ? starts_name(c) || ascii_is_digit(c)
                    : u_hasBinaryProperty(c, UCHAR_XID_CONTINUE);
}

static void skip_name(Lexer *lexer) {
    for (size_t size = 1;; lexer->at += size) {
        const char *at = lexer->at;
        while ((uint8_t)*at < 0x80 && continues_name(*at)) at++;
        lexer->at = at;
        if ((uint8_t)*at < 0x80 || !continues_name(peek(lexer, &size))) return;
    }
}

static bool is_space(UChar32 c) {
    if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
    return c == IDEOGRAPHIC_SPACE || c == BYTE_ORDER_MARK ||
           u_hasBinaryProperty(c, UCHAR_PATTERN_WHITE_SPACE);
}

static void skip_block_comment(Lexer *lexer) {
    const char *start = lexer->at;
    for (size_t depth = 0; lexer->at < lexer->end;) {
        bool opens = lexer->at[0] == '/' && lexer->at[1] == '*';
        bool closes = lexer->at[0] == '*' && lexer->at[1] == '/';
        lexer->at += opens || closes ? 2 : 1;
        depth += opens - closes;
        if (!depth) return;
    }
    diag_help(complain(lexer, start, "this comment is never closed"),
              "comments nest: each `/*` needs its own `*/`");
}

static const char *line_end(const Lexer *lexer) {
    const char *newline = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
    return newline ? newline : lexer->end;
}

static void skip_other_blanks(Lexer *lexer) {
    for (;;) {
        while (*lexer->at == ' ') lexer->at++;
        size_t size;
        UChar32 c = peek(lexer, &size);
        if (is_space(c)) {
            lexer->starts_line |= c == '\n';
            lexer->at += size;
        } else if (c == '/' && lexer->at[1] == '/') {
            lexer->at = line_end(lexer);
        } else if (c == '/' && lexer->at[1] == '*') {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

/* Most tokens are followed by another, or by one space. */
static inline void skip_blanks(Lexer *lexer) {
    lexer->at += *lexer->at == ' ';
    uint8_t c = (uint8_t)*lexer->at;
    if (c <= ' ' || c == '/' || c >= 0x80) skip_other_blanks(lexer);
}

static uint8_t scan_string(Lexer *lexer) {
    const char *start = lexer->at++;
    const char *end = lexer->quote_missing ? line_end(lexer) : lexer->end;
    for (const char *quote; (quote = memchr(lexer->at, '"', (size_t)(end - lexer->at))) != NULL;) {
        const char *escapes = quote;
        while (escapes[-1] == '\\') escapes--;
        lexer->at = quote + 1;
        if ((quote - escapes) % 2 == 0) return TOKEN_STRING;
    }
    lexer->at = end;
    lexer->quote_missing = true;
    diag_help(complain(lexer, start, "this string is never closed"),
              "end it with `\"`; write `\\\"` for a quotation mark inside it");
    return TOKEN_ERROR;
}

/* In `pair.0.1` the digits are two field names, but in `0..1.5` they are a decimal. */
static bool follows_field_dot(const TokenList *tokens) {
    const Token *last = tokens->items + tokens->count;
    if (tokens->count < 1 || last[-1].kind != '.') return false;
    return tokens->count < 2 || last[-2].kind != '.' || !last[-2].touches_next;
}

static uint8_t scan_number(Lexer *lexer) {
    skip_name(lexer);
    if (lexer->at[0] != '.' || !ascii_is_digit(lexer->at[1]) || follows_field_dot(lexer->tokens))
        return TOKEN_INTEGER;
    lexer->at++;
    skip_name(lexer);
    return TOKEN_DECIMAL;
}

/* The ASCII character that a word processor or an input method has replaced, if any. */
static char intended_character(UChar32 c) {
    if (c == 0x201C || c == 0x201D) return '"';
    if (c == 0x00A0) return ' ';
    if (c == 0x3001) return ',';
    return (char)(c > FULL_WIDTH_OFFSET + ' ' && c <= FULL_WIDTH_OFFSET + '~'
                      ? c - FULL_WIDTH_OFFSET
                      : 0);
}

static uint8_t scan_stray(Lexer *lexer, UChar32 c, size_t size) {
    const char *start = lexer->at;
    lexer->at += size;
    char message[64];
    snprintf(message, sizeof message, "unexpected character `%.*s` (U+%04X)", (int)size, start,
             (unsigned)c);
    Diagnostic *diag = complain(lexer, start, message);
    char intended[] = {intended_character(c), '\0'};
    if (*intended) {
        diag_suggest(diag, span_from(lexer, start), intended,
                     "it looks like `%s`, but is another character", intended);
    }
    /* What follows a curly quote is prose, and would only yield more of the same. */
    if (*intended == '"' || c == 0x300C) lexer->at = line_end(lexer);
    return TOKEN_ERROR;
}

static uint8_t scan_label(Lexer *lexer, Symbol *symbol) {
    const char *start = lexer->at++;
    skip_name(lexer);
    if (lexer->at > start + 1 && *lexer->at != '\'') {
        *symbol = interner_add(lexer->symbols, (Str){start, (size_t)(lexer->at - start)});
        return TOKEN_LABEL;
    }
    /* A character literal is one mistake, whatever it holds. */
    size_t longest = MIN((size_t)(lexer->end - lexer->at), sizeof "\\u{10FFFF}");
    const char *quote = memchr(lexer->at, '\'', longest);
    if (quote && !memchr(lexer->at, '\n', (size_t)(quote - lexer->at))) lexer->at = quote + 1;
    diag_help(complain(lexer, start, "`'` can only begin a loop label"),
              "text goes in double quotes");
    return TOKEN_ERROR;
}

static uint8_t scan_token(Lexer *lexer, Symbol *symbol) {
    const char *start = lexer->at;
    size_t size;
    UChar32 c = peek(lexer, &size);
    if (c == '"') return scan_string(lexer);
    if (c == '\'') return scan_label(lexer, symbol);
    if (ascii_is_digit(c)) return scan_number(lexer);
    if (starts_name(c)) {
        skip_name(lexer);
        *symbol = interner_add(lexer->symbols, (Str){start, (size_t)(lexer->at - start)});
        return symbol_is_keyword(*symbol) ? TOKEN_KEYWORD : TOKEN_NAME;
    }
    if (c <= ' ' || c >= '~' || c == '@' || c == '$' || c == '`' || c == '\\')
        return scan_stray(lexer, c, size);
    lexer->at++;
    return (uint8_t)c;
}

static void scan_all(Lexer *lexer) {
    lexer->at = lexer->source->text.data;
    lexer->tokens->count = 0;
    for (skip_blanks(lexer); lexer->at < lexer->end;) {
        const char *start = lexer->at;
        /* Filled where it lies: a copy would wait for its fields' narrower stores. */
        LIST_RESERVE(*lexer->tokens, lexer->tokens->count + 1);
        Token *token = &lexer->tokens->items[lexer->tokens->count];
        token->starts_line = lexer->starts_line;
        token->symbol = SYM_NONE;
        token->kind = scan_token(lexer, &token->symbol);
        token->span = span_from(lexer, start);
        const char *after = lexer->at;
        lexer->starts_line = false;
        skip_blanks(lexer);
        token->touches_next = lexer->at == after;
        lexer->tokens->count++;
    }
    LIST_PUSH(*lexer->tokens, (Token){.starts_line = true, .span = span_from(lexer, lexer->at)});
}

void lex(const Source *source, Interner *symbols, Diagnostics *diags, TokenList *tokens) {
    Lexer lexer = {.source = source,
                   .end = source->text.data + source->text.size,
                   .symbols = symbols,
                   .tokens = tokens};
    scan_all(&lexer);
    if (!lexer.had_error) return;
    lexer.diags = diags;
    scan_all(&lexer);
}

static int digit_value(char c) {
    if (ascii_is_digit(c)) return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

const char *lex_number(Str spelling, NumberLiteral *number) {
    *number = (NumberLiteral){.suffix = REP_INT};
    int base = str_starts_with(spelling, "0x")   ? 16
               : str_starts_with(spelling, "0o") ? 8
               : str_starts_with(spelling, "0b") ? 2
                                                 : 10;
    size_t at = base == 10 ? 0 : 2;
    bool any = false;
    bool fraction = false;
    Uint128 digits = 0;
    for (; at < spelling.size; at++) {
        char c = spelling.data[at];
        if (c == '_') continue;
        if (c == '.' && base == 10) {
            fraction = true;
            continue;
        }
        if (digit_value(c) >= base) break;
        if (__builtin_mul_overflow(digits, base, &digits) ||
            __builtin_add_overflow(digits, digit_value(c), &digits)) {
            return "this number does not fit in 128 bits";
        }
        any = true;
        number->places += fraction;
    }
    if (!any) return "this number has no digits";
    /* Too large for any literal; the type checker says so. */
    number->digits = digits > (Uint128)INT128_MAX ? -1 : (Int128)digits;
    if (fraction && number->digits < 0) return "this number does not fit in 128 bits";
    Str suffix = {spelling.data + at, spelling.size - at};
    if (!suffix.size) return NULL;
    if (fraction) return "a decimal takes no suffix or exponent";
    for (number->suffix = 0; number->suffix < REP_INT; number->suffix++) {
        if (str_is(suffix, INTEGER_TYPES[number->suffix].name)) return NULL;
    }
    return ascii_is_digit(*suffix.data)
               ? "this number has a digit outside its base"
               : "this number's suffix is not an integer type such as `u32`";
}

/* `{` 1-6 hex digits `}`. Returns the code point, or -1, and moves past what it read. */
static int32_t read_code_point(const char **at) {
    if (**at != '{') return -1;
    int32_t code = 0;
    int digits = 0;
    for (++*at; digits <= 6 && (digit_value(**at) < 16 || **at == '_'); ++*at) {
        if (**at == '_') continue;
        code = code * 16 + digit_value(**at);
        digits++;
    }
    if (**at != '}') return -1;
    ++*at;
    return digits >= 1 && digits <= 6 && code <= UCHAR_MAX_VALUE && !U_IS_SURROGATE(code) ? code
                                                                                          : -1;
}

const char *lex_string(Arena *arena, Str spelling, Str *text) {
    *text = (Str){spelling.data + 1, spelling.size - 2};
    if (!memchr(text->data, '\\', text->size)) return NULL;
    static const char escapes[] = "nrt0\\\"";
    static const char meanings[] = "\n\r\t\0\\\"";
    Buffer out = {0};
    for (const char *at = text->data, *end = at + text->size; at < end;) {
        const char *start = at++;
        if (*start != '\\') {
            buffer_add_char(&out, *start);
            continue;
        }
        char letter = *at++;
        const char *known = letter ? strchr(escapes, letter) : NULL;
        int32_t code = known           ? meanings[known - escapes]
                       : letter == 'u' ? read_code_point(&at)
                                       : -1;
        if (code < 0) {
            while (U8_IS_TRAIL(*at)) at++;
            *text = (Str){start, (size_t)(at - start)};
            buffer_free(&out);
            return letter == 'u'
                       ? "`\\u{...}` takes one to six hex digits that name a Unicode scalar value"
                       : "unknown escape; the escapes are \\n \\r \\t \\0 \\\\ \\\" and \\u{...}";
        }
        buffer_add_code_point(&out, (uint32_t)code);
    }
    text->size = out.size;
    text->data = buffer_finish(&out, arena);
    return NULL;
}

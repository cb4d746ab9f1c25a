/* Source text to tokens. Each punctuation character is a token of its own, marked when the next
 * one touches it, so that the parser decides whether `>>` is one operator or two brackets. */
#pragma once

#include "base/diag.h"
#include "lang/syntax/symbols.h"
#include "vm/number.h"

/* A punctuation token's kind is its character. */
enum {
    TOKEN_END,
    TOKEN_ERROR, /* Already reported. */
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_LABEL,
    TOKEN_INTEGER,
    TOKEN_DECIMAL,
    TOKEN_STRING,
};

typedef struct {
    uint8_t kind;
    bool touches_next, starts_line;
    Symbol symbol; /* Of a name, keyword or label. */
    Span span;
} Token;

typedef LIST(Token) TokenList;

typedef struct {
    Int128 digits;
    uint32_t places; /* After a decimal's point. */
    Rep suffix;      /* REP_INT if there is none. */
} NumberLiteral;

/* Appends the file's tokens and a TOKEN_END. */
void lex(const Source *source, Interner *symbols, Diagnostics *diags, TokenList *tokens);
/* Read a literal's spelling. Each returns NULL, or what is wrong with it. */
const char *lex_number(Str spelling, NumberLiteral *number);
/* `text` borrows from the spelling unless it has escapes. On failure it is the bad escape. */
const char *lex_string(Arena *arena, Str spelling, Str *text);

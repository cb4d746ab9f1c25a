/* As much reading of WGSL as the engine needs before a driver sees it: tokens, and where each
 * declaration lies. It accepts any text; judging the language is left to wgpu. */
#pragma once

#include "base/map.h"
#include "vm/value.h"

enum { WGSL_SIZE_LIMIT = 256 << 10 };

typedef struct {
    Str text;      /* A word, a number, or one mark. */
    uint32_t name; /* Of a word: its number among the file's words, from 1. */
} WgslToken;

/* From the keyword to just past the `;` or `}`, in tokens. */
typedef struct {
    uint32_t first, name, end;
} WgslDeclaration;

typedef struct {
    Str text;
    LIST(WgslToken) tokens;
    LIST(WgslDeclaration) declarations;
    Str open_comment; /* The start of one that is never closed. */
    Interner words;
    Map declared; /* From a word's number to a declaration's index, plus one. */
} Wgsl;

/* What is wrong, and where in the text. */
typedef struct {
    Str place;
    char message[400];
} WgslFault;

/* Borrows the text. Past WGSL_SIZE_LIMIT, it finds no tokens. */
void wgsl_read(Wgsl *wgsl, Str text);
void wgsl_free(Wgsl *wgsl);

/* Past the end, an empty token. */
WgslToken wgsl_token(const Wgsl *wgsl, uint32_t at);
bool wgsl_is(const Wgsl *wgsl, uint32_t at, const char *text);
bool wgsl_mentions(const Wgsl *wgsl, const char *word);
/* The first such token from `at`, or `end`. */
uint32_t wgsl_next(const Wgsl *wgsl, uint32_t at, uint32_t end, const char *text);
/* The `,` or closing bracket that ends the type, member or argument that begins at `at`. */
uint32_t wgsl_item_end(const Wgsl *wgsl, uint32_t at);
/* The first token from `at` that is not part of an attribute. */
uint32_t wgsl_skip_attributes(const Wgsl *wgsl, uint32_t at);
/* What the word at `at` names at the top of the file, or NULL. */
const WgslDeclaration *wgsl_lookup(const Wgsl *wgsl, uint32_t at);
const WgslDeclaration *wgsl_find(const Wgsl *wgsl, const char *name);
/* Works out a length such as `2 * COUNT + 1`. False if it is more than whole numbers, the file's
 * constants and arithmetic. */
bool wgsl_evaluate(const Wgsl *wgsl, uint32_t at, int64_t *value);
/* Returns false. */
bool wgsl_fail(WgslFault *fault, Str place, const char *format, ...) PRINTF_LIKE(3, 4);

/* wgsl_match.c: whether the file's `Args` has the layout. `subject` names the Kagari type; if that
 * is generic, an array at its end may be longer than the one given. Sets `size` to the bytes
 * that `Args` needs, if it is a struct. A file that is too broken to tell passes. */
bool wgsl_match_arguments(const Wgsl *wgsl, Value layout, const char *subject, bool is_generic,
                          uint32_t *size, WgslFault *fault);

/* wgsl_bounds.c: whether the file keeps to the engine's contract, and to limits within which a
 * driver can compile it. */
bool wgsl_is_within_bounds(const Wgsl *wgsl, WgslFault *fault);
bool wgsl_has_loops(const Wgsl *wgsl);
/* Appends the text, on the same lines, with every loop made to ask `kg_private_is_spent(weight)`
 * before each lap, and end if so. The file must be within bounds. */
void wgsl_add_with_bounded_loops(const Wgsl *wgsl, Buffer *out);

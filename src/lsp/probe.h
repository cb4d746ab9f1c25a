/* Questions about half-typed Kagari, answered without waiting for a new Analysis. Only the item at
 * the cursor is parsed, mended if need be, and checked against what is already known. */
#pragma once

#include "lsp/request.h"

/* The tokens from the start of the item up to the cursor. Their spans are the document's offsets.
 */
typedef struct {
    size_t start, end; /* Of the item. */
    TokenList tokens;  /* Without the TOKEN_END. */
    IndexList open;    /* The brackets that are not closed yet. */
    bool is_in_string, is_in_comment;
} Surroundings;

/* The lists are in the request's arena. */
Surroundings surroundings_of(Request *request);
Str token_spelling(const Request *request, const Token *token);

typedef struct {
    Name name;
    const Type *type;
} VisibleLocal;

/* What the compiler knew when it came to a name. */
typedef struct {
    Scope *scope;
    const Def *owner; /* The item that it is in; may be NULL. */
    LIST(VisibleLocal) locals;
    const Def *found;
    const Def *parent; /* Before `::`. */
    Type *subject;     /* Before `.` or `::`. */
    const Def *fields; /* The struct or variant whose field it is. */
} Sighting;

/* Looks at the name that begins at `name_start`, with `insertion` typed at the cursor. If the
 * compiler never comes to it, only `scope` is set. */
Sighting probe(Request *request, const Surroundings *around, size_t name_start,
               const char *insertion);

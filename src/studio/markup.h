/* Texts as translators read and write them: `Hello, <b>{name}</b>.` docs/translation.md has the
 * whole notation. */
#pragma once

#include "base/ascii.h"
#include "story/locale_format.h"

typedef struct {
    const char *name; /* NULL for one that is not shown, or that has a tag of its own. */
    bool is_required;
    bool is_void; /* Of an effect: it applies to no words, so it has no closing tag. */
} MarkupName;

/* What a text's holes and effects are called, in the order of TextParts. */
typedef struct {
    LIST(MarkupName) holes, effects;
} Legend;

/* `written` is the text's `t![...]`, from which holes take their names. */
Legend markup_legend(Arena *arena, Heap *heap, Value text, Str written);
void markup_print(Heap *heap, Value text, const Legend *legend, Buffer *out);

typedef struct {
    size_t start, end; /* In the markup. */
    const char *message, *help;
} MarkupError;

/* Appends a template; see story/locale_format.h. A NUL must follow the markup. The error's words
 * are put in the arena. */
bool markup_compile(Str markup, const Legend *legend, Buffer *out, Arena *arena,
                    MarkupError *error);

/* The tags that any translation may use, by PieceKind; NULL for the other kinds. */
extern const char *const MARKUP_TAGS[PIECE_KIND_COUNT];

/* Whether the `<` at `at` opens a tag. Any other is an ordinary character, as in `<3`. */
static inline bool markup_starts_tag(const char *at) {
    return at[1] == '/' || at[1] == '*' || ascii_is_letter(at[1]);
}

/* HSL: trees of named elements with attributes, after the format that Sega's Sakura Wars team
 * described. It has a text form and a binary one, which hold the same things, comments included.
 *
 *     Triangles (name="Sample") { Triangle (color=RED) { 0.0, 3.0, 2.0 } }
 */
#pragma once

#include "base/list.h"
#include "base/str.h"
#include "formats/problem.h"

/* The size is that of a file, and also of all the words that a binary file stands for. */
enum { HSL_SIZE_LIMIT = 64 << 20, HSL_DEPTH_LIMIT = 64, HSL_NODE_LIMIT = 1 << 22 };

typedef enum { HSL_ELEMENT, HSL_NUMBER, HSL_STRING, HSL_KIND_COUNT } HslKind;
typedef enum { HSL_TEXT, HSL_BINARY } HslForm;

typedef struct HslNode HslNode;
typedef LIST(HslNode *) HslNodes;

/* Each is as written, with its `//` or its stars; several are parted by newlines. */
typedef enum { COMMENT_ABOVE, COMMENT_BESIDE, COMMENT_LAST, COMMENT_PLACES } CommentPlace;

struct HslNode {
    HslKind kind;
    Str key; /* Of an attribute. */
    /* A string's contents, a number exactly as written, or an element's name, which may be empty.
     * A bare word is an element with nothing in it. A NUL follows. */
    Str text;
    HslNodes attributes, children;
    const char **comments; /* NULL, or one for each CommentPlace, each perhaps NULL. */
    uint32_t offset, size; /* In the text form: where it starts, and how long its first word is. */
};

typedef struct {
    HslNode root; /* Its children are what the file holds. */
    HslForm form;
    Str text; /* The text form, decoded. Offsets are into this. */
    uint32_t problem_offset;
    Arena arena;
} Hsl;

/* The contents decide the form. `encoding`, or NULL, is that of text that is not Unicode. `hsl`
 * must be zeroed; destroy it whatever this returns. */
bool hsl_read(Hsl *hsl, Str bytes, const char *encoding, Problem *problem);
void hsl_write(const Hsl *hsl, HslForm form, Buffer *out);
void hsl_destroy(Hsl *hsl);

/* For the two forms, and for text that is not a file. These grow the tree in `hsl`'s arena. */
bool hsl_parse(Hsl *hsl, Str text, HslNode *root, Problem *problem);
void hsl_print(const HslNode *root, Buffer *out);
/* Whether the text form can hold this as a name, a number or comments. */
bool hsl_is_word(Str text);
bool hsl_is_number(Str text);
bool hsl_is_comment(Str text, bool is_single);

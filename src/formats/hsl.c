/* Tells the forms of HSL apart, and holds the binary one, in the numbers and strings of wire.h:
 *
 *     file = signature, version, count, string..., node
 *     node = kind and flags, text, [key], [comments], [count, attribute...], [count, child...]
 *
 * A node's text, key and comments are indices of strings. String 0 is empty. */
#include "formats/hsl.h"

#include <unicode/ustring.h>

#include "base/map.h"
#include "base/unicode.h"
#include "base/wire.h"
#include "formats/bytes.h"

/* Its first byte cannot begin a text in UTF-8. */
#define SIGNATURE "\x89HSL"
enum { VERSION = 1 };
enum { KIND_MASK = 3, HAS_COMMENTS = 4, HAS_ATTRIBUTES = 8, HAS_CHILDREN = 16, FLAG_LIMIT = 32 };

static void encode(const HslNode *node, Interner *strings, Buffer *out);

static void encode_list(const HslNodes *nodes, Interner *strings, Buffer *out) {
    if (nodes->count) wire_add_number(out, nodes->count);
    LIST_EACH (node, *nodes) encode(*node, strings, out);
}

static void encode(const HslNode *node, Interner *strings, Buffer *out) {
    wire_add_number(out, node->kind | (node->comments ? HAS_COMMENTS : 0) |
                             (node->attributes.count ? HAS_ATTRIBUTES : 0) |
                             (node->children.count ? HAS_CHILDREN : 0));
    wire_add_number(out, node->text.size ? interner_add(strings, node->text) : 0);
    if (node->key.size) wire_add_number(out, interner_add(strings, node->key));
    for (int i = 0; node->comments && i < COMMENT_PLACES; i++)
        wire_add_number(out,
                        node->comments[i] ? interner_add(strings, str_from(node->comments[i])) : 0);
    encode_list(&node->attributes, strings, out);
    encode_list(&node->children, strings, out);
}

void hsl_write(const Hsl *hsl, HslForm form, Buffer *out) {
    if (form == HSL_TEXT) {
        hsl_print(&hsl->root, out);
        return;
    }
    Interner strings = {0};
    Buffer tree = {0};
    interner_add(&strings, str_from(""));
    encode(&hsl->root, &strings, &tree);
    buffer_add(out, str_from(SIGNATURE));
    wire_add_number(out, VERSION);
    wire_add_number(out, strings.strings.count);
    LIST_EACH (string, strings.strings) wire_add_str(out, *string);
    buffer_add(out, buffer_str(&tree));
    buffer_free(&tree);
    interner_free(&strings);
}

typedef struct {
    Arena *arena;
    Wire wire;
    LIST(Str) strings;
    size_t size, nodes; /* So far. */
} Decoder;

static Str decode_string(Decoder *d) {
    uint32_t index = wire_index(&d->wire, d->strings.count);
    if (!d->wire.failed) d->size += d->strings.items[index].size;
    if (d->size > HSL_SIZE_LIMIT) wire_fail(&d->wire);
    return d->wire.failed ? str_from("") : d->strings.items[index];
}

static void decode(Decoder *d, HslNode *node, bool has_key, int depth);

static void decode_list(Decoder *d, HslNodes *nodes, bool has_keys, int depth) {
    if (depth > HSL_DEPTH_LIMIT) wire_fail(&d->wire);
    for (uint32_t count = wire_count(&d->wire); count > 0 && !d->wire.failed; count--) {
        if (++d->nodes > HSL_NODE_LIMIT) wire_fail(&d->wire);
        HslNode *node = ARENA_NEW(d->arena, HslNode);
        decode(d, node, has_keys, depth + 1);
        LIST_ADD(d->arena, *nodes, node);
    }
}

/* Accepts only what the text form can say, so that no conversion changes the meaning. */
static void decode(Decoder *d, HslNode *node, bool has_key, int depth) {
    uint32_t flags = wire_index(&d->wire, FLAG_LIMIT);
    node->kind = (HslKind)(flags & KIND_MASK);
    node->text = decode_string(d);
    if (has_key) node->key = decode_string(d);
    bool is_sound = !has_key || (node->key.size && hsl_is_word(node->key));
    if (node->kind == HSL_ELEMENT)
        is_sound &= hsl_is_word(node->text);
    else
        is_sound &= flags < HAS_ATTRIBUTES && node->kind < HSL_KIND_COUNT &&
                    (node->kind == HSL_STRING || hsl_is_number(node->text));
    if (flags & HAS_COMMENTS) node->comments = ARENA_ARRAY(d->arena, const char *, COMMENT_PLACES);
    for (int i = 0; node->comments && i < COMMENT_PLACES; i++) {
        Str comment = decode_string(d);
        if (!comment.size) continue;
        node->comments[i] = comment.data;
        is_sound &= hsl_is_comment(comment, i == COMMENT_BESIDE) && !strchr(comment.data, '\r') &&
                    (i != COMMENT_LAST || node->kind == HSL_ELEMENT);
    }
    if (!is_sound) wire_fail(&d->wire);
    if (flags & HAS_ATTRIBUTES) decode_list(d, &node->attributes, true, depth);
    if (flags & HAS_CHILDREN) decode_list(d, &node->children, false, depth);
}

static bool is_text(Str string) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(NULL, 0, NULL, string.data, (int32_t)string.size, &status);
    return status != U_INVALID_CHAR_FOUND && strlen(string.data) == string.size;
}

static bool read_binary(Hsl *hsl, Str bytes, Problem *problem) {
    Decoder d = {&hsl->arena, .wire = {bytes, false}};
    uint64_t version = wire_number(&d.wire, UINT32_MAX);
    if (version > VERSION)
        return problem_set(problem,
                           "it is in version %d of binary HSL; this Butai reads version %d",
                           (int)version, VERSION);
    for (uint32_t count = wire_count(&d.wire); count > 0 && !d.wire.failed; count--) {
        Str string = wire_str(&d.wire);
        string.data = str_copy(d.arena, string);
        if (!is_text(string)) wire_fail(&d.wire);
        LIST_ADD(d.arena, d.strings, string);
    }
    decode(&d, &hsl->root, false, 0);
    bool is_bare =
        hsl->root.kind == HSL_ELEMENT && !hsl->root.text.size && !hsl->root.attributes.count;
    return (version && is_bare && !d.wire.failed && !d.wire.rest.size) ||
           problem_set(problem, "this binary HSL is damaged, or over the limits");
}

bool hsl_read(Hsl *hsl, Str bytes, const char *encoding, Problem *problem) {
    hsl->root.text = str_from("");
    hsl->form = bytes_match(bytes, 0, SIGNATURE) ? HSL_BINARY : HSL_TEXT;
    if (hsl->form == HSL_BINARY)
        return read_binary(hsl, bytes_from(bytes, strlen(SIGNATURE)), problem);
    Buffer text = {0};
    bool decoded = unicode_decode(bytes, encoding, &text) && strlen(text.data) == text.size;
    hsl->text = str_from(buffer_finish(&text, &hsl->arena));
    hsl->problem_offset = (uint32_t)hsl->text.size;
    if (decoded) return hsl_parse(hsl, hsl->text, &hsl->root, problem);
    return problem_set(problem,
                       "this is not %s text; save the file as UTF-8, or name its encoding with "
                       "`[assets] encoding` or `--encoding`",
                       encoding ? encoding : "UTF-8");
}

void hsl_destroy(Hsl *hsl) {
    arena_destroy(&hsl->arena);
}

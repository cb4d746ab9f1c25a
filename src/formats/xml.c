#include "formats/xml.h"

#include <assert.h>
#include <expat.h>

#include "formats/bytes.h"

enum {
    /* A workbook needs about ten levels. It bounds the recursion of xml_write. */
    DEPTH_LIMIT = 64,
    /* Elements and attributes held at once: a hundred thousand notes need two million. */
    NODE_LIMIT = 1 << 22,
    BLOCK_SIZE = 1 << 18,
};

typedef struct {
    const XmlDesc *desc;
    Problem *problem;
    XML_Parser parser;
    XmlNode *root, *open;
    XmlNode *streamed; /* The element that will be handed over, if we are inside one. */
    Arena scratch;     /* Holds it. */
    Buffer text;
    uint32_t depth, nodes, nodes_kept;
    bool has_failed;
} Reader;

static const char *local_name(const char *name) {
    for (const char *c = name; *c; c++) {
        if (*c == ':') return c + 1;
    }
    return name;
}

static void stop(Reader *reader, const char *reason) {
    if (reason) problem_set(reader->problem, "%s", reason);
    reader->has_failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void append(XmlNode *parent, XmlNode *child) {
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
}

static void on_start(void *context, const char *name, const char **attributes) {
    Reader *reader = context;
    if (reader->has_failed) return;
    const char *each = reader->desc->each;
    bool streams = !reader->streamed && reader->open && each && !strcmp(local_name(name), each);
    Arena *arena = streams || reader->streamed ? &reader->scratch : reader->desc->arena;
    XmlNode *node = ARENA_NEW(arena, XmlNode);
    *node = (XmlNode){str_copy(arena, str_from(name)), .text = {"", 0}, .parent = reader->open};
    if (streams) reader->nodes_kept = reader->nodes;
    for (XmlAttribute **link = &node->attributes; *attributes; attributes += 2) {
        *link = ARENA_NEW(arena, XmlAttribute);
        (*link)->name = str_copy(arena, str_from(attributes[0]));
        (*link)->value = str_copy(arena, str_from(attributes[1]));
        link = &(*link)->next;
        reader->nodes++;
    }
    if (streams)
        reader->streamed = node;
    else if (reader->open)
        append(reader->open, node);
    else
        reader->root = node;
    reader->open = node;
    reader->text.size = 0;
    if (++reader->depth > DEPTH_LIMIT) stop(reader, "its XML is nested too deeply");
    if (++reader->nodes > NODE_LIMIT) stop(reader, "its XML has too many elements");
}

static void on_end(void *context, const char *name) {
    (void)name;
    Reader *reader = context;
    if (reader->has_failed) return;
    XmlNode *node = reader->open;
    if (!node->first && reader->text.size) {
        Arena *arena = reader->streamed ? &reader->scratch : reader->desc->arena;
        node->text = (Str){str_copy(arena, buffer_str(&reader->text)), reader->text.size};
    }
    reader->open = node->parent;
    reader->depth--;
    if (node != reader->streamed) return;
    if (!reader->desc->take(reader->desc->context, node)) stop(reader, NULL);
    reader->streamed = NULL;
    reader->nodes = reader->nodes_kept;
    arena_reset(&reader->scratch);
}

static void on_text(void *context, const char *text, int size) {
    Reader *reader = context;
    if (reader->open && !reader->open->first) buffer_add(&reader->text, (Str){text, (size_t)size});
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    stop(context, "its XML declares a document type");
}

XmlNode *xml_read(const XmlDesc *desc, Problem *problem) {
    Reader reader = {.desc = desc, .problem = problem, .parser = XML_ParserCreate(NULL)};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    for (int64_t size = 1; size > 0 && !reader.has_failed;) {
        char *block = XML_GetBuffer(reader.parser, BLOCK_SIZE);
        size = block ? desc->read(desc->context, block, BLOCK_SIZE) : 0;
        reader.has_failed = size < 0;
        if (size < 0 || XML_ParseBuffer(reader.parser, (int)size, size == 0) == XML_STATUS_OK)
            continue;
        if (!reader.has_failed)
            problem_set(problem, "its XML is damaged: %s",
                        XML_ErrorString(XML_GetErrorCode(reader.parser)));
        reader.has_failed = true;
    }
    XML_ParserFree(reader.parser);
    arena_destroy(&reader.scratch);
    buffer_free(&reader.text);
    return reader.has_failed ? NULL : reader.root;
}

static int64_t read_memory(void *cursor, char *block, size_t size) {
    return (int64_t)cursor_read(cursor, block, size);
}

XmlNode *xml_from(Arena *arena, const char *text) {
    Problem problem;
    Cursor cursor = {str_from(text), 0};
    XmlNode *root = xml_read(&(XmlDesc){arena, read_memory, .context = &cursor}, &problem);
    assert(root);
    return root;
}

bool xml_is(const XmlNode *node, const char *name) {
    return node && node->name && strcmp(local_name(node->name), name) == 0;
}

XmlNode *xml_child(const XmlNode *node, const char *name) {
    XML_EACH(child, node) {
        if (xml_is(child, name)) return child;
    }
    return NULL;
}

const char *xml_get(const XmlNode *node, const char *attribute) {
    for (const XmlAttribute *each = node ? node->attributes : NULL; each; each = each->next) {
        if (strcmp(local_name(each->name), attribute) == 0) return each->value;
    }
    return NULL;
}

XmlNode *xml_following(const XmlNode *root, const XmlNode *node) {
    if (node && node->first) return node->first;
    while (node && node != root && !node->next) node = node->parent;
    return node && node != root ? node->next : NULL;
}

uint32_t xml_get_number(const XmlNode *node, const char *attribute, uint32_t otherwise) {
    const char *text = xml_get(node, attribute);
    uint64_t number;
    return text && str_to_unsigned(str_from(text), &number) ? (uint32_t)MIN(number, INT32_MAX)
                                                            : otherwise;
}

void xml_set(Arena *arena, XmlNode *node, const char *attribute, const char *value) {
    XmlAttribute **link = &node->attributes;
    while (*link && strcmp((*link)->name, attribute) != 0) link = &(*link)->next;
    if (!value) {
        if (*link) *link = (*link)->next;
        return;
    }
    if (!*link) *link = ARENA_NEW(arena, XmlAttribute);
    (*link)->name = attribute;
    (*link)->value = value;
}

Str xml_prefix(const XmlNode *node) {
    return (Str){node->name, (size_t)(local_name(node->name) - node->name)};
}

XmlNode *xml_add(Arena *arena, XmlNode *parent, const char *name, const XmlNode *before) {
    XmlNode *node = ARENA_NEW(arena, XmlNode);
    *node = (XmlNode){str_format(arena, "%.*s%s", STR_ARG(xml_prefix(parent)), name),
                      .text = {"", 0}, .parent = parent};
    if (!before) {
        append(parent, node);
        return node;
    }
    XmlNode **link = &parent->first;
    while (*link != before) link = &(*link)->next;
    node->next = *link;
    *link = node;
    return node;
}

void xml_prune(XmlNode *parent) {
    parent->last = NULL;
    for (XmlNode **link = &parent->first; *link;) {
        if ((*link)->name) {
            parent->last = *link;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}

void xml_write_text(Str text, Buffer *out) {
    static const char *const ESCAPES[] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;",   ['>'] = "&gt;"};
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = (uint8_t)text.data[i];
        if (c >= COUNT_OF(ESCAPES) || !ESCAPES[c]) continue;
        buffer_add(out, (Str){text.data + start, i - start});
        buffer_add(out, str_from(ESCAPES[c]));
        start = i + 1;
    }
    buffer_add(out, (Str){text.data + start, text.size - start});
}

void xml_write_attributes(const XmlNode *node, Buffer *out) {
    for (const XmlAttribute *each = node->attributes; each; each = each->next) {
        buffer_add_char(out, ' ');
        buffer_add(out, str_from(each->name));
        buffer_add(out, str_from("=\""));
        xml_write_text(str_from(each->value), out);
        buffer_add_char(out, '"');
    }
}

void xml_write(const XmlNode *node, Buffer *out) {
    buffer_format(out, "<%s", node->name);
    xml_write_attributes(node, out);
    if (!node->raw && !node->first && !node->text.size) {
        buffer_add(out, str_from("/>"));
        return;
    }
    buffer_add_char(out, '>');
    if (node->raw) {
        buffer_add(out, str_from(node->raw));
    } else {
        xml_write_text(node->text, out);
        XML_EACH(child, node) xml_write(child, out);
    }
    buffer_format(out, "</%s>", node->name);
}

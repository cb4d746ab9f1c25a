/* XML trees, on expat, that can be changed and written back. Names keep their namespace prefixes,
 * and are matched without them. */
#pragma once

#include "base/str.h"
#include "formats/problem.h"

typedef struct XmlAttribute {
    const char *name, *value;
    struct XmlAttribute *next;
} XmlAttribute;

typedef struct XmlNode {
    const char *name;
    XmlAttribute *attributes;
    Str text; /* Only an element without children keeps its text. A NUL follows it. */
    struct XmlNode *parent, *first, *last, *next;
    const char *raw; /* If set, it is written in place of the text and children. */
} XmlNode;

typedef struct {
    Arena *arena;
    /* Fills the block, and returns how much it put there: 0 at the end, -1 after a problem. */
    int64_t (*read)(void *context, char *block, size_t size);
    /* Elements of this name are not kept in the tree, but handed to `take` one at a time, so that
     * a large file needs little memory. It returns false after a problem. */
    const char *each;
    bool (*take)(void *context, XmlNode *node);
    void *context;
} XmlDesc;

/* NULL after a problem. A document type, and with it any entity, is refused. */
XmlNode *xml_read(const XmlDesc *desc, Problem *problem);
/* For XML of our own, which must be well formed. */
XmlNode *xml_from(Arena *arena, const char *text);

/* These four accept NULL, and give NULL or false if there is no such thing. */
bool xml_is(const XmlNode *node, const char *name);
XmlNode *xml_child(const XmlNode *node, const char *name);
const char *xml_get(const XmlNode *node, const char *attribute);
/* The node after `node` in document order, within `root`. */
XmlNode *xml_following(const XmlNode *root, const XmlNode *node);
uint32_t xml_get_number(const XmlNode *node, const char *attribute, uint32_t otherwise);

#define XML_EACH(child, node)                                                                      \
    for (XmlNode *child = (node) ? (node)->first : NULL; child; child = child->next)

/* The value is borrowed. NULL removes the attribute. */
void xml_set(Arena *arena, XmlNode *node, const char *attribute, const char *value);
/* Adds a child, with its parent's prefix, before `before` or else at the end. */
XmlNode *xml_add(Arena *arena, XmlNode *parent, const char *name, const XmlNode *before);
/* Removes the children whose name has been set to NULL. */
void xml_prune(XmlNode *parent);
/* With its colon; empty if there is none. */
Str xml_prefix(const XmlNode *node);

void xml_write(const XmlNode *node, Buffer *out);
void xml_write_attributes(const XmlNode *node, Buffer *out);
/* Safe in text and in quoted attributes, of HTML as well. */
void xml_write_text(Str text, Buffer *out);

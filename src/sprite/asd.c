#include "sprite/asd.h"

#include "base/unicode.h"

static const char *const TAG_NAMES[TAG_KIND_COUNT] = {
    [TAG_OTHER] = "",
    [TAG_LOADCELL] = "loadcell",
    [TAG_COPY] = "copy",
    [TAG_CLIP] = "clip",
    [TAG_WAIT] = "wait",
    [TAG_LOOP] = "loop",
    [TAG_HOME] = "home",
    [TAG_STOP] = "s",
    [TAG_EVAL] = "eval",
    [TAG_SCRIPT] = "iscript",
    [TAG_JUMP] = "jump",
    [TAG_CALL] = "call",
    [TAG_RETURN] = "return",
    [TAG_MACRO] = "macro",
    [TAG_ENDMACRO] = "endmacro",
    [TAG_IF] = "if",
    [TAG_IGNORE] = "ignore",
    [TAG_ERASEMACRO] = "erasemacro",
    [TAG_ELSIF] = "elsif",
    [TAG_ELSE] = "else",
    [TAG_ENDIF] = "endif",
    [TAG_BROKEN] = "",
};

typedef struct {
    AsdFile *file;
    Arena *arena;
    const char *at, *line_end, *end;
    IndexList open; /* The tags whose `branch` is still to come, and macros. */
    Map label_counts;
    AsdProblem problem; /* Of the tag being read. */
} Reader;

const char *asd_tag_name(TagKind kind) {
    return TAG_NAMES[kind];
}

static bool is_named(uint64_t hash, const char *name) {
    return hash == asd_name_hash(str_from(name));
}

/* novelsphere.js puts `o2_` before the names of what takes JavaScript. */
static uint64_t hash_name(Str name) {
    bool has_prefix = name.size > 3 && is_named(asd_name_hash((Str){name.data, 3}), "o2_");
    return asd_name_hash(has_prefix ? (Str){name.data + 3, name.size - 3} : name);
}

static TagKind kind_named(uint64_t hash) {
    for (TagKind kind = TAG_LOADCELL; kind < TAG_BROKEN; kind++)
        if (is_named(hash, TAG_NAMES[kind])) return kind;
    return is_named(hash, "endignore") ? TAG_ENDIF : TAG_OTHER;
}

static uint32_t offset_of(const Reader *r, const char *at) {
    return (uint32_t)(at - r->file->text.data);
}

static void complain(Reader *r, const char *at, const char *message) {
    if (!r->problem.code) r->problem.offset = offset_of(r, at);
    asd_fail(&r->problem, E8108, "%s", message);
}

/* Control characters count, since old editors end a file with one. */
static size_t space_size(const Reader *r) {
    if (r->at == r->line_end) return 0;
    if ((uint8_t)*r->at <= ' ') return 1;
    return unicode_blank_size((Str){r->at, (size_t)(r->line_end - r->at)});
}

/* False at the end of the line. */
static bool skip_space(Reader *r) {
    for (size_t size; (size = space_size(r)) != 0;) r->at += size;
    return r->at < r->line_end;
}

static bool take(Reader *r, char c) {
    bool is_next = r->at < r->line_end && *r->at == c;
    r->at += is_next;
    return is_next;
}

static bool next_line(Reader *r) {
    if (r->line_end == r->end) return false;
    r->at = r->line_end ? r->line_end + 1 : r->file->text.data;
    r->line_end = memchr(r->at, '\n', (size_t)(r->end - r->at));
    if (!r->line_end) r->line_end = r->end;
    return true;
}

static Str read_name(Reader *r) {
    const char *start = r->at;
    while (r->at < r->line_end && !space_size(r) && *r->at != '=' && *r->at != ']') r->at++;
    return (Str){start, (size_t)(r->at - start)};
}

static const Expr *parse_code(Reader *r, Str code, const char *at) {
    if (r->problem.code) return NULL;
    const Expr *expr = expr_parse(r->arena, code, &r->problem);
    if (!expr) r->problem.offset += offset_of(r, at);
    return expr;
}

static AttributeKind read_sign(Reader *r) {
    return take(r, '&') ? ATTRIBUTE_COMPUTED : take(r, '%') ? ATTRIBUTE_PARAMETER : ATTRIBUTE_TEXT;
}

static void read_value(Reader *r, bool in_brackets, Attribute *attribute) {
    attribute->kind = read_sign(r);
    char quote = (char)(take(r, '"') ? '"' : take(r, '\'') ? '\'' : '\0');
    if (quote && attribute->kind == ATTRIBUTE_TEXT) attribute->kind = read_sign(r);
    const char *start = r->at;
    Buffer text = {0};
    while (r->at < r->line_end &&
           (quote ? *r->at != quote : !space_size(r) && !(in_brackets && *r->at == ']'))) {
        r->at += *r->at == '`' && r->at + 1 < r->line_end;
        buffer_add_char(&text, *r->at++);
    }
    if (quote && !take(r, quote)) complain(r, start - 1, "this quotation is not closed");
    attribute->text.size = text.size;
    attribute->text.data = buffer_finish(&text, r->arena);
    Str value = attribute->text;
    if (attribute->kind == ATTRIBUTE_PARAMETER) {
        const char *bar = memchr(value.data, '|', value.size);
        size_t size = bar ? (size_t)(bar - value.data) : value.size;
        attribute->parameter = asd_name_hash((Str){value.data, size});
        attribute->text = bar ? (Str){bar + 1, value.size - size - 1} : (Str){0};
    } else if (attribute->kind == ATTRIBUTE_COMPUTED || is_named(attribute->name, "cond") ||
               is_named(attribute->name, "exp")) {
        attribute->expr = parse_code(r, value, start);
    }
}

static void read_attributes(Reader *r, bool in_brackets, Tag *tag) {
    Attribute found[ASD_ATTRIBUTE_LIMIT];
    /* People put comments after an `@` tag, where KAG takes them for attributes. */
    while (skip_space(r) && *r->at != ']' && (in_brackets || *r->at != ';')) {
        Attribute attribute = {.kind = ATTRIBUTE_FORWARD};
        const char *start = r->at;
        if (!take(r, '*')) {
            attribute = (Attribute){.name = hash_name(read_name(r)), .text = str_from("true")};
            if (skip_space(r) && take(r, '=')) {
                skip_space(r);
                read_value(r, in_brackets, &attribute);
            }
        }
        if (is_named(attribute.name, "cond"))
            tag->condition = arena_copy(r->arena, &attribute, sizeof attribute);
        else if (tag->attribute_count < ASD_ATTRIBUTE_LIMIT)
            found[tag->attribute_count++] = attribute;
        else
            complain(r, start, "the tag has too many attributes");
    }
    tag->attributes = arena_copy(r->arena, found, tag->attribute_count * sizeof *found);
}

static void read_script(Reader *r, Tag *tag) {
    const char *start = r->line_end;
    while (next_line(r)) {
        const char *end = r->at;
        if (!skip_space(r) || !(take(r, '@') || take(r, '[')) || !skip_space(r)) continue;
        if (!is_named(hash_name(read_name(r)), "endscript")) continue;
        Attribute code = {.name = asd_name_hash(str_from("exp")),
                          .expr = parse_code(r, (Str){start, (size_t)(end - start)}, start)};
        tag->attributes = arena_copy(r->arena, &code, sizeof code);
        tag->attribute_count = 1;
        skip_space(r);
        take(r, ']');
        return;
    }
    r->at = r->line_end;
    complain(r, r->file->text.data + tag->offset, "this script has no `endscript`");
}

static Tag *innermost(const Reader *r) {
    return r->open.count ? &r->file->tags.items[LIST_LAST(r->open)] : NULL;
}

static void close_ifs(Reader *r) {
    while (r->open.count && innermost(r)->kind != TAG_MACRO)
        r->file->tags.items[LIST_POP(r->open)].branch = r->file->tags.count;
}

static bool is_in_macro(const Reader *r) {
    for (uint32_t i = r->open.count; i-- > 0;)
        if (r->file->tags.items[r->open.items[i]].kind == TAG_MACRO) return true;
    return false;
}

/* Each branch leads to the next, and stray ones are tolerated. */
static void link_tag(Reader *r, TagKind kind) {
    uint32_t number = r->file->tags.count;
    bool is_in_if = r->open.count && innermost(r)->kind != TAG_MACRO;
    bool continues = kind >= TAG_ELSIF && kind <= TAG_ENDIF && is_in_if;
    if (continues) r->file->tags.items[LIST_POP(r->open)].branch = number;
    if (kind == TAG_ENDMACRO) close_ifs(r);
    if (kind == TAG_ENDMACRO && r->open.count) r->file->tags.items[LIST_POP(r->open)].end = number;
    if (kind == TAG_IF || kind == TAG_IGNORE || kind == TAG_MACRO ||
        (continues && kind != TAG_ENDIF))
        LIST_PUSH(r->open, number);
}

const char *const TAG_NUMBER_NAMES[TAG_KIND_COUNT][TAG_NUMBER_LIMIT] = {
    [TAG_COPY] = {"dx", "dy", "sw", "sh", "sx", "sy"},
    [TAG_CLIP] = {"left", "top"},
    [TAG_WAIT] = {"time"},
};

static bool fix_numbers(Tag *tag) {
    const char *const *names = TAG_NUMBER_NAMES[tag->kind];
    for (uint32_t i = 0; i < tag->attribute_count; i++)
        if (tag->attributes[i].kind != ATTRIBUTE_TEXT) return false;
    for (uint32_t i = 0; i < TAG_NUMBER_LIMIT && names[i]; i++) {
        const Attribute *attribute = tag_attribute(tag, names[i]);
        if (!attribute || !attribute->text.data) return false;
        AsdValue value = asd_literal(attribute->text);
        tag->numbers[i] = asd_to_integer(&value);
    }
    return names[0] != NULL;
}

static void add_tag(Reader *r, Tag tag) {
    tag.is_fixed = fix_numbers(&tag);
    if (r->problem.code) tag.problem = arena_copy(r->arena, &r->problem, sizeof r->problem);
    r->problem = (AsdProblem){0};
    tag.branch = tag.end = r->file->tags.count + 1;
    link_tag(r, tag.kind);
    LIST_ADD(r->arena, r->file->tags, tag);
}

static void add_broken(Reader *r, const char *start, const char *message) {
    complain(r, start, message);
    r->at = r->line_end;
    add_tag(r, (Tag){.kind = TAG_BROKEN,
                     .offset = offset_of(r, start),
                     .size = (uint32_t)(r->line_end - start)});
}

static void read_tag(Reader *r) {
    const char *start = r->at++;
    bool in_brackets = *start == '[';
    skip_space(r);
    Tag tag = {.spelling = read_name(r), .offset = offset_of(r, start)};
    tag.kind = kind_named(hash_name(tag.spelling));
    tag.name = asd_name_hash(tag.spelling);
    if (!tag.spelling.size) complain(r, start, "the tag has no name");
    read_attributes(r, in_brackets, &tag);
    if (!in_brackets)
        r->at = r->line_end;
    else if (!take(r, ']'))
        complain(r, start, "this `[` is not closed on its line");
    tag.size = (uint32_t)(r->at - start);
    if (tag.kind == TAG_SCRIPT) read_script(r, &tag);
    add_tag(r, tag);
}

static void name_label(AsdFile *file, Str name, uint32_t number) {
    if (!map_get(&file->label_numbers, hash_bytes(name)))
        map_put(&file->label_numbers, hash_bytes(name), number + 1);
}

static void read_label(Reader *r) {
    if (is_in_macro(r)) {
        add_broken(r, r->at - 1, "a label cannot be inside a macro; is an `endmacro` missing?");
        return;
    }
    const char *bar = memchr(r->at, '|', (size_t)(r->line_end - r->at));
    Str name = {r->at, (size_t)((bar ? bar : r->line_end) - r->at)};
    uint32_t count = (uint32_t)map_get(&r->label_counts, hash_bytes(name)) + 1;
    map_put(&r->label_counts, hash_bytes(name), count);
    if (count > 1) name = str_from(str_format(r->arena, "%.*s:%u", STR_ARG(name), count));
    name_label(r->file, name, r->file->labels.count);
    LIST_ADD(r->arena, r->file->labels, (AsdLabel){name, r->file->tags.count});
}

static void read_line(Reader *r) {
    if (skip_space(r) && take(r, '*')) {
        read_label(r);
        return;
    }
    while (skip_space(r) && *r->at != ';') {
        if (*r->at == '@' || *r->at == '[')
            read_tag(r);
        else
            add_broken(r, r->at, "an animation cannot show text; begin a comment with `;`");
    }
}

static void finish(Reader *r) {
    AsdFile *file = r->file;
    for (close_ifs(r); r->open.count; close_ifs(r)) {
        Tag *macro = &file->tags.items[LIST_POP(r->open)];
        AsdProblem problem = {E8108, macro->offset, "this macro has no `endmacro`"};
        macro->problem = arena_copy(r->arena, &problem, sizeof problem);
    }
    for (uint32_t i = file->tags.count; i-- > 0;) {
        Tag *tag = &file->tags.items[i];
        if (tag->kind != TAG_ELSIF && tag->kind != TAG_ELSE) continue;
        const Tag *next = tag->branch < file->tags.count ? &file->tags.items[tag->branch] : NULL;
        tag->end =
            next && (next->kind == TAG_ELSIF || next->kind == TAG_ELSE) ? next->end : tag->branch;
    }
    /* Spaces around a label cannot be seen, so they need not be matched. */
    for (uint32_t i = 0; i < file->labels.count; i++)
        name_label(file, unicode_trim(file->labels.items[i].name), i);
}

void asd_parse(AsdFile *file, Arena *arena) {
    const char *cut = memchr(file->text.data, ASD_UNREADABLE, file->text.size);
    Reader reader = {
        .file = file, .arena = arena, .end = cut ? cut : file->text.data + file->text.size};
    while (next_line(&reader)) read_line(&reader);
    if (cut) add_broken(&reader, cut, str_format(arena, "the file cannot be read: %s", cut + 1));
    if (!file->text.size) add_broken(&reader, reader.end, "the file is empty");
    file->is_parsed = true;
    finish(&reader);
    LIST_FREE(reader.open);
    map_free(&reader.label_counts);
}

void asd_free(AsdFile *file) {
    map_free(&file->label_numbers);
}

const AsdLabel *asd_find_label(const AsdFile *file, Str name) {
    if (str_starts_with(name, "*")) name = (Str){name.data + 1, name.size - 1};
    uint64_t number = map_get(&file->label_numbers, hash_bytes(name));
    return number ? &file->labels.items[number - 1] : NULL;
}

const Attribute *tag_attribute(const Tag *tag, const char *name) {
    for (uint32_t i = tag->attribute_count; i-- > 0;)
        if (is_named(tag->attributes[i].name, name)) return &tag->attributes[i];
    return NULL;
}

Span asd_span(AsdFile *file, const Tag *tag, Sources *sources) {
    if (!file->source_base) {
        const Source *source = sources_add(sources, file->name, str_from(file->text.data));
        if (!source) return (Span){0};
        file->source_base = source->base;
    }
    uint32_t start = tag->problem ? tag->problem->offset : tag->offset;
    uint32_t end = MAX(tag->offset + tag->size, start);
    return (Span){file->source_base + start, file->source_base + end};
}

/* Checks an HSL tree against a type, and builds the value. docs/data.md has the rules. */
#include "formats/sheet_table.h"
#include "lang/sema/data.h"
#include "vm/text.h"

static Heap *heap_of(const DataFile *file) {
    return &file->c->sema->vm->heap;
}

static bool is_leaf(const HslNode *node) {
    return !node->attributes.count && !node->children.count;
}

const char *data_found(DataFile *file, const HslNode *node) {
    if (!node->text.size && is_leaf(node)) return "nothing";
    if (!is_leaf(node)) return "an element with contents";
    bool is_quoted = node->kind == HSL_STRING && !file->is_sheet;
    return str_format(&file->hsl.arena, is_quoted ? "the string `%s`" : "`%s`", node->text.data);
}

static const char *key_of(DataFile *file, Str name) {
    uint64_t hash = hash_bytes(name);
    const char *key = map_get_pointer(&file->keys, hash);
    if (!key)
        map_put_pointer(&file->keys, hash, key = table_name_key(&file->hsl.arena, name, true).data);
    return key;
}

/* 2 if the names are equal, and 1 if they are but for case, width and underscores. */
static int likeness(DataFile *file, Str written, const char *declared) {
    if (!declared || !written.size) return 0;
    if (str_is(written, declared)) return 2;
    return strcmp(key_of(file, written), key_of(file, str_from(declared))) == 0;
}

static uint32_t field_count(const Type *type, const Def *variant) {
    return variant ? variant->variant->fields.count : type->count;
}

/* A field of `variant` or, without one, a variant of `type`. -1 if there is none by that name. */
static int64_t find_member(DataFile *file, const Type *type, const Def *variant, Str name,
                           NearMiss *search) {
    int64_t found = -1;
    int best = 0;
    for (uint32_t i = 0;
         i < (variant ? field_count(type, variant) : type->def->variants.count) && best < 2; i++) {
        const char *declared = variant
                                   ? data_field_name(file, variant, i)
                                   : def_name(file->c->types->names, type->def->variants.items[i]);
        int score = likeness(file, name, declared);
        if (search && declared) near_miss_offer(search, str_from(declared));
        if (score > best) found = i;
        best = MAX(best, score);
    }
    return found;
}

static void report_no_member(DataFile *file, const HslNode *node, Type *type, const Def *variant,
                             Str name) {
    NearMiss search = {.word = name};
    find_member(file, type, variant, name, &search);
    Diagnostic *diag = data_report(file, node, "`%s` has no %s `%s`", describe(file->c, type),
                                   variant ? "field" : "variant", name.data);
    if (search.best.data) diag_help(diag, "did you mean `%.*s`?", STR_ARG(search.best));
}

/* Whether an element is itself an item of a list of this type, rather than the list. */
static bool names_item(DataFile *file, const HslNode *node, const Type *item) {
    return item->kind == TYPE_NAMED &&
           (likeness(file, node->text, def_name(file->c->types->names, item->def)) ||
            (item->def->kind == DEF_ENUM && find_member(file, item, NULL, node->text, NULL) >= 0));
}

static Value list_of(DataFile *file, const HslNode *at, const HslNodes *items, Type *type) {
    if (type->kind == TYPE_ARRAY && type->parts[1]->value != items->count)
        data_report(file, at, "expected %s items for `%s`, found %u",
                    int128_text(&file->hsl.arena, type->parts[1]->value), describe(file->c, type),
                    items->count);
    Object *list = heap_alloc(heap_of(file), OBJECT_RECORD, items->count);
    list->tag = 0;
    LIST_EACH (item, *items) list->items[list->count++] = data_value(file, *item, type->parts[0]);
    return value_from_object(list);
}

/* The nodes that one field is made from. */
typedef struct {
    HslNodes nodes;
    bool are_items; /* Of a list; otherwise there is one, which is the whole value. */
} FieldSource;

typedef struct {
    const HslNode *node;
    Type *type;
    const Def *variant; /* NULL for a tuple. */
    uint32_t tag, count;
    FieldSource *sources;
} Record;

static Type *field_type(const DataFile *file, const Record *record, uint32_t field) {
    return type_field(file->c->types, record->type, record->tag, field);
}

static void assign(DataFile *file, Record *record, uint32_t field, HslNode *node, bool is_item) {
    FieldSource *source = &record->sources[field];
    if (source->nodes.count && !(is_item && source->are_items))
        data_report(file, node, "the field `%s` is given twice",
                    data_field_name(file, record->variant, field));
    source->are_items = is_item;
    LIST_ADD(&file->hsl.arena, source->nodes, node);
}

/* Children that name no field fill the other fields in order; a list that comes last takes all
 * that are left. */
static void assign_in_order(DataFile *file, Record *record, const HslNodes *nodes) {
    IndexList open = {0};
    for (uint32_t i = 0; i < record->count; i++) {
        if (!record->sources[i].nodes.count) LIST_ADD(&file->hsl.arena, open, i);
    }
    uint32_t gathering = open.count;
    for (uint32_t i = 0; i < open.count; i++) {
        Type *type = field_type(file, record, open.items[i]);
        if (!type_is(type, KNOWN_OPTION)) gathering = data_is_list(type) ? i : open.count;
    }
    for (uint32_t i = 0; i < nodes->count; i++) {
        HslNode *node = nodes->items[i];
        if (MIN(i, gathering) == open.count) {
            data_report(file, node, "`%s` has no field left for this",
                        describe(file->c, record->type));
            return;
        }
        uint32_t field = open.items[MIN(i, gathering)];
        bool is_whole_list = i == gathering && i + 1 == nodes->count && !node->text.size &&
                             node->kind == HSL_ELEMENT && !node->attributes.count;
        assign(file, record, field, node, i >= gathering && !is_whole_list);
    }
}

static void assign_all(DataFile *file, Record *record) {
    LIST_EACH (each, record->node->attributes) {
        int64_t field = record->variant
                            ? find_member(file, record->type, record->variant, (*each)->key, NULL)
                            : -1;
        if (field >= 0)
            assign(file, record, (uint32_t)field, *each, false);
        else if (record->variant)
            report_no_member(file, *each, record->type, record->variant, (*each)->key);
        else
            data_report(file, *each, "a tuple has no attributes; put its values in `{ }`");
    }
    HslNodes others = {0};
    LIST_EACH (each, record->node->children) {
        HslNode *child = *each;
        int64_t field = record->variant && child->kind == HSL_ELEMENT && !is_leaf(child)
                            ? find_member(file, record->type, record->variant, child->text, NULL)
                            : -1;
        Type *type = field >= 0 ? field_type(file, record, (uint32_t)field) : NULL;
        if (!type) {
            LIST_ADD(&file->hsl.arena, others, child);
        } else if (data_is_list(type)) {
            assign(file, record, (uint32_t)field, child,
                   child->attributes.count || names_item(file, child, type->parts[0]));
        } else {
            assign(file, record, (uint32_t)field, child, false);
        }
    }
    assign_in_order(file, record, &others);
}

static Value record_of(DataFile *file, const HslNode *node, Type *type, uint32_t tag) {
    const Def *variant = type->kind == TYPE_NAMED ? type->def->variants.items[tag] : NULL;
    Record record = {node, type, variant, tag, field_count(type, variant), NULL};
    record.sources = ARENA_ARRAY(&file->hsl.arena, FieldSource, record.count);
    uint32_t errors = file->c->diags->error_count;
    assign_all(file, &record);
    bool is_assigned = file->c->diags->error_count == errors;
    if (!record.count) return value_from_int(tag);
    Value *fields = ARENA_ARRAY(&file->hsl.arena, Value, record.count);
    for (uint32_t i = 0; i < record.count; i++) {
        const FieldSource *source = &record.sources[i];
        Type *wanted = field_type(file, &record, i);
        const char *name = data_field_name(file, variant, i);
        if (source->are_items || (!source->nodes.count && type_is(wanted, KNOWN_VEC)))
            fields[i] = list_of(file, node, &source->nodes, wanted);
        else if (source->nodes.count)
            fields[i] = data_value(file, source->nodes.items[0], wanted);
        else if (is_assigned && !type_is(wanted, KNOWN_OPTION))
            data_report(file, node, "this `%s` lacks its field `%s`", describe(file->c, type),
                        name ? name : str_format(&file->hsl.arena, "%u", i));
    }
    return heap_record(heap_of(file), tag, fields, record.count);
}

static Value enum_of(DataFile *file, const HslNode *node, Type *type) {
    int64_t tag = find_member(file, type, NULL, node->text, NULL);
    if (tag >= 0) return record_of(file, node, type, (uint32_t)tag);
    report_no_member(file, node, type, NULL, node->text);
    return VALUE_UNIT;
}

static Value bool_of(DataFile *file, const HslNode *node) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (likeness(file, node->text, WORDS[i]) && *node->text.data != '-')
            return value_from_int(i % 2);
    }
    if (node->text.size || !file->is_sheet)
        data_report(file, node, "expected `true` or `false`, found %s", data_found(file, node));
    return value_from_int(false);
}

/* It gets a line id, as a `t![...]` does, so that it can be translated. */
static Value text_of(DataFile *file, const HslNode *node) {
    Program *program = &file->c->sema->vm->program;
    Value text = heap_bytes(heap_of(file), OBJECT_STRING, node->text);
    if (node->text.size > TEXT_SIZE_LIMIT / 2)
        data_report(file, node, "this text is over %d KiB", TEXT_SIZE_LIMIT >> 11);
    if (!node->text.size) return text;
    LIST_PUSH(program->lines, data_span(file, node));
    value_object(text)->line = program->lines.count;
    return text;
}

static Value asset_of(DataFile *file, const HslNode *node, Type *type) {
    Checker *c = file->c;
    Ir *path = ir_value(c, data_span(file, node), c->types->text,
                        heap_bytes(heap_of(file), OBJECT_STRING, node->text));
    Ir *asset = ir_unary(c, IR_ASSET, path->span, type, path);
    resolve_asset(c, asset);
    return asset->value;
}

static void place_within(HslNode *node, const HslNode *cell) {
    node->offset = cell->offset;
    node->size = cell->size;
    LIST_EACH (each, node->attributes) place_within(*each, cell);
    LIST_EACH (each, node->children) place_within(*each, cell);
}

/* A cell holds anything compound as HSL, without the outer braces. NULL after a report. */
static const HslNode *parse_cell(DataFile *file, const HslNode *cell, const Type *type) {
    HslNode *root = ARENA_NEW(&file->hsl.arena, HslNode);
    Problem problem;
    root->text = str_from("");
    if (!hsl_parse(&file->hsl, cell->text, root, &problem)) {
        data_report(file, cell, "this cell is not a `%s`: %s", type_name(file->c->types, type),
                    problem.text);
        return NULL;
    }
    place_within(root, cell);
    const HslNode *only = root->children.count == 1 ? root->children.items[0] : NULL;
    bool is_whole = only && only->kind == HSL_ELEMENT &&
                    (!only->text.size || (type->kind == TYPE_NAMED && !data_is_list(type)));
    return is_whole ? only : root;
}

static Value scalar_of(DataFile *file, const HslNode *node, Type *type) {
    /* The child that gives a field its value: `price { 30 }`. */
    if (node->children.count == 1 && !node->attributes.count) node = node->children.items[0];
    if (!is_leaf(node)) {
        data_report(file, node, "expected `%s`, found %s", describe(file->c, type),
                    data_found(file, node));
        return VALUE_UNIT;
    }
    if (type->kind == TYPE_BOOL) return bool_of(file, node);
    if (type_is(type, KNOWN_TEXT)) return text_of(file, node);
    if (type_implements(file->c->types, type, KNOWN_ASSET_TRAIT)) return asset_of(file, node, type);
    return data_number(file, node, type);
}

static bool is_scalar(DataFile *file, Type *type) {
    return type->kind == TYPE_BOOL || type->kind == TYPE_MACHINE || type->kind == TYPE_INT ||
           type_is(type, KNOWN_DECIMAL) || type_is(type, KNOWN_RAT) || type_is(type, KNOWN_TEXT) ||
           (type->kind == TYPE_NAMED && type_implements(file->c->types, type, KNOWN_ASSET_TRAIT));
}

static Value compound_of(DataFile *file, const HslNode *node, Type *type) {
    bool is_named = type->kind == TYPE_NAMED && !data_is_list(type);
    if (is_named ? type_is_opaque(type) : type->kind != TYPE_TUPLE && !data_is_list(type)) {
        if (type->kind != TYPE_ERROR)
            diag_help(REPORT(file->c, E8561, file->literal, "a data file cannot hold a `%s`",
                             describe(file->c, type)),
                      "it can hold numbers, `bool`, `Text`, assets, and structs, enums, tuples and "
                      "lists of those");
        return VALUE_UNIT;
    }
    bool is_enum = is_named && type->def->kind == DEF_ENUM;
    if (is_enum && node->children.count == 1 &&
        find_member(file, type, NULL, node->text, NULL) < 0 &&
        is_leaf(node->children.items[0]) == type_is_plain_enum(type))
        node = node->children.items[0];
    if (node->kind == HSL_STRING && file->is_sheet && !type_is_plain_enum(type))
        node = parse_cell(file, node, type);
    if (!node) return VALUE_UNIT;
    if (is_enum) return enum_of(file, node, type);
    if (node->kind != HSL_ELEMENT || (data_is_list(type) && node->attributes.count)) {
        diag_help(data_report(file, node, "expected `%s`, found %s", describe(file->c, type),
                              node->attributes.count ? "an element with attributes"
                                                     : data_found(file, node)),
                  node->attributes.count ? "read it as a struct: its attributes, then a list"
                                         : "put its parts in `{ }`");
        return VALUE_UNIT;
    }
    return data_is_list(type) ? list_of(file, node, &node->children, type)
                              : record_of(file, node, type, 0);
}

Value data_value(DataFile *file, const HslNode *node, Type *type) {
    if (file->c->diags->overflowed) return VALUE_UNIT;
    if (type_is(type, KNOWN_OPTION)) {
        bool is_word = node->kind == HSL_ELEMENT && str_is(node->text, "None");
        if (is_leaf(node) && (is_word || (file->is_sheet && !node->text.size))) return VALUE_NONE;
        return heap_some(heap_of(file), data_value(file, node, type->parts[0]));
    }
    if (node->kind == HSL_STRING && type_is(type, KNOWN_COLOR)) return data_color(file, node);
    if (node->kind == HSL_STRING && type_is(type, KNOWN_DURATION)) return data_duration(file, node);
    if (is_scalar(file, type)) return scalar_of(file, node, type);
    /* A cell can quote a cell's worth of HSL, and so on. */
    if (file->depth > 2 * HSL_DEPTH_LIMIT) {
        data_report(file, node, "this is nested too deeply");
        return VALUE_UNIT;
    }
    file->depth++;
    Value value = compound_of(file, node, type);
    file->depth--;
    return value;
}

const HslNode *data_top(DataFile *file, Type *type) {
    const HslNode *root = &file->hsl.root;
    const HslNode *only = root->children.count == 1 ? root->children.items[0] : NULL;
    if (!only) return root;
    if (data_is_list(type))
        return only->kind != HSL_ELEMENT || names_item(file, only, type->parts[0]) ? root : only;
    bool is_struct =
        type->kind == TYPE_NAMED && type->def->kind == DEF_STRUCT && !type_is_opaque(type);
    bool names_field = is_struct && !only->attributes.count &&
                       find_member(file, type, type->def, only->text, NULL) >= 0;
    return names_field && !names_item(file, only, type) ? root : only;
}

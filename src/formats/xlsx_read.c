/* Reads the sheets of an xlsx file, a row at a time. */
#include "base/map.h"
#include "formats/xlsx.h"

/* Empty cells are kept for their colours, but not the thousands in a row that is painted whole. */
enum { PAINTED_COLUMN_LIMIT = 64, SHEET_COUNT_LIMIT = 4096 };

/* A formula that the cells around it share, each as if copied there. */
typedef struct {
    const char *text;
    CellPlace place;
} SharedFormula;

typedef struct {
    Workbook *book;
    Package package;
    LIST(Str) strings;
    IndexList number_styles; /* Of each cell format. */
    bool from_1904;
    Sheet *sheet;
    Map shared_formulas;
    uint32_t next_row;
    size_t cell_count;
    LIST(SheetCell) cells;
    Buffer text;
} Reader;

static Str keep_text(Reader *reader) {
    Str text = {str_copy(&reader->book->arena, buffer_str(&reader->text)), reader->text.size};
    reader->text.size = 0;
    return text;
}

static const char *keep(Reader *reader, const char *text) {
    return text ? str_copy(&reader->book->arena, str_from(text)) : NULL;
}

static bool take_string(void *context, XmlNode *node) {
    Reader *reader = context;
    xlsx_read_text(node, &reader->text);
    LIST_PUSH(reader->strings, keep_text(reader));
    return sheet_within_limits(0, 0, reader->strings.count, reader->package.problem);
}

static bool read_styles(Reader *reader, const char *part) {
    XmlNode *root = package_read(&reader->package, part, NULL);
    Map codes = {0};
    XML_EACH(format, xml_child(root, "numFmts")) {
        const char *code = xml_get(format, "formatCode");
        if (code) map_put_pointer(&codes, xml_get_number(format, "numFmtId", 0), code);
    }
    XML_EACH(format, xml_child(root, "cellXfs")) {
        uint32_t id = xml_get_number(format, "numFmtId", 0);
        LIST_PUSH(reader->number_styles, xlsx_number_style(id, map_get_pointer(&codes, id)));
    }
    map_free(&codes);
    return root != NULL;
}

static void read_formula(Reader *reader, const XmlNode *node, CellPlace place, StoredCell *stored) {
    Arena *arena = &reader->book->arena;
    const char *kind = xml_get(node, "t");
    uint32_t group = xml_get_number(node, "si", 0);
    bool is_shared = kind && strcmp(kind, "shared") == 0;
    const SharedFormula *first = map_get_pointer(&reader->shared_formulas, group);
    if (node->text.size) {
        stored->formula = keep(reader, node->text.data);
        if (is_shared)
            map_put_pointer(
                &reader->shared_formulas, group,
                arena_copy(arena, &(SharedFormula){stored->formula, place}, sizeof(SharedFormula)));
        if (kind && strcmp(kind, "array") == 0) stored->array = keep(reader, xml_get(node, "ref"));
    } else if (is_shared && first) {
        Movement copy = {(int64_t)place.column - first->place.column,
                         (int64_t)place.row - first->place.row, NULL};
        stored->formula = reference_move(arena, first->text, &copy);
        /* So that one long formula cannot be multiplied without bound. */
        reader->cell_count += strlen(stored->formula) / sizeof(SheetCell);
    }
}

static void show_value(Reader *reader, const StoredCell *stored, SheetCell *cell) {
    Str type = str_from(stored->type ? stored->type : "n");
    Str value = str_from(stored->value);
    uint64_t index;
    if (str_is(type, "s")) {
        bool exists = str_to_unsigned(value, &index) && index < reader->strings.count;
        cell->text = exists ? reader->strings.items[index] : str_from("#REF!");
        cell->kind = exists ? CELL_TEXT : CELL_ERROR;
        return;
    }
    if (str_is(type, "n")) {
        const IndexList *styles = &reader->number_styles;
        NumberStyle style = cell->style <= styles->count ? styles->items[cell->style - 1] : 0;
        xlsx_show_number(value.data, style, reader->from_1904, &reader->text);
        cell->kind = CELL_NUMBER;
    } else if (str_is(type, "b")) {
        buffer_format(&reader->text, str_is(value, "0") ? "FALSE" : "TRUE");
    } else {
        xlsx_unescape(value, &reader->text);
        cell->kind = str_is(type, "e") ? CELL_ERROR : CELL_TEXT;
    }
    cell->text = keep_text(reader);
}

static SheetCell read_cell(Reader *reader, const XmlNode *node, CellPlace place) {
    SheetCell cell = {.text = {"", 0}, .style = xml_get_number(node, "s", 0) + 1};
    if (!node->first) return cell;
    const XmlNode *inline_text = xml_child(node, "is");
    const XmlNode *value = xml_child(node, "v");
    const XmlNode *formula = xml_child(node, "f");
    if (inline_text) {
        xlsx_read_text(inline_text, &reader->text);
        cell.text = keep_text(reader);
        if (!formula && inline_text->first == inline_text->last && !xml_child(inline_text, "r"))
            return cell;
    }
    StoredCell *stored = ARENA_NEW(&reader->book->arena, StoredCell);
    cell.stored = stored;
    stored->type = keep(reader, xml_get(node, "t"));
    if (formula) read_formula(reader, formula, place, stored);
    if (inline_text) {
        xml_write(inline_text, &reader->text);
        stored->markup = keep_text(reader).data;
    } else if (value && (value->text.size || (stored->type && !strcmp(stored->type, "str")))) {
        stored->value = keep(reader, value->text.data);
        show_value(reader, stored, &cell);
    } else if (stored->formula) {
        cell.text = str_from(str_format(&reader->book->arena, "=%s", stored->formula));
        cell.kind = CELL_ERROR;
    }
    return cell;
}

/* NULL past a limit. The rows that the file leaves out count as cells. */
static SheetRow *reach_row(Reader *reader, uint32_t index) {
    Sheet *sheet = reader->sheet;
    if (index >= sheet->rows.count) reader->cell_count += index + 1 - sheet->rows.count;
    if (!sheet_within_limits(index, 0, reader->cell_count, reader->package.problem)) return NULL;
    while (sheet->rows.count <= index) {
        SheetRow *row = sheet_add_row(reader->book, sheet);
        row->number = row->line = sheet->rows.count;
    }
    return &sheet->rows.items[index];
}

static bool take_row(void *context, XmlNode *node) {
    Reader *reader = context;
    Arena *arena = &reader->book->arena;
    CellPlace place = {0, xml_get_number(node, "r", reader->next_row + 1) - 1};
    reader->next_row = place.row + 1;
    reader->cells.count = 0;
    bool is_empty = true;
    XML_EACH(child, node) {
        CellPlace named;
        if (!xml_is(child, "c")) continue;
        if (reference_parse(xml_get(child, "r"), &named, &named)) place.column = named.column;
        if (!sheet_within_limits(place.row, place.column, reader->cell_count,
                                 reader->package.problem))
            return false;
        if (child->first || place.column < PAINTED_COLUMN_LIMIT) {
            while (reader->cells.count <= place.column) LIST_PUSH(reader->cells, (SheetCell){0});
            reader->cells.items[place.column] = read_cell(reader, child, place);
        }
        is_empty &= !child->first;
        place.column++;
    }
    /* Some programs write out every formatted row down to the last that a sheet can have. */
    if (is_empty && place.row > reader->sheet->rows.count) return true;
    reader->cell_count += reader->cells.count;
    SheetRow *row = reach_row(reader, place.row);
    if (!row) return false;
    row->cells.count = row->cells.capacity = reader->cells.count;
    if (reader->cells.count)
        row->cells.items =
            arena_copy(arena, reader->cells.items, reader->cells.count * sizeof(SheetCell));
    xml_set(arena, node, "r", NULL);
    xml_set(arena, node, "spans", NULL);
    xml_write_attributes(node, &reader->text);
    if (reader->text.size) row->attributes = keep_text(reader).data;
    return true;
}

/* A cell merged over several rows belongs to each of them. */
static bool spread_merged_cells(Reader *reader) {
    Sheet *sheet = reader->sheet;
    XML_EACH(merge, xml_child(sheet->frame, "mergeCells")) {
        CellPlace first, last;
        if (!reference_parse(xml_get(merge, "ref"), &first, &last) ||
            first.row >= sheet->rows.count)
            continue;
        SheetCell top = sheet_cell(&sheet->rows.items[first.row], first.column);
        for (uint32_t i = first.row + 1; i <= last.row && i < sheet->rows.count; i++) {
            reader->cell_count += first.column + 1;
            if (!reach_row(reader, i)) return false;
            SheetCell *cell = sheet_reach(reader->book, &sheet->rows.items[i], first.column);
            if (!cell->text.size) cell->text = top.text;
        }
    }
    return true;
}

static bool take_note(void *context, XmlNode *node) {
    CellPlace place;
    if (!reference_parse(xml_get(node, "ref"), &place, &place)) return true;
    SheetRow *row = reach_row(context, place.row);
    if (row) row->has_note = true;
    return row != NULL;
}

static bool read_sheet(Reader *reader, const XmlNode *entry, const char *part) {
    Package *package = &reader->package;
    const char *name = xml_get(entry, "name");
    const char *state = xml_get(entry, "state");
    if (reader->book->sheets.count == SHEET_COUNT_LIMIT)
        return problem_set(package->problem, "it has over %d sheets", SHEET_COUNT_LIMIT);
    Sheet *sheet = reader->sheet = ARENA_NEW(package->arena, Sheet);
    *sheet = (Sheet){.name = name ? name : "",
                     .is_hidden = state && strcmp(state, "visible") != 0,
                     .part = part};
    LIST_ADD(package->arena, reader->book->sheets, sheet);
    reader->next_row = 0;
    map_free(&reader->shared_formulas);
    sheet->frame =
        package_read(package, part, &(XmlDesc){.each = "row", .take = take_row, .context = reader});
    Relations relations;
    if (!sheet->frame || !package_relations(package, part, &relations)) return false;
    const char *notes = relations_find(&relations, "comments");
    XmlDesc stream = {.each = "comment", .take = take_note, .context = reader};
    return (!notes || package_read(package, notes, &stream)) && spread_merged_cells(reader);
}

static bool read_workbook(Reader *reader) {
    Package *package = &reader->package;
    Relations relations;
    if (!package_relations(package, "", &relations)) return false;
    const char *part = relations_find(&relations, "officeDocument");
    XmlNode *root = part ? package_read(package, part, NULL) : NULL;
    if (part && !root) return false;
    if (!xml_is(root, "workbook"))
        return problem_set(package->problem, "it is not an .xlsx workbook; save it as one");
    if (!package_relations(package, part, &relations)) return false;
    const char *epoch = xml_get(xml_child(root, "workbookPr"), "date1904");
    reader->from_1904 = epoch && (*epoch == '1' || *epoch == 't');
    const char *strings = relations_find(&relations, "sharedStrings");
    const char *styles = relations_find(&relations, "styles");
    XmlDesc stream = {.each = "si", .take = take_string, .context = reader};
    if (strings && package_has(package, strings) && !package_read(package, strings, &stream))
        return false;
    if (styles && !read_styles(reader, styles)) return false;
    Map parts = {0};
    LIST_EACH (relation, relations) {
        if (strcmp(relation->type, "worksheet") == 0)
            map_put_pointer(&parts, hash_bytes(str_from(relation->id)), relation->part);
    }
    bool read = true;
    XML_EACH(entry, xml_child(root, "sheets")) {
        const char *id = xml_get(entry, "id");
        const char *sheet = id ? map_get_pointer(&parts, hash_bytes(str_from(id))) : NULL;
        read = read && (!sheet || read_sheet(reader, entry, sheet));
    }
    map_free(&parts);
    return read;
}

bool xlsx_read(Workbook *book, Problem *problem) {
    Reader reader = {.book = book};
    bool read = package_open(&reader.package, book->archive, &book->arena, problem) &&
                read_workbook(&reader);
    package_close(&reader.package);
    LIST_FREE(reader.strings);
    LIST_FREE(reader.number_styles);
    LIST_FREE(reader.cells);
    map_free(&reader.shared_formulas);
    buffer_free(&reader.text);
    return read;
}

/* Writes one sheet's rows, and moves whatever points at cells (formulas, notes, links, merges,
 * filters) to where those rows now are. */
#include <stdlib.h>

#include "base/unicode.h"
#include "formats/xlsx.h"

#define UNMAPPED UINT32_MAX

typedef struct {
    Package *package;
    Arena *arena;
    Sheet *sheet;
    const char *prefix; /* Of the sheet's elements. */
    IndexList row_map;
    Movement movement;
    IndexList column_styles;
    Buffer out;
} Writer;

/* A row that is gone maps to the place after the one before it. */
static void map_rows(Writer *w) {
    const Sheet *sheet = w->sheet;
    for (uint32_t i = 0; i < sheet->rows.count; i++) {
        uint32_t number = sheet->rows.items[i].number;
        while (w->row_map.count < number) LIST_PUSH(w->row_map, UNMAPPED);
        if (number) w->row_map.items[number - 1] = i;
    }
    for (uint32_t i = 0; i < w->row_map.count; i++) {
        if (w->row_map.items[i] == UNMAPPED)
            w->row_map.items[i] = i ? w->row_map.items[i - 1] + 1 : 0;
    }
    LIST_PUSH(w->row_map, sheet->rows.count);
    w->movement.row_map = &w->row_map;
}

static const char *moved(Writer *w, const char *references) {
    return reference_move(w->arena, references, &w->movement);
}

static void find_column_styles(Writer *w) {
    XML_EACH(column, xml_child(w->sheet->frame, "cols")) {
        uint32_t first = MAX(xml_get_number(column, "min", 1), w->column_styles.count + 1);
        uint32_t last = MIN(xml_get_number(column, "max", 0), SHEET_COLUMN_LIMIT);
        while (w->column_styles.count < last)
            LIST_PUSH(w->column_styles,
                      w->column_styles.count + 1 >= first ? xml_get_number(column, "style", 0) : 0);
    }
}

static void add(Writer *w, const char *text) {
    buffer_add(&w->out, str_from(text));
}

static void add_tag(Writer *w, const char *opening, const char *rest) {
    add(w, opening);
    add(w, w->prefix);
    add(w, rest);
}

static void add_element(Writer *w, const char *name, const char *text) {
    add_tag(w, "<", name);
    xml_write_text(str_from(text), &w->out);
    add_tag(w, "</", name);
}

static void write_stored(Writer *w, const StoredCell *stored) {
    if (stored->type) {
        add(w, " t=\"");
        xml_write_text(str_from(stored->type), &w->out);
        add(w, "\"");
    }
    add(w, ">");
    if (stored->array) {
        add_tag(w, "<", "f t=\"array\" ref=\"");
        xml_write_text(str_from(moved(w, stored->array)), &w->out);
        add(w, "\">");
        xml_write_text(str_from(moved(w, stored->formula)), &w->out);
        add_tag(w, "</", "f>");
    } else if (stored->formula) {
        add_element(w, "f>", moved(w, stored->formula));
    }
    if (stored->value) add_element(w, "v>", stored->value);
    if (stored->markup) add(w, stored->markup);
}

static bool write_cell(Writer *w, const SheetCell *cell, CellPlace place) {
    uint32_t usual =
        place.column < w->column_styles.count ? w->column_styles.items[place.column] : 0;
    uint32_t style = cell->style ? cell->style - 1 : usual;
    if (!cell->text.size && !cell->stored && style == usual) return true;
    CellName name = sheet_cell_name(place.column, place.row + 1);
    if (!cell->stored && str_count_characters(cell->text) > SHEET_TEXT_LIMIT)
        return problem_set(w->package->problem, "%s would hold over 32,767 characters; use CSV",
                           name.text);
    add_tag(w, "<", "c r=\"");
    add(w, name.text);
    add(w, "\" s=\"");
    add(w, style ? sheet_cell_name(0, style).text + 1 : "0");
    add(w, "\"");
    if (cell->stored) {
        write_stored(w, cell->stored);
    } else if (!cell->text.size) {
        add(w, ">");
    } else if (cell->kind == CELL_NUMBER) {
        add(w, ">");
        add_element(w, "v>", cell->text.data);
    } else {
        bool is_spaced = unicode_trim(cell->text).size != cell->text.size ||
                         memchr(cell->text.data, '\n', cell->text.size);
        add_tag(w, " t=\"inlineStr\"><", "is>");
        add_tag(w, "<", is_spaced ? "t xml:space=\"preserve\">" : "t>");
        xlsx_escape(cell->text, &w->out);
        add_tag(w, "</", "t>");
        add_tag(w, "</", "is>");
    }
    add_tag(w, "</", "c>");
    return true;
}

static bool write_rows(Writer *w) {
    for (uint32_t index = 0; index < w->sheet->rows.count; index++) {
        const SheetRow *row = &w->sheet->rows.items[index];
        if (!sheet_within_limits(index, row->cells.count ? row->cells.count - 1 : 0, 0,
                                 w->package->problem))
            return false;
        if (!row->cells.count && !row->attributes) continue;
        buffer_format(&w->out, "<%srow r=\"%u\"%s>", w->prefix, index + 1,
                      row->attributes ? row->attributes : "");
        for (uint32_t i = 0; i < row->cells.count; i++) {
            if (!write_cell(w, &row->cells.items[i], (CellPlace){i, index})) return false;
        }
        add_tag(w, "</", "row>");
    }
    return true;
}

/* Whether the rows of a range are all still there, together and in order. */
static bool is_intact(const Writer *w, const char *range) {
    CellPlace first, last;
    if (!reference_parse(range, &first, &last)) return false;
    for (uint32_t old = first.row; old <= last.row && old + 1 < w->row_map.count; old++) {
        uint32_t now = w->row_map.items[first.row] + old - first.row;
        if (now >= w->sheet->rows.count || w->sheet->rows.items[now].number != old + 1)
            return false;
    }
    return true;
}

static void drop_broken(Writer *w, const char *section) {
    XmlNode *list = xml_child(w->sheet->frame, section);
    if (!list) return;
    XML_EACH(item, list) {
        if (!is_intact(w, xml_get(item, "ref"))) item->name = NULL;
    }
    xml_prune(list);
    xml_set(w->arena, list, "count", NULL);
    if (!list->first) list->name = NULL;
}

/* A filter or a table that starts at the header goes on to the last row, wherever that now is. */
static const char *moved_range(Writer *w, const XmlNode *node, const char *range) {
    CellPlace first, last;
    range = moved(w, range);
    if ((!xml_is(node, "autoFilter") && !xml_is(node, "table")) ||
        !reference_parse(range, &first, &last) || first.row != w->sheet->header)
        return range;
    return str_format(w->arena, "%s:%s", sheet_cell_name(first.column, first.row + 1).text,
                      sheet_cell_name(last.column, MAX(w->sheet->rows.count, first.row + 2)).text);
}

/* The box of a note: its cell's row, and its corners as "column, x, row, y" twice. */
static void move_note_box(Writer *w, XmlNode *data) {
    XmlNode *row = xml_child(data, "Row");
    XmlNode *anchor = xml_child(data, "Anchor");
    uint64_t old;
    if (!row || !str_to_unsigned(unicode_trim(row->text), &old) || old >= w->row_map.count) return;
    row->text = str_from(str_format(w->arena, "%u", w->row_map.items[old]));
    if (!anchor) return;
    Buffer corners = {0};
    const char *rest = anchor->text.data;
    for (int i = 0; i < 8; i++) {
        char *end;
        long long number = strtoll(rest, &end, 10) % INT32_MAX;
        if (i % 4 == 2) number += (long long)w->row_map.items[old] - (long long)old;
        buffer_format(&corners, "%s%lld", i ? ", " : "", MAX(number, 0));
        rest = end + (*end == ',');
    }
    anchor->text = str_from(buffer_finish(&corners, w->arena));
}

static void move_references(Writer *w, XmlNode *root) {
    static const char *const HOLDERS[] = {"formula", "formula1", "formula2", "f", "sqref"};
    for (XmlNode *node = root; node; node = xml_following(root, node)) {
        for (XmlAttribute *each = node->attributes; each; each = each->next) {
            if (!strcmp(each->name, "ref") || !strcmp(each->name, "sqref"))
                each->value = moved_range(w, node, each->value);
        }
        for (size_t i = 0; i < COUNT_OF(HOLDERS); i++) {
            if (xml_is(node, HOLDERS[i])) node->text = str_from(moved(w, node->text.data));
        }
        if (xml_is(node, "ClientData")) move_note_box(w, node);
        if (xml_is(node, "selection") && xml_get(node, "activeCell"))
            xml_set(w->arena, node, "activeCell", moved(w, xml_get(node, "activeCell")));
    }
}

static bool move_attachments(Writer *w) {
    static const char *const TYPES[] = {"comments", "threadedComment", "vmlDrawing", "table"};
    Relations relations;
    if (!package_relations(w->package, w->sheet->part, &relations)) return false;
    LIST_EACH (relation, relations) {
        for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
            if (strcmp(relation->type, TYPES[i]) != 0) continue;
            XmlNode *root = package_read(w->package, relation->part, NULL);
            if (!root) return false;
            move_references(w, root);
            package_put(w->package, relation->part, root);
        }
    }
    return true;
}

static bool follow_rows(Writer *w) {
    XmlNode *frame = w->sheet->frame;
    drop_broken(w, "mergeCells");
    drop_broken(w, "hyperlinks");
    xml_prune(frame);
    move_references(w, frame);
    return move_attachments(w);
}

static void state_size(Writer *w) {
    uint32_t width = 1;
    LIST_EACH (row, w->sheet->rows) width = MAX(width, row->cells.count);
    xml_set(w->arena, xlsx_section(w->arena, w->sheet->frame, "dimension"), "ref",
            str_format(w->arena, "A1:%s",
                       sheet_cell_name(width - 1, MAX(w->sheet->rows.count, 1)).text));
}

bool xlsx_fill_frame(Package *package, Sheet *sheet) {
    bool is_new = !sheet->part;
    Writer w = {package, package->arena, sheet,
                .prefix = str_copy(package->arena, xml_prefix(sheet->frame))};
    if (!is_new) map_rows(&w);
    find_column_styles(&w);
    bool written = (is_new || follow_rows(&w)) && write_rows(&w);
    if (written) state_size(&w);
    xlsx_section(w.arena, sheet->frame, "sheetData")->raw = package_keep(package, w.out);
    LIST_FREE(w.row_map);
    LIST_FREE(w.column_styles);
    return written;
}

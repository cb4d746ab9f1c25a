/* Writes a workbook by editing its archive: changed sheets are replaced, new ones are entered in
 * the lists of parts, and the rest is copied without being unpacked. */
#include "base/file.h"
#include "formats/xlsx.h"

/* The hidden sheet that drop-down lists draw from. Lists written in place hold 255 characters. */
#define LISTS_SHEET "butai_lists"
#define TYPES_PART "[Content_Types].xml"
#define RELATION_SPACE "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

typedef struct {
    Workbook *book;
    Package package;
    const char *part; /* Of the workbook. */
    XmlNode *root, *relations, *types;
    uint32_t last_sheet_id;
    uint32_t list_count; /* Those offered so far. */
} Writer;

/* Puts the choices of all columns in the hidden sheet, one column each. */
static void gather_lists(Workbook *book) {
    Sheet *lists = NULL;
    uint32_t column = 0;
    for (uint32_t s = 0, count = book->sheets.count; s < count; s++) {
        LIST_EACH (setup, book->sheets.items[s]->setups) {
            if (!setup->choice_count) continue;
            for (uint32_t i = 0; i < count && !lists; i++) {
                if (!strcmp(book->sheets.items[i]->name, LISTS_SHEET))
                    lists = book->sheets.items[i];
            }
            if (!lists) lists = workbook_add_sheet(book, LISTS_SHEET);
            if (!column) lists->rows.count = 0;
            lists->is_hidden = lists->is_changed = true;
            for (uint32_t i = 0; i < setup->choice_count; i++) {
                if (i == lists->rows.count) sheet_add_row(book, lists);
                sheet_set(book, &lists->rows.items[i], column, setup->choices[i]);
            }
            column++;
        }
    }
}

/* A cell can have only one rule, so ours replaces any that starts in its column. */
static void offer_list(Writer *w, Sheet *sheet, const ColumnSetup *setup) {
    Arena *arena = &w->book->arena;
    XmlNode *rules = xlsx_section(arena, sheet->frame, "dataValidations");
    XML_EACH(rule, rules) {
        const char *ranges = xml_get(rule, "sqref");
        CellPlace first, last;
        if (ranges &&
            reference_parse(str_copy(arena, (Str){ranges, strcspn(ranges, " ")}), &first, &last) &&
            first.column == setup->index)
            rule->name = NULL;
    }
    xml_prune(rules);
    xml_set(arena, rules, "count", NULL);
    XmlNode *rule = xml_add(arena, rules, "dataValidation", NULL);
    CellName list = sheet_cell_name(w->list_count++, 0);
    xml_set(arena, rule, "type", "list");
    xml_set(arena, rule, "allowBlank", "1");
    xml_set(arena, rule, "sqref",
            str_format(arena, "%s:%s", sheet_cell_name(setup->index, sheet->header + 2).text,
                       sheet_cell_name(setup->index, SHEET_ROW_LIMIT).text));
    xml_add(arena, rule, "formula1", NULL)->text = str_from(
        str_format(arena, LISTS_SHEET "!$%s$1:$%s$%u", list.text, list.text, setup->choice_count));
}

/* Excel moves rules that refer to another sheet into an extension, where they would be twins of
 * the ones that we add. */
static void drop_extended_lists(XmlNode *frame) {
    XmlNode *extensions = xml_child(frame, "extLst");
    XML_EACH(extension, extensions) {
        XmlNode *rules = xml_child(extension, "dataValidations");
        if (!rules) continue;
        XML_EACH(rule, rules) {
            const XmlNode *source = xml_child(xml_child(rule, "formula1"), "f");
            if (source && str_starts_with(source->text, LISTS_SHEET)) rule->name = NULL;
        }
        xml_prune(rules);
        xml_set(NULL, rules, "count", NULL);
        if (!rules->first) extension->name = NULL;
    }
    if (!extensions) return;
    xml_prune(extensions);
    if (!extensions->first) extensions->name = NULL;
    xml_prune(frame);
}

static void enter_sheet(Writer *w, Sheet *sheet) {
    Arena *arena = &w->book->arena;
    const char *target;
    do {
        target = str_format(arena, "worksheets/sheet%u.xml", ++w->last_sheet_id);
        sheet->part = path_join(arena, path_parent(arena, w->part), target);
    } while (package_has(&w->package, sheet->part));
    const char *id = str_format(arena, "sheet%u", w->last_sheet_id);

    XmlNode *entry = xml_add(arena, xml_child(w->root, "sheets"), "sheet", NULL);
    xml_set(arena, entry, "name", sheet->name);
    xml_set(arena, entry, "sheetId", id + strlen("sheet"));
    xml_set(arena, entry, "state", sheet->is_hidden ? "hidden" : NULL);
    if (!xml_get(w->root, "r")) xml_set(arena, entry, "xmlns:r", RELATION_SPACE);
    xml_set(arena, entry, "r:id", id);
    XmlNode *relation = xml_add(arena, w->relations, "Relationship", NULL);
    xml_set(arena, relation, "Id", id);
    xml_set(arena, relation, "Type", RELATION_SPACE "/worksheet");
    xml_set(arena, relation, "Target", target);
    XmlNode *type = xml_add(arena, w->types, "Override", NULL);
    xml_set(arena, type, "PartName", str_format(arena, "/%s", sheet->part));
    xml_set(arena, type, "ContentType",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml");
}

static void drop_mentions(XmlNode *list, const char *attribute, const char *part) {
    XML_EACH(item, list) {
        const char *named = xml_get(item, attribute);
        if (named && strcmp(path_name(named), path_name(part)) == 0) item->name = NULL;
    }
    xml_prune(list);
}

/* The order of calculation names cells by place. Excel rebuilds it when it is missing. */
static bool drop_calculation_order(Writer *w) {
    Relations relations;
    if (!package_relations(&w->package, w->part, &relations)) return false;
    const char *part = relations_find(&relations, "calcChain");
    if (!part) return true;
    package_remove(&w->package, part);
    drop_mentions(w->relations, "Target", part);
    drop_mentions(w->types, "PartName", part);
    return true;
}

static bool write_sheet(Writer *w, Sheet *sheet) {
    if (!sheet->part) sheet->frame = xlsx_new_frame(w->book, sheet, !w->book->archive.size);
    if (!xlsx_fill_frame(&w->package, sheet)) return false;
    LIST_EACH (setup, sheet->setups) {
        if (!setup->choice_count) continue;
        drop_extended_lists(sheet->frame);
        offer_list(w, sheet, setup);
    }
    if (!sheet->part) enter_sheet(w, sheet);
    package_put(&w->package, sheet->part, sheet->frame);
    return true;
}

static bool edit_package(Writer *w) {
    Package *package = &w->package;
    Relations relations;
    if (!package_relations(package, "", &relations)) return false;
    w->part = relations_find(&relations, "officeDocument");
    const char *relations_part = package_relations_part(package, w->part);
    w->root = package_read(package, w->part, NULL);
    w->relations = package_read(package, relations_part, NULL);
    w->types = package_read(package, TYPES_PART, NULL);
    if (!w->root || !w->relations || !w->types || !drop_calculation_order(w)) return false;
    if (!xml_child(w->root, "sheets")) return problem_set(package->problem, "it has no sheets");
    XML_EACH(entry, xml_child(w->root, "sheets"))
    w->last_sheet_id = MAX(w->last_sheet_id, xml_get_number(entry, "sheetId", 0));
    gather_lists(w->book);
    LIST_EACH (sheet, w->book->sheets) {
        bool is_due = (*sheet)->is_changed || (*sheet)->setups.count || !(*sheet)->part;
        if (is_due && !write_sheet(w, *sheet)) return false;
    }
    package_put(package, w->part, w->root);
    package_put(package, relations_part, w->relations);
    package_put(package, TYPES_PART, w->types);
    return true;
}

static bool write_blank(Workbook *book, Buffer *out, Problem *problem) {
    Package package;
    bool written = package_open(&package, (Str){0}, &book->arena, problem);
    if (written) xlsx_start_package(&package);
    written = written && package_finish(&package, out);
    package_close(&package);
    return written;
}

bool xlsx_write(Workbook *book, Buffer *out, Problem *problem) {
    Buffer blank = {0};
    Writer w = {.book = book};
    bool written = (book->archive.size || write_blank(book, &blank, problem)) &&
                   package_open(&w.package, blank.size ? buffer_str(&blank) : book->archive,
                                &book->arena, problem) &&
                   edit_package(&w) && package_finish(&w.package, out);
    package_close(&w.package);
    buffer_free(&blank);
    return written;
}

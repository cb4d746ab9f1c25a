/* Finds and reads the file that `data` names. */
#include "lang/sema/data.h"

#include <math.h>
#include <stdlib.h>

#include "base/folder.h"
#include "formats/sheet_table.h"

Span data_span(const DataFile *file, const HslNode *node) {
    if (file->is_sheet && node->offset)
        return sources_add_cell(file->c->diags->sources, file->name, node->offset, node->size,
                                node->text);
    if (!file->source) return file->literal;
    return (Span){file->source->base + node->offset,
                  file->source->base + node->offset + node->size};
}

Diagnostic *data_report(const DataFile *file, const HslNode *node, const char *format, ...) {
    Diagnostics *diags = file->c->diags;
    va_list arguments;
    va_start(arguments, format);
    Span span = diags->overflowed ? file->literal : data_span(file, node);
    Diagnostic *diag = diag_vreport(diags, E8561, span, format, arguments);
    va_end(arguments);
    if (span.start != file->literal.start)
        diag_note(diag, file->literal, "the file is read here");
    else if (file->hsl.form == HSL_BINARY)
        diag_help(diag, "`butai hsl %s` shows the file as text", file->name);
    return diag;
}

static bool locate(DataFile *file, Str path) {
    Checker *c = file->c;
    const Project *project = c->types->names->project;
    const char *folders[] = {
        path_parent(c->arena, sources_locate(c->diags->sources, file->literal).file), "",
        project->assets};
    for (size_t i = 0; i < COUNT_OF(folders) && !file->name && !path_is_absolute(path); i++) {
        const char *inner =
            path_normalize(c->arena, str_from(path_join(c->arena, folders[i], path.data)));
        if (inner) file->name = folder_find(c->arena, project->folder, inner);
    }
    if (file->name &&
        folder_holds(c->arena, project->folder, path_join(c->arena, project->folder, file->name)))
        return true;
    diag_help(
        REPORT(c, E8560, file->literal, "there is no data file `%s` in the project", path.data),
        "put it beside this source file, in the project's folder or among the assets");
    return false;
}

static bool read_hsl(DataFile *file, const char *path, const char *encoding) {
    Buffer bytes = {0};
    Problem problem;
    const char *failure = file_read(path, HSL_SIZE_LIMIT, &bytes);
    bool read = !failure && hsl_read(&file->hsl, buffer_str(&bytes), encoding, &problem);
    buffer_free(&bytes);
    if (!failure && file->hsl.form == HSL_TEXT)
        file->source = sources_add(file->c->diags->sources, file->name, file->hsl.text);
    if (!read)
        REPORT(file->c, E8560, data_span(file, &(HslNode){.offset = file->hsl.problem_offset}),
               "cannot read `%s`: %s", file->name, failure ? failure : problem.text);
    return read;
}

const char *data_field_name(const DataFile *file, const Def *variant, uint32_t field) {
    return variant && variant->variant->style == FIELDS_NAMED
               ? name_text(file->c, variant->variant->fields.items[field].name)
               : NULL;
}

static HslNode *add_node(DataFile *file, HslNodes *list, HslNode node) {
    LIST_ADD(&file->hsl.arena, *list, arena_copy(&file->hsl.arena, &node, sizeof node));
    return LIST_LAST(*list);
}

static void add_row(DataFile *file, const Table *table, const SheetRow *row) {
    HslNode *record = add_node(file, &file->hsl.root.children,
                               (HslNode){.text = {"", 0}, .offset = row->line, .size = 1});
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->at[i] == TABLE_ABSENT) continue;
        Str text = table_text(table, row, i);
        HslNode *cell = add_node(file, &record->attributes,
                                 (HslNode){HSL_STRING,
                                           str_from(table->columns[i].names),
                                           {str_copy(&file->hsl.arena, text), text.size},
                                           .offset = row->line,
                                           .size = table->at[i] + 1});
        if (table_cell(table, row, i).kind == CELL_ERROR)
            data_report(file, cell, "this cell's formula has no value");
    }
}

/* Planners add up their columns, and such a row would pass for one more record. */
static void refuse_totals(DataFile *file) {
    const HslNodes *rows = &file->hsl.root.children;
    if (rows->count < 3) return;
    const HslNodes *last = &LIST_LAST(*rows)->attributes;
    const HslNode *label = NULL;
    bool has_sum = false;
    for (uint32_t i = 0; i < last->count; i++) {
        Str word = table_name_key(&file->hsl.arena, last->items[i]->text, false);
        if (str_is(word, "total") || str_is(word, "sum") || str_is(word, "合計") ||
            str_is(word, "計"))
            label = last->items[i];
        double sum = 0, stated = strtod(last->items[i]->text.data, NULL);
        for (uint32_t row = 0; row + 1 < rows->count; row++)
            sum += strtod(rows->items[row]->attributes.items[i]->text.data, NULL);
        has_sum |= stated != 0 && fabs(sum - stated) < 1e-6;
    }
    if (label && has_sum)
        diag_help(data_report(file, label, "this row adds up the others, and is not a record"),
                  "move it above the header, or to another sheet");
}

static bool read_sheet(DataFile *file, const char *path, const char *encoding, Type *type) {
    Checker *c = file->c;
    Type *row_type = data_is_list(type) ? type->parts[0] : NULL;
    const Def *def = row_type && row_type->kind == TYPE_NAMED ? row_type->def : NULL;
    if (!def || def->kind != DEF_STRUCT || def->variant->style != FIELDS_NAMED) {
        diag_help(
            REPORT(c, E8561, file->literal, "a sheet cannot be read as `%s`", describe(c, type)),
            "use a `Vec` or an array of a struct: its fields name the columns");
        return false;
    }
    uint32_t count = def->variant->fields.count;
    TableColumn *columns = ARENA_ARRAY(c->arena, TableColumn, count);
    for (uint32_t i = 0; i < count; i++)
        columns[i] = (TableColumn){data_field_name(file, def, i),
                                   !type_is(type_field(c->types, row_type, 0, i), KNOWN_OPTION)};
    Workbook book = {0};
    Table table;
    Problem problem;
    bool read = workbook_open(&book, path, encoding, &problem) &&
                table_find(&table, &book, columns, count, &problem);
    if (!read) REPORT(c, E8560, file->literal, "cannot read `%s`: %s", file->name, problem.text);
    for (SheetRow *row = NULL; read && (row = table_next(&table, row));) add_row(file, &table, row);
    refuse_totals(file);
    workbook_destroy(&book);
    return read;
}

static bool read_file(DataFile *file, Type *type) {
    Checker *c = file->c;
    const Project *project = c->types->names->project;
    const char *path = path_join(c->arena, project->folder, file->name);
    file->is_sheet =
        path_has_any_extension(file->name, (const char *[]){".csv", ".xlsx", ".tsv", NULL});
    return file->is_sheet ? read_sheet(file, path, project->encoding, type)
                          : read_hsl(file, path, project->encoding);
}

void resolve_data(Checker *c, Ir *ir) {
    DataFile file = {.c = c, .literal = ir->operands[0]->span};
    uint32_t errors = c->diags->error_count;
    /* A generic body is checked again for each instance, with types that can be read. */
    bool is_known = !(ir->type->flags & (TYPE_HAS_PARAMETER | TYPE_HAS_ERROR));
    Value value = VALUE_UNIT;
    if (locate(&file, value_str(ir->operands[0]->value)) && is_known && read_file(&file, ir->type))
        value =
            data_value(&file, file.is_sheet ? &file.hsl.root : data_top(&file, ir->type), ir->type);
    ir->kind = c->diags->error_count == errors ? IR_VALUE : IR_ERROR;
    ir->count = 0;
    ir->value = heap_freeze(&c->sema->vm->heap, value);
    map_free(&file.keys);
    hsl_destroy(&file.hsl);
}

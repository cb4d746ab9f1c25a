/* Reads an event sheet's rows, and gathers its times, places and characters. */
#include "base/file.h"
#include "lang/screenplay/production.h"

/* Far more than any game has; each row becomes a few functions. */
enum { ROW_LIMIT = 100000 };

const TableColumn EVENT_COLUMNS[EVENT_COLUMN_COUNT] = {
    {"time|時間|時間帯|時刻", true},
    {"place|location|場所", true},
    {"character|who|キャラクター|キャラ|人物", true},
    {"condition|条件", true},
    {"scene|シーン", true}};

Span file_span(Production *p, const char *file) {
    return sources_add_cell(p->diags->sources, file, 1, 1, str_from(""));
}

Span cell_span(Production *p, const char *file, const Table *table, const SheetRow *row,
               uint32_t column) {
    return sources_add_cell(p->diags->sources, file, row->line, table->at[column] + 1,
                            table_text(table, row, column));
}

Str enter_cell(Production *p, Span cell) {
    p->source = sources_find(p->diags->sources, cell);
    return p->source->text;
}

bool open_table(Production *p, const char *file, Workbook *book, Table *table) {
    const Project *project = p->names->project;
    Problem problem;
    if (workbook_open(book, path_join(&p->arena, project->folder, file), project->encoding,
                      &problem) &&
        table_find(table, book, table->columns, table->count, &problem))
        return true;
    diag_report(p->diags, E8508, file_span(p, file), "cannot read `%s`: %s", file, problem.text);
    return false;
}

uint32_t column_find(const Column *column, Str name) {
    return (uint32_t)map_get(&column->by_key, name_key(name));
}

static uint32_t column_add(Production *p, Column *column, Str name) {
    if (column_find(column, name)) return column_find(column, name) - 1;
    name = str_from(str_copy(&p->arena, name));
    const char *identifier = identifier_for(&p->arena, sheet_plain(&p->arena, name));
    LIST_ADD(&p->arena, column->variants,
             (Variant){name, .identifier = unique_identifier(p, &column->taken, identifier)});
    map_put(&column->by_key, name_key(name), column->variants.count);
    return column->variants.count - 1;
}

/* Points nowhere if the cell is empty, or holds only a dash to say so. */
static Span filled_cell(Production *p, const Table *table, const SheetRow *row, uint32_t column) {
    Str text = table_text(table, row, column);
    if (!text.size || is_one_of(text, "- ー ― — – なし")) return (Span){0};
    return cell_span(p, p->script->file, table, row, column);
}

static bool check_cells(Production *p, const Table *table, const SheetRow *row) {
    uint32_t errors = p->diags->error_count;
    for (uint32_t column = 0; column < EVENT_COLUMN_COUNT; column++) {
        Str text = table_text(table, row, column);
        const char *problem = table_cell(table, row, column).kind == CELL_ERROR
                                  ? "this cell's formula has no value"
                              : column > EVENT_PLACE || name_key(text) ? NULL
                              : column == EVENT_TIME                   ? "this row has no time"
                                                                       : "this row has no place";
        if (problem)
            diag_report(p->diags, E8508, cell_span(p, p->script->file, table, row, column), "%s",
                        problem);
    }
    return p->diags->error_count == errors;
}

static void read_row(Production *p, const Table *table, const SheetRow *row) {
    Script *sheet = p->script;
    EventRow event = {.number = row->line,
                      .people_cell = filled_cell(p, table, row, EVENT_PEOPLE),
                      .condition_cell = filled_cell(p, table, row, EVENT_CONDITION),
                      .scene_cell = filled_cell(p, table, row, EVENT_SCENE)};
    Str time = table_text(table, row, EVENT_TIME);
    Str place = table_text(table, row, EVENT_PLACE);
    /* A row with only its first cell filled is a heading among the others. */
    bool is_bare =
        !event.people_cell.start && !event.condition_cell.start && !event.scene_cell.start;
    if ((is_bare && (!time.size || !place.size || str_equal(time, place))) ||
        !check_cells(p, table, row))
        return;
    event.time = column_add(p, &sheet->times, time);
    event.place = column_add(p, &sheet->places, place);
    Str people = event.people_cell.start ? enter_cell(p, event.people_cell) : (Str){0};
    while (people.size) {
        Str rest = find_any(people, ",、/&+\n");
        Str name = trim(before(people, rest));
        if (name_key(name)) LIST_ADD(&p->arena, event.people, column_add(p, &sheet->people, name));
        take_character(&rest);
        people = rest;
    }
    LIST_PUSH(sheet->rows, event);
}

void read_event_sheet(Production *p) {
    Script *sheet = p->script;
    Workbook book = {0};
    Table table = {.columns = EVENT_COLUMNS, .count = EVENT_COLUMN_COUNT};
    sheet->is_broken = !open_table(p, sheet->file, &book, &table);
    for (SheetRow *row = NULL; !sheet->is_broken && (row = table_next(&table, row)) != NULL;) {
        read_row(p, &table, row);
        sheet->is_broken = sheet->rows.count > ROW_LIMIT;
        if (sheet->is_broken)
            diag_report(p->diags, E8508, cell_span(p, sheet->file, &table, row, EVENT_TIME),
                        "an event sheet can have at most %d rows", ROW_LIMIT);
    }
    workbook_destroy(&book);
    /* The names sheet can list those that have no events yet. */
    LIST_EACH (term, p->terms) {
        if (!(*term)->row) continue;
        if ((*term)->kind == name_key(str_from("time")))
            column_add(p, &sheet->times, (*term)->name);
        if ((*term)->kind == name_key(str_from("place")))
            column_add(p, &sheet->places, (*term)->name);
    }
    LIST_PUSH(p->enums,
              (Enumeration){"Time", sheet->module, true, .variants = sheet->times.variants});
    LIST_PUSH(p->enums,
              (Enumeration){"Place", sheet->module, true, .variants = sheet->places.variants});
    LIST_PUSH(p->enums,
              (Enumeration){"Person", sheet->module, true, .variants = sheet->people.variants});
}

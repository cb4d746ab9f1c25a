/* The event sheets, as tables to print. */
#include "cli/report/report.h"
#include "lang/screenplay/screenplay.h"

static uint64_t name_key(Report *r, Str name) {
    return hash_bytes(table_name_key(&r->arena, name, false));
}

static void add_row(Report *r, const Table *table, const SheetRow *row, bool is_new_time,
                    const Map *scenes) {
    HTML(r, "<tr%s>", is_new_time ? " class=group" : "");
    for (EventColumn column = 0; column < EVENT_COLUMN_COUNT; column++) {
        Str text = table_text(table, row, column);
        uint32_t scene = column == EVENT_SCENE ? (uint32_t)map_get(scenes, name_key(r, text)) : 0;
        const char *tag = scene ? str_format(&r->arena, "a href=\"scene-%u.html\"", scene)
                          : column == EVENT_CONDITION ? "code"
                                                      : "span";
        HTML(r, "<td>");
        html_element(r, tag, str_copy(&r->arena, text));
    }
    HTML(r, "<td class=\"n faint\">%u\n", row->number);
}

static void add_sheet(Report *r, const char *file, const Map *scenes) {
    const Project *project = &r->game->project;
    Workbook book = {0};
    Table table;
    Problem problem;
    html_element(r, "h2", file);
    if (workbook_open(&book, path_join(&r->arena, project->folder, file), project->encoding,
                      &problem) &&
        table_find(&table, &book, EVENT_COLUMNS, EVENT_COLUMN_COUNT, &problem)) {
        HTML(r,
             "<table class=events><thead><tr><th>Time<th>Place<th>Character<th>Condition<th>Scene"
             "<th class=n>Row<tbody>\n");
        Str time = {0};
        for (SheetRow *row = NULL; (row = table_next(&table, row)) != NULL;) {
            add_row(r, &table, row, !str_equal(time, table_text(&table, row, EVENT_TIME)), scenes);
            time = table_text(&table, row, EVENT_TIME);
        }
        HTML(r, "</table>\n");
    } else {
        html_element(r, "p class=note", problem.text);
    }
    workbook_destroy(&book);
}

/* Only the loader knows which files are event sheets, so it is run again. */
void report_events(Report *r) {
    Sources sources = {0};
    Diagnostics unheard = {.sources = &sources};
    Names names = {.project = &r->game->project, .std_files = STD_FILES, .diags = &unheard};
    StrList files = {0};
    if (names_load(&names) && names.production) files = production_event_files(names.production);
    r->has_events = files.count > 0;
    if (r->has_events) {
        Map scenes = {0};
        for (uint32_t i = 0; i < r->scenes.count; i++)
            map_put(&scenes, name_key(r, str_from(r->scenes.items[i].name)), i + 1);
        page_begin(r, "events.html", "Events");
        LIST_EACH (file, files) add_sheet(r, file->data, &scenes);
        page_end(r, "events.html");
        map_free(&scenes);
    }
    names_destroy(&names);
    diag_destroy(&unheard);
    sources_destroy(&sources);
}

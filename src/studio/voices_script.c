/* A character's recording script, as a workbook and as a page to print. */
#include "formats/xml.h"
#include "studio/rows.h"
#include "studio/voices.h"

typedef struct {
    bool as_html;
    Buffer *out;
} Speller;

static void spell_words(void *context, Str words) {
    Speller *speller = context;
    if (speller->as_html)
        xml_write_text(words, speller->out);
    else
        buffer_add(speller->out, words);
}

static bool is_stressed(Value node) {
    Value effect = value_field(node, 1);
    return value_tag(node) == TEXT_EFFECT && (value_is_some(value_field(effect, EFFECT_EMPHASIS)) ||
                                              value_is_some(value_field(effect, EFFECT_WEIGHT)) ||
                                              value_is_some(value_field(effect, EFFECT_ITALIC)));
}

static void enter_node(void *context, Value node) {
    Speller *speller = context;
    if (speller->as_html && text_is_ruby(node)) buffer_format(speller->out, "<ruby>");
    if (speller->as_html && is_stressed(node)) buffer_format(speller->out, "<em>");
}

static void leave_node(void *context, Value node) {
    Speller *speller = context;
    if (speller->as_html && is_stressed(node)) buffer_format(speller->out, "</em>");
    if (!text_is_ruby(node)) return;
    buffer_format(speller->out, speller->as_html ? "<rt>" : "《");
    /* A list of readings is walked as a text of that many pieces. */
    text_walk(value_field(node, 1), &(TextVisitor){.words = spell_words, .context = speller});
    buffer_format(speller->out, speller->as_html ? "</rt></ruby>" : "》");
}

void voices_spell(Value text, bool as_html, Buffer *out) {
    text_walk(text, &(TextVisitor){spell_words, enter_node, leave_node, &(Speller){as_html, out}});
}

enum { NUMBER, ID, CUE, LINE, FILE_NAME, STATUS, CONTEXT, NOTES, RECORDED_AS, COLUMN_TOTAL };

static const TableColumn COLUMNS[COLUMN_TOTAL] = {
    {"number", false}, {"id", true},       {"cue", false},   {"line", true},        {"file", false},
    {"status", false}, {"context", false}, {"notes", false}, {"recorded as", false}};

static const ColumnSetup SETUPS[COLUMN_TOTAL] = {
    [NUMBER] = {.width = 9},      [ID] = {.width = 12},
    [CUE] = {.width = 44},        [LINE] = {.width = 60},
    [FILE_NAME] = {.width = 26},  [STATUS] = {.width = 13, .alerts = "outdated"},
    [CONTEXT] = {.width = 34},    [NOTES] = {.width = 30, .is_input = true},
    [RECORDED_AS] = {.width = 44}};

static void fill_sheet(Table *table, const Role *role, Sources *sources) {
    RowsDesc desc = {table,           ID,      LINE,
                     STATUS,          CONTEXT, ~(1u << STATUS | 1u << CONTEXT | 1u << NOTES),
                     TAKE_STATE_NAMES};
    table_complete(table);
    for (uint32_t i = 0; i < COLUMN_TOTAL; i++) table_set_up(table, i, SETUPS[i]);
    Map by_id = {0};
    for (SheetRow *row = NULL; (row = table_next(table, row));)
        map_put(&by_id, row_id(table, row, ID), (uint64_t)(row - table->sheet->rows.items) + 1);
    uint32_t *rows = ARENA_ARRAY(&table->book->arena, uint32_t, role->takes.count);
    for (uint32_t i = 0; i < role->takes.count; i++)
        rows[i] = (uint32_t)map_get(&by_id, role->takes.items[i]->text->id);
    rows_arrange(&desc, rows, role->takes.count);
    for (uint32_t i = 0; i < role->takes.count; i++) {
        const Take *take = role->takes.items[i];
        SheetRow *row = &table->sheet->rows.items[rows[i] - 1];
        sheet_set_number(table->book, row, table->at[NUMBER], i + 1);
        table_set(table, row, ID, corpus_id(&table->book->arena, take->text));
        table_set(table, row, CUE, take->cue);
        table_set(table, row, LINE, take->words);
        table_set(table, row, FILE_NAME, str_from(take->file));
        table_set(table, row, RECORDED_AS, take->recorded_words);
        row_set_status(&desc, row, str_from(TAKE_STATE_NAMES[take->state]));
        row_set_context(&desc, row, take->text, sources);
    }
    map_free(&by_id);
}

bool role_write_sheet(const Voices *voices, const Role *role, const char *path, Problem *problem) {
    Workbook book = {0};
    Table table;
    bool is_open = file_kind(path) == FILE_MISSING;
    if (is_open)
        table = table_create(&book, role->stem, COLUMNS, COLUMN_TOTAL);
    else
        is_open = workbook_open(&book, path, NULL, problem) &&
                  table_find(&table, &book, COLUMNS, COLUMN_TOTAL, problem);
    if (is_open) fill_sheet(&table, role, voices->languages->diags->sources);
    bool is_saved = is_open && workbook_save(&book, path, problem);
    workbook_destroy(&book);
    return is_saved;
}

static const char STYLE[] =
    "body{font:11pt/1.5 sans-serif;max-width:50em;margin:2em auto;padding:0 1em;color:#111}"
    "h1{margin:0}h2{font-size:1em;margin:2em 0 0;border-bottom:2px solid;break-after:avoid}"
    "section{display:grid;grid-template-columns:3em 1fr 13em;gap:0 1em;padding:.7em 0;"
    "border-bottom:1px solid #ccc;break-inside:avoid}"
    "p{margin:0;white-space:pre-wrap}small,.cue{color:#555;overflow-wrap:anywhere}"
    ".line{font-size:15pt;line-height:1.9}.recorded .line{color:#777}"
    ".outdated b{background:#ffd98a}@page{margin:15mm}";

static void add_element(Buffer *html, const char *opening, Str text, const char *closing) {
    buffer_add(html, str_from(opening));
    xml_write_text(text, html);
    buffer_add(html, str_from(closing));
}

static void add_take(Buffer *html, const Take *take, uint32_t number) {
    const char *state = TAKE_STATE_NAMES[take->state];
    buffer_format(html, "<section class=\"%s\"><small>%u</small><div>", state, number);
    if (take->cue.size) add_element(html, "<p class=\"cue\" dir=\"auto\">", take->cue, "</p>");
    buffer_format(html, "<p class=\"line\" dir=\"auto\">");
    voices_spell(take->shown, true, html);
    buffer_format(html, "</p>");
    if (take->state == TAKE_OUTDATED)
        add_element(html, "<p class=\"cue\">Recorded as: ", take->recorded_words, "</p>");
    add_element(html, "</div><small>", str_from(take->file), "<br>");
    buffer_format(html, "<b>%s</b></small></section>\n", state);
}

void role_write_page(const Voices *voices, const Role *role, Buffer *html) {
    Str name = role->name.size ? role->name : str_from(role->stem);
    add_element(html, "<!doctype html>\n<html lang=\"", str_from(voices->edition->code), "\">");
    add_element(html, "<meta charset=\"utf-8\"><title>", name, "</title>\n");
    buffer_format(html, "<style>%s</style>\n", STYLE);
    add_element(html, "<h1>", name, "</h1>");
    add_element(html, "<small>", str_from(voices->languages->project->name), "");
    buffer_format(html, ", %u line%s</small>\n", role->takes.count,
                  role->takes.count == 1 ? "" : "s");
    const Sources *sources = voices->languages->diags->sources;
    const char *scene = NULL;
    for (uint32_t i = 0; i < role->takes.count; i++) {
        const Take *take = role->takes.items[i];
        if (take->text->scene != scene)
            add_element(html, "<h2>", str_from(sources_written_name(sources, take->text->scene)),
                        "</h2>\n");
        scene = take->text->scene;
        add_take(html, take, i + 1);
    }
    buffer_format(html, "</html>\n");
}

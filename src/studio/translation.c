#include "studio/translation.h"

#include "base/unicode.h"
#include "studio/rows.h"

#define COLUMNS(id_is_required)                                                                    \
    {                                                                                              \
        {"id", id_is_required}, {"speaker|話者", false}, {"source|原文", true},                    \
            {"translation|target|訳文|翻訳|訳", true}, {"status|状態", false}, {"width", false},   \
            {"limit", false}, {"context", false},                                                  \
            {"notes|note|comment|comments|備考|メモ", false}, {"old source", false}, {             \
            "old translation", false                                                               \
        }                                                                                          \
    }

/* A glossary may have a source and a translation too, so a table with ids comes first. */
static const TableColumn WITH_IDS[COLUMN_COUNT] = COLUMNS(true);
static const TableColumn WITHOUT_IDS[COLUMN_COUNT] = COLUMNS(false);

bool translation_find_table(Translation *t, Problem *problem) {
    return table_find(&t->table, &t->book, WITH_IDS, COLUMN_COUNT, problem) ||
           table_find(&t->table, &t->book, WITHOUT_IDS, COLUMN_COUNT, problem);
}

void translation_create(Translation *t, const char *code) {
    t->table = table_create(&t->book, code, WITH_IDS, COLUMN_COUNT);
}

typedef struct {
    Translation *t;
    Diagnostics *diags;
    /* To rows. The last two have only rows with a translation: by speaker and source, and by source
     * alone where the row has no id and names nobody. */
    Map by_id, translated, anonymous;
    /* By speaker and source, the first row that no text has claimed; each leads to the next. */
    Map spare;
    uint32_t *next_spare;
    bool *is_claimed;
    Buffer template;
} Matcher;

static Str text_at(const Matcher *m, uint32_t row, TranslationColumn column) {
    return table_text(&m->t->table, translation_row(m->t, row), column);
}

static uint64_t key_of_row(const Matcher *m, uint32_t row) {
    return repeat_key(text_at(m, row, COLUMN_SPEAKER), text_at(m, row, COLUMN_SOURCE));
}

static Span cell_span(const Matcher *m, uint32_t number, TranslationColumn column) {
    const SheetRow *row = translation_row(m->t, number);
    if (m->diags->overflowed) return (Span){0};
    return sources_add_cell(m->diags->sources, m->t->name, row->line, m->t->table.at[column] + 1,
                            table_cell(&m->t->table, row, column).text);
}

static void index_id(Matcher *m, uint32_t row, StableId id) {
    uint32_t earlier = (uint32_t)map_get(&m->by_id, id);
    Str mine = text_at(m, row, COLUMN_TRANSLATION);
    Str theirs = earlier ? text_at(m, earlier, COLUMN_TRANSLATION) : str_from("");
    if (!earlier || (mine.size && !theirs.size)) map_put(&m->by_id, id, row);
    if (!mine.size || !theirs.size || str_equal(mine, theirs)) return;
    Diagnostic *diag =
        diag_report(m->diags, E8542, cell_span(m, row, COLUMN_TRANSLATION),
                    "`%.*s` has two different translations", STR_ARG(text_at(m, row, COLUMN_ID)));
    diag_note(diag, cell_span(m, earlier, COLUMN_TRANSLATION), "the other is here");
    diag_help(diag, "delete one of the rows");
}

static void index_rows(Matcher *m) {
    const Table *table = &m->t->table;
    for (SheetRow *row = NULL; (row = table_next(table, row));) {
        uint32_t number = (uint32_t)(row - table->sheet->rows.items) + 1;
        StableId id = row_id(table, row, COLUMN_ID);
        if (id) index_id(m, number, id);
        if (!text_at(m, number, COLUMN_TRANSLATION).size) continue;
        uint64_t key = key_of_row(m, number);
        if (!map_get(&m->translated, key)) map_put(&m->translated, key, number);
        if (!id && !map_get(&m->anonymous, key)) map_put(&m->anonymous, key, number);
    }
}

/* A text without a row of its id takes a spare one with its words: its id has changed, or the
 * sheet was made elsewhere and has none. */
static void claim_rows(Matcher *m) {
    const Corpus *corpus = m->t->corpus;
    const Sheet *sheet = m->t->table.sheet;
    for (uint32_t i = 0; i < corpus->texts.count; i++) {
        uint32_t row = (uint32_t)map_get(&m->by_id, corpus->texts.items[i].id);
        if (!row || m->is_claimed[row]) continue;
        m->t->matches[i].row = row;
        m->is_claimed[row] = true;
    }
    for (uint32_t row = sheet->rows.count; row > sheet->header + 1; row--) {
        if (m->is_claimed[row]) continue;
        m->next_spare[row] = (uint32_t)map_get(&m->spare, key_of_row(m, row));
        map_put(&m->spare, key_of_row(m, row), row);
    }
    for (uint32_t i = 0; i < corpus->texts.count && m->spare.count; i++) {
        const CorpusText *text = &corpus->texts.items[i];
        uint64_t keys[] = {repeat_key(text->speaker, text->source),
                           repeat_key(str_from(""), text->source)};
        for (size_t k = 0; k < COUNT_OF(keys) && !m->t->matches[i].row; k++) {
            uint32_t row = (uint32_t)map_get(&m->spare, keys[k]);
            if (!row || m->is_claimed[row] || (k && text_at(m, row, COLUMN_ID).size)) continue;
            m->t->matches[i].row = row;
            m->is_claimed[row] = true;
            if (m->next_spare[row]) map_put(&m->spare, keys[k], m->next_spare[row]);
        }
    }
}

/* A refresh marks a row stale. The translator clears that by changing the translation, or by
 * taking the word out of the status. */
static bool is_marked_stale(const Matcher *m, uint32_t row) {
    return status_has(text_at(m, row, COLUMN_STATUS), "stale") &&
           (!text_at(m, row, COLUMN_OLD_TRANSLATION).size ||
            str_equal(text_at(m, row, COLUMN_OLD_TRANSLATION),
                      text_at(m, row, COLUMN_TRANSLATION)));
}

static void find_donor(Matcher *m, const CorpusText *text, Match *match) {
    if (match->row && text_at(m, match->row, COLUMN_TRANSLATION).size) match->donor = match->row;
    if (!match->donor)
        match->donor = (uint32_t)map_get(&m->translated, repeat_key(text->speaker, text->source));
    /* A repeat that has been edited keeps what it had. */
    if (!match->donor && match->row)
        match->donor = (uint32_t)map_get(&m->translated, key_of_row(m, match->row));
    if (!match->donor)
        match->donor = (uint32_t)map_get(&m->anonymous, repeat_key(str_from(""), text->source));
    if (!match->donor) return;
    bool is_marked = is_marked_stale(m, match->donor);
    match->old_source = text_at(m, match->donor, is_marked ? COLUMN_OLD_SOURCE : COLUMN_SOURCE);
    Arena *arena = &m->t->book.arena;
    match->is_stale = !str_equal(match->old_source, text->source) &&
                      strcmp(unicode_compose(arena, match->old_source),
                             unicode_compose(arena, text->source)) != 0;
}

static void compile_match(Matcher *m, const CorpusText *text, Match *match) {
    Arena *arena = &m->t->book.arena;
    SheetCell cell =
        table_cell(&m->t->table, translation_row(m->t, match->donor), COLUMN_TRANSLATION);
    Str markup = text->is_padded ? cell.text : unicode_trim(cell.text);
    size_t skipped = (size_t)(markup.data - cell.text.data);
    if (markup.data[markup.size]) markup.data = str_copy(arena, markup);
    MarkupError error = {0, markup.size, "this cell holds a formula that has no value",
                         "to begin a translation with `=`, `+` or `-`, type an apostrophe first"};
    m->template.size = 0;
    if (cell.kind != CELL_ERROR &&
        markup_compile(markup, &text->legend, &m->template, arena, &error)) {
        match->template =
            (Str){arena_copy(arena, m->template.data, m->template.size), m->template.size};
        return;
    }
    match->error = error.message;
    /* A repeat's fault is told once, at the row that it comes from. */
    if (match->donor != match->row && m->is_claimed[match->donor] && !match->is_stale) return;
    Span span = cell_span(m, match->donor, COLUMN_TRANSLATION);
    if (span.start)
        span = (Span){span.start + (uint32_t)(skipped + error.start),
                      span.start + (uint32_t)(skipped + error.end)};
    /* A writer's edit must not break the build. */
    Diagnostic *diag =
        match->is_stale
            ? diag_report(m->diags, W8544, span,
                          "the source has changed, and is shown instead of this: %s", error.message)
            : diag_report(m->diags, E8541, span, "%s", error.message);
    if (error.help) diag_help(diag, "%s", error.help);
    if (!text->is_std) diag_note(diag, text->span, "this is the source");
}

static void report_stale(Matcher *m) {
    const Corpus *corpus = m->t->corpus;
    uint32_t count = 0, first = 0;
    for (uint32_t i = 0; i < corpus->texts.count; i++) {
        if (m->t->matches[i].is_stale && !m->t->matches[i].error && !count++) first = i;
    }
    if (!count) return;
    Diagnostic *diag =
        diag_report(m->diags, W8543, cell_span(m, m->t->matches[first].donor, COLUMN_TRANSLATION),
                    "this translation is stale: its source has changed");
    diag_note(diag, corpus->texts.items[first].span, "this is the source now");
    if (count > 1) diag_note(diag, (Span){0}, "%u translations in this file are stale", count);
    diag_help(diag, "`butai translate` marks each; revise it, or delete `stale` from its status");
}

void translation_match(Translation *t, Diagnostics *diags) {
    uint32_t rows = t->table.sheet->rows.count + 1;
    Matcher m = {t, diags, .next_spare = NEW_ARRAY(uint32_t, rows),
                 .is_claimed = NEW_ARRAY(bool, rows)};
    t->matches = ARENA_ARRAY(&t->book.arena, Match, t->corpus->texts.count);
    index_rows(&m);
    claim_rows(&m);
    for (uint32_t i = 0; i < t->corpus->texts.count; i++) {
        find_donor(&m, &t->corpus->texts.items[i], &t->matches[i]);
        if (t->matches[i].donor) compile_match(&m, &t->corpus->texts.items[i], &t->matches[i]);
    }
    report_stale(&m);
    map_free(&m.by_id);
    map_free(&m.translated);
    map_free(&m.anonymous);
    map_free(&m.spare);
    memory_free(m.next_spare);
    memory_free(m.is_claimed);
    buffer_free(&m.template);
}

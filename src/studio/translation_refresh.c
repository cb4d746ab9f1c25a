/* Writes today's script into a translator's sheet. */
#include <math.h>

#include "studio/rows.h"
#include "studio/translation.h"

static const char *const MARKS[] = {"new",       "translated", "stale", "repeat of ",
                                    "overflows", "error: ",    NULL};

static const ColumnSetup SETUPS[COLUMN_COUNT] = {
    [COLUMN_ID] = {.width = 12},
    [COLUMN_SPEAKER] = {.width = 12},
    [COLUMN_SOURCE] = {.width = 56},
    [COLUMN_TRANSLATION] = {.width = 56, .is_input = true},
    [COLUMN_STATUS] = {.width = 14, .alerts = "stale|error|overflows"},
    [COLUMN_WIDTH] = {.width = 8},
    [COLUMN_LIMIT] = {.width = 8},
    [COLUMN_CONTEXT] = {.width = 36},
    [COLUMN_NOTES] = {.width = 30, .is_input = true},
    [COLUMN_OLD_SOURCE] = {.width = 40},
    [COLUMN_OLD_TRANSLATION] = {.width = 40},
};

/* A text that gets a row. */
typedef struct {
    const CorpusText *text;
    const Match *match;
    const Extent *extent;
    Str translation; /* Its donor's, taken before any row changes. */
    uint64_t key;
} Item;

typedef struct {
    RowsDesc desc;
    LIST(Item) items;
    Map first,
        holder; /* By repeat_key: the first item, and the first whose row has a translation. */
    Tally tally;
    Buffer status;
} Refresh;

static bool has_own_translation(const Item *item) {
    return item->match->donor && item->match->donor == item->match->row;
}

/* A blank row takes the first translation of the same words. If that is not the one which it has
 * now, because the row that held it has changed or gone, it gets a copy. Returns the item that it
 * is a repeat of, or NULL. */
static const Item *settle_repeat(Refresh *r, const Item *item, SheetRow *row) {
    const Item *holder = map_get_pointer(&r->holder, item->key);
    const Item *first = map_get_pointer(&r->first, item->key);
    if (!first) map_put_pointer(&r->first, item->key, item);
    if (!item->match->donor || has_own_translation(item)) return item->match->donor ? NULL : first;
    if (holder && str_equal(holder->translation, item->translation) &&
        holder->match->is_stale == item->match->is_stale)
        return holder;
    table_set(r->desc.table, row, COLUMN_TRANSLATION, item->translation);
    if (!holder || item < holder) map_put_pointer(&r->holder, item->key, item);
    return NULL;
}

static void write_status(Refresh *r, const Item *item, const Item *original, SheetRow *row) {
    const Match *match = item->match;
    bool overflows = match->template.size && item->extent->overflows;
    r->status.size = 0;
    if (original)
        buffer_format(&r->status, "repeat of %s",
                      corpus_id(&r->desc.table->book->arena, original->text).data);
    else
        buffer_format(&r->status, "%s",
                      match->is_stale ? "stale"
                      : match->donor  ? "translated"
                                      : "new");
    if (overflows) buffer_format(&r->status, "; overflows");
    if (match->error && !original) {
        size_t start = r->status.size + 1;
        buffer_format(&r->status, "; error: %s", match->error);
        for (char *c = r->status.data + start; (c = strchr(c, ';')) != NULL;) *c = ',';
    }
    row_set_status(&r->desc, row, buffer_str(&r->status));
    r->tally.repeats += original != NULL;
    r->tally.overflowing += overflows;
    if (original) return;
    r->tally.total++;
    r->tally.translated += match->donor != 0;
    r->tally.stale += match->is_stale;
    r->tally.faulty += match->error != NULL;
}

static void set_pixels(Table *table, SheetRow *row, TranslationColumn column, float pixels) {
    if (pixels > 0)
        sheet_set_number(table->book, row, table->at[column], lroundf(pixels));
    else
        table_set(table, row, column, str_from(""));
}

static void write_row(Refresh *r, const Item *item, SheetRow *row, Sources *sources) {
    Table *table = r->desc.table;
    const Item *original = settle_repeat(r, item, row);
    bool is_stale = item->match->is_stale && !original;
    table_set(table, row, COLUMN_ID, corpus_id(&table->book->arena, item->text));
    table_set(table, row, COLUMN_SPEAKER, item->text->speaker);
    table_set(table, row, COLUMN_SOURCE, item->text->source);
    table_set(table, row, COLUMN_OLD_SOURCE, is_stale ? item->match->old_source : str_from(""));
    table_set(table, row, COLUMN_OLD_TRANSLATION, is_stale ? item->translation : str_from(""));
    set_pixels(table, row, COLUMN_WIDTH, item->match->template.size ? item->extent->width : 0);
    set_pixels(table, row, COLUMN_LIMIT, item->extent->limit);
    row_set_context(&r->desc, row, item->text, sources);
    write_status(r, item, original, row);
}

Tally translation_refresh(Translation *t, Sources *sources, const bool *is_wanted,
                          const Extent *extents) {
    Table *table = &t->table;
    uint32_t written_by_people =
        1u << COLUMN_TRANSLATION | 1u << COLUMN_STATUS | 1u << COLUMN_CONTEXT | 1u << COLUMN_NOTES;
    Refresh r = {.desc = {table, COLUMN_ID, COLUMN_SOURCE, COLUMN_STATUS, COLUMN_CONTEXT,
                          ~written_by_people, MARKS}};
    table_complete(table);
    for (uint32_t i = 0; i < COLUMN_COUNT; i++) table_set_up(table, i, SETUPS[i]);
    IndexList rows = {0};
    for (uint32_t i = 0; i < t->corpus->texts.count; i++) {
        const CorpusText *text = &t->corpus->texts.items[i];
        const Match *match = &t->matches[i];
        if (!is_wanted[i]) continue;
        Str translation =
            match->donor
                ? table_cell(table, translation_row(t, match->donor), COLUMN_TRANSLATION).text
                : str_from("");
        LIST_PUSH(r.items, (Item){text, match, &extents[i], translation,
                                  repeat_key(text->speaker, text->source)});
        LIST_PUSH(rows, match->row);
    }
    LIST_EACH (item, r.items) {
        if (has_own_translation(item) && !map_get(&r.holder, item->key))
            map_put_pointer(&r.holder, item->key, item);
    }
    r.tally.unused = rows_arrange(&r.desc, rows.items, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        write_row(&r, &r.items.items[i], translation_row(t, rows.items[i]), sources);
    LIST_FREE(rows);
    LIST_FREE(r.items);
    map_free(&r.first);
    map_free(&r.holder);
    buffer_free(&r.status);
    return r.tally;
}

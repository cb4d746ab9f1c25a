#include "studio/rows.h"

#include "base/fields.h"
#include "base/unicode.h"

StableId row_id(const Table *table, const SheetRow *row, uint32_t column) {
    Str text = table_text(table, row, column);
    return stable_id_parse(text.size > STABLE_ID_LENGTH ? sheet_plain(&table->book->arena, text)
                                                        : text);
}

static bool is_mark(Str part, const char *mark) {
    size_t size = strlen(mark);
    if (mark[size - 1] == ' ' ? part.size < size : part.size != size) return false;
    for (size_t i = 0; i < size; i++) {
        if ((part.data[i] | 32) != (mark[i] | 32)) return false;
    }
    return true;
}

bool status_has(Str status, const char *mark) {
    while (status.size) {
        if (is_mark(unicode_trim(str_take_field(&status, ';')), mark)) return true;
    }
    return false;
}

void row_set_status(const RowsDesc *desc, SheetRow *row, Str marks) {
    Buffer status = {0};
    buffer_add(&status, marks);
    for (Str rest = table_text(desc->table, row, desc->status); rest.size;) {
        Str part = unicode_trim(str_take_field(&rest, ';'));
        const char *const *mark = desc->marks;
        while (*mark && !is_mark(part, *mark)) mark++;
        if (*mark || !part.size || is_mark(part, "unused")) continue;
        buffer_format(&status, "%s%.*s", status.size ? "; " : "", STR_ARG(part));
    }
    table_set(desc->table, row, desc->status, buffer_str(&status));
    buffer_free(&status);
}

void row_set_context(const RowsDesc *desc, SheetRow *row, const CorpusText *text,
                     Sources *sources) {
    static const char *const ROLES[] = {[CATALOG_LINE] = "",
                                        [CATALOG_HISTORY] = "backlog, ",
                                        [CATALOG_ARM] = "choice, ",
                                        [CATALOG_NAME] = "name, ",
                                        [CATALOG_UI] = "other text, "};
    Str added = table_text(desc->table, row, desc->context);
    const char *end = added.size && *added.data == '[' ? memchr(added.data, ']', added.size) : NULL;
    if (end) added = unicode_trim((Str){end + 1, added.size - (size_t)(end + 1 - added.data)});
    Location place = sources_locate(sources, text->span);
    Buffer context = {0};
    if (text->is_std)
        buffer_format(&context, "[standard menus]");
    else
        buffer_format(&context, "[%s%s, %s:%u]", ROLES[text->kind],
                      sources_written_name(sources, text->scene), place.file, place.line);
    for (char *c = context.data; (c = strchr(c, ']')) != NULL && c[1];) *c = ')';
    if (added.size) buffer_format(&context, " %.*s", STR_ARG(added));
    table_set(desc->table, row, desc->context, buffer_str(&context));
    buffer_free(&context);
}

static bool has_writing(const RowsDesc *desc, const SheetRow *row, uint32_t ignored) {
    const Table *table = desc->table;
    for (uint32_t i = 0; i < row->cells.count; i++) {
        Str text = unicode_trim(sheet_cell(row, i).text);
        for (uint32_t k = 0; k < table->count && text.size; k++) {
            if (table->at[k] == i && ignored >> k & 1) text.size = 0;
        }
        /* Or a context, to which nothing has been added. */
        bool is_context = text.size && table->at[desc->context] == i && *text.data == '[' &&
                          memchr(text.data, ']', text.size) == text.data + text.size - 1;
        if (text.size && !is_context) return true;
    }
    return row->has_note;
}

typedef enum { FATE_DROPPED, FATE_CLAIMED, FATE_REMARK, FATE_UNUSED } Fate;

static Fate fate_of_unclaimed(const RowsDesc *desc, SheetRow *row) {
    const Table *table = desc->table;
    bool has_id = row_id(table, row, desc->id);
    bool is_pair = table_text(table, row, desc->words).size && table_is_entry(table, row) &&
                   has_writing(desc, row, desc->generated);
    if (!has_id && !is_pair) return has_writing(desc, row, 0) ? FATE_REMARK : FATE_DROPPED;
    SheetRow bare = *row;
    bare.cells.items =
        arena_copy(&table->book->arena, row->cells.items, row->cells.count * sizeof(SheetCell));
    bare.cells.capacity = bare.cells.count;
    row_set_status(desc, &bare, str_from(""));
    return has_writing(desc, &bare, desc->generated) ? FATE_UNUSED : FATE_DROPPED;
}

uint32_t rows_arrange(const RowsDesc *desc, uint32_t *rows, uint32_t count) {
    Sheet *sheet = desc->table->sheet;
    Arena *arena = &desc->table->book->arena;
    Sheet old = *sheet;
    Fate *fates = ARENA_ARRAY(arena, Fate, old.rows.count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i]) fates[rows[i] - 1] = FATE_CLAIMED;
    }
    for (uint32_t i = 0; i < old.rows.count; i++) {
        if (!fates[i])
            fates[i] = i <= old.header ? FATE_REMARK : fate_of_unclaimed(desc, &old.rows.items[i]);
    }
    sheet->rows = (__typeof__(sheet->rows)){0};
    LIST_RESERVE_IN(arena, sheet->rows, old.rows.count + count);
    /* Each pass adds one row, but for the first, and then the remarks that followed it. */
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t after = i ? rows[i - 1] : 0;
        if (i) {
            LIST_ADD(arena, sheet->rows, after ? old.rows.items[after - 1] : (SheetRow){0});
            LIST_RESERVE_IN(arena, LIST_LAST(sheet->rows).cells, desc->table->count);
            rows[i - 1] = sheet->rows.count;
            if (!after) continue;
        }
        for (; after < old.rows.count && fates[after] != FATE_CLAIMED; after++) {
            if (fates[after] == FATE_REMARK) LIST_ADD(arena, sheet->rows, old.rows.items[after]);
        }
    }
    uint32_t unused = 0;
    for (uint32_t i = 0; i < old.rows.count; i++) {
        if (fates[i] != FATE_UNUSED) continue;
        LIST_ADD(arena, sheet->rows, old.rows.items[i]);
        /* Should the line come back, its translation is as stale as it was. */
        bool is_stale =
            status_has(table_text(desc->table, &old.rows.items[i], desc->status), "stale");
        row_set_status(desc, &LIST_LAST(sheet->rows),
                       str_from(is_stale ? "unused; stale" : "unused"));
        unused++;
    }
    return unused;
}

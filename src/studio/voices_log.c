/* butai.voices: a CSV file that remembers what each recording says. A recording that is new, by
 * its checksum, says what the last scripts said, since those are what the actor read. */
#include "formats/sound.h"
#include "studio/rows.h"
#include "studio/voices.h"

#define HEADING "butai-voices 1"

enum { LANGUAGE, ID, CHECKSUM, RECORDED, ISSUED, COLUMN_TOTAL };

/* `language` is empty for the script's own, and `issued` while it is the same as `recorded`. */
static const TableColumn COLUMNS[COLUMN_TOTAL] = {
    {"language", true}, {"id", true}, {"checksum", true}, {"recorded", true}, {"issued", true}};

static bool open_log(Table *table, Workbook *book, const char *path, Problem *problem) {
    if (file_kind(path) == FILE_MISSING)
        workbook_read(book, str_from(HEADING "\nlanguage,id,checksum,recorded,issued\n"), NULL,
                      problem);
    else if (!workbook_open(book, path, NULL, problem))
        return false;
    return table_find(table, book, COLUMNS, COLUMN_TOTAL, problem) &&
           (str_is(sheet_cell(table->sheet->rows.items, 0).text, HEADING) ||
            problem_set(problem, "it does not begin with `" HEADING "`"));
}

static bool is_accepted(const NameList *accepted, const Take *take) {
    LIST_EACH (id, *accepted) {
        if (stable_id_parse(str_from(*id)) == take->text->id) return true;
    }
    return false;
}

static void date_take(Table *table, SheetRow *row, Take *take, Str checksum, bool is_vouched_for) {
    Str recorded = table_cell(table, row, RECORDED).text;
    Str issued = table_cell(table, row, ISSUED).text;
    if (checksum.size && !str_equal(checksum, table_text(table, row, CHECKSUM))) {
        if (issued.size) recorded = issued;
        table_set(table, row, CHECKSUM, checksum);
    }
    if (checksum.size && (!recorded.size || is_vouched_for)) recorded = take->words;
    bool is_current = str_equal(recorded, take->words);
    table_set(table, row, RECORDED, recorded);
    table_set(table, row, ISSUED, is_current ? str_from("") : take->words);
    if (!checksum.size || is_current) return;
    take->state = TAKE_OUTDATED;
    take->recorded_words = recorded;
}

static void date_takes(Voices *voices, Table *table, const NameList *accepted) {
    Languages *languages = voices->languages;
    Arena *arena = &languages->arena;
    Str language =
        str_from(voices->edition == languages->editions.items ? "" : voices->edition->code);
    const char *root = path_join(arena, languages->project->folder, languages->project->assets);
    Map rows = {0};
    Buffer sound = {0};
    for (SheetRow *row = NULL; (row = table_next(table, row));) {
        if (str_equal(table_text(table, row, LANGUAGE), language))
            map_put(&rows, row_id(table, row, ID), (uint64_t)(row - table->sheet->rows.items) + 1);
    }
    LIST_EACH (take, voices->takes) {
        if (take->state == TAKE_UNTRANSLATED) continue;
        uint64_t number = map_get(&rows, take->text->id);
        SheetRow *row = number ? &table->sheet->rows.items[number - 1]
                               : sheet_add_row(table->book, table->sheet);
        table_set(table, row, LANGUAGE, language);
        table_set(table, row, ID, corpus_id(arena, take->text));
        bool is_read = take->has_file && !take->is_shared &&
                       !file_read(path_join(arena, root, take->file), SOUND_FILE_LIMIT, &sound);
        const char *checksum =
            is_read
                ? str_format(arena, "x%016llx", (unsigned long long)hash_bytes(buffer_str(&sound)))
                : "";
        date_take(table, row, take, str_from(checksum), is_accepted(accepted, take));
        if (take->state == TAKE_OUTDATED)
            take->recorded_words.data = str_copy(arena, take->recorded_words);
    }
    buffer_free(&sound);
    map_free(&rows);
}

bool voices_date(Voices *voices, const NameList *accepted, Problem *problem) {
    const char *path =
        path_join(&voices->languages->arena, voices->languages->project->folder, VOICE_LOG_NAME);
    Workbook book = {0};
    Table table;
    Buffer bytes = {0};
    bool is_open = open_log(&table, &book, path, problem);
    if (is_open) date_takes(voices, &table, accepted);
    bool is_written = is_open && workbook_write(&book, SHEET_CSV, &bytes, problem);
    const char *failure = is_written ? file_replace(path, buffer_str(&bytes)) : NULL;
    buffer_free(&bytes);
    workbook_destroy(&book);
    return failure ? problem_set(problem, "%s", failure) : is_written;
}

/* References such as `$C12`, alone and within formulas. */
#include "base/ascii.h"
#include "formats/xlsx.h"

typedef struct {
    CellPlace place;
    bool fixes_column, fixes_row;
} Reference;

/* Returns the end of the reference, or NULL if `text` does not begin with one. */
static const char *scan(const char *text, Reference *reference) {
    uint32_t column = 0;
    uint32_t row = 0;
    reference->fixes_column = *text == '$';
    for (text += *text == '$'; ascii_is_upper(*text) && column <= SHEET_COLUMN_LIMIT; text++)
        column = column * 26 + (uint32_t)(*text - 'A') + 1;
    reference->fixes_row = *text == '$';
    for (text += *text == '$'; ascii_is_digit(*text) && row <= SHEET_ROW_LIMIT; text++)
        row = row * 10 + (uint32_t)(*text - '0');
    reference->place = (CellPlace){column - 1, row - 1};
    return column - 1 < SHEET_COLUMN_LIMIT && row - 1 < SHEET_ROW_LIMIT ? text : NULL;
}

bool reference_parse(const char *text, CellPlace *first, CellPlace *last) {
    Reference reference;
    if (!text || !(text = scan(text, &reference))) return false;
    *first = reference.place;
    if (*text == ':' && !(text = scan(text + 1, &reference))) return false;
    *last = reference.place;
    return !*text;
}

static uint32_t clamp(int64_t index, uint32_t limit) {
    return (uint32_t)MIN(MAX(index, 0), limit - 1);
}

static void write_moved(Reference reference, const Movement *movement, bool is_foreign,
                        Buffer *out) {
    int64_t column = reference.place.column + (reference.fixes_column ? 0 : movement->columns);
    int64_t row = reference.place.row + (reference.fixes_row ? 0 : movement->rows);
    const IndexList *map = movement->row_map;
    if (map && !is_foreign && row < SHEET_ROW_LIMIT - 1)
        row = row < map->count ? map->items[row] : row - (map->count - 1) + LIST_LAST(*map);
    buffer_format(out, "%s%s%s%u", reference.fixes_column ? "$" : "",
                  sheet_cell_name(clamp(column, SHEET_COLUMN_LIMIT), 0).text,
                  reference.fixes_row ? "$" : "", clamp(row, SHEET_ROW_LIMIT) + 1);
}

static bool is_word_part(char c) {
    return (c & 0x80) || ascii_is_digit(c) || ascii_is_letter(c) || c == '_' || c == '.' ||
           c == '$';
}

const char *reference_move(Arena *arena, const char *formula, const Movement *movement) {
    Buffer out = {0};
    bool is_foreign = false; /* After `Sheet!`, and until its range ends. */
    for (const char *at = formula, *end; *at; at = end) {
        end = at + 1;
        if (*at == '"' || *at == '\'' || *at == '[') {
            end += strcspn(end, *at == '[' ? "]" : (const char[]){*at, '\0'});
            end += *end != '\0';
        } else if (is_word_part(*at)) {
            while (is_word_part(*end)) end++;
            Reference reference;
            if (scan(at, &reference) == end && *end != '(' && *end != '!') {
                write_moved(reference, movement, is_foreign, &out);
                continue;
            }
        } else if (*at != ':') {
            is_foreign = *at == '!';
        }
        buffer_add(&out, (Str){at, (size_t)(end - at)});
    }
    return buffer_finish(&out, arena);
}

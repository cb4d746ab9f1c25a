#include "field/map_sheet.h"

#include <stdlib.h>

#include "base/ascii.h"
#include "base/folder.h"
#include "base/unicode.h"
#include "field/shapes.h"
#include "formats/sheet_table.h"

/* clang-format off */
typedef enum {
    COLUMN_SHAPE, COLUMN_NAME, COLUMN_TEXTURE, COLUMN_TOP, COLUMN_SPAN, COLUMN_WALK,
    COLUMN_X, COLUMN_Y, COLUMN_Z, COLUMN_WIDTH, COLUMN_HEIGHT, COLUMN_DEPTH,
    COLUMN_ROTATION, COLUMN_STEPS, COLUMN_CORNERS, COLUMN_COUNT = COLUMN_CORNERS + 12,
} Column;

static const TableColumn COLUMNS[COLUMN_COUNT] = {
    {"shape|kind|形", false}, {"name|名前", false}, {"texture|テクスチャ", true}, {"top", false},
    {"span", false}, {"walk|通行", false}, {"x", false}, {"y", false}, {"z", false},
    {"width|幅", false}, {"height|高さ", false}, {"depth|奥行き", false},
    {"rotation|回転", false}, {"steps|段数", false},
    {"x1", false}, {"y1", false}, {"z1", false}, {"x2", false}, {"y2", false}, {"z2", false},
    {"x3", false}, {"y3", false}, {"z3", false}, {"x4", false}, {"y4", false}, {"z4", false},
};

/* The solids in the order of SolidKind, a tile, then the places in the order of PlaceKind. */
static const char *const SHAPES[] = {
    "ground", "box", "stairs", "slope", "roof", "tile", "spot", "area", "sprite", NULL};
enum { SHAPE_TILE = SOLID_ROOF + 1, FIRST_PLACE };

/* In pairs, so that a word's place is even for yes. The last is neither. */
static const char *const FOOTINGS[] = {
    "yes", "no", "true", "false", "1", "0", "y", "n", "○", "×", "through", NULL};
/* clang-format on */

#define NARROWEST 0.001
#define STAIR_RISE 0.25

typedef struct {
    const MapSheetDesc *desc;
    const Table *table;
    const SheetRow *row;
    Mason mason;
    Map textures;     /* From a cell's text to the texture plus one. */
    Map by_file;      /* The same from what it names. */
    IndexList places; /* The row of each. */
    bool row_has_failed, has_failed, is_full;
    Arena arena;
} Reader;

static bool is_plain_ink(char c) {
    return c > ' ' && c <= '~';
}

/* Trimmed. Few cells need it, and it is slow for millions. */
static inline Str cell_text(const Reader *r, Column column) {
    Str text = table_cell(r->table, r->row, column).text;
    bool is_bare =
        !text.size || (is_plain_ink(text.data[0]) && is_plain_ink(text.data[text.size - 1]));
    return is_bare ? text : unicode_trim(text);
}

static Span span_at(Reader *r, uint32_t row, Column column, Str text) {
    uint32_t at = r->table->at[column];
    return sources_add_cell(r->desc->diags->sources,
                            path_join(&r->arena, r->desc->shown_root, r->desc->path), row,
                            at == TABLE_ABSENT ? 1 : at + 1, text);
}

static PRINTF_LIKE(4, 5) Diagnostic *refuse(Reader *r, DiagCode code, Column column,
                                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *words = str_vformat(&r->arena, format, arguments);
    va_end(arguments);
    r->row_has_failed = r->has_failed = true;
    const char *names = COLUMNS[column].names;
    return diag_report(
        r->desc->diags, code, span_at(r, r->row->number, column, cell_text(r, column)),
        "row %u, column `%.*s`: %s", r->row->number, (int)strcspn(names, "|"), names, words);
}

/* Nearly every cell is like this, and one division then gives what strtod would. */
static bool parse_simple(Str text, double *number) {
    uint64_t digits = 0, scale = 0;
    size_t first = text.data[0] == '-';
    for (size_t i = first; i < text.size; i++) {
        char c = text.data[i];
        if (c == '.' && !scale && i > first) {
            scale = 1;
        } else if (ascii_is_digit(c) && i < 15) {
            digits = digits * 10 + (uint64_t)(c - '0');
            scale *= 10;
        } else {
            return false;
        }
    }
    *number = (first ? -1 : 1) * (double)digits / (double)MAX(scale, 1);
    return text.size > first;
}

static bool parse_number(Reader *r, Str text, double *number) {
    if (parse_simple(text, number)) return true;
    char *plain = str_copy(&r->arena, sheet_plain(&r->arena, text)), *end;
    if (str_starts_with(str_from(plain), "−")) *(plain += strlen("−") - 1) = '-';
    /* Spreadsheets part cells with semicolons where the comma is the decimal mark. */
    char *comma = r->table->book->delimiter == ';' ? strchr(plain, ',') : NULL;
    if (comma) *comma = '.';
    *number = strtod(plain, &end);
    return end != plain && !*end && !plain[strspn(plain, "0123456789+-.eE")];
}

/* `fallback` is for an empty cell; NAN if there must be a number. */
static double read_number(Reader *r, Column column, double fallback) {
    Str text = cell_text(r, column);
    double number = fallback;
    if (!text.size && isnan(fallback))
        refuse(r, E8401, column, "a number is missing");
    else if (text.size && !parse_number(r, text, &number))
        refuse(r, E8401, column, "`%.*s` is not a number", STR_ARG(text));
    else if (fabs(number) > MAP_EXTENT / 2.0)
        refuse(r, E8401, column, "a number can be at most %d either way", MAP_EXTENT / 2);
    else
        return number;
    return 1;
}

static double read_length(Reader *r, Column column, double fallback) {
    double length = read_number(r, column, fallback);
    if (length < NARROWEST) refuse(r, E8403, column, "the shape has no area; this must be above 0");
    return length;
}

static Vec3 read_point(Reader *r, Column first, double fallback_y) {
    Vec3 point = {.x = read_number(r, first, NAN)};
    point.y = read_number(r, first + 1, fallback_y);
    point.z = read_number(r, first + 2, NAN);
    return point;
}

static uint32_t read_word(Reader *r, Column column, const char *const *words, uint32_t fallback,
                          const char *choices) {
    Str text = cell_text(r, column);
    if (!text.size) return fallback;
    for (int is_folded = 0; is_folded < 2; is_folded++) {
        for (uint32_t i = 0; words[i]; i++) {
            if (str_is(text, words[i])) return i;
        }
        text = str_from(unicode_fold(&r->arena, sheet_plain(&r->arena, text)));
    }
    refuse(r, E8400, column, "`%.*s` is not %s", STR_ARG(cell_text(r, column)), choices);
    return fallback;
}

/* Beside the sheet, or else from the root. The extension may be left out. */
static const char *find_image(Reader *r, Str name) {
    static const char *const ENDINGS[] = {"", ".png", ".webp", ".jpg", ".jpeg"};
    Arena *arena = &r->arena;
    const char *root = r->desc->root, *folders[] = {path_parent(arena, r->desc->path), ""};
    for (size_t i = 0; i < 2 * COUNT_OF(ENDINGS) && !path_is_absolute(name); i++) {
        const char *file = str_format(arena, "%.*s%s", STR_ARG(name), ENDINGS[i / 2]);
        const char *path = path_normalize(arena, str_from(path_join(arena, folders[i % 2], file)));
        path = path ? folder_find(arena, root, path) : NULL;
        const char *full = path ? path_join(arena, root, path) : NULL;
        if (full && file_kind(full) == FILE_REGULAR && folder_holds(arena, root, full)) return path;
    }
    return NULL;
}

static const char *find_texture(Reader *r, Column column) {
    Str text = cell_text(r, column);
    const char *folded = unicode_fold(&r->arena, text);
    if (strcmp(folded, "none") == 0) return "";
    if (text.size == 7 && *folded == '#' && strspn(folded + 1, "0123456789abcdef") == 6)
        return folded;
    const char *path = text.size ? find_image(r, text) : NULL;
    if (path) return path;
    Diagnostic *diag = text.size
                           ? refuse(r, E8402, column, "there is no texture `%.*s`", STR_ARG(text))
                           : refuse(r, E8402, column, "a texture is missing");
    NearMiss search = {.word = text};
    NameList names = file_list(
        &r->arena, path_join(&r->arena, r->desc->root, path_parent(&r->arena, r->desc->path)));
    LIST_EACH (name, names) near_miss_offer(&search, str_from(*name));
    if (search.best.data)
        diag_help(diag, "did you mean `%.*s`?", STR_ARG(search.best));
    else
        diag_help(diag, "name an image beside the sheet, a colour such as `#80a040`, or `none`");
    return "";
}

/* One that is unknown is reported only where it is first named. */
static uint16_t read_texture(Reader *r, Column column) {
    FieldMap *map = r->mason.map;
    uint64_t key = hash_bytes(cell_text(r, column)), known = map_get(&r->textures, key);
    if (known) return (uint16_t)(known - 1);
    Str file = str_from(find_texture(r, column));
    known = map_get(&r->by_file, hash_bytes(file));
    if (!known && map->textures.count == MAP_TEXTURE_LIMIT) {
        refuse(r, E8404, column, "a map can have %d textures", MAP_TEXTURE_LIMIT);
        r->is_full = true;
        return 0;
    }
    if (!known) {
        LIST_PUSH(map->textures, str_from(str_copy(&map->arena, file)));
        map_put(&r->by_file, hash_bytes(file), known = map->textures.count);
    }
    map_put(&r->textures, key, known);
    return (uint16_t)(known - 1);
}

static void read_brush(Reader *r, double span) {
    uint32_t word = read_word(r, COLUMN_WALK, FOOTINGS, 0, "`yes`, `no` or `through`");
    r->mason.brush.footing = FOOTINGS[word + 1] ? (Footing)(word % 2) : FOOTING_THROUGH;
    r->mason.brush.texture = read_texture(r, COLUMN_TEXTURE);
    span = r->mason.brush.span = read_number(r, COLUMN_SPAN, span);
    if (span != 0 && span < NARROWEST)
        refuse(r, E8401, COLUMN_SPAN, "it must be above 0, or 0 to fit the texture to each face");
}

static bool has_room(Reader *r, double tiles) {
    if (r->row_has_failed) return false;
    r->is_full = r->mason.map->tiles.count + tiles > MAP_TILE_LIMIT;
    if (r->is_full) refuse(r, E8404, COLUMN_SHAPE, "a map can have %d tiles", MAP_TILE_LIMIT);
    return !r->is_full;
}

static bool has_point(const Reader *r, Column first) {
    return cell_text(r, first).size || cell_text(r, first + 1).size || cell_text(r, first + 2).size;
}

static void read_tile(Reader *r) {
    Vec3 corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        Column first = COLUMN_CORNERS + 3 * i;
        corners[i] = i < 3 || has_point(r, first) ? read_point(r, first, NAN) : corners[2];
    }
    if (!r->row_has_failed && !corners_have_area(corners))
        diag_help(refuse(r, E8403, COLUMN_CORNERS, "the tile has no area"),
                  "give its corners in order round its edge, and not all on one line");
    read_brush(r, 0);
    if (has_room(r, 1)) mason_add_tile(&r->mason, corners);
}

static void read_solid(Reader *r, SolidKind kind) {
    Solid solid = {.kind = kind, .centre = read_point(r, COLUMN_X, kind == SOLID_GROUND ? 0 : NAN)};
    solid.size.x = read_length(r, COLUMN_WIDTH, NAN);
    solid.size.y = kind == SOLID_GROUND ? 0 : read_length(r, COLUMN_HEIGHT, NAN);
    solid.size.z = read_length(r, COLUMN_DEPTH, NAN);
    solid.heading = read_number(r, COLUMN_ROTATION, 0);
    double steps = ceil(fmax(solid.size.y, NARROWEST) / STAIR_RISE - 1e-9);
    if (kind == SOLID_STAIRS && cell_text(r, COLUMN_STEPS).size)
        steps = read_number(r, COLUMN_STEPS, NAN);
    if (steps < 1 || steps != floor(steps))
        refuse(r, E8401, COLUMN_STEPS, "it must be a whole number, from 1");
    solid.steps = (uint32_t)fmax(steps, 1);
    read_brush(r, 1);
    solid.top =
        cell_text(r, COLUMN_TOP).size ? read_texture(r, COLUMN_TOP) : r->mason.brush.texture;
    if (has_room(r, solid_tile_count(&solid))) mason_add_solid(&r->mason, &solid);
}

static void read_place(Reader *r, PlaceKind kind) {
    FieldMap *map = r->mason.map;
    MapPlace place = {.kind = kind, .name = {"", 0}, .at = read_point(r, COLUMN_X, 0)};
    place.heading = read_number(r, COLUMN_ROTATION, 0);
    if (kind != PLACE_SPOT)
        place.size.y = read_length(r, COLUMN_HEIGHT, kind == PLACE_AREA ? 1 : NAN);
    if (kind == PLACE_AREA) {
        place.size.x = read_length(r, COLUMN_WIDTH, NAN);
        place.size.z = read_length(r, COLUMN_DEPTH, NAN);
    }
    if (kind == PLACE_SPRITE) {
        place.texture = read_texture(r, COLUMN_TEXTURE);
    } else {
        place.name = cell_text(r, COLUMN_NAME);
        const char *word = SHAPES[FIRST_PLACE + kind];
        const MapPlace *twin = field_map_find(map, kind, place.name);
        if (!place.name.size) refuse(r, E8400, COLUMN_NAME, "every %s needs a name", word);
        if (twin)
            refuse(r, E8400, COLUMN_NAME, "row %u already has the %s `%s`",
                   r->places.items[twin - map->places.items], word, twin->name.data);
    }
    r->is_full |= map->places.count == MAP_PLACE_LIMIT;
    if (map->places.count == MAP_PLACE_LIMIT)
        refuse(r, E8404, COLUMN_SHAPE, "a map can have %d spots, areas and sprites",
               MAP_PLACE_LIMIT);
    if (r->row_has_failed) return;
    field_map_add_place(map, place);
    LIST_PUSH(r->places, r->row->number);
}

/* A row with words in its first cell and nothing else is a heading or a remark. */
static bool is_remark(const Reader *r) {
    for (uint32_t i = 1; i < r->row->cells.count; i++) {
        if (unicode_trim(sheet_cell(r->row, i).text).size) return false;
    }
    return true;
}

static void read_row(void *context, const Table *table, const SheetRow *row) {
    Reader *r = context;
    r->table = table;
    r->row = row;
    r->row_has_failed = false;
    if (r->is_full || r->desc->diags->overflowed || is_remark(r)) return;
    uint32_t shape = read_word(r, COLUMN_SHAPE, SHAPES, SHAPE_TILE,
                               "`tile`, `ground`, `box`, `stairs`, `slope`, `roof`, `sprite`, "
                               "`spot` or `area`");
    if (r->row_has_failed) return;
    if (!cell_text(r, COLUMN_SHAPE).size && !has_point(r, COLUMN_CORNERS) && has_point(r, COLUMN_X))
        refuse(r, E8400, COLUMN_SHAPE, "a row with a centre needs a shape, such as `box`");
    else if (shape == SHAPE_TILE)
        read_tile(r);
    else if (shape < SHAPE_TILE)
        read_solid(r, shape);
    else
        read_place(r, shape - FIRST_PLACE);
}

bool map_sheet_read(FieldMap *map, const MapSheetDesc *desc) {
    Reader r = {.desc = desc, .mason.map = map};
    TableScan scan = {path_join(&r.arena, desc->root, desc->path),
                      desc->encoding,
                      COLUMNS,
                      COLUMN_COUNT,
                      read_row,
                      &r};
    Problem problem;
    if (!table_scan(&scan, &problem)) {
        r.has_failed = true;
        diag_report(desc->diags, E8400, desc->named_at, "`%s` cannot be used as a map: %s",
                    desc->path, problem.text);
    }
    mason_free(&r.mason);
    map_free(&r.textures);
    map_free(&r.by_file);
    LIST_FREE(r.places);
    arena_destroy(&r.arena);
    return !r.has_failed;
}

static void adopt_textures(FieldMap *map, Program *program, const MapSheetDesc *desc, Map *known) {
    LIST_EACH (texture, map->textures) {
        if (!texture_is_image(*texture)) continue;
        Asset asset = {.kind = ASSET_IMAGE,
                       .path = unicode_compose(&program->arena, *texture),
                       .file = path_join(&program->arena, desc->root, texture->data),
                       .span = desc->named_at};
        *texture = str_from(asset.path);
        if (!map_get(known, hash_bytes(*texture))) LIST_PUSH(program->assets, asset);
        map_put(known, hash_bytes(*texture), 1);
    }
}

void map_sheets_attach(Program *program, const MapSheetDesc *desc) {
    Map known = {0};
    Arena arena = {0};
    for (uint32_t i = 0, count = program->assets.count; i < count; i++) {
        Asset asset = program->assets.items[i];
        if (asset.kind != ASSET_MAP) continue;
        for (uint32_t j = known.count ? count : 0; j < count; j++) {
            if (program->assets.items[j].kind == ASSET_IMAGE)
                map_put(&known, hash_bytes(str_from(program->assets.items[j].path)), 1);
        }
        MapSheetDesc sheet = *desc;
        const char *spelt = folder_find(&arena, desc->root, asset.path);
        sheet.path = spelt ? spelt : asset.path;
        sheet.named_at = asset.span;
        FieldMap map = {0};
        if (map_sheet_read(&map, &sheet)) {
            adopt_textures(&map, program, &sheet, &known);
            field_map_attach(&map, program, str_from(asset.path));
        }
        field_map_free(&map);
    }
    map_free(&known);
    arena_destroy(&arena);
}

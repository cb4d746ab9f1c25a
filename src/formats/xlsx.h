/* The parts of the xlsx codec: Office Open XML (ECMA-376) spreadsheets, on libzip and expat. */
#pragma once

#include "formats/sheet_codec.h"
#include "formats/xml.h"

/* A cell as the file has it, where its text alone would not say everything. */
typedef struct StoredCell {
    const char *type;    /* Its `t` attribute, or NULL. */
    const char *value;   /* The contents of `v`, or NULL. */
    const char *markup;  /* Other children as XML, such as text in several fonts, or NULL. */
    const char *formula; /* Without its `=`, or NULL. */
    const char *array;   /* The cells that an array formula fills, or NULL. */
} StoredCell;

/* The zip archive. */

typedef struct {
    struct zip *zip;
    struct zip_source *source;
    Arena *arena;
    Problem *problem;
    size_t unpacked;
    LIST(Buffer) kept;
} Package;

/* Takes the buffer over until the package is closed. A sheet is too large to copy. */
const char *package_keep(Package *package, Buffer buffer);

typedef struct {
    const char *id, *type; /* Only the last word of the type, such as "worksheet". */
    const char *part;
} Relation;

typedef LIST(Relation) Relations;

/* Empty bytes give a new archive. The bytes must outlast it. Close it whatever this returns. */
bool package_open(Package *package, Str bytes, Arena *arena, Problem *problem);
void package_close(Package *package);
bool package_has(const Package *package, const char *part);
/* `stream` gives the `each`, `take` and `context` of the reader, and may be NULL. */
XmlNode *package_read(Package *package, const char *part, const XmlDesc *stream);
/* The name of the part that lists what `part` refers to. "" is the archive itself. */
const char *package_relations_part(Package *package, const char *part);
bool package_relations(Package *package, const char *part, Relations *relations);
/* The part of the first relation of a type, or NULL. */
const char *relations_find(const Relations *relations, const char *type);
void package_put(Package *package, const char *part, const XmlNode *root);
void package_remove(Package *package, const char *part);
bool package_finish(Package *package, Buffer *out);

/* References to cells. */

typedef struct {
    uint32_t column, row; /* From 0. */
} CellPlace;

/* How the references of a formula change. */
typedef struct {
    /* Copying it: added to the parts without a `$`. */
    int64_t columns, rows;
    /* Moving rows: the new index of each old row. Rows past these keep their distance from the end,
     * which is the last item. */
    const IndexList *row_map;
} Movement;

/* Parses `C12` or `C12:D14`. */
bool reference_parse(const char *text, CellPlace *first, CellPlace *last);
/* Rewrites a formula, or a list of ranges. References into other sheets follow only a copy. */
const char *reference_move(Arena *arena, const char *formula, const Movement *movement);

/* Values. */

typedef enum { SHOW_PLAIN, SHOW_PERCENT, SHOW_DATE, SHOW_TIME, SHOW_HOURS } NumberStyle;

/* What the number format with this id, and this code if it is a custom one, makes of a number. */
NumberStyle xlsx_number_style(uint32_t id, const char *code);
void xlsx_show_number(const char *digits, NumberStyle style, bool from_1904, Buffer *out);
/* Appends the text of an `si` or `is` element: all its runs, and none of its furigana. */
void xlsx_read_text(const XmlNode *node, Buffer *out);
void xlsx_unescape(Str text, Buffer *out);
void xlsx_escape(Str text, Buffer *out);

/* Writing one sheet. */

/* The cell formats of the workbooks that we create. */
typedef enum { STYLE_DEFAULT, STYLE_HEADER, STYLE_INPUT, STYLE_FIXED } BuiltInStyle;

/* The `worksheet` element of a new sheet, without rows. `has_styles` says that those exist. */
XmlNode *xlsx_new_frame(Workbook *book, Sheet *sheet, bool has_styles);
void xlsx_start_package(Package *package);
/* A child of a worksheet, added in its proper place if it is not there. */
XmlNode *xlsx_section(Arena *arena, XmlNode *frame, const char *name);
/* Puts the rows into the sheet's frame. This can be done only once. */
bool xlsx_fill_frame(Package *package, Sheet *sheet);

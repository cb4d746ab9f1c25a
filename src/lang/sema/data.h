/* `data("items.hsl")`: an HSL file or a sheet, read at compile time as a value of the type that is
 * expected there. A sheet is first turned into the tree that HSL would give. */
#pragma once

#include "formats/hsl.h"
#include "lang/sema/checker.h"

/* The `op` of an IR_ASSET that stands for it. */
enum { ASSET_OP_DATA = 2 };

/* Turns that node into an IR_VALUE, or into an IR_ERROR after a report. */
void resolve_data(Checker *c, Ir *ir);

/* Between the files that do it. */
typedef struct {
    Checker *c;
    const char *name;     /* Of the file, within the project. */
    Span literal;         /* The path in the call. */
    const Source *source; /* Of text HSL. */
    /* Then a node's offset and size are its row and column, and any cell is a string. */
    bool is_sheet;
    Hsl hsl;
    Map keys; /* Of names, by their hash: see table_name_key. */
    uint32_t depth;
} DataFile;

/* Where a node is, or else the path in the call. */
Span data_span(const DataFile *file, const HslNode *node);
Diagnostic *data_report(const DataFile *file, const HslNode *node, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* What a node is, for a message. */
const char *data_found(DataFile *file, const HslNode *node);
/* Each gives a value of the type, unless it reports an error. */
Value data_value(DataFile *file, const HslNode *node, Type *type);
Value data_number(DataFile *file, const HslNode *node, Type *type);
/* From `"#RRGGBB"` and `"#RRGGBBAA"`, or from `"250ms"` and `"1.5s"`. */
Value data_color(DataFile *file, const HslNode *node);
Value data_duration(DataFile *file, const HslNode *node);
/* The part of the root that stands for the whole value. */
const HslNode *data_top(DataFile *file, Type *type);

static inline bool data_is_list(const Type *type) {
    return type->kind == TYPE_ARRAY || type_is(type, KNOWN_VEC);
}

/* NULL if the fields have no names. */
const char *data_field_name(const DataFile *file, const Def *variant, uint32_t field);

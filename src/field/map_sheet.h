/* Reads maps from sheets. Only the tools do: a built game carries them compiled. */
#pragma once

#include "base/diag.h"
#include "field/map.h"

typedef struct {
    const char *root;       /* The folder that textures must be within. */
    const char *path;       /* Of the sheet, from there, as the disk spells it. */
    const char *shown_root; /* The folder's name in reports. */
    const char *encoding;   /* Of a CSV file that is not Unicode, or NULL. */
    Span named_at;          /* Where to report a sheet that cannot be read at all. */
    Diagnostics *diags;
} MapSheetDesc;

/* The map's textures are paths from `root`, as the disk spells them. False after reporting its
 * faults. Free the map either way. */
bool map_sheet_read(FieldMap *map, const MapSheetDesc *desc);

/* Compiles every map that a program names into an attachment, and adds the textures to its assets.
 * `desc` has no path. */
void map_sheets_attach(Program *program, const MapSheetDesc *desc);

/* What the CSV and xlsx codecs share with the model of a workbook. */
#pragma once

#include "formats/sheet.h"

bool csv_read(Workbook *book, Str bytes, const char *encoding, Problem *problem);
void csv_write_sheet(const Sheet *sheet, char delimiter, Buffer *out);
bool xlsx_read(Workbook *book, Problem *problem);
bool xlsx_write(Workbook *book, Buffer *out, Problem *problem);

/* The cell, after making room for it. */
SheetCell *sheet_reach(Workbook *book, SheetRow *row, uint32_t column);
/* Whether a cell at this index is within the limits, with `cells` in the workbook before it. */
bool sheet_within_limits(size_t row, size_t column, size_t cells, Problem *problem);

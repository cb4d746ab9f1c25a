/* What a new workbook and a new sheet start from. */
#include "formats/xlsx.h"

#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN_SPACE "xmlns='" SCHEMAS "spreadsheetml/2006/main'"
#define RELATION SCHEMAS "officeDocument/2006/relationships"
#define RELATIONS "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>"
#define OFFICE_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml."
#define FILL(color)                                                                                \
    "<fill><patternFill patternType='solid'><fgColor rgb='" color "'/></patternFill></fill>"
#define EDGE(side) "<" side " style='thin'><color rgb='FFD0D0D0'/></" side ">"
#define CELL_FORMAT(number, font, fill)                                                            \
    "<xf numFmtId='" number "' fontId='" font "' fillId='" fill "' borderId='1' xfId='0' "         \
    "applyNumberFormat='1' applyFont='1' applyFill='1' applyBorder='1' applyAlignment='1'>"        \
    "<alignment vertical='top' wrapText='1'/></xf>"

/* The cell formats are in the order of BuiltInStyle. Number format 49 is "Text": whatever is
 * typed there stays as typed, even `- Yes` or `3/4`. */
/* clang-format off */
static const char STYLES[] =
    "<styleSheet " MAIN_SPACE ">"
    "<fonts count='2'><font><sz val='11'/><name val='Calibri'/></font>"
    "<font><b/><sz val='11'/><color rgb='FFFFFFFF'/><name val='Calibri'/></font></fonts>"
    "<fills count='4'><fill><patternFill patternType='none'/></fill>"
    "<fill><patternFill patternType='gray125'/></fill>" FILL("FF34495E") FILL("FFF3F3F3") "</fills>"
    "<borders count='2'><border/>"
    "<border>" EDGE("left") EDGE("right") EDGE("top") EDGE("bottom") "</border></borders>"
    "<cellStyleXfs count='1'><xf numFmtId='0' fontId='0' fillId='0' borderId='0'/></cellStyleXfs>"
    "<cellXfs count='4'><xf numFmtId='0' fontId='0' fillId='0' borderId='0' xfId='0'/>"
    CELL_FORMAT("0", "1", "2") CELL_FORMAT("49", "0", "0") CELL_FORMAT("0", "0", "3") "</cellXfs>"
    "<cellStyles count='1'><cellStyle name='Normal' xfId='0' builtinId='0'/></cellStyles>"
    "<dxfs count='1'><dxf><fill><patternFill><bgColor rgb='FFFFD98A'/></patternFill></fill></dxf>"
    "</dxfs></styleSheet>";

static const char *const PARTS[][2] = {
    {"[Content_Types].xml",
     "<Types xmlns='" SCHEMAS "package/2006/content-types'>"
     "<Default Extension='rels' "
     "ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
     "<Default Extension='xml' ContentType='application/xml'/>"
     "<Override PartName='/xl/workbook.xml' ContentType='" OFFICE_TYPE "sheet.main+xml'/>"
     "<Override PartName='/xl/styles.xml' ContentType='" OFFICE_TYPE "styles+xml'/></Types>"},
    {"_rels/.rels",
     RELATIONS "<Relationship Id='rId1' Type='" RELATION "/officeDocument' "
     "Target='xl/workbook.xml'/></Relationships>"},
    {"xl/workbook.xml",
     "<workbook " MAIN_SPACE " xmlns:r='" RELATION "'><bookViews><workbookView/></bookViews>"
     "<sheets/></workbook>"},
    {"xl/_rels/workbook.xml.rels",
     RELATIONS "<Relationship Id='rId1' Type='" RELATION "/styles' Target='styles.xml'/>"
     "</Relationships>"},
    {"xl/styles.xml", STYLES},
};
/* clang-format on */

void xlsx_start_package(Package *package) {
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        package_put(package, PARTS[i][0], xml_from(package->arena, PARTS[i][1]));
}

static void write_columns(const Sheet *sheet, uint32_t width, bool has_styles, Buffer *xml) {
    buffer_format(xml, "<sheetFormatPr defaultRowHeight='15'/><cols>");
    for (uint32_t i = 0; i < width; i++) {
        ColumnSetup found = {.is_input = true};
        LIST_EACH (setup, sheet->setups) {
            if (setup->index == i) found = *setup;
        }
        buffer_format(xml, "<col min='%u' max='%u' width='%u' customWidth='1' style='%d'/>", i + 1,
                      i + 1, found.width ? found.width : 16,
                      !has_styles      ? STYLE_DEFAULT
                      : found.is_input ? STYLE_INPUT
                                       : STYLE_FIXED);
    }
    buffer_format(xml, "</cols>");
}

static void write_alerts(const Sheet *sheet, Buffer *xml) {
    uint32_t priority = 0;
    LIST_EACH (setup, sheet->setups) {
        CellName top = sheet_cell_name(setup->index, sheet->header + 2);
        for (const char *rest = setup->alerts; rest && *rest; rest += *rest == '|') {
            Str word = {rest, strcspn(rest, "|")};
            buffer_format(xml,
                          "<conditionalFormatting sqref='%s:%s'><cfRule type='expression' "
                          "dxfId='0' priority='%u'><formula>ISNUMBER(SEARCH(\"%.*s\",%s))</formula>"
                          "</cfRule></conditionalFormatting>",
                          top.text, sheet_cell_name(setup->index, SHEET_ROW_LIMIT).text, ++priority,
                          STR_ARG(word), top.text);
            rest += word.size;
        }
    }
}

XmlNode *xlsx_new_frame(Workbook *book, Sheet *sheet, bool has_styles) {
    SheetRow *header = sheet->header < sheet->rows.count ? &sheet->rows.items[sheet->header] : NULL;
    uint32_t width = header && !sheet->is_hidden ? header->cells.count : 0;
    Buffer xml = {0};
    buffer_format(&xml,
                  "<worksheet " MAIN_SPACE "><sheetPr><pageSetUpPr fitToPage='1'/></sheetPr>");
    if (width) {
        buffer_format(&xml,
                      "<sheetViews><sheetView workbookViewId='0'><pane ySplit='%u' "
                      "topLeftCell='A%u' activePane='bottomLeft' state='frozen'/></sheetView>"
                      "</sheetViews>",
                      sheet->header + 1, sheet->header + 2);
        write_columns(sheet, width, has_styles, &xml);
    }
    buffer_format(&xml, "<sheetData/>");
    if (width)
        buffer_format(&xml, "<autoFilter ref='A%u:%s'/>", sheet->header + 1,
                      sheet_cell_name(width - 1, sheet->rows.count).text);
    if (has_styles) write_alerts(sheet, &xml);
    for (uint32_t i = 0; i < width && has_styles; i++)
        header->cells.items[i].style = STYLE_HEADER + 1;
    buffer_format(&xml, "<pageSetup paperSize='9' orientation='landscape' fitToHeight='0'/>"
                        "</worksheet>");
    XmlNode *frame = xml_from(&book->arena, xml.data);
    buffer_free(&xml);
    return frame;
}

XmlNode *xlsx_section(Arena *arena, XmlNode *frame, const char *name) {
    /* Excel refuses a sheet whose sections are out of order. These precede any that we add. */
    static const char *const ORDER[] = {"sheetPr",
                                        "dimension",
                                        "sheetViews",
                                        "sheetFormatPr",
                                        "cols",
                                        "sheetData",
                                        "sheetCalcPr",
                                        "sheetProtection",
                                        "protectedRanges",
                                        "scenarios",
                                        "autoFilter",
                                        "sortState",
                                        "dataConsolidate",
                                        "customSheetViews",
                                        "mergeCells",
                                        "phoneticPr",
                                        "conditionalFormatting"};
    XmlNode *before = frame->first;
    for (size_t i = 0; i < COUNT_OF(ORDER) && strcmp(ORDER[i], name) != 0; i++) {
        while (xml_is(before, ORDER[i])) before = before->next;
    }
    XmlNode *found = xml_child(frame, name);
    return found ? found : xml_add(arena, frame, name, before);
}

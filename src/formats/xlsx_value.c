/* What a cell shows, from what the file stores: strings with their escapes, and numbers that
 * stand for percentages, dates and times. */
#include <math.h>
#include <stdlib.h>

#include "formats/bytes.h"
#include "formats/xlsx.h"

enum { DAY_SECONDS = 86400, LAST_DAY = 2958465 /* 9999-12-31 */ };

NumberStyle xlsx_number_style(uint32_t id, const char *code) {
    if (!code) {
        if (id == 9 || id == 10) return SHOW_PERCENT;
        if (id == 46) return SHOW_HOURS;
        if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
            return SHOW_TIME;
        bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
        return is_date ? SHOW_DATE : SHOW_PLAIN;
    }
    NumberStyle style = SHOW_PLAIN;
    for (const char *c = code; *c && *c != ';'; c += *c != '\0') {
        char letter = (char)(*c | 32);
        if (*c == '[' && (c[1] | 32) == 'h') return SHOW_HOURS;
        if (*c == '"' || *c == '[')
            c += 1 + strcspn(c + 1, *c == '"' ? "\"" : "]");
        else if (*c == '\\' || *c == '_' || *c == '*')
            c++;
        else if (*c == '%')
            return SHOW_PERCENT;
        else if (letter == 'y' || letter == 'd')
            return SHOW_DATE;
        else if (letter == 'h' || letter == 's')
            style = SHOW_TIME;
    }
    return style;
}

static int days_in_year(int year) {
    return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* Day 0 is 1899-12-30, which is right from March 1900 on. */
static void show_date(int64_t day, Buffer *out) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int year = 1899;
    int month = 0;
    for (day += 363; day >= days_in_year(year); year++) day -= days_in_year(year);
    for (int length; day >= (length = DAYS[month] + (month == 1 && days_in_year(year) > 365));
         month++)
        day -= length;
    buffer_format(out, "%04d-%02d-%02d", year, month + 1, (int)day + 1);
}

void xlsx_show_number(const char *digits, NumberStyle style, bool from_1904, Buffer *out) {
    if (style == SHOW_PLAIN && !strpbrk(digits, ".eE")) {
        buffer_add(out, str_from(digits));
        return;
    }
    double number = strtod(digits, NULL);
    /* Spreadsheets keep 17 digits and show 15, which hides the noise of binary fractions. */
    if (style == SHOW_PERCENT) {
        buffer_format(out, "%.15g%%", number * 100);
    } else if (style == SHOW_PLAIN || !(number >= 0 && number <= LAST_DAY)) {
        buffer_format(out, "%.15g", number);
    } else {
        int64_t seconds = llround(number * DAY_SECONDS);
        if (style == SHOW_DATE) {
            show_date(seconds / DAY_SECONDS + (from_1904 ? 1462 : 0), out);
            seconds %= DAY_SECONDS;
            if (!seconds) return;
            buffer_add_char(out, ' ');
        }
        buffer_format(out, "%d:%02d", (int)(seconds / 3600), (int)(seconds / 60 % 60));
        if (seconds % 60) buffer_format(out, ":%02d", (int)(seconds % 60));
    }
}

/* `_x000D_` stands for a character that XML cannot hold. -1 if there is none at `at`. */
static int32_t escape_at(Str text, size_t at) {
    if (!bytes_match(text, at, "_x") || bytes_at(text, at + 6) != '_') return -1;
    char digits[5] = {0};
    memcpy(digits, text.data + at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (int32_t)strtol(digits, NULL, 16) : -1;
}

void xlsx_unescape(Str text, Buffer *out) {
    while (text.size) {
        size_t plain = strcspn(text.data, "_\r");
        buffer_add(out, (Str){text.data, plain});
        text = bytes_from(text, plain);
        if (!text.size) break;
        int32_t c = escape_at(text, 0);
        bool is_escape = c > 0 && (c < 0xD800 || c > 0xDFFF);
        if (!is_escape) c = (uint8_t)text.data[0];
        text = bytes_from(text, is_escape ? 7 : 1);
        if (c != '\r' || bytes_at(text, 0) != '\n')
            buffer_add_code_point(out, c == '\r' ? '\n' : (uint32_t)c);
    }
}

void xlsx_escape(Str text, Buffer *out) {
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint32_t c = (uint8_t)text.data[i];
        size_t size = 1;
        if (c == 0xEF && bytes_at(text, i + 1) == 0xBF && bytes_at(text, i + 2) >= 0xBE) {
            c = 0xFFFE + (bytes_at(text, i + 2) & 1);
            size = 3;
        } else if (c == '_' ? escape_at(text, i) < 0 : c >= ' ' || c == '\n' || c == '\t') {
            continue;
        }
        xml_write_text((Str){text.data + start, i - start}, out);
        buffer_format(out, "_x%04X_", c);
        start = i + size;
    }
    xml_write_text(bytes_from(text, start), out);
}

void xlsx_read_text(const XmlNode *node, Buffer *out) {
    XML_EACH(child, node) {
        const XmlNode *text = xml_is(child, "r") ? xml_child(child, "t") : child;
        if (xml_is(text, "t")) xlsx_unescape(text->text, out);
    }
}

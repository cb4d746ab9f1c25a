/* Numbers in data files, read exactly. */
#include <stdlib.h>

#include "base/unicode.h"
#include "formats/sheet.h"
#include "lang/sema/data.h"

/* digits / 10^scale */
typedef struct {
    Int128 digits, scale;
} Exact;

/* `text` is a number as HSL writes them. False if it has too many digits. */
static bool parse_exact(const char *text, Exact *number) {
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    int base = text[0] == '0' && text[1] == 'x' ? 16 : 10;
    bool after_point = false;
    *number = (Exact){0};
    for (text += base == 16 ? 2 : 0; *text && (base == 16 || (*text | 32) != 'e'); text++) {
        int digit = *text <= '9' ? *text - '0' : (*text | 32) - 'a' + 10;
        if (*text == '.') {
            after_point = true;
            continue;
        }
        if (number->digits > (INT128_MAX - digit) / base) return false;
        number->digits = number->digits * base + digit;
        number->scale += after_point;
    }
    if (*text) number->scale -= strtoll(text + 1, NULL, 10);
    for (; number->scale > 0 && number->digits && number->digits % 10 == 0; number->scale--)
        number->digits /= 10;
    for (; number->scale < 0 && number->digits; number->scale++) {
        if (number->digits > INT128_MAX / 10) return false;
        number->digits *= 10;
    }
    if (!number->digits) number->scale = 0;
    if (is_negative) number->digits = -number->digits;
    return true;
}

static bool parse_text(Arena *arena, Str text, Exact *number) {
    /* Keyboards for Japanese type this minus sign, which NFKC leaves alone. */
    bool has_minus = str_starts_with(text, "\u2212");
    size_t skipped = has_minus ? strlen("\u2212") : 0;
    text = str_from(str_format(arena, "%s%.*s", has_minus ? "-" : "", (int)(text.size - skipped),
                               text.data + skipped));
    return hsl_is_number(text) && parse_exact(text.data, number);
}

static Value report_no_number(DataFile *file, const HslNode *node, Type *type) {
    Diagnostic *diag = data_report(file, node, "expected a number of type `%s`, found %s",
                                   describe(file->c, type), data_found(file, node));
    if (strchr(node->text.data, ','))
        diag_help(diag, "write it with a point for decimals, and without separators of thousands");
    return VALUE_UNIT;
}

static Value whole_value(DataFile *file, const HslNode *node, Type *type, Exact number) {
    Interval range;
    if (number.scale)
        data_report(file, node, "`%s` is not a whole number", node->text.data);
    else if (!type_interval(type, &range) || number.digits < range.low ||
             number.digits > range.high)
        data_report(file, node, "`%s` does not fit in `%s`", node->text.data,
                    describe(file->c, type));
    return int128_value(&file->c->sema->vm->heap, number.digits);
}

Value data_number(DataFile *file, const HslNode *node, Type *type) {
    Heap *heap = &file->c->sema->vm->heap;
    Arena *arena = &file->hsl.arena;
    bool is_rat = type_is(type, KNOWN_RAT);
    Str text = sheet_plain(arena, node->text);
    const char *slash = is_rat ? strchr(text.data, '/') : NULL;
    bool is_percent = type->kind == TYPE_NAMED && !slash && str_ends_with(text, "%");
    Exact number, divisor = {1, 0};
    text.size = slash ? (size_t)(slash - text.data) : text.size - is_percent;
    if ((node->kind != HSL_NUMBER && !file->is_sheet && !slash) ||
        !parse_text(arena, text, &number) ||
        (slash &&
         (!parse_text(arena, str_from(slash + 1), &divisor) || divisor.scale || number.scale)))
        return report_no_number(file, node, type);
    if (type->kind != TYPE_NAMED) return whole_value(file, node, type, number);
    number.scale += is_percent ? 2 : 0;
    for (; is_rat && number.scale > 0 && divisor.digits <= INT128_MAX / 10; number.scale--)
        divisor.digits *= 10;
    Value value = VALUE_UNIT;
    ArithStatus status = !is_rat        ? decimal_create(heap, number.digits, number.scale, &value)
                         : number.scale ? ARITH_OVERFLOW
                                        : rat_create(heap, int128_value(heap, number.digits),
                                                     int128_value(heap, divisor.digits), &value);
    if (status != ARITH_OK)
        data_report(file, node, "`%s` does not fit in `%s`", node->text.data,
                    describe(file->c, type));
    return value;
}

Value data_color(DataFile *file, const HslNode *node) {
    Str text = sheet_plain(&file->hsl.arena, node->text);
    if (*text.data != '#' || (text.size != 7 && text.size != 9) ||
        strspn(text.data + 1, "0123456789abcdefABCDEF") != text.size - 1) {
        data_report(file, node, "expected a colour such as `#1e90ff`, found %s",
                    data_found(file, node));
        return VALUE_UNIT;
    }
    int64_t code = strtoll(text.data + 1, NULL, 16);
    if (text.size == 7) code = code << 8 | 255;
    return HEAP_RECORD(&file->c->sema->vm->heap, 0, value_from_int(code >> 24),
                       value_from_int(code >> 16 & 255), value_from_int(code >> 8 & 255),
                       value_from_int(code & 255));
}

Value data_duration(DataFile *file, const HslNode *node) {
    Arena *arena = &file->hsl.arena;
    Str text = sheet_plain(arena, node->text);
    size_t unit = str_ends_with(text, "ms") ? 2 : str_ends_with(text, "s");
    Str amount = unicode_trim((Str){text.data, text.size - unit});
    Exact ms;
    if (unit &&
        parse_text(arena,
                   str_from(str_format(arena, "%.*se%d", STR_ARG(amount), unit == 1 ? 3 : 0)),
                   &ms) &&
        !ms.scale && ms.digits >= 0 && ms.digits <= UINT32_MAX)
        return HEAP_RECORD(&file->c->sema->vm->heap, 0, value_from_int((int64_t)ms.digits));
    data_report(file, node, "expected a time such as `250ms` or `1.5s`, found %s",
                data_found(file, node));
    return VALUE_UNIT;
}

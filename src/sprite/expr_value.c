/* Values, their conversions, and the functions that an animation can call. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "sprite/expr_tree.h"

enum { INTEGER_LIMIT = 1 << 28 };

AsdValue asd_string(Str text) {
    AsdValue value = {.kind = ASD_STRING};
    value.size = (uint32_t)MIN(text.size, sizeof value.made);
    while (value.size && value.size < text.size && (text.data[value.size] & 0xC0) == 0x80)
        value.size--;
    if (value.size) memcpy(value.made, text.data, value.size);
    return value;
}

AsdValue asd_literal(Str text) {
    if (text.size <= sizeof(AsdValue){0}.made) return asd_string(text);
    return (AsdValue){.kind = ASD_STRING, .size = (uint32_t)text.size, .literal = text.data};
}

static Str text_of(const AsdValue *string) {
    return (Str){string->size > sizeof string->made ? string->literal : string->made, string->size};
}

Str asd_text(AsdValue *value) {
    if (value->kind != ASD_STRING) {
        char digits[32] = "";
        if (value->kind == ASD_NUMBER)
            snprintf(digits, sizeof digits, "%.15g", value->number + 0.0);
        *value = asd_string(str_from(digits));
    }
    return text_of(value);
}

size_t expr_scan_number(Str text, double *number) {
    size_t digits = 0;
    for (*number = 0; digits < text.size && isdigit((uint8_t)text.data[digits]); digits++)
        *number = *number * 10 + (text.data[digits] - '0');
    if (digits == text.size || (!digits && text.data[0] != '.')) return digits;
    char copy[64] = "";
    memcpy(copy, text.data, MIN(text.size, sizeof copy - 1));
    char *end;
    *number = strtod(copy, &end);
    return (size_t)(end - copy);
}

double asd_to_number(const AsdValue *value) {
    if (value->kind == ASD_NUMBER) return value->number;
    if (value->kind != ASD_STRING) return value->kind == ASD_OBJECT;
    Str text = text_of(value);
    if (str_is(text, "true")) return 1;
    double sign = 1;
    for (; text.size && (*text.data == ' ' || *text.data == '+' || *text.data == '-'); text.size--)
        sign = *text.data++ == '-' ? -sign : sign;
    double number;
    expr_scan_number(text, &number);
    return sign * number;
}

int32_t asd_to_integer(const AsdValue *value) {
    double number = asd_to_number(value);
    return isnan(number) ? 0 : (int32_t)fmax(fmin(number, INTEGER_LIMIT), -INTEGER_LIMIT);
}

static uint64_t hash_folded(Str name, const char *ignored) {
    uint64_t hash = 1;
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = (uint8_t)name.data[i];
        if (!*ignored || !strchr(ignored, byte)) hash = hash_mix(hash, ascii_to_lower(byte));
    }
    return hash;
}

uint64_t asd_name_hash(Str name) {
    return hash_folded(name, "");
}

uint64_t asd_setting_hash(Str name) {
    return hash_folded(name, "_.: ");
}

bool asd_fail(AsdProblem *problem, DiagCode code, const char *format, ...) {
    if (problem->code) return false;
    problem->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    return false;
}

/* Both ends are included, in either order. */
static double draw_integer(const ExprScope *scope, double first, double second) {
    AsdValue ends[] = {asd_number(fmin(first, second)), asd_number(fmax(first, second))};
    int32_t least = asd_to_integer(&ends[0]);
    return least + (double)random_up_to(scope->random, asd_to_integer(&ends[1]) - least);
}

static double draw_fraction(const ExprScope *scope, double first, double second) {
    (void)first, (void)second;
    return (double)(random_next(scope->random) >> 11) * 0x1p-53;
}

static double read_clock(const ExprScope *scope, double first, double second) {
    (void)first, (void)second;
    return (double)scope->now_ms;
}

static double round_half_up(double number) {
    return floor(number + 0.5);
}

static double unchanged(double number) {
    return number;
}

const ExprFunction *expr_find_function(Str name) {
    /* Those with no code are debug prints: they only evaluate their arguments. */
    static const ExprFunction FUNCTIONS[] = {
        {"intrandom", .special = draw_integer},
        {"random", .special = draw_fraction},
        {"Math.random", .special = draw_fraction},
        {"System.getTickCount", .special = read_clock},
        {"Math.max", .of_many = fmax},
        {"Math.min", .of_many = fmin},
        {"Math.pow", .of_many = pow},
        {"Math.abs", .of_one = fabs},
        {"Math.floor", .of_one = floor},
        {"Math.ceil", .of_one = ceil},
        {"Math.round", .of_one = round_half_up},
        {"Math.sqrt", .of_one = sqrt},
        {"Math.sin", .of_one = sin},
        {"Math.cos", .of_one = cos},
        {"str2num", .of_one = unchanged},
        {"parseInt", .of_one = trunc},
        {.name = "dm"},
        {.name = "Debug.message"},
        {.name = "Debug.notice"},
        {.name = "console.log"},
    };
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (str_is(name, FUNCTIONS[i].name)) return &FUNCTIONS[i];
    return NULL;
}

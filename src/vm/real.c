#include "vm/real.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "vm/builtins.h"

bool real_from_number(Value number, Value *value) {
    Buffer digits = {0};
    number_format(number, &digits);
    bool fits = real_to_value(strtod(digits.data, NULL), value);
    buffer_free(&digits);
    return fits;
}

void real_format(double number, Buffer *out) {
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number + 0.0);
        if (strtod(digits, NULL) == number) break;
    }
    buffer_add(out, str_from(digits));
}

static bool give(NativeCall *call, double number) {
    return real_to_value(number, &call->result) ||
           vm_fail(call->vm, E4001, "the result is not a number that an `f64` can hold");
}

#define FUNCTION_OF_ONE(name, function)                                                            \
    static bool name(NativeCall *call) {                                                           \
        return give(call, function(value_real(call->args[0])));                                    \
    }

/* IEEE 754 fixes the results of the first two. */
FUNCTION_OF_ONE(square_root, sqrt)
FUNCTION_OF_ONE(round_down, floor)
FUNCTION_OF_ONE(sine, maths_sin)
FUNCTION_OF_ONE(cosine, maths_cos)
FUNCTION_OF_ONE(exponential, maths_exp)
FUNCTION_OF_ONE(logarithm, maths_log)

static bool angle(NativeCall *call) {
    return give(call, maths_atan2(value_real(call->args[0]), value_real(call->args[1])));
}

static bool from_exact(NativeCall *call) {
    Value number = call->args[0];
    if (value_is_int(number)) return give(call, (double)value_int(number));
    return real_from_number(number, &call->result) || give(call, INFINITY);
}

static bool to_integer(NativeCall *call) {
    double number = fmin(fmax(value_real(call->args[0]), -0x1p63), nextafter(0x1p63, 0));
    call->result = int128_value(&call->vm->heap, (int64_t)number);
    return true;
}

static bool to_decimal(NativeCall *call) {
    int64_t places = MIN(MAX(value_int(call->args[1]), 0), 15);
    double scale = 1;
    for (int i = 0; i < places; i++) scale *= 10;
    double digits = round(value_real(call->args[0]) * scale);
    ArithStatus status = fabs(digits) < 0x1p126 ? decimal_create(&call->vm->heap, (Int128)digits,
                                                                 places, &call->result)
                                                : ARITH_OVERFLOW;
    return builtins_check_arithmetic(call->vm, status, REP_DECIMAL);
}

static bool scramble(NativeCall *call) {
    uint64_t bits = hash_mix(hash_mix(1, (uint64_t)value_integer(call->args[0]).magnitude),
                             (uint64_t)value_integer(call->args[1]).magnitude);
    return give(call, (double)(hash_mix(bits, 0) >> 11) * 0x1p-53);
}

void real_register_builtins(Vm *vm) {
    static const Native natives[] = {
        {"real::f64::sqrt", 1, square_root, NULL},
        {"real::f64::floor", 1, round_down, NULL},
        {"real::f64::sin", 1, sine, NULL},
        {"real::f64::cos", 1, cosine, NULL},
        {"real::f64::exp", 1, exponential, NULL},
        {"real::f64::ln", 1, logarithm, NULL},
        {"real::f64::atan2", 2, angle, NULL},
        {"real::f64::from", 1, from_exact, NULL},
        {"real::f64::from_decimal", 1, from_exact, NULL},
        {"real::f64::to_i64", 1, to_integer, NULL},
        {"real::f64::to_decimal", 2, to_decimal, NULL},
        {"real::random", 2, scramble, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
}

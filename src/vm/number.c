#include "vm/number.h"

#define INTEGER_TYPE(name, spelling, bits, is_signed) {spelling, bits, is_signed},
const IntegerType INTEGER_TYPES[] = {MACHINE_INTEGERS(INTEGER_TYPE){"Int", 128, true}};

enum {
    QUOTIENT_PLACES = 7,
    MOST_PLACES = 1000, /* Keeps the printed form short. */
};

/* What a boxed number holds: magnitude and sign, significand and scale, or the two terms. */
typedef struct {
    Int128 first, second;
} Parts;

static Value box(Heap *heap, ObjectKind kind, Parts parts) {
    return heap_bytes(heap, kind, (Str){(const char *)&parts, sizeof parts});
}

static Parts unbox(Value value, ObjectKind kind) {
    Parts parts = {0, kind == OBJECT_RAT};
    if (value_is(value, kind)) memcpy(&parts, value_object(value)->items, sizeof parts);
    return parts;
}

bool number_is_well_formed(Value number) {
    const Object *object = value_object(number);
    if (object->count != sizeof(Parts)) return false;
    Parts parts = unbox(number, object->kind);
    if (object->kind == OBJECT_INTEGER) return true;
    bool second_valid = object->kind == OBJECT_RAT
                            ? parts.second > 0
                            : parts.second >= 0 && parts.second <= MOST_PLACES;
    return second_valid && parts.first != INT128_MIN;
}

static Uint128 magnitude_of(Int128 number) {
    return number < 0 ? -(Uint128)number : (Uint128)number;
}

static Integer signed_integer(Uint128 magnitude, bool negative) {
    return (Integer){magnitude, negative && magnitude != 0};
}

static Uint128 twos_complement(Integer number) {
    return number.negative ? -number.magnitude : number.magnitude;
}

Integer integer_from(Int128 number) {
    return (Integer){magnitude_of(number), number < 0};
}

Integer integer_least(Rep rep) {
    IntegerType type = INTEGER_TYPES[rep];
    return signed_integer(type.is_signed ? (Uint128)1 << (type.bits - 1) : 0, true);
}

Integer integer_most(Rep rep) {
    IntegerType type = INTEGER_TYPES[rep];
    return (Integer){~(Uint128)0 >> (128 - type.bits + type.is_signed), false};
}

int integer_compare(Integer a, Integer b) {
    if (a.negative != b.negative) return a.negative ? -1 : 1;
    int order = (a.magnitude > b.magnitude) - (a.magnitude < b.magnitude);
    return a.negative ? -order : order;
}

Value integer_value(Heap *heap, Integer number) {
    if (number.magnitude <= (Uint128)VALUE_INT_MAX + number.negative) {
        return value_from_int((int64_t)twos_complement(number));
    }
    return box(heap, OBJECT_INTEGER, (Parts){(Int128)number.magnitude, number.negative});
}

Integer value_integer(Value value) {
    if (value_is_int(value)) return integer_from(value_int(value));
    Parts parts = unbox(value, OBJECT_INTEGER);
    return signed_integer((Uint128)parts.first, parts.second != 0);
}

const char *integer_format(Integer number, char digits[INTEGER_DIGITS]) {
    char *at = digits + INTEGER_DIGITS - 1;
    *at = '\0';
    do {
        *--at = (char)('0' + (int)(number.magnitude % 10));
        number.magnitude /= 10;
    } while (number.magnitude);
    if (number.negative) *--at = '-';
    return at;
}

static Integer integer_from_bits(Uint128 bits, Rep rep) {
    int spare = 128 - INTEGER_TYPES[rep].bits;
    if (INTEGER_TYPES[rep].is_signed) return integer_from((Int128)(bits << spare) >> spare);
    return (Integer){bits << spare >> spare, false};
}

static bool integer_add(Integer a, Integer b, Integer *sum) {
    if (a.negative == b.negative) {
        sum->negative = a.negative;
        return !__builtin_add_overflow(a.magnitude, b.magnitude, &sum->magnitude);
    }
    *sum = a.magnitude > b.magnitude ? signed_integer(a.magnitude - b.magnitude, a.negative)
                                     : signed_integer(b.magnitude - a.magnitude, b.negative);
    return true;
}

static ArithStatus integer_apply(ArithOp op, Rep rep, Integer a, Integer b, Integer *out) {
    Uint128 x = twos_complement(a);
    Uint128 y = twos_complement(b);
    bool signs_differ = a.negative != b.negative;
    if ((op == ARITH_DIV || op == ARITH_REM) && !b.magnitude) return ARITH_ZERO_DIVISOR;
    if ((op == ARITH_SHL || op == ARITH_SHR) && y >= (Uint128)INTEGER_TYPES[rep].bits) {
        return ARITH_OVERFLOW;
    }
    bool fits = true;
    switch (op) {
    case ARITH_ADD: fits = integer_add(a, b, out); break;
    case ARITH_SUB: fits = integer_add(a, signed_integer(b.magnitude, !b.negative), out); break;
    case ARITH_MUL:
        fits = !__builtin_mul_overflow(a.magnitude, b.magnitude, &x);
        *out = signed_integer(x, signs_differ);
        break;
    case ARITH_DIV: *out = signed_integer(a.magnitude / b.magnitude, signs_differ); break;
    case ARITH_REM: *out = signed_integer(a.magnitude % b.magnitude, a.negative); break;
    case ARITH_AND: *out = integer_from_bits(x & y, rep); break;
    case ARITH_OR: *out = integer_from_bits(x | y, rep); break;
    case ARITH_XOR: *out = integer_from_bits(x ^ y, rep); break;
    case ARITH_SHL: *out = integer_from_bits(x << (int)y, rep); break;
    case ARITH_SHR:
        *out = integer_from_bits(a.negative ? ~(~x >> (int)y) : x >> (int)y, rep);
        break;
    case ARITH_NEG: *out = signed_integer(a.magnitude, !a.negative); break;
    case ARITH_NOT: *out = integer_from_bits(~x, rep); break;
    }
    fits = fits && integer_compare(*out, integer_least(rep)) >= 0 &&
           integer_compare(*out, integer_most(rep)) <= 0;
    return fits ? ARITH_OK : ARITH_OVERFLOW;
}

ArithStatus decimal_create(Heap *heap, Int128 significand, Int128 scale, Value *result) {
    for (; scale > 0 && significand % 10 == 0; scale--) significand /= 10;
    if (scale > MOST_PLACES || significand == INT128_MIN) return ARITH_OVERFLOW;
    *result = box(heap, OBJECT_DECIMAL, (Parts){significand, scale});
    return ARITH_OK;
}

/* Gives a decimal more places. False if its significand overflows. */
static bool extend_scale(Parts *decimal, Int128 scale) {
    for (; decimal->second < scale; decimal->second++) {
        Int128 scaled;
        if (__builtin_mul_overflow(decimal->first, 10, &scaled)) return false;
        decimal->first = scaled;
    }
    return true;
}

/* Long division, so that only a quotient that really is too long overflows. */
static ArithStatus decimal_divide(Heap *heap, Parts a, Parts b, Value *result) {
    if (!b.first) return ARITH_ZERO_DIVISOR;
    Int128 quotient = a.first / b.first;
    Int128 remainder = a.first % b.first;
    Int128 scale = a.second - b.second;
    for (; scale < 0 || (remainder && scale < QUOTIENT_PLACES); scale++) {
        if (__builtin_mul_overflow(remainder, 10, &remainder) ||
            __builtin_mul_overflow(quotient, 10, &quotient) ||
            __builtin_add_overflow(quotient, remainder / b.first, &quotient)) {
            return ARITH_OVERFLOW;
        }
        remainder %= b.first;
    }
    for (; scale > QUOTIENT_PLACES; scale--) quotient /= 10;
    return decimal_create(heap, quotient, scale, result);
}

static ArithStatus decimal_apply(Heap *heap, ArithOp op, Parts a, Parts b, Value *result) {
    Int128 significand;
    if (op == ARITH_NEG) return decimal_create(heap, -a.first, a.second, result);
    if (op == ARITH_DIV) return decimal_divide(heap, a, b, result);
    if (op == ARITH_MUL) {
        if (__builtin_mul_overflow(a.first, b.first, &significand)) return ARITH_OVERFLOW;
        return decimal_create(heap, significand, a.second + b.second, result);
    }
    if (!extend_scale(&a, b.second) || !extend_scale(&b, a.second) ||
        __builtin_add_overflow(a.first, op == ARITH_SUB ? -b.first : b.first, &significand)) {
        return ARITH_OVERFLOW;
    }
    return decimal_create(heap, significand, a.second, result);
}

static Uint128 common_divisor(Int128 first, Int128 second) {
    Uint128 a = magnitude_of(first);
    for (Uint128 b = magnitude_of(second); b;) {
        Uint128 remainder = a % b;
        a = b;
        b = remainder;
    }
    return MAX(a, 1);
}

static ArithStatus rat_reduce(Heap *heap, Int128 numerator, Int128 denominator, Value *result) {
    if (!denominator) return ARITH_ZERO_DIVISOR;
    Uint128 divisor = common_divisor(numerator, denominator);
    Uint128 top = magnitude_of(numerator) / divisor;
    Uint128 bottom = magnitude_of(denominator) / divisor;
    if (top > (Uint128)INT128_MAX || bottom > (Uint128)INT128_MAX) return ARITH_OVERFLOW;
    bool negative = (numerator < 0) != (denominator < 0);
    *result = box(heap, OBJECT_RAT, (Parts){negative ? -(Int128)top : (Int128)top, (Int128)bottom});
    return ARITH_OK;
}

ArithStatus rat_create(Heap *heap, Value numerator, Value denominator, Value *result) {
    return rat_reduce(heap, (Int128)twos_complement(value_integer(numerator)),
                      (Int128)twos_complement(value_integer(denominator)), result);
}

ArithStatus rat_to_decimal(Heap *heap, Value rat, Value *result) {
    Parts terms = unbox(rat, OBJECT_RAT);
    return decimal_divide(heap, (Parts){terms.first, 0}, (Parts){terms.second, 0}, result);
}

/* Common factors are cancelled first, to overflow as late as possible. */
static ArithStatus rat_apply(Heap *heap, ArithOp op, Parts a, Parts b, Value *result) {
    if (op == ARITH_NEG) return rat_reduce(heap, -a.first, a.second, result);
    Int128 top = 0;
    Int128 bottom = 0;
    bool overflow;
    if (op == ARITH_MUL || op == ARITH_DIV) {
        if (op == ARITH_DIV) b = (Parts){b.second, b.first};
        Int128 down = (Int128)common_divisor(a.first, b.second);
        Int128 up = (Int128)common_divisor(b.first, a.second);
        overflow = __builtin_mul_overflow(a.first / down, b.first / up, &top) ||
                   __builtin_mul_overflow(a.second / up, b.second / down, &bottom);
    } else {
        Int128 shared = (Int128)common_divisor(a.second, b.second);
        Int128 other;
        overflow = __builtin_mul_overflow(a.first, b.second / shared, &top) ||
                   __builtin_mul_overflow(op == ARITH_SUB ? -b.first : b.first, a.second / shared,
                                          &other) ||
                   __builtin_add_overflow(top, other, &top) ||
                   __builtin_mul_overflow(a.second, b.second / shared, &bottom);
    }
    return overflow ? ARITH_OVERFLOW : rat_reduce(heap, top, bottom, result);
}

ArithStatus number_apply(Heap *heap, ArithOp op, Rep rep, Value a, Value b, Value *result) {
    if (rep == REP_DECIMAL) {
        return decimal_apply(heap, op, unbox(a, OBJECT_DECIMAL), unbox(b, OBJECT_DECIMAL), result);
    }
    if (rep == REP_RAT)
        return rat_apply(heap, op, unbox(a, OBJECT_RAT), unbox(b, OBJECT_RAT), result);
    Integer number = {0};
    ArithStatus status = integer_apply(op, rep, value_integer(a), value_integer(b), &number);
    if (status == ARITH_OK) *result = integer_value(heap, number);
    return status;
}

static int order_of(Int128 a, Int128 b) {
    return (a > b) - (a < b);
}

static int decimal_compare(Parts a, Parts b) {
    /* One that cannot be given the other's places is the further from zero. */
    if (!extend_scale(&a, b.second)) return order_of(a.first, 0);
    if (!extend_scale(&b, a.second)) return order_of(0, b.first);
    return order_of(a.first, b.first);
}

/* By continued fractions, since cross products could overflow. */
static int rat_compare(Parts a, Parts b) {
    if (a.first / a.second != b.first / b.second)
        return order_of(a.first / a.second, b.first / b.second);
    Int128 x = a.first % a.second;
    Int128 y = b.first % b.second;
    if (x > 0 && y > 0) return rat_compare((Parts){b.second, y}, (Parts){a.second, x});
    if (x < 0 && y < 0) return rat_compare((Parts){a.second, -x}, (Parts){b.second, -y});
    return order_of(x, y);
}

int number_compare(Value a, Value b) {
    if (value_is(a, OBJECT_DECIMAL))
        return decimal_compare(unbox(a, OBJECT_DECIMAL), unbox(b, OBJECT_DECIMAL));
    if (value_is(a, OBJECT_RAT)) return rat_compare(unbox(a, OBJECT_RAT), unbox(b, OBJECT_RAT));
    return integer_compare(value_integer(a), value_integer(b));
}

double number_to_double(Value number) {
    if (value_is(number, OBJECT_DECIMAL)) {
        Parts decimal = unbox(number, OBJECT_DECIMAL);
        double divisor = 1;
        for (Int128 i = 0; i < decimal.second; i++) divisor *= 10;
        return (double)decimal.first / divisor;
    }
    if (value_is(number, OBJECT_RAT)) {
        Parts terms = unbox(number, OBJECT_RAT);
        return (double)terms.first / (double)terms.second;
    }
    Integer integer = value_integer(number);
    return integer.negative ? -(double)integer.magnitude : (double)integer.magnitude;
}

static void decimal_format(Parts decimal, Buffer *out) {
    char space[INTEGER_DIGITS];
    Str digits = str_from(integer_format((Integer){magnitude_of(decimal.first), false}, space));
    size_t places = (size_t)decimal.second;
    size_t whole = digits.size > places ? digits.size - places : 0;
    if (decimal.first < 0) buffer_add_char(out, '-');
    buffer_add(out, whole ? (Str){digits.data, whole} : str_from("0"));
    if (places) buffer_add_char(out, '.');
    for (size_t i = digits.size; i < places; i++) buffer_add_char(out, '0');
    buffer_add(out, (Str){digits.data + whole, digits.size - whole});
}

void number_format(Value number, Buffer *out) {
    char space[INTEGER_DIGITS];
    if (value_is(number, OBJECT_DECIMAL)) {
        decimal_format(unbox(number, OBJECT_DECIMAL), out);
    } else if (value_is(number, OBJECT_RAT)) {
        Parts terms = unbox(number, OBJECT_RAT);
        buffer_add(out, str_from(integer_format(integer_from(terms.first), space)));
        if (terms.second != 1)
            buffer_format(out, "/%s", integer_format(integer_from(terms.second), space));
    } else {
        buffer_add(out, str_from(integer_format(value_integer(number), space)));
    }
}

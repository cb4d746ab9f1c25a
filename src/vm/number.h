/* Exact numbers: integers to 128 bits, Decimal and Rat. Each is kept in lowest terms, so equal
 * numbers are equal values. */
#pragma once

#include "vm/heap.h"

typedef __int128 Int128;
typedef unsigned __int128 Uint128;

#define INT128_MAX ((Int128)(~(Uint128)0 >> 1))
#define INT128_MIN (-INT128_MAX - 1)

/* X(name, spelling, bits, is_signed) */
// clang-format off
#define MACHINE_INTEGERS(X) \
    X(I8, "i8", 8, true) X(I16, "i16", 16, true) X(I32, "i32", 32, true) X(I64, "i64", 64, true) \
    X(I128, "i128", 128, true) X(ISIZE, "isize", 64, true) \
    X(U8, "u8", 8, false) X(U16, "u16", 16, false) X(U32, "u32", 32, false) \
    X(U64, "u64", 64, false) X(U128, "u128", 128, false) X(USIZE, "usize", 64, false)
// clang-format on

/* The types that bytecode tells apart. */
#define MACHINE_INTEGER_ENUMERATOR(name, spelling, bits, is_signed) REP_##name,
typedef enum {
    MACHINE_INTEGERS(MACHINE_INTEGER_ENUMERATOR)
        REP_INT, /* Int<lo, hi>, and whatever else is always a plain integer: bool, unit, C-like
                    enums. */
    REP_DECIMAL,
    REP_RAT,
    REP_REAL, /* See real.h. */
    REP_REFERENCE,
    REP_FUNCTION,
    REP_DATA,
    REP_COUNT,
} Rep;
#undef MACHINE_INTEGER_ENUMERATOR

typedef struct {
    const char *name;
    int bits;
    bool is_signed;
} IntegerType;

/* Indexed by Rep, up to and including REP_INT. */
extern const IntegerType INTEGER_TYPES[];

/* Sign and magnitude, to span both i128 and u128. Zero is never negative. */
typedef struct {
    Uint128 magnitude;
    bool negative;
} Integer;

Integer integer_from(Int128 number);
Integer integer_least(Rep rep);
Integer integer_most(Rep rep);
int integer_compare(Integer a, Integer b);
Value integer_value(Heap *heap, Integer number);
Integer value_integer(Value value);
/* Writes base ten and returns the start of it. */
enum { INTEGER_DIGITS = 42 };
const char *integer_format(Integer number, char digits[INTEGER_DIGITS]);

static inline Value int128_value(Heap *heap, Int128 number) {
    if (number >= VALUE_INT_MIN && number <= VALUE_INT_MAX) return value_from_int((int64_t)number);
    return integer_value(heap, integer_from(number));
}

typedef enum {
    ARITH_ADD,
    ARITH_SUB,
    ARITH_MUL,
    ARITH_DIV,
    ARITH_REM,
    ARITH_AND,
    ARITH_OR,
    ARITH_XOR,
    ARITH_SHL,
    ARITH_SHR,
    ARITH_NEG,
    ARITH_NOT,
} ArithOp;

typedef enum { ARITH_OK, ARITH_OVERFLOW, ARITH_ZERO_DIVISOR } ArithStatus;

/* The unary operators ignore `b`. */
ArithStatus number_apply(Heap *heap, ArithOp op, Rep rep, Value a, Value b, Value *result);
/* Negative, zero or positive. Both numbers are of one family. */
int number_compare(Value a, Value b);
double number_to_double(Value number);
/* Exact: "12", "-0.25", "1/3". */
void number_format(Value number, Buffer *out);

/* Whether a boxed number that was read from outside is safe to compute with. */
bool number_is_well_formed(Value number);

/* significand / 10^scale */
ArithStatus decimal_create(Heap *heap, Int128 significand, Int128 scale, Value *result);
ArithStatus rat_create(Heap *heap, Value numerator, Value denominator, Value *result);
ArithStatus rat_to_decimal(Heap *heap, Value rat, Value *result);

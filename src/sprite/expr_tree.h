/* Private: parsed expressions. */
#pragma once

#include "sprite/expr.h"

typedef enum {
    EXPR_VALUE,
    EXPR_NAME,   /* `key` */
    EXPR_MEMBER, /* a[b]. With a `key`, a setting or a macro argument comes before that. */
    EXPR_LIST,   /* The keys and values, in turn, of the chain from a. */
    EXPR_CALL,   /* `function` of the chain from a. */
    EXPR_BLOCK,  /* The chain from a. */
    EXPR_CHOOSE, /* a ? b : c, where b and c may be missing. */
    EXPR_WHILE,  /* While a: b, then c. */
    EXPR_ASSIGN, /* a = b, or with `operation`, a op= b. */
    EXPR_AFTER,  /* The same, giving the old value. */
    EXPR_AND,
    EXPR_OR,
    /* Of a and b. */
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_BIT_AND,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_IDENTICAL,
    EXPR_DISTINCT,
    EXPR_LESS,
    EXPR_GREATER,
    EXPR_AT_MOST,
    EXPR_AT_LEAST,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_QUOTIENT,
    EXPR_REMAINDER,
    /* Of a alone. */
    EXPR_NOT,
    EXPR_COMPLEMENT,
    EXPR_NEGATE,
    EXPR_TO_NUMBER,
    EXPR_TO_INTEGER,
    EXPR_TO_STRING,
    EXPR_TYPE_OF,
} ExprKind;

typedef struct {
    const char *name;
    double (*of_one)(double);
    double (*of_many)(double, double);
    double (*special)(const ExprScope *scope, double first, double second);
} ExprFunction;

struct Expr {
    ExprKind kind, operation;
    const Expr *a, *b, *c;
    Expr *next;
    const AsdValue *value;
    const ExprFunction *function;
    uint64_t key;
    bool is_argument; /* The key is a macro argument's, rather than a setting's. */
    bool varies;
    uint32_t height;
};

/* NULL if there is none. */
const ExprFunction *expr_find_function(Str name);
/* Parses a number at the start of the text, and returns how many bytes that took. */
size_t expr_scan_number(Str text, double *number);

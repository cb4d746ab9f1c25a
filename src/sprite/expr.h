/* The expressions and script blocks of .asd files: the part of KiriKiri's TJS that animations use.
 * Values are plain data, and names are hashes, so a running animation can be copied. */
#pragma once

#include "base/diag.h"
#include "base/random.h"

typedef enum {
    ASD_VOID,
    ASD_NUMBER,
    ASD_STRING,
    ASD_OBJECT,  /* An array or a dictionary: only a name for its members to be filed under. */
    ASD_UNKNOWN, /* While a file is explored instead of played. */
} AsdValueKind;

typedef struct {
    AsdValueKind kind;
    uint32_t size;
    union {
        double number;
        uint64_t object;
        const char *literal; /* If it is too long for `made`. It lasts as long as the library. */
        char made[112];      /* A string that is computed is cut to this. */
    };
} AsdValue;

static inline AsdValue asd_number(double number) {
    return (AsdValue){.kind = ASD_NUMBER, .number = number};
}

/* The first borrows a long string; the second cuts it. */
AsdValue asd_literal(Str text);
AsdValue asd_string(Str text);
/* Turns the value into a string, and borrows that. */
Str asd_text(AsdValue *value);
/* Void, and a string that does not begin with a number, are 0. */
double asd_to_number(const AsdValue *value);
/* Truncated, and held within what a sum of a few cannot overflow. */
int32_t asd_to_integer(const AsdValue *value);

/* Ignores letter case. */
uint64_t asd_name_hash(Str name);
/* Ignores separators too, so that `sf.eyeBlink` and `EYE_BLINK` agree. */
uint64_t asd_setting_hash(Str name);

/* Why a segment stopped, or would. */
typedef struct {
    DiagCode code;
    uint32_t offset; /* Within the text that was parsed. */
    char message[200];
} AsdProblem;

/* Keeps only the first. Returns false. */
bool asd_fail(AsdProblem *problem, DiagCode code, const char *format, ...) PRINTF_LIKE(3, 4);

typedef struct Expr Expr;

/* One or more statements, the last of which gives the value. NULL on failure. */
const Expr *expr_parse(Arena *arena, Str text, AsdProblem *problem);
bool expr_is_constant(const Expr *expr);

typedef struct {
    uint64_t key;
    AsdValue value;
} AsdVariable;

typedef LIST(AsdVariable) AsdVariables;

/* The game's setting with that hash. False if it has none. */
typedef struct {
    bool (*read)(void *context, uint64_t hash, AsdValue *value);
    void *context;
} AsdSettings;

typedef struct {
    AsdVariables *variables;
    const AsdVariable *arguments; /* Of the macro that is running: `mp`. */
    uint32_t argument_count;
    AsdSettings settings;
    Random *random;
    int64_t now_ms;
    int64_t *fuel; /* Each operation takes one. */
    AsdProblem *problem;
} ExprScope;

/* After a failure the result means nothing. */
AsdValue expr_evaluate(const Expr *expr, const ExprScope *scope);

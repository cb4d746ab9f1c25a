/* The instruction set. An instruction names registers a, b and c, an immediate x, and a Rep: the
 * type that it works on or produces. This one table drives the interpreter's dispatch, the
 * verifier, liveness and the disassembler.
 *
 * A call's arguments start at register a, which becomes the callee's register 0 and receives the
 * result; everything above a is lost. Jumps are relative to the instruction itself. */
#pragma once

#include <stdint.h>

/* What an instruction does with a register. */
typedef enum {
    USE_NONE,
    USE_OUT,    /* Written with the instruction's Rep. */
    USE_REP,    /* Read; of the instruction's Rep. */
    USE_INT,    /* Read; an integer. */
    USE_DATA,   /* Read, and perhaps changed in place; a record. */
    USE_REF,    /* Read; a reference. */
    USE_FN,     /* Read; a function or closure. */
    USE_ANY,    /* Read. */
    USE_MANY,   /* This and the following registers are read, c in all. */
    USE_CALL,   /* As USE_MANY, and then this one is written. */
    USE_NUMBER, /* Not a register. */
} RegisterUse;

/* What x is. */
typedef enum {
    X_NONE,
    X_NUMBER,
    X_POSITIVE,
    X_JUMP,
    X_BACK,
    X_CONSTANT,
    X_BOUNDS,
    X_GLOBAL,
    X_FUNCTION,
    X_NATIVE,
    X_SITE,
} ImmediateUse;

/* clang-format off */
/* X(name, a, b, c, x) */
#define OPCODES(X) \
    X(MOVE,        OUT,  REP,  NONE,   NONE)     /* a = b */ \
    X(SHARE,       DATA, NONE, NONE,   NONE)     /* a now has a second owner */ \
    X(INT,         OUT,  NONE, NONE,   NUMBER)   /* a = x */ \
    X(CONSTANT,    OUT,  NONE, NONE,   CONSTANT) /* a = constants[x] */ \
    X(ITEM,        OUT,  NONE, NONE,   CONSTANT) /* the same, waiting until it is evaluated */ \
    X(UNSET,       OUT,  NONE, NONE,   NONE)     /* a has no value yet */ \
    X(CHECK_SET,   ANY,  NONE, NONE,   NONE)     /* fault if it still has none */ \
    /* In the order of ArithOp. */ \
    X(ADD,         OUT,  REP,  REP,    NONE)     /* a = b + c, or a fault outside the Rep */ \
    X(SUB,         OUT,  REP,  REP,    NONE) \
    X(MUL,         OUT,  REP,  REP,    NONE) \
    X(DIV,         OUT,  REP,  REP,    NONE) \
    X(REM,         OUT,  REP,  REP,    NONE) \
    X(AND,         OUT,  REP,  REP,    NONE) \
    X(OR,          OUT,  REP,  REP,    NONE) \
    X(XOR,         OUT,  REP,  REP,    NONE) \
    X(SHL,         OUT,  REP,  INT,    NONE) \
    X(SHR,         OUT,  REP,  INT,    NONE) \
    X(NEG,         OUT,  REP,  NONE,   NONE) \
    X(NOT,         OUT,  REP,  NONE,   NONE) \
    X(ADD_X,       OUT,  REP,  NONE,   NUMBER)   /* a = b + x */ \
    X(MUL_X,       OUT,  REP,  NONE,   NUMBER) \
    X(DIV_X,       OUT,  REP,  NONE,   POSITIVE) \
    X(REM_X,       OUT,  REP,  NONE,   POSITIVE) \
    X(COUNT,       OUT,  INT,  NONE,   BOUNDS)   /* CLAMP that the author did not ask for by name */ \
    X(CLAMP,       OUT,  INT,  NONE,   BOUNDS)   /* a = b within constants[x], constants[x + 1] */ \
    /* In the order of ArithOp too. */ \
    X(REAL_ADD,    OUT,  REP,  REP,    NONE) \
    X(REAL_SUB,    OUT,  REP,  REP,    NONE) \
    X(REAL_MUL,    OUT,  REP,  REP,    NONE) \
    X(REAL_DIV,    OUT,  REP,  REP,    NONE) \
    X(REAL_REM,    OUT,  REP,  REP,    NONE) \
    X(REAL_NEG,    OUT,  REP,  NONE,   NONE) \
    X(REAL_ADD_K,  OUT,  REP,  NONE,   CONSTANT) /* a = b + constants[x] */ \
    X(REAL_MUL_K,  OUT,  REP,  NONE,   CONSTANT) \
    X(IF_REAL_LT,  REP,  REP,  NONE,   JUMP) \
    X(IF_REAL_LE,  REP,  REP,  NONE,   JUMP) \
    /* In the order of Operator. b and c hold a short real; see real.h. */ \
    X(IF_REAL_LT_N, REP, NUMBER, NUMBER, JUMP) \
    X(IF_REAL_LE_N, REP, NUMBER, NUMBER, JUMP) \
    X(IF_REAL_GT_N, REP, NUMBER, NUMBER, JUMP) \
    X(IF_REAL_GE_N, REP, NUMBER, NUMBER, JUMP) \
    X(JUMP,        NONE, NONE, NONE,   JUMP) \
    X(LOOP,        NONE, NONE, NONE,   BACK)     /* the next lap of a `loop` or `while` */ \
    X(FOR_UNTIL,   INT,  INT,  NONE,   BACK)     /* a += 1; jump if a < b */ \
    X(FOR_TO,      INT,  INT,  NONE,   BACK)     /* if a < b, a += 1 and jump */ \
    X(IF_EQ,       REP,  REP,  NONE,   JUMP)     /* jump if a == b */ \
    X(IF_NE,       REP,  REP,  NONE,   JUMP) \
    X(IF_LT,       REP,  REP,  NONE,   JUMP) \
    X(IF_LE,       REP,  REP,  NONE,   JUMP) \
    X(IF_EQ_N,     INT,  NUMBER, NUMBER, JUMP)   /* jump if a == the number held in b and c */ \
    X(IF_NE_N,     INT,  NUMBER, NUMBER, JUMP) \
    X(IF_LT_N,     INT,  NUMBER, NUMBER, JUMP) \
    X(IF_GE_N,     INT,  NUMBER, NUMBER, JUMP) \
    X(RECORD,      OUT,  MANY, NUMBER, NUMBER)   /* a = variant x holding b... */ \
    X(REPEAT,      OUT,  ANY,  NONE,   NUMBER)   /* a = [b; x] */ \
    X(TAG,         OUT,  ANY,  NONE,   NONE)     /* a = which variant b is */ \
    X(LENGTH,      OUT,  DATA, NONE,   NONE) \
    X(FIELD,       OUT,  DATA, NONE,   NUMBER)   /* a = b.x */ \
    X(INDEX,       OUT,  DATA, INT,    NONE)     /* a = b[c] */ \
    X(OWN_FIELD,   OUT,  DATA, NONE,   NUMBER)   /* as FIELD, but changing a changes b */ \
    X(OWN_INDEX,   OUT,  DATA, INT,    NONE) \
    X(SET_FIELD,   DATA, ANY,  NONE,   NUMBER)   /* a.x = b */ \
    X(SET_INDEX,   DATA, ANY,  INT,    NONE)     /* a[c] = b */ \
    X(PUSH,        DATA, ANY,  NONE,   NONE)     /* append b to a, which may move */ \
    X(GLOBAL,      OUT,  NONE, NONE,   GLOBAL)   /* a = story variable x */ \
    X(OWN_GLOBAL,  OUT,  NONE, NONE,   GLOBAL) \
    X(SET_GLOBAL,  ANY,  NONE, NONE,   GLOBAL) \
    X(REF_GLOBAL,  OUT,  NONE, NONE,   GLOBAL) \
    X(BOX,         OUT,  ANY,  NONE,   NONE)     /* a = a reference to a new variable holding b */ \
    X(LOAD,        OUT,  REF,  NONE,   NONE)     /* a = *b */ \
    X(OWN,         OUT,  REF,  NONE,   NONE) \
    X(STORE,       REF,  ANY,  NONE,   NONE)     /* *a = b */ \
    X(LOAD_INDEX,  OUT,  REF,  INT,    NONE)     /* a = (*b)[c] */ \
    X(STORE_INDEX, REF,  ANY,  INT,    NONE)     /* (*a)[c] = b */ \
    X(REF_FIELD,   OUT,  REF,  NONE,   NUMBER)   /* a = &b.x */ \
    X(REF_INDEX,   OUT,  REF,  INT,    NONE) \
    X(CLOSURE,     OUT,  MANY, NUMBER, FUNCTION) /* a = function x capturing b... */ \
    X(LINE,        OUT,  DATA, NONE,   NUMBER)   /* a = the text b with line id x */ \
    /* On the state of a signal function, whose slots count from its cursor; see signal.h. */ \
    X(BEGIN_TICK,  OUT,  DATA, ANY,    NONE)     /* b's dt = c; a = its body */ \
    /* b... are a list of states, their outputs so far, dt and an input. */ \
    X(TICK_NEXT,   OUT,  MANY, NUMBER, JUMP)     /* a = the next one's output; jump if none is left */ \
    X(TICK_AGAIN,  DATA, ANY,  NONE,   BACK)     /* PUSH, and jump */ \
    X(SHIFT,       DATA, NONE, NONE,   NUMBER)   /* moves a's cursor by x */ \
    X(KEPT,        OUT,  DATA, NUMBER, JUMP)     /* a = b's slot c; jump if it is set */ \
    X(KEEP,        DATA, ANY,  NONE,   NUMBER)   /* a's slot x = b */ \
    X(INTEGRAL,    OUT,  DATA, REP,    NUMBER)   /* a = the integral of c, kept from slot x on */ \
    X(PEEK_INTEGRAL, OUT, DATA, NONE,  NUMBER) \
    X(CALL,        CALL, NONE, NUMBER, FUNCTION) \
    X(CALL_VALUE,  CALL, FN,   NUMBER, NUMBER)   /* calls b, whose signature is x */ \
    X(NATIVE,      CALL, NONE, NUMBER, NATIVE) \
    X(TAIL_CALL,   MANY, NONE, NUMBER, FUNCTION) /* x takes over this frame */ \
    X(RETURN,      REP,  NONE, NONE,   NONE) \
    X(ENTER,       NONE, NONE, NONE,   NUMBER)   /* a scene of group x begins; see `Vm.entered` */ \
    X(NESTED,      OUT,  NONE, NONE,   NUMBER)   /* a = whether a caller is a scene of group x */ \
    X(STEP,        OUT,  DATA, NONE,   SITE)     /* suspend showing b; a = the answer */ \
    X(DRAW,        OUT,  NONE, NONE,   SITE)     /* suspend; a = a random value */ \
    X(TRAP,        NONE, NONE, NONE,   NONE)     /* code that had errors, or cannot be reached */
/* clang-format on */

#define OPCODE_ENUMERATOR(name, a, b, c, x) OP_##name,
typedef enum { OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } Opcode;
#undef OPCODE_ENUMERATOR

typedef struct {
    uint8_t op, rep;
    uint16_t a;
    union {
        struct {
            uint16_t b, c;
        };
        int32_t number;
    };
    int32_t x;
} Instruction;

typedef struct {
    const char *name;
    RegisterUse a, b, c;
    ImmediateUse x;
} OpcodeInfo;

extern const OpcodeInfo OPCODE_INFO[OPCODE_COUNT];

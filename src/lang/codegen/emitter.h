/* The state of emitting one function. Registers are taken and given back like a stack: locals
 * first, temporaries above them, and the arguments of a call on top. */
#pragma once

#include "lang/codegen/codegen.h"

#define NO_REGISTER UINT32_MAX

/* A place further on. Until it is placed, the jumps to it are chained through their operands. */
typedef struct {
    uint32_t last_jump; /* Its index plus one. */
} Label;

typedef struct LoopTargets {
    struct LoopTargets *outer;
    const Ir *loop;
    Label next_lap, exit;
    uint32_t result;
} LoopTargets;

typedef struct {
    Codegen *codegen;
    uint32_t function;
    Rep result;
    LIST(Instruction) code;
    LIST(Span) spans;
    uint32_t top, register_count;
    LoopTargets *loop;
    struct Signal *signal; /* If it is signal code. */
    uint32_t work_reset;   /* Of a scene; see work_reset_of. */
    bool is_story;         /* Then constants are folded, and const calls tabulated. */
    bool lacks_a_value; /* It used a constant local of another function whose value is not known. */
} Emitter;

/* The operands of an instruction, as they are before being narrowed. */
typedef struct {
    Rep rep;
    uint32_t a, b, c;
    int32_t x;
} Operands;

/* emitter.c */
/* `signal` is NULL for all but signal code. */
void emit_routine(Codegen *codegen, Routine *routine, uint32_t function, struct Signal *signal);
/* Verifies the code and makes it the function's. Frees the emitter. */
bool emitter_finish(Emitter *e, Span span, Arena *arena);
void emitter_discard(Emitter *e);
void emit(Emitter *e, Span span, Opcode op, Operands operands);
#define EMIT(e, span, op, ...) emit(e, span, op, (Operands){__VA_ARGS__})
void emit_jump(Emitter *e, Span span, Opcode op, Operands operands, Label *label);
void emit_jump_on_number(Emitter *e, Span span, Opcode op, uint32_t reg, int32_t number,
                         Label *label);
void label_place(Emitter *e, Label *label);
uint32_t register_take(Emitter *e);
uint32_t constant_add(Codegen *codegen, Value value);
void emit_value(Emitter *e, Span span, Rep rep, Value value, uint32_t target);

/* emit_expr.c. The target may be NO_REGISTER; if not, nothing reads it during the expression. */
void emit_expr(Emitter *e, Ir *ir, uint32_t target);
uint32_t emit_temporary(Emitter *e, Ir *ir);
/* A register that holds the value just to be read, perhaps a variable's own. Pass `is_exposed`
 * if code that can change variables runs before the read. */
uint32_t emit_operand(Emitter *e, Ir *ir, bool is_exposed);
/* Jumps if the condition is `when`. */
void emit_branch(Emitter *e, Ir *condition, bool when, Label *label);
void emit_arithmetic(Emitter *e, const Ir *ir, Rep rep, uint32_t target, uint32_t left,
                     uint32_t right);
/* The right operand of `ir`, or NO_REGISTER if emit_arithmetic will make it an immediate. */
uint32_t emit_right_operand(Emitter *e, const Ir *ir, bool is_exposed);
void emit_clamp(Emitter *e, Opcode op, Span span, Type *type, uint32_t target, uint32_t source);

/* emit_real.c: emit_arithmetic for `f64` and `Vec2`. */
void emit_real_arithmetic(Emitter *e, const Ir *ir, Rep rep, uint32_t target, uint32_t left,
                          uint32_t right);
/* Whether that will make the right operand a part of its instruction. */
bool has_real_constant(const Ir *ir);
/* Jumps if `left op` the right operand of `ir`. False, and no code, unless that is a short real. */
bool emit_real_test(Emitter *e, const Ir *ir, Operator op, uint32_t left, Label *label);

/* emit_place.c */
bool is_place(const Emitter *e, const Ir *ir);
/* Reads without marking the value shared. Returns the register, which is `target` if it is given.
 */
uint32_t emit_place_read(Emitter *e, Ir *ir, uint32_t target);
/* Makes the record at a place safe to change through `target`. */
void emit_place_owned(Emitter *e, Ir *ir, uint32_t target);
void emit_borrow(Emitter *e, Ir *ir, uint32_t target);
/* IR_ASSIGN, IR_COMPOUND or IR_PUSH. */
void emit_update(Emitter *e, Ir *ir);

/* emit_control.c */
void emit_let(Emitter *e, Ir *let);
void emit_control(Emitter *e, Ir *ir, uint32_t target);
void emit_return(Emitter *e, Ir *value);

/* emit_pattern.c */
void declare_locals(Emitter *e, const Pat *pattern);
/* Makes `reg`, which already holds the value, the local's own. */
void adopt_register(Emitter *e, Local *local, uint32_t reg);
void emit_pattern(Emitter *e, const Pat *pattern, uint32_t subject, Label *mismatch);
void emit_guarded_pattern(Emitter *e, Pat *pattern, uint32_t subject, Ir *guard, Label *mismatch);
/* Declares and binds a pattern that always matches. */
void emit_binding(Emitter *e, const Pat *pattern, uint32_t subject);

/* fold.c */
typedef enum { FOLD_DONE, FOLD_FAILED, FOLD_UNKNOWN } FoldResult;
/* Plain data that needs no evaluating. */
bool is_literal(const Ir *ir);
Value literal_value(Codegen *codegen, Ir *ir);
uint32_t line_number(Codegen *codegen, Ir *line);
/* Evaluates a constant expression and replaces it with its value. */
FoldResult fold(Codegen *codegen, Ir *ir, Value *value);
/* Gives the pattern's locals their values, if the constant subject matches it. */
void fold_bindings(Codegen *codegen, const Pat *pattern, Ir *subject);

/* work_variables.c */
/* The function that resets the `#[work]` variables of a scene's module, or 0. It names the group.
 */
uint32_t work_reset_of(const Codegen *codegen, const Def *scene);
/* For a scene that is about to leave its module. */
void emit_work_reset(Emitter *e, Span span);

/* tabulate.c */
void tabulate(Codegen *codegen, Ir *call);

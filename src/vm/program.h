/* A compiled game: functions, constants, and the tables that give them names and places. It holds
 * no syntax. Its values live, frozen, in the heap of the Vm that holds it. */
#pragma once

#include "base/source.h"
#include "vm/asset.h"
#include "vm/opcodes.h"
#include "vm/shape.h"

typedef enum { KIND_CONST, KIND_FN, KIND_TASK, KIND_INSTANT, KIND_SCENE } FunctionKind;

static inline bool kind_may_call(FunctionKind caller, FunctionKind callee) {
    return callee == KIND_CONST || callee == caller ||
           (caller == KIND_SCENE && callee == KIND_INSTANT);
}

enum { REGISTER_LIMIT = UINT16_MAX };

typedef struct {
    const Instruction *code;
    uint32_t register_count;
    uint32_t code_size;
    const Span *spans;         /* One for each instruction. */
    uint32_t arity;            /* Parameters, then a closure's captures. */
    const uint8_t *parameters; /* The Rep of each. */
    Rep result;
    const Shape *result_shape; /* Only if it has no parameters. */
    FunctionKind kind;
    uint32_t index;     /* In the program. */
    uint32_t signature; /* Shared by the functions that one pointer could hold. */
    bool is_std, is_closure, address_taken;
    const char *name;
    Span span;
    const uint64_t *liveness; /* Filled on first use; see flow.h. */
} Function;

typedef enum { SITE_SAY, SITE_CHOICE, SITE_DRAW } SiteKind;

/* A place where the story waits for an answer. */
typedef struct {
    SiteKind kind;
    uint32_t function;
    Span span;
    Span render_span;
    const Shape *answer; /* What a choice or a draw gives back. */
    uint32_t start;      /* The instruction at which its step's value begins to be computed. */
    /* Of a draw that reads a Meta field: the constant that holds its handle, plus one. */
    uint32_t meta;
    bool explores; /* An `explore!`. Only the checker asks, so a pack does not say. */
    bool passes;   /* A line that only stages: the story runs on through it. */
    bool waits;    /* Such a line at which, in play, it first waits for its actors. */
} Site;

static inline bool site_stops_play(const Site *site) {
    return !site->passes || site->waits;
}

/* A variable of a scene. It owns its register from `start` until a later one takes that over. */
typedef struct {
    const char *name;
    uint32_t function, start, reg;
    const Shape *shape; /* Of the target, if it is held by reference. */
    bool is_reference;
} SceneLocal;

typedef struct {
    const char *name;
    Span span;
    const Shape *shape;
    uint32_t initial; /* Index of a constant. */
} Global;

typedef struct {
    uint32_t function;
    const Shape *arguments; /* A tuple. */
    const Shape *result;
} Entry;

/* Whatever a game needs besides bytecode and assets. A pack carries it without looking inside, so
 * its reader must treat the bytes as untrusted. */
typedef struct {
    const char *name;
    Str bytes;
} Attachment;

/* A render that a step names, whether or not the story can get there. */
typedef struct {
    uint32_t site, function;
} NamedRender;

typedef struct {
    uint32_t constant;
    Span span;
} DeclaredConstant;

/* A `for` loop in story code. */
typedef struct {
    uint32_t function;
    Span span;
    uint64_t laps;
} CountedLoop;

typedef struct {
    LIST(Function *) functions;
    ValueList constants;
    LIST(Site) sites;
    LIST(SceneLocal) locals;
    LIST(Global) globals;
    LIST(Entry) entries;
    LIST(Asset) assets;
    LIST(Attachment) attachments;
    LIST(NamedRender) named_renders;
    LIST(CountedLoop) counted_loops;
    LIST(DeclaredConstant) declared;
    LIST(Span) lines; /* Where the text with line id n + 1 is written. */
    Str pack;         /* The mapped file that it came from, if any; see pack.h. */
    Arena arena;
} Program;

/* Adds a function whose code, until it is replaced, is one TRAP. Returns its index. */
uint32_t program_add_function(Program *program, Function function);
/* Matches the whole path, or else its last segment if only one function has that. -1 if none. */
int64_t program_find_function(const Program *program, Str name);
/* Copies the name and the bytes, and replaces any attachment of that name. */
void program_attach(Program *program, const char *name, Str bytes);
/* `data` is NULL if there is none. The bytes last as long as the program, and are not aligned. */
Str program_attachment(const Program *program, const char *name);
bool program_has_maps(const Program *program);
const char *function_short_name(const Function *function);
void function_disassemble(const Function *function, Buffer *out);
void program_destroy(Program *program);

/* The game's system code, reduced to who uses whom and how each piece navigates. modes_trace.c
 * makes it from typed trees, and modes.c judges it. */
#pragma once

#include "lang/sema/system.h"

/* By signature. MODE_VIEW is that of a game view, which any component may have. */
typedef enum {
    MODE_NONE,
    MODE_ROOT,
    MODE_OVERLAY,
    MODE_GAME_OVERLAY,
    MODE_DIALOG,
    MODE_VIEW,
    MODE_COUNT
} ModeKind;

typedef enum {
    LINK_CALLS,
    LINK_MENTIONS,
    LINK_EXIT_HANDLER, /* Its target belongs to the game mode. */
    LINK_PUSHES,
    LINK_GOES_TO,
    LINK_BINDS,
    /* From here on, without a target. */
    LINK_BACK,
    LINK_BINDS_BACK,
    LINK_STARTS_GAME,
    LINK_LEAVES,
    LINK_CALLS_PAGE,      /* Through a pointer, so what it shows may have a way out. */
    LINK_STANDARD_PART,   /* Of std::standard, which may leave the mode or start the game. */
    LINK_STANDARD_SYSTEM, /* All of it. */
} LinkKind;

typedef struct Code Code;

typedef struct {
    LinkKind kind;
    Span span;
    Code *target; /* NULL: any mode of the kind `any`. */
    ModeKind any;
} Link;

/* A function or a constant of the game, or a closure that is a mode or an exit handler. */
struct Code {
    Def *def; /* NULL for a closure. */
    Span span;
    ModeKind mode;
    bool is_traced;
    LIST(Link) links;
    /* For modes.c. */
    uint32_t visit;
    bool is_reached, is_used;
    Progress cycle_search;
    LIST(Link) pushes;
};

typedef struct {
    Sema *sema;
    Arena arena;
    Map by_def;
    LIST(Code *) all;
} ModeTrace;

/* Its links are empty until `code_trace`. */
Code *code_of(ModeTrace *trace, Def *def);
void code_trace(ModeTrace *trace, Code *code);
ModeKind mode_of_signature(const Type *type);

/* The compiler: a project's sources in, a verified program out. */
#pragma once

#include "base/embedded.h"
#include "lang/project.h"
#include "vm/vm.h"

typedef struct {
    Str file;
    uint32_t number;
} SourceLine;

bool span_has_line(Sources *sources, Span span, SourceLine line);

/* A bool expression from outside the game's files, to compile as one more instant procedure. */
typedef struct {
    const char *name; /* Of the source that its errors are located in. */
    const char *text;
    SourceLine line; /* It sees the names that the scene on this line is declared among. */
    /* Set by the compiler. */
    const Function *function; /* NULL if no story code has the line. */
    bool has_errors;
    bool has_effects; /* It may change a story variable. */
} Condition;

typedef struct {
    const Project *project;
    Diagnostics *diags;
    /* Receives the program. Every layer's builtins must be registered with it already. */
    Vm *vm;
    /* A standard library to check in full. NULL for the embedded one, which is trusted, so only
     * what the game uses of it is checked. */
    const EmbeddedFile *std_files;
    Condition *condition; /* May be NULL. */
} CompileDesc;

extern const EmbeddedFile STD_FILES[];

/* True if there are no errors. Otherwise the program holds whatever could be compiled. */
bool compile(const CompileDesc *desc);

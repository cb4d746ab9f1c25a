/* The compiler: a project's sources in, a verified program out. */
#pragma once

#include "base/embedded.h"
#include "lang/project.h"
#include "vm/vm.h"

typedef struct {
    const Project *project;
    Diagnostics *diags;
    /* Receives the program. Every layer's builtins must be registered with it already. */
    Vm *vm;
    /* A standard library to check in full. NULL for the embedded one, which is trusted, so only
     * what the game uses of it is checked. */
    const EmbeddedFile *std_files;
} CompileDesc;

extern const EmbeddedFile STD_FILES[];

/* True if there are no errors. Otherwise the program holds whatever could be compiled. */
bool compile(const CompileDesc *desc);

#include "vm/boot.h"

const Function *program_main(const Program *program) {
    const Function *standard = NULL;
    LIST_EACH (each, program->functions) {
        const Function *function = *each;
        if (function->kind != KIND_FN || function->arity) continue;
        if (!function->is_std && strcmp(function->name, "main") == 0) return function;
        if (function->is_std && strcmp(function->name, "standard::system") == 0)
            standard = function;
    }
    return standard;
}

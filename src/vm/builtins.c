#include "vm/builtins.h"

#include "base/diag.h"
#include "vm/real.h"
#include "vm/signal.h"

bool builtins_check_arithmetic(Vm *vm, ArithStatus status, Rep rep) {
    if (status == ARITH_OK) return true;
    if (status == ARITH_ZERO_DIVISOR) return vm_fail(vm, E4002, "division by zero");
    const char *type = rep == REP_DECIMAL ? "Decimal"
                       : rep == REP_RAT   ? "Rat"
                       : rep == REP_REAL  ? "f64"
                                          : INTEGER_TYPES[rep].name;
    return vm_fail(vm, E4001, "arithmetic overflows `%s`", type);
}

static bool rat_new(NativeCall *call) {
    ArithStatus status = rat_create(&call->vm->heap, call->args[0], call->args[1], &call->result);
    return builtins_check_arithmetic(call->vm, status, REP_RAT);
}

static bool rat_decimal(NativeCall *call) {
    ArithStatus status = rat_to_decimal(&call->vm->heap, call->args[0], &call->result);
    return builtins_check_arithmetic(call->vm, status, REP_DECIMAL);
}

static bool fail(NativeCall *call) {
    DiagCode code = diag_code_named(value_str(call->args[0]));
    return vm_fail(call->vm, code ? code : E4014, "%s", value_str(call->args[1]).data);
}

void builtins_register(Vm *vm) {
    static const Native natives[] = {
        {"Rat::new", 2, rat_new, NULL},
        {"Rat::to_decimal", 1, rat_decimal, NULL},
        {"fail", 2, fail, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
    real_register_builtins(vm);
    signal_register_builtins(vm);
}

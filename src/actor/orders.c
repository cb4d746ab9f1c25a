#include "actor/orders.h"

static bool give_order(NativeCall *call) {
    const OrderListener *listener = call->context;
    return !listener->take || listener->take(listener->context, value_share(call->args[0]));
}

/* Only a repertoire runs tasks, and it reads the deed from the stopped fiber. */
static bool perform(NativeCall *call) {
    call->pauses = true;
    return true;
}

void actors_register_builtins(Vm *vm, OrderListener *listener) {
    static const Native natives[] = {{"actor::give_order", 1, give_order, NULL},
                                     {"actor::perform", 1, perform, NULL}};
    vm_register(vm, natives, COUNT_OF(natives), listener);
}

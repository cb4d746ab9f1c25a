#include "story/system_builtins.h"

static bool unavailable(NativeCall *call) {
    return vm_fail(call->vm, E4014, "the game system runs only in the player");
}

#define BUILTIN_NATIVE(id, path, arity) {path, arity, unavailable, NULL},
static const Native NATIVES[] = {SYSTEM_BUILTINS(BUILTIN_NATIVE)};

static bool standard_font(NativeCall *call) {
    call->result = heap_bytes(&call->vm->heap, OBJECT_ASSET, str_from(STANDARD_FONT_PATH));
    return true;
}

/* Types exist only in the compiler. */
static bool erase(NativeCall *call) {
    call->result = value_share(call->args[0]);
    return true;
}

void system_builtins_declare(Vm *vm) {
    static const BuiltinBinding ALWAYS[] = {{BUILTIN_STANDARD_FONT, standard_font},
                                            {BUILTIN_ERASE, erase}};
    vm_register(vm, NATIVES, COUNT_OF(NATIVES), NULL);
    system_builtins_bind(vm, ALWAYS, COUNT_OF(ALWAYS), NULL);
}

void system_builtins_bind(Vm *vm, const BuiltinBinding *bindings, size_t count, void *context) {
    Native *first = &vm->natives.items[vm_find_native(vm, NATIVES[0].name)];
    for (size_t i = 0; i < count; i++) {
        first[bindings[i].builtin].function = bindings[i].function;
        first[bindings[i].builtin].context = context;
    }
}

void system_builtins_unbind(Vm *vm, const void *context) {
    Native *first = &vm->natives.items[vm_find_native(vm, NATIVES[0].name)];
    for (size_t i = 0; i < COUNT_OF(NATIVES); i++) {
        if (first[i].context == context) first[i] = NATIVES[i];
    }
}

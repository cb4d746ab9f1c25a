#include "story/sprite_settings.h"
#include "story/statics.h"

/* A bool or a plain variant is its number, and so is a Duration or a Volume. */
static bool read_setting(void *context, uint64_t hash, AsdValue *result) {
    const SpriteSettings *settings = context;
    Value handle = (Value)map_get(&settings->handles, hash);
    if (!handle) return false;
    Value value = runtime_get(settings->runtime, handle);
    if (value_count(value) == 1) value = value_field(value, 0);
    *result = value_is(value, OBJECT_STRING) ? asd_string(value_str(value))
              : value_count(value)           ? asd_number(value_tag(value))
                                             : asd_number(number_to_double(value));
    return true;
}

AsdSettings sprite_settings_open(SpriteSettings *settings, Runtime *runtime) {
    Vm *vm = runtime->vm;
    *settings = (SpriteSettings){.runtime = runtime};
    LIST_EACH (each, vm->program.functions) {
        const Function *function = *each;
        Value handle;
        if (!static_value_shape(function, "Setting") ||
            !vm_call(vm, value_from_int(function->index), NULL, 0, &handle) || !value_count(handle))
            continue;
        heap_freeze(&vm->heap, handle);
        const char *names[] = {function->name, function_short_name(function)};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            uint64_t hash = asd_setting_hash(str_from(names[i]));
            if (!function->is_std || !map_get(&settings->handles, hash))
                map_put(&settings->handles, hash, (uint64_t)handle);
        }
    }
    return (AsdSettings){read_setting, settings};
}

void sprite_settings_close(SpriteSettings *settings) {
    map_free(&settings->handles);
}

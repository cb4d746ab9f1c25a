/* The builtins through which a page lists and changes the settings that the game declares. */
#include "ui/system/own_settings.h"

#include "base/fields.h"
#include "base/sort.h"
#include "story/statics.h"
#include "story/system_builtins.h"
#include "ui/system/queries.h"

/* The variants of `SettingKind`. */
enum { KIND_SWITCH, KIND_RANGE, KIND_OPTIONS, KIND_VOLUME, KIND_UNSHOWABLE };

static int kind_of(const Shape *shape) {
    if (shape->kind == SHAPE_BOOL) return KIND_SWITCH;
    if (shape->kind == SHAPE_INT) return KIND_RANGE;
    if (shape->kind == SHAPE_STRUCT && shape->name && strcmp(shape->name, "Volume") == 0)
        return KIND_VOLUME;
    bool is_plain = shape->kind == SHAPE_ENUM && shape->variant_count;
    for (uint32_t i = 0; is_plain && i < shape->variant_count; i++)
        is_plain = !shape->variants[i].field_count;
    return is_plain ? KIND_OPTIONS : KIND_UNSHOWABLE;
}

static int compare_declarations(const void *left, const void *right) {
    uint32_t a = (*(Function *const *)left)->span.start,
             b = (*(Function *const *)right)->span.start;
    return (a > b) - (a < b);
}

/* NULL unless the function is a setting of the game's that a row can show. */
static const Shape *showable_shape(const Function *function) {
    const Shape *shape = function->is_std ? NULL : static_value_shape(function, "Setting");
    return shape && kind_of(shape) != KIND_UNSHOWABLE ? shape : NULL;
}

TitleList system_setting_titles(const Function *function, Arena *arena) {
    TitleList titles = {0};
    const Shape *shape = showable_shape(function);
    if (!shape) return titles;
    LIST_ADD(arena, titles, title_of(arena, path_last_segment(str_from(function->name)), true));
    for (uint32_t i = 0; kind_of(shape) == KIND_OPTIONS && i < shape->variant_count; i++)
        LIST_ADD(arena, titles, title_of(arena, str_from(shape->variants[i].name), true));
    return titles;
}

/* A static is a function that gives its handle, which bears its name. */
static void find_own_settings(GameSystem *system) {
    Vm *vm = system->reactor.vm;
    LIST(const Function *) statics = {0};
    LIST_EACH (each, vm->program.functions) {
        if (showable_shape(*each)) LIST_PUSH(statics, *each);
    }
    LIST_SORT(statics, compare_declarations);
    LIST_EACH (each, statics) {
        Value handle;
        if (vm_call(vm, value_from_int((*each)->index), NULL, 0, &handle) &&
            str_is(value_str(value_field(handle, 0)), (*each)->name))
            LIST_PUSH(system->own_settings,
                      (OwnSetting){heap_freeze(&vm->heap, handle), (*each)->result_shape->element});
    }
    LIST_FREE(statics);
}

static Value describe_kind(const GameSystem *system, const OwnSetting *setting) {
    Heap *heap = &system->reactor.vm->heap;
    const Shape *shape = setting->shape;
    ValueList names = {0};
    switch (kind_of(shape)) {
    case KIND_RANGE:
        return HEAP_RECORD(heap, KIND_RANGE, int128_value(heap, shape->low),
                           int128_value(heap, shape->high));
    case KIND_OPTIONS:
        for (uint32_t i = 0; i < shape->variant_count; i++)
            LIST_PUSH(names, system_make_title(system, str_from(shape->variants[i].name), true));
        return HEAP_RECORD(heap, KIND_OPTIONS, finish_list(heap, &names));
    case KIND_VOLUME: return HEAP_RECORD(heap, KIND_VOLUME, value_share(setting->handle));
    default: return value_from_int(KIND_SWITCH);
    }
}

static bool is_obeyed(const GameSystem *system, Str name) {
    for (SettingField field = 0; field < SETTING_COUNT; field++) {
        Value handle = value_field(system_field(system, SYSTEM_SETTINGS), field);
        if (str_equal(value_str(value_field(handle, 0)), name)) return true;
    }
    return false;
}

static bool own_settings(NativeCall *call) {
    const GameSystem *system = call->context;
    Heap *heap = &call->vm->heap;
    ValueList all = {0};
    for (uint32_t i = 0; i < system->own_settings.count; i++) {
        const OwnSetting *setting = &system->own_settings.items[i];
        Str name = value_str(value_field(setting->handle, 0));
        if (is_obeyed(system, name)) continue;
        LIST_PUSH(all,
                  HEAP_RECORD(heap, 0, system_make_title(system, path_last_segment(name), true),
                              describe_kind(system, setting), value_from_int(i)));
    }
    call->result = finish_list(heap, &all);
    return true;
}

/* NULL unless it is one that a number stands for. */
static const OwnSetting *numbered_setting(const GameSystem *system, Value index) {
    if ((uint64_t)value_int(index) >= system->own_settings.count) return NULL;
    const OwnSetting *setting = &system->own_settings.items[value_int(index)];
    return kind_of(setting->shape) == KIND_VOLUME ? NULL : setting;
}

/* A bool and a plain variant are their own numbers. */
static Value find_number(const GameSystem *system, Value index) {
    const OwnSetting *setting = numbered_setting(system, index);
    return setting ? runtime_get(system->desc.runtime, setting->handle) : value_from_int(0);
}

QUERY(read_own, call->args[0], find_number(system, key))

static bool write_own(NativeCall *call) {
    GameSystem *system = call->context;
    const OwnSetting *setting = numbered_setting(system, call->args[0]);
    if (!setting) return true;
    const Shape *shape = setting->shape;
    Int128 low = shape->kind == SHAPE_INT ? shape->low : 0;
    Int128 high = shape->kind == SHAPE_INT ? shape->high : (Int128)shape->size - 1;
    Int128 wanted = i64_from_value(call->args[1]);
    runtime_set(system->desc.runtime, setting->handle,
                int128_value(&call->vm->heap, MAX(MIN(wanted, high), low)));
    return true;
}

void system_bind_own_settings(GameSystem *system) {
    static const BuiltinBinding BINDINGS[] = {{BUILTIN_OWN_SETTINGS, own_settings},
                                              {BUILTIN_READ_OWN, read_own},
                                              {BUILTIN_WRITE_OWN, write_own}};
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
    find_own_settings(system);
}

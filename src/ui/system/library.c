/* The builtins that list what a game contains: its files, its own settings and its languages. */
#include <stdlib.h>

#include "story/locale.h"
#include "story/system_builtins.h"
#include "ui/system/queries.h"

/* The variants of `SettingKind`. */
enum { KIND_SWITCH, KIND_RANGE, KIND_OPTIONS, KIND_VOLUME, KIND_UNSHOWABLE };

/* Makes the list a record, and frees it. */
static Value finish_list(Heap *heap, ValueList *list) {
    Value record = heap_record(heap, 0, list->items, list->count);
    LIST_FREE(*list);
    return record;
}

static bool is_in_folder(const char *path, Str folder) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        if (strncmp(path, folder.data, folder.size) == 0 && path[folder.size] == '/') return true;
    }
    return !folder.size;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(value_str(*(const Value *)a).data, value_str(*(const Value *)b).data);
}

static bool list_files(NativeCall *call, AssetKind kind) {
    Vm *vm = call->vm;
    ValueList files = {0};
    Buffer folder = {0};
    text_flatten(call->args[0], &folder);
    Str name = str_from(buffer_str(&folder).data);
    LIST_EACH (asset, vm->program.assets) {
        if (asset->kind == kind && is_in_folder(asset->path, name))
            LIST_PUSH(files, heap_bytes(&vm->heap, OBJECT_ASSET, str_from(asset->path)));
    }
    if (files.count) qsort(files.items, files.count, sizeof(Value), compare_paths);
    vm->fuel -= vm->program.assets.count / 64;
    call->result = finish_list(&vm->heap, &files);
    buffer_free(&folder);
    return true;
}

static bool images_in(NativeCall *call) {
    return list_files(call, ASSET_IMAGE);
}

static bool audio_in(NativeCall *call) {
    return list_files(call, ASSET_AUDIO);
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* Underscores become spaces, and the first letter a capital. An identifier, whether `SHOW_HINTS` or
 * `ShowHints`, gives "Show hints". */
static Value make_title(const GameSystem *system, Str name, bool is_identifier) {
    Buffer words = {0};
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (is_identifier && i && is_upper(c) && is_lower(name.data[i - 1]))
            buffer_add_char(&words, ' ');
        if (!i && is_lower(c)) c = (char)(c - 'a' + 'A');
        if (i && is_identifier && is_upper(c)) c = (char)(c - 'A' + 'a');
        buffer_add_char(&words, (char)(c == '_' ? ' ' : c));
    }
    Value title = system_make_text(system, buffer_str(&words));
    buffer_free(&words);
    return title;
}

static const char *last_part(const char *path, char separator) {
    const char *last = strrchr(path, separator);
    return last ? last + 1 : path;
}

static bool file_title(NativeCall *call) {
    const char *name = last_part(value_str(call->args[0]).data, '/'), *dot = strrchr(name, '.');
    call->result =
        make_title(call->context, (Str){name, dot ? (size_t)(dot - name) : strlen(name)}, false);
    return true;
}

static bool game_title(NativeCall *call) {
    Str name = program_attachment(&call->vm->program, "name");
    call->result = system_make_text(call->context, name.data ? name : str_from(""));
    return true;
}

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

/* A static is a function that gives its handle, which bears its name. */
static void find_own_settings(GameSystem *system) {
    Vm *vm = system->reactor.vm;
    LIST(const Function *) statics = {0};
    LIST_EACH (each, vm->program.functions) {
        const Shape *shape = (*each)->result_shape;
        if (!(*each)->is_std && (*each)->kind == KIND_CONST && shape &&
            shape->kind == SHAPE_OPAQUE && shape->element && shape->name &&
            str_starts_with(str_from(shape->name), "Setting") &&
            kind_of(shape->element) != KIND_UNSHOWABLE)
            LIST_PUSH(statics, *each);
    }
    if (statics.count)
        qsort(statics.items, statics.count, sizeof(Function *), compare_declarations);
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
            LIST_PUSH(names, make_title(system, str_from(shape->variants[i].name), true));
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
        LIST_PUSH(all, HEAP_RECORD(heap, 0,
                                   make_title(system, str_from(last_part(name.data, ':')), true),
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

static bool languages(NativeCall *call) {
    const GameSystem *system = call->context;
    Locale *locale = system->desc.runtime->locale;
    ValueList codes = {0};
    for (uint32_t i = 0; i < locale_count(locale); i++)
        LIST_PUSH(codes, system_make_text(system, str_from(locale_language(locale, i)->code)));
    call->result = finish_list(&call->vm->heap, &codes);
    return true;
}

static bool language_name(NativeCall *call) {
    const GameSystem *system = call->context;
    Locale *locale = system->desc.runtime->locale;
    call->result = value_share(call->args[0]);
    for (uint32_t i = 0; i < locale_count(locale); i++) {
        const Language *language = locale_language(locale, i);
        if (str_is(value_str(call->args[0]), language->code))
            call->result = system_make_text(system, str_from(language->name));
    }
    return true;
}

void system_bind_library(GameSystem *system) {
    static const BuiltinBinding BINDINGS[] = {
        {BUILTIN_IMAGES_IN, images_in},         {BUILTIN_AUDIO_IN, audio_in},
        {BUILTIN_FILE_TITLE, file_title},       {BUILTIN_GAME_TITLE, game_title},
        {BUILTIN_OWN_SETTINGS, own_settings},   {BUILTIN_READ_OWN, read_own},
        {BUILTIN_WRITE_OWN, write_own},         {BUILTIN_LANGUAGES, languages},
        {BUILTIN_LANGUAGE_NAME, language_name},
    };
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
    find_own_settings(system);
}

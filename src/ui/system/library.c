/* The builtins that list what a game contains: its files and its languages. */

#include "base/ascii.h"
#include "base/file.h"
#include "base/sort.h"
#include "story/locale.h"
#include "story/system_builtins.h"
#include "ui/system/queries.h"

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
    LIST_SORT(files, compare_paths);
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

Str title_of(Arena *arena, Str name, bool is_identifier) {
    Buffer words = {0};
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (is_identifier && i && ascii_is_upper(c) && ascii_is_lower(name.data[i - 1]))
            buffer_add_char(&words, ' ');
        if (!i && ascii_is_lower(c)) c = (char)(c - 'a' + 'A');
        if (i && is_identifier && ascii_is_upper(c)) c = (char)(c - 'A' + 'a');
        buffer_add_char(&words, (char)(c == '_' ? ' ' : c));
    }
    return str_from(buffer_finish(&words, arena));
}

Value system_make_title(const GameSystem *system, Str name, bool is_identifier) {
    Arena arena = {0};
    Value title = system_make_text(system, title_of(&arena, name, is_identifier));
    arena_destroy(&arena);
    return title;
}

static bool file_title(NativeCall *call) {
    const char *name = path_name(value_str(call->args[0]).data), *dot = strrchr(name, '.');
    call->result = system_make_title(call->context,
                                     (Str){name, dot ? (size_t)(dot - name) : strlen(name)}, false);
    return true;
}

static bool game_title(NativeCall *call) {
    Str name = program_attachment(&call->vm->program, "name");
    call->result = system_make_text(call->context, name.data ? name : str_from(""));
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
        {BUILTIN_IMAGES_IN, images_in},   {BUILTIN_AUDIO_IN, audio_in},
        {BUILTIN_FILE_TITLE, file_title}, {BUILTIN_GAME_TITLE, game_title},

        {BUILTIN_LANGUAGES, languages},   {BUILTIN_LANGUAGE_NAME, language_name},
    };
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
}

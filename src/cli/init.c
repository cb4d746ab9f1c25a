/* `butai init`: copies the starter game into a folder. It never replaces a file, and after a
 * failure it leaves nothing behind. */
#include "base/embedded.h"
#include "base/unicode.h"
#include "cli/command.h"

extern const EmbeddedFile STARTER_FILES[];

#define MANIFEST "kagari.toml"
/* Where the starter's manifest wants the project's name, within a quoted string. */
#define NAME_MARK "@NAME@"
/* For a folder whose name is empty or is not text. */
#define DEFAULT_NAME "my-game"

static void add_toml_escaped(Buffer *out, Str text) {
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' || c == 0x7f)
            buffer_format(out, "\\u%04X", c);
        else
            buffer_format(out, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
}

/* `directory` must exist, so that `.` and `..` have names. */
static Str name_manifest(Arena *arena, Str manifest, const char *directory) {
    const char *real = file_real_path(arena, directory);
    Buffer name = {0};
    bool is_text = real && unicode_decode(str_from(path_name(real)), NULL, &name) && name.size;
    const char *mark = strstr(manifest.data, NAME_MARK);
    Buffer out = {0};
    buffer_add(&out, (Str){manifest.data, (size_t)(mark - manifest.data)});
    add_toml_escaped(&out, is_text ? buffer_str(&name) : str_from(DEFAULT_NAME));
    buffer_add(&out, str_from(mark + strlen(NAME_MARK)));
    buffer_free(&name);
    return str_from(buffer_finish(&out, arena));
}

/* Asks the folder's listing as well, because a link that leads nowhere looks missing, and yet
 * writing to it would create its target. */
static bool is_taken(Arena *arena, const char *path) {
    NameList names = file_list(arena, path_parent(arena, path));
    LIST_EACH (name, names) {
        if (strcmp(*name, path_name(path)) == 0) return true;
    }
    return file_kind(path) != FILE_MISSING;
}

/* Looks at every destination before anything is written, so that a refusal changes nothing. */
static int check_room(Arena *arena, const char *directory) {
    for (const EmbeddedFile *file = STARTER_FILES; file->name; file++) {
        const char *path = path_join(arena, directory, file->name);
        if (is_taken(arena, path))
            return usage_error("`%s` already exists, so nothing was written", path);
        for (const char *inner = file->name; *(inner = path_parent(arena, inner));) {
            const char *folder = path_join(arena, directory, inner);
            if (file_kind(folder) != FILE_DIRECTORY && is_taken(arena, folder))
                return usage_error("`%s` is not a folder, so nothing was written", folder);
        }
    }
    return EXIT_OK;
}

/* Adds each folder that it creates to `made`, outermost first. */
static const char *make_folder(Arena *arena, const char *path, NameList *made) {
    for (size_t size = 1; path[size - 1]; size++) {
        if (path[size] && path[size] != '/') continue;
        const char *prefix = str_copy(arena, (Str){path, size});
        if (file_kind(prefix) == FILE_DIRECTORY) continue;
        const char *failure = file_make_directory(prefix);
        if (failure) return failure;
        LIST_ADD(arena, *made, prefix);
    }
    return NULL;
}

/* Adds all that it creates to `made`. */
static int write_starter(Arena *arena, const char *directory, NameList *made) {
    /* Until its folders exist, a path such as `new/../old` hides what is already there. */
    const char *failure = make_folder(arena, directory, made);
    if (failure) return usage_error("cannot create `%s`: %s", directory, failure);
    int status = check_room(arena, directory);
    if (status != EXIT_OK) return status;
    for (const EmbeddedFile *file = STARTER_FILES; file->name; file++) {
        const char *path = path_join(arena, directory, file->name);
        failure = make_folder(arena, path_parent(arena, path), made);
        if (!failure) {
            LIST_ADD(arena, *made, path);
            bool is_manifest = strcmp(file->name, MANIFEST) == 0;
            failure = file_write(path, is_manifest ? name_manifest(arena, file->contents, directory)
                                                   : file->contents);
        }
        if (failure) return usage_error("cannot write `%s`: %s", path, failure);
    }
    return EXIT_OK;
}

static void print_next_steps(const char *directory) {
    Buffer shown = {0};
    buffer_add_printable(&shown, str_from(directory));
    printf("Created a game in `%s`. From that folder:\n\n"
           "  butai run      plays it in a window\n"
           "  butai play     plays it in the terminal\n"
           "  butai check    proves the story after an edit\n\n"
           "The story is in story.play; any text editor opens it.\n",
           shown.data);
    buffer_free(&shown);
}

int command_init(int argc, char **argv) {
    const char *directory = "";
    Syntax syntax = {.usage = "init DIR",
                     .summary =
                         "Writes a small game to start from into DIR, creating it if need be.",
                     .operands = &directory,
                     .least_operands = 1,
                     .most_operands = 1};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!*directory) return usage_error("the folder's name is empty; `.` is the current folder");
    Arena arena = {0};
    NameList made = {0};
    status = write_starter(&arena, directory, &made);
    if (status == EXIT_OK) print_next_steps(directory);
    while (status != EXIT_OK && made.count) remove(made.items[--made.count]);
    arena_destroy(&arena);
    return status;
}

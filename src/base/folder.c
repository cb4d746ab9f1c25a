#include "base/folder.h"

#include <sys/stat.h>

#include "base/map.h"
#include "base/unicode.h"

/* Whether it is spelt as the folder and then names that are there, none of them a link or `..`.
 * That takes one call a name, where resolving both paths takes a dozen. */
static bool is_plainly_below(Arena *arena, const char *folder, const char *file) {
    const char *prefix = path_join(arena, folder, "");
    if (!*prefix || !str_starts_with(str_from(file), prefix)) return false;
    for (const char *name = file + strlen(prefix);;) {
        const char *end = name + strcspn(name, "/");
        struct stat info;
        if (*name == '.' || name == end ||
            lstat(str_copy(arena, (Str){file, (size_t)(end - file)}), &info) != 0 ||
            S_ISLNK(info.st_mode))
            return false;
        if (!*end) return true;
        name = end + 1;
    }
}

bool folder_holds(Arena *arena, const char *folder, const char *file) {
    if (is_plainly_below(arena, folder, file)) return true;
    const char *real_file = file_real_path(arena, file);
    const char *real_folder = file_real_path(arena, folder);
    return real_file && real_folder &&
           str_starts_with(str_from(real_file), path_join(arena, real_folder, ""));
}

const char *folder_find(Arena *arena, const char *folder, const char *path) {
    const char *actual = "";
    for (const char *rest = path; *rest; rest += *rest == '/') {
        Str name = {rest, strcspn(rest, "/")};
        const char *folded = unicode_fold(arena, name);
        const char *found = NULL;
        NameList entries = file_list(arena, path_join(arena, folder, actual));
        LIST_EACH (entry, entries) {
            if (str_is(name, *entry) ||
                (!found && !strcmp(unicode_fold(arena, str_from(*entry)), folded)))
                found = *entry;
        }
        if (!found) return NULL;
        actual = path_join(arena, actual, found);
        rest += name.size;
    }
    return actual;
}

/* `visited` holds the real paths of directories, since links can form a loop. */
static void gather(Arena *arena, const char *folder, const char *path, Map *visited,
                   NameList *files) {
    const char *real = file_real_path(arena, path_join(arena, folder, path));
    if (!real || map_get(visited, hash_bytes(str_from(real)))) return;
    map_put(visited, hash_bytes(str_from(real)), 1);
    NameList entries = file_list(arena, real);
    Arena scratch = {0};
    LIST_EACH (entry, entries) {
        arena_reset(&scratch);
        const char *file = path_join(&scratch, real, *entry);
        if (**entry == '.' || !folder_holds(&scratch, folder, file)) continue;
        const char *inner = path_join(arena, path, *entry);
        FileKind kind = file_kind(file);
        if (kind == FILE_DIRECTORY) gather(arena, folder, inner, visited, files);
        if (kind == FILE_REGULAR) LIST_ADD(arena, *files, inner);
    }
    arena_destroy(&scratch);
}

NameList folder_files(Arena *arena, const char *folder, const char *path) {
    NameList files = {0};
    Map visited = {0};
    const char *real = file_real_path(arena, folder);
    if (real) gather(arena, real, path, &visited, &files);
    map_free(&visited);
    return files;
}

#include "cli/built.h"

#include "base/install.h"
#include "vm/pack.h"

static const char *find_pack(Arena *arena, const char *path) {
    if (file_kind(path) == FILE_DIRECTORY) return path_join(arena, path, PACK_FILE_NAME);
    if (strcmp(path_name(path), PLAYER_FILE_NAME) != 0) return path;
    return path_join(arena, path_parent(arena, path), PACK_FILE_NAME);
}

bool is_built_game(const char *path) {
    if (!path) return false;
    Arena arena = {0};
    const char *pack = find_pack(&arena, path);
    bool is_built = str_ends_with(str_from(pack), ".pack") && file_kind(pack) != FILE_MISSING &&
                    file_kind(path_join(&arena, path, "kagari.toml")) == FILE_MISSING;
    arena_destroy(&arena);
    return is_built;
}

ExitStatus built_open(const char *path, Runtime *runtime, Sources *sources) {
    Arena arena = {0};
    Buffer reason = {0};
    const char *pack = find_pack(&arena, path);
    ExitStatus status = pack_open(pack, runtime->vm, sources, &reason)
                            ? EXIT_OK
                            : usage_error("cannot open `%s`: %s", pack, reason.data);
    buffer_free(&reason);
    arena_destroy(&arena);
    return status;
}

const char *built_runtime_folder(Arena *arena) {
    const char *own = install_own_folder(arena);
    return path_join(arena, own ? own : ".", "runtime");
}

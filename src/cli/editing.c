/* Waits for the files to be still, compiles the whole game anew, and gives the build to the player
 * if it is sound. The proofs are left to `check`. */
#include "cli/editing.h"

#include <math.h>

#include "base/trace.h"
#include "check/assets.h"
#include "cli/shaders.h"
#include "platform/watch.h"
#include "sprite/library.h"

enum {
    QUIET_MS = 15,     /* One save is often several writes and renames. */
    PATIENCE_MS = 500, /* With files that never are still. */
    RETRY_MS = 50,
};

/* In the asset folder, since the build that is being played. */
typedef struct {
    Map names; /* A set, by the last part of the path. */
    bool is_everything, has_shaders, has_sprites;
} AssetChanges;

typedef struct {
    Editing editing;
    ProjectDesc project;
    Game *played;
    Game *refused; /* The latest build, if it has errors. */
    Watch *watch;
    const char *asset_folder; /* Real, and with a slash at the end. */
    AssetChanges changes;
    bool is_stale;
    double stale_since, changed_at;
    Bookmark bookmark;
    Shelf shelf;
    Arena arena;
} Follower;

void editing_discard(Game *game) {
    if (game) game_close(game);
    memory_free(game);
}

static void watch_real(Follower *f, Arena *arena, const char *folder, bool is_deep) {
    const char *real = file_real_path(arena, folder);
    if (real) watch_add(f->watch, real, is_deep);
}

/* A lone source file may lie among any number of other things, so its folder is not searched. */
static void watch_game(Follower *f, const Game *game) {
    const Project *project = &game->project;
    if (!game->runtime) return;
    Arena arena = {0};
    const char *folder = project->folder, *assets = path_join(&arena, folder, project->assets);
    watch_real(f, &arena, folder,
               file_kind(path_join(&arena, folder, MANIFEST_NAME)) == FILE_REGULAR);
    watch_real(f, &arena, path_join(&arena, folder, "lang"), true);
    watch_real(f, &arena, assets, true);
    const char *real = file_real_path(&arena, assets), *last = "";
    if (!real && (real = file_real_path(&arena, folder)) != NULL)
        real = path_join(&arena, real, project->assets);
    if (real) f->asset_folder = path_join(&f->arena, real, "");
    /* A source may be a link to anywhere. */
    LIST_EACH (source, game->sources.files) {
        if (strcmp((*source)->name, last) == 0) continue;
        last = (*source)->name;
        real = file_real_path(&arena, path_join(&arena, folder, last));
        if (real) watch_add(f->watch, path_parent(&arena, real), false);
    }
    arena_destroy(&arena);
}

static void tell_failure(const char *reason) {
    if (reason) fprintf(stderr, "butai: edits may go unnoticed: %s\n", reason);
}

static void begin(Editing *editing, void (*wake)(void)) {
    Follower *f = (Follower *)editing;
    const char *failure = NULL;
    f->watch = watch_create(wake, &failure);
    tell_failure(failure);
    if (f->watch) watch_game(f, f->played);
}

static void end(Editing *editing) {
    Follower *f = (Follower *)editing;
    watch_destroy(f->watch);
    f->watch = NULL;
}

/* A data file can have any extension. */
static bool has_source_named(const Game *game, const char *name) {
    for (uint32_t i = 0; game && i < game->sources.files.count; i++) {
        if (strcmp(path_name(game->sources.files.items[i]->name), name) == 0) return true;
    }
    return false;
}

/* Whether the game may be made from it. */
static bool note_change(Follower *f, const char *path) {
    static const char *const SOURCES[] = {".kis", ".kix", ".play", ".csv",  ".xlsx", ".toml",
                                          ".ids", ".tsv", ".hsl",  ".hslb", NULL};
    static const char *const SAVES[] = {".save", ".dat", NULL};
    const char *name = path_name(path);
    AssetChanges *changes = &f->changes;
    if (!*name) return changes->is_everything = true;
    /* Editors' locks, backups and swap files. */
    if (name[0] == '.' || str_starts_with(str_from(name), "~$") ||
        str_ends_with(str_from(name), "~") || str_ends_with(str_from(name), "#"))
        return false;
    if (path_has_any_extension(name, SOURCES)) return true;
    if (!str_starts_with(str_from(path), f->asset_folder) || path_has_any_extension(name, SAVES))
        return has_source_named(f->played, name) || has_source_named(f->refused, name);
    map_put(&changes->names, hash_bytes(str_from(name)), 1);
    changes->has_shaders |= path_has_extension(name, ".wgsl");
    changes->has_sprites |= path_has_extension(name, ".asd") || path_has_extension(name, ".ks");
    return true;
}

static void take_news(Follower *f, double now) {
    Arena arena = {0};
    NameList paths = watch_take(f->watch, &arena);
    LIST_EACH (path, paths) {
        if (!note_change(f, *path)) continue;
        if (!f->is_stale) f->stale_since = now;
        f->is_stale = true;
        f->changed_at = now;
    }
    tell_failure(watch_take_failure(f->watch));
    arena_destroy(&arena);
}

/* Looks into the files that have changed, and only those: the others may take minutes. */
static void check_changes(const AssetChanges *changes, Game *game, ReloadDesc *reload) {
    const Program *program = &game->runtime->vm->program;
    Program changed = {0};
    reload->keeps_files = !changes->is_everything && !changes->names.count;
    reload->keeps_music = !changes->is_everything;
    LIST_EACH (asset, program->assets) {
        if (!map_get(&changes->names, hash_bytes(str_from(path_name(asset->file))))) continue;
        LIST_PUSH(changed.assets, *asset);
        reload->keeps_music &= asset->kind != ASSET_AUDIO;
    }
    check_assets(&changed, &game->diags);
    LIST_FREE(changed.assets);
    if (changes->has_shaders) check_shaders(program, &game->diags);
    if (changes->has_sprites) game_check_sprites(game);
}

static void rebuild(Follower *f, Player **player) {
    trace("reload-begin");
    editing_discard(f->refused);
    f->refused = NULL;
    Game *game = NEW(Game);
    ReloadDesc reload = {.diags = &game->diags, .bookmark = &f->bookmark};
    f->shelf.keeps = true;
    bool has_compiled = game_reopen(game, &f->project, &f->shelf) == EXIT_OK;
    watch_game(f, game);
    trace("reload-compiled");
    reload.runtime = game->runtime;
    if (has_compiled) check_changes(&f->changes, game, &reload);
    if (!has_compiled || game->diags.error_count || !player_reload(player, &reload)) {
        f->refused = game;
        game_print_diagnostics(game, false, false);
        fputs("butai: not reloaded; the last good build plays on\n", stderr);
        player_show_errors(*player, &game->diags, true);
        trace("reload-refused");
        return;
    }
    /* The reason why it had stopped, if it had. */
    game_print_diagnostics(f->played, false, false);
    editing_discard(f->played);
    f->played = game;
    f->editing.diags = &game->diags;
    map_free(&f->changes.names);
    f->changes = (AssetChanges){0};
    fputs("butai: reloaded\n", stderr);
    trace("reload-end");
}

static double follow(Editing *editing, Player **player, double now) {
    Follower *f = (Follower *)editing;
    if (f->watch) take_news(f, now);
    double due = fmin(f->changed_at + QUIET_MS, f->stale_since + PATIENCE_MS);
    if (f->is_stale && now >= due && player_can_reload(*player)) {
        f->is_stale = false;
        rebuild(f, player);
    }
    player_show_errors(*player, f->refused ? &f->refused->diags : NULL, false);
    if (!f->is_stale) return INFINITY;
    return now < due ? due - now : RETRY_MS;
}

Editing *editing_create(Game *game, const ProjectDesc *project) {
    Follower *f = NEW(Follower);
    *f = (Follower){.editing = {begin, follow, end, &game->diags},
                    .project = *project,
                    .played = game,
                    .asset_folder = "/"};
    /* Or else, while the manifest is being replaced, one further up might be found. */
    if (!project->path) f->project.path = path_join(&f->arena, game->project.folder, MANIFEST_NAME);
    return &f->editing;
}

void editing_destroy(Editing *editing) {
    Follower *f = (Follower *)editing;
    editing_discard(f->played);
    editing_discard(f->refused);
    map_free(&f->changes.names);
    buffer_free(&f->bookmark.save);
    shelf_free(&f->shelf);
    arena_destroy(&f->arena);
    memory_free(f);
}

#include "lsp/workspace.h"

#include <stdlib.h>

#include "base/file.h"
#include "lang/format/format.h"

static const char *find_cache(Arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && *cache == '/') return cache;
    return home && *home == '/' ? path_join(arena, home, ".cache") : NULL;
}

void workspace_init(Workspace *workspace) {
    *workspace = (Workspace){.worker = worker_create()};
    Arena *arena = &workspace->arena;
    const char *cache = find_cache(arena);
    if (cache)
        workspace->library = path_join(arena, canonical_path(arena, cache), "butai/library/");
}

void workspace_destroy(Workspace *workspace) {
    while (workspace->documents.count) document_close(workspace, LIST_LAST(workspace->documents));
    LIST_EACH (game, workspace->games) open_game_destroy(workspace, *game);
    worker_destroy(workspace->worker);
    LIST_FREE(workspace->documents);
    LIST_FREE(workspace->games);
    arena_destroy(&workspace->arena);
}

static bool loads(const OpenGame *game, const Document *document) {
    return game->latest && analysis_source(game->latest, document->path);
}

/* A file with no manifest above it is a game by itself, until another game proves to load it. */
static void adopt_documents(Workspace *workspace, OpenGame *game) {
    if (!open_game_is_current(game)) return;
    LIST_EACH (each, workspace->documents) {
        Document *document = *each;
        OpenGame *own = document->game;
        if (!own || own == game || strcmp(own->root, document->path) != 0 || !loads(game, document))
            continue;
        LIST_EACH (other, workspace->documents) {
            if ((*other)->game == own) (*other)->game = game;
        }
        open_game_touch(own);
        open_game_touch(game);
    }
}

int workspace_tick(Workspace *workspace) {
    int wait = WAIT_FOR_EVER;
    LIST_EACH (game, workspace->games) adopt_documents(workspace, *game);
    for (uint32_t i = workspace->games.count; i-- > 0;) {
        OpenGame *game = workspace->games.items[i];
        int own = open_game_tick(workspace, game);
        if (own >= 0 && (wait == WAIT_FOR_EVER || own < wait)) wait = own;
        if (own != GAME_UNUSED) continue;
        workspace->games.items[i] = LIST_LAST(workspace->games);
        workspace->games.count--;
        open_game_destroy(workspace, game);
        /* That withdrew its reports, from files that another game may have reports for too. */
        LIST_EACH (other, workspace->games) open_game_republish(workspace, *other);
    }
    return wait;
}

static const char *find_root(Arena *arena, const char *path) {
    const char *manifest = project_find_manifest(arena, path_parent(arena, path));
    return manifest ? manifest : path;
}

static void assign_game(Workspace *workspace, Document *document) {
    const char *root = find_root(&document->arena, document->path);
    LIST_EACH (game, workspace->games) {
        if (strcmp((*game)->root, root) == 0 || (root == document->path && loads(*game, document)))
            document->game = *game;
    }
    if (document->game) return;
    OpenGame *game = document->game = NEW(OpenGame);
    game->root = str_copy(&game->arena, str_from(root));
    LIST_PUSH(workspace->games, game);
}

void workspace_refresh(Workspace *workspace) {
    LIST_EACH (document, workspace->documents) {
        if (!(*document)->game) continue;
        (*document)->game = NULL;
        assign_game(workspace, *document);
    }
    LIST_EACH (game, workspace->games) open_game_touch(*game);
}

const char *workspace_uri(const Workspace *workspace, Arena *arena, const char *path) {
    LIST_EACH (document, workspace->documents) {
        if (strcmp((*document)->path, path) == 0) return (*document)->uri;
    }
    return uri_of_path(arena, path);
}

Document *document_find(const Workspace *workspace, const char *uri) {
    LIST_EACH (document, workspace->documents) {
        if (uri && strcmp((*document)->uri, uri) == 0) return *document;
    }
    return NULL;
}

static void touch_games_of(Workspace *workspace, const Document *document) {
    LIST_EACH (game, workspace->games) {
        if (*game == document->game || loads(*game, document)) open_game_touch(*game);
    }
}

/* Every line end counts as one in a position, so this moves none. */
static void add_lines(Buffer *out, Str text) {
    buffer_reserve(out, text.size + 1);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\r' && i + 1 < text.size && text.data[i + 1] == '\n') continue;
        out->data[out->size++] = (char)(text.data[i] == '\r' ? '\n' : text.data[i]);
    }
    buffer_truncate(out, out->size);
}

void document_open(Workspace *workspace, const char *uri, Str text, json_int_t version) {
    Document *document = document_find(workspace, uri);
    if (document) document_close(workspace, document);
    document = NEW(Document);
    document->uri = str_copy(&document->arena, str_from(uri));
    const char *path = path_of_uri(&document->arena, uri);
    document->path = path ? path : document->uri;
    document->version = version;
    add_lines(&document->text, text);
    LIST_PUSH(workspace->documents, document);
    if (path && (format_takes(path) || strcmp(path_name(path), MANIFEST_NAME) == 0) &&
        !(workspace->library && str_starts_with(str_from(path), workspace->library)))
        assign_game(workspace, document);
    touch_games_of(workspace, document);
}

void document_edit(Workspace *workspace, Document *document, const json_t *range, Str text) {
    Str old = buffer_str(&document->text);
    size_t start = 0;
    size_t end = old.size;
    if (range && !(offset_of_position(old, json_object_get(range, "start"), &start) &&
                   offset_of_position(old, json_object_get(range, "end"), &end) && start <= end))
        return;
    Buffer new = {0};
    buffer_add(&new, (Str){old.data, start});
    add_lines(&new, text);
    buffer_add(&new, (Str){old.data + end, old.size - end});
    Splice splice = splice_between(old, buffer_str(&new));
    if (document->game) open_game_shift_reports(document->game, document, splice);
    document->edited_at = splice.start;
    buffer_free(&document->text);
    document->text = new;
    touch_games_of(workspace, document);
}

void document_close(Workspace *workspace, Document *document) {
    touch_games_of(workspace, document);
    uint32_t index = 0;
    while (workspace->documents.items[index] != document) index++;
    workspace->documents.items[index] = LIST_LAST(workspace->documents);
    workspace->documents.count--;
    buffer_free(&document->text);
    arena_destroy(&document->arena);
    memory_free(document);
}

#include "lang/project.h"

#include "base/file.h"
#include "base/unicode.h"
#include "lang/manifest/manifest.h"
#include "vm/vm.h"

enum { DEFAULT_STATE_CAP = 200000, DEFAULT_SCREEN_CAP = 64 };

static const Draft *find_draft(const Project *project, Arena *arena, const char *path) {
    const char *real = project->drafts.count ? file_real_path(arena, path) : NULL;
    LIST_EACH (draft, project->drafts) {
        if (strcmp(draft->path, real ? real : path) == 0) return draft;
    }
    return NULL;
}

Source *project_read(const Project *project, const char *name, DiagCode code, Span named_at,
                     Diagnostics *diags) {
    Arena arena = {0};
    Buffer bytes = {0};
    Buffer text = {0};
    Source *source = NULL;
    const char *path = path_join(&arena, project->folder, name);
    const Draft *draft = find_draft(project, &arena, path);
    const char *failure = draft ? NULL : file_read(path, SOURCE_SIZE_LIMIT, &bytes);
    if (!failure) {
        bool valid = draft || unicode_decode(buffer_str(&bytes), project->encoding, &text);
        source = sources_add(diags->sources, name, draft ? draft->text : buffer_str(&text));
        if (!source) {
            failure = "the game's sources are over 2 GiB in all";
        } else if (!valid) {
            uint32_t end = source->base + (uint32_t)text.size;
            Diagnostic *diag =
                diag_report(diags, code, (Span){end, end}, "`%s` is not %s text from here on", name,
                            project->encoding ? project->encoding : "UTF-8");
            diag_help(diag, "save it as UTF-8, or name its encoding (such as `CP932`) with "
                            "`[assets] encoding` or `--encoding`");
            source = NULL;
        }
    }
    if (failure) diag_report(diags, code, named_at, "cannot read `%s`: %s", name, failure);
    buffer_free(&bytes);
    buffer_free(&text);
    arena_destroy(&arena);
    return source;
}

const char *project_find_manifest(Arena *arena, const char *folder) {
    while (folder) {
        const char *manifest = path_join(arena, folder, MANIFEST_NAME);
        if (file_kind(manifest) != FILE_MISSING) return manifest;
        const char *parent = path_parent(arena, folder);
        folder = *parent && strcmp(parent, folder) != 0 ? parent : NULL;
    }
    return NULL;
}

bool project_open(Project *project, const ProjectDesc *desc, Diagnostics *diags) {
    *project = (Project){.entry = "src/main.kis",
                         .assets = "assets",
                         .system_fonts = true,
                         .encoding = desc->encoding,
                         .drafts = desc->drafts,
                         .state_cap = DEFAULT_STATE_CAP,
                         .screen_cap = DEFAULT_SCREEN_CAP,
                         .recursion_depth = DEFAULT_DEPTH_LIMIT};
    Arena *arena = &project->arena;
    const char *path =
        desc->path ? desc->path : project_find_manifest(arena, file_real_path(arena, "."));
    if (!path) {
        diag_help(diag_report(diags, E1033, (Span){0},
                              "there is no `%s` here or in any folder above", MANIFEST_NAME),
                  "name a game's folder or source file, or start a game with `butai init DIR`");
        return false;
    }
    if (file_kind(path) == FILE_DIRECTORY) path = path_join(arena, path, MANIFEST_NAME);
    if (file_kind(path) != FILE_REGULAR && !find_draft(project, arena, path)) {
        diag_report(diags, E1033, (Span){0}, "there is no file `%s`", path);
        return false;
    }
    project->folder = path_parent(arena, path);
    const char *name = str_copy(arena, str_from(path_name(path)));
    if (!str_ends_with(str_from(name), ".toml")) {
        const char *dot = strrchr(name, '.');
        project->name = dot ? str_copy(arena, (Str){name, (size_t)(dot - name)}) : name;
        project->entry = name;
        return true;
    }
    Source *manifest = project_read(project, name, E1033, (Span){0}, diags);
    bool valid = manifest && manifest_apply(project, manifest, diags);
    if (desc->encoding) project->encoding = desc->encoding;
    return valid;
}

void project_destroy(Project *project) {
    arena_destroy(&project->arena);
}

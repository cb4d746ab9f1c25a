#include "lsp/analysis.h"

#include "base/file.h"
#include "lang/codegen/codegen.h"
#include "lang/compile.h"

void analysis_add_draft(Analysis *analysis, const char *path, Str text, size_t edited_at) {
    Arena *arena = &analysis->arena;
    LIST_ADD(arena, analysis->edited_at, (uint32_t)edited_at);
    LIST_ADD(arena, analysis->drafts,
             (Draft){str_copy(arena, str_from(path)), {str_copy(arena, text), text.size}});
}

static bool is_embedded(const Source *source) {
    const EmbeddedFile *file = str_starts_with(str_from(source->name), "std/")
                                   ? embedded_find(STD_FILES, source->name + strlen("std/"))
                                   : NULL;
    return file && str_equal(file->contents, source->text);
}

static void list_files(Analysis *analysis) {
    Arena *arena = &analysis->arena;
    LIST_EACH (each, analysis->sources.files) {
        Source *source = *each;
        if (source->links.count || source->is_cell) continue;
        if (!is_embedded(source)) {
            const char *path = path_join(arena, analysis->project.folder, source->name);
            LIST_ADD(arena, analysis->files, (GameFile){source, canonical_path(arena, path)});
            continue;
        }
        if (!analysis->std_start) analysis->std_start = source->base;
        analysis->std_end = source->base + (uint32_t)source->text.size + 1;
    }
}

Source *analysis_source(const Analysis *analysis, const char *path) {
    LIST_EACH (file, analysis->files) {
        if (strcmp(file->path, path) == 0) return file->source;
    }
    return NULL;
}

const GameFile *analysis_file(const Analysis *analysis, Span span) {
    const Source *source =
        sources_find(&analysis->sources, sources_origin(&analysis->sources, span));
    LIST_EACH (file, analysis->files) {
        if (file->source == source) return file;
    }
    return NULL;
}

Def *analysis_module(const Analysis *analysis, const GameFile *file) {
    const Span *named_at =
        map_get_pointer(&analysis->names.loaded_files, hash_bytes(str_from(file->path)));
    LIST_EACH (def, analysis->names.defs) {
        if (named_at && (*def)->kind == DEF_MODULE && (*def)->name.span.start == named_at->start)
            return *def;
    }
    return analysis->names.root;
}

/* A screenplay's names are all known without its bodies, so a long one is checked only around the
 * edit, and the rest is left to the next stage. */
static bool is_wanted(const Sources *sources, const Map *wanted, const Def *def) {
    enum { NEARBY_BYTES = 64 << 10 };
    Span origin = sources_origin(sources, def->name.span);
    const Source *source = sources_find(sources, origin);
    uint32_t edit = (uint32_t)map_get(wanted, (uintptr_t)source);
    return edit && (!is_screenplay(source->name) ||
                    MAX(edit, origin.start) - MIN(edit, origin.start) < NEARBY_BYTES);
}

/* `wanted` leads from sources to where they were last edited. NULL takes all. */
static void check_bodies(Analysis *analysis, const Map *wanted) {
    Body body = {0};
    LIST_EACH (each, analysis->names.defs) {
        Def *def = *each;
        bool has_body = def->kind == DEF_CONST || def->kind == DEF_STATIC ||
                        (def->kind == DEF_FUNCTION && def->item->body);
        if (!has_body || def->is_std || map_get(&analysis->checked, def->id)) continue;
        if (wanted && !is_wanted(&analysis->sources, wanted, def)) continue;
        map_put(&analysis->checked, def->id, 1);
        uint32_t first = analysis->uses.count;
        sema_check(&analysis->sema, def, NULL, &body);
        uses_end_body(analysis, first);
        arena_reset(&body.arena);
    }
    arena_destroy(&body.arena);
    uses_sort(analysis);
}

static void check_drafts(Analysis *analysis) {
    Codegen *codegen = ARENA_NEW(&analysis->arena, Codegen);
    types_init(&analysis->types, &analysis->names);
    uses_begin(analysis);
    check_items(&analysis->types);
    sema_init(&analysis->sema, &analysis->types, analysis->runtime->vm);
    /* Only to evaluate the constants that types depend on. */
    codegen_init(codegen, &analysis->sema);
    uses_add_outline(analysis);
    Map wanted = {0};
    for (uint32_t i = 0; i < analysis->drafts.count; i++) {
        const Source *source = analysis_source(analysis, analysis->drafts.items[i].path);
        if (source)
            map_put(&wanted, (uintptr_t)source, source->base + analysis->edited_at.items[i]);
    }
    check_bodies(analysis, &wanted);
    map_free(&wanted);
}

void analysis_run(Analysis *analysis) {
    analysis->diags.sources = &analysis->sources;
    ProjectDesc desc = {.path = analysis->root, .drafts = analysis->drafts};
    if (project_open(&analysis->project, &desc, &analysis->diags)) {
        analysis->runtime = runtime_create();
        analysis->runtime->vm->depth_limit = analysis->project.recursion_depth;
        analysis->names = (Names){.project = &analysis->project,
                                  .std_files = STD_FILES,
                                  .diags = &analysis->diags,
                                  .is_for_editor = true};
        analysis->is_loaded = names_load(&analysis->names);
    }
    if (analysis->is_loaded) {
        list_files(analysis);
        check_drafts(analysis);
    }
    analysis->reports = reports_by_file(&analysis->diags, &analysis->project, analysis->root);
}

void analysis_complete(Analysis *analysis) {
    if (analysis->is_loaded) check_bodies(analysis, NULL);
}

void analysis_destroy(Analysis *analysis) {
    if (!analysis) return;
    if (analysis->is_loaded) {
        codegen_destroy(analysis->sema.context);
        sema_destroy(&analysis->sema);
        types_destroy(&analysis->types);
    }
    names_destroy(&analysis->names);
    runtime_destroy(analysis->runtime);
    json_decref(analysis->reports);
    LIST_FREE(analysis->uses);
    map_free(&analysis->checked);
    map_free(&analysis->roles_by_identifier);
    project_destroy(&analysis->project);
    diag_destroy(&analysis->diags);
    sources_destroy(&analysis->sources);
    arena_destroy(&analysis->arena);
    memory_free(analysis);
}

#include "cli/game.h"

#include "base/unicode.h"
#include "check/check.h"
#include "check/sprites.h"
#include "cli/built.h"
#include "cli/json.h"
#include "field/map_sheet.h"
#include "story/sprite_settings.h"
#include "studio/languages.h"

ExitStatus check_encoding(const char *name) {
    if (!name || unicode_knows_encoding(name)) return EXIT_OK;
    return usage_error("there is no encoding `%s`", name);
}

ExitStatus game_open(Game *game, const ProjectDesc *desc) {
    return game_open_with(game, desc, NULL);
}

/* Given a shelf, it reads the translations too. */
static ExitStatus compile_game(Game *game, const ProjectDesc *desc, Condition *condition,
                               Shelf *shelf) {
    *game = (Game){.diags.sources = &game->sources};
    if (desc->encoding && !unicode_knows_encoding(desc->encoding)) {
        diag_report(&game->diags, E1033, (Span){0}, "there is no encoding `%s`", desc->encoding);
        return EXIT_USAGE;
    }
    if (is_built_game(desc->path)) {
        diag_report(&game->diags, E1033, (Span){0},
                    "`%s` is a built game, and this needs its sources", desc->path);
        return EXIT_USAGE;
    }
    if (!project_open(&game->project, desc, &game->diags)) return EXIT_USAGE;
    if (shelf) shelf_stock(shelf, &game->project);
    game->runtime = runtime_create();
    runtime_set_project(game->runtime, game->project.name, game->project.folder);
    compile(&(CompileDesc){.project = &game->project,
                           .diags = &game->diags,
                           .vm = game->runtime->vm,
                           .condition = condition});
    const Project *project = &game->project;
    sprites_discover(game->runtime->stage.sprites,
                     path_join(&game->project.arena, project->folder, project->assets),
                     project->assets);
    map_sheets_attach(
        &game->runtime->vm->program,
        &(MapSheetDesc){.root = path_join(&game->project.arena, project->folder, project->assets),
                        .shown_root = project->assets,
                        .encoding = project->encoding,
                        .diags = &game->diags});
    check_termination(&game->runtime->vm->program, &game->diags);
    if (shelf && !game->diags.error_count)
        languages_load(game->runtime, project, shelf, &game->diags);
    return game->diags.error_count ? EXIT_GAME_ERRORS : EXIT_OK;
}

ExitStatus game_compile(Game *game, const ProjectDesc *desc) {
    return compile_game(game, desc, NULL, NULL);
}

ExitStatus game_open_with(Game *game, const ProjectDesc *desc, Condition *condition) {
    Shelf shelf = {0};
    ExitStatus status = compile_game(game, desc, condition, &shelf);
    shelf_free(&shelf);
    return status;
}

ExitStatus game_reopen(Game *game, const ProjectDesc *desc, Shelf *shelf) {
    return compile_game(game, desc, NULL, shelf);
}

ExitStatus game_open_built(Game *game, const char *path) {
    *game = (Game){.diags.sources = &game->sources, .runtime = runtime_create()};
    ExitStatus status = built_open(path, game->runtime, &game->sources);
    game->project.name =
        str_copy(&game->project.arena, program_attachment(&game->runtime->vm->program, "name"));
    return status;
}

ExitStatus game_open_to_run(Game *game, const ProjectDesc *desc) {
    if (is_built_game(desc->path)) return game_open_built(game, desc->path);
    ExitStatus status = game_open(game, desc);
    if (status != EXIT_OK) game_print_diagnostics(game, false, false);
    return status;
}

void game_check_sprites(Game *game) {
    SpriteLibrary *library = game->runtime->stage.sprites;
    if (!library->files.count && !library->recipes.strings.count) return;
    SpriteSettings settings;
    check_sprites(library, sprite_settings_open(&settings, game->runtime), &game->diags);
    sprite_settings_close(&settings);
}

void game_close(Game *game) {
    runtime_destroy(game->runtime);
    project_destroy(&game->project);
    diag_destroy(&game->diags);
    sources_destroy(&game->sources);
}

void game_print_diagnostics(Game *game, bool as_json, bool with_warnings) {
    if (!as_json) {
        print_diagnostics(&game->diags, with_warnings);
        return;
    }
    diag_sort(&game->diags);
    LIST_EACH (diag, game->diags.list)
        if (with_warnings || diag_is_error((*diag)->code))
            json_print_line(json_of_diagnostic(*diag));
    print_overflow(&game->diags);
}

int64_t game_find_function(Game *game, const char *name) {
    int64_t index = program_find_function(&game->runtime->vm->program, str_from(name));
    if (index < 0) usage_error("the game has no single function or constant `%s`", name);
    return index;
}

ExitStatus game_print_fault(Game *game) {
    Vm *vm = game->runtime->vm;
    if (!vm->fault.code) vm->fault.code = E4014;
    fflush(stdout);
    vm_report_fault(vm, &game->diags, vm->fault.span, "the game stopped: ");
    game_print_diagnostics(game, false, false);
    return EXIT_GAME_ERRORS;
}

ExitStatus game_choose_start(Game *game, const StartDesc *start, StoryDesc *story) {
    return choose_start(game->runtime->vm, start, story);
}

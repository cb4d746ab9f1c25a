/* `butai report`: a site about the story, to read offline. */
#include "cli/report/report.h"

#include "cli/prove.h"

enum { DEFAULT_SCREENS = 5000 };

extern const EmbeddedFile REPORT_FILES[];

/* What the folder's list names is replaced, and that must not be a built game. */
static bool holds_something_else(const Install *install) {
    LIST_EACH (name, install->earlier) {
        if (embedded_find(REPORT_FILES, *name)) return false;
    }
    return install->earlier.count > 0;
}

static void write_site(Report *r) {
    report_survey(r);
    report_events(r);
    report_scenes(r);
    report_storyboard(r);
    report_endings(r);
    report_counts(r);
    report_warnings(r);
    for (const EmbeddedFile *file = REPORT_FILES; file->name; file++)
        report_write_file(r, file->name, file->contents);
    report_overview(r);
}

static int report(Report *r) {
    if (r->install.failure) return usage_error("%s", r->install.failure);
    if (holds_something_else(&r->install))
        return usage_error("`%s` holds a built game; write the report elsewhere",
                           r->install.folder);
    game_prove(r->game, &(ProofOptions){0});
    pictures_open(r);
    if (!r->gpu_failure.size) write_site(r);
    if (r->gpu_failure.size)
        return usage_error("%s\n`--screens 0` writes a report without pictures",
                           r->gpu_failure.data);
    install_commit(&r->install);
    if (r->install.failure) return usage_error("%s", r->install.failure);
    game_print_diagnostics(r->game, false, false);
    if (r->has_more_screens)
        fprintf(stderr, "butai: drawing stopped after %u screens; `--screens` sets that\n",
                r->screen_limit);
    printf("wrote %s\n", path_join(&r->arena, r->install.folder, "index.html"));
    return r->game->diags.error_count ? EXIT_GAME_ERRORS : EXIT_OK;
}

static int report_on(Game *game, const char *folder, uint32_t screens) {
    Report r = {.game = game, .screen_limit = screens, .counter = word_counter_create()};
    install_begin(&r.install, folder);
    int status = report(&r);
    install_end(&r.install);
    pictures_close(&r);
    LIST_EACH (ending, r.endings) route_free(&ending->route);
    word_counter_destroy(r.counter);
    buffer_free(&r.page);
    arena_destroy(&r.arena);
    return status;
}

int command_report(int argc, char **argv) {
    ProjectDesc project = {0};
    const char *folder = NULL;
    uint64_t screens = DEFAULT_SCREENS;
    const Option options[] = {
        {"-o", "DIR", "The folder to write the site in", .text = &folder},
        {"--screens", "N", "Draw at most this many screens (default: 5000); 0 needs no GPU",
         .number = &screens},
        PROJECT_OPTIONS(project),
    };
    Syntax syntax = GAME_SYNTAX("report [PATH] -o DIR [OPTIONS]",
                                "Writes a site with the story's flowchart, storyboard and counts.",
                                options, project);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!folder || !*folder) return usage_error("`report` needs `-o DIR`");
    if (screens > SCREEN_LIMIT) return usage_error("`--screens` can be at most %d", SCREEN_LIMIT);
    Game game;
    status = game_open(&game, &project);
    if (status == EXIT_OK)
        status = report_on(&game, folder, (uint32_t)screens);
    else
        game_print_diagnostics(&game, false, false);
    game_close(&game);
    return status;
}

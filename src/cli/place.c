#include "cli/place.h"

#include "base/unicode.h"
#include "cli/line_code.h"

/* What a line stands for. Either `sites` or `spots` is NULL. */
typedef struct {
    SourceLine line; /* The one that has them. */
    bool *sites;
    Map *spots;
} Target;

RouteSearch game_route_search(Game *game) {
    return (RouteSearch){game->runtime, &game->sources, game->project.state_cap};
}

ExitStatus game_parse_route(Game *game, const char *text, Route *route) {
    const char *problem = route_parse(&game->runtime->vm->program, str_from(text), route);
    return problem ? usage_error("cannot follow the route: %s", problem) : EXIT_OK;
}

ExitStatus report_lost_route(void) {
    fflush(stdout);
    return usage_error("the route does not fit: it was made for another version of the game");
}

static ExitStatus parse_line(const char *text, SourceLine *line) {
    const char *colon = strrchr(text, ':');
    uint64_t number;
    if (!colon || colon == text || !str_to_unsigned(str_from(colon + 1), &number) || !number ||
        number > UINT32_MAX)
        return usage_error("`%s` is not FILE:LINE, such as `src/scenes/shore.kix:12`", text);
    if (str_starts_with(str_from(text), "./")) text += 2;
    *line = (SourceLine){{text, (size_t)(colon - text)}, (uint32_t)number};
    return EXIT_OK;
}

static bool is_step(const Site *site) {
    return site->kind == SITE_SAY || site->kind == SITE_CHOICE;
}

static ExitStatus report_unknown_file(const Game *game, Str file) {
    NearMiss search = {.word = file};
    Str same_name = {0};
    const char *name = file.data + file.size;
    while (name > file.data && name[-1] != '/') name--;
    LIST_EACH (source, game->sources.files) {
        Str known = str_from((*source)->name);
        if (str_equal(known, file)) return usage_error("`%.*s` has no steps", STR_ARG(file));
        if (str_starts_with(known, "std/")) continue;
        near_miss_offer(&search, known);
        if (str_is((Str){name, file.size - (size_t)(name - file.data)}, path_name(known.data)))
            same_name = known;
    }
    Str best = same_name.data ? same_name : search.best;
    if (best.data)
        return usage_error("the game has no file `%.*s`; did you mean `%.*s`?", STR_ARG(file),
                           STR_ARG(best));
    return usage_error("the game has no file `%.*s`; name it from the project's folder",
                       STR_ARG(file));
}

static ExitStatus report_no_step(Game *game, SourceLine line) {
    uint32_t before = 0, after = 0;
    LIST_EACH (site, game->runtime->vm->program.sites) {
        Location at = sources_locate(&game->sources, site->span);
        if (!is_step(site) || !str_is(line.file, at.file)) continue;
        if (at.line < line.number) before = MAX(before, at.line);
        if (at.line > line.number && (!after || at.line < after)) after = at.line;
    }
    if (!before && !after) return report_unknown_file(game, line.file);
    if (before && after)
        return usage_error("there is no step at %.*s:%u; the nearest are on lines %u and %u",
                           STR_ARG(line.file), line.number, before, after);
    return usage_error("there is no step at %.*s:%u; the nearest is on line %u", STR_ARG(line.file),
                       line.number, before + after);
}

/* NULL if the line has none. */
static bool *find_steps(Game *game, SourceLine line) {
    const Program *program = &game->runtime->vm->program;
    bool *sites = NEW_ARRAY(bool, program->sites.count);
    bool has_any = false;
    for (uint32_t i = 0; i < program->sites.count; i++) {
        const Site *site = &program->sites.items[i];
        has_any |= sites[i] = is_step(site) && span_has_line(&game->sources, site->span, line);
    }
    if (!has_any) memory_free(sites);
    return has_any ? sites : NULL;
}

static ExitStatus find_target(Game *game, SourceLine line, Map *spots, Target *target) {
    *target = (Target){line, find_steps(game, line), NULL};
    if (target->sites) return EXIT_OK;
    target->spots = spots;
    target->line.number = spots ? find_line_code(game, line, spots) : 0;
    if (!target->line.number) return report_no_step(game, line);
    if (target->line.number != line.number)
        fprintf(stderr, "note: line %u has no code of its own; the next that has is line %u\n",
                line.number, target->line.number);
    return EXIT_OK;
}

static SearchResult find_route_to(Game *game, Target target, const Function *condition,
                                  Route *route) {
    RouteSearch search = game_route_search(game);
    return target.sites ? find_route(&search, target.sites, condition, route)
                        : find_route_through(&search, target.spots, condition, route);
}

static const char *const PROOFS[] = {
    [SEARCH_EXHAUSTED] = "every state that the story can be in was visited, and none is like that",
    [SEARCH_UNCALLED] = "no way leads there from an entry, whatever the variables hold",
    [SEARCH_REFUTED] = "on each way there from an entry, the conditions never all hold",
};

static void print_blocks(Game *game, Target target, const Function *condition) {
    RouteSearch search = game_route_search(game);
    Blocks blocks = find_blocks(&search, target.sites, target.spots, condition);
    LIST_EACH (block, blocks) {
        Location at = sources_locate(&game->sources, block->span);
        fprintf(stderr, "note: %s:%u:%u: %s\n    %.*s\n", at.file, at.line, at.column,
                block->is_arm ? "the arm that leads there is never shown"
                              : "this test never lets the player by",
                STR_ARG(unicode_trim(at.line_text)));
    }
    LIST_FREE(blocks);
}

static ExitStatus search_for(Game *game, const PlaceDesc *desc, Target target,
                             const Function *condition, Route *route) {
    SearchResult result = find_route_to(game, target, condition, route);
    if (result == SEARCH_FOUND) return EXIT_OK;
    Buffer goal = {0};
    buffer_format(&goal, "%.*s:%u", STR_ARG(target.line.file), target.line.number);
    if (condition) buffer_format(&goal, " when `%s`", desc->condition);
    if (result == SEARCH_UNDECIDED)
        usage_error("undecided: no route to %s was found, and no proof that there is none",
                    goal.data);
    else
        usage_error("no playthrough reaches %s\nproof: %s", goal.data, PROOFS[result]);
    if (result == SEARCH_EXHAUSTED || result == SEARCH_REFUTED)
        print_blocks(game, target, condition);
    if (condition && find_route_to(game, target, NULL, route) == SEARCH_FOUND)
        fputs("note: without the condition, the line can be reached\n", stderr);
    buffer_free(&goal);
    return EXIT_GAME_ERRORS;
}

/* `sites` may be NULL. The route may end in a fault, but must not meet one on the way. */
static ExitStatus rehearse(Game *game, const PlaceDesc *desc, const bool *sites, Place *place) {
    Story *story =
        story_create(game->runtime, &(StoryDesc){.guide = &place->route, .is_played = true});
    GuideStatus guide = GUIDE_ONWARD;
    while (guide == GUIDE_ONWARD) guide = story_follow(story);
    place->step = story->steps_shown;
    ExitStatus status = EXIT_OK;
    if (guide == GUIDE_LOST)
        status = story->status == STORY_FAILED ? game_print_fault(game) : report_lost_route();
    else if (sites && !(place->step && sites[story->route.site]))
        status = usage_error("the route does not end at %s", desc->line);
    story_destroy(story);
    runtime_discard_writes(game->runtime);
    return status;
}

static ExitStatus find_place(Game *game, const PlaceDesc *desc, const Condition *condition,
                             Place *place) {
    Target target = {0};
    Map spots = {0};
    ExitStatus status =
        desc->line ? find_target(game, condition->line, desc->route ? NULL : &spots, &target)
                   : EXIT_OK;
    if (status == EXIT_OK && condition->has_effects)
        status = usage_error("`--when` can read story variables, but not change them");
    if (status == EXIT_OK)
        status = desc->route ? game_parse_route(game, desc->route, &place->route)
                             : search_for(game, desc, target, condition->function, &place->route);
    if (status == EXIT_OK) status = rehearse(game, desc, target.sites, place);
    memory_free(target.sites);
    map_free(&spots);
    return status;
}

ExitStatus place_open(Game *game, const ProjectDesc *project, const PlaceDesc *desc, Place *place) {
    *game = (Game){0};
    *place = (Place){0};
    Condition condition = {.name = "--when", .text = desc->condition};
    if (desc->condition && desc->route)
        return usage_error("`--route` fixes the story variables, so `--when` cannot");
    if (desc->condition && !desc->line) return usage_error("`--when` needs `--at`");
    if (desc->line && parse_line(desc->line, &condition.line) != EXIT_OK) return EXIT_USAGE;
    ExitStatus status = game_open_with(game, project, desc->condition ? &condition : NULL);
    if (status == EXIT_OK) return find_place(game, desc, &condition, place);
    game_print_diagnostics(game, false, false);
    return condition.has_errors ? EXIT_USAGE : status;
}

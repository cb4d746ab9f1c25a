/* `butai route`: the way to a line, or ways that together show every step. */
#include "cli/json.h"
#include "cli/place.h"
#include "cli/walkthrough.h"

static void print_route(const Game *game, const Route *route, bool as_json) {
    Buffer text = {0};
    route_format(&game->runtime->vm->program, route, &text);
    if (as_json)
        json_print_line(json_pack("{ss}", "route", text.data));
    else
        puts(text.data);
    buffer_free(&text);
}

static void add_place(Game *game, Span span, Buffer *out) {
    Location at = sources_locate(&game->sources, span);
    buffer_format(out, "%s:%u: ", at.file, at.line);
}

static void print_walkthrough(Game *game, const Route *route) {
    Arena arena = {0};
    Buffer text = {0};
    Walkthrough way = walk_through(game, route, &arena);
    LIST_EACH (turn, way.turns) {
        add_place(game, turn->span, &text);
        buffer_format(&text, "%s\n", turn->words);
    }
    arena_destroy(&arena);
    Buffer printable = {0};
    buffer_add_printable(&printable, buffer_str(&text));
    printf("%s\nroute: ", printable.data);
    buffer_free(&printable);
    buffer_free(&text);
}

static int route_to(const ProjectDesc *project, const PlaceDesc *desc, bool as_json) {
    Game game;
    Place place;
    int status = place_open(&game, project, desc, &place);
    if (status == EXIT_OK) {
        if (!as_json) print_walkthrough(&game, &place.route);
        print_route(&game, &place.route, as_json);
    }
    route_free(&place.route);
    game_close(&game);
    return status;
}

static int print_cover(Game *game, bool as_json) {
    enum { NAMED_STEPS = 20 };
    RouteSearch search = game_route_search(game);
    Cover cover = find_cover(&search);
    LIST_EACH (route, cover.routes) print_route(game, route, as_json);
    fflush(stdout);
    Buffer text = {0};
    for (uint32_t i = 0; i < MIN(cover.missed.count, NAMED_STEPS); i++) {
        add_place(game, game->runtime->vm->program.sites.items[cover.missed.items[i]].span, &text);
        buffer_add(&text, str_from(cover.is_complete ? "unreachable\n" : "not shown\n"));
    }
    if (cover.missed.count > NAMED_STEPS)
        buffer_format(&text, "and %u more\n", cover.missed.count - NAMED_STEPS);
    fputs(buffer_str(&text).data, stderr);
    if (!cover.is_complete) usage_error("undecided: some of the steps not shown may be reachable");
    int status = cover.is_complete ? EXIT_OK : EXIT_GAME_ERRORS;
    buffer_free(&text);
    cover_free(&cover);
    return status;
}

int command_route(int argc, char **argv) {
    ProjectDesc project = {0};
    PlaceDesc place = {0};
    bool covers = false, as_json = false;
    const Option options[] = {
        {"--to", "FILE:LINE", "Find a route to this line", .text = &place.line},
        WHEN_OPTION(place),
        {"--cover", NULL, "Find a few routes that show every reachable step", .flag = &covers},
        {"--json", NULL, "Print one JSON object for each route", .flag = &as_json},
        PROJECT_OPTIONS(project),
    };
    Syntax syntax =
        GAME_SYNTAX("route [PATH] (--to FILE:LINE | --cover) [OPTIONS]",
                    "Tells how to reach a line, or proves that nobody can.", options, project);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (covers == (place.line != NULL))
        return usage_error("`route` takes either `--to FILE:LINE` or `--cover`");
    if (!covers) return route_to(&project, &place, as_json);
    if (place.condition) return usage_error("`--when` needs `--to`");
    Game game;
    status = game_open_to_run(&game, &project);
    if (status == EXIT_OK) status = print_cover(&game, as_json);
    game_close(&game);
    return status;
}

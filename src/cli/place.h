/* The place in a story that a command is asked to go to, and the route that leads there. */
#pragma once

#include "check/find_route.h"
#include "cli/game.h"

typedef struct {
    const char *line; /* FILE:LINE */
    const char *condition;
    const char *route; /* Instead of a search. With `line`, it must end there. */
} PlaceDesc;

#define WHEN_OPTION(desc)                                                                          \
    {                                                                                              \
        "--when", "EXPR", "A condition on story variables that must hold there",                   \
            .text = &(desc).condition                                                              \
    }

#define PLACE_OPTIONS(desc)                                                                        \
    {"--at", "FILE:LINE", "Start at this line of a real playthrough", .text = &(desc).line},       \
        WHEN_OPTION(desc), {                                                                       \
        "--route", "ROUTE", "Start on the last step of this route", .text = &(desc).route          \
    }

typedef struct {
    Route route;
    uint64_t step; /* The number of the route's last step, from 1. */
} Place;

/* Opens the game and finds a route to the place, which it plays, renders included. It reports
 * whatever goes wrong. Close the game and free the route whatever this returns. */
ExitStatus place_open(Game *game, const ProjectDesc *project, const PlaceDesc *desc, Place *place);

RouteSearch game_route_search(Game *game);
/* Reports a route that is not one of this game's. Free it either way. */
ExitStatus game_parse_route(Game *game, const char *text, Route *route);
/* Reports that a route went astray as it was followed. */
ExitStatus report_lost_route(void);

/* The room that the game's own interface gives to each line and each choice. It is found by playing
 * to a step and laying the game view out there, once for each kind of window. */
#pragma once

#include "check/find_route.h"
#include "story/catalog.h"
#include "ui/rich_text.h"

typedef struct {
    float width, height;
    TextStyle style; /* Before a language's scale. */
} Room;

typedef struct Rooms Rooms;

/* Runs the story, so no other may be running. The host must be set to the script's language. */
Rooms *rooms_find(const RouteSearch *search, UiHost *host);
void rooms_destroy(Rooms *rooms);

/* Those that a line or an arm can be shown in, from `index` 0 until it gives NULL. */
const Room *rooms_get(const Rooms *rooms, const CatalogEntry *entry, uint32_t index);
/* The path of `System::font`. */
Str rooms_game_font(const Rooms *rooms);

/* Screenplays and event sheets as modules. Each is turned into Kagari text whose spans lead back to
 * the writer's line or the planner's cell, so no later stage knows of them.
 *
 * Their scenes, variables and commands are named game-wide. So the loader adds each as it meets it,
 * declares every Kagari item, and only then expands them. */
#pragma once

#include "formats/sheet_table.h"
#include "lang/names/names.h"

typedef struct Production Production;

Production *production_create(Names *names);
void production_destroy(Production *production);

/* Reads a screenplay and those that it includes. Returns the declarations of the modules that it
 * includes, or NULL if it has none. */
Source *production_add_screenplay(Production *production, const Def *module, Source *source);
void production_add_events(Production *production, const Def *module, const char *file);
/* Call it once, when all Kagari items are declared. */
void production_prepare(Production *production);
/* The module's items; NULL if it could not be read. */
Source *production_expand(Production *production, const Def *module);
/* A function `condition` for a condition that is spelt as in that module's `@if`. NULL if the
 * module is no screenplay. */
Source *production_expand_condition(Production *production, const Def *module, const char *name,
                                    Str text);

typedef enum {
    EVENT_TIME,
    EVENT_PLACE,
    EVENT_PEOPLE,
    EVENT_CONDITION,
    EVENT_SCENE,
    EVENT_COLUMN_COUNT
} EventColumn;

extern const TableColumn EVENT_COLUMNS[EVENT_COLUMN_COUNT];

typedef LIST(Str) StrList;

/* What a planner can put in that column of an event sheet, in the production's arena. */
StrList production_list(Production *production, EventColumn column);
/* The files of the event sheets that the game names, whether or not they could be read. */
StrList production_event_files(Production *production);

/* The script of a headless run: one command a line. docs/player.md describes the language. */
#pragma once

#include "base/list.h"
#include "platform/input.h"

typedef enum {
    SCRIPT_WAIT,
    SCRIPT_DOWN,
    SCRIPT_UP,
    SCRIPT_KEY,
    SCRIPT_MOVE,
    SCRIPT_CLICK,
    SCRIPT_WHEEL,
    SCRIPT_MOUSE,
    SCRIPT_PAD,
    SCRIPT_TYPE,
    SCRIPT_COMPOSE,
    SCRIPT_CLOSE,
    SCRIPT_CAPTURE,
    SCRIPT_RELOAD,
    SCRIPT_EXPECT_CRASH,
    SCRIPT_ASSERT_NO_CRASH,
} ScriptVerb;

enum {
    SCRIPT_SIZE_LIMIT = 16 << 20,
    SCRIPT_NAME_LIMIT = 64,
    SCRIPT_MS_LIMIT = 6 * 60 * 60 * 1000, /* All waits together: about what a WAV file holds. */
    SCRIPT_NOTCH_LIMIT = 1000,
};

typedef struct {
    ScriptVerb verb;
    uint32_t line;
    uint32_t ms;
    Button key;
    float x, y;       /* A turn of the wheel is in `y`. */
    const char *name; /* Or the text to type. */
} ScriptCommand;

/* A zeroed Script is empty. */
typedef struct {
    LIST(ScriptCommand) commands;
    Arena arena;
} Script;

/* On failure, adds "script:LINE: MESSAGE" to `error`. Destroy the script either way. */
bool script_parse(Script *script, Str bytes, Buffer *error);
void script_destroy(Script *script);

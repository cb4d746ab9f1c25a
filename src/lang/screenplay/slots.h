/* The parameters of staging commands, and the Kagari that a writer's word gives each. */
#pragma once

#include "lang/screenplay/production.h"

typedef enum {
    /* Names, which can be several words. */
    TAKES_PERSON,
    TAKES_FACE,
    TAKES_PICTURE,
    TAKES_IMAGE,
    TAKES_AUDIO,
    TAKES_TEXT,
    /* One word, known by its form. */
    TAKES_DURATION,
    TAKES_POINT,
    TAKES_SPOT,
    TAKES_COLOR,
    TAKES_DECIMAL,
    TAKES_SWITCH,
    TAKES_SCREEN_SIZE,
    TAKES_INTEGER,
    TAKES_VARIANT,
} Takes;

typedef struct {
    Takes takes;
    bool is_optional;
    Str name;
    const Enumeration *enumeration;
    Str words;        /* The writer's, for a name. */
    const char *code; /* The argument, once it is read. */
} Slot;

/* False if a screenplay cannot give a value of the parameter's type. */
bool slot_of_parameter(const Production *p, const Def *command, const Parameter *parameter,
                       Slot *slot);
/* Appends how it is written, for a usage line. */
void slot_describe(const Slot *slot, Buffer *out);
/* NULL if the word is not of the slot's form. */
const char *slot_read(Production *p, const Slot *slot, Str word);

/* Whether the name speaks anywhere, or has a row or a picture. */
bool is_somebody(Production *p, Str name);
Person *resolve_person(Production *p, Str name, bool is_shown);
const char *person_code(Production *p, Staging *staging, Person *person, Str written);
const char *image_code(Production *p, const Wanted *wanted, const char *path);
const char *picture_code(Production *p, const Wanted *wanted);
/* NULL if `point` is. */
const char *spot_code(Production *p, const char *point, bool is_named);
/* The text as a string literal, between two pieces of code. */
const char *quoted_code(Production *p, const char *opening, Str text, const char *closing);

/* What there is to record in one language, what has been, and the scripts that actors read. */
#pragma once

#include "base/file.h"
#include "studio/languages.h"

#define VOICE_LOG_NAME "butai.voices"

typedef enum {
    TAKE_RECORDED,
    TAKE_MISSING,
    TAKE_OUTDATED,     /* Its words have changed since it was recorded. */
    TAKE_UNTRANSLATED, /* So it cannot be recorded yet. */
    TAKE_UNVOICED,     /* Narration, in a game that has recorded none. */
} TakeState;

/* As the scripts and the reports spell them, up to a NULL. */
extern const char *const TAKE_STATE_NAMES[];

typedef struct Take {
    const CorpusText *text;
    Value shown; /* The line in this language. */
    Str words;   /* What is spoken, with readings. */
    Str speaker; /* In this language. */
    /* What it answers: the line or the choice before it in the scene, with who says it. */
    Str cue;
    const char *file; /* Within the assets: its recording, or the name to give it. */
    bool has_file;
    bool
        is_shared; /* The script plays that file on other lines too, so it is not of these words. */
    TakeState state;
    Str recorded_words; /* Of one that is outdated. */
} Take;

/* One character's lines. */
typedef struct {
    Str name;
    const char *stem; /* For files: safe on any system, and unlike the others. */
    LIST(Take *) takes;
} Role;

typedef struct {
    Languages *languages;
    const Edition *edition;
    LIST(Take) takes;
    LIST(Role) roles;
    NameList unused; /* Recordings that belong to no line. */
} Voices;

/* The languages must be attached. Everything lives in their arena, and no bytecode may run while
 * it is in use. */
void voices_collect(Voices *voices, Languages *languages, const Edition *edition);
/* Finds the outdated takes by the project's log of what each recording says, and updates the log.
 * The takes whose ids are `accepted` count as recorded with today's words. */
bool voices_date(Voices *voices, const NameList *accepted, Problem *problem);

/* Refreshes the workbook if it exists, so that a director's notes stay. */
bool role_write_sheet(const Voices *voices, const Role *role, const char *path, Problem *problem);
void role_write_page(const Voices *voices, const Role *role, Buffer *html);
/* Appends a text as an actor needs it, plain or as HTML. */
void voices_spell(Value text, bool as_html, Buffer *out);

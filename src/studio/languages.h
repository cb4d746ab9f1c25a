/* A project's languages and recordings, from its files into the program. */
#pragma once

#include "base/file.h"
#include "lang/manifest/language_tag.h"
#include "lang/project.h"
#include "studio/shelf.h"
#include "studio/translation.h"

/* Of sheets and settings, within the project; and of each language's own files, within the assets.
 */
#define LANGUAGE_FOLDER "lang"
#define VOICE_FOLDER "voices"

typedef struct {
    StableId id;      /* That its name gives, or zero. */
    const char *path; /* Within the asset folder. */
} Recording;

typedef struct {
    const char *code, *name;
    uint32_t scale; /* Of text, in thousandths. */
    LIST(const char *) fonts;
    const char *settings, *sheet; /* Files within the project, or NULL. */
    Translation *translation;     /* NULL without a sheet that could be read. */
    LIST(Recording) recordings;   /* Every file in its folder of voices. */
    Buffer entries;
} Edition;

typedef struct {
    Runtime *runtime;
    const Project *project;
    Diagnostics *diags;
    LIST(Edition) editions; /* The script's own language is first. */
    Shelf *shelf;           /* May be NULL. */
    Corpus corpus;          /* Collected only if something needs it. */
    Map assets;             /* The set of the program's, by path and kind. */
    Arena arena;
} Languages;

/* What opening a game does once it has compiled: open, attach and close. */
void languages_load(Runtime *runtime, const Project *project, Shelf *shelf, Diagnostics *diags);
/* The paths of the sheets that it will read. */
NameList languages_list_sheets(Arena *arena, const Project *project);

/* Finds the languages and reads their settings. `extra`, or NULL, names one more to be translated.
 */
void languages_open(Languages *languages, Runtime *runtime, const Project *project,
                    Diagnostics *diags, const char *extra);
/* Reads the sheets, finds each language's files, and gives it all to the program. Given an edition,
 * it reads only that one's sheet, and keeps it. */
void languages_attach(Languages *languages, const Edition *kept);
void languages_close(Languages *languages);

const Corpus *languages_corpus(Languages *languages);
/* NULL if there is none. */
Edition *languages_find(Languages *languages, const char *code);

/* Between the files of this folder. */
void edition_read_settings(Languages *languages, Edition *edition);
void edition_add_files(Languages *languages, Edition *edition);
/* Enters a file of the asset folder in the program, once. Returns the path that values use. */
const char *languages_add_asset(Languages *languages, AssetKind kind, const char *path, Span span);
void edition_add_entry(Edition *edition, uint64_t key, Str value);
const char *guess_language(const Program *program, const Sources *sources);
const char *language_own_name(Arena *arena, const char *code);

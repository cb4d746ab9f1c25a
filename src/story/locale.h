/* The player's language. The story and its saves hold only source text; this puts in the
 * translation and the typed name just before a text is shown, so neither can change a branch. */
#pragma once

#include "vm/vm.h"

typedef struct {
    const char *code; /* A BCP 47 tag, such as "ja" or "pt-BR". */
    const char *name; /* In the language itself, for a menu. */
    /* Paths of font assets to try, in order, before the game's own default font. */
    const char *const *fonts;
    uint32_t font_count;
    float text_scale; /* Multiplies the size of all text. */
} Language;

typedef struct Locale Locale;

/* It reads the program's attachments when first used, so it may be made before there are any. */
Locale *locale_create(Vm *vm);
void locale_destroy(Locale *locale);

/* At least one. The first is the language of the script, and is current at the start. */
uint32_t locale_count(Locale *locale);
const Language *locale_language(Locale *locale, uint32_t index);
const Language *locale_current(Locale *locale);
/* The engine's own messages to players are in English and Japanese. */
bool locale_is_japanese(Locale *locale);
/* Takes "pt-BR", "pt_BR.UTF-8" or "pt", and picks the nearest. False if the game has nothing in
 * that language; then nothing changes. */
bool locale_select(Locale *locale, const char *code);
/* Changes whenever the same text might come out differently: lay everything out again. */
uint32_t locale_revision(const Locale *locale);

/* Gives what the player typed for a name, or nothing if they have not. */
typedef Str TypedNames(void *context, Str key);
/* Call it again whenever a name changes, which makes a new revision. */
void locale_use_names(Locale *locale, TypedNames *names, void *context);

/* The text as the player reads it. Like any fresh value, it lasts until bytecode next runs. Call
 * it once, on source text. What has no translation stays as written. */
Value locale_text(Locale *locale, Value text);
/* Appends the words of that, without readings. */
void locale_flatten(Locale *locale, Value text, Buffer *out);
/* The path of the current language's own version of an asset of any kind, or else `path`. */
Str locale_asset(Locale *locale, Str path);
/* What a step plays, as an `Option<VoiceAsset>`, given its `voice` and `text` options: the
 * recording that is named after the line, or else the voice that the script gives. */
Value locale_voice(Locale *locale, Value voice, Value text);
/* The cell that translates a text into the current language; empty if none does. It is added to
 * `sources`, so ask only in order to report something. */
Span locale_cell(Locale *locale, Value text, Sources *sources);

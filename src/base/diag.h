/* Diagnostics: what went wrong in an author's files, where, and what to do about it. */
#pragma once

#include "base/diag_codes.h"
#include "base/map.h"
#include "base/source.h"

typedef enum {
    NOTE_RELATED, /* Another place that matters, or a plain remark if the span is empty. */
    NOTE_HELP,    /* Advice, with a replacement for the span if there is an exact fix. */
} NoteKind;

typedef struct {
    NoteKind kind;
    Span span;
    const char *message, *replacement;
} Note;

typedef struct Diagnostic {
    struct Diagnostics *owner;
    DiagCode code;
    Span span;
    const char *message;
    const char *label; /* Printed beside the underline; may be NULL. */
    bool is_reworded;  /* Then it has its advice, and takes no more. */
    LIST(Note) notes;
    LIST(const char *) routes;   /* Of a fault in the story: how to replay it. */
    LIST(const char *) stagings; /* Each would settle it, if added to its step. Best first. */
} Diagnostic;

/* An author's wish not to hear of one warning within a stretch of source. */
typedef struct {
    DiagCode code;
    Span extent;
    Span span;       /* Of the attribute. One that covers several files has a waiver for each. */
    bool is_dormant; /* The warning is turned off, so nothing shows whether this is needed. */
} Waiver;

/* How to put a report about generated code to the person who wrote what it stands for. Fields that
 * are zero leave the report as it is. */
typedef struct {
    DiagCode code;
    Span extent;
    DiagCode new_code;
    const char *message;
    const char *help; /* Replaces the label and all other advice. */
    Note note;
} Rewording;

/* Zero it, then set `sources`. */
typedef struct Diagnostics {
    Sources *sources;
    LIST(Diagnostic *) list;
    /* Counts repeats and dropped reports too, so a change always means "that failed". */
    uint32_t error_count;
    bool overflowed;
    Map reported;
    LIST(Waiver) waivers;       /* In the arena; outer ones first. */
    Map used_waivers;           /* By the start of the attribute. */
    LIST(Rewording) rewordings; /* In the arena; outer ones first. */
    Arena arena;
} Diagnostics;

/* Nobody reads further than this, and binary junk would otherwise yield one for every byte. */
enum { DIAG_LIMIT = 1000 };

/* A span in generated text is replaced by its origin, here and in notes.
 * Returns NULL for a repeat of a code at one span, if it is waived, or past the limit. The
 * functions that add to a diagnostic accept NULL and do nothing. */
Diagnostic *diag_report(Diagnostics *diags, DiagCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
Diagnostic *diag_vreport(Diagnostics *diags, DiagCode code, Span span, const char *format,
                         va_list arguments) PRINTF_LIKE(4, 0);
void diag_label(Diagnostic *diag, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_note(Diagnostic *diag, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_help(Diagnostic *diag, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_suggest(Diagnostic *diag, Span span, const char *replacement, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* For an editor: a render's statement, or a screenplay's command. NULL offers nothing. */
static inline void diag_offer_staging(Diagnostic *diag, const char *code) {
    if (!diag || !code) return;
    Arena *arena = &diag->owner->arena;
    LIST_ADD(arena, diag->stagings, str_copy(arena, str_from(code)));
}
/* Suggests the search's best candidate, if it found one, in place of `span`. */
bool diag_near_miss(Diagnostic *diag, Span span, const NearMiss *search);

const char *diag_code_name(DiagCode code);
/* DIAG_NONE if there is no such code. */
DiagCode diag_code_named(Str name);
bool diag_is_error(DiagCode code);

/* Into the order of the source. */
void diag_sort(Diagnostics *diags);
/* Appends the form for people: a heading, excerpts and suggestions. */
void diag_render(const Diagnostic *diag, bool color, Buffer *out);
void diag_destroy(Diagnostics *diags);

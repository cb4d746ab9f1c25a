#include "base/diag.h"

#include "base/sort.h"

#define CODE_NAME(code) #code,
static const char *const CODE_NAMES[] = {"", DIAG_CODES(CODE_NAME)};

const char *diag_code_name(DiagCode code) {
    return CODE_NAMES[code];
}

DiagCode diag_code_named(Str name) {
    for (int code = 1; code < DIAG_CODE_COUNT; code++) {
        if (str_is(name, CODE_NAMES[code])) return (DiagCode)code;
    }
    return DIAG_NONE;
}

bool diag_is_error(DiagCode code) {
    return CODE_NAMES[code][0] == 'E';
}

static bool is_over_limit(Diagnostics *diags, DiagCode code) {
    /* Warnings may not crowd out the errors that explain a failure. */
    uint32_t limit =
        diag_is_error(code) && diags->error_count <= DIAG_LIMIT ? UINT32_MAX : DIAG_LIMIT;
    bool over = diags->list.count >= limit;
    diags->overflowed |= over;
    return over;
}

static bool covers(Span extent, Span span) {
    return span.start >= extent.start && span.end <= extent.end;
}

static bool use_waiver(Diagnostics *diags, DiagCode code, Span span) {
    for (uint32_t i = diags->waivers.count; i-- > 0;) {
        const Waiver *waiver = &diags->waivers.items[i];
        if (waiver->code != code || !covers(waiver->extent, span)) continue;
        map_put(&diags->used_waivers, waiver->span.start, 1);
        return true;
    }
    return false;
}

static const Rewording *find_rewording(const Diagnostics *diags, DiagCode code, Span span) {
    for (uint32_t i = diags->rewordings.count; i-- > 0;) {
        const Rewording *rewording = &diags->rewordings.items[i];
        if (rewording->code == code && covers(rewording->extent, span)) return rewording;
    }
    return NULL;
}

static void reword(Diagnostic *diag, const Rewording *rewording) {
    if (rewording->message) diag->message = rewording->message;
    if (rewording->note.message)
        diag_note(diag, rewording->note.span, "%s", rewording->note.message);
    if (rewording->help) diag_help(diag, "%s", rewording->help);
    diag->is_reworded = rewording->help != NULL;
}

Diagnostic *diag_vreport(Diagnostics *diags, DiagCode code, Span span, const char *format,
                         va_list arguments) {
    const Rewording *rewording = find_rewording(diags, code, span);
    if (rewording && rewording->new_code) code = rewording->new_code;
    if (!diag_is_error(code) && use_waiver(diags, code, span)) return NULL;
    span = sources_origin(diags->sources, span);
    diags->error_count += diag_is_error(code);
    uint64_t key = hash_mix(hash_mix(0, map_pair(span.start, span.end)), code);
    if (map_get(&diags->reported, key) || is_over_limit(diags, code)) return NULL;
    map_put(&diags->reported, key, 1);
    Diagnostic *diag = ARENA_NEW(&diags->arena, Diagnostic);
    *diag = (Diagnostic){.owner = diags, .code = code, .span = span};
    diag->message = str_vformat(&diags->arena, format, arguments);
    if (rewording) reword(diag, rewording);
    LIST_PUSH(diags->list, diag);
    return diag;
}

Diagnostic *diag_report(Diagnostics *diags, DiagCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diag = diag_vreport(diags, code, span, format, arguments);
    va_end(arguments);
    return diag;
}

/* Sets `target` to the formatted variable arguments of the calling function. */
#define FORMAT_INTO(target)                                                                        \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (target) = str_vformat(&diag->owner->arena, format, arguments);                                \
    va_end(arguments)

static Note *add_note(Diagnostic *diag, NoteKind kind, Span span) {
    LIST_ADD(&diag->owner->arena, diag->notes,
             (Note){.kind = kind, .span = sources_origin(diag->owner->sources, span)});
    return &LIST_LAST(diag->notes);
}

void diag_label(Diagnostic *diag, const char *format, ...) {
    if (!diag || diag->is_reworded) return;
    FORMAT_INTO(diag->label);
}

void diag_note(Diagnostic *diag, Span span, const char *format, ...) {
    if (!diag) return;
    FORMAT_INTO(add_note(diag, NOTE_RELATED, span)->message);
}

void diag_help(Diagnostic *diag, const char *format, ...) {
    if (!diag || diag->is_reworded) return;
    FORMAT_INTO(add_note(diag, NOTE_HELP, (Span){0})->message);
}

void diag_suggest(Diagnostic *diag, Span span, const char *replacement, const char *format, ...) {
    if (!diag || diag->is_reworded) return;
    Note *note = add_note(diag, NOTE_HELP, span);
    /* An edit of generated text is no edit of its origin. */
    if (note->span.start == span.start)
        note->replacement = str_copy(&diag->owner->arena, str_from(replacement));
    else
        note->span = (Span){0};
    FORMAT_INTO(note->message);
}

bool diag_near_miss(Diagnostic *diag, Span span, const NearMiss *search) {
    if (!diag || !search->best.data) return false;
    const char *best = str_copy(&diag->owner->arena, search->best);
    diag_suggest(diag, span, best, "did you mean `%s`?", best);
    return true;
}

static int compare_places(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left;
    const Diagnostic *b = *(Diagnostic *const *)right;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    if (a->code != b->code) return a->code < b->code ? -1 : 1;
    return a->span.end < b->span.end ? -1 : 1;
}

void diag_sort(Diagnostics *diags) {
    LIST_SORT(diags->list, compare_places);
}

void diag_destroy(Diagnostics *diags) {
    LIST_FREE(diags->list);
    map_free(&diags->reported);
    map_free(&diags->used_waivers);
    arena_destroy(&diags->arena);
}

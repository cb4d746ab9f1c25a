/* Puts an effect's module together, and reads wgpu's reports on it. */
#include "draw/effect_source.h"

#include <stdlib.h>

#include "base/embedded.h"
#include "base/fields.h"

extern const EmbeddedFile SHADER_FILES[];

#define PIXEL_SIGNATURE "fn effect(uv: vec2<f32>) -> vec4<f32>"

static const struct {
    const char *signature;
    const char *parts[4];
} ROLES[ROLE_COUNT] = {
    [ROLE_COLOR] = {PIXEL_SIGNATURE, {"surface", "screen"}},
    [ROLE_MIX] = {PIXEL_SIGNATURE, {"surface", "screen", "mix"}},
    [ROLE_MASK] = {"fn effect(uv: vec2<f32>) -> f32", {"surface", "box", "mask"}},
    [ROLE_TEXTURE] = {PIXEL_SIGNATURE, {"surface", "box", "texture"}},
    [ROLE_LOCAL_MOTION] = {"fn effect(state: KgState, t: f32) -> KgState",
                           {"motion", "local_motion"}},
    [ROLE_TRANSITIONAL_MOTION] =
        {"fn effect(start: KgState, end: KgState, progress: f32, t: f32) -> KgState",
         {"motion", "transitional_motion"}},
};

void source_add_part(Buffer *out, const char *name) {
    Buffer file = {0};
    buffer_format(&file, "%s.wgsl", name);
    buffer_add(out, embedded_find(SHADER_FILES, file.data)->contents);
    buffer_free(&file);
}

/* Each names them in its first line. */
bool source_uses(const ShaderFile *file, const char *name) {
    if (!shader_is_std(file->path)) return false;
    const char *found = strstr(file->text.data, name);
    return found && found < strchr(file->text.data, '\n');
}

static void add_shared(Buffer *out, const ShaderFile *file) {
    static const char *const NAMES[] = {"common", "blend",  "blur",   "motion",
                                        "ramps",  "random", "recolor"};
    Buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (i && !source_uses(file, NAMES[i])) continue;
        buffer_truncate(&path, 0);
        buffer_format(&path, "std/shaders/shared/%s.wgsl", NAMES[i]);
        buffer_add(out, shader_find(NULL, file->role, buffer_str(&path)).text);
    }
    buffer_free(&path);
}

void source_add_prelude(Buffer *out, const ShaderFile *file) {
    buffer_format(out, "\nconst kg_private_work_limit = %du;\nconst kg_private_is_linear = %s;\n",
                  EFFECT_WORK_LIMIT, source_uses(file, "recolor") ? "false" : "true");
    source_add_part(out, "pixel");
    source_add_part(out, "effect");
    for (const char *const *part = ROLES[file->role].parts; *part; part++)
        source_add_part(out, *part);
    if (shader_is_std(file->path)) add_shared(out, file);
}

bool source_is_fit(const Wgsl *wgsl, ShaderRole role, WgslFault *fault) {
    Str start = {wgsl->text.data, 0};
    if (!wgsl_is_within_bounds(wgsl, fault)) return false;
    /* A file that stops half way through something would run on into the engine's part. */
    int depth = 0;
    Str opener = start;
    for (uint32_t at = 0; at < wgsl->tokens.count; at++) {
        if (wgsl_is(wgsl, at, "{") && !depth++) opener = wgsl_token(wgsl, at).text;
        depth -= wgsl_is(wgsl, at, "}");
    }
    if (wgsl->open_comment.data)
        return wgsl_fail(fault, wgsl->open_comment, "this comment is never closed");
    if (depth > 0) return wgsl_fail(fault, opener, "this `{` is never closed");
    uint32_t last = wgsl->tokens.count - 1;
    if (wgsl->tokens.count && !wgsl_is(wgsl, last, "}") && !wgsl_is(wgsl, last, ";"))
        return wgsl_fail(fault, wgsl_token(wgsl, last).text, "the file ends before a `;` or `}`");
    if (!wgsl_mentions(wgsl, "effect"))
        return wgsl_fail(fault, start, "it needs `%s`", ROLES[role].signature);
    return wgsl_mentions(wgsl, "Args") ||
           wgsl_fail(fault, start, "it needs `struct Args`, or else `alias Args = KgNoArgs;`");
}

/* What follows the first `mark`; `data` is NULL if there is none. */
static Str text_after(Str text, const char *mark) {
    for (size_t at = 0; text.data && at < text.size; at++) {
        Str rest = {text.data + at, text.size - at};
        if (str_starts_with(rest, mark))
            return (Str){rest.data + strlen(mark), rest.size - strlen(mark)};
    }
    return (Str){0};
}

/* A place that wgpu has underlined. */
typedef struct {
    unsigned long line;
    size_t from_end, width; /* In terminal columns. Its quotations have tabs expanded. */
} Underline;

/* `data` is NULL if the file has no such line. */
static Str find_underlined(Str text, Underline underline) {
    Str line = {text.data, 0};
    for (unsigned long i = 0; i < underline.line; i++) {
        if (!text.size) return (Str){0};
        line = str_take_field(&text, '\n');
    }
    if (str_ends_with(line, "\r")) line.size--;
    size_t width = str_display_width(line);
    while (line.size && (width > underline.from_end || *line.data == ' ' || *line.data == '\t')) {
        Str first = {line.data, 1};
        while (first.size < line.size && (line.data[first.size] & 0xC0) == 0x80) first.size++;
        width -= MIN(width, str_display_width(first));
        line = (Str){line.data + first.size, line.size - first.size};
    }
    size_t size = MIN(underline.width, line.size);
    while (size < line.size && (line.data[size] & 0xC0) == 0x80) size++;
    return (Str){line.data, size};
}

typedef struct {
    Str headline, detail, place;
} Report;

/* A report has a headline, then quoted lines ("12 │ text") with carets beneath them, then notes
 * ("= text") from the most general to the most exact. The narrowest place comes last. */
static Report read_report(Str file, Str text) {
    Report report = {.headline = str_from("the driver refuses it")};
    Underline quoted = {0};
    bool has_headline = false;
    while (text.data && text.size) {
        Str line = str_take_field(&text, '\n'), trimmed = line;
        while (str_starts_with(trimmed, " ")) trimmed = (Str){trimmed.data + 1, trimmed.size - 1};
        Str carets = str_starts_with(trimmed, "│") ? text_after(line, " ^") : (Str){0};
        Str error = text_after(line, "error: ");
        if (!has_headline && error.size) {
            report.headline = error;
            has_headline = true;
        } else if (trimmed.size && *trimmed.data >= '1' && *trimmed.data <= '9') {
            quoted = (Underline){strtoul(trimmed.data, NULL, 10), str_display_width(line), 1};
            Str start = find_underlined(file, quoted);
            if (!report.place.data) report.place = start;
        } else if (carets.data) {
            Underline underline = quoted;
            size_t before =
                str_display_width((Str){line.data, (size_t)(carets.data - line.data)}) - 1;
            underline.from_end -= MIN(before, underline.from_end);
            for (; str_starts_with(carets, "^"); carets.size--, carets.data++) underline.width++;
            Str place = find_underlined(file, underline);
            if (place.data) report.place = place;
        } else if (str_starts_with(trimmed, "= ")) {
            report.detail = text_after(trimmed, str_starts_with(trimmed, "= note: ") ? ": " : " ");
        } else if (!has_headline && trimmed.size) {
            report.headline = trimmed;
        }
    }
    return report;
}

void source_explain(const Wgsl *wgsl, ShaderRole role, Str text, WgslFault *fault) {
    Report report = read_report(wgsl->text, text);
    const WgslDeclaration *effect = wgsl_find(wgsl, "effect");
    Str name = effect ? wgsl_token(wgsl, effect->name).text : (Str){wgsl->text.data, 0};
    if (!report.place.data && text_after(text, "effect(").data) {
        wgsl_fail(fault, name, "in this role it must be `%s`", ROLES[role].signature);
        return;
    }
    if (text_after(text, "The `return` expression None").data)
        report.detail = str_from("the function can end without returning a value");
    else if (text_after(text, "The `return` expression").data)
        report.detail = str_from("the function returns this, which is not of its declared type");
    /* After a failed validation the headline only names the function, and the note says why. */
    bool is_vague = str_ends_with(report.headline, " is invalid") && report.detail.data;
    Str first = is_vague ? report.detail : report.headline;
    Str second = is_vague ? (Str){0} : report.detail;
    if (!report.place.data && text_after(text, "wgsl:").data)
        second = str_from("this is in the engine's part, so the file may hide a built-in name");
    wgsl_fail(fault, report.place.data ? report.place : name, "%.*s%s%.*s", STR_ARG(first),
              second.size ? "; " : "", (int)second.size, second.size ? second.data : "");
}

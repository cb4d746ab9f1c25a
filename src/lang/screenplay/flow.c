/* A screenplay's lines as scenes. The lines of an arm or an `@if` are those indented below it.
 * Staging waits for the next step; where the flow forks or leaves first, it passes without one. */
#include "lang/screenplay/production.h"

/* Each level takes several of Kagari's. */
enum { BLOCK_DEPTH_LIMIT = 100 };

typedef struct {
    Production *p;
    Output *out;
    Output chosen; /* The flags of arms that are offered once. */
    Staging staging;
    const Line *next, *end;
    const Role *scene;
    const Line *voice; /* It waits for its line. */
    uint32_t depth;
    Map choice_counts, choice_enums, speakers;
} Flow;

static void write_block(Flow *f, const Line *opener, const char *path);

static Span enter(Flow *f, const Line *line) {
    f->p->source = line->source;
    return span_of(f->p, line->all);
}

/* The next line within the opener's block or, without one, within the scene. */
static const Line *peek(Flow *f, const Line *opener) {
    while (f->next < f->end && f->next->kind >= LINE_VAR) f->next++;
    if (f->next == f->end || f->next->kind == LINE_SCENE) return NULL;
    return !opener || f->next->indent > opener->indent ? f->next : NULL;
}

/* The line after the opener's block, if it is of that kind and lines up with the opener. */
static const Line *sibling(const Flow *f, const Line *opener, LineKind kind) {
    const Line *line = opener + 1;
    while (line < f->end && line->kind != LINE_SCENE &&
           (line->indent > opener->indent || line->kind >= LINE_VAR))
        line++;
    return line < f->end && line->kind == kind && line->indent == opener->indent ? line : NULL;
}

static void flush(Flow *f) {
    if (f->voice)
        diag_report(f->p->diags, E8506, span_in(f->voice->source, f->voice->all),
                    "a voice goes just before the line that it speaks");
    f->voice = NULL;
    if (!f->staging.pending.text.size) return;
    output_line(f->out, f->staging.pending.links.items->origin, "play::pass_step(");
    write_render(f->p, &f->staging, f->out);
    output_add(f->out, ");");
}

static const char *speaker_code(Production *p, Str name) {
    Str shown = glossary_value(p, "speaker", name);
    const Role *typed = role_find(p, ROLE_VARIABLE, name);
    Output code = {0};
    output_add(&code, "who = ");
    if (typed && typed->holds == HOLDS_TYPED_NAME)
        output_add(&code, role_path(p, typed));
    else if (!shown.size && find_any(name, "{").size)
        write_text(p, &code, name, NULL, name);
    else
        output_string(&code, person_shown_name(p, person_add(p, name)));
    output_add(&code, ", ");
    return buffer_finish(&code.text, &p->arena);
}

static void write_speaker(Flow *f, Str name) {
    const char *code = map_get_pointer(&f->speakers, hash_bytes(name));
    if (!code) map_put_pointer(&f->speakers, hash_bytes(name), code = speaker_code(f->p, name));
    output_add(f->out, code);
}

/* The parts that a line and a choice share. `line` is NULL for a choice without a caption. */
static void write_step_parts(Flow *f, const Line *line, Span origin, const char *text_key) {
    Production *p = f->p;
    Output text = {0};
    if (line && line->name.size) write_speaker(f, line->name);
    const char *voice = f->voice ? stage_voice(p, &f->staging, f->voice->text) : NULL;
    if (voice) buffer_format(&f->out->text, "voice = %s, ", voice);
    f->voice = NULL;
    if (line && line->face.size) stage_face(p, &f->staging, line);
    if (line) write_text(p, &text, line->text, &f->staging, line->name);
    if (f->staging.pending.text.size) {
        output_add(f->out, "render = ");
        write_render(p, &f->staging, f->out);
        output_link(f->out, origin);
        output_add(f->out, ", ");
    }
    output_add(f->out, line ? text_key : "");
    output_append(f->out, &text);
    output_free(&text);
}

static void write_say(Flow *f, const Line *line, Span origin) {
    output_new_line(f->out, origin);
    output_add(f->out, "s!(");
    write_step_parts(f, line, origin, "");
    output_add(f->out, ");");
}

static void write_nested(Flow *f, const Line *opener, const char *path) {
    f->next = opener + 1;
    if (++f->depth <= BLOCK_DEPTH_LIMIT) {
        write_block(f, opener, path);
    } else {
        REPORT_AT(f->p, E8506, opener->all, "this is nested more than %d deep", BLOCK_DEPTH_LIMIT);
        while (peek(f, opener)) f->next++;
    }
    f->depth--;
}

typedef struct {
    const Line *line;
    const char *variant, *flag;
} Offer;

static void write_guard(Flow *f, Offer arm) {
    Str guard = arm.line->options->guard;
    if (arm.flag) buffer_format(&f->out->text, guard.data ? " if !%s && (" : " if !%s", arm.flag);
    if (!guard.data) return;
    if (!arm.flag) output_add(f->out, " if ");
    write_condition(f->p, f->out, guard);
    output_link(f->out, span_of(f->p, arm.line->all));
    if (arm.flag) output_add(f->out, ")");
}

/* hotspot = picture (x y | position) */
static void write_hotspot(Flow *f, Str text) {
    Production *p = f->p;
    Str rest = text;
    Wanted wanted = {str_from("image"), MEDIUM_IMAGE, .name = take_word(&rest)};
    wanted.written = wanted.name;
    const char *point = point_code(p, trim(rest));
    if (!wanted.name.size || !point) {
        REPORT_AT(p, E8506, text, "write a picture and where its middle is: `[at door 320 400]`");
        return;
    }
    const char *path = glossary_resolve(p, &wanted);
    if (path) buffer_format(&f->out->text, " at play::hotspot(%s, %s)", asset_code(p, path), point);
}

static void write_offer(Flow *f, Offer arm, const char *type, bool *is_timed) {
    Production *p = f->p;
    const Options *options = arm.line->options;
    Span origin = enter(f, arm.line);
    if (arm.line->text.size) {
        output_new_line(f->out, origin);
        write_text(p, f->out, arm.line->text, NULL, (Str){0});
        if (options->hotspot.data) write_hotspot(f, options->hotspot);
        write_guard(f, arm);
        buffer_format(&f->out->text, " => %s::%s,", type, arm.variant);
    }
    uint32_t ms;
    if (!options->after.data) return;
    if (*is_timed || !read_duration(options->after, true, &ms) || !ms) {
        REPORT_AT(p, E8506, options->after,
                  *is_timed ? "only one arm can be taken when the time is up"
                            : "write how long the player has: `[after 5s]`");
        return;
    }
    *is_timed = true;
    output_line(f->out, origin, "after play::ms(%u)", ms);
    write_guard(f, arm);
    buffer_format(&f->out->text, " => %s::%s,", type, arm.variant);
}

/* Saves know an arm by this name, so it comes from what is least likely to be reworded. */
static const char *name_arm(Flow *f, const Line *line, Map *taken) {
    const Options *options = line->options;
    Str name = options->id.data       ? options->id
               : options->target.size ? options->target
               : name_key(line->text) ? line->text
                                      : str_from(options->after.data ? "time_up" : "");
    return unique_identifier(f->p, taken, identifier_for(&f->p->arena, name));
}

static void write_outcome(Flow *f, Offer arm, const char *type, const char *id) {
    Span origin = enter(f, arm.line);
    output_line(f->out, origin, "%s::%s => {", type, arm.variant);
    if (arm.flag) output_line(f->out, origin, "%s = true;", arm.flag);
    write_nested(f, arm.line, str_format(&f->p->arena, "%s.%s.", id, arm.variant));
    enter(f, arm.line);
    if (arm.line->options->target.data)
        write_passage(f->p, f->out, f->scene, arm.line->options->target, true);
    output_line(f->out, (Span){0}, "}");
}

/* A choice is numbered within its own block, so that one added elsewhere does not rename it. */
static const char *next_choice_id(Flow *f, const char *path) {
    uint64_t key = hash_mix(hash_bytes(str_from(path)), (uintptr_t)f->scene);
    uint64_t number = map_get(&f->choice_counts, key) + 1;
    map_put(&f->choice_counts, key, number);
    return str_format(&f->p->arena, "%s%u", path, (unsigned)number);
}

static void write_choice(Flow *f, const Line *caption, const Line *first, const char *path) {
    Production *p = f->p;
    Output *out = f->out;
    Span origin = enter(f, caption ? caption : first);
    const char *id = next_choice_id(f, path);
    const char *type = unique_identifier(
        p, &f->choice_enums,
        identifier_for(&p->arena, str_from(str_format(&p->arena, "Choice %s", id))));
    LIST(Offer) arms = {0};
    Map taken = {0};
    output_line(out, origin, "enum %s { ", type);
    for (const Line *line = first; line; line = sibling(f, line, LINE_ARM)) {
        Offer arm = {line, .variant = name_arm(f, line, &taken)};
        buffer_format(&out->text, arms.count ? ", %s" : "%s", arm.variant);
        if (line->options->is_once) {
            arm.flag = unique_identifier(
                p, &p->script->identifiers,
                str_format(&p->arena, "chose_%s_%s", f->scene->identifier, arm.variant));
            output_line(&f->chosen, span_in(line->source, line->all),
                        "static mut %s: bool = false;", arm.flag);
        }
        LIST_PUSH(arms, arm);
    }
    output_add(out, " }");
    output_line(out, origin, "match choice! {");
    output_line(out, origin, "id = \"%s\", ", id);
    write_step_parts(f, caption && caption->text.size ? caption : NULL, origin, "text = ");
    if (caption && caption->text.size) output_add(out, ",");
    bool is_timed = false;
    LIST_EACH (arm, arms) write_offer(f, *arm, type, &is_timed);
    output_line(out, (Span){0}, "} {");
    LIST_EACH (arm, arms) write_outcome(f, *arm, type, id);
    output_line(out, (Span){0}, "}");
    map_free(&taken);
    LIST_FREE(arms);
}

static bool is_bare_arm(const Flow *f, const Line *arm) {
    return !arm->options->target.data && (arm + 1 == f->end || arm[1].indent <= arm->indent) &&
           !sibling(f, arm, LINE_ARM);
}

/* ink needs no indentation, so its writers may leave it out, and get a menu for each arm. */
static void check_lone_arm(Flow *f, const Line *arm) {
    if (!is_bare_arm(f, arm)) return;
    const Line *line = arm + 1;
    while (line < f->end && line->indent >= arm->indent && line->kind != LINE_SCENE &&
           line->kind != LINE_CAPTION && line->kind != LINE_ARM)
        line++;
    if (line == f->end || line->kind != LINE_ARM || line->indent != arm->indent) return;
    Diagnostic *diag = REPORT_AT(f->p, W8509, arm->all, "this arm is a choice all by itself");
    diag_note(diag, span_in(line->source, line->all), "this one begins another choice");
    diag_help(diag, "to make them one, indent the lines between; if not, put `?` above this one");
}

static void write_caption(Flow *f, const Line *line, const char *path) {
    if (f->next < f->end && f->next->kind == LINE_ARM) {
        write_choice(f, line, f->next, path);
        return;
    }
    Str rest = line->all;
    take(&rest, "?");
    if (first_character(rest) == ' ')
        diag_help(REPORT_AT(f->p, W8509, line->all, "no choice follows this caption"),
                  "put the arms below it, each beginning with `*`, or begin it with `\\`");
    write_say(f, &(Line){.text = line->all}, enter(f, line));
}

static void write_if(Flow *f, const Line *line, const char *path) {
    Production *p = f->p;
    while (line) {
        output_line(f->out, enter(f, line),
                    line->kind == LINE_IF     ? "if "
                    : line->kind == LINE_ELIF ? "} else if "
                                              : "} else");
        if (line->kind != LINE_ELSE) write_condition(p, f->out, line->text);
        output_add(f->out, " {");
        f->out->depth++;
        f->next = line + 1;
        if (!peek(f, line))
            diag_help(REPORT_AT(p, E8506, line->all, "no lines depend on this"),
                      "indent those that do, below it");
        Str subject = take_name(&(Str){line->text.data, line->text.size});
        write_nested(f, line,
                     str_format(&p->arena, "%s%s.", path, identifier_for(&p->arena, subject)));
        const Line *last = line;
        line = line->kind == LINE_ELSE ? NULL : sibling(f, last, LINE_ELIF);
        if (!line && last->kind != LINE_ELSE) line = sibling(f, last, LINE_ELSE);
        const Line *end = line ? NULL : sibling(f, last, LINE_END);
        /* Other script languages close a block so, and here it would end the game. */
        if (end && is_one_of(end->name, "end") && !end->text.size)
            diag_help(diag_report(p->diags, E8506, span_in(end->source, end->all),
                                  "this `@end` could be meant to close the `@if`"),
                      "the lines under an `@if` end where their indentation does; to end the game "
                      "here, write `@ending` or give the ending a name");
    }
    output_line(f->out, (Span){0}, "}");
}

static void write_jump(Flow *f, const Line *line, Span origin) {
    Str guard = line->options->guard;
    if (guard.data) {
        output_line(f->out, origin, "if ");
        write_condition(f->p, f->out, guard);
        output_add(f->out, " {");
        f->out->depth++;
    }
    if (line->options->target.size)
        write_passage(f->p, f->out, f->scene, line->options->target, line->kind == LINE_JUMP);
    else
        REPORT_AT(f->p, E8506, line->all, "the name of a scene must follow");
    if (guard.data) output_line(f->out, (Span){0}, "}");
}

static void write_line(Flow *f, const Line *line, const char *path) {
    Production *p = f->p;
    Span origin = enter(f, line);
    bool calls = line->kind == LINE_SET && find_any(line->text, "(").size;
    if (calls || line->kind == LINE_IF || (line->kind >= LINE_JUMP && line->kind <= LINE_EVENT))
        flush(f);
    switch (line->kind) {
    case LINE_TEXT: write_say(f, line, origin); break;
    case LINE_CAPTION: write_caption(f, line, path); break;
    case LINE_ARM:
        check_lone_arm(f, line);
        write_choice(f, NULL, line, path);
        break;
    case LINE_STAGING:
        /* `@ the station` and `■ 見出し` are prose. */
        if (line->is_doubtful && !find_command(p, line->name))
            write_say(f, &(Line){.text = line->all}, origin);
        else
            stage_command(p, &f->staging, line->name, line->text, (Str){0});
        break;
    case LINE_IF: write_if(f, line, path); break;
    case LINE_ELIF:
    case LINE_ELSE: REPORT_AT(p, E8506, line->all, "no `@if` lines up with this"); break;
    case LINE_SET:
    case LINE_UNSET:
    case LINE_ADD: write_assignment(p, f->out, line); break;
    case LINE_JUMP:
    case LINE_CALL: write_jump(f, line, origin); break;
    case LINE_RETURN: write_return(p, f->out, f->scene, origin); break;
    case LINE_END: write_ending(p, f->out, line->text, origin); break;
    case LINE_EVENT: write_event_call(p, f->out, line->text); break;
    case LINE_VOICE:
        if (f->voice) flush(f);
        f->voice = line;
        break;
    case LINE_UNLOCK:
        output_line(f->out, origin, "%s.write(true);",
                    role_path(p, role_find(p, ROLE_UNLOCK, line->text)));
        break;
    case LINE_REQUIRE:
        output_line(f->out, origin, "play::require(");
        write_condition(p, f->out, line->text);
        output_add(f->out, ");");
        break;
    default: break;
    }
}

/* `path` begins the ids of the block's choices. */
static void write_block(Flow *f, const Line *opener, const char *path) {
    for (const Line *line; (line = peek(f, opener)) != NULL;) {
        f->next++;
        write_line(f, line, path);
    }
    flush(f);
}

static void write_waiver(Flow *f, const Line *line) {
    Span origin = enter(f, line);
    Str reason = line->text;
    Str code = take_word(&reason);
    char *name = str_copy(&f->p->arena, str_from(identifier_for(&f->p->arena, code)));
    if (*name == 'w') *name = 'W';
    if (strcmp(name, "W8503") == 0 || strcmp(name, "W8509") == 0) {
        REPORT_AT(f->p, E8506, code, "%s cannot be waived; its own message says how to end it",
                  name);
        return;
    }
    output_line(f->out, origin, "#[allow(%s, ", name);
    output_string(f->out, trim(reason));
    output_add(f->out, ")]");
}

static void write_scene(Flow *f, const Line *heading) {
    Production *p = f->p;
    const Role *scene = f->scene = heading->scene;
    output_add(f->out, "\n");
    for (const Line *line = heading + 1; line < f->end && !line->scene; line++) {
        if (line->kind == LINE_ALLOW) write_waiver(f, line);
    }
    output_line(f->out, scene->span, "%s#[scene] pub pushdown fn %s()%s {",
                scene->is_entry ? "#[entry] " : "", scene->identifier, result_of(p, scene));
    map_free(&f->choice_enums);
    f->next = heading + 1;
    write_block(f, NULL, "");
    if (scene->yields) write_return(p, f->out, scene, (Span){0});
    output_line(f->out, (Span){0}, "}");
}

void write_screenplay(Production *p, Output *out) {
    const Script *script = p->script;
    if (script->module->parent) output_line(out, script->span, "use super::*;");
    output_line(out, script->span, "use std::screenplay as play;\n");
    write_variables(p, out);
    write_endings(p, out);
    Flow flow = {p, out, .staging.renders.depth = 1,
                 .end = script->lines.items + script->lines.count};
    LIST_EACH (line, script->lines) {
        if (line->scene) write_scene(&flow, line);
        if (!flow.scene && (line->kind == LINE_ALLOW || line->kind == LINE_ENTRY))
            diag_report(p->diags, E8506, span_in(line->source, line->all),
                        "this is about one scene, so it goes below a heading");
    }
    output_append(out, &flow.chosen);
    staging_finish(&flow.staging, out);
    output_free(&flow.chosen);
    map_free(&flow.choice_counts);
    map_free(&flow.choice_enums);
    map_free(&flow.speakers);
}

#include "lang/screenplay/production.h"

/* The checkers' advice is Kagari's. This is what a writer needs instead. */
static const Rewording WRITERS_TERMS[] = {
    {E5002, .message = "these scenes can lead round in a circle without showing anything",
     .help = "put a line or a choice on every way round; staging and pauses do not count"},
    {E5003, .message = "the player can reach this choice when none of its arms is offered",
     .help = "add an arm that has no `[if …]` or `[once]`, or jump past the choice in that case"},
    {E5005, .message = "this staging makes a new screen on every lap",
     .help = "its command must set things outright, not work from how they were"},
    {W5006, .help = "counters are easier to follow the narrower they are: declare those that this "
                    "depends on, as in `@var love = 0 (0..20)`"},
    {W5008, .message = "nothing leads to this scene",
     .help = "a scene does not run on into the next: reach it with `-> NAME` or `@call NAME`, on a "
             "line that can be reached"},
    {W5009, .message = "no playthrough reaches this line",
     .help = "a jump or an ending comes before it, or the conditions on the way never all hold"},
    {W5010, .help = "test it with `@if` or `[if …]`, show it with `{…}`, or check its spelling"},
    {W5011, .help = "a screenplay's staging carries over from line to line, so waive this with "
                    "`@allow W5011 REASON`"},
    {W5013, .message = "no ending can be reached from here",
     .help = "give the scenes that follow a way out, such as an arm that leads to `@end`"},
    {E2016, .message = "this could divide by zero",
     .help = "divide by a number, or by a counter declared like `@var shares = 1 (1..9)`"},
    {E1007, .help = "a waiver looks like `@allow W5009 cut from the demo`"},
};

Production *production_create(Names *names) {
    Production *p = NEW(Production);
    *p = (Production){.names = names, .diags = names->diags};
    return p;
}

static Script *add_script(Production *p, const Def *module, const char *file, Span span) {
    p->script = ARENA_NEW(&p->arena, Script);
    *p->script = (Script){module, file, .span = span};
    LIST_PUSH(p->scripts, p->script);
    return p->script;
}

Source *production_add_screenplay(Production *p, const Def *module, Source *source) {
    add_script(p, module, source->name, (Span){source->base, source->base});
    Output modules = {0};
    read_screenplay(p, source, &modules);
    return modules.text.size ? output_finish(&modules, source->name, p->diags) : NULL;
}

void production_add_events(Production *p, const Def *module, const char *file) {
    add_script(p, module, file, file_span(p, file))->is_sheet = true;
}

void production_prepare(Production *p) {
    add_kagari_roles(p);
    glossary_load(p);
    LIST_EACH (script, p->scripts) {
        p->script = *script;
        if (p->script->is_sheet) read_event_sheet(p);
    }
    settle_speech(p);
    declare_scenes(p);
    declare_variables(p);
    connect_scenes(p);
}

static Script *script_of(const Production *p, const Def *module) {
    LIST_EACH (script, p->scripts) {
        if ((*script)->module == module) return *script;
    }
    return NULL;
}

Source *production_expand(Production *p, const Def *module) {
    p->script = script_of(p, module);
    if (p->script->is_broken) return NULL;
    Output out = {0};
    output_link(&out, p->script->span);
    /* Ahead of the narrower ones, which win. */
    size_t general = p->script->is_sheet ? 0 : COUNT_OF(WRITERS_TERMS);
    for (size_t i = 0; i < general; i++) LIST_PUSH(out.rewordings, WRITERS_TERMS[i]);
    (p->script->is_sheet ? write_events : write_screenplay)(p, &out);
    for (size_t i = 0; i < general; i++)
        out.rewordings.items[i].extent.end = (uint32_t)out.text.size;
    if (!p->names->is_for_editor) LIST_FREE(p->script->lines);
    if (p->script == LIST_LAST(p->scripts) && !p->diags->error_count) glossary_report_idle_rows(p);
    return output_finish(&out, p->script->file, p->diags);
}

Source *production_expand_condition(Production *p, const Def *module, const char *name, Str text) {
    p->script = script_of(p, module);
    if (!p->script || p->script->is_sheet) return NULL;
    p->source = sources_add(p->diags->sources, name, text);
    if (!p->source) return NULL;
    Output out = {0};
    output_line(&out, span_of(p, p->source->text), "pushdown fn condition() -> bool { ");
    write_condition(p, &out, p->source->text);
    output_add(&out, " }");
    return output_finish(&out, name, p->diags);
}

StrList production_event_files(Production *p) {
    StrList files = {0};
    LIST_EACH (script, p->scripts) {
        if ((*script)->is_sheet) LIST_ADD(&p->arena, files, str_from((*script)->file));
    }
    return files;
}

static void free_script(Script *script) {
    Column *columns[] = {&script->times, &script->places, &script->people};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        map_free(&columns[i]->by_key);
        map_free(&columns[i]->taken);
    }
    LIST_FREE(script->lines);
    LIST_FREE(script->rows);
    map_free(&script->identifiers);
}

void production_destroy(Production *p) {
    if (!p) return;
    LIST_EACH (script, p->scripts) free_script(*script);
    Map *maps[] = {&p->animations,         &p->roles_by_key, &p->kagari_names, &p->terms_by_key,
                   &p->found_files,        &p->first_faces,  &p->placeholders, &p->people_by_key,
                   &p->person_identifiers, &p->entities,     &p->likenesses};
    for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
    LIST_FREE(p->scripts);
    LIST_FREE(p->roles);
    LIST_FREE(p->enums);
    LIST_FREE(p->passages);
    LIST_FREE(p->terms);
    LIST_FREE(p->people);
    arena_destroy(&p->arena);
    memory_free(p);
}

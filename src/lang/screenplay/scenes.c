/* Scenes and the ways between them. `@end` must leave every scene on the stack, so a scene that can
 * come to one returns an `Ending`, which its callers pass on. */
#include "lang/screenplay/production.h"

/* `Battle(3)` names the scene `Battle`. */
static Str without_arguments(Str target) {
    return last_character(target) == ')' ? trim(before(target, find_any(target, "("))) : target;
}

Role *find_target(Production *p, Str target) {
    Role *scene = role_find(p, ROLE_SCENE, target);
    return scene ? scene : role_find(p, ROLE_SCENE, without_arguments(target));
}

/* As in ink. */
static bool is_the_end(Production *p, Str target) {
    return is_one_of(target, "end") && !find_target(p, target);
}

static void declare_scene(Production *p, Line *line) {
    const Role *earlier = line->name.size ? role_find(p, ROLE_SCENE, line->name) : NULL;
    if (earlier && earlier->module == p->script->module)
        diag_note(
            REPORT_AT(p, E8507, line->name, "two scenes are named `%.*s`", STR_ARG(line->name)),
            earlier->span, "this is the first");
    line->scene = role_add(p, ROLE_SCENE, line->name, span_of(p, line->name));
}

/* Lines before the first heading are named last, so that they take no writer's name. */
static void declare_opening(Production *p, Line *line) {
    Str name = str_from(role_find(p, ROLE_SCENE, str_from("Main")) ? "Opening" : "Main");
    line->scene = role_add(p, ROLE_SCENE, name, span_of(p, line->all));
}

/* Unless the game says otherwise, it starts at the top of its first screenplay, or at `# Main`. */
static void choose_entry(Production *p) {
    bool has_entry = false;
    LIST_EACH (role, p->roles) has_entry |= (*role)->is_entry && (*role)->def;
    LIST_EACH (script, p->scripts) {
        p->script = *script;
        if (has_entry || !(*script)->lines.count) continue;
        const Line *first = (*script)->lines.items;
        while (!first->scene && first < &LIST_LAST((*script)->lines)) first++;
        Role *named = first->name.size ? role_find(p, ROLE_SCENE, str_from("Main")) : NULL;
        Role *entry = named && !named->def ? named : first->scene;
        if (entry) has_entry = entry->is_entry = true;
    }
    const Script *root = p->scripts.count ? p->scripts.items[0] : NULL;
    if (!has_entry && root && !root->module->parent && !p->diags->error_count)
        diag_report(p->diags, E8506, root->span, "this screenplay has no lines to play");
}

void declare_scenes(Production *p) {
    for (int is_opening = 0; is_opening < 2; is_opening++) {
        LIST_EACH (script, p->scripts) {
            p->script = *script;
            LIST_EACH (line, (*script)->lines) {
                p->source = line->source;
                if (line->kind != LINE_SCENE || is_opening != !line->name.size) continue;
                (is_opening ? declare_opening : declare_scene)(p, line);
            }
        }
    }
    choose_entry(p);
}

static void add_passage(Production *p, Role *from, Role *to, bool is_jump) {
    if (to && !to->def) LIST_PUSH(p->passages, (Passage){from, to, is_jump});
}

static void add_ending(Production *p, Role *scene, Str name) {
    scene->can_end = scene->yields = true;
    if (!p->ending_module) p->ending_module = p->script->module;
    if (name_key(name) && !is_one_of(name, "end") && !role_find(p, ROLE_ENDING, name))
        role_add(p, ROLE_ENDING, name, span_of(p, name));
}

static void find_passages(Production *p) {
    Role *scene = NULL;
    LIST_EACH (line, p->script->lines) {
        p->source = line->source;
        if (line->scene) scene = line->scene;
        Str target = line->options ? line->options->target : (Str){0};
        if (!scene) continue;
        if (line->kind == LINE_ENTRY) scene->is_entry = true;
        if (line->kind == LINE_END) add_ending(p, scene, line->text);
        if (target.data && is_the_end(p, target)) add_ending(p, scene, target);
        if (target.data) add_passage(p, scene, find_target(p, target), line->kind != LINE_CALL);
        Script *sheet = line->kind == LINE_EVENT ? find_event_sheet(p, line->text) : NULL;
        if (sheet) add_passage(p, scene, &sheet->run, false);
    }
    LIST_EACH (row, p->script->rows) {
        if (row->scene_cell.start)
            add_passage(p, &p->script->run, find_target(p, enter_cell(p, row->scene_cell)), false);
    }
}

static bool spread(Passage passage) {
    Role *from = passage.from;
    Role *to = passage.to;
    bool ends = to->can_end && !from->can_end;
    /* A jump's two ends have one result type. */
    bool joins = passage.is_jump && from->yields != to->yields;
    if (ends) from->can_end = from->yields = true;
    if (joins) from->yields = to->yields = true;
    return ends || joins;
}

void connect_scenes(Production *p) {
    LIST_EACH (script, p->scripts) {
        p->script = *script;
        find_passages(p);
    }
    /* Sweeping both ways settles a chain at once, whichever way it was written. */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = p->passages.count; i-- > 0;) has_changed |= spread(p->passages.items[i]);
        LIST_EACH (passage, p->passages) has_changed |= spread(*passage);
    }
}

static const char *ending_type(Production *p) {
    return path_to(p, p->ending_module, "Ending", true);
}

const char *result_of(Production *p, const Role *scene) {
    return scene->yields ? str_format(&p->arena, " -> %s", ending_type(p)) : "";
}

void write_return(Production *p, Output *out, const Role *scene, Span origin) {
    if (scene->yields)
        output_line(out, origin, "return %s::None;", ending_type(p));
    else
        output_line(out, origin, "return;");
}

void write_ending(Production *p, Output *out, Str name, Span origin) {
    const Role *ending = role_find(p, ROLE_ENDING, name);
    output_line(out, origin, "return %s::%s;", ending_type(p), ending ? ending->identifier : "End");
}

void write_endings(Production *p, Output *out) {
    if (p->ending_module != p->script->module) return;
    output_line(out, p->script->span, "pub enum Ending { None, End");
    LIST_EACH (role, p->roles) {
        if ((*role)->kind != ROLE_ENDING) continue;
        output_link(out, (*role)->span);
        buffer_format(&out->text, ", %s", (*role)->identifier);
    }
    output_add(out, " }");
}

void begin_call(Output *out, const Role *callee, Span origin) {
    output_line(out, origin, callee && callee->can_end ? "let reached = " : "");
}

void end_call(Production *p, Output *out, const Role *callee) {
    output_add(out, ";");
    if (callee && callee->can_end)
        output_line(out, (Span){0}, "if reached != %s::None { return reached; }", ending_type(p));
}

/* Whether a jump can leave the stack as it is: both ends must return the same. */
static bool can_replace(const Production *p, const Role *from, const Role *to) {
    if (!to) return false;
    if (!to->def) return true;
    const TypeExpr *result = to->def->item->type;
    if (!from->yields) return !result;
    /* A game's own `Ending` is another type. */
    return !kagari_has_enum(p, "Ending") && str_is(written_type(p, result), "Ending");
}

void write_passage(Production *p, Output *out, const Role *from, Str target, bool is_jump) {
    Span origin = span_of(p, target);
    if (!p->script->is_sheet && is_the_end(p, target)) {
        write_ending(p, out, target, origin);
        return;
    }
    Str name = role_find(p, ROLE_SCENE, target) ? target : without_arguments(target);
    /* A path, or a name that an import gives, is left to Kagari. */
    bool is_kagari =
        !role_find(p, ROLE_SCENE, name) && (find_any(name, ":").size || kagari_has_name(p, name));
    const Role *to = is_kagari ? NULL : role_require(p, ROLE_SCENE, name);
    Output call = {0};
    if (is_kagari && p->script->is_sheet)
        output_add(&call, begins(name, "crate::") ? "" : "super::");
    if (to) output_add(&call, role_path(p, to));
    Str arguments = trim((Str){name.data + name.size, target.size - name.size});
    bool has_arguments = arguments.size && !is_one_of(arguments, "()");
    bool is_valid = to || (is_kagari && write_expression(p, &call, name));
    if (has_arguments)
        is_valid &= write_expression(p, &call, arguments);
    else
        output_add(&call, "()");
    bool replaces = is_jump && can_replace(p, from, to);
    if (is_valid) {
        begin_call(out, replaces ? NULL : to, origin);
        output_add(out, replaces ? "play::goto(" : "");
        output_append(out, &call);
        output_link(out, origin);
        output_add(out, replaces ? ")" : "");
        end_call(p, out, replaces ? NULL : to);
    }
    if (is_jump && !(is_valid && replaces)) write_return(p, out, from, origin);
    output_free(&call);
}

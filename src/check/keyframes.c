/* W5011: the steps that a game can begin or branch at must not depend on the screen before. */
#include "check/states.h"

/* `render` is a function plus one, or 0. */
static void require_keyframe(Findings *findings, const Site *site, uint32_t render) {
    Runtime *runtime = findings->desc->runtime;
    Map *verdicts = &findings->keyframes;
    if (!map_get(verdicts, render))
        map_put(verdicts, render,
                render && render_is_keyframe(&runtime->stage, value_from_int(render - 1)) ? 1 : 2);
    if (map_get(verdicts, render) == 1) return;
    Buffer name = {0};
    Diagnostic *diag =
        diag_report(findings->desc->diags, W5011, site->span, "%s has no keyframe",
                    site->kind == SITE_CHOICE ? "this choice" : "this first step of an entry");
    if (render)
        diag_label(diag, "%s depends on the screen before it",
                   render_name(&runtime->vm->program, render - 1, &name));
    diag_help(diag, "give it a render that ignores its argument and starts from `Screen::empty()`");
    buffer_free(&name);
}

void check_visited_keyframes(const StateGraph *graph) {
    LIST_EACH (edge, graph->edges) {
        const Site *site = state_site(graph, edge->to);
        if (site->kind == SITE_CHOICE ||
            (graph->states.items[edge->from].site == NO_SITE && !site->passes))
            require_keyframe(graph->findings, site, graph->states.items[edge->to].render);
    }
}

/* A choice whose states were not all visited is judged by the renders that it names. */
void check_named_keyframes(Findings *findings, bool all_visited) {
    const Program *program = &findings->desc->runtime->vm->program;
    LIST_EACH (named, program->named_renders) {
        const Site *site = &program->sites.items[named->site];
        if (site->kind == SITE_CHOICE &&
            !(all_visited && findings->steps[named->site] == REACH_SOMETIMES))
            require_keyframe(findings, site, named->function + 1);
    }
    LIST_EACH (site, program->sites) {
        if (site->kind == SITE_CHOICE && site->render_span.start == site->span.start)
            require_keyframe(findings, site, 0);
    }
}

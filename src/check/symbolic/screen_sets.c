#include "check/symbolic/screen_sets.h"

#include "base/sort.h"
#include "check/states.h"

enum { SET_LIMIT = 256, LEAF_LIMIT = 4096, WORK_LIMIT = 400000000 };
enum { SET_INITIAL, SET_MANY }; /* The second stands for whatever the part can ever be. */

static ValueList set_values(const ScreenSets *s, uint32_t set, uint32_t part) {
    Str bytes = s->sets.strings.items[set];
    Part *described = &s->renders.parts.items[part];
    if (set == SET_INITIAL) return (ValueList){&described->initial, 1, 0};
    if (set == SET_MANY)
        return s->renders.model->variables.items[described->variable->number].domain;
    return (ValueList){(Value *)bytes.data, (uint32_t)(bytes.size / sizeof(Value)), 0};
}

typedef struct {
    uint32_t part, set;
} PartSet;

typedef LIST(PartSet) PartSets;

static PartSets screen_view(const ScreenSets *s, uint32_t screen) {
    Str bytes = s->screens.strings.items[screen];
    return (PartSets){(PartSet *)bytes.data, (uint32_t)(bytes.size / sizeof(PartSet)), 0};
}

static uint32_t set_of_part(PartSets screen, uint32_t part) {
    uint32_t low = 0;
    for (uint32_t high = screen.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (screen.items[middle].part < part)
            low = middle + 1;
        else
            high = middle;
    }
    return low < screen.count && screen.items[low].part == part ? screen.items[low].set
                                                                : SET_INITIAL;
}

static void add_parts(PartSets screen, IndexList *parts) {
    LIST_EACH (each, screen) LIST_PUSH(*parts, each->part);
}

/* Puts them in order, each once. */
static void sort_parts(IndexList *parts) {
    LIST_SORT(*parts, compare_u32);
    uint32_t kept = 0;
    LIST_EACH (part, *parts) {
        if (!kept || parts->items[kept - 1] != *part) parts->items[kept++] = *part;
    }
    parts->count = kept;
}

static Cast cast_of(ScreenSets *s, uint32_t screen) {
    if (map_get(&s->casts, screen)) return (Cast)map_get(&s->casts, screen);
    IndexList parts = {0};
    add_parts(screen_view(s, screen - 1), &parts);
    Cast cast = renders_cast(&s->renders, &parts);
    LIST_FREE(parts);
    map_put(&s->casts, screen, cast);
    return cast;
}

static Cast cast_before(ScreenSets *s, uint32_t step) {
    return cast_of(s, s->after[s->renders.model->nodes.items[step].previous]);
}

const Term *screen_sets_term(ScreenSets *sets, uint32_t step, uint32_t part) {
    return render_term(&sets->renders, sets->renders.model->nodes.items[step].term,
                       cast_before(sets, step), part);
}

void screen_sets_list_varied(const ScreenSets *sets, uint32_t node, Arena *arena,
                             IndexList *parts) {
    PartSets screen = screen_view(sets, sets->after[node] - 1);
    LIST_EACH (each, screen) {
        if (set_values(sets, each->set, each->part).count > 1) LIST_ADD(arena, *parts, each->part);
    }
}

ValueList screen_sets_values(const ScreenSets *sets, uint32_t node, uint32_t part) {
    return set_values(sets, set_of_part(screen_view(sets, sets->after[node] - 1), part), part);
}

static uint32_t intern_set(ScreenSets *s, const Value *values, uint32_t count, uint32_t part) {
    if (count == 1 && values[0] == s->renders.parts.items[part].initial) return 0;
    return interner_add(&s->sets, (Str){(const char *)values, count * sizeof(Value)});
}

static void add_set(PartSets *screen, uint32_t part, uint32_t set) {
    if (set != SET_INITIAL) LIST_PUSH(*screen, (PartSet){part, set});
}

static uint32_t intern_screen(ScreenSets *s, PartSets *screen) {
    s->work -= screen->count;
    uint32_t id = interner_add(&s->screens, (Str){screen->count ? (const char *)screen->items : "",
                                                  screen->count * sizeof(PartSet)});
    LIST_FREE(*screen);
    return id;
}

static void fail(ScreenSets *s, uint32_t node, const char *reason) {
    const Model *model = s->renders.model;
    while (node && model->nodes.items[node].kind != NODE_STEP)
        node = model->nodes.items[node].previous;
    const Program *program = &model->terms.vm->program;
    Span span = node ? program->sites.items[model->nodes.items[node].site].span
                     : program->functions.items[program->entries.items->function]->span;
    if (!s->has_failed)
        leave_undecided(s->prover->findings, span,
                        "whether every route shows the right screens, because %s", reason);
    s->has_failed = true;
}

static uint32_t unite(ScreenSets *s, uint32_t a, uint32_t b, uint32_t part) {
    if (a == b) return a;
    if (a == SET_MANY || b == SET_MANY) return SET_MANY;
    ValueList first = set_values(s, a, part);
    ValueList second = set_values(s, b, part);
    Value values[2 * SET_LIMIT];
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < first.count || j < second.count; count++) {
        values[count] = j == second.count || (i < first.count && first.items[i] < second.items[j])
                            ? first.items[i]
                            : second.items[j];
        i += i < first.count && first.items[i] == values[count];
        j += j < second.count && second.items[j] == values[count];
    }
    return count <= SET_LIMIT ? intern_set(s, values, count, part) : SET_MANY;
}

/* These two take and give a screen plus one, or 0 for none. */
static uint32_t join(ScreenSets *s, uint32_t a, uint32_t b) {
    if (!a || !b || a == b) return a ? a : b;
    uint64_t key = map_pair(MIN(a, b), MAX(a, b));
    if (map_get(&s->joined, key)) return (uint32_t)map_get(&s->joined, key);
    PartSets first = screen_view(s, a - 1), second = screen_view(s, b - 1), both = {0};
    for (uint32_t i = 0, j = 0; i < first.count || j < second.count;) {
        uint32_t part = MIN(i < first.count ? first.items[i].part : UINT32_MAX,
                            j < second.count ? second.items[j].part : UINT32_MAX);
        uint32_t one =
            i < first.count && first.items[i].part == part ? first.items[i++].set : SET_INITIAL;
        uint32_t other =
            j < second.count && second.items[j].part == part ? second.items[j++].set : SET_INITIAL;
        add_set(&both, part, unite(s, one, other, part));
    }
    uint32_t result = intern_screen(s, &both) + 1;
    map_put(&s->joined, key, result);
    return result;
}

typedef struct {
    uint32_t node, render, before;
    Known known;
    uint32_t leaves;
} Application;

/* Whether the reads settle the value that a part had. Those of an absent owner were blank; if they
 * kept their sets, everyone who has ever been on stage would stay in the cast. */
static bool is_known(const Renders *renders, const Known *known, uint32_t part, Value *value) {
    const Part *wanted = &renders->parts.items[part];
    LIST_EACH (each, known->reads) {
        ScreenPart read = renders->parts.items[each->part].address;
        *value = each->part == part ? each->value : wanted->blank;
        if (each->part == part || (read.key == PRESENCE && read.owner == wanted->address.owner &&
                                   !value_int(each->value)))
            return true;
    }
    return false;
}

static uint32_t apply_leaf(ScreenSets *s, const Application *a, const Effect *leaf) {
    Renders *renders = &s->renders;
    PartSets before = screen_view(s, a->before - 1), after = {0};
    /* Every other part has its initial value before and after. */
    IndexList parts = {0};
    add_parts(before, &parts);
    LIST_EACH (write, leaf->writes) LIST_PUSH(parts, write->part);
    LIST_EACH (part, renders->never_blank) LIST_PUSH(parts, *part);
    sort_parts(&parts);
    LIST_EACH (each, parts) {
        uint32_t part = *each;
        Value value;
        bool is_set = effect_writes(renders, leaf, part, &value) ||
                      is_known(renders, &a->known, part, &value);
        if (is_set)
            variable_admit(
                &renders->model->variables.items[renders->parts.items[part].variable->number],
                value);
        add_set(&after, part, is_set ? intern_set(s, &value, 1, part) : set_of_part(before, part));
    }
    s->work -= (int64_t)parts.count * leaf->writes.count / 16;
    LIST_FREE(parts);
    return intern_screen(s, &after) + 1;
}

/* Most likely it moves the part on at every lap of a loop, which a search around the step will
 * show. Either way it is then taken to do nothing, so that the rest is still checked. */
static void give_up_on_render(ScreenSets *s, const Application *a, uint32_t part) {
    Findings *findings = s->prover->findings;
    uint32_t errors = findings->desc->diags->error_count;
    Route route;
    if (ask_whether_reached(s->prover, a->node, &route) == VERDICT_POSSIBLE) {
        confirm_beyond(findings, &route);
        route_free(&route);
    }
    if (findings->desc->diags->error_count == errors) {
        const Model *model = s->renders.model;
        Buffer name = {0};
        screen_name_part(s->renders.stage, s->renders.parts.items[part].address, &name);
        leave_undecided(
            findings, model->terms.vm->program.sites.items[model->nodes.items[a->node].site].span,
            "what this render makes of %s, which may have over %d values", name.data, SET_LIMIT);
        buffer_free(&name);
    }
    LIST_ADD(&s->renders.arena, s->ignored, a->render);
    s->must_restart = true;
}

static uint32_t apply_effect(ScreenSets *s, Application *a, Effect *effect) {
    if (effect->kind == EFFECT_OPAQUE)
        fail(s, a->node, "this render compares whole screens, or removes the background");
    if (a->leaves > LEAF_LIMIT || a->known.reads.count > SET_LIMIT)
        fail(s, a->node, "this render reads too many parts of the screen");
    if (s->has_failed || s->must_restart || effect->kind == EFFECT_IMPOSSIBLE) return 0;
    if (effect->kind == EFFECT_LISTS) {
        a->known.cast = cast_of(s, a->before);
        uint32_t after =
            apply_effect(s, a, effect_listing(&s->renders, a->render, effect, &a->known));
        a->known.cast = 0;
        return after;
    }
    if (effect->kind != EFFECT_READS) {
        a->leaves++;
        return apply_leaf(s, a, effect);
    }
    uint32_t result = 0;
    uint32_t set = set_of_part(screen_view(s, a->before - 1), effect->part);
    if (set == SET_MANY) {
        give_up_on_render(s, a, effect->part);
        return 0;
    }
    for (uint32_t i = 0; i < set_values(s, set, effect->part).count; i++) {
        LIST_PUSH(a->known.reads,
                  (PartValue){effect->part, set_values(s, set, effect->part).items[i]});
        result = join(s, result,
                      apply_effect(s, a, effect_case(&s->renders, a->render, effect, &a->known)));
        a->known.reads.count--;
    }
    return result;
}

static uint32_t apply_step(ScreenSets *s, uint32_t node, uint32_t before) {
    Model *model = s->renders.model;
    const Term *render = model->nodes.items[node].term;
    if (!before || render == model->terms.falsehood) return before;
    uint64_t key = map_pair(render->id, before);
    if (map_get(&s->rendered, key)) return (uint32_t)map_get(&s->rendered, key);
    const ValueList *options = term_values(model, render);
    if (!options) fail(s, node, "this step has too many renders to choose from");
    uint32_t after = 0;
    for (uint32_t i = 0; options && i < options->count; i++) {
        Value option = options->items[i];
        Application a = {
            .node = node, .render = (uint32_t)value_int(value_field(option, 0)), .before = before};
        after = join(s, after,
                     value_count(option) ? apply_effect(s, &a, render_effect(&s->renders, a.render))
                                         : before);
        LIST_FREE(a.known.reads);
    }
    if (after) map_put(&s->rendered, key, after);
    return after;
}

/* Goes round each loop until its head is settled before going on. */
static void spread(ScreenSets *s) {
    const Model *model = s->renders.model;
    s->after[0] = 1;
    for (uint32_t at = 1; at < model->nodes.count && !s->has_failed && !s->must_restart;) {
        const Node *node = &model->nodes.items[at];
        uint32_t screen = node->kind == NODE_JOIN ? s->after[at] : s->after[node->previous];
        for (uint32_t i = 0; node->kind == NODE_JOIN && i < node->sources.count; i++)
            screen = join(s, screen, s->after[node->sources.items[i]]);
        s->after[at] = node->kind == NODE_STEP ? apply_step(s, at, screen) : screen;
        if (--s->work < 0) fail(s, at, "that takes too long");
        uint32_t head = model->places[at].successor_count ? successors_of(model, at)[0] : NO_NODE;
        at = head <= at && join(s, s->after[head], s->after[at]) != s->after[head] ? head : at + 1;
    }
}

/* A part that is first met late was not kept by the keyframes before, which is right only where
 * blank and initial agree: everywhere but on the background. */
static void meet_the_background(ScreenSets *s) {
    static const PropertyKey keys[] = {PRESENCE, PROPERTY_PLANE << 8, PROPERTY_OPACITY << 8};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        renders_find_part(&s->renders, (ScreenPart){BACKGROUND_ID, keys[i]});
    renders_find_part(&s->renders, (ScreenPart){WHOLE_SCREEN, PRESENCE});
}

static IndexList *find_written(ScreenSets *s, uint32_t step) {
    Renders *renders = &s->renders;
    IndexList suspects = {0}, *parts = ARENA_NEW(&renders->arena, IndexList);
    render_list_writes(renders, renders->model->nodes.items[step].term, cast_before(s, step),
                       &suspects);
    sort_parts(&suspects);
    LIST_EACH (part, suspects) {
        if (screen_sets_term(s, step, *part) != renders->parts.items[*part].variable)
            LIST_ADD(&renders->arena, *parts, *part);
    }
    LIST_FREE(suspects);
    return parts;
}

static void list_writers(ScreenSets *s) {
    Renders *renders = &s->renders;
    const Model *model = renders->model;
    Map written = {0};
    for (uint32_t at = 0; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        if (node->kind != NODE_STEP || node->term == model->terms.falsehood || !s->after[at])
            continue;
        uint64_t key = map_pair(node->term->id, cast_before(s, at));
        if (!map_get(&written, key)) map_put_pointer(&written, key, find_written(s, at));
        const IndexList *parts = map_get_pointer(&written, key);
        LIST_EACH (part, *parts) LIST_ADD(&renders->arena, renders->parts.items[*part].writers, at);
    }
    map_free(&written);
}

/* True if what it has learnt may change what came before. */
static bool spread_afresh(ScreenSets *s) {
    static Effect nothing = {.kind = EFFECT_WRITES};
    map_free(&s->renders.effects);
    map_free(&s->rendered);
    LIST_EACH (render, s->ignored) map_put_pointer(&s->renders.effects, *render, &nothing);
    memset(s->after, 0, s->renders.model->nodes.count * sizeof *s->after);
    s->must_restart = false;
    spread(s);
    return s->must_restart;
}

bool screen_sets_find(ScreenSets *sets, Prover *prover) {
    Model *model = &prover->model;
    *sets =
        (ScreenSets){.renders = {.model = model, .stage = &prover->findings->desc->runtime->stage},
                     .prover = prover,
                     .after = NEW_ARRAY(uint32_t, model->nodes.count),
                     .work = WORK_LIMIT};
    interner_add(&sets->sets, str_from(""));
    interner_add(&sets->sets, str_from("many"));
    interner_add(&sets->screens, str_from(""));
    meet_the_background(sets);
    while (spread_afresh(sets) && !sets->has_failed) continue;
    if (!sets->has_failed) list_writers(sets);
    return !sets->has_failed;
}

void screen_sets_destroy(ScreenSets *sets) {
    renders_destroy(&sets->renders);
    interner_free(&sets->sets);
    interner_free(&sets->screens);
    map_free(&sets->rendered);
    map_free(&sets->joined);
    map_free(&sets->casts);
    memory_free(sets->after);
}

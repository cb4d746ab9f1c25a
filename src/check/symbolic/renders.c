#include "check/symbolic/renders.h"

uint32_t renders_find_part(Renders *renders, ScreenPart address) {
    uint64_t key = hash_mix((uint64_t)address.owner, 0) ^ address.key;
    if (map_get(&renders->by_address, key)) return (uint32_t)map_get(&renders->by_address, key) - 1;
    Model *model = renders->model;
    const Stage *stage = renders->stage;
    Value initial = value_intern(&model->terms, screen_part_value(stage, stage->empty, address));
    Value blank = value_intern(&model->terms, screen_part_value(stage, VALUE_NONE, address));
    const Term *variable = model_add_variable(model, MENTIONS_LOCAL, initial);
    LIST_LAST(model->variables).has_domain = true;
    variable_admit(&LIST_LAST(model->variables), initial);
    LIST_PUSH(renders->parts, (Part){address, variable, initial, blank, {0}});
    map_put(&renders->by_address, key, renders->parts.count);
    map_put(&renders->by_variable, variable->number, renders->parts.count);
    return renders->parts.count - 1;
}

static void note_read(void *context, Value screen, ScreenPart part) {
    Renders *renders = context;
    if (part.key != EVERY_ENTITY) {
        if (!screen_has_touched(screen, part))
            LIST_PUSH(renders->reads, renders_find_part(renders, part));
        return;
    }
    renders->lists_entities = true;
    for (uint32_t i = 0; i < renders->parts.count; i++) {
        ScreenPart address = renders->parts.items[i].address;
        if (address.key != PRESENCE || address.owner == WHOLE_SCREEN) continue;
        note_read(renders, screen, address);
        note_read(renders, screen, (ScreenPart){address.owner, property_key(PROPERTY_PLANE, 0)});
    }
}

static void add_write(Renders *renders, Effect *effect, Value screen, ScreenPart address) {
    Value value =
        value_intern(&renders->model->terms, screen_part_value(renders->stage, screen, address));
    LIST_ADD(&renders->arena, effect->writes,
             (PartValue){renders_find_part(renders, address), value});
}

static void describe_result(Renders *renders, Effect *effect, Value screen) {
    Value touched = value_field(screen, SCREEN_TOUCHED);
    effect->kind = EFFECT_WRITES;
    effect->is_keyframe = !value_is_some(touched);
    for (uint32_t i = 0; effect->is_keyframe && i < value_count(screen_owners(screen)); i++) {
        Value owner = value_field(screen_owners(screen), i);
        add_write(renders, effect, screen, (ScreenPart){owner_id(owner), PRESENCE});
        for (uint32_t k = 0; k < owner_property_count(owner); k++)
            add_write(renders, effect, screen,
                      (ScreenPart){owner_id(owner), owner_key_at(owner, k)});
    }
    for (uint32_t i = 0; i < value_count(touched); i += 2) {
        ScreenPart address = {value_int(value_field(touched, i)),
                              (PropertyKey)value_int(value_field(touched, i + 1))};
        add_write(renders, effect, screen, address);
        if (address.key != PRESENCE ||
            value_is_some(owners_find(screen_owners(screen), address.owner)))
            continue;
        LIST_ADD(&renders->arena, effect->removed, address.owner);
    }
    /* It alone comes back with values other than the blank ones. */
    if (!value_is_some(owners_find(screen_owners(screen), BACKGROUND_ID)))
        effect->kind = EFFECT_OPAQUE;
}

/* A screen with the known values. False if they contradict each other. */
static bool build_screen(Renders *renders, const PartValues *known, Value *screen) {
    *screen = renders->stage->empty;
    LIST_EACH (each, *known) {
        const Part *part = &renders->parts.items[each->part];
        if (each->value != part->initial)
            *screen = screen_with_part(renders->stage, *screen, part->address, each->value);
    }
    LIST_EACH (each, *known) {
        if (!value_equal(screen_part_value(renders->stage, *screen,
                                           renders->parts.items[each->part].address),
                         each->value))
            return false;
    }
    return true;
}

static Effect *observe(Renders *renders, uint32_t render, const PartValues *known) {
    Stage *stage = renders->stage;
    Effect *effect = ARENA_NEW(&renders->arena, Effect);
    Value screen;
    Value result;
    effect->kind = EFFECT_IMPOSSIBLE;
    if (!build_screen(renders, known, &screen)) return effect;
    renders->reads.count = 0;
    stage->on_read = note_read;
    stage->watcher = renders;
    bool succeeded = vm_call(stage->vm, value_from_int(render),
                             &(Value){screen_watched(stage, screen)}, 1, &result);
    LIST_EACH (read, renders->reads) {
        bool is_known = false;
        LIST_EACH (each, *known) is_known |= each->part == *read;
        if (is_known) continue;
        *effect = (Effect){.kind = EFFECT_READS, .part = *read};
        return effect;
    }
    if (succeeded) describe_result(renders, effect, result);
    /* Comparing whole screens fails only on one that is watched. */
    else
        effect->kind = stage->vm->fault.code == E4014 ? EFFECT_OPAQUE : EFFECT_FAILS;
    return effect;
}

Effect *render_effect(Renders *renders, uint32_t render) {
    if (!map_get(&renders->effects, render))
        map_put_pointer(&renders->effects, render, observe(renders, render, &(PartValues){0}));
    return map_get_pointer(&renders->effects, render);
}

Effect *effect_case(Renders *renders, uint32_t render, Effect *effect, const PartValues *known) {
    LIST_EACH (each, effect->cases) {
        if (each->value == LIST_LAST(*known).value) return each->effect;
    }
    LIST_ADD(&renders->arena, effect->cases,
             (EffectCase){LIST_LAST(*known).value, observe(renders, render, known)});
    return LIST_LAST(effect->cases).effect;
}

bool effect_writes(const Renders *renders, const Effect *leaf, uint32_t part, Value *value) {
    LIST_EACH (write, leaf->writes) {
        *value = write->value;
        if (write->part == part) return true;
    }
    *value = renders->parts.items[part].blank;
    LIST_EACH (owner, leaf->removed) {
        if (*owner == renders->parts.items[part].address.owner) return true;
    }
    return leaf->is_keyframe;
}

/* The cases that were explored are all that can occur, so the first of them needs no test. */
static const Term *add_case(Terms *terms, const Term *so_far, const Term *subject, Value value,
                            const Term *result) {
    if (!result || !so_far || result == so_far) return so_far ? so_far : result;
    return term_if(terms, term_equals(terms, subject, value), result, so_far);
}

/* `effect` may be NULL, for no render. NULL if it cannot happen. */
static const Term *effect_term(Renders *renders, const Effect *effect, uint32_t part) {
    Terms *terms = &renders->model->terms;
    Value value;
    if (effect && effect->kind == EFFECT_IMPOSSIBLE) return NULL;
    if (effect && effect->kind == EFFECT_READS) {
        const Term *term = NULL;
        LIST_EACH (each, effect->cases)
            term = add_case(terms, term, renders->parts.items[effect->part].variable, each->value,
                            effect_term(renders, each->effect, part));
        return term;
    }
    if (part == RENDER_FAILS)
        return effect && effect->kind == EFFECT_FAILS ? terms->truth : terms->falsehood;
    return effect && effect_writes(renders, effect, part, &value)
               ? term_constant(terms, value)
               : renders->parts.items[part].variable;
}

const Term *render_term(Renders *renders, const Term *render, uint32_t part) {
    const Term *term = NULL;
    const ValueList *options = term_values(renders->model, render);
    for (uint32_t i = 0; options && i < options->count; i++) {
        Value option = options->items[i];
        const Effect *effect =
            value_count(option)
                ? map_get_pointer(&renders->effects, (uint64_t)value_int(value_field(option, 0)))
                : NULL;
        if (option != renders->model->terms.fault)
            term = add_case(&renders->model->terms, term, render, option,
                            effect_term(renders, effect, part));
    }
    return term ? term : effect_term(renders, NULL, part);
}

void renders_destroy(Renders *renders) {
    renders->stage->on_read = NULL;
    LIST_FREE(renders->parts);
    LIST_FREE(renders->reads);
    map_free(&renders->by_address);
    map_free(&renders->by_variable);
    map_free(&renders->effects);
    arena_destroy(&renders->arena);
}

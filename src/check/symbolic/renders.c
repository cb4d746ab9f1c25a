#include "check/symbolic/renders.h"

/* Among a render's reads: it lists entities, and the cast is not known. */
enum { READS_CAST = UINT32_MAX };

uint32_t renders_find_part(Renders *renders, ScreenPart address) {
    uint64_t key = hash_mix((uint64_t)address.owner, 0) ^ address.key;
    if (map_get(&renders->by_address, key)) return (uint32_t)map_get(&renders->by_address, key) - 1;
    Model *model = renders->model;
    const Stage *stage = renders->stage;
    Value initial = value_intern(&model->terms, screen_part_value(stage, stage->empty, address));
    Value blank = value_intern(&model->terms, screen_part_value(stage, VALUE_NONE, address));
    const Term *variable = model_add_variable(model, MENTIONS_LOCAL, initial);
    LIST_LAST(model->variables).has_domain = LIST_LAST(model->variables).has_numbering = true;
    variable_admit(&LIST_LAST(model->variables), initial);
    uint64_t owner = hash_mix((uint64_t)address.owner, 0);
    if (blank != initial) LIST_PUSH(renders->never_blank, renders->parts.count);
    LIST_PUSH(renders->parts, (Part){address, variable, initial, blank,
                                     .sibling = (uint32_t)map_get(&renders->by_owner, owner)});
    map_put(&renders->by_owner, owner, renders->parts.count);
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
    if (!renders->cast) {
        LIST_PUSH(renders->reads, READS_CAST);
        return;
    }
    Str owners = renders->casts.strings.items[renders->cast - 1];
    for (size_t at = 0; at < owners.size; at += sizeof(OwnerId)) {
        OwnerId owner;
        memcpy(&owner, owners.data + at, sizeof owner);
        note_read(renders, screen, (ScreenPart){owner, PRESENCE});
        note_read(renders, screen, (ScreenPart){owner, property_key(PROPERTY_PLANE, 0)});
    }
}

Cast renders_cast(Renders *renders, const IndexList *parts) {
    LIST(OwnerId) owners = {0};
    LIST_EACH (part, *parts) {
        OwnerId owner = renders->parts.items[*part].address.owner;
        /* No list of entities has a walker in it, and each owner here doubles a render's cases. */
        bool is_new = owner != WHOLE_SCREEN && owner < FIRST_WALKER;
        LIST_EACH (each, owners) is_new &= *each != owner;
        if (is_new) LIST_PUSH(owners, owner);
    }
    Str bytes = {owners.count ? (const char *)owners.items : "", owners.count * sizeof(OwnerId)};
    Cast cast = interner_add(&renders->casts, bytes) + 1;
    LIST_FREE(owners);
    return cast;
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

/* A part that is not known has its initial value in a run, but for the presence of an owner that
 * has been given a property. */
static bool is_implied(const Renders *renders, const Known *known, uint32_t part) {
    ScreenPart address = renders->parts.items[part].address;
    LIST_EACH (each, known->reads) {
        const Part *other = &renders->parts.items[each->part];
        if (address.key == PRESENCE && other->address.owner == address.owner &&
            each->value != other->initial)
            return true;
    }
    return false;
}

/* Makes `effect` the first of the run's reads that is not known, with the others behind it. Most
 * turn out as they did in this run, which saves running it again for each. False if there are none.
 */
static bool describe_reads(Renders *renders, Effect *effect, const Known *known) {
    Effect *last = NULL;
    LIST_EACH (read, renders->reads) {
        bool is_known = false;
        LIST_EACH (each, known->reads) is_known |= each->part == *read;
        for (const Effect *each = effect; last && each; each = each->if_initial)
            is_known |= each->part == *read;
        if (is_known) continue;
        last = last ? (last->if_initial = ARENA_NEW(&renders->arena, Effect)) : effect;
        *last = (Effect){.kind = *read == READS_CAST ? EFFECT_LISTS : EFFECT_READS, .part = *read};
        if (*read == READS_CAST || is_implied(renders, known, *read)) break;
    }
    return last != NULL;
}

static Effect *observe(Renders *renders, uint32_t render, const Known *known) {
    Stage *stage = renders->stage;
    Effect *effect = ARENA_NEW(&renders->arena, Effect);
    Value screen;
    Value result;
    effect->kind = EFFECT_IMPOSSIBLE;
    if (!build_screen(renders, &known->reads, &screen)) return effect;
    renders->reads.count = 0;
    renders->cast = known->cast;
    stage->on_read = note_read;
    stage->watcher = renders;
    bool succeeded = vm_call(stage->vm, value_from_int(render),
                             &(Value){screen_watched(stage, screen)}, 1, &result);
    if (describe_reads(renders, effect, known)) return effect;
    if (succeeded) {
        describe_result(renders, effect, result);
    } else {
        effect->fault = stage->vm->fault.code;
        /* Comparing whole screens fails only on one that is watched. */
        effect->kind = effect->fault == E4014 ? EFFECT_OPAQUE : EFFECT_FAILS;
    }
    return effect;
}

Effect *render_effect(Renders *renders, uint32_t render) {
    if (!map_get(&renders->effects, render))
        map_put_pointer(&renders->effects, render, observe(renders, render, &(Known){0}));
    return map_get_pointer(&renders->effects, render);
}

Effect *effect_case(Renders *renders, uint32_t render, Effect *effect, const Known *known) {
    Value value = LIST_LAST(known->reads).value;
    LIST_EACH (each, effect->cases) {
        if (each->value == value) return each->effect;
    }
    bool is_foreseen = effect->if_initial && value == renders->parts.items[effect->part].initial;
    Effect *next = is_foreseen ? effect->if_initial : observe(renders, render, known);
    LIST_ADD(&renders->arena, effect->cases, (EffectCase){value, next});
    return LIST_LAST(effect->cases).effect;
}

static uint64_t listing_key(const Effect *effect, Cast cast) {
    return hash_mix(hash_mix(0, (uintptr_t)effect), cast);
}

/* NULL if no screen with that cast comes there. */
static Effect *find_listing(const Renders *renders, const Effect *effect, Cast cast) {
    return map_get_pointer(&renders->listings, listing_key(effect, cast));
}

Effect *effect_listing(Renders *renders, uint32_t render, const Effect *effect,
                       const Known *known) {
    if (!find_listing(renders, effect, known->cast))
        map_put_pointer(&renders->listings, listing_key(effect, known->cast),
                        observe(renders, render, known));
    return find_listing(renders, effect, known->cast);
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
static const Term *effect_term(Renders *renders, const Effect *effect, Cast cast, uint32_t part) {
    Terms *terms = &renders->model->terms;
    Value value;
    if (effect && effect->kind == EFFECT_IMPOSSIBLE) return NULL;
    if (effect && effect->kind == EFFECT_LISTS) {
        const Effect *listing = find_listing(renders, effect, cast);
        return listing ? effect_term(renders, listing, cast, part) : NULL;
    }
    if (effect && effect->kind == EFFECT_READS) {
        const Term *term = NULL;
        LIST_EACH (each, effect->cases)
            term = add_case(terms, term, renders->parts.items[effect->part].variable, each->value,
                            effect_term(renders, each->effect, cast, part));
        return term;
    }
    if (part == RENDER_FAILS)
        return effect && effect->fault ? term_constant(terms, value_from_int(effect->fault))
                                       : terms->falsehood;
    return effect && effect_writes(renders, effect, part, &value)
               ? term_constant(terms, value)
               : renders->parts.items[part].variable;
}

/* Of an `Option` of a render. NULL for `None`, and for one that has not been run. */
static const Effect *option_effect(const Renders *renders, Value option) {
    return value_count(option)
               ? map_get_pointer(&renders->effects, (uint64_t)value_int(value_field(option, 0)))
               : NULL;
}

const Term *render_term(Renders *renders, const Term *render, Cast cast, uint32_t part) {
    const Term *term = NULL;
    const ValueList *options = term_values(renders->model, render);
    for (uint32_t i = 0; options && i < options->count; i++) {
        Value option = options->items[i];
        if (option != renders->model->terms.fault)
            term = add_case(&renders->model->terms, term, render, option,
                            effect_term(renders, option_effect(renders, option), cast, part));
    }
    return term ? term : effect_term(renders, NULL, cast, part);
}

static void list_writes(const Renders *renders, const Effect *effect, Cast cast, IndexList *parts) {
    if (!effect) return;
    if (effect->kind == EFFECT_LISTS)
        list_writes(renders, find_listing(renders, effect, cast), cast, parts);
    LIST_EACH (write, effect->writes) LIST_PUSH(*parts, write->part);
    LIST_EACH (owner, effect->removed) {
        for (uint64_t next = map_get(&renders->by_owner, hash_mix((uint64_t)*owner, 0)); next;
             next = renders->parts.items[next - 1].sibling)
            LIST_PUSH(*parts, (uint32_t)next - 1);
    }
    for (uint32_t part = 0; effect->is_keyframe && part < renders->parts.count; part++)
        LIST_PUSH(*parts, part);
    LIST_EACH (each, effect->cases) list_writes(renders, each->effect, cast, parts);
}

void render_list_writes(Renders *renders, const Term *render, Cast cast, IndexList *parts) {
    const ValueList *options = term_values(renders->model, render);
    for (uint32_t i = 0; options && i < options->count; i++)
        list_writes(renders, option_effect(renders, options->items[i]), cast, parts);
}

void renders_destroy(Renders *renders) {
    renders->stage->on_read = NULL;
    LIST_FREE(renders->parts);
    LIST_FREE(renders->reads);
    map_free(&renders->by_address);
    map_free(&renders->by_variable);
    map_free(&renders->by_owner);
    LIST_FREE(renders->never_blank);
    interner_free(&renders->casts);
    map_free(&renders->effects);
    map_free(&renders->listings);
    arena_destroy(&renders->arena);
}

/* Reads, names and lists the effects of a screen. */
#include "stage/effects.h"

#include "base/file.h"
#include "shader/arguments.h"
#include "stage/timeline_parts.h"
#include "vm/number.h"

ShaderRole property_role(Property property) {
    switch (property) {
    case PROPERTY_FILTER: return ROLE_COLOR;
    case PROPERTY_MIX: return ROLE_MIX;
    case PROPERTY_MASK: return ROLE_MASK;
    case PROPERTY_LOCAL_MOTION: return ROLE_LOCAL_MOTION;
    default: return ROLE_TEXTURE;
    }
}

Value transition_mask(Value transition) {
    Value kind = value_field(transition, TRANSITION_KIND), mask = value_field(kind, 0);
    bool is_run = value_tag(kind) == FRAME_MASKED && !value_is_some(value_field(mask, MASK_CARRY));
    return is_run ? value_field(mask, 0) : VALUE_NONE;
}

FrameEffect *effect_between(const Stage *stage, ShaderRole role, Value from, Value to,
                            double progress, Arena *arena) {
    Value shader = value_field(to, EFFECT_SHADER);
    if (from != to && !value_equal(value_field(from, EFFECT_SHADER), shader)) from = to;
    FrameEffect *effect = ARENA_NEW(arena, FrameEffect);
    *effect = (FrameEffect){
        .program = &stage->vm->program,
        .role = role,
        .path = effect_path(to),
        .arguments = arguments_pack(arena, value_field(shader, SHADER_LAYOUT),
                                    (uint32_t)value_int(value_field(shader, SHADER_ARGS_SIZE)),
                                    value_field(from, EFFECT_ARGUMENTS),
                                    value_field(to, EFFECT_ARGUMENTS), progress),
    };
    return effect;
}

/* One of std's goes by the name of its function, and a game's by its file. */
static void add_effect(Value effect, Buffer *out) {
    Str path = effect_path(effect);
    if (shader_is_std(path)) {
        const char *name = path_name(path.data);
        path = (Str){name, strcspn(name, ".")};
    }
    buffer_format(out, "%.*s(", STR_ARG(path));
    arguments_describe(value_field(value_field(effect, EFFECT_SHADER), SHADER_LAYOUT),
                       value_field(effect, EFFECT_ARGUMENTS), out);
    buffer_add_char(out, ')');
}

static void add_behavior(Value behavior, Buffer *out) {
    double after = duration_ms(value_field(behavior, 0));
    if (value_tag(behavior) == BEHAVIOR_STALL)
        buffer_add(out, str_from(", stalling"));
    else
        buffer_format(out, ", repeating every %.0f ms", duration_ms(value_field(behavior, 1)));
    if (after > 0) buffer_format(out, " after %.0f ms", after);
}

void effect_describe(Property property, Value value, Buffer *out) {
    Value holder = value_field(value, 0);
    add_effect(held_effect(value), out);
    if (property == PROPERTY_LOCAL_MOTION)
        add_behavior(value_field(holder, LOCAL_MOTION_BEHAVIOR), out);
    if (!property_holds_paint(property, value)) return;
    Numbers size = property_numbers(PROPERTY_FILL_SIZE, value_field(holder, PAINT_SIZE));
    buffer_format(out, " at %.0f by %.0f", size.at[0], size.at[1]);
    if (!value_is_some(paint_mask(value))) return;
    buffer_add(out, str_from(", masked by "));
    add_effect(paint_mask(value), out);
}

typedef struct {
    const Stage *stage;
    EffectVisitor *visit;
    void *context;
    Arena arena;
} Tour;

static void visit_effect(Tour *tour, ShaderRole role, Value effect) {
    if (!value_is_some(effect)) return;
    tour->visit(tour->context, effect_between(tour->stage, role, effect, effect, 1, &tour->arena));
    arena_reset(&tour->arena);
}

static void visit_value(Tour *tour, Property property, Value value) {
    if (!property_holds_effect(property, value)) return;
    visit_effect(tour, property_role(property), held_effect(value));
    if (property_holds_paint(property, value)) visit_effect(tour, ROLE_MASK, paint_mask(value));
}

void screen_visit_effects(const Stage *stage, Value screen, EffectVisitor *visit, void *context) {
    Tour tour = {.stage = stage, .visit = visit, .context = context};
    Value owners = screen_owners(screen), cues = screen_cues(screen);
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        for (uint32_t j = 0; j < owner_property_count(owner); j++)
            visit_value(&tour, key_property(owner_key_at(owner, j)), owner_value_at(owner, j));
    }
    for (uint32_t i = 0; i < value_count(cues); i++) {
        Value cue = value_field(cues, i), how = value_field(cue, 3);
        if (value_tag(cue) != CUE_CHANGE) continue;
        Property property = key_property((PropertyKey)value_int(value_field(cue, 1)));
        visit_value(&tour, property, value_field(cue, 2));
        if (property_is_layer(property)) visit_effect(&tour, ROLE_MASK, transition_mask(how));
        if (property == PROPERTY_POSITION)
            visit_effect(&tour, ROLE_TRANSITIONAL_MOTION, value_field(how, TRAVEL_EFFECT));
    }
    arena_destroy(&tour.arena);
}

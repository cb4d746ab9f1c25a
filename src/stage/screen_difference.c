/* How two logical screens differ, in an author's words. */
#include "base/ascii.h"
#include "stage/effects.h"
#include "stage/screen_sprite.h"
#include "vm/text.h"

#define PROPERTY_WORDS(name, words) words,
static const char *const PROPERTY_NAMES[] = {PROPERTIES(PROPERTY_WORDS)};

/* A value's numbers and file names, in order. */
static void add_leaves(Value value, bool *is_first, int depth, Buffer *out) {
    for (uint32_t i = 0; i < value_count(value) && depth < 4; i++)
        add_leaves(value_field(value, i), is_first, depth + 1, out);
    if (value_count(value)) return;
    if (!*is_first) buffer_add(out, str_from(", "));
    *is_first = false;
    if (value_str(value).size)
        buffer_add(out, value_str(value));
    else
        number_format(value, out);
}

static void add_window_style(Value style, Buffer *out) {
    static const char *const fields[] = {"background", "image", "border", "radius",
                                         "padding",    "text",  "name"};
    buffer_add(out, str_from("window_style()"));
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) {
        if (!value_is_some(value_field(style, i))) continue;
        buffer_format(out, ".%s(", fields[i]);
        add_leaves(value_field(style, i), &(bool){true}, 0, out);
        buffer_add_char(out, ')');
    }
}

static void add_property_value(Property property, Value value, Buffer *out) {
    static const char *const planes[] = {"Background", "Stage", "Front", "OverWindow"};
    static const char *const flips[] = {"none", "Horizontal", "Vertical", "Both"};
    if (value_is_varying(value)) {
        buffer_add(out, str_from("free to vary"));
    } else if (property == PROPERTY_PLANE || property == PROPERTY_FLIP) {
        buffer_add(out,
                   str_from((property == PROPERTY_PLANE ? planes : flips)[value_tag(value) % 4]));
    } else if (property == PROPERTY_TEXT_WINDOW || property == PROPERTY_QUICK_MENU) {
        buffer_add(out, str_from(value ? "hidden" : "shown"));
    } else if (property == PROPERTY_FIELD_PROJECTION || property == PROPERTY_FIELD_LOCK) {
        buffer_add(out, str_from(value ? "true" : "false"));
    } else if (property == PROPERTY_TEXT_MODE) {
        buffer_add(out, str_from(value ? "Page" : "Window"));
    } else if (value == VALUE_NONE && property != PROPERTY_Z) {
        buffer_add(out, str_from("none"));
    } else if (property_is_effect(property) || property_holds_paint(property, value)) {
        effect_describe(property, value, out);
    } else if (property == PROPERTY_WINDOW_STYLE) {
        add_window_style(value_field(value, 0), out);
    } else if (property == PROPERTY_IMAGE || property == PROPERTY_SIDE_IMAGE) {
        content_describe_image(value, out);
    } else if (property == PROPERTY_LABEL) {
        buffer_add_char(out, '"');
        text_flatten(value_field(value, 0), out);
        buffer_add_char(out, '"');
    } else {
        if (property == PROPERTY_GATE || property == PROPERTY_TRACK)
            value = value_field(value_field(value, 0), 0);
        bool is_compound = value_count(value) > 1;
        buffer_add(out, str_from(is_compound ? "(" : ""));
        add_leaves(value, &(bool){true}, 0, out);
        buffer_add(out, str_from(is_compound ? ")" : ""));
    }
}

void screen_describe_value(const Stage *stage, Value screen, ScreenPart part, Buffer *out) {
    Value owner = owners_find(screen_owners(screen), part.owner);
    if (!value_is_some(owner))
        buffer_add(out, str_from("absent"));
    else if (part.key == PRESENCE)
        buffer_add(out, str_from("present"));
    else
        add_property_value(key_property(part.key), owner_get(stage, owner, part.key), out);
}

/* `OLD_KEEPER` becomes "Old Keeper". */
static void add_proper_name(const char *constant, Buffer *out) {
    for (const char *at = constant; *at; at++) {
        bool is_lowered = at > constant && at[-1] != '_' && ascii_is_upper(*at);
        buffer_add_char(out, (char)(*at == '_' ? ' ' : is_lowered ? *at - 'A' + 'a' : *at));
    }
}

void screen_name_part(Stage *stage, ScreenPart part, Buffer *out) {
    const Function *constant = find_entity_constant(stage, part.owner);
    Property property = MIN(key_property(part.key), PROPERTY_COUNT - 1);
    uint8_t index = key_index(part.key);
    if (part.owner == BACKGROUND_ID)
        buffer_add(out, str_from("the background"));
    else if (constant)
        add_proper_name(function_short_name(constant), out);
    else if (part.owner >= FIRST_WALKER)
        buffer_format(out, "walker %lld", (long long)(part.owner - FIRST_WALKER));
    else if (part.owner != WHOLE_SCREEN)
        buffer_format(out, "entity %lld", (long long)part.owner);
    else if (property != PROPERTY_TRACK && property != PROPERTY_VOLUME)
        buffer_add(out, str_from("the screen"));
    else if (index)
        buffer_format(out, "ambience %d", index - 1);
    else
        buffer_add(out, str_from("the music"));
    if (part.key == PRESENCE) return;
    buffer_format(out, "'s %s", PROPERTY_NAMES[property]);
    if (property == PROPERTY_IMAGE && index) buffer_format(out, " part %d", index);
}

bool screens_agree_on(const Stage *stage, Value a, Value b, ScreenPart part) {
    Value first = owners_find(screen_owners(a), part.owner);
    Value second = owners_find(screen_owners(b), part.owner);
    if (value_is_some(first) != value_is_some(second)) return false;
    return part.key == PRESENCE ||
           value_equal(owner_get(stage, first, part.key), owner_get(stage, second, part.key));
}

ScreenPart screen_find_difference(const Stage *stage, Value a, Value b) {
    for (int side = 0; side < 2; side++) {
        Value owners = screen_owners(side ? b : a);
        for (uint32_t i = 0; i < value_count(owners); i++) {
            Value owner = value_field(owners, i);
            ScreenPart part = {owner_id(owner), PRESENCE};
            /* From the last key, so that a picture is named before a position. */
            for (uint32_t left = owner_property_count(owner);
                 screens_agree_on(stage, a, b, part) && left > 0;)
                part.key = owner_key_at(owner, --left);
            if (!screens_agree_on(stage, a, b, part)) return part;
        }
    }
    return (ScreenPart){WHOLE_SCREEN, PRESENCE};
}

/* How two logical screens differ, in an author's words. */
#include "stage/screen.h"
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

static void add_property_value(Property property, Value value, Buffer *out) {
    static const char *const planes[] = {"Background", "Stage", "Front", "OverWindow"};
    static const char *const flips[] = {"none", "Horizontal", "Vertical", "Both"};
    if (property == PROPERTY_PLANE || property == PROPERTY_FLIP) {
        buffer_add(out,
                   str_from((property == PROPERTY_PLANE ? planes : flips)[value_tag(value) % 4]));
    } else if (property == PROPERTY_TEXT_WINDOW || property == PROPERTY_QUICK_MENU) {
        buffer_add(out, str_from(value ? "hidden" : "shown"));
    } else if (value == VALUE_NONE && property != PROPERTY_Z) {
        buffer_add(out, str_from("none"));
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

static void add_subject(OwnerId owner, PropertyKey key, Buffer *out) {
    Property property = MIN(key_property(key), PROPERTY_COUNT - 1);
    if (property == PROPERTY_TRACK || property == PROPERTY_VOLUME) {
        if (key_index(key))
            buffer_format(out, "ambience %d's", key_index(key) - 1);
        else
            buffer_add(out, str_from("the music's"));
    } else if (owner > BACKGROUND_ID) {
        buffer_format(out, "entity %lld's", (long long)owner);
    } else {
        buffer_add(out, str_from(owner == BACKGROUND_ID ? "the background's" : "the"));
    }
    buffer_format(out, " %s", PROPERTY_NAMES[property]);
    if (property == PROPERTY_IMAGE && key_index(key))
        buffer_format(out, " part %d", key_index(key));
}

static bool describe_owner(const Stage *stage, Value owner, Value a, Value b, Buffer *out) {
    Value first = owners_find(screen_owners(a), owner_id(owner));
    Value second = owners_find(screen_owners(b), owner_id(owner));
    if (!value_is_some(first) || !value_is_some(second)) {
        buffer_format(out, "entity %lld: %s", (long long)owner_id(owner),
                      value_is_some(first) ? "present or absent" : "absent or present");
        return true;
    }
    /* From the last key, so that a picture is named before a position. */
    for (uint32_t i = owner_property_count(owner); i-- > 0;) {
        PropertyKey key = owner_key_at(owner, i);
        if (value_equal(owner_get(stage, first, key), owner_get(stage, second, key))) continue;
        add_subject(owner_id(owner), key, out);
        buffer_add(out, str_from(": "));
        add_property_value(key_property(key), owner_get(stage, first, key), out);
        buffer_add(out, str_from(" or "));
        add_property_value(key_property(key), owner_get(stage, second, key), out);
        return true;
    }
    return false;
}

void screen_describe_difference(const Stage *stage, Value a, Value b, Buffer *out) {
    for (int side = 0; side < 2; side++) {
        Value owners = screen_owners(side ? b : a);
        for (uint32_t i = 0; i < value_count(owners); i++) {
            if (describe_owner(stage, value_field(owners, i), a, b, out)) return;
        }
    }
}

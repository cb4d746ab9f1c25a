/* Parts of the screen as an author would write them in a render. */
#include "sprite/recipe.h"
#include "stage/effects.h"

/* In `set`, each of these stands for the next number or string in the value:
 * `#` as it is, `%` a decimal, `@` a string literal. `~` is its variant, by name. */
typedef struct {
    const char
        *handle; /* From the entity, or the screen. NULL if the property has only a setter. */
    const char *set;
    const char *unset; /* For the value `None`, if it has that. */
    const char *variants[4];
} Spelling;

#define CHANGE_ANGLE "change(std::screen::degrees(%))"
#define CHANGE_COLOR "change(std::screen::rgba(#, #, #, #))"

static const Spelling SPELLINGS[PROPERTY_COUNT] = {
    [PROPERTY_PLANE] = {NULL,
                        "set_plane(Plane::~)",
                        NULL,
                        {"Background", "Stage", "Front", "OverWindow"}},
    [PROPERTY_Z] = {.set = "set_z(#)"},
    [PROPERTY_ANCHOR] = {.set = "set_anchor(Anchor { x: %, y: % })"},
    [PROPERTY_FLIP] = {NULL,
                       "set_flip(std::screen::Flip::~)",
                       NULL,
                       {"None", "Horizontal", "Vertical", "Both"}},
    [PROPERTY_FILL_SIZE] = {.set = "set_fill_size(Some(Size { w: #, h: # }))",
                            .unset = "set_fill_size(None)"},
    [PROPERTY_GATE] = {.set = "gate(Some(crate::#))", .unset = "gate(None)"},
    [PROPERTY_LABEL_STYLE] = {.set = "label().set_style(...)"},
    [PROPERTY_LABEL_WIDTH] = {.set = "label().set_width(Some(#))",
                              .unset = "label().set_width(None)"},
    [PROPERTY_TEXT_MODE] = {NULL,
                            "hud().set_text_mode(std::screen::TextMode::~)",
                            NULL,
                            {"Window", "Page"}},
    [PROPERTY_WINDOW_FRAME] = {.set = "hud().set_window_frame(Some(std::screen::window_frame("
                                      "point(#, #), std::screen::size(#, #))))",
                               .unset = "hud().set_window_frame(None)"},
    [PROPERTY_WINDOW_STYLE] = {.set = "hud().set_window_style(...)",
                               .unset = "hud().set_window_style(None)"},
    [PROPERTY_POSITION] = {"position()", .set = "change(point(#, #))"},
    [PROPERTY_SCALE] = {"scale()", .set = "change(%)"},
    [PROPERTY_ROTATION] = {"rotation()", .set = CHANGE_ANGLE},
    [PROPERTY_OPACITY] = {"opacity()", .set = "change(%)"},
    [PROPERTY_FILL] = {"fill()", .set = CHANGE_COLOR},
    [PROPERTY_STRETCH] = {"stretch()", .set = "change(std::screen::stretch(%, %))"},
    [PROPERTY_FILTER] = {"filter()", "change(Some(...))", .unset = "change(None)"},
    [PROPERTY_MIX] = {"mix()", "change(Some(...))", .unset = "change(None)"},
    [PROPERTY_MASK] = {"mask()", "change(Some(...))", .unset = "change(None)"},
    [PROPERTY_LOCAL_MOTION] = {"local_motion()", "change(Some(...))", .unset = "change(None)"},
    [PROPERTY_TEXT_WINDOW] = {"hud().text_window()",
                              "change(Visibility::~)",
                              NULL,
                              {"Shown", "Hidden"}},
    [PROPERTY_QUICK_MENU] = {"hud().quick_menu()",
                             "change(Visibility::~)",
                             NULL,
                             {"Shown", "Hidden"}},
    [PROPERTY_CAMERA_OFFSET] = {"camera().offset()", .set = "change(offset(#, #))"},
    [PROPERTY_CAMERA_ZOOM] = {"camera().zoom()", .set = "change(%)"},
    [PROPERTY_CAMERA_ROTATION] = {"camera().rotation()", .set = CHANGE_ANGLE},
    [PROPERTY_FIELD_PROJECTION] = {NULL,
                                   "field_camera().set_orthographic(~)",
                                   NULL,
                                   {"false", "true"}},
    [PROPERTY_FIELD_LOCK] = {NULL, "field_camera().set_locked(~)", NULL, {"false", "true"}},
    [PROPERTY_FIELD_PLAYER] = {.set = "field().set_player(...)"},
    [PROPERTY_FIELD_PARTY] = {.set = "field().set_party(...)"},
    [PROPERTY_WALKER] = {.set = "place(...)"},
    [PROPERTY_PLACEMENT] = {"", "place(@)", .unset = "place(...)"},
    [PROPERTY_FACING] = {.set = "face(...)"},
    [PROPERTY_FIELD_TARGET] = {"field_camera().target()", .set = "change(...)"},
    [PROPERTY_FIELD_YAW] = {"field_camera().yaw()", .set = CHANGE_ANGLE},
    [PROPERTY_FIELD_PITCH] = {"field_camera().pitch()", .set = CHANGE_ANGLE},
    [PROPERTY_FIELD_VIEW] = {"field_camera().field_of_view()", .set = CHANGE_ANGLE},
    [PROPERTY_SUN_HEADING] = {"field().sun_heading()", .set = CHANGE_ANGLE},
    [PROPERTY_SUN_ELEVATION] = {"field().sun_elevation()", .set = CHANGE_ANGLE},
    [PROPERTY_FIELD_DISTANCE] = {"field_camera().distance()", .set = "change(%)"},
    [PROPERTY_FOG] = {"field().fog()", .set = "change(%)"},
    [PROPERTY_SUNLIGHT] = {"field().sunlight()", .set = CHANGE_COLOR},
    [PROPERTY_SHADE] = {"field().shade()", .set = CHANGE_COLOR},
    [PROPERTY_SKY] = {"field().sky()", .set = CHANGE_COLOR},
    [PROPERTY_HAZE] = {"field().haze()", .set = CHANGE_COLOR},
    [PROPERTY_FIELD] = {"field()", "change(asset(@))", .unset = "clear()"},
    [PROPERTY_VOLUME] = {"volume()", .set = "change(%)"},
    [PROPERTY_IMAGE] = {"image()", "change(asset(@))", .unset = "clear()"},
    [PROPERTY_LABEL] = {"label()", "change(...)", .unset = "clear()"},
    [PROPERTY_MOVIE] = {"movie()", "change(std::screen::movie(asset(@)))", .unset = "clear()"},
    [PROPERTY_SIDE_IMAGE] = {"hud().side_image()", "change(asset(@))", .unset = "clear()"},
    [PROPERTY_TRACK] = {"", "change(looped(asset(@)))", .unset = "stop()"},
};

static bool gives(const Function *function, const char *type) {
    return function->result_shape && strcmp(function->result_shape->name, type) == 0;
}

/* Constants are compiled to functions. So are `const fn`s, but by custom not in capitals. */
static bool is_entity_constant(const Function *function) {
    return !function->is_std && !function->is_closure && function->kind == KIND_CONST &&
           (gives(function, "EntityId") || gives(function, "Character") ||
            gives(function, "Walker")) &&
           !strpbrk(function_short_name(function), "abcdefghijklmnopqrstuvwxyz");
}

const Function *find_entity_constant(Stage *stage, OwnerId id) {
    const Function *found = NULL;
    LIST_EACH (each, stage->vm->program.functions) {
        Value value;
        if (id <= BACKGROUND_ID || !is_entity_constant(*each) ||
            !vm_call(stage->vm, value_from_int((*each)->index), NULL, 0, &value))
            continue;
        bool is_character = gives(*each, "Character");
        if (gives(*each, "Walker") && value_int(value_field(value, 0)) == id - FIRST_WALKER)
            return *each;
        if (is_character) value = value_field(value, 0);
        if (value_count(value) != 1 || value_field(value, 0) != value_from_int(id)) continue;
        /* Beside `SORA: Character`, the id is likely to be `SORA_ID`. */
        if (!found || (is_character && !gives(found, "Character"))) found = *each;
    }
    return found;
}

static void add_entity(Stage *stage, OwnerId id, Buffer *out) {
    const Function *constant = find_entity_constant(stage, id);
    if (constant)
        buffer_format(out, "%s%s", function_short_name(constant),
                      gives(constant, "Character") ? ".entity" : "");
    else if (id >= FIRST_WALKER)
        buffer_add(out, str_from("..."));
    else
        buffer_format(out, "EntityId(%lld)", (long long)id);
}

static void add_handle(Stage *stage, ScreenPart part, Buffer *out) {
    Property property = key_property(part.key);
    const char *handle = SPELLINGS[property].handle;
    uint8_t index = key_index(part.key);
    buffer_add_char(out, 's');
    if (part.owner == BACKGROUND_ID && part.key == property_key(PROPERTY_IMAGE, 0)) {
        handle = "background()";
    } else if (part.owner != WHOLE_SCREEN) {
        buffer_add(out, str_from(part.owner >= FIRST_WALKER ? ".field().walker(" : ".entity("));
        add_entity(stage, part.owner, out);
        buffer_add_char(out, ')');
    } else if (property == PROPERTY_TRACK || property == PROPERTY_VOLUME) {
        buffer_format(out, index ? ".ambience(%d)" : ".music()", index - 1);
    }
    if (property == PROPERTY_IMAGE && index)
        buffer_format(out, ".part(Part(%d))", index);
    else if (handle && *handle)
        buffer_format(out, ".%s", handle);
}

static void find_leaves(Value value, int depth, ValueList *leaves) {
    if (!value_count(value)) LIST_PUSH(*leaves, value);
    for (uint32_t i = 0; i < value_count(value) && depth < 5; i++)
        find_leaves(value_field(value, i), depth + 1, leaves);
}

static void add_leaf(char mark, Value leaf, Buffer *out) {
    size_t start = out->size;
    if (mark == '@')
        buffer_format(out, "\"%.*s\"", STR_ARG(recipe_image(value_str(leaf))));
    else if (value_str(leaf).size)
        buffer_add(out, value_str(leaf));
    else
        number_format(leaf, out);
    if (mark == '%' && !strchr(out->data + start, '.')) buffer_add(out, str_from(".0"));
}

static void add_setter(Property property, Value value, Buffer *out) {
    const Spelling *spelling = &SPELLINGS[property];
    const char *text = spelling->unset && value == VALUE_NONE ? spelling->unset : spelling->set;
    if (text == spelling->set && property == PROPERTY_MOVIE &&
        value_field(value_field(value, 0), 1))
        text = "change(std::screen::movie(asset(@)).looping())";
    if (property_holds_paint(property, value)) text = "paint(...)";
    if (text == spelling->set && property == PROPERTY_TRACK) {
        Value loop = value_field(value, 0);
        if (value_is_some(value_field(loop, 2)))
            text = "change(looped(asset(@)).region(ms(#), Some(ms(#))))";
        else if (value_field(value_field(loop, 1), 0))
            text = "change(looped(asset(@)).region(ms(#), None))";
    }
    ValueList leaves = {0};
    find_leaves(value, 0, &leaves);
    for (uint32_t used = 0; *text; text++) {
        if (*text == '~')
            buffer_add(out, str_from(spelling->variants[value_tag(value)]));
        else if (strchr("#%@", *text) && used < leaves.count)
            add_leaf(*text, leaves.items[used++], out);
        else
            buffer_add_char(out, *text);
    }
    LIST_FREE(leaves);
}

void screen_spell_setting(Stage *stage, Value screen, ScreenPart part, Buffer *out) {
    if (part.key == PRESENCE) {
        buffer_add(out, str_from(part.owner >= FIRST_WALKER ? "s.field().remove(" : "s.despawn("));
        add_entity(stage, part.owner, out);
        buffer_add(out, str_from(");"));
        return;
    }
    Property property = key_property(part.key);
    add_handle(stage, part, out);
    buffer_add_char(out, '.');
    add_setter(property, screen_part_value(stage, screen, part), out);
    if (SPELLINGS[property].handle && property != PROPERTY_PLACEMENT)
        buffer_format(out, ".apply_animation(%s)",
                      property == PROPERTY_TRACK   ? "crossfade(ms(0))"
                      : property >= PROPERTY_IMAGE ? "cut()"
                                                   : "instant()");
    buffer_add_char(out, ';');
}

bool screen_spell_waiver(Stage *stage, ScreenPart part, Buffer *out) {
    if (part.key == PRESENCE || !SPELLINGS[key_property(part.key)].handle) return false;
    add_handle(stage, part, out);
    buffer_add(out, str_from(".may_vary();"));
    return true;
}

#include "check/writers_terms.h"

typedef struct {
    Stage *stage;
    Sources *sources;
    Arena *arena;
    ScreenPart part;
    bool keeps_people; /* Both ways have somebody on stage. */
} Teller;

/* How one way leaves the part. */
typedef struct {
    const char *subject, *value;
    const char *command; /* That makes it so. NULL if there is none. */
    const char *waiver;  /* NULL if it cannot vary. */
} Telling;

static const char *describe(const Teller *t, Value screen, Property property, uint8_t index) {
    Buffer value = {0};
    screen_describe_value(t->stage, screen,
                          (ScreenPart){t->part.owner, property_key(property, index)}, &value);
    return buffer_finish(&value, t->arena);
}

/* The writer's word for the value of a property; NULL if it is `none`. */
static const char *term_for(const Teller *t, Value screen, Property property, uint8_t index) {
    const char *plain = describe(t, screen, property, index);
    const char *term = sources_term(t->sources, str_from(plain));
    /* An image's path may be followed by how it moves. */
    for (size_t end = strlen(plain); !term && property == PROPERTY_IMAGE && end-- > 0;) {
        if (plain[end] == ' ') term = sources_term(t->sources, (Str){plain, end});
    }
    bool is_nothing = strcmp(plain, "none") == 0 || strcmp(plain, "(0, 0, 0, 0)") == 0;
    return is_nothing ? NULL : term ? term : plain;
}

/* A file, a placeholder or a plain colour. */
static const char *picture_on(const Teller *t, Value screen) {
    static const Property layers[] = {PROPERTY_IMAGE, PROPERTY_LABEL, PROPERTY_FILL};
    const char *term = NULL;
    for (size_t i = 0; i < COUNT_OF(layers) && !term; i++) term = term_for(t, screen, layers[i], 0);
    return term;
}

static bool is_picture(ScreenPart part) {
    Property property = key_property(part.key);
    return property == PROPERTY_IMAGE || property == PROPERTY_LABEL || property == PROPERTY_FILL ||
           property == PROPERTY_FILL_SIZE;
}

/* A placeholder or a plain colour is more than an image. */
static bool can_vary(const Teller *t, Value screen) {
    return key_property(t->part.key) == PROPERTY_IMAGE && !term_for(t, screen, PROPERTY_FILL, 0);
}

static Telling tell_person(const Teller *t, Value screen, const char *name) {
    if (!value_is_some(owners_find(screen_owners(screen), t->part.owner)))
        return (Telling){name, "off stage", .command = str_format(t->arena, "@hide %s", name)};
    const char *face = picture_on(t, screen);
    const char *place = term_for(t, screen, PROPERTY_POSITION, 0);
    if (!face) return (Telling){0};
    if (t->part.key == PRESENCE)
        return (Telling){name, "on stage",
                         .command = str_format(t->arena, "@show %s %s %s", name, face, place)};
    if (key_property(t->part.key) == PROPERTY_POSITION)
        return (Telling){str_format(t->arena, "%s's place", name), place,
                         .command = str_format(t->arena, "@show %s %s", name, place)};
    if (!is_picture(t->part)) return (Telling){0};
    if (strstr(describe(t, screen, PROPERTY_IMAGE, 0), " looping at *"))
        return (Telling){str_format(t->arena, "%s's face", name),
                         str_format(t->arena, "%s, moving", face),
                         .command = str_format(t->arena, "@anim stop %s", name)};
    return (Telling){str_format(t->arena, "%s's face", name), face,
                     str_format(t->arena, "@show %s %s", name, face),
                     can_vary(t, screen) ? str_format(t->arena, "@vary %s", name) : NULL};
}

static Telling tell_background(const Teller *t, Value screen) {
    const char *picture = picture_on(t, screen);
    return (Telling){
        "the background", picture ? picture : "none",
        picture ? str_format(t->arena, "@bg %s%s", picture, t->keeps_people ? " keep" : "") : NULL,
        can_vary(t, screen) ? "@vary bg" : NULL};
}

static Telling tell_screen(const Teller *t, Value screen) {
    Property property = key_property(t->part.key);
    uint8_t channel = key_index(t->part.key);
    bool is_set = screen_part_value(t->stage, screen, t->part) != 0;
    if (property == PROPERTY_TEXT_WINDOW)
        return (Telling){"the text window", is_set ? "hidden" : "shown",
                         .command = is_set ? "@window hide" : "@window show"};
    if (property == PROPERTY_TEXT_MODE)
        return (Telling){"the text", is_set ? "a full page" : "a window",
                         .command = is_set ? "@nvl" : "@adv"};
    if (property != PROPERTY_TRACK || channel > 1) return (Telling){0};
    const char *track = term_for(t, screen, property, channel);
    const char *command = channel ? "ambience" : "music";
    return (Telling){str_format(t->arena, "the %s", command), track ? track : "none",
                     str_format(t->arena, "@%s %s", command, track ? track : "stop"),
                     channel ? NULL : "@vary music"};
}

static Telling tell(const Teller *t, Value screen) {
    if (t->part.owner == WHOLE_SCREEN) return tell_screen(t, screen);
    if (t->part.owner == BACKGROUND_ID)
        return is_picture(t->part) ? tell_background(t, screen) : (Telling){0};
    const char *entity = str_format(t->arena, "entity %lld", (long long)t->part.owner);
    const char *name = sources_term(t->sources, str_from(entity));
    return name ? tell_person(t, screen, name) : (Telling){0};
}

static bool has_people(Value screen) {
    Value owners = screen_owners(screen);
    return owner_id(value_field(owners, value_count(owners) - 1)) > BACKGROUND_ID;
}

static const Source *generated_source(const Diagnostic *diag, Span span) {
    const Source *source = sources_find(diag->owner->sources, span);
    return source && source->links.count ? source : NULL;
}

bool explain_merge_to_writer(Stage *stage, Diagnostic *diag, Span step, Value first, Value second,
                             ScreenPart part) {
    if (!generated_source(diag, step)) return false;
    Teller t = {stage, diag->owner->sources, &diag->owner->arena, part,
                has_people(first) && has_people(second)};
    Value screens[] = {first, second};
    Telling ways[2];
    bool varies = false;
    for (int i = 0; i < 2; i++) {
        ways[i] = tell(&t, screens[i]);
        varies |=
            part.key != PRESENCE && value_is_varying(screen_part_value(stage, screens[i], part));
    }
    const char *waiver = ways[1].waiver ? ways[0].waiver : NULL;
    if (!ways[0].subject || !ways[1].subject) {
        diag_help(diag, "put a command that sets it before this line");
    } else if (varies && waiver) {
        diag_help(diag, "`%s` is on only one of the ways; put it before this line instead", waiver);
    } else {
        diag_label(diag, "%s: %s or %s", ways[0].subject, ways[0].value, ways[1].value);
        if (ways[0].command && ways[1].command)
            diag_help(diag, "to settle it, put `%s` or `%s` before this line", ways[0].command,
                      ways[1].command);
        else
            diag_help(diag, "to settle it, put `%s` before this line",
                      ways[ways[1].command != NULL].command);
        if (waiver) diag_help(diag, "if either will do, put `%s` before this line", waiver);
        for (int i = 0; i < 2; i++) diag_offer_staging(diag, ways[i].command);
        diag_offer_staging(diag, waiver);
    }
    diag_help(diag, "if it is meant, `@set` a flag on one of the ways, and stage by `@if`");
    return true;
}

bool note_writers_command(Stage *stage, Diagnostic *diag, const char *lead, Span render,
                          Value screen, ScreenPart part) {
    const Source *source = generated_source(diag, render);
    if (!source) return false;
    Teller t = {stage, diag->owner->sources, &diag->owner->arena, .part = part};
    Telling way = tell(&t, screen);
    if (!way.subject) {
        diag_note(diag, render, "%s, the staging here sets it", lead);
        return true;
    }
    /* The last of the render's commands to spell the fix or, failing that, the value or the name.
     */
    Span command = render;
    const char *clues[] = {way.subject, way.value, way.command ? way.command + 1 : way.value};
    for (size_t i = 0; i < COUNT_OF(clues); i++) {
        LIST_EACH (link, source->links) {
            uint32_t at = source->base + link->offset;
            if (at >= render.start && at < render.end &&
                strstr(str_copy(t.arena, sources_text(t.sources, link->origin)), clues[i]))
                command = link->origin;
        }
    }
    diag_note(diag, command, "%s, this leaves %s %s%s", lead, way.subject,
              part.key == PRESENCE ? "" : "as ", way.value);
    return true;
}

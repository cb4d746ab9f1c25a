#include "lang/screenplay/slots.h"

#include "base/ascii.h"

/* In the order of Takes. */
static const char *const TYPE_NAMES[] = {
    "Character", "Face", "Picture", "ImageAsset", "AudioAsset", "Text", "Duration",
    "Point",     "Spot", "Color",   "Decimal",    "bool",       "Size"};

/* Names are not resolved yet. Of several, it is that in the module that the path names, or else in
 * the command's own. */
static const Enumeration *find_enum(const Production *p, const Def *command, const TypeExpr *type) {
    Str name = written_type(p, type), qualifier = written_qualifier(p, type);
    const Enumeration *found = NULL;
    LIST_EACH (each, p->enums) {
        if (!str_is(name, each->identifier)) continue;
        if (qualifier.size && str_is(qualifier, def_name(p->names, each->module))) return each;
        if (!found || each->module == command->parent) found = each;
    }
    return found;
}

bool slot_of_parameter(const Production *p, const Def *command, const Parameter *parameter,
                       Slot *slot) {
    const TypeExpr *type = parameter->type;
    *slot =
        (Slot){.is_optional = str_is(written_type(p, type), "Option"), .name = str_from("value")};
    if (parameter->pattern->kind == PATTERN_NAME)
        slot->name =
            p->names->symbols.strings.items[parameter->pattern->path.segments.items->name.symbol];
    if (slot->is_optional) {
        TypeExprList arguments = LIST_LAST(type->path.segments).arguments;
        type = arguments.count ? arguments.items[0] : NULL;
    }
    Str name = written_type(p, type);
    while (slot->takes < TAKES_INTEGER && !str_is(name, TYPE_NAMES[slot->takes])) slot->takes++;
    if (slot->takes < TAKES_INTEGER || is_one_of(name, "int u8 u16 u32 u64 usize i8 i16 i32 i64"))
        return true;
    slot->takes = TAKES_VARIANT;
    slot->enumeration = find_enum(p, command, type);
    return slot->enumeration != NULL;
}

void slot_describe(const Slot *slot, Buffer *out) {
    static const char *const forms[] = {[TAKES_PERSON] = "CHARACTER",
                                        [TAKES_DURATION] = "0.5s",
                                        [TAKES_POINT] = "left|center|right",
                                        [TAKES_SPOT] = "left|center|right",
                                        [TAKES_COLOR] = "COLOR",
                                        [TAKES_DECIMAL] = "1.5",
                                        [TAKES_INTEGER] = "NUMBER",
                                        [TAKES_VARIANT] = ""};
    if (slot->takes == TAKES_SCREEN_SIZE) return;
    bool is_optional = slot->is_optional || slot->takes == TAKES_FACE ||
                       slot->takes == TAKES_SPOT || slot->takes == TAKES_SWITCH;
    buffer_add(out, str_from(is_optional ? " [" : " "));
    buffer_add(out, forms[slot->takes]            ? str_from(forms[slot->takes])
                    : slot->takes == TAKES_SWITCH ? slot->name
                                                  : str_from("NAME"));
    for (uint32_t i = 0; slot->enumeration && i < slot->enumeration->variants.count; i++)
        buffer_format(out, "%s%s", i ? "|" : "", slot->enumeration->variants.items[i].identifier);
    if (is_optional) buffer_add_char(out, ']');
}

static bool read_position(Production *p, Str word, int64_t *x, int64_t *y) {
    static const struct {
        const char *name;
        int64_t eighths;
    } places[] = {{"far-left", 1}, {"left", 2}, {"center", 4}, {"right", 6}, {"far-right", 7}};
    Str value = glossary_value(p, "position", word);
    bool is_found = read_integer(take_word(&value), x) && read_integer(take_word(&value), y);
    Str meaning = word_meaning(word);
    for (size_t i = 0; i < COUNT_OF(places) && !is_found; i++) {
        is_found = str_is(meaning, places[i].name);
        *x = p->screen_width * places[i].eighths / 8;
        *y = p->screen_height;
    }
    if (is_found)
        sources_add_term(
            p->diags->sources,
            str_from(str_format(&p->arena, "(%lld, %lld)", (long long)*x, (long long)*y)), word);
    return is_found;
}

const char *point_code(Production *p, Str text) {
    int64_t x, y;
    if (!read_position(p, text, &x, &y) &&
        (!read_integer(take_word(&text), &x) || !read_integer(take_word(&text), &y) || text.size))
        return NULL;
    return str_format(&p->arena, "play::point(%lld, %lld)", (long long)x, (long long)y);
}

const char *spot_code(Production *p, const char *point, bool is_named) {
    return point ? str_format(&p->arena, "play::Spot { point: %s, is_named: %s }", point,
                              is_named ? "true" : "false")
                 : NULL;
}

const char *color_code(Production *p, Str word) {
    Str value = glossary_value(p, "color", word);
    uint32_t rgb;
    if (!read_color(value.size ? value : word, &rgb)) return NULL;
    sources_add_term(
        p->diags->sources,
        str_from(str_format(&p->arena, "(%u, %u, %u, 255)", rgb >> 16, rgb >> 8 & 255, rgb & 255)),
        word);
    return str_format(&p->arena, "play::hex(0x%06X)", rgb);
}

const char *decimal_code(Production *p, Str word) {
    int64_t value;
    if (!take_number(&word, &value) || word.size) return NULL;
    return str_format(&p->arena, "%s%lld.%03d", value < 0 ? "-" : "",
                      (long long)MAX(value, -value) / 1000, (int)(MAX(value, -value) % 1000));
}

static const char *variant_code(Production *p, const Enumeration *enumeration, Str word) {
    LIST_EACH (variant, enumeration->variants) {
        if (!word_is(word, variant->identifier) && name_key(word) != name_key(variant->name))
            continue;
        return str_format(
            &p->arena, "%s::%s",
            path_to(p, enumeration->module, enumeration->identifier, enumeration->is_pub),
            variant->identifier);
    }
    return NULL;
}

const char *slot_read(Production *p, const Slot *slot, Str word) {
    Arena *arena = &p->arena;
    uint32_t ms;
    int64_t x;
    switch (slot->takes) {
    case TAKES_DURATION:
        return read_duration(word, !slot->is_optional, &ms) ? str_format(arena, "play::ms(%u)", ms)
                                                            : NULL;
    case TAKES_POINT: return point_code(p, word);
    case TAKES_SPOT: return spot_code(p, point_code(p, word), true);
    case TAKES_COLOR: return color_code(p, word);
    case TAKES_DECIMAL: return decimal_code(p, word);
    case TAKES_SWITCH: return word_key(word) == word_key(slot->name) ? "true" : NULL;
    case TAKES_INTEGER:
        return read_integer(word, &x) ? str_format(arena, "%lld", (long long)x) : NULL;
    case TAKES_VARIANT: return variant_code(p, slot->enumeration, word);
    default: return NULL;
    }
}

bool is_somebody(Production *p, Str name) {
    return person_find(p, name) || map_get(&p->first_faces, name_key(name));
}

/* Somebody who neither speaks nor has a picture may be a typo for one who does. */
Person *resolve_person(Production *p, Str name, bool is_shown) {
    if (is_somebody(p, name)) return person_add(p, real_name(p, name));
    Folded folded = fold_name(&p->arena, name);
    Person *near = NULL;
    uint32_t count = 0;
    LIST_EACH (person, p->people) {
        if (is_near_miss(folded, (*person)->folded, 0) && !count++) near = *person;
    }
    /* Then the missing picture is reported instead. */
    if (count != 1 && is_shown) return person_add(p, name);
    Diagnostic *diag = REPORT_AT(p, W8503, name, "no character is named `%.*s`", STR_ARG(name));
    if (count != 1) return person_add(p, name);
    diag_label(diag, "`%.*s` is used instead", STR_ARG(near->name));
    diag_near_miss(diag, span_of(p, name), &(NearMiss){.best = near->name});
    return person_add(p, real_name(p, near->name));
}

/* Its entity comes from its name alone, so that saves outlive edits of the script. */
const char *person_code(Production *p, Staging *staging, Person *person, Str written) {
    enum { FIRST_ENTITY = 1 << 30 };
    if (!person->identifier) {
        char *capitals = str_copy(&p->arena, str_from(identifier_for(&p->arena, person->name)));
        for (char *at = capitals; *at; at++) *at = (char)(ascii_is_lower(*at) ? *at - ' ' : *at);
        person->identifier = unique_identifier(p, &p->person_identifiers, capitals);
        person->entity = FIRST_ENTITY | (uint32_t)(name_key(person->name) % FIRST_ENTITY);
        while (map_get(&p->entities, person->entity)) person->entity++;
        map_put(&p->entities, person->entity, 1);
        sources_add_term(p->diags->sources,
                         str_from(str_format(&p->arena, "entity %u", person->entity)),
                         person->name);
    }
    if (person->declared_in != p->script->module)
        output_line(&staging->renders, span_of(p, written),
                    "const %s: play::Character = play::person(%u);", person->identifier,
                    person->entity);
    person->declared_in = p->script->module;
    return person->identifier;
}

const char *quoted_code(Production *p, const char *opening, Str text, const char *closing) {
    Output out = {0};
    output_add(&out, opening);
    output_string(&out, text);
    output_add(&out, closing);
    return buffer_finish(&out.text, &p->arena);
}

const char *asset_code(Production *p, const char *path) {
    return quoted_code(p, "play::asset(", str_from(path), ")");
}

static const char *with_lips(Production *p, const char *code, const Person *speaker, Str label) {
    return str_format(&p->arena, "play::lip_sync(%s, %s, play::LIPS, %s)", code,
                      quoted_code(p, "", person_shown_name(p, speaker), ""),
                      quoted_code(p, "", label, ""));
}

/* The names sheet says how an .asd file is to be played. */
const char *image_code(Production *p, const Wanted *wanted, const char *path) {
    const char *code = asset_code(p, path);
    if (!glossary_has_animation(p, path)) return code;
    Str clip = glossary_use(p, "clip", str_from(path));
    if (!clip.size)
        clip = glossary_use(p, "clip", wanted->owner.size ? wanted->owner : wanted->name);
    uint32_t width, height;
    if (read_size(clip, &width, &height))
        code = str_format(&p->arena, "play::clipped(%s, 0, 0, %u, %u)", code, width, height);
    const Person *person = person_find(p, wanted->owner);
    Str label = person ? glossary_use(p, "lips", person->name) : (Str){0};
    if (!label.size) return code;
    LIST_EACH (alias, person->aliases) code = with_lips(p, code, person_find(p, *alias), label);
    return with_lips(p, code, person, label);
}

const char *picture_code(Production *p, const Wanted *wanted) {
    const char *path = wanted->name.size ? NULL : glossary_usual_face(p, wanted->owner);
    const char *color = wanted->owner.size ? NULL : color_code(p, wanted->name);
    if (color && !glossary_match(p, wanted))
        return str_format(&p->arena, "play::Picture::Plain(%s)", color);
    if (!path) path = glossary_resolve(p, wanted);
    if (path) return str_format(&p->arena, "play::Picture::File(%s)", image_code(p, wanted, path));
    /* However it is spelt, it is the same placeholder. */
    uint64_t key = hash_mix(hash_mix(0, name_key(wanted->owner)), name_key(wanted->name));
    const char *label = map_get_pointer(&p->placeholders, key);
    if (!label) {
        Str title = wanted->owner.size ? wanted->owner : wanted->kind;
        label = str_format(&p->arena, "\n　%.*s\n　%.*s", STR_ARG(title), STR_ARG(wanted->name));
        map_put_pointer(&p->placeholders, key, label);
        sources_add_term(p->diags->sources, str_from(str_format(&p->arena, "\"%s\"", label)),
                         wanted->name);
    }
    return quoted_code(p, "play::Picture::Missing(", str_from(label), ")");
}

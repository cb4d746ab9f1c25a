/* What can follow on a screenplay's line, judged by how the line begins. */
#include "base/ascii.h"
#include "lang/screenplay/slots.h"
#include "lsp/completion.h"

static Str skip_spaces(Str text) {
    while (first_character(text) == ' ') take_character(&text);
    return text;
}

static Str line_to_cursor(const Request *request) {
    size_t start = request->offset;
    while (start && request->text.data[start - 1] != '\n') start--;
    return skip_spaces((Str){request->text.data + start, request->offset - start});
}

/* What follows the last of those characters; all of the text if it has none. */
static Str after_last(Str text, const char *characters) {
    for (Str rest; (rest = find_any(text, characters)).size; text = rest) take_character(&rest);
    return text;
}

static bool is_open(Str line, const char *openers, const char *closers) {
    Str inside = after_last(line, openers);
    return inside.size < line.size && !find_any(inside, closers).size;
}

/* Makes the document's script the current one. */
static Production *enter_script(const Request *request) {
    Production *p = request->analysis->names.production;
    if (!p) return NULL;
    LIST_EACH (script, p->scripts) {
        if (strcmp((*script)->file, request->source->name) == 0) p->script = *script;
    }
    return p;
}

/* Splits `@name operands` or `<!name operands`. False if the cursor is in neither. */
static bool split_command(Str line, Str *name, Str *operands) {
    if (is_open(line, "<", ">") && begins(after_last(line, "<"), "!"))
        line = after_last(line, "<");
    else if (!is_among(first_character(line), "@■"))
        return false;
    take_character(&line);
    *operands = find_any(line, " (:");
    *name = before(line, *operands);
    return true;
}

const Role *command_at_cursor(Request *request, Str *operands) {
    Production *p = enter_script(request);
    Str name;
    if (!p || !split_command(line_to_cursor(request), &name, operands) || !operands->size)
        return NULL;
    return command_named(p, name, operands);
}

static void offer_roles(Completion *c, const Production *p, RoleKind kind, Str typed) {
    c->typed = skip_spaces(typed);
    LIST_EACH (role, p->roles) {
        if ((*role)->kind == kind)
            complete_with(c, (Candidate){(*role)->written, sort_of_role(*role), .role = *role});
    }
}

static void offer_people(Completion *c, const Production *p) {
    LIST_EACH (person, p->people)
        complete_with(c, (Candidate){(*person)->name, .sort = SORT_PERSON});
}

/* Each short name that would find a file: by the sheet, or by the file's own name. */
static void offer_files(Completion *c, Production *p, Wanted wanted) {
    LIST_EACH (each, p->terms) {
        const Term *term = *each;
        if (term->row ? term->kind != word_key(wanted.kind)
                      : term->medium != wanted.medium || find_any(term->name, "./").size)
            continue;
        wanted.name = term->name;
        /* A face at the top of the asset folder follows its owner's name. */
        bool needs_cut = wanted.owner.size && !term->row && !term->rank;
        for (; wanted.name.size && name_matches(wanted.name, c->typed); needs_cut = false) {
            if (!needs_cut && glossary_match(p, &wanted)) {
                complete_with(c, (Candidate){wanted.name, .sort = SORT_STRING});
                break;
            }
            if (!wanted.owner.size) break;
            wanted.name = find_any(wanted.name, "_- ");
            take_character(&wanted.name);
        }
    }
}

static void offer_faces(Completion *c, Production *p, Str owner) {
    if (owner.size) offer_files(c, p, (Wanted){str_from("face"), MEDIUM_IMAGE, .owner = owner});
}

static void offer_slot(Completion *c, Production *p, const Slot *slot, Str given) {
    bool is_audio = slot->takes == TAKES_AUDIO;
    if (slot->takes == TAKES_PERSON && !given.size) offer_people(c, p);
    if (slot->takes == TAKES_FACE)
        offer_faces(c, p, person_find(p, given) ? given : take_word(&given));
    if (!given.size && (is_audio || slot->takes == TAKES_PICTURE || slot->takes == TAKES_IMAGE))
        offer_files(c, p, (Wanted){slot->name, .medium = is_audio ? MEDIUM_AUDIO : MEDIUM_IMAGE});
}

static void offer_values(Completion *c, const Slot *slot) {
    if (slot->takes == TAKES_SPOT || slot->takes == TAKES_POINT)
        complete_with_words(c, "far-left left center right far-right", SORT_VARIANT);
    if (slot->takes == TAKES_SWITCH)
        complete_with(c, (Candidate){slot->name, .sort = SORT_VARIANT});
    for (uint32_t i = 0; slot->enumeration && i < slot->enumeration->variants.count; i++) {
        const Variant *variant = &slot->enumeration->variants.items[i];
        char *word = str_copy(&c->request->arena, str_from(variant->identifier));
        if (ascii_is_upper(*word)) *word += 'a' - 'A';
        complete_with(c, (Candidate){str_from(word), SORT_VARIANT, .def = variant->def});
    }
}

static void offer_operands(Completion *c, Production *p, const Def *command, Str operands) {
    c->typed = after_last(operands, " (,");
    Str given = trim(before(operands, c->typed));
    const ParameterList *parameters = &command->item->parameters;
    bool needs_name = false;
    for (uint32_t i = 1; i < parameters->count; i++) {
        Slot slot;
        if (!parameters->items[i].type ||
            !slot_of_parameter(p, command, &parameters->items[i], &slot))
            continue;
        offer_slot(c, p, &slot, given);
        needs_name |= slot.takes <= TAKES_TEXT && !given.size;
        if (!needs_name) offer_values(c, &slot);
    }
}

static void offer_commands(Completion *c, const Production *p, Str name) {
    c->typed = name;
    for (LineKind kind = LINE_IF; kind < LINE_KIND_COUNT; kind++)
        complete_with_words(c, story_command_name(kind), SORT_KEYWORD);
    LIST_EACH (role, p->roles) {
        if ((*role)->kind != ROLE_COMMAND) continue;
        const char *label = command_spelling(&c->request->arena, *role);
        complete_with(c, (Candidate){str_from(label), SORT_FUNCTION, .role = *role});
    }
}

static void offer_variables(Completion *c, const Production *p, Str line) {
    if (is_open(line, "(", ")")) {
        Str inside = after_last(line, "(");
        if (word_is(after_last(without_last(before(line, inside)), " ("), "unlocked")) {
            offer_roles(c, p, ROLE_UNLOCK, inside);
            return;
        }
    }
    offer_roles(c, p, ROLE_VARIABLE, after_last(line, " ({[=!<>+-*/%,"));
}

static void complete_command(Completion *c, Production *p, Str name, Str operands) {
    Str meaning = word_meaning(name);
    const Role *command = command_at_cursor(c->request, &(Str){0});
    if (!operands.size) {
        offer_commands(c, p, name);
    } else if (command) {
        command_at_cursor(c->request, &operands);
        if (operands.size) offer_operands(c, p, command->def, operands);
    } else if (is_one_of(meaning, "jump call")) {
        offer_roles(c, p, ROLE_SCENE, operands);
    } else if (is_one_of(meaning, "end unlock")) {
        offer_roles(c, p, str_is(meaning, "end") ? ROLE_ENDING : ROLE_UNLOCK, operands);
    } else if (is_one_of(meaning, "if elif else set unset add require")) {
        offer_variables(c, p, operands);
    } else if (str_is(meaning, "voice")) {
        c->typed = skip_spaces(operands);
        offer_files(c, p, (Wanted){meaning, .medium = MEDIUM_AUDIO});
    }
}

void complete_screenplay(Completion *c) {
    Production *p = enter_script(c->request);
    Str line = line_to_cursor(c->request);
    Str name, operands;
    if (!p || begins(line, "//") || begins(line, ";") || begins(line, "#")) return;
    bool has_options = is_among(first_character(line), "*-→⇒@■");
    if (is_open(line, "{", "}") || (has_options && is_open(line, "[【", "]】"))) {
        offer_variables(c, p, line);
    } else if (split_command(line, &name, &operands)) {
        complete_command(c, p, name, operands);
    } else if (has_options && is_open(line, ">→⇒", "[【")) {
        offer_roles(c, p, ROLE_SCENE, after_last(line, ">→⇒"));
    } else if (is_open(line, "(", ")")) {
        c->typed = after_last(line, "( ");
        offer_faces(c, p, trim(before(line, find_any(line, "("))));
    } else if (!has_options && !find_any(line, ":「.。").size) {
        c->typed = line;
        offer_people(c, p);
    }
}

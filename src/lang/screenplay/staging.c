/* Staging commands. Each is a `const fn` marked `#[command]`, and the types of its parameters say
 * how to read the writer's words: first the names, and then the other values in any order. */
#include "lang/screenplay/slots.h"

enum { WORD_LIMIT = 32, SLOT_LIMIT = 16 };

typedef struct {
    const Role *command;
    bool is_render; /* It takes the screen by value, and returns it. */
    Slot slots[SLOT_LIMIT];
    uint32_t slot_count;
    Str all, words[WORD_LIMIT];
    uint32_t word_count;
    Str speaker;
} Call;

static bool is_name(const Slot *slot) {
    return slot->takes <= TAKES_TEXT;
}

static bool read_signature(Production *p, Call *call) {
    const Def *def = call->command->def;
    ParameterList parameters = def->item->parameters;
    const TypeExpr *first = parameters.count ? parameters.items->type : NULL;
    call->is_render = str_is(written_type(p, first), "Screen");
    bool borrows = first && first->kind == TYPE_EXPR_REFERENCE && first->is_mut &&
                   str_is(written_type(p, first->inner), "Screen");
    if ((!call->is_render && !borrows) || parameters.count > SLOT_LIMIT) {
        diag_report(p->diags, E8507, def->name.span,
                    "a command takes a `&mut Screen`, and then at most %d values", SLOT_LIMIT - 1);
        return false;
    }
    for (uint32_t i = 1; i < parameters.count; i++) {
        if (slot_of_parameter(p, def, &parameters.items[i], &call->slots[call->slot_count++]))
            continue;
        diag_help(diag_report(p->diags, E8507, parameters.items[i].type->span,
                              "a screenplay cannot give a command a value of this type"),
                  "use `Character`, `ImageAsset`, `AudioAsset`, `Text`, `Duration`, `Point`, "
                  "`Color`, a number, `bool`, an enum without fields, or an `Option` of one");
        return false;
    }
    return true;
}

/* Gives each word to the first free slot that it fits. Returns the first that fits none. */
static uint32_t place_values(Production *p, Call *call, uint32_t from, uint32_t to) {
    for (; from < to; from++) {
        Slot *slot = call->slots;
        for (; slot < call->slots + call->slot_count; slot++) {
            if (!slot->code && (slot->code = slot_read(p, slot, call->words[from])) != NULL) break;
        }
        if (slot == call->slots + call->slot_count) break;
    }
    return from;
}

static Str words_between(const Call *call, uint32_t from, uint32_t to) {
    return from < to ? spanning(call->words[from], call->words[to - 1]) : (Str){0};
}

static Wanted wanted_by(const Production *p, const Call *call, const Slot *slot, Str words) {
    Wanted wanted = {slot->name, slot->takes == TAKES_AUDIO ? MEDIUM_AUDIO : MEDIUM_IMAGE,
                     .name = words, .written = words.size ? words : call->all};
    if (slot->takes == TAKES_FACE && slot > call->slots)
        wanted.owner = real_name(p, slot[-1].words);
    return wanted;
}

/* How far the last name runs: to where the values begin, or further if that is a known name. */
static uint32_t end_of_name(Production *p, const Call *call, const Slot *slot, uint32_t from) {
    bool may_be_empty = slot->is_optional || slot->takes == TAKES_FACE;
    uint32_t end = MIN(from + !may_be_empty, call->word_count);
    for (; end < call->word_count; end++) {
        Call trial = *call;
        if (place_values(p, &trial, end, call->word_count) == call->word_count) break;
    }
    for (uint32_t longer = call->word_count; longer > end && slot->takes != TAKES_TEXT; longer--) {
        Wanted wanted = wanted_by(p, call, slot, words_between(call, from, longer));
        if (slot->takes == TAKES_PERSON ? is_somebody(p, wanted.name)
                                        : !!glossary_match(p, &wanted))
            return longer;
    }
    return end;
}

static uint32_t end_of_person(Production *p, const Call *call, uint32_t from) {
    for (uint32_t end = call->word_count; end > from; end--) {
        Str name = words_between(call, from, end);
        /* `<!face smile>` is about the speaker, although a file is named `smile`. */
        Wanted face = {str_from("face"), MEDIUM_IMAGE, real_name(p, call->speaker), .name = name};
        if (person_find(p, name)) return end;
        if (is_somebody(p, name))
            return call->speaker.size && glossary_match(p, &face) ? from : end;
    }
    return from;
}

/* Returns the first word that has no use. */
static uint32_t place_words(Production *p, Call *call) {
    const Slot *last_name = NULL;
    for (uint32_t i = 0; i < call->slot_count; i++) {
        if (is_name(&call->slots[i])) last_name = &call->slots[i];
    }
    uint32_t at = 0;
    for (Slot *slot = call->slots; last_name && slot <= last_name; slot++) {
        if (!is_name(slot)) {
            if (at < call->word_count) slot->code = slot_read(p, slot, call->words[at]);
            at += slot->code != NULL;
            continue;
        }
        uint32_t end = slot->takes == TAKES_PERSON ? end_of_person(p, call, at) : at;
        if (end == at && slot->takes == TAKES_PERSON && call->speaker.size) {
            slot->words = call->speaker;
            continue;
        }
        if (end == at)
            end =
                slot == last_name ? end_of_name(p, call, slot, at) : MIN(at + 1, call->word_count);
        slot->words = words_between(call, at, end);
        at = end;
    }
    return place_values(p, call, at, call->word_count);
}

static void add_usage(Diagnostic *diag, const Call *call) {
    Buffer usage = {0};
    for (uint32_t i = 0; i < call->slot_count; i++) slot_describe(&call->slots[i], &usage);
    diag_help(diag, "it is written `@%s%s`", call->command->identifier, buffer_str(&usage).data);
    buffer_free(&usage);
}

/* NULL for a file that is missing and has no placeholder of its own. */
static const char *name_code(Production *p, Staging *staging, Call *call, Slot *slot) {
    Wanted wanted = wanted_by(p, call, slot, slot->words.data ? slot->words : str_from(""));
    if (slot->takes == TAKES_PERSON) {
        bool is_shown = slot + 1 < call->slots + call->slot_count && slot[1].takes == TAKES_FACE;
        Person *person = resolve_person(p, slot->words, is_shown);
        slot->words = person->name;
        return person_code(p, staging, person, wanted.written);
    }
    if (slot->takes == TAKES_TEXT) return quoted_code(p, "t![", slot->words, "]");
    if (slot->takes == TAKES_PICTURE) return picture_code(p, &wanted);
    if (slot->takes == TAKES_FACE)
        return str_format(&p->arena, "play::Face { picture: %s, is_named: %s }",
                          picture_code(p, &wanted), slot->words.size ? "true" : "false");
    const char *path = glossary_resolve(p, &wanted);
    if (!path) return NULL;
    return slot->takes == TAKES_AUDIO ? asset_code(p, path) : image_code(p, &wanted, path);
}

/* False if a value is lacking. */
static bool fill_defaults(Production *p, Call *call) {
    for (Slot *slot = call->slots; slot < call->slots + call->slot_count; slot++) {
        if (slot->takes == TAKES_SCREEN_SIZE)
            slot->code = str_format(&p->arena, "play::Size { w: %u, h: %u }", p->screen_width,
                                    p->screen_height);
        if (slot->takes == TAKES_SPOT && !slot->code)
            slot->code = spot_code(p, point_code(p, str_from("center")), false);
        if (slot->code || slot->words.size || slot->is_optional) continue;
        if (slot->takes == TAKES_SWITCH)
            slot->code = "false";
        else if (slot->takes != TAKES_FACE)
            return false;
    }
    return true;
}

static const char *notice_code(Production *p, Str kind, Str name) {
    const char *words = str_format(&p->arena, " %.*s: %.*s", STR_ARG(kind), STR_ARG(name));
    return quoted_code(p, "play::notice(&mut s, ", str_from(words), ");");
}

/* NULL after a report. */
static const char *call_code(Production *p, Staging *staging, Call *call) {
    if (!fill_defaults(p, call)) {
        add_usage(REPORT_AT(p, E8506, call->all, "this command lacks something"), call);
        return NULL;
    }
    Buffer code = {0};
    buffer_format(&code, call->is_render ? "s = %s(s" : "%s(&mut s", role_path(p, call->command));
    for (Slot *slot = call->slots; slot < call->slots + call->slot_count; slot++) {
        bool is_named = slot->words.size || slot->takes == TAKES_FACE;
        if (is_named && (slot->code = name_code(p, staging, call, slot)) == NULL) {
            buffer_free(&code);
            return notice_code(p, slot->name, slot->words);
        }
        buffer_format(&code,
                      !slot->code         ? ", None"
                      : slot->is_optional ? ", Some(%s)"
                                          : ", %s",
                      slot->code);
    }
    buffer_add(&code, str_from(");"));
    return buffer_finish(&code, &p->arena);
}

const Role *find_command(Production *p, Str name) {
    Str alias = glossary_value(p, "command", name);
    const Role *command = role_find(p, ROLE_COMMAND, alias.size ? alias : name);
    return command ? command : role_find(p, ROLE_COMMAND, word_meaning(name));
}

/* `@music stop` is the command `music_stop`. */
static bool take_command(Production *p, Call *call, Str name, Str *operands) {
    call->command = find_command(p, name);
    Str rest = *operands;
    Str word = take_word(&rest);
    if (word.size && word.data == trim(*operands).data) {
        const char *both = str_format(&p->arena, "%.*s_%.*s", STR_ARG(word_meaning(name)),
                                      STR_ARG(word_meaning(word)));
        const Role *longer = role_find(p, ROLE_COMMAND, str_from(both));
        if (longer) {
            call->command = longer;
            *operands = rest;
        }
    }
    if (call->command) return read_signature(p, call);
    if (word_is(name, "window"))
        REPORT_AT(p, E8506, name, "write `@window hide` or `@window show`");
    else
        report_unknown_role(p, ROLE_COMMAND, name);
    return false;
}

static const char *command_code(Production *p, Staging *staging, Str name, Str operands,
                                Str speaker) {
    Call call = {.all = operands.size ? spanning(name, operands) : name, .speaker = speaker};
    if (begins(operands, "(") && last_character(operands) == ')') {
        take(&operands, "(");
        operands = before(operands, find_any(operands, ")"));
    }
    if (!take_command(p, &call, name, &operands)) return NULL;
    for (Str word; call.word_count < WORD_LIMIT && (word = take_word(&operands)).data;)
        call.words[call.word_count++] = word;
    uint32_t unused = place_words(p, &call);
    if (unused == call.word_count && !trim(operands).size) return call_code(p, staging, &call);
    Str word = unused < call.word_count ? call.words[unused] : trim(operands);
    add_usage(REPORT_AT(p, E8506, word, "`%.*s` does not fit this command", STR_ARG(word)), &call);
    return NULL;
}

static void add_statement(Production *p, Staging *staging, Str written, const char *code) {
    if (!code) return;
    if (!staging->title.data) staging->title = written;
    staging->pending.depth = 2;
    output_new_line(&staging->pending, span_of(p, written));
    output_add(&staging->pending, code);
}

/* A long script repeats a few commands, so each spelling is read once. */
void stage_command(Production *p, Staging *staging, Str name, Str operands, Str speaker) {
    Str written = operands.size ? spanning(name, operands) : name;
    uint64_t key = hash_mix(hash_bytes(written), hash_bytes(speaker));
    const char *code = map_get_pointer(&staging->statements, key);
    if (!code) code = command_code(p, staging, name, operands, speaker);
    if (code) map_put_pointer(&staging->statements, key, code);
    add_statement(p, staging, written, code);
}

void stage_face(Production *p, Staging *staging, const Line *line) {
    Call call = {role_find(p, ROLE_COMMAND, str_from("show")), .all = line->face,
                 .speaker = line->name};
    uint64_t key = hash_mix(hash_bytes(line->name), ~hash_bytes(line->face));
    const char *code = map_get_pointer(&staging->statements, key);
    Str rest = line->face;
    if (!code && read_signature(p, &call)) {
        call.words[call.word_count++] = line->name;
        for (Str word; call.word_count < WORD_LIMIT && (word = take_word(&rest)).data;)
            call.words[call.word_count++] = word;
        call.slots[0].words = line->name;
        uint32_t end = end_of_name(p, &call, &call.slots[1], 1);
        call.slots[1].words = words_between(&call, 1, end);
        place_values(p, &call, end, call.word_count);
        code = call_code(p, staging, &call);
    }
    if (code) map_put_pointer(&staging->statements, key, code);
    add_statement(p, staging, spanning(line->name, line->face), code);
}

const char *stage_voice(Production *p, Staging *staging, Str name) {
    Wanted wanted = {str_from("voice"), MEDIUM_AUDIO, .name = name, .written = name};
    const char *path = glossary_resolve(p, &wanted);
    if (!path) add_statement(p, staging, name, notice_code(p, wanted.kind, name));
    return path ? asset_code(p, path) : NULL;
}

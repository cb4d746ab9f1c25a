/* The words of a line, with their ruby, effects, values and commands. Whatever is not exactly one
 * of those is shown as it is written. */
#include "lang/screenplay/production.h"

enum { EFFECT_LIMIT = 8, COMMAND_LIMIT = 255, TAG_BYTES = 256 };

typedef struct {
    Production *p;
    Output *out;
    Staging *staging;
    Str speaker;
    Buffer words; /* Not yet written. */
    size_t start; /* Of the pieces, in `out`. */
    struct {
        Key tag;
        const char *code;
    } effects[EFFECT_LIMIT];
    uint32_t effect_count, command_count;
    size_t mark_end; /* In `out`, of the last mark. */
} Writer;

static void begin_piece(Writer *w, const char *opening) {
    if (w->out->text.size > w->start) output_add(w->out, " ");
    output_add(w->out, opening);
}

static void add_effects(Writer *w) {
    for (uint32_t i = 0; i < w->effect_count; i++)
        buffer_format(&w->out->text, i ? ".and(%s)" : "%s", w->effects[i].code);
}

static void end_styled(Writer *w) {
    if (!w->effect_count) return;
    output_add(w->out, "](");
    add_effects(w);
    output_add(w->out, ")");
}

static void flush_words(Writer *w) {
    if (!w->words.size) return;
    begin_piece(w, w->effect_count ? "![" : "");
    output_string(w->out, buffer_str(&w->words));
    end_styled(w);
    buffer_truncate(&w->words, 0);
}

static void write_cue(Writer *w, const char *code) {
    flush_words(w);
    begin_piece(w, "![\"\"](");
    buffer_format(&w->out->text, "%s)", code);
}

/* `灯台《とう|だい》` puts a reading over each character. */
static void write_ruby(Writer *w, Str base, Str reading) {
    flush_words(w);
    begin_piece(w, w->effect_count ? "![[" : "[");
    output_string(w->out, base);
    output_add(w->out, "](");
    for (Str rest;; reading = rest) {
        rest = find_any(reading, "|");
        output_string(w->out, before(reading, rest));
        if (!take(&rest, "|")) break;
        output_add(w->out, "|");
    }
    output_add(w->out, ")");
    end_styled(w);
}

/* Takes what comes before `closing`, and that too. Only so far ahead, to keep long lines cheap. */
static bool take_until(Str *text, const char *closing, Str *inside) {
    Str end = find_any((Str){text->data, MIN(text->size, TAG_BYTES)}, closing);
    if (!end.size) return false;
    *inside = before(*text, end);
    *text = spanning(end, *text);
    take_character(text);
    return inside->size;
}

static bool push_effect(Writer *w, Key tag, const char *code) {
    if (!code || w->effect_count == EFFECT_LIMIT) return false;
    flush_words(w);
    w->effects[w->effect_count].tag = tag;
    w->effects[w->effect_count++].code = code;
    return true;
}

static bool pop_effect(Writer *w, Key tag) {
    uint32_t at = w->effect_count;
    while (at && tag && w->effects[at - 1].tag != tag) at--;
    if (!at) return false;
    flush_words(w);
    memmove(w->effects + at - 1, w->effects + at, (w->effect_count-- - at) * sizeof *w->effects);
    return true;
}

/* After `｜`: base "《" reading "》". */
static bool take_marked_ruby(Writer *w, Str *rest) {
    Str base, reading;
    if (begins(*rest, "《")) {
        buffer_add(&w->words, str_from("《"));
        return take(rest, "《");
    }
    if (!take_until(rest, "《", &base) || find_any(base, "|<{").size ||
        !take_until(rest, "》", &reading))
        return false;
    write_ruby(w, base, reading);
    return true;
}

/* After `《`: a reading for the kanji before it, or `《《dots》》`. */
static bool take_reading(Writer *w, Str *rest) {
    Str inside;
    if (take(rest, "《")) {
        if (!take_until(rest, "》", &inside) || !take(rest, "》") ||
            !push_effect(w, 0, "play::dots()"))
            return false;
        buffer_add(&w->words, inside);
        return pop_effect(w, 0);
    }
    Str words = buffer_str(&w->words);
    Str kept = words;
    while (is_kanji(last_character(kept))) kept = without_last(kept);
    /* In `映画《七人の侍》` the brackets hold a title. */
    if (kept.size == words.size || !take_until(rest, "》", &inside)) return false;
    for (Str each = inside; each.size;) {
        if (is_kanji(take_character(&each))) return false;
    }
    const char *base =
        str_copy(&w->p->arena, (Str){words.data + kept.size, words.size - kept.size});
    buffer_truncate(&w->words, kept.size);
    write_ruby(w, str_from(base), inside);
    return true;
}

static void write_value(Writer *w, const char *code) {
    flush_words(w);
    begin_piece(w, w->effect_count ? "{play::effect(play::to_text(" : "{");
    output_add(w->out, code);
    if (w->effect_count) output_add(w->out, "), ");
    add_effects(w);
    output_add(w->out, w->effect_count ? ")}" : "}");
}

/* After `{`. */
static bool take_value(Writer *w, Str *rest) {
    Production *p = w->p;
    Str inside;
    if (!take_until(rest, "}", &inside)) return false;
    Str name = take_name(&inside);
    if (!name.size || inside.size) return false;
    const Role *variable = role_find(p, ROLE_VARIABLE, name);
    if (variable && variable->holds == HOLDS_FLAG) {
        REPORT_AT(p, E8507, name, "`%.*s` is a flag, which has no words to show", STR_ARG(name));
    } else if (variable || kagari_has_name(p, name)) {
        write_value(w, variable ? role_path(p, variable) : str_copy(&p->arena, name));
        return true;
    } else {
        diag_help(REPORT_AT(p, W8509, name, "`%.*s` is no variable, so it is shown in its braces",
                            STR_ARG(name)),
                  "if that is meant, write `\\{`");
    }
    return false;
}

/* After `<!`: a command, which runs when the text gets there. */
static bool take_command(Writer *w, Str inside) {
    Production *p = w->p;
    Str operands = find_any(inside, " (");
    Str name = before(inside, operands);
    if (!is_letter(first_character(name))) return false;
    if (!w->staging || w->command_count++ >= COMMAND_LIMIT) {
        REPORT_AT(p, E8506, inside,
                  w->staging ? "a line can hold at most 255 commands"
                             : "the words of a choice cannot hold a command");
        return true;
    }
    /* Commands that touch share a mark, so that a translator has only one to place. */
    if (w->words.size || w->out->text.size != w->mark_end) {
        write_cue(w, str_format(&p->arena, "play::mark(%u)", w->staging->marks));
        staging_at_mark(w->staging, span_of(p, inside));
        w->mark_end = w->out->text.size;
    }
    stage_command(p, w->staging, name, trim(operands), w->speaker);
    return true;
}

static const char *applied(Writer *w, const char *function, const char *argument) {
    return argument ? str_format(&w->p->arena, "play::%s(%s)", function, argument) : NULL;
}

static const char *effect_code(Writer *w, Str tag, Str operand) {
    if (str_is(tag, "color")) return applied(w, "color_text", color_code(w->p, operand));
    if (str_is(tag, "size")) return applied(w, "size", decimal_code(w->p, operand));
    if (str_is(tag, "speed")) return applied(w, "speed_scale", decimal_code(w->p, operand));
    if (operand.size) return NULL;
    return str_is(tag, "b")      ? "play::bold()"
           : str_is(tag, "i")    ? "play::italic()"
           : str_is(tag, "dots") ? "play::dots()"
                                 : NULL;
}

static bool apply_tag(Writer *w, Str tag, Str operand) {
    uint32_t ms = 500;
    if (str_is(tag, "br") && is_one_of(operand.size ? operand : str_from("/"), "/")) {
        buffer_add_char(&w->words, '\n');
    } else if (str_is(tag, "wait") && (!operand.size || read_duration(operand, true, &ms))) {
        write_cue(w, str_format(&w->p->arena, "play::pause(play::ms(%u))", ms));
    } else if (str_is(tag, "ask")) {
        const Role *name = role_find(w->p, ROLE_VARIABLE, operand);
        if (!name || name->holds != HOLDS_TYPED_NAME) return false;
        flush_words(w);
        begin_piece(w, "");
        buffer_format(&w->out->text, "{play::ask_name(%s)}", role_path(w->p, name));
    } else {
        return push_effect(w, name_key(tag), effect_code(w, tag, operand));
    }
    return true;
}

/* After `<`. */
static bool take_tag(Writer *w, Str *rest) {
    Str inside;
    if (!take_until(rest, ">", &inside) || first_character(inside) == ' ') return false;
    Str whole = inside;
    if (is_one_of(inside, "*")) {
        /* At the end, the line waits for a click anyway. */
        if (trim(*rest).size) write_cue(w, "play::click_wait()");
        return true;
    }
    if (take(&inside, "!")) return take_command(w, trim(inside));
    bool closes = take(&inside, "/");
    Str operand = find_any(inside, " =/");
    Str tag = word_meaning(before(inside, operand));
    operand = trim(operand);
    take(&operand, "=");
    if (closes ? pop_effect(w, name_key(tag)) : apply_tag(w, tag, trim(operand))) return true;
    /* `<pause for effect>` is prose, but `<wait 5x>` is a slip. */
    if (is_one_of(tag, "b i dots color size speed wait ask") && !find_any(trim(operand), " ").size)
        diag_help(REPORT_AT(w->p, W8509, whole, "this tag %s, so it is shown as it is",
                            closes ? "closes nothing" : "cannot be read"),
                  "tags look like `<b>…</b>`, `<color red>`, `<size 1.5>`, `<wait 0.5>` and "
                  "`<ask hero>`; `\\<` shows a bracket");
    return false;
}

/* After the first `/`. The one in `https://` breaks no line. */
static bool take_break(Writer *w, Str *rest) {
    Str words = buffer_str(&w->words);
    bool is_address = str_ends_with(words, ":") && last_character(without_last(words)) < 0x80;
    if (!take(rest, "/")) return false;
    /* `///` is a blush. */
    if (is_address || begins(*rest, "/") || last_character(words) == '/') return false;
    while (str_ends_with(buffer_str(&w->words), " ")) buffer_truncate(&w->words, w->words.size - 1);
    buffer_add_char(&w->words, '\n');
    while (str_starts_with(*rest, " ")) take_character(rest);
    return true;
}

static bool take_escape(Writer *w, Str *rest) {
    Str start = *rest;
    uint32_t c = take_character(rest);
    if (!is_among(c, "\\{}<>/|《[【-→")) return false;
    buffer_add(&w->words, before(start, *rest));
    return true;
}

static bool take_markup(Writer *w, uint32_t first, Str *rest) {
    switch (first) {
    case '\\': return take_escape(w, rest);
    case '/': return take_break(w, rest);
    case '<': return take_tag(w, rest);
    case '{': return take_value(w, rest);
    case '|': return take_marked_ruby(w, rest);
    case U'《': return take_reading(w, rest);
    case '\n':
        buffer_add_char(&w->words, '\n');
        *rest = trim(*rest);
        return true;
    default: return false;
    }
}

/* The bytes before the first that could begin any markup. */
static size_t plain_size(Str text) {
    /* 0xEF begins the full-width signs, and 0x8A ends `《`. */
    static const bool IS_SUSPECT[256] = {
        ['\\'] = 1, ['/'] = 1, ['<'] = 1, ['{'] = 1, ['|'] = 1, ['\n'] = 1, [0xEF] = 1, [0x8A] = 1};
    for (size_t i = 0; i < text.size; i++) {
        if (LIKELY(!IS_SUSPECT[(uint8_t)text.data[i]])) continue;
        if ((uint8_t)text.data[i] != 0x8A) return i;
        if (str_ends_with((Str){text.data, i + 1}, "《")) return i + 1 - strlen("《");
    }
    return text.size;
}

void write_text(Production *p, Output *out, Str text, Staging *staging, Str speaker) {
    output_add(out, "t![");
    if (plain_size(text) == text.size) {
        output_string(out, text);
        output_add(out, "]");
        return;
    }
    Writer w = {p, out, staging, speaker, .start = out->text.size};
    while (text.size) {
        size_t plain = plain_size(text);
        Str rest = {text.data + plain, text.size - plain};
        buffer_add(&w.words, before(text, rest));
        text = rest;
        uint32_t first = take_character(&rest);
        Str after = rest;
        if (!take_markup(&w, first, &after)) {
            buffer_add(&w.words, before(text, rest));
            after = rest;
        }
        text = after;
    }
    flush_words(&w);
    buffer_free(&w.words);
    output_add(out, "]");
}

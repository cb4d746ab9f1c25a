/* Conditions and values. They are Kagari expressions, typed at any width, that may also say `and`,
 * `or`, `not` and `=`. Each word is copied or replaced by itself, so it keeps its own place. */
#include "base/ascii.h"
#include "lang/screenplay/production.h"

typedef enum {
    WORD_END,
    WORD_NAME,
    WORD_NUMBER,
    WORD_STRING,
    WORD_SIGN,
    WORD_RANDOM,   /* `random(1, 6)` */
    WORD_UNLOCKED, /* `unlocked(true end)` */
    WORD_STRAY,
} WordKind;

typedef struct {
    WordKind kind;
    Str text;
    const char *sign; /* As Kagari spells it. */
    Str inside;       /* Its brackets or quotation marks. */
} Word;

/* Longer ones first. After each sign, the other ways to type it. */
static const char *const SIGNS[] = {
    "..=", "..", "::", "=>", "==",   "!= ≠ <>", "<= ≦ ≤", ">= ≧ ≥", "&&", "||", "->",
    "=",   "<",  ">",  "+",  "- ー", "* ×",     "/ ÷",    "%",      "!",  "&",  "|",
    "^",   "(",  ")",  "[",  "]",    "{",       "}",      ", 、",   ".",  ":",  ";"};

static const struct {
    const char *words, *sign;
} SPELT_SIGNS[] = {{"and かつ", "&&"}, {"or または", "||"}, {"not", "not"}};

static const char KAGARI_WORDS[] = "if else match let crate super self std none";

Str take_name(Str *text) {
    Str start = *text = trim(*text);
    if (ascii_is_digit(first_character(start)) || begins(start, "ー")) return (Str){start.data, 0};
    while (is_letter(first_character(*text)) && !begins(*text, "ー=")) take_character(text);
    return before(start, *text);
}

static const char *take_sign(Production *p, Str *text) {
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        char spelling[8];
        for (const char *at = SIGNS[i]; *at; at += *at == ' ') {
            size_t size = strcspn(at, " ");
            memcpy(spelling, at, size);
            spelling[size] = '\0';
            if (take(text, spelling))
                return str_copy(&p->arena, (Str){SIGNS[i], strcspn(SIGNS[i], " ")});
            at += size;
        }
    }
    return NULL;
}

static Word take_function(const Production *p, Word name, Str *text) {
    Str inside = trim(*text);
    if (!take(&inside, "(") || kagari_has_name(p, name.text)) return name;
    Str meaning = word_meaning(name.text);
    if (!is_one_of(meaning, "random unlocked")) return name;
    Str rest = find_any(inside, ")");
    inside = trim(before(inside, rest));
    if (!take(&rest, ")")) return name;
    *text = rest;
    return (Word){str_is(meaning, "random") ? WORD_RANDOM : WORD_UNLOCKED, before(name.text, rest),
                  .inside = inside};
}

static Word next_word(Production *p, Str *text) {
    Str start = *text = trim(*text);
    if (!start.size || begins(start, "//")) return (Word){WORD_END, .text = {start.data, 0}};
    Word word = {WORD_NAME, .text = take_name(text)};
    for (size_t i = 0; i < COUNT_OF(SPELT_SIGNS) && word.text.size; i++) {
        if (is_one_of(word.text, SPELT_SIGNS[i].words))
            return (Word){WORD_SIGN, word.text, .sign = SPELT_SIGNS[i].sign};
    }
    if (word.text.size) return take_function(p, word, text);
    uint32_t first = first_character(start);
    if (ascii_is_digit(first)) {
        word.kind = WORD_NUMBER;
        while (first_character(*text) < 0x80 && is_letter(first_character(*text)))
            take_character(text);
    } else if (is_among(first, "\"“”「")) {
        word.inside = take_word(text);
        word.kind = word.inside.data + word.inside.size < text->data ? WORD_STRING : WORD_STRAY;
    } else {
        word.sign = take_sign(p, text);
        word.kind = word.sign ? WORD_SIGN : WORD_STRAY;
        if (!word.sign) take_character(text);
    }
    word.text = before(start, *text);
    return word;
}

static bool is_sign(Word word, const char *signs) {
    return word.kind == WORD_SIGN && is_one_of(str_from(word.sign), signs);
}

static const char *truth_of(Word word) {
    if (word.kind != WORD_NAME) return NULL;
    return is_one_of(word.text, "true オン")    ? "true"
           : is_one_of(word.text, "false オフ") ? "false"
                                                : NULL;
}

/* Finds the slips that would confuse Kagari's parser. Within braces it is on its own. */
static bool check_form(Production *p, Str text) {
    enum { DEPTH_LIMIT = 64 };
    char open[DEPTH_LIMIT];
    uint32_t depth = 0;
    bool wants_value = true;
    bool is_kagari = find_any(text, "{").size;
    Str rest = text;
    Word word, last = {0};
    for (; (word = next_word(p, &rest)).kind; last = word) {
        bool fits = word.kind != WORD_STRAY;
        if (is_sign(word, "( [ {")) {
            fits = depth < DEPTH_LIMIT;
            if (fits) open[depth++] = *word.sign == '(' ? ')' : (char)(*word.sign + 2);
            wants_value = true;
        } else if (is_sign(word, ") ] }")) {
            fits = depth && open[--depth] == *word.sign &&
                   (is_kagari || !wants_value || is_sign(last, "( ,"));
            wants_value = false;
        } else if (word.kind == WORD_SIGN) {
            bool is_prefix = is_sign(word, "! not");
            fits = is_kagari || (!is_sign(word, "; : => ->") &&
                                 (is_sign(word, "-") || is_prefix == wants_value));
            wants_value = true;
        } else {
            fits &= is_kagari || wants_value;
            wants_value = false;
        }
        if (fits) continue;
        diag_help(REPORT_AT(p, E8506, word.text, "`%.*s` does not fit here", STR_ARG(word.text)),
                  "a condition looks like `met and love >= 3`; a variable's name has no spaces");
        return false;
    }
    if (!wants_value && !depth) return true;
    REPORT_AT(p, E8506, text, depth ? "a bracket here is never closed" : "this stops too soon");
    return false;
}

static void add_narrow(Output *out, Str text) {
    while (text.size) buffer_add_code_point(&out->text, take_character(&text));
}

static bool read_bounds(Str text, int64_t *low, int64_t *high) {
    return read_integer(take_word(&text), low) && read_integer(take_word(&text), high) &&
           !text.size && *low <= *high;
}

/* False after a report. */
static bool write_function(Production *p, Output *out, Word word) {
    int64_t low, high;
    if (p->script->is_sheet) {
        diag_help(
            REPORT_AT(p, E8508, word.text, "a row's condition must give the same answer each time"),
            "put this in a variable first, in a scene");
    } else if (word.kind == WORD_UNLOCKED) {
        const Role *unlock = role_require(p, ROLE_UNLOCK, word.inside);
        if (unlock) buffer_format(&out->text, "%s.read()", role_path(p, unlock));
        return unlock != NULL;
    } else if (read_bounds(word.inside, &low, &high)) {
        buffer_format(&out->text, "play::rng_choose::<Int<%lld, %lld>>()", (long long)low,
                      (long long)high);
        return true;
    } else {
        REPORT_AT(p, E8506, word.text,
                  "write the least and the most that it can be: `random(1, 6)`");
    }
    return false;
}

/* False after a report. */
static bool write_name(Production *p, Output *out, Word word, bool is_part, Word next) {
    is_part |= is_sign(next, ":: !");
    RoleKind kind = is_sign(next, "(") ? ROLE_SCENE : ROLE_VARIABLE;
    const Role *role = is_part ? NULL : role_find(p, kind, word.text);
    bool is_kagari = kagari_has_name(p, word.text);
    if (role && role->holds == HOLDS_TYPED_NAME) {
        REPORT_AT(p, E8507, word.text, "what the player types can be shown, but not tested");
        return false;
    }
    /* In a sheet, Kagari's names mean what they do in the module around it. */
    if (role && !(is_kagari && role->def && p->script->is_sheet)) {
        output_add(out, role->def && p->script->is_sheet ? role->identifier : role_path(p, role));
    } else if (!is_part && truth_of(word)) {
        output_add(out, truth_of(word));
    } else if (is_part || is_kagari || kind == ROLE_SCENE || is_one_of(word.text, KAGARI_WORDS)) {
        add_narrow(out, word.text);
    } else {
        report_unknown_role(p, ROLE_VARIABLE, word.text);
        return false;
    }
    return true;
}

/* `not` covers a whole comparison, as in Python; Kagari's `!` does not. */
static bool write_words(Production *p, Output *out, Str text) {
    IndexList negations = {0}; /* The depth at which each open one began. */
    uint32_t depth = 0;
    bool is_valid = true;
    bool has_braces = find_any(text, "{").size;
    for (Word word, last = {0};; last = word) {
        word = next_word(p, &text);
        bool ends = !word.kind || is_sign(word, "&& || ) ] } ,");
        for (; ends && negations.count && LIST_LAST(negations) == depth; negations.count--)
            output_add(out, ")");
        if (!word.kind) break;
        if (last.kind && !is_sign(last, "( [ ! not :: .") && !is_sign(word, ") ] , :: .") &&
            !(last.kind == WORD_NAME && is_sign(word, "( [ !")))
            output_add(out, " ");
        output_link(out, span_of(p, word.text));
        depth += is_sign(word, "( [ {") - is_sign(word, ") ] }");
        if (word.kind == WORD_NAME) {
            /* Within braces it may be a local. */
            bool is_part =
                is_sign(last, ":: .") || (has_braces && !role_find(p, ROLE_VARIABLE, word.text));
            is_valid &=
                write_name(p, out, word, is_part, next_word(p, &(Str){text.data, text.size}));
        } else if (word.kind == WORD_RANDOM || word.kind == WORD_UNLOCKED) {
            is_valid &= write_function(p, out, word);
        } else if (word.kind == WORD_STRING) {
            output_add(out, "t![");
            output_string(out, word.inside);
            output_add(out, "]");
        } else if (word.kind == WORD_NUMBER) {
            add_narrow(out, word.text);
        } else if (is_sign(word, "not")) {
            LIST_PUSH(negations, depth);
            output_add(out, "!(");
        } else {
            output_add(out, is_sign(word, "=") && !has_braces ? "==" : word.sign);
        }
    }
    LIST_FREE(negations);
    return is_valid;
}

bool write_expression(Production *p, Output *out, Str text) {
    Output words = {0};
    bool is_valid = check_form(p, text) && write_words(p, &words, text);
    if (is_valid) output_append(out, &words);
    output_free(&words);
    return is_valid;
}

void write_condition(Production *p, Output *out, Str text) {
    size_t start = out->text.size;
    if (!write_expression(p, out, text)) output_add(out, "true");
    static const DiagCode codes[] = {E2001, E2015};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        output_reword(out, start,
                      (Rewording){codes[i], .help = "a flag stands alone, as in `met`, and a "
                                                    "counter is compared, as in `love >= 3`"});
}

/* The largest number in the text, which is how far a counter there is expected to go. */
static int64_t largest_number(Production *p, Str text) {
    int64_t largest = 0;
    for (Word word; (word = next_word(p, &text)).kind;) {
        int64_t value;
        if (word.kind == WORD_NUMBER && read_integer(word.text, &value))
            largest = MAX(largest, value);
        if (word.kind == WORD_RANDOM) largest = MAX(largest, largest_number(p, word.inside));
    }
    return largest;
}

Holds guess_holds(Production *p, Str text, int64_t *largest) {
    Holds holds = HOLDS_UNKNOWN;
    *largest = largest_number(p, text);
    int depth = 0;
    for (Word word; (word = next_word(p, &text)).kind;) {
        depth += is_sign(word, "(") - is_sign(word, ")");
        if (is_sign(word, "= == != < > <= >= && || ! not") || (!depth && truth_of(word)) ||
            word.kind == WORD_UNLOCKED)
            return HOLDS_FLAG;
        if (holds) continue;
        const Role *role = NULL;
        if (word.kind == WORD_NAME)
            role = role_find(p, begins(trim(text), "(") ? ROLE_SCENE : ROLE_VARIABLE, word.text);
        if (role) *largest = MAX(*largest, MAX(role->largest, role->gains));
        holds = role                                                   ? role->holds
                : word.kind == WORD_NUMBER || word.kind == WORD_RANDOM ? HOLDS_NUMBER
                : word.kind == WORD_STRING                             ? HOLDS_WORDS
                                                                       : HOLDS_UNKNOWN;
    }
    return holds;
}

void note_comparisons(Production *p, Str text) {
    int64_t largest = largest_number(p, text);
    for (Word word; largest && (word = next_word(p, &text)).kind;) {
        Role *variable = word.kind == WORD_NAME ? role_find(p, ROLE_VARIABLE, word.text) : NULL;
        if (variable) variable->largest = MAX(variable->largest, largest);
    }
}

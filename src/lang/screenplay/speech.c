/* Tells speech from narration that only looks like it, such as `One rule: never look back` or
 * `彼は言った「はい」`. A doubtful line is speech only if its speaker is known from elsewhere. */
#include <unicode/uchar.h>

#include "base/ascii.h"
#include "lang/screenplay/production.h"

enum { NAME_BYTES = 96, NAME_WORDS = 4, JAPANESE_NAME_LENGTH = 12, SUSPICIOUS_REPEATS = 3 };

typedef enum { NAME_IMPOSSIBLE, NAME_DOUBTFUL, NAME_SURE } Likeness;

static const char LABELS[] =
    "note warning caution ps p.s. nb todo subject re step rule chapter part "
    "act scene episode day he she it we they i you this that there then "
    "and but so 注 注意 備考 場所 時間 時刻 日時 件名 結果 結論 例 追伸";
static const char PRONOUNS[] = "これ それ あれ ここ そこ ぼく わたし きみ おれ あなた みんな";
static const char PARTICLES[] = "はがをにともでてたのくるう";

static bool is_hiragana(uint32_t c) {
    return c >= U'ぁ' && c <= U'ゖ';
}

/* A phrase ends in a particle or a verb; a name that does so is all in hiragana, like まこと. */
static Likeness judge_japanese(Str name) {
    Str topic = find_any(name, "は");
    if (str_count_characters(name) > JAPANESE_NAME_LENGTH || find_any(name, "を").size ||
        (topic.size && topic.data > name.data && !is_hiragana(last_character(before(name, topic)))))
        return NAME_DOUBTFUL;
    if (is_one_of(name, LABELS) || is_one_of(name, "そして しかし だが でも ただ 一言") ||
        begins(name, "そして") ||
        (begins(name, "第") && is_among(last_character(name), "章話幕部")))
        return NAME_DOUBTFUL;
    if (!is_among(last_character(name), PARTICLES)) return NAME_SURE;
    Str stem = without_last(name);
    if (is_one_of(stem, PRONOUNS)) return NAME_DOUBTFUL;
    while (is_hiragana(first_character(stem))) take_character(&stem);
    return stem.size ? NAME_DOUBTFUL : NAME_SURE;
}

static Likeness judge_western(Str name, bool goes_on) {
    uint32_t words = 0, plain_words = 0;
    Str rest = name;
    for (Str word; (word = take_word(&rest)).data; words++) {
        if (!words && is_one_of(word, LABELS)) return NAME_DOUBTFUL;
        plain_words += words && u_islower((UChar32)first_character(word)) &&
                       !is_one_of(word, "of the and de van von");
    }
    if (words > NAME_WORDS) return NAME_DOUBTFUL;
    if (!plain_words) return NAME_SURE;
    rest = name;
    take_word(&rest);
    /* `Old man: Hello` is speech; `One rule: never` and `Ren said: Go` are not. */
    goes_on |= str_ends_with(name, "ed") ||
               is_one_of(trim(rest), "said says read reads wrote thought is was");
    return words == 2 && !goes_on ? NAME_SURE : NAME_DOUBTFUL;
}

static Likeness judge_afresh(Str name, bool goes_on) {
    if (!name.size || find_any(name, "、。,;!\"“”<>|《》「」『』()[]*").size)
        return NAME_IMPOSSIBLE;
    bool is_japanese = false, has_letters = false;
    for (Str rest = name; rest.size;) {
        uint32_t c = take_character(&rest);
        is_japanese |= c >= U'々';
        has_letters |= c == '?' || (is_letter(c) && !ascii_is_digit(c));
    }
    if (!has_letters) return NAME_DOUBTFUL;
    return is_japanese ? judge_japanese(name) : judge_western(name, goes_on);
}

/* A script has few speakers and many lines. */
static Likeness judge(Production *p, Str name, Str said) {
    bool goes_on = u_islower((UChar32)first_character(said));
    uint64_t key = hash_mix(hash_bytes(name), goes_on);
    uint64_t known = map_get(&p->likenesses, key);
    if (!known) map_put(&p->likenesses, key, known = judge_afresh(name, goes_on) + 1);
    return (Likeness)(known - 1);
}

/* Where the quotation that opens the text closes; empty if it does not. */
static Str find_closing(Str text) {
    uint32_t open = take_character(&text);
    const char *pair = open == U'「' ? "「」" : open == U'『' ? "『』" : "()";
    for (int depth = 1; (text = find_any(text, pair)).size; take_character(&text)) {
        depth += first_character(text) == open ? 1 : -1;
        if (!depth) break;
    }
    return text;
}

/* Takes `(smile)` if more follows it. */
static Str take_face(Str *text) {
    Str closing = begins(*text, "(") ? find_closing(*text) : (Str){0};
    Str rest = closing;
    if (!take(&rest, ")") || !is_among(first_character(trim(rest)), ":「『(")) return (Str){0};
    take(text, "(");
    Str face = trim(before(*text, closing));
    *text = trim(rest);
    return face;
}

/* `【さくら】` and `"the old man"` are names whatever they hold. */
static Str take_marked_name(Str *text) {
    Str inside = *text;
    uint32_t open = take_character(&inside);
    if (open != U'【' && open != '"') return (Str){0};
    Str closing =
        find_any((Str){inside.data, MIN(inside.size, NAME_BYTES)}, open == '"' ? "\"" : "】");
    Str rest = spanning(closing, *text);
    if (!closing.size || !take_character(&rest) ||
        !is_among(first_character(trim(rest)), open == '"' ? ":(" : ":(「『"))
        return (Str){0};
    *text = trim(rest);
    return trim(before(inside, closing));
}

/* Straight after the bracket, `//` would be a line break. */
static bool is_remark(Str after) {
    return is_comment(trim(after)) && !begins(after, "//");
}

/* `「はい」「いいえ」`, with nothing between or after. */
static bool is_all_quotations(Str text) {
    while (is_among(first_character(text), "「『")) {
        text = find_closing(text);
        if (!take_character(&text)) return false;
        text = trim(text);
    }
    return !text.size;
}

/* speech = name ["(" face ")"] (":" text | [":"] ("「" text "」")+ [comment]) */
bool split_speech(Production *p, Line *line) {
    Str rest = line->text;
    Str name = take_marked_name(&rest);
    bool is_marked = name.size;
    if (!is_marked) {
        Str head = find_any((Str){rest.data, MIN(rest.size, NAME_BYTES)}, ":(「『");
        if (!head.size) return true;
        name = trim(before(rest, head));
        rest = spanning(head, rest);
    }
    Str face = take_face(&rest);
    /* `10:30` and `https://` have no space after the colon. */
    bool is_tight = *rest.data == ':';
    bool has_colon = take(&rest, ":");
    is_tight &= first_character(rest) != ' ' && first_character(rest) < U'、';
    Str said = trim(rest);
    Likeness likeness = is_marked ? NAME_SURE : judge(p, name, said);
    if (!said.size || (!likeness && name.size)) return true;
    uint32_t open = first_character(said);
    bool is_quoted = is_among(open, "「『(");
    Str after = is_quoted ? find_closing(said) : said;
    bool is_open = is_quoted && open != '(' && !after.size;
    Str closing = after;
    take_character(&after);
    if (open == U'「' && is_remark(after)) after.size = 0;
    bool is_whole = is_quoted && closing.size && (!after.size || is_one_of(after, "。"));
    if (!has_colon && !is_whole && !is_open && !is_all_quotations(said)) return true;
    if (!name.size) return !is_open;
    line->name = name;
    line->face = face;
    line->is_doubtful = likeness != NAME_SURE || is_tight || (open == '(' && !has_colon);
    if (is_open) return false;
    if (is_whole && open == U'「') {
        take_character(&said);
        said = before(said, closing);
    }
    line->text = said;
    return true;
}

/* `さくらは「はい」` tells of さくら. */
static bool tells_of_somebody(const Production *p, Str name) {
    return is_among(last_character(name), "はがもにをの") && person_find(p, without_last(name));
}

static void make_narration(Line *line) {
    line->text = line->all;
    if (line->kind == LINE_CAPTION && take(&line->text, "?")) line->text = trim(line->text);
    line->name = line->face = (Str){0};
}

/* True if it is speech. */
static bool settle_line(Production *p, Line *line, Map *repeats) {
    if (line->is_doubtful
            ? person_find(p, line->name) != NULL
            : !tells_of_somebody(p, line->name) || glossary_value(p, "speaker", line->name).data)
        return true;
    Key key = name_key(line->name);
    map_put(repeats, key, map_get(repeats, key) + 1);
    if (map_get(repeats, key) == SUSPICIOUS_REPEATS &&
        !ascii_is_digit(first_character(line->name)) && line->is_doubtful &&
        !is_one_of(take_word(&(Str){line->name.data, line->name.size}), LABELS) &&
        !is_among(last_character(line->name), "はがをにと")) {
        p->source = line->source;
        diag_help(REPORT_AT(p, W8509, line->name,
                            "several lines begin like this, and they are shown as narration"),
                  "if `%.*s` is a speaker, give it a `speaker` row in the names sheet; if not, "
                  "begin these lines with `\\`",
                  STR_ARG(line->name));
    }
    make_narration(line);
    return false;
}

void settle_speech(Production *p) {
    Map repeats = {0};
    Map settled = {0}; /* By a name's spelling: how many passes have found it to be a speaker's. */
    for (uint64_t pass = 0; pass < 2; pass++) {
        LIST_EACH (script, p->scripts) {
            LIST_EACH (line, (*script)->lines) {
                if ((line->kind != LINE_TEXT && line->kind != LINE_CAPTION) || !line->name.size)
                    continue;
                uint64_t spelling = hash_bytes(line->name);
                if (map_get(&settled, spelling) > pass) continue;
                if (pass ? !settle_line(p, line, &repeats) : line->is_doubtful) continue;
                Person *person = person_add(p, line->name);
                if (pass && !person->spoken_as.data) person->spoken_as = line->name;
                map_put(&settled, spelling, pass + 1);
            }
        }
    }
    map_free(&repeats);
    map_free(&settled);
}

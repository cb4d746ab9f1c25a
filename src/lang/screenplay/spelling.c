#include "lang/screenplay/spelling.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "base/ascii.h"
#include "lang/syntax/symbols.h"

enum { FULL_WIDTH_OFFSET = 0xFEE0, KATAKANA_OFFSET = 0x60 };
/* Bytes of a name that are folded. The rest must match exactly. */
enum { NAME_LIMIT = 160 };

/* X(a character, what it counts as), beside the full-width forms of ASCII. */
/* clang-format off */
#define LOOK_ALIKES(X) \
    X('\t', ' ') X(0x00A0, ' ') X(0x2009, ' ') X(0x202F, ' ') X(0x3000, ' ') X(0xFEFF, ' ') \
    X(0x2212, '-') X(0xFF62, U'「') X(0xFF63, U'」')
/* clang-format on */

static inline uint32_t narrow(uint32_t c) {
    if (c > FULL_WIDTH_OFFSET + ' ' && c <= FULL_WIDTH_OFFSET + '~') return c - FULL_WIDTH_OFFSET;
#define NARROW(written, meant) c == (written) ? (meant):
    return LOOK_ALIKES(NARROW) c;
}

static inline uint32_t next_character(Str *text) {
    if (!text->size) return 0;
    int32_t size = 1;
    UChar32 c = (uint8_t)text->data[0];
    if (c < ' ' || c >= 0x80) {
        size = 0;
        U8_NEXT_OR_FFFD((const uint8_t *)text->data, size, (int32_t)MIN(text->size, 4), c);
        c = c ? (UChar32)narrow((uint32_t)c) : 0xFFFD;
    }
    *text = (Str){text->data + size, text->size - (size_t)size};
    return (uint32_t)c;
}

uint32_t take_character(Str *text) {
    return next_character(text);
}

uint32_t first_character(Str text) {
    return next_character(&text);
}

static Str last_of(Str text) {
    size_t at = text.size ? text.size - 1 : 0;
    while (at && U8_IS_TRAIL(text.data[at])) at--;
    return (Str){text.data + at, text.size - at};
}

Str without_last(Str text) {
    return before(text, last_of(text));
}

uint32_t last_character(Str text) {
    return first_character(last_of(text));
}

static bool take_spelling(Str *text, Str spelling) {
    Str rest = *text;
    while (spelling.size) {
        uint32_t c = ascii_to_lower(next_character(&rest));
        if (c != next_character(&spelling)) return false;
    }
    *text = rest;
    return true;
}

bool take(Str *text, const char *spelling) {
    return take_spelling(text, str_from(spelling));
}

bool is_one_of(Str text, const char *spellings) {
    while (*spellings) {
        Str spelling = {spellings, strcspn(spellings, " ")};
        Str rest = text;
        if (take_spelling(&rest, spelling) && !rest.size) return true;
        spellings += spelling.size + (spellings[spelling.size] != '\0');
    }
    return false;
}

bool is_among(uint32_t c, const char *characters) {
    for (size_t at = 0; characters[at];) {
        UChar32 each;
        U8_NEXT_UNSAFE((const uint8_t *)characters, at, each);
        if ((uint32_t)each == c) return true;
    }
    return false;
}

static uint8_t last_byte(uint32_t c) {
    return (uint8_t)(c < 0x80 ? c : 0x80 | (c & 0x3F));
}

/* Only a character whose last byte could be that of a wanted one is decoded. */
Str find_any(Str text, const char *characters) {
    bool may_end[256] = {0};
    for (size_t at = 0; characters[at];) {
        UChar32 c;
        U8_NEXT_UNSAFE((const uint8_t *)characters, at, c);
        may_end[last_byte((uint32_t)c)] = true;
        if (c < 0x80) may_end[last_byte((uint32_t)c + FULL_WIDTH_OFFSET)] = true;
#define MARK(written, meant)                                                                       \
    if (c == (meant)) may_end[last_byte(written)] = true;
        LOOK_ALIKES(MARK)
    }
    for (size_t at = 0; at < text.size; at++) {
        if (LIKELY(!may_end[(uint8_t)text.data[at]])) continue;
        size_t start = at;
        while (start && at - start < U8_MAX_LENGTH - 1 && U8_IS_TRAIL(text.data[start])) start--;
        Str rest = {text.data + start, text.size - start};
        if (is_among(first_character(rest), characters)) return rest;
    }
    return (Str){text.size ? text.data + text.size : text.data, 0};
}

Str trim(Str text) {
    for (Str rest = text; next_character(&rest) == ' ';) text = rest;
    for (Str last; first_character(last = last_of(text)) == ' ';) text.size -= last.size;
    return text;
}

Str take_word(Str *text) {
    while (is_among(first_character(*text), " ,、")) take_character(text);
    if (!text->size) return (Str){0};
    Str inside = *text;
    uint32_t open = take_character(&inside);
    if (is_among(open, "\"“”「")) {
        *text = find_any(inside, open == U'「' ? "」" : "\"”");
        Str word = before(inside, *text);
        take_character(text);
        return word;
    }
    Str start = *text;
    *text = find_any(start, " ,、");
    return before(start, *text);
}

bool is_letter(uint32_t c) {
    if (c < 0x80) return ascii_is_digit(c) || c == '_' || ascii_is_letter(c);
    return u_hasBinaryProperty((UChar32)c, UCHAR_XID_CONTINUE);
}

bool is_kanji(uint32_t c) {
    return c >= U'々' &&
           (u_hasBinaryProperty((UChar32)c, UCHAR_IDEOGRAPHIC) || is_among(c, "々ヶ"));
}

bool take_number(Str *text, int64_t *thousandths) {
    enum { DIGIT_LIMIT = 12 };
    Str rest = *text;
    bool negative = take(&rest, "-") || take(&rest, "ー");
    int64_t value = 0;
    int digits = 0;
    for (; ascii_is_digit(first_character(rest)); digits++) {
        if (digits == DIGIT_LIMIT) return false;
        value = value * 10 + 1000 * (int64_t)(take_character(&rest) - '0');
    }
    Str fraction = rest;
    if (is_among(take_character(&fraction), ".。") && ascii_is_digit(first_character(fraction))) {
        for (int64_t unit = 100; ascii_is_digit(first_character(fraction)); unit /= 10, digits++)
            value += unit * (take_character(&fraction) - '0');
        rest = fraction;
    }
    if (!digits) return false;
    *thousandths = negative ? -value : value;
    *text = rest;
    return true;
}

bool read_integer(Str text, int64_t *value) {
    int64_t thousandths;
    if (!take_number(&text, &thousandths) || text.size || thousandths % 1000) return false;
    *value = thousandths / 1000;
    return true;
}

bool read_duration(Str text, bool allows_bare, uint32_t *ms) {
    /* A bare `500` is more likely to mean milliseconds than eight minutes, so it is refused. */
    enum { LONGEST_BARE = 60000, LONGEST = 3600000 };
    int64_t value;
    if (!take_number(&text, &value)) return false;
    text = trim(text);
    if (is_one_of(text, "ms ミリ秒"))
        value /= 1000;
    else if (text.size ? !is_one_of(text, "s sec second seconds 秒")
                       : !allows_bare || value > LONGEST_BARE)
        return false;
    *ms = (uint32_t)value;
    return value >= 0 && value <= LONGEST;
}

bool read_color(Str text, uint32_t *rgb) {
    static const struct {
        const char *names;
        uint32_t rgb;
    } colors[] = {{"black 黒", 0},
                  {"white 白", 0xFFFFFF},
                  {"gray grey 灰", 0x999999},
                  {"red 赤", 0xF05050},
                  {"orange 橙", 0xF5A040},
                  {"yellow 黄", 0xF5E050},
                  {"green 緑", 0x60D070},
                  {"blue 青", 0x60A0F5},
                  {"purple 紫", 0xB080F0},
                  {"pink 桃 ピンク", 0xF590C0}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        *rgb = colors[i].rgb;
        if (is_one_of(text, colors[i].names)) return true;
    }
    if (!take(&text, "#")) return false;
    *rgb = 0;
    for (int i = 0; i < 6; i++) {
        uint32_t c = ascii_to_lower(take_character(&text));
        if (!is_among(c, "0123456789abcdef")) return false;
        *rgb = *rgb << 4 | (ascii_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return !text.size;
}

/* NFKC with case folding, into `units`. Returns their number. */
static uint32_t normalize(Str name, UChar *units) {
    uint32_t count = 0;
    for (; count < name.size && (uint8_t)name.data[count] < 0x80; count++)
        units[count] = (UChar)ascii_to_lower((uint8_t)name.data[count]);
    if (count == name.size) return count;
    UChar wide[NAME_LIMIT];
    int32_t size = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(wide, NAME_LIMIT, &size, name.data, (int32_t)name.size, 0xFFFD, NULL,
                         &status);
    int32_t normal = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&status), wide, size, units,
                                      NAME_LIMIT, &status);
    if (U_SUCCESS(status)) return (uint32_t)normal;
    memcpy(units, wide, (size_t)size * sizeof *wide);
    return (uint32_t)size;
}

static uint32_t fold_into(Str name, UChar *units) {
    uint32_t count = normalize((Str){name.data, MIN(name.size, NAME_LIMIT)}, units);
    uint32_t kept = 0;
    bool is_parted = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t c = units[i];
        if (c == U'・' || (c < 'a' && is_among(c, " \t_-/\\.,:'"))) {
            is_parted = true;
            continue;
        }
        /* `1-11` is not `11-1`. */
        if (is_parted && ascii_is_digit(c) && kept && ascii_is_digit(units[kept - 1]))
            units[kept++] = ' ';
        is_parted = false;
        units[kept++] = (UChar)(c >= U'ァ' && c <= U'ヶ' ? c - KATAKANA_OFFSET : c);
    }
    return kept;
}

Folded fold_name(Arena *arena, Str name) {
    UChar units[NAME_LIMIT];
    uint32_t count = fold_into(name, units);
    return (Folded){arena_copy(arena, units, count * sizeof *units), count};
}

Key name_key(Str name) {
    UChar units[NAME_LIMIT];
    uint32_t count = fold_into(name, units);
    if (!count) return 0;
    Key key = hash_bytes((Str){(const char *)units, count * sizeof *units});
    if (name.size <= NAME_LIMIT) return key;
    return hash_mix(key, hash_bytes((Str){name.data + NAME_LIMIT, name.size - NAME_LIMIT}));
}

/* Each row: an English word, then its other spellings. */
static const char *const WORDS[] = {
    "bg background backgrounds scene cg 背景 一枚絵",
    "show face move 表示 立ち絵 立絵 表情 登場",
    "hide 消去 退場 非表示",
    "all 全員 全部",
    "music bgm 音楽 曲",
    "sound sounds se sfx 効果音",
    "ambience 環境音",
    "voice voices ボイス 音声",
    "stop off 停止",
    "wait pause 待つ 待ち 待機 ウェイト 間",
    "hop 跳ねる",
    "shake 震える",
    "anim アニメ",
    "lips 口パク",
    "alias 別名",
    "clip クリップ",
    "quake 揺れ",
    "flash フラッシュ",
    "window ウィンドウ ウインドウ",
    "choices 選択肢",
    "nvl 全画面",
    "adv 通常画面",
    "page 改ページ 改頁",
    "vary 不問",
    "fade フェード",
    "cut カット 瞬間",
    "wipe ワイプ",
    "blinds ブラインド",
    "black 黒 暗転",
    "white 白",
    "keep 残す",
    "left 左",
    "center centre 中央 中",
    "right 右",
    "top 上",
    "middle 中段",
    "bottom 下",
    "far-left 左端",
    "far-right 右端",
    "if もし 条件",
    "elif elseif elsif またはもし",
    "else otherwise それ以外 でなければ",
    "set 設定 フラグ",
    "unset 解除",
    "add 加算",
    "var 変数",
    "work ワーク",
    "jump goto ジャンプ 移動",
    "call 呼出 呼び出し",
    "return 戻る",
    "end ending エンド エンディング 終了 終わり",
    "include 読込 読み込み",
    "event イベント",
    "unlock 解放",
    "unlocked 解放済み 解放済",
    "random 乱数",
    "require 前提",
    "allow 許可",
    "entry 入口",
    "name 名前",
    "ask 入力",
    "once 一度 一回",
    "after timeout 時間切れ",
    "at hotspot 画像",
    "speaker 話者",
    "character キャラ キャラクター 人物",
    "position 位置",
    "screen 画面",
    "command コマンド 命令",
    "time 時間",
    "place 場所",
    "b bold 太字",
    "i italic 斜体",
    "dots 傍点",
    "color colour 色",
    "size サイズ",
    "speed 速度",
    "br 改行",
};

Str word_meaning(Str word) {
    Key key = name_key(word);
    static Map meanings; /* From a key to a row plus one. It lasts as long as the process. */
    for (size_t row = meanings.count ? COUNT_OF(WORDS) : 0; row < COUNT_OF(WORDS); row++) {
        Str rest = str_from(WORDS[row]);
        for (Str each; (each = take_word(&rest)).data;) map_put(&meanings, name_key(each), row + 1);
    }
    uint64_t row = map_get(&meanings, key);
    return row ? (Str){WORDS[row - 1], strcspn(WORDS[row - 1], " ")} : word;
}

Key word_key(Str word) {
    return name_key(word_meaning(word));
}

/* Whether at most `edits` insertions, deletions, changes or swaps turn one into the other. */
static bool is_within(const uint16_t *a, uint32_t a_count, const uint16_t *b, uint32_t b_count,
                      uint32_t edits) {
    for (; a_count && b_count && *a == *b; a_count--, b_count--) a++, b++;
    if (!a_count || !b_count) return a_count + b_count <= edits;
    if (!edits--) return false;
    return is_within(a + 1, a_count - 1, b + 1, b_count - 1, edits) ||
           is_within(a + 1, a_count - 1, b, b_count, edits) ||
           is_within(a, a_count, b + 1, b_count - 1, edits) ||
           (a_count > 1 && b_count > 1 && a[0] == b[1] && a[1] == b[0] &&
            is_within(a + 2, a_count - 2, b + 2, b_count - 2, edits));
}

bool is_near_miss(Folded name, Folded candidate, uint32_t fixed) {
    enum { LONG_NAME = 8 };
    if (MIN(name.count, candidate.count) <= fixed ||
        memcmp(name.units, candidate.units, fixed * sizeof *name.units) != 0)
        return false;
    uint32_t length = name.count - fixed;
    uint32_t shortest = name.units[fixed] < 0x80 ? 3 : 2;
    uint32_t edits = length >= LONG_NAME ? 2 : MAX(length, candidate.count - fixed) >= shortest;
    return is_within(name.units + fixed, length, candidate.units + fixed, candidate.count - fixed,
                     edits);
}

static bool is_reserved(const char *word) {
#define SPELLING(name, spelling) spelling,
    /* After the keywords, the names that generated code relies on. */
    static const char *const reserved[] = {KEYWORDS(SPELLING) "s", "reached", "Some", "None"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (strcmp(word, reserved[i]) == 0) return true;
    }
    return false;
}

const char *identifier_for(Arena *arena, Str name) {
    enum { LONGEST = 120 };
    Buffer out = {0};
    bool is_parted = false;
    while (name.size && out.size < LONGEST) {
        uint32_t c = take_character(&name);
        if (!is_letter(c) || c == U'・') {
            is_parted = out.size;
            continue;
        }
        bool cannot_start = c != '_' && !u_hasBinaryProperty((UChar32)c, UCHAR_XID_START);
        if (out.size ? is_parted : cannot_start) buffer_add_char(&out, '_');
        buffer_add_code_point(&out, c);
        is_parted = false;
    }
    if (!out.size) buffer_add(&out, str_from("unnamed"));
    if (is_reserved(out.data)) buffer_add_char(&out, '_');
    return buffer_finish(&out, arena);
}

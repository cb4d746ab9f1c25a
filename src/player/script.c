#include "player/script.h"

#include <math.h>
#include <stdlib.h>

#include "base/unicode.h"

enum { WORD_LIMIT = 3 };

static const struct {
    const char *name, *operands;
    uint32_t operand_count;
} VERBS[] = {
    [SCRIPT_WAIT] = {"wait", " MS", 1},
    [SCRIPT_DOWN] = {"down", " KEY", 1},
    [SCRIPT_UP] = {"up", " KEY", 1},
    [SCRIPT_KEY] = {"key", " KEY", 1},
    [SCRIPT_MOVE] = {"move", " X Y", 2},
    [SCRIPT_CLICK] = {"click", " X Y", 2},
    [SCRIPT_WHEEL] = {"wheel", " DY", 1},
    [SCRIPT_MOUSE] = {"mouse", " BUTTON", 1},
    [SCRIPT_PAD] = {"pad", " BUTTON", 1},
    [SCRIPT_TYPE] = {"type", " TEXT", 1},
    [SCRIPT_COMPOSE] = {"compose", " TEXT", 1},
    [SCRIPT_CLOSE] = {"close", "", 0},
    [SCRIPT_CAPTURE] = {"capture", " NAME", 1},
    [SCRIPT_RELOAD] = {"reload", "", 0},
    [SCRIPT_EXPECT_CRASH] = {"expect-crash", "", 0},
    [SCRIPT_ASSERT_NO_CRASH] = {"assert-no-crash", "", 0},
};

typedef struct {
    Script *script;
    Buffer *error;
    uint32_t line;
    uint64_t total_ms;
} ScriptParser;

/* For "%.*s": enough of a word to know it by. */
#define WORD_ARG(word) (int)MIN((word).size, 80), (word).data

PRINTF_LIKE(2, 3) static bool fail(ScriptParser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(&parser->script->arena, format, arguments);
    va_end(arguments);
    buffer_format(parser->error, "script:%u: ", parser->line);
    buffer_add_printable(parser->error, str_from(message));
    return false;
}

static bool fail_unknown(ScriptParser *parser, const char *what, const NearMiss *search) {
    fail(parser, "unknown %s `%.*s`", what, WORD_ARG(search->word));
    if (search->best.data)
        buffer_format(parser->error, "; did you mean `%.*s`?", STR_ARG(search->best));
    return false;
}

static bool parse_verb(ScriptParser *parser, Str word, ScriptVerb *verb) {
    NearMiss search = {.word = word};
    for (*verb = 0; *verb < COUNT_OF(VERBS); ++*verb) {
        if (str_is(word, VERBS[*verb].name)) return true;
        near_miss_offer(&search, str_from(VERBS[*verb].name));
    }
    return fail_unknown(parser, "command", &search);
}

static bool parse_button(ScriptParser *parser, InputDevice device, Str word, Button *button) {
    *button = button_from_name(device, word);
    if (*button) return true;
    NearMiss search = {.word = word};
    for (Button other = KEY_ENTER; other < BUTTON_COUNT; other++) {
        if (button_device(other) == device) near_miss_offer(&search, str_from(button_name(other)));
    }
    return fail_unknown(parser, device == DEVICE_KEYBOARD ? "key" : "button", &search);
}

static bool parse_text(ScriptParser *parser, Str text, const char **copy) {
    *copy = str_copy(&parser->script->arena, text);
    return text.size < INPUT_TEXT_SIZE ||
           fail(parser, "at most %d bytes can be typed at once", INPUT_TEXT_SIZE - 1);
}

static bool parse_wait(ScriptParser *parser, Str word, uint32_t *ms) {
    uint64_t number;
    if (!str_to_unsigned(word, &number))
        return fail(parser, "`wait` takes whole milliseconds, not `%.*s`", WORD_ARG(word));
    if (number > SCRIPT_MS_LIMIT - parser->total_ms)
        return fail(parser, "a script may wait for %d hours in all", SCRIPT_MS_LIMIT / 3600000);
    parser->total_ms += number;
    *ms = (uint32_t)number;
    return true;
}

/* White space or a NUL follows every word, so strtof stops there at the latest. */
static bool parse_number(ScriptParser *parser, Str word, float *number) {
    char *end;
    *number = strtof(word.data, &end);
    return (end == word.data + word.size && isfinite(*number) &&
            strspn(word.data, "+-.0123456789eE") == word.size) ||
           fail(parser, "`%.*s` is not a number", WORD_ARG(word));
}

static bool parse_name(ScriptParser *parser, Str word, const char **name) {
    static const char ALLOWED[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    *name = str_copy(&parser->script->arena, word);
    return (word.size <= SCRIPT_NAME_LIMIT && strspn(*name, ALLOWED) == word.size) ||
           fail(parser, "a capture's name is up to %d letters, digits, `_` and `-`, unlike `%.*s`",
                SCRIPT_NAME_LIMIT, WORD_ARG(word));
}

static bool parse_operands(ScriptParser *parser, const Str *operands, ScriptCommand *command) {
    switch (command->verb) {
    case SCRIPT_WAIT: return parse_wait(parser, operands[0], &command->ms);
    case SCRIPT_DOWN:
    case SCRIPT_UP:
    case SCRIPT_KEY: return parse_button(parser, DEVICE_KEYBOARD, operands[0], &command->key);
    case SCRIPT_MOUSE: return parse_button(parser, DEVICE_MOUSE, operands[0], &command->key);
    case SCRIPT_PAD: return parse_button(parser, DEVICE_PAD, operands[0], &command->key);
    case SCRIPT_TYPE:
    case SCRIPT_COMPOSE: return parse_text(parser, operands[0], &command->name);
    case SCRIPT_MOVE:
    case SCRIPT_CLICK:
        return parse_number(parser, operands[0], &command->x) &&
               parse_number(parser, operands[1], &command->y);
    case SCRIPT_WHEEL:
        return parse_number(parser, operands[0], &command->y) &&
               (fabsf(command->y) <= SCRIPT_NOTCH_LIMIT ||
                fail(parser, "the wheel turns at most %d notches at once", SCRIPT_NOTCH_LIMIT));
    case SCRIPT_CAPTURE: return parse_name(parser, operands[0], &command->name);
    default: return true;
    }
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r';
}

/* Keeps the first WORD_LIMIT words, and counts them all. */
static uint32_t split_words(Str line, Str words[WORD_LIMIT]) {
    uint32_t count = 0;
    for (size_t at = 0; at < line.size; at++) {
        size_t start = at;
        while (at < line.size && !is_space(line.data[at])) at++;
        if (at > start && count++ < WORD_LIMIT)
            words[count - 1] = (Str){line.data + start, at - start};
    }
    return count;
}

static bool parse_line(ScriptParser *parser, Str line) {
    Str words[WORD_LIMIT] = {{"", 0}, {"", 0}, {"", 0}};
    uint32_t count = split_words(line, words);
    if (!count || words[0].data[0] == '#') return true;
    ScriptCommand command = {.line = parser->line};
    if (!parse_verb(parser, words[0], &command.verb)) return false;
    if (count > 2 && (command.verb == SCRIPT_TYPE || command.verb == SCRIPT_COMPOSE)) {
        /* The text is all the rest of the line. */
        while (is_space(line.data[line.size - 1])) line.size--;
        words[1].size = (size_t)(line.data + line.size - words[1].data);
        count = 2;
    }
    if (count != VERBS[command.verb].operand_count + 1)
        return fail(parser, "expected `%s%s`", VERBS[command.verb].name,
                    VERBS[command.verb].operands);
    if (!parse_operands(parser, words + 1, &command)) return false;
    LIST_ADD(&parser->script->arena, parser->script->commands, command);
    return true;
}

bool script_parse(Script *script, Str bytes, Buffer *error) {
    ScriptParser parser = {.script = script, .error = error, .line = 1};
    Buffer decoded = {0};
    bool is_text = unicode_decode(bytes, NULL, &decoded);
    bool parsed = true;
    for (Str rest = buffer_str(&decoded); parsed; parser.line++) {
        const char *end = memchr(rest.data, '\n', rest.size);
        if (!end) {
            parsed = is_text ? parse_line(&parser, rest) : fail(&parser, "this is not UTF-8 text");
            break;
        }
        size_t size = (size_t)(end - rest.data);
        parsed = parse_line(&parser, (Str){rest.data, size});
        rest = (Str){end + 1, rest.size - size - 1};
    }
    buffer_free(&decoded);
    return parsed;
}

void script_destroy(Script *script) {
    arena_destroy(&script->arena);
    *script = (Script){0};
}

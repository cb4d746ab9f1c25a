/* Changes text by its words and lines. Nearly any change to its bytes ends at the first error, and
 * a compiler runs too few inputs a second to wait for the others. */
#ifdef HAS_LIBFUZZER
#include <ctype.h>

#include "base/unicode.h"
#include "fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);

static const char *const NUMBERS[] = {"0",
                                      "1",
                                      "2",
                                      "3",
                                      "-1",
                                      "0.001",
                                      "255",
                                      "256",
                                      "5000",
                                      "65536",
                                      "2147483648",
                                      "4294967295",
                                      "9223372036854775807",
                                      "18446744073709551615",
                                      "1e308"};

typedef enum { KIND_SPACE, KIND_DIGIT, KIND_LOWER, KIND_UPPER, KIND_BRACKET, KIND_SIGN } Kind;

static Kind kind_of(char c) {
    if (isspace((uint8_t)c)) return KIND_SPACE;
    if (isdigit((uint8_t)c)) return KIND_DIGIT;
    if (isupper((uint8_t)c)) return KIND_UPPER;
    if (islower((uint8_t)c) || c == '_' || c & 0x80) return KIND_LOWER;
    return strchr("()[]{}\"", c) ? KIND_BRACKET : KIND_SIGN;
}

static bool is_in_word(char c) {
    return kind_of(c) >= KIND_DIGIT && kind_of(c) <= KIND_UPPER;
}

static bool is_in_line(char c) {
    return c != '\n';
}

static size_t below(Random *random, size_t count) {
    return random_up_to(random, count - 1);
}

/* The run around a random byte, or else that byte. */
static Str pick(Random *random, Str text, bool (*belongs)(char)) {
    size_t start = below(random, text.size), end = start + 1;
    bool is_run = belongs(text.data[start]);
    while (is_run && start && belongs(text.data[start - 1])) start--;
    while (is_run && end < text.size && belongs(text.data[end])) end++;
    return (Str){text.data + start, end - start};
}

static Str pick_like(Random *random, Str text, Kind kind) {
    if (kind == KIND_DIGIT) return str_from(NUMBERS[below(random, COUNT_OF(NUMBERS))]);
    Str word = pick(random, text, is_in_word);
    for (int tries = 0; tries < 50 && kind_of(*word.data) != kind; tries++)
        word = pick(random, text, is_in_word);
    return word;
}

/* With its line end. */
static Str pick_line(Random *random, Str text) {
    Str line = pick(random, text, is_in_line);
    line.size += *line.data != '\n' && line.data + line.size < text.data + text.size;
    return line;
}

/* From a random opening bracket to the one that closes it, or else nothing. */
static Str pick_group(Random *random, Str text) {
    size_t start = below(random, text.size);
    while (start < text.size && !strchr("([{", text.data[start])) start++;
    for (size_t end = start, depth = 0; end < text.size; end++) {
        depth += strchr("([{", text.data[end]) != NULL;
        depth -= strchr(")]}", text.data[end]) != NULL;
        if (!depth) return (Str){text.data + start, end + 1 - start};
    }
    return (Str){text.data + start, 0};
}

/* Writes `text` with a part of it, perhaps an empty one, changed for a part of `donor`. */
static size_t graft(Random *random, Str text, Str donor, uint8_t *out, size_t capacity) {
    Str old, new = {"", 0};
    switch (below(random, 8)) {
    case 0: old = pick_line(random, text); break;
    case 1:
    case 2:
        old = (Str){pick_line(random, text).data, 0};
        new = pick_line(random, donor);
        break;
    case 3:
        old = pick_group(random, text);
        new = pick_group(random, donor);
        break;
    default:
        old = pick(random, text, is_in_word);
        for (int tries = 0; tries < 9 && kind_of(*old.data) == KIND_SPACE; tries++)
            old = pick(random, text, is_in_word);
        new = pick_like(random, donor, kind_of(*old.data));
    }
    Buffer result = {0};
    size_t start = (size_t)(old.data - text.data);
    buffer_add(&result, (Str){text.data, start});
    buffer_add(&result, new);
    buffer_add(&result, (Str){old.data + old.size, text.size - start - old.size});
    size_t size = MIN(result.size, capacity);
    memcpy(out, buffer_str(&result).data, size);
    buffer_free(&result);
    return size;
}

static bool is_text(Str input) {
    Buffer text = {0};
    bool is_decoded = input.size && unicode_decode(input, NULL, &text);
    buffer_free(&text);
    return is_decoded && !memchr(input.data, '\0', input.size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    Random random = random_seeded(seed);
    Str text = {(const char *)data, size};
    if (!below(&random, 4) || !is_text(text)) return LLVMFuzzerMutate(data, size, capacity);
    return graft(&random, text, text, data, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed) {
    Random random = random_seeded(seed);
    Str text = {(const char *)data, size}, donor = {(const char *)other, other_size};
    /* libFuzzer takes 0 to mean that it should try something else. */
    return is_text(text) && is_text(donor) ? graft(&random, text, donor, out, capacity) : 0;
}
#endif

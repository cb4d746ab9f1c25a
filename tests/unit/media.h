/* The files in tests/media, and ways to damage them. */
#pragma once

#include "base/file.h"
#include "base/random.h"
#include "formats/problem.h"
#include "unit.h"

static inline Buffer media_file(const char *name) {
    char path[100];
    snprintf(path, sizeof path, "tests/media/%s", name);
    Buffer bytes = {0};
    assert_null(file_read(path, 1 << 20, &bytes));
    return bytes;
}

/* A copy with no slack after it, so that the sanitizer sees a read past the end. */
static inline Buffer exact_copy(Str bytes, size_t size) {
    return (Buffer){memcpy(memory_alloc(size), bytes.data, size), size, size};
}

/* Changes a few bytes, favouring the headers, and sometimes cuts the file short as well. */
static inline Buffer mutated(Str bytes, Random *random) {
    bool is_cut = random_up_to(random, 7) == 0;
    Buffer copy = exact_copy(bytes, is_cut ? 1 + random_up_to(random, bytes.size - 1) : bytes.size);
    for (uint64_t edits = 1 + random_up_to(random, 2); edits--;) {
        size_t reach = random_up_to(random, 1) ? copy.size : MIN(copy.size, 100);
        uint64_t values[] = {0, 0xff, 0x7f, random_next(random), random_next(random)};
        size_t at = random_up_to(random, reach - 1);
        copy.data[at] = (char)values[random_up_to(random, COUNT_OF(values) - 1)];
    }
    return copy;
}

static inline void assert_says(const Problem *problem, const char *words) {
    if (!strstr(problem->text, words)) fail_msg("expected `%s` in `%s`", words, problem->text);
}

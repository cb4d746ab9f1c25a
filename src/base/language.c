#include "base/language.h"

#include <stdbool.h>
#include <string.h>
#include <unicode/uloc.h>

#include "base/ascii.h"

/* More than the parts of any tag can add up to. */
enum { SAME_SCRIPT = 1 << 16 };

static char fold(char c) {
    if (c == '.' || c == '@') return '\0';
    return (char)(c == '_' ? '-' : ascii_to_lower(c));
}

/* Twice the parts that two tags begin with, plus one if that is all of `offered`. */
static uint32_t count_shared_parts(const char *offered, const char *wanted) {
    uint32_t parts = 0;
    for (;; offered++, wanted++) {
        char a = fold(*offered);
        char b = fold(*wanted);
        if ((!a || a == '-') && (!b || b == '-')) parts++;
        if (!a || a != b) return parts ? 2 * parts + !a : 0;
    }
}

typedef struct {
    char name[ULOC_SCRIPT_CAPACITY];
} WritingScript;

/* A desktop names only a region, and zh-TW is written in Hant. Empty if ICU cannot tell. */
static WritingScript likely_script(const char *tag) {
    char plain[ULOC_FULLNAME_CAPACITY] = "", full[ULOC_FULLNAME_CAPACITY] = "";
    for (size_t i = 0; i + 1 < sizeof plain && fold(tag[i]); i++) plain[i] = tag[i];
    WritingScript script = {""};
    UErrorCode status = U_ZERO_ERROR;
    uloc_addLikelySubtags(plain, full, sizeof full - 1, &status);
    uloc_getScript(full, script.name, sizeof script.name - 1, &status);
    return script;
}

uint32_t language_closeness(const char *offered, const char *wanted) {
    uint32_t shared = count_shared_parts(offered, wanted);
    if (!shared) return 0;
    bool has_same_script = strcmp(offered, wanted) == 0 ||
                           strcmp(likely_script(offered).name, likely_script(wanted).name) == 0;
    return shared + (has_same_script ? SAME_SCRIPT : 0);
}

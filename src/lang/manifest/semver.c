#include "lang/manifest/semver.h"

#include "base/str.h"

#define IDENTIFIER_CHARACTERS "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-"

typedef struct {
    uint64_t parts[3];
    int count; /* How many of them are written. */
    bool has_wildcard, is_prerelease;
} Version;

/* Skips `lead` and the dotted identifiers after it, if `lead` is next. */
static bool skip_identifiers(const char **at, char lead) {
    if (**at != lead) return true;
    do {
        size_t size = strspn(++*at, IDENTIFIER_CHARACTERS);
        if (!size) return false;
        *at += size;
    } while (**at == '.');
    return true;
}

static bool read_version(const char **at, Version *version) {
    *version = (Version){0};
    for (int i = 0; i < 3 && (i == 0 || **at == '.'); i++) {
        *at += i > 0;
        Str digits = {*at, strspn(*at, "0123456789")};
        if (**at && strchr("*xX", **at)) {
            version->has_wildcard = true;
            ++*at;
        } else if (version->has_wildcard || (digits.size > 1 && **at == '0') ||
                   !str_to_unsigned(digits, &version->parts[version->count++])) {
            return false;
        }
        *at += digits.size;
    }
    version->is_prerelease = **at == '-';
    return version->count < 3 || (skip_identifiers(at, '-') && skip_identifiers(at, '+'));
}

bool semver_is_valid(const char *version) {
    Version parsed;
    return read_version(&version, &parsed) && parsed.count == 3 && !*version;
}

static int compare_leading(const Version *a, const Version *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a->parts[i] != b->parts[i]) return a->parts[i] < b->parts[i] ? -1 : 1;
    }
    return count == 3 && b->is_prerelease;
}

static SemverMatch match_comparator(Str op, const Version *have, const Version *want) {
    int order = compare_leading(have, want, want->count);
    /* How many leading parts `^` holds fixed: up to the first that is not zero. */
    int fixed = 1;
    while (fixed < want->count && want->parts[fixed - 1] == 0) fixed++;
    bool met;
    if (str_is(op, "=") || (!op.size && want->has_wildcard))
        met = order == 0;
    else if (str_is(op, ">"))
        met = order > 0;
    else if (str_is(op, ">="))
        met = order >= 0;
    else if (str_is(op, "<"))
        met = order < 0;
    else if (str_is(op, "<="))
        met = order <= 0;
    else if (str_is(op, "~"))
        met = order >= 0 && !compare_leading(have, want, MIN(want->count, 2));
    else if (str_is(op, "^") || !op.size)
        met = order >= 0 && !compare_leading(have, want, MIN(want->count, fixed));
    else
        return SEMVER_MALFORMED;
    return met ? SEMVER_MET : SEMVER_UNMET;
}

SemverMatch semver_match(const char *requirement, const char *version) {
    Version have;
    read_version(&version, &have);
    SemverMatch result = SEMVER_MET;
    for (const char *at = requirement;; at++) {
        at += strspn(at, " ");
        Str op = {at, strspn(at, "=<>~^")};
        at += op.size + strspn(at + op.size, " ");
        Version want;
        if (!read_version(&at, &want)) return SEMVER_MALFORMED;
        SemverMatch match = match_comparator(op, &have, &want);
        result = MIN(result, match);
        at += strspn(at, " ");
        if (*at != ',') return *at ? SEMVER_MALFORMED : result;
    }
}

/* Semantic versions and Cargo-style requirements on them. */
#pragma once

#include <stdbool.h>

typedef enum { SEMVER_MALFORMED, SEMVER_UNMET, SEMVER_MET } SemverMatch;

bool semver_is_valid(const char *version);
/* `version` is a valid release, with no pre-release part. */
SemverMatch semver_match(const char *requirement, const char *version);

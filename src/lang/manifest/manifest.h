/* kagari.toml. */
#pragma once

#include "lang/project.h"

/* Copies the manifest's settings into the project. False if any is wrong. */
bool manifest_apply(Project *project, Source *manifest, Diagnostics *diags);

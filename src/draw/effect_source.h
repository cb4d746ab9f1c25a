/* Private: the WGSL that a driver is given for an effect, and the way back from its errors.
 *
 * The author's file comes first, and the engine's part after it. WGSL does not mind the order, and
 * so every line keeps its number. */
#pragma once

#include "shader/shader.h"
#include "shader/wgsl.h"

/* The weight of all laps of all loops, for one pixel. A 41 by 41 blur fits. */
enum { EFFECT_WORK_LIMIT = 1 << 20 };

/* Appends a file of src/draw/wgsl, such as "pixel". */
void source_add_part(Buffer *out, const char *name);
/* Appends all that follows the file's own text. */
void source_add_prelude(Buffer *out, const ShaderFile *file);
/* Whether one of std's shaders uses a file of std/shaders/shared, such as "blur". */
bool source_uses(const ShaderFile *file, const char *name);

/* Whether a game's file has what its role needs, within the limits. This takes no driver. */
bool source_is_fit(const Wgsl *wgsl, ShaderRole role, WgslFault *fault);
/* Turns wgpu's report on that source into a fault in the author's file. */
void source_explain(const Wgsl *wgsl, ShaderRole role, Str text, WgslFault *fault);

/* Compiles a game's shaders without a window, to find their faults. */
#pragma once

#include "shader/shader.h"
#include "shader/wgsl.h"

typedef struct Validator Validator;

/* The GPU is started only when a file first needs it. */
Validator *validator_create(void);
void validator_destroy(Validator *validator);

/* False if it has a fault. Without a driver, only a few kinds can be found. */
bool validator_check(Validator *validator, const ShaderFile *file, WgslFault *fault);
/* Why some file went without a full check; NULL if none did. */
const char *validator_excuse(const Validator *validator);

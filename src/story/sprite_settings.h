/* The game's settings, as `sf.NAME` in an .asd file sees them. */
#pragma once

#include "sprite/expr.h"
#include "story/runtime.h"

typedef struct {
    Runtime *runtime;
    Map handles; /* By asd_setting_hash of a static's name, with and without its modules. */
} SpriteSettings;

/* It runs bytecode. `settings` must stay where it is. */
AsdSettings sprite_settings_open(SpriteSettings *settings, Runtime *runtime);
void sprite_settings_close(SpriteSettings *settings);

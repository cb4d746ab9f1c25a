/* Decodes and uploads images on another thread, before a frame asks for them. */
#pragma once

#include "draw/renderer.h"
#include "vm/asset.h"

/* Sixteen backgrounds of 1920 by 1080. */
enum { PRELOAD_BUDGET = 128 << 20 };

/* Replaces the list of images that may soon be drawn, most urgent first. Those that do not fit the
 * budget are left out, and those of the last list that were never drawn are dropped. One that
 * cannot be loaded is passed over in silence, to fail when it is drawn. The assets must outlive the
 * renderer. */
void renderer_preload(Renderer *renderer, const Asset *const *assets, uint32_t count);

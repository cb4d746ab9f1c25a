/* The look of the standard game view: night blue glass, with lines of old gold. */
#pragma once

#include "ui/element.h"

enum { DESIGN_WIDTH = 1280, DESIGN_HEIGHT = 720 };

/* Each takes an opacity from 0 to 255. */
/* clang-format off */
#define NIGHT(alpha) {9, 13, 28, alpha}
#define DUSK(alpha) {25, 34, 62, alpha}
#define SEA(alpha) {34, 60, 116, alpha}
#define SKY(alpha) {66, 106, 170, alpha}
#define GOLD(alpha) {226, 196, 136, alpha}
#define PAPER(alpha) {246, 243, 236, alpha}
/* clang-format on */

/* Text with a soft shadow, which keeps it legible over a bright picture. */
static inline TextStyle theme_text(float size, RunColor color) {
    return (TextStyle){.run = {.size = size,
                               .color = color,
                               .shadow_color = {0, 0, 8, 190},
                               .shadow_y = 1.5f,
                               .shadow_blur = 3},
                       .line_height = 1.4f};
}

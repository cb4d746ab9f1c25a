/* Where the reveal of a laid-out text has got to. */
#include <math.h>

#include "text/layout.h"

static const TextLine *line_of(const TextLayout *layout, uint32_t shown) {
    return &layout->lines.items[shown ? layout->graphemes.items[shown - 1].line : 0];
}

TextBox text_layout_line(const TextLayout *layout, uint32_t shown) {
    if (!layout->lines.count) return (TextBox){0};
    const TextLine *line = line_of(layout, MIN(shown, layout->graphemes.count));
    return (TextBox){line->x, line->y, line->width, line->height};
}

TextBox text_layout_sign(const TextLayout *layout, uint32_t shown, float side) {
    if (!layout->lines.count)
        return (TextBox){layout->vertical ? layout->box_width - side : 0, side, side, side};
    shown = MIN(shown, layout->graphemes.count);
    const TextLine *line = line_of(layout, shown);
    float start = layout->vertical ? line->y : line->x;
    float end = start + (layout->vertical ? line->height : line->width);
    /* In a line of both directions, the last character to appear need not be the furthest. */
    float left = end, right = start;
    for (uint32_t i = line->first_grapheme; i < shown; i++) {
        const PlacedGrapheme *grapheme = &layout->graphemes.items[i];
        left = fmaxf(fminf(left, grapheme->x), start);
        right = fminf(fmaxf(right, grapheme->x + grapheme->width), end);
    }
    float along = line->is_right_to_left ? left - 1.5f * side : right + side / 2;
    if (layout->vertical) return (TextBox){line->baseline - side / 2, along, side, side};
    return (TextBox){along, line->baseline - side, side, side};
}

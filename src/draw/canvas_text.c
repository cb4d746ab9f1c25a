/* Records text as quads from the atlas. */
#include "draw/canvas_private.h"

enum {
    SHIFTS = 4, /* Places across a pixel at which a glyph is rasterised. */
    /* Between one size and its double, so that a growing label does not rasterise every frame. */
    SCALE_STEPS = 4,
    /* Pixels. Larger glyphs are magnified, which keeps them on an atlas page. */
    EXTENT_LIMIT = 640,
    /* The same once half of the atlas is used: soft glyphs are better than running out. */
    CROWDED_EXTENT_LIMIT = 96,
};

/* In drawing order. Each is finished for the whole text, so no outline cuts into a neighbour. */
typedef enum { COAT_SHADOW, COAT_OUTLINE, COAT_FACE, COAT_COUNT } Coat;

typedef struct {
    Canvas *canvas;
    Affine place;
    double scale;      /* That of the place. */
    double step_scale; /* The one to rasterise at. */
} Pen;

static bool is_near(double a, double b) {
    return fabs(a - b) <= b / 100;
}

static void draw_glyph(const Pen *pen, GlyphDesc desc, Vector at, CanvasColor color,
                       float opacity) {
    double extent = desc.glyph.size + 2 * desc.outline + 3 * desc.blur;
    Vector origin = affine_apply(pen->place, at);
    double reach = 2 * extent * pen->scale;
    PixelRect around =
        affine_cover(affine_rect(origin.x - reach, origin.y - reach, 2 * reach, 2 * reach));
    if (rect_is_empty(rect_intersect(around, pen->canvas->clip))) return;

    Atlas *atlas = pen->canvas->atlas;
    if (atlas->overflowed) return;
    double most = atlas->page_count > ATLAS_PAGE_LIMIT / 2 ? CROWDED_EXTENT_LIMIT : EXTENT_LIMIT;
    desc.scale = (float)fmin(pen->step_scale, most / extent);
    bool exact = affine_is_upright(pen->place) && is_near(pen->place.across.x, desc.scale) &&
                 is_near(pen->place.down.y, desc.scale);
    Affine place; /* Of the bitmap's pixels. */
    if (exact) {
        double x = round(origin.x * SHIFTS) / SHIFTS;
        if (desc.blur == 0) desc.shift_x = (float)(x - floor(x));
        place = affine_rect(round(x - desc.shift_x), round(origin.y), 1, 1);
    } else {
        place = affine_compose(pen->place, affine_rect(at.x, at.y, 1 / desc.scale, 1 / desc.scale));
    }
    AtlasGlyph glyph = atlas_get(atlas, &desc);
    if (glyph.is_oversized) {
        Pen coarser = *pen;
        coarser.step_scale = desc.scale / 2;
        desc.shift_x = 0;
        draw_glyph(&coarser, desc, at, color, opacity);
    }
    if (!glyph.texture) return;

    PixelRect rect = glyph.rect;
    place = affine_compose(
        place, affine_rect(glyph.left, glyph.top, rect.right - rect.left, rect.bottom - rect.top));
    float texel = 1.0f / (float)glyph.texture->width;
    Affine in_atlas = affine_compose(affine_rect(0, 0, texel, texel), affine_from_pixels(rect));
    canvas_add(pen->canvas, &(Quad){
                                .rect = affine_cover(place),
                                .shader = SHADER_GLYPH,
                                .inputs = {{glyph.texture, exact,
                                            affine_compose(in_atlas, affine_invert(place))}},
                                .arguments = {.color = quad_color_from_bytes(color),
                                              .numbers = {((float)rect.left + 0.5f) * texel,
                                                          ((float)rect.top + 0.5f) * texel,
                                                          ((float)rect.right - 0.5f) * texel,
                                                          ((float)rect.bottom - 0.5f) * texel},
                                              .opacity = opacity},
                            });
}

static void draw_coat(const Pen *pen, const PlacedGlyph *glyph, const RunStyle *style, Coat coat,
                      float opacity) {
    GlyphDesc desc = {.glyph = glyph->glyph};
    Vector at = {glyph->x, glyph->y};
    CanvasColor color = style->color;
    if (coat != COAT_FACE) desc.outline = style->outline_width;
    if (coat == COAT_OUTLINE) color = desc.outline > 0 ? style->outline_color : (CanvasColor){0};
    if (coat == COAT_SHADOW) {
        color = style->shadow_color;
        desc.blur = style->shadow_blur;
        at = (Vector){at.x + style->shadow_x, at.y + style->shadow_y};
    }
    if (color.a) draw_glyph(pen, desc, at, color, opacity);
}

void canvas_placed_text(Canvas *canvas, CanvasText text, Affine place, float revealed) {
    if (!text.layout || rect_is_empty(canvas->clip)) return;
    Pen pen = {.canvas = canvas, .place = place, .scale = vector_length(place.down)};
    double density = canvas->view.down.y;
    double steps = ceil(log2(pen.scale / density) * SCALE_STEPS - 0.01);
    pen.step_scale = density * exp2(steps / SCALE_STEPS);
    for (Coat coat = 0; coat < COAT_COUNT; coat++) {
        LIST_EACH (glyph, text.layout->glyphs) {
            float opacity = MIN(1, revealed - (float)glyph->grapheme);
            if (opacity > 0) draw_coat(&pen, glyph, &text.runs[glyph->run].style, coat, opacity);
        }
    }
}

void canvas_text(Canvas *canvas, CanvasText text, float x, float y, float revealed) {
    canvas_placed_text(canvas, text, affine_compose(canvas->view, affine_rect(x, y, 1, 1)),
                       revealed);
}

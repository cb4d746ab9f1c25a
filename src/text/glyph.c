/* Rasterising: FreeType fills and strokes the scaled outline, and three box filters blur it. */
#include "text/glyph.h"

#include <math.h>

#include "base/map.h"
#include "text/font_faces.h"

#include FT_OUTLINE_H
#include FT_STROKER_H

/* FreeType's outlines are in 64ths of a pixel. */
#define SUBPIXELS 64.0
/* The tangent of 12 degrees. */
#define SLANT 0.2126

static double positive(double number) {
    return number > 0 ? number : 0;
}

/* Leaves the outline in the face's glyph slot. */
static bool load_outline(const GlyphDesc *desc) {
    FT_Face face = desc->glyph.font->face;
    if (FT_Load_Glyph(face, desc->glyph.id, FT_LOAD_NO_SCALE) ||
        face->glyph->format != FT_GLYPH_FORMAT_OUTLINE || face->glyph->outline.n_points == 0)
        return false;
    FT_Outline *outline = &face->glyph->outline;
    double em = (double)desc->glyph.size * desc->scale * SUBPIXELS;
    double scale = em / desc->glyph.font->units_per_em;
    double reach = 4 * GLYPH_PIXEL_LIMIT * SUBPIXELS;
    if (!(em > 0 && em < reach)) return false;
    for (FT_Vector *point = outline->points; point < outline->points + outline->n_points; point++) {
        double y = (double)point->y * scale;
        double x = (double)point->x * scale * (1 - desc->glyph.squeeze) +
                   (desc->glyph.slant ? y * SLANT : 0);
        if (!(fabs(x) < reach && fabs(y) < reach)) return false;
        *point = (FT_Vector){lround(x), lround(y)};
    }
    FT_Pos extra = lround(em * EMBOLDEN_EMS);
    if (desc->glyph.embolden && FT_Outline_EmboldenXY(outline, extra, extra / 2)) return false;
    if (desc->glyph.turned)
        FT_Outline_Transform(outline, &(FT_Matrix){.xy = 0x10000, .yx = -0x10000});
    FT_Outline_Translate(outline, lround(desc->shift_x * SUBPIXELS), 0);
    return true;
}

/* Moves the outline. */
static bool fill(FT_Library library, FT_Outline *outline, const GlyphBitmap *box, uint8_t *pixels) {
    FT_Bitmap target = {.rows = box->height,
                        .width = box->width,
                        .pitch = (int)box->width,
                        .num_grays = 256,
                        .pixel_mode = FT_PIXEL_MODE_GRAY};
    target.buffer = pixels;
    FT_Pos bottom = (FT_Pos)box->top + box->height;
    FT_Outline_Translate(outline, (FT_Pos)box->left * -64, bottom * 64);
    return !FT_Outline_Get_Bitmap(library, outline, &target);
}

/* Draws a round pen along the outline. */
static bool stroke(FT_Library library, FT_Outline *outline, double radius, const GlyphBitmap *box,
                   uint8_t *pixels) {
    FT_Stroker stroker = NULL;
    FT_Outline stroked;
    FT_UInt points = 0;
    FT_UInt contours = 0;
    if (FT_Stroker_New(library, &stroker)) return false;
    FT_Stroker_Set(stroker, lround(radius * SUBPIXELS), FT_STROKER_LINECAP_ROUND,
                   FT_STROKER_LINEJOIN_ROUND, 0);
    bool ok = !FT_Stroker_ParseOutline(stroker, outline, false) &&
              !FT_Stroker_GetCounts(stroker, &points, &contours) &&
              !FT_Outline_New(library, points, (FT_Int)contours, &stroked);
    if (ok) {
        stroked.n_points = stroked.n_contours = 0;
        FT_Stroker_Export(stroker, &stroked);
        ok = fill(library, &stroked, box, pixels);
        FT_Outline_Done(library, &stroked);
    }
    FT_Stroker_Done(stroker);
    return ok;
}

/* A stroke cancels itself inside a curve that is tighter than the pen, as in the middle of "。".
 * This fills whatever is surely within reach of the shape, by a two-pass chamfer distance. */
static void plug_holes(const GlyphBitmap *shape, double radius, uint8_t *border) {
    static const struct {
        int dx, dy;
        float length;
    } behind[] = {{-1, 0, 1}, {0, -1, 1}, {-1, -1, 1.4143f}, {1, -1, 1.4143f}};
    int width = (int)shape->width;
    int size = (int)shape->coverage.size;
    float *distance = NEW_ARRAY(float, size);
    for (int i = 0; i < size; i++)
        distance[i] = (uint8_t)shape->coverage.data[i] >= 128 ? 0 : INFINITY;
    for (int way = 1; way >= -1; way -= 2) {
        for (int i = way > 0 ? 0 : size - 1; i >= 0 && i < size; i += way) {
            for (size_t n = 0; n < COUNT_OF(behind); n++) {
                int x = i % width + way * behind[n].dx;
                int other = i + way * (behind[n].dy * width + behind[n].dx);
                if (x >= 0 && x < width && other >= 0 && other < size)
                    distance[i] = MIN(distance[i], distance[other] + behind[n].length);
            }
            if (distance[i] <= radius - 0.75) border[i] = UINT8_MAX;
        }
    }
    memory_free(distance);
}

/* A box filter whose two end taps count in part, so that it can have any variance: the
 * extended box filter of Gwosdek and others. */
typedef struct {
    int radius;
    float end_weight;
} Box;

enum { BOX_PASSES = 3 };

static Box box_for(double deviation) {
    double variance = deviation * deviation / BOX_PASSES;
    double r = floor((sqrt(12 * variance + 1) - 1) / 2);
    double weight =
        (2 * r + 1) * (r * (r + 1) - 3 * variance) / (6 * (variance - (r + 1) * (r + 1)));
    return (Box){(int)r, (float)weight};
}

static float tap(const float *line, int count, int at) {
    return at >= 0 && at < count ? line[at] : 0;
}

/* `scratch` has room for the line twice. */
static void blur_line(uint8_t *pixels, int count, size_t stride, Box box, float *scratch) {
    float *from = scratch;
    float *to = scratch + count;
    for (int i = 0; i < count; i++) from[i] = pixels[i * stride];
    for (int pass = 0; pass < BOX_PASSES; pass++) {
        float sum = 0;
        for (int i = 0; i <= box.radius; i++) sum += tap(from, count, i);
        for (int i = 0; i < count; i++) {
            float entering = tap(from, count, i + box.radius + 1);
            float ends = tap(from, count, i - box.radius - 1) + entering;
            to[i] =
                (sum + ends * box.end_weight) / ((float)(2 * box.radius + 1) + 2 * box.end_weight);
            sum += entering - tap(from, count, i - box.radius);
        }
        float *blurred = to;
        to = from;
        from = blurred;
    }
    for (int i = 0; i < count; i++) pixels[i * stride] = (uint8_t)MIN(from[i] + 0.5f, 255);
}

static void blur(GlyphBitmap *bitmap, Box box) {
    uint8_t *pixels = (uint8_t *)bitmap->coverage.data;
    float *scratch = NEW_ARRAY(float, 2 * MAX(bitmap->width, bitmap->height));
    for (size_t y = 0; y < bitmap->height; y++)
        blur_line(&pixels[y * bitmap->width], (int)bitmap->width, 1, box, scratch);
    for (size_t x = 0; x < bitmap->width; x++)
        blur_line(&pixels[x], (int)bitmap->height, bitmap->width, box, scratch);
    memory_free(scratch);
}

/* Sizes the bitmap for the outline and a margin round it, and clears it. */
static bool frame_outline(const FT_Outline *outline, double margin, GlyphBitmap *bitmap) {
    FT_BBox box;
    FT_Outline_Get_CBox(outline, &box);
    double left = floor((double)box.xMin / SUBPIXELS - margin);
    double top = floor((double)-box.yMax / SUBPIXELS - margin);
    double width = ceil((double)box.xMax / SUBPIXELS + margin) - left;
    double height = ceil((double)-box.yMin / SUBPIXELS + margin) - top;
    if (MIN(width, height) < 1 || MAX(width, height) > GLYPH_PIXEL_LIMIT) return false;
    *bitmap = (GlyphBitmap){(int32_t)left, (int32_t)top, (uint32_t)width, (uint32_t)height,
                            bitmap->coverage};
    size_t size = (size_t)bitmap->width * bitmap->height;
    buffer_truncate(&bitmap->coverage, 0);
    buffer_reserve(&bitmap->coverage, size);
    memset(bitmap->coverage.data, 0, size + 1);
    bitmap->coverage.size = size;
    return true;
}

static bool draw(const GlyphDesc *desc, GlyphBitmap *bitmap) {
    const Font *font = desc->glyph.font;
    double radius = positive((double)desc->outline * desc->scale);
    double deviation = positive((double)desc->blur * desc->scale / 2);
    if (radius + deviation > GLYPH_PIXEL_LIMIT || !load_outline(desc)) return false;
    FT_Outline *outline = &font->face->glyph->outline;
    Box box = box_for(deviation);
    int blur_margin = deviation > 0 ? BOX_PASSES * (box.radius + 1) : 0;
    if (!frame_outline(outline, radius + blur_margin, bitmap)) return false;

    uint8_t *pixels = (uint8_t *)bitmap->coverage.data;
    uint8_t *border = radius > 0 ? memory_alloc(bitmap->coverage.size) : NULL;
    bool ok = (!border || stroke(font->library, outline, radius, bitmap, border)) &&
              fill(font->library, outline, bitmap, pixels);
    if (border) plug_holes(bitmap, radius, border);
    for (size_t i = 0; border && i < bitmap->coverage.size; i++)
        pixels[i] = MAX(pixels[i], border[i]);
    memory_free(border);
    if (ok && deviation > 0) blur(bitmap, box);
    return ok;
}

bool glyph_rasterize(const GlyphDesc *desc, GlyphBitmap *bitmap) {
    if (draw(desc, bitmap)) return true;
    buffer_truncate(&bitmap->coverage, 0);
    *bitmap = (GlyphBitmap){.coverage = bitmap->coverage};
    return false;
}

uint64_t glyph_hash(const GlyphDesc *desc) {
    const Glyph *glyph = &desc->glyph;
    double parts[] = {(double)glyph->font->serial,
                      glyph->id,
                      glyph->embolden,
                      glyph->slant,
                      glyph->turned,
                      glyph->squeeze,
                      glyph->size,
                      desc->scale,
                      desc->outline,
                      desc->blur,
                      desc->shift_x};
    return hash_bytes((Str){(const char *)parts, sizeof parts});
}

#include "cli/anim_film.h"

#include <math.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum {
    FRAME_LIMIT = 10000,
    FILM_PIXEL_LIMIT = 1 << 28,
    SHEET_WIDTH = 2048,
    WEBP_FRAME_MS_LIMIT = 1 << 23
};

static const Image *source(Film *film, Str path) {
    const Program *program = film->program;
    if (!film->sources) film->sources = NEW_ARRAY(Image, program->assets.count);
    uint32_t i = 0;
    while (!str_is(path, program->assets.items[i].path)) i++;
    if (film->sources[i].pixels) return &film->sources[i];
    Buffer bytes = {0};
    Problem problem;
    const char *reason = asset_read(&program->assets.items[i], IMAGE_FILE_LIMIT, &bytes);
    if (!reason && !image_decode(buffer_str(&bytes), &film->sources[i], &problem))
        reason = problem.text;
    if (reason) problem_set(&film->problem, "cannot read `%.*s`: %s", STR_ARG(path), reason);
    buffer_free(&bytes);
    return reason ? NULL : &film->sources[i];
}

static void copy_pixels(Image *to, const Image *from, CelPatch piece) {
    if (!patch_trim(&piece, from->width, from->height,
                    (CelRect){0, 0, (int32_t)to->width, (int32_t)to->height}))
        return;
    for (size_t row = 0; row < (size_t)piece.to.height; row++) {
        memcpy(to->pixels + ((piece.to.y + row) * to->width + piece.to.x) * 4,
               from->pixels + ((piece.from_y + row) * from->width + piece.from_x) * 4,
               (size_t)piece.to.width * 4);
    }
}

static void copy_piece(void *context, const CelPatch *piece) {
    Film *film = context;
    const Image *from = source(film, piece->image);
    if (from) copy_pixels(&LIST_LAST(film->frames).image, from, *piece);
}

static Image blank(uint32_t width, uint32_t height) {
    return (Image){width, height, memory_alloc((size_t)width * height * 4)};
}

void film_add(Film *film, const Cel *cel, int64_t ms) {
    const Image *base = *film->problem.text ? NULL : source(film, cel->base);
    if (!base) return;
    CelRect window = cel_window(cel, base->width, base->height);
    size_t pixels = (size_t)window.width * window.height;
    if (film->frames.count == FRAME_LIMIT || pixels * film->frames.count > FILM_PIXEL_LIMIT) {
        problem_set(&film->problem, "there are too many pictures by %lld ms; lower `--until`",
                    (long long)ms);
        return;
    }
    LIST_PUSH(film->frames, (FilmFrame){ms, blank(window.width, window.height)});
    cel_compose(cel, base->width, base->height, copy_piece, film);
    FilmFrame *last = &LIST_LAST(film->frames);
    if (film->frames.count > 1 &&
        memcmp(last[-1].image.pixels, last->image.pixels, pixels * 4) == 0)
        image_free(&LIST_POP(film->frames).image);
}

static bool add_webp_frame(WebPAnimEncoder *encoder, const FilmFrame *frame) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, 2) ||
        !WebPPictureInit(&picture))
        return false;
    picture.use_argb = true;
    picture.width = (int)frame->image.width;
    picture.height = (int)frame->image.height;
    bool is_added = WebPPictureImportRGBA(&picture, frame->image.pixels, picture.width * 4) &&
                    WebPAnimEncoderAdd(encoder, &picture, (int)frame->ms, &config);
    WebPPictureFree(&picture);
    return is_added;
}

bool film_encode_webp(Film *film, int64_t end_ms, Buffer *out) {
    if (*film->problem.text) return false;
    const Image *first = &film->frames.items->image;
    WebPAnimEncoder *encoder = WebPAnimEncoderNew((int)first->width, (int)first->height, NULL);
    bool is_whole = encoder != NULL;
    LIST_EACH (frame, film->frames) is_whole = is_whole && add_webp_frame(encoder, frame);
    int64_t last_ms = LIST_LAST(film->frames).ms;
    end_ms = MIN(MAX(end_ms, last_ms + 1), last_ms + WEBP_FRAME_MS_LIMIT);
    WebPData data = {0};
    is_whole = is_whole && WebPAnimEncoderAdd(encoder, NULL, (int)end_ms, NULL) &&
               WebPAnimEncoderAssemble(encoder, &data);
    if (is_whole) buffer_add(out, (Str){(const char *)data.bytes, data.size});
    WebPDataClear(&data);
    WebPAnimEncoderDelete(encoder);
    return is_whole ||
           problem_set(&film->problem, "the pictures are too large, or too far apart, for WebP");
}

bool film_encode_sheet(Film *film, Buffer *out) {
    if (*film->problem.text) return false;
    uint32_t width = film->frames.items->image.width, height = film->frames.items->image.height;
    uint32_t count = film->frames.count;
    uint32_t columns = MIN(count, MAX(SHEET_WIDTH / width, (uint32_t)ceil(sqrt(count))));
    uint32_t rows = (count + columns - 1) / columns;
    if (MAX(columns * width, rows * height) > IMAGE_SIDE_LIMIT ||
        (uint64_t)columns * width * rows * height > IMAGE_PIXEL_LIMIT)
        return problem_set(&film->problem, "%u pictures do not fit on one sheet; lower `--until`",
                           count);
    Image sheet = blank(columns * width, rows * height);
    for (uint32_t i = 0; i < count; i++) {
        CelRect place = {(int32_t)(i % columns * width), (int32_t)(i / columns * height),
                         (int32_t)width, (int32_t)height};
        copy_pixels(&sheet, &film->frames.items[i].image, (CelPatch){.to = place});
    }
    image_encode_png(&sheet, out);
    image_free(&sheet);
    return true;
}

void film_free(Film *film) {
    for (uint32_t i = 0; film->sources && i < film->program->assets.count; i++)
        image_free(&film->sources[i]);
    memory_free(film->sources);
    LIST_EACH (frame, film->frames) image_free(&frame->image);
    LIST_FREE(film->frames);
}

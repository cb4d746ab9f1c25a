#include "check/assets.h"

#include "formats/image.h"
#include "formats/sound.h"
#include "text/font.h"

typedef struct {
    const char *role;
    size_t file_limit;
    bool (*verify)(Str bytes, Problem *problem); /* NULL if no file will do. */
    const char *help;
} Rule;

static bool verify_font(Str bytes, Problem *problem) {
    Font *font = NULL;
    const char *failure = font_load(bytes, &font);
    font_destroy(font);
    return !failure || problem_set(problem, "%s", failure);
}

static const char SOUND_HELP[] = "export it again as Ogg Vorbis, Ogg Opus, FLAC, MP3 or PCM WAV";

static const Rule RULES[] = {
    [ASSET_IMAGE] = {"an image", IMAGE_FILE_LIMIT, image_verify,
                     "export it again as PNG, JPEG or still WebP"},
    [ASSET_AUDIO] = {"audio", SOUND_FILE_LIMIT, sound_verify, SOUND_HELP},
    [ASSET_VOICE] = {"a voice", SOUND_FILE_LIMIT, sound_verify, SOUND_HELP},
    [ASSET_VIDEO] = {"a video", 0, NULL, "show still images in its place"},
    [ASSET_FONT] = {"a font", FONT_FILE_LIMIT, verify_font, "use a whole TTF, OTF or TTC file"},
};

static bool is_usable(const Rule *rule, const Asset *asset, Buffer *bytes, Problem *problem) {
    if (!rule->verify) return problem_set(problem, "Butai does not play video");
    const char *failure = asset_read(asset, rule->file_limit, bytes);
    if (failure) return problem_set(problem, "%s", failure);
    return rule->verify(buffer_str(bytes), problem);
}

void check_assets(const Program *program, Diagnostics *diags) {
    Buffer bytes = {0};
    LIST_EACH (asset, program->assets) {
        if (diags->overflowed) break;
        if (asset->kind == ASSET_MAP) continue; /* It was read as the game was compiled. */
        const Rule *rule = &RULES[asset->kind];
        Problem problem;
        if (is_usable(rule, asset, &bytes, &problem)) continue;
        Diagnostic *diag = diag_report(diags, E1034, asset->span, "`%s` cannot be used as %s: %s",
                                       asset->path, rule->role, problem.text);
        diag_help(diag, "%s", rule->help);
    }
    buffer_free(&bytes);
}

#include "player/assets.h"

#include "base/worker.h"

/* A sound that is open holds its whole file, unless that is in a pack. */
enum { OPENING_LIMIT = 12, OPENING_FILE_LIMIT = 8 << 20 };

typedef struct OpeningSound {
    Job job;
    const Asset *asset;
    Sound *sound; /* NULL if it failed, which is reported only if it is played. */
} OpeningSound;

typedef struct AssetState {
    Font *font;
    double sound_ms;
    bool has_failed;
} AssetState;

void assets_init(Assets *assets, const Program *program, Diagnostics *diags) {
    *assets = (Assets){
        .program = program, .diags = diags, .states = NEW_ARRAY(AssetState, program->assets.count)};
    LIST_EACH (asset, program->assets)
        map_put_pointer(&assets->by_path, hash_bytes(str_from(asset->path)), asset);
}

void assets_destroy(Assets *assets) {
    worker_destroy(assets->worker);
    LIST_EACH (opening, assets->openings) {
        sound_close((*opening)->sound);
        memory_free(*opening);
    }
    LIST_FREE(assets->openings);
    for (uint32_t i = 0; i < assets->program->assets.count; i++)
        font_destroy(assets->states[i].font);
    memory_free(assets->states);
    map_free(&assets->by_path);
}

const Asset *assets_find(const Assets *assets, Str path) {
    return map_get_pointer(&assets->by_path, hash_bytes(path));
}

static AssetState *state_of(const Assets *assets, const Asset *asset) {
    return &assets->states[asset - assets->program->assets.items];
}

bool assets_fail(Assets *assets, const Asset *asset, const char *reason) {
    state_of(assets, asset)->has_failed = true;
    if (!assets->failure) {
        assets->failure = diag_report(assets->diags, E1034, asset->span, "cannot load `%s`: %s",
                                      asset->path, reason);
    }
    return false;
}

static bool read_asset(Assets *assets, const Asset *asset, size_t limit, Buffer *bytes) {
    if (!asset || state_of(assets, asset)->has_failed) return false;
    const char *reason = asset_read(asset, limit, bytes);
    return !reason || assets_fail(assets, asset, reason);
}

bool assets_decode_image(Assets *assets, const Asset *asset, Image *image) {
    Buffer bytes = {0};
    Problem problem;
    bool decoded = read_asset(assets, asset, IMAGE_FILE_LIMIT, &bytes) &&
                   (image_decode(buffer_str(&bytes), image, &problem) ||
                    assets_fail(assets, asset, problem.text));
    buffer_free(&bytes);
    return decoded;
}

/* From a pack it is decoded in place, so only the part that is playing takes memory. */
static Sound *open_sound(const Asset *asset, size_t limit, Problem *problem) {
    Buffer storage = {0};
    Str bytes;
    const char *reason = asset_view(asset, limit, &storage, &bytes);
    if (reason) problem_set(problem, "%s", reason);
    Sound *sound = reason         ? NULL
                   : storage.data ? sound_adopt(&storage, problem)
                                  : sound_open(bytes, problem);
    buffer_free(&storage);
    return sound;
}

static void open_ahead(Job *job) {
    OpeningSound *opening = (OpeningSound *)job;
    size_t limit = opening->asset->file ? OPENING_FILE_LIMIT : SOUND_FILE_LIMIT;
    opening->sound = open_sound(opening->asset, limit, &(Problem){0});
}

/* The count of openings, if it has none. */
static uint32_t find_opening(const Assets *assets, const Asset *asset) {
    uint32_t at = 0;
    while (at < assets->openings.count && assets->openings.items[at]->asset != asset) at++;
    return at;
}

static Sound *take_opening(Assets *assets, uint32_t at) {
    OpeningSound *opening = assets->openings.items[at];
    worker_withdraw(assets->worker, &opening->job);
    worker_wait(assets->worker, &opening->job);
    Sound *sound = opening->sound;
    memory_free(opening);
    assets->openings.items[at] = LIST_LAST(assets->openings);
    assets->openings.count--;
    return sound;
}

void assets_prepare_sounds(Assets *assets, const Asset *const *sounds, uint32_t count) {
    count = MIN(count, OPENING_LIMIT);
    for (uint32_t at = assets->openings.count; at-- > 0;) {
        OpeningSound *opening = assets->openings.items[at];
        bool is_wanted = false;
        for (uint32_t i = 0; i < count; i++) is_wanted |= sounds[i] == opening->asset;
        if (!is_wanted && (worker_withdraw(assets->worker, &opening->job) ||
                           worker_has_done(assets->worker, &opening->job)))
            sound_close(take_opening(assets, at));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (find_opening(assets, sounds[i]) < assets->openings.count) continue;
        if (!assets->worker) assets->worker = worker_create();
        OpeningSound *opening = NEW(OpeningSound);
        *opening = (OpeningSound){.job.run = open_ahead, .asset = sounds[i]};
        LIST_PUSH(assets->openings, opening);
        worker_submit(assets->worker, &opening->job);
    }
}

Sound *assets_open_sound(Assets *assets, const Asset *asset) {
    if (!asset || state_of(assets, asset)->has_failed) return NULL;
    Problem problem;
    uint32_t at = find_opening(assets, asset);
    Sound *sound = at < assets->openings.count ? take_opening(assets, at) : NULL;
    if (!sound) sound = open_sound(asset, SOUND_FILE_LIMIT, &problem);
    if (sound)
        state_of(assets, asset)->sound_ms = sound_seconds(sound) * 1000;
    else
        assets_fail(assets, asset, problem.text);
    return sound;
}

double assets_sound_ms(Assets *assets, const Asset *asset) {
    if (!asset) return 0;
    if (state_of(assets, asset)->sound_ms == 0) sound_close(assets_open_sound(assets, asset));
    return state_of(assets, asset)->sound_ms;
}

Font *assets_font(Assets *assets, const Asset *asset) {
    if (!asset) return NULL;
    Font **font = &state_of(assets, asset)->font;
    Buffer bytes = {0};
    if (!*font && read_asset(assets, asset, FONT_FILE_LIMIT, &bytes)) {
        const char *reason = font_load(buffer_str(&bytes), font);
        if (reason) assets_fail(assets, asset, reason);
    }
    buffer_free(&bytes);
    return *font;
}

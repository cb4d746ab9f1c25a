#include "player/lookahead.h"

#include "draw/preload.h"
#include "sprite/library.h"
#include "story/foresee.h"

/* Deeper than any property or cue keeps an asset, and more than a crowded screen holds. */
enum { DEPTH_LIMIT = 10, OBJECT_LIMIT = 20000 };

typedef struct {
    const LookaheadDesc *desc;
    LIST(const Asset *) images, sounds;
    Map listed;
    Map searched; /* Objects, which mostly stay the same from one screen to the next. */
    uint32_t work;
    bool with_sounds;
} Needs;

static void add_asset(void *context, Str path) {
    Needs *needs = context;
    Locale *locale = needs->desc->locale;
    const Asset *asset =
        assets_find(needs->desc->assets, locale ? locale_asset(locale, path) : path);
    if (!asset || map_get(&needs->listed, (uintptr_t)asset)) return;
    bool is_sound = asset->kind == ASSET_AUDIO || asset->kind == ASSET_VOICE;
    if (asset->kind == ASSET_IMAGE)
        LIST_PUSH(needs->images, asset);
    else if (is_sound && needs->with_sounds)
        LIST_PUSH(needs->sounds, asset);
    else
        return;
    map_put(&needs->listed, (uintptr_t)asset, 1);
}

static void search(Needs *needs, Value value, bool with_sounds, int depth) {
    if (value_is_int(value) || ++needs->work > OBJECT_LIMIT) return;
    needs->with_sounds = with_sounds;
    if (value_is(value, OBJECT_ASSET))
        sprite_library_list(needs->desc->runtime->stage.sprites, value_str(value), add_asset,
                            needs);
    for (uint32_t i = 0; depth < DEPTH_LIMIT && i < MIN(value_count(value), OBJECT_LIMIT); i++)
        search(needs, value_field(value, i), with_sounds, depth + 1);
}

/* A track that is on the screen without a cue is playing already. */
static void search_screen(Needs *needs, Value screen, bool with_sounds) {
    search(needs, screen_cues(screen), with_sounds, 0);
    renderer_prepare_screen(needs->desc->renderer, &needs->desc->runtime->stage, screen);
    Value owners = screen_owners(screen);
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        if (map_get(&needs->searched, (uint64_t)owner)) continue;
        map_put(&needs->searched, (uint64_t)owner, 1);
        search(needs, owner, false, 0);
    }
}

static uint32_t visit_step(void *context, const Step *step, Value screen) {
    Needs *needs = context;
    const LookaheadDesc *desc = needs->desc;
    needs->work = 0;
    search(needs, desc->locale ? locale_voice(desc->locale, step->voice, step->text) : step->voice,
           true, 0);
    search(needs, step->arms, false, 0);
    if (value_is_some(step->render)) search_screen(needs, screen, true);
    return needs->work;
}

void look_ahead(const LookaheadDesc *desc) {
    Needs needs = {.desc = desc};
    if (desc->story) search_screen(&needs, desc->story->screen, false);
    foresee(desc->runtime, desc->story, visit_step, &needs);
    renderer_preload(desc->renderer, needs.images.items, needs.images.count);
    assets_prepare_sounds(desc->assets, needs.sounds.items, needs.sounds.count);
    LIST_FREE(needs.images);
    LIST_FREE(needs.sounds);
    map_free(&needs.listed);
    map_free(&needs.searched);
}

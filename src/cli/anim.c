/* `butai anim`: plays one image's .asd file, outside any game. */
#include "check/sprites.h"
#include "cli/anim_film.h"
#include "cli/start.h"
#include "sprite/sprite.h"

enum { UNTIL_LIMIT = 24 * 60 * 60 * 1000 };

typedef struct {
    const char *image, *clip, *output;
    NameList starts, stops, settings;
    uint64_t seed, until;
    bool has_until, traces;
} AnimOptions;

typedef struct {
    int64_t ms;
    SpriteUse use;
} AnimCue;

typedef struct {
    const AnimOptions *options;
    Program program;
    SpriteLibrary library;
    Sources sources;
    Diagnostics diags;
    SpriteImage *image;
    CelRect window;
    LIST(AnimCue) cues;
} Showing;

static bool read_setting(void *context, uint64_t hash, AsdValue *value) {
    const AnimOptions *options = context;
    LIST_EACH (setting, options->settings) {
        Str name = {*setting, strcspn(*setting, "=")};
        if (asd_setting_hash(name) != hash) continue;
        AsdValue text =
            asd_literal(str_from(name.data[name.size] ? name.data + name.size + 1 : "true"));
        *value = asd_number(asd_to_number(&text));
        return true;
    }
    return false;
}

static void observe(void *context, const SpriteEvent *event) {
    Showing *showing = context;
    const CelPatch *copy = &event->copy;
    if (event->kind == SPRITE_PROBLEM)
        sprite_report(event, &showing->diags);
    else if (showing->options->traces && event->kind == SPRITE_CLIPPED)
        printf("%lld clip %d %d\n", (long long)event->ms, copy->to.x, copy->to.y);
    else if (showing->options->traces)
        printf("%lld copy %d %d %d %d %d %d\n", (long long)event->ms, copy->to.x, copy->to.y,
               copy->from_x, copy->from_y, copy->to.width, copy->to.height);
}

/* A `storage` can be relative to the asset folder, so the nearest of that name is taken for it. */
static const char *find_root(Arena *arena, const char *folder) {
    for (const char *up = folder; *up && strcmp(up, "/") != 0; up = path_parent(arena, up))
        if (strcmp(path_name(up), "assets") == 0) return up;
    return folder;
}

static int open_image(Showing *showing) {
    const char *file = showing->options->image;
    Arena *arena = &showing->program.arena;
    Buffer bytes = {0};
    Problem problem;
    const char *reason = file_read(file, IMAGE_FILE_LIMIT, &bytes);
    if (!reason && !image_probe(buffer_str(&bytes), &(Image){0}, &problem)) reason = problem.text;
    buffer_free(&bytes);
    if (reason) return usage_error("cannot read the image `%s`: %s", file, reason);
    const char *root = find_root(arena, path_parent(arena, file));
    const char *path = file + strlen(path_join(arena, root, ""));
    LIST_PUSH(showing->program.assets, (Asset){.kind = ASSET_IMAGE, .path = path, .file = file});
    sprites_discover(&showing->library, root, root);
    showing->image = sprite_library_find(&showing->library, str_from(path));
    return showing->image ? EXIT_OK
                          : usage_error("`%s` has no .asd file of the same name beside it", file);
}

static int read_clip(Showing *showing) {
    const char *clip = showing->options->clip;
    if (!clip) return EXIT_OK;
    size_t split = strcspn(clip, "xX");
    uint64_t width, height;
    if (!clip[split] || !str_to_unsigned((Str){clip, split}, &width) ||
        !str_to_unsigned(str_from(clip + split + 1), &height) || !width || !height ||
        MAX(width, height) > IMAGE_SIDE_LIMIT)
        return usage_error("`--clip` takes a size such as 50x70, not `%s`", clip);
    showing->window = (CelRect){0, 0, (int32_t)width, (int32_t)height};
    sprite_library_note(&showing->library,
                        (SpriteUse){USE_CLIP, showing->image, .window = showing->window});
    return EXIT_OK;
}

/* SEGMENT:LABEL[@MS], or for a stop SEGMENT[@MS]. */
static int read_cue(Showing *showing, const char *written, SpriteUseKind kind) {
    Str rest = str_from(written);
    uint64_t ms = 0, segment;
    const char *at = strrchr(written, '@');
    if (at && str_to_unsigned(str_from(at + 1), &ms)) rest.size = (size_t)(at - written);
    Str number = {written, MIN(strcspn(written, ":"), rest.size)};
    if (!str_to_unsigned(number, &segment) || segment > UINT8_MAX ||
        (number.size < rest.size) != (kind == USE_START))
        return usage_error("`%s` is not %s, with a segment from 0 to 255", written,
                           kind == USE_START ? "SEGMENT:LABEL[@MS]" : "SEGMENT[@MS]");
    SpriteUse use = {kind, showing->image, (uint8_t)segment, .window = showing->window};
    if (kind == USE_START) {
        Str name = {written + number.size + 1, rest.size - number.size - 1};
        use.label = asd_find_label(showing->image->file, name);
        if (!use.label)
            return usage_error("`%s` has no label `%.*s`", showing->image->file->name,
                               STR_ARG(name));
    }
    LIST_EACH (cue, showing->cues)
        if (kind == USE_STOP && cue->use.segment == segment && cue->ms <= (int64_t)ms)
            use.label = cue->use.label;
    LIST_PUSH(showing->cues, (AnimCue){(int64_t)MIN(ms, UNTIL_LIMIT + 1), use});
    sprite_library_note(&showing->library, use);
    return EXIT_OK;
}

static void play(Showing *showing, AsdSettings settings, Film *film) {
    const AnimOptions *options = showing->options;
    Sprite sprite;
    sprite_init(&sprite, &(SpriteHost){&showing->library, settings, observe, showing},
                showing->image, options->seed);
    if (showing->window.width) sprite_set_window(&sprite, showing->window);
    for (int64_t ms = 0, next; ms <= (int64_t)options->until;
         ms = MIN(next, sprite_next_change(&sprite))) {
        sprite_advance(&sprite, ms);
        next = SPRITE_NEVER;
        LIST_EACH (cue, showing->cues) {
            if (cue->ms > ms) next = MIN(next, cue->ms);
            if (cue->ms == ms && cue->use.kind == USE_START)
                sprite_start(&sprite, cue->use.segment, cue->use.label);
            if (cue->ms == ms && cue->use.kind == USE_STOP) sprite_stop(&sprite, cue->use.segment);
        }
        if (options->output && sprite.has_changed) film_add(film, &sprite.cel, ms);
        sprite.has_changed = false;
    }
    sprite_free(&sprite);
}

static int save(const Showing *showing, Film *film) {
    const char *path = showing->options->output;
    Arena arena = {0};
    Buffer bytes = {0};
    const char *real = file_real_path(&arena, path);
    LIST_EACH (asset, showing->program.assets) {
        const char *source = file_real_path(&arena, asset->file);
        if (real && source && strcmp(real, source) == 0)
            problem_set(&film->problem, "it is one of the animation's own images");
    }
    bool is_encoded = path_has_extension(path, ".png")
                          ? film_encode_sheet(film, &bytes)
                          : film_encode_webp(film, (int64_t)showing->options->until, &bytes);
    const char *reason = is_encoded ? file_write(path, buffer_str(&bytes)) : film->problem.text;
    buffer_free(&bytes);
    arena_destroy(&arena);
    return reason ? usage_error("cannot write `%s`: %s", path, reason) : EXIT_OK;
}

static int show(Showing *showing) {
    const AnimOptions *options = showing->options;
    int status = open_image(showing);
    if (status == EXIT_OK) status = read_clip(showing);
    LIST_EACH (start, options->starts)
        if (status == EXIT_OK) status = read_cue(showing, *start, USE_START);
    LIST_EACH (stop, options->stops)
        if (status == EXIT_OK) status = read_cue(showing, *stop, USE_STOP);
    if (!showing->image) return status;
    AsdSettings settings = {read_setting, (void *)options};
    Film film = {.program = &showing->program};
    /* Even after a bad option, since a label may be missing because the file is broken. */
    check_sprites(&showing->library, settings, &showing->diags);
    if (status == EXIT_OK) play(showing, settings, &film);
    fflush(stdout);
    print_diagnostics(&showing->diags, true);
    if (status == EXIT_OK && options->output) status = save(showing, &film);
    film_free(&film);
    return status == EXIT_OK && showing->diags.error_count ? EXIT_GAME_ERRORS : status;
}

static int run(const AnimOptions *options) {
    if (!options->has_until || options->until > UNTIL_LIMIT)
        return usage_error("`anim` needs `--until MS`, of at most a day");
    if (!options->traces && !options->output)
        return usage_error("`anim` needs `--trace` or `-o FILE`");
    if (options->output && !path_has_extension(options->output, ".png") &&
        !path_has_extension(options->output, ".webp"))
        return usage_error("`-o` takes a .webp or a .png file");
    Showing showing = {
        .options = options, .library.program = &showing.program, .diags.sources = &showing.sources};
    int status = show(&showing);
    LIST_FREE(showing.cues);
    diag_destroy(&showing.diags);
    sources_destroy(&showing.sources);
    sprite_library_free(&showing.library);
    program_destroy(&showing.program);
    return status;
}

int command_anim(int argc, char **argv) {
    AnimOptions chosen = {.seed = 1};
    const Option options[] = {
        {"--until", "MS", "How long to play for", .number = &chosen.until,
         .given = &chosen.has_until},
        {"--trace", NULL, "Print a line for each `clip` and `copy`", .flag = &chosen.traces},
        {"-o", "FILE", "Save an animated .webp, or a .png of every picture",
         .text = &chosen.output},
        {"--clip", "WxH", "The size of the window that `clip` moves", .text = &chosen.clip},
        {"--start", "SEG:LABEL", "Start a segment; add @MS to do so later", .list = &chosen.starts},
        {"--stop", "SEG@MS", "Ask a segment to stop at `home`", .list = &chosen.stops},
        {"--set", "NAME=VALUE", "A number, `true` or `false` for `sf.NAME`",
         .list = &chosen.settings},
        {"--seed", "N", "Seeds its random numbers (default: 1)", .number = &chosen.seed},
    };
    Syntax syntax = {"anim IMAGE --until MS [OPTIONS]",
                     "Plays the .asd file of an image.",
                     options,
                     COUNT_OF(options),
                     &chosen.image,
                     1,
                     1};
    int status;
    if (parse_arguments(&syntax, argc, argv, &status)) status = run(&chosen);
    LIST_FREE(chosen.starts);
    LIST_FREE(chosen.stops);
    LIST_FREE(chosen.settings);
    return status;
}

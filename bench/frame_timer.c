/* frame_timer PATH FRAMES: draws each step of a game's stage at 720p, off screen, over its first
 * second. For each it prints the step's line, then in milliseconds the time to prepare its effects,
 * the median frame from start to finish, and the main thread's own work in the median frame. */
#include <stdio.h>

#include "cli/game.h"
#include "draw/renderer.h"
#include "draw/scene.h"
#include "formats/image.h"
#include "stage/timeline.h"
#include "timing.h"

enum { WIDTH = 1280, HEIGHT = 720, FRAME_LIMIT = 1000, SPAN_MS = 1000 };

static bool load_image(void *program, Str path, Image *image) {
    Buffer bytes = {0};
    bool is_loaded = false;
    LIST_EACH (asset, ((Program *)program)->assets) {
        if (str_is(path, asset->path) && !asset_read(asset, IMAGE_FILE_LIMIT, &bytes))
            is_loaded = image_decode(buffer_str(&bytes), image, &(Problem){0});
    }
    buffer_free(&bytes);
    return is_loaded;
}

static bool time_step(Game *game, const Story *story, Renderer *renderer, size_t count,
                      Buffer *error) {
    Stage *stage = &game->runtime->stage;
    double start = now_ms(CLOCK_MONOTONIC);
    renderer_prepare_screen(renderer, stage, story->screen);
    double preparing = now_ms(CLOCK_MONOTONIC) - start;
    Timeline *timeline = timeline_create(
        &(TimelineDesc){.stage = stage, .before = story->previous_screen, .screen = story->screen});
    StageFrame frame = {0};
    double whole[FRAME_LIMIT], own[FRAME_LIMIT];
    for (size_t i = 0; i < count && !error->size; i++) {
        whole[i] = -now_ms(CLOCK_MONOTONIC);
        own[i] = -now_ms(CLOCK_THREAD_CPUTIME_ID);
        timeline_sample(timeline, SPAN_MS * (double)(i + 1) / (double)(count + 1), &frame);
        Canvas *canvas = renderer_begin(renderer, WIDTH, HEIGHT);
        scene_draw_under_window(canvas, &(Scene){.frame = &frame});
        scene_draw_over_window(canvas, &(Scene){.frame = &frame});
        renderer_end(renderer, NULL, error);
        own[i] += now_ms(CLOCK_THREAD_CPUTIME_ID);
        whole[i] += now_ms(CLOCK_MONOTONIC);
    }
    if (!error->size) {
        printf("%u %.3f %.3f %.3f\n", sources_locate(&game->sources, story->site->span).line,
               preparing, median(whole, count), median(own, count));
    }
    frame_free(&frame);
    timeline_destroy(timeline);
    return !error->size;
}

static int time_game(Game *game, size_t count) {
    Program *program = &game->runtime->vm->program;
    StoryDesc desc = {.entry = story_find_entry(program, NULL)};
    if (!desc.entry) return EXIT_GAME_ERRORS;
    Buffer error = {0};
    Renderer *renderer = renderer_create(&(RendererDesc){.design_width = WIDTH,
                                                         .design_height = HEIGHT,
                                                         .load_image = load_image,
                                                         .context = program},
                                         &error);
    Story *story = story_create(game->runtime, &desc);
    if (renderer) printf("%s\n", renderer_stats(renderer).adapter);
    while (renderer && story->status == STORY_AT_LINE &&
           time_step(game, story, renderer, count, &error))
        story_advance(story);
    int status = error.size || story->status != STORY_ENDED ? EXIT_GAME_ERRORS : EXIT_OK;
    if (error.size) fprintf(stderr, "%s\n", error.data);
    story_destroy(story);
    renderer_destroy(renderer);
    buffer_free(&error);
    return status;
}

int main(int argc, char **argv) {
    uint64_t count = 0;
    if (argc != 3 || !str_to_unsigned(str_from(argv[2]), &count) || !count || count > FRAME_LIMIT) {
        fprintf(stderr, "usage: frame_timer PATH FRAMES (1 to %d)\n", FRAME_LIMIT);
        return EXIT_USAGE;
    }
    Game game;
    int status = game_open_to_run(&game, &(ProjectDesc){.path = argv[1]});
    if (status == EXIT_OK) status = time_game(&game, count);
    game_close(&game);
    return status;
}

#include "player/player.h"

#include <math.h>

#include "player/theme.h"

enum {
    CHARACTER_MS = 25,
    SKIP_MS = 16, /* A step for each picture, so that the reader can see when to let go. */
    SILENCE_FADE_MS = 400,
    REST_MS = 60000,       /* Outlasts every movement of the interface. */
    MENU_ROW_LIMIT = 1000, /* Every row is laid out as the menu opens. */
};

static bool load_image(void *context, Str path, Image *image) {
    Assets *assets = &((Player *)context)->assets;
    return assets_decode_image(assets, assets_find(assets, path), image);
}

static bool measure_image(void *context, Str path, uint32_t *width, uint32_t *height) {
    return renderer_image_size(((Player *)context)->renderer, path, width, height);
}

static Font *find_font(void *context, Str path) {
    Assets *assets = &((Player *)context)->assets;
    return assets_font(assets, assets_find(assets, path));
}

RunStatus player_create(const PlayerDesc *desc, NativeWindow window, Player **created,
                        Buffer *error) {
    Font *font = NULL;
    const char *reason = font_load_default(&font);
    if (reason) {
        buffer_format(error, "cannot load the standard font: %s", reason);
        return RUN_CANNOT_START;
    }
    Player *player = NEW(Player);
    player->renderer = renderer_create(&(RendererDesc){.design_width = DESIGN_WIDTH,
                                                       .design_height = DESIGN_HEIGHT,
                                                       .window = window,
                                                       .load_image = load_image,
                                                       .context = player},
                                       error);
    if (!player->renderer) {
        font_destroy(font);
        memory_free(player);
        return RUN_GPU_FAILED;
    }
    player->desc = *desc;
    heap_freeze(&desc->runtime->vm->heap, desc->story.arguments);
    player->font = font;
    player->host = (UiHost){typesetter_create(font), find_font, measure_image, .context = player};
    assets_init(&player->assets, &desc->runtime->vm->program, desc->diags);
    soundtrack_init(&player->soundtrack, &player->assets);
    player->performance =
        (Performance){.runtime = desc->runtime, .soundtrack = &player->soundtrack};
    view_init(&player->view, &player->host, &player->narrative);
    *created = player;
    return RUN_FINISHED;
}

void player_destroy(Player *player) {
    if (!player) return;
    soundtrack_destroy(&player->soundtrack);
    renderer_destroy(player->renderer);
    performance_destroy(&player->performance);
    story_destroy(player->story);
    view_destroy(&player->view);
    frame_free(&player->frame);
    label_cache_free(&player->labels);
    typesetter_destroy(player->host.typesetter);
    assets_destroy(&player->assets);
    font_destroy(player->font);
    memory_free(player);
}

static void crash(Player *player, const Diagnostic *failure) {
    player->state = PLAYER_CRASHED;
    player->needs_picture = true;
    player->picture_due = INFINITY;
    runtime_discard_writes(player->desc.runtime);
    soundtrack_stop_all(&player->soundtrack, SILENCE_FADE_MS);
    view_show_error(&player->view, failure);
}

static void check_assets_loaded(Player *player) {
    if (player->state != PLAYER_CRASHED && player->assets.failure)
        crash(player, player->assets.failure);
}

/* Loads them all as the step begins: then none stalls an animation half way, and a bad one stops
 * the game at the same moment whether or not anything is drawn. */
static void load_step_images(Player *player) {
    Value cues = screen_cues(player->story->screen);
    for (uint32_t i = 0, width, height; i < value_count(cues); i++) {
        Value cue = value_field(cues, i), content = value_field(cue, 2);
        Property property = key_property((PropertyKey)value_int(value_field(cue, 1)));
        if (value_tag(cue) == CUE_CHANGE && value_tag(content) == CONTENT_IMAGE &&
            (property == PROPERTY_IMAGE || property == PROPERTY_SIDE_IMAGE))
            measure_image(player, value_str(value_field(content, 0)), &width, &height);
    }
}

/* Otherwise it is a fault. */
static bool menu_is_within_limits(const Story *story) {
    size_t size = 0;
    LIST_EACH (row, story->menu) {
        if (size <= TEXT_SIZE_LIMIT) size += text_walk(row->label, &(TextVisitor){0});
    }
    if (story->menu.count <= MENU_ROW_LIMIT && size <= TEXT_SIZE_LIMIT) return true;
    Vm *vm = story->runtime->vm;
    vm_fail(vm, E4014, "a menu can show %d rows and %d KiB of text", MENU_ROW_LIMIT,
            TEXT_SIZE_LIMIT >> 10);
    vm->fault.span = vm->fault.origin = story->site->span;
    return false;
}

static Diagnostic *report_fault(Vm *vm, Diagnostics *diags) {
    Fault *fault = &vm->fault;
    if (!fault->code) fault->code = E4014;
    Diagnostic *diag = vm_report_fault(vm, diags, fault->span, "");
    if (fault->origin.start && fault->origin.start != fault->span.start)
        diag_note(diag, fault->origin, "reached from here");
    return diag;
}

/* Presents wherever the story has just got to. */
static void arrive(Player *player) {
    const Story *story = player->story;
    if (story->status == STORY_FAILED || !menu_is_within_limits(story)) {
        crash(player, report_fault(story->runtime->vm, player->desc.diags));
        return;
    }
    runtime_commit_writes(story->runtime);
    if (story->status == STORY_ENDED) {
        player->state = PLAYER_AT_ENDING;
        view_show_ending(&player->view);
        return;
    }
    player->state = PLAYER_PLAYING;
    load_step_images(player);
    view_show_step(&player->view);
    performance_enter(&player->performance,
                      &(PerformanceDesc){
                          .story = story,
                          .text = &player->view.message->text,
                          .character_ms = CHARACTER_MS,
                          .is_skipped = narrative_mode(&player->narrative) == PLAY_SKIP,
                      });
}

static bool is_skipping(const Player *player) {
    return player->state == PLAYER_PLAYING && player->story->status == STORY_AT_LINE &&
           narrative_mode(&player->narrative) == PLAY_SKIP;
}

/* Brings the frame and the view up to the present, and works out when they next change. */
static void settle(Player *player) {
    check_assets_loaded(player);
    Performance *performance = &player->performance;
    Ui *ui = &player->view.ui;
    player->needs_picture |= ui->now >= player->picture_due;
    if (player->state != PLAYER_CRASHED) {
        if (performance->timeline)
            timeline_sample(performance->timeline, performance->now, &player->frame);
        double wait = view_update(&player->view, performance, &player->frame.hud);
        if (performance->timeline)
            wait = fmin(wait, performance_next_picture(performance) - performance->now);
        player->picture_due = ui->now + wait;
    }
    player->needs_picture |= ui->has_changed;
    ui->has_changed = false;
}

/* Of the steps on the way, only the last is put on display, for the first real one to start from.
 */
static void follow_guide(Player *player) {
    Story *story = player->story;
    uint64_t first = player->desc.first_step;
    bool moves = true;
    while (moves && story->steps_shown < first && menu_is_within_limits(story)) {
        if (story->steps_shown + 1 == first) {
            view_show_step(&player->view);
            performance_restore_channels(&player->performance, story->screen);
        }
        moves = story_follow(story) == GUIDE_ONWARD;
    }
    story->guide = NULL;
    runtime_discard_writes(story->runtime);
}

void player_start(Player *player) {
    soundtrack_stop_all(&player->soundtrack, SILENCE_FADE_MS);
    story_destroy(player->story);
    player->narrative.story = player->story =
        story_create(player->desc.runtime, &player->desc.story);
    player->desc.story.seed += player->desc.varies_seed;
    if (player->story->guide) follow_guide(player);
    arrive(player);
    settle(player);
}

static void move_on(Player *player, NarrativeRequest request) {
    performance_leave(&player->performance);
    if (request.kind == REQUEST_SELECT)
        story_choose(player->story, request.row);
    else
        story_advance(player->story);
    arrive(player);
}

static void serve(Player *player, NarrativeRequest request) {
    if (request.kind == REQUEST_NONE) return;
    player->needs_picture = true;
    if (player->view.is_hidden) {
        player->view.is_hidden = false;
    } else if (player->state == PLAYER_AT_ENDING) {
        if (view_ending_is_settled(&player->view)) player_start(player);
    } else if (request.kind == REQUEST_SELECT || (!performance_click(&player->performance) &&
                                                  player->story->status == STORY_AT_LINE)) {
        move_on(player, request);
    }
}

static void act(Player *player, Action action) {
    if (action == ACTION_ADVANCE) narrative_advance(&player->narrative);
    if (action == ACTION_HIDE_WINDOW && player->state == PLAYER_PLAYING) {
        player->view.is_hidden ^= true;
        player->needs_picture = true;
    }
    PlayMode mode = controls_hold(&player->controls, ACTION_HOLD_SKIP) ? PLAY_SKIP : PLAY_NORMAL;
    player->needs_picture |= mode != narrative_mode(&player->narrative);
    narrative_set_mode(&player->narrative, mode);
    serve(player, narrative_take_request(&player->narrative));
}

void player_input(Player *player, const InputEvent *event) {
    player->needs_picture |= event->kind == INPUT_RESIZE || event->kind == INPUT_EXPOSE;
    player->wants_to_quit |= event->kind == INPUT_QUIT;
    Action action = controls_take(&player->controls, &player->view.ui, event);
    player->wants_other_screen_mode ^= action == ACTION_FULLSCREEN;
    if (player->state == PLAYER_CRASHED)
        player->wants_to_quit |= action == ACTION_BACK;
    else
        act(player, action);
    settle(player);
}

void player_update(Player *player, double elapsed_ms) {
    player->view.ui.now += elapsed_ms;
    if (player->state == PLAYER_PLAYING) performance_update(&player->performance, elapsed_ms);
    if (is_skipping(player) && player->performance.now >= SKIP_MS)
        move_on(player, (NarrativeRequest){.kind = REQUEST_ADVANCE});
    soundtrack_report_damage(&player->soundtrack);
    check_assets_loaded(player);
    if (player->view.ui.now >= player->picture_due || player->view.ui.has_changed) settle(player);
}

void player_finish_step(Player *player) {
    if (player->state == PLAYER_PLAYING) performance_leave(&player->performance);
    player_update(player, REST_MS);
    settle(player);
}

double player_sound_idle_ms(const Player *player) {
    if (player->state != PLAYER_PLAYING) return INFINITY;
    return fmax(performance_next_sound(&player->performance) - player->performance.now, 0);
}

double player_idle_ms(const Player *player) {
    if (is_skipping(player)) return 0;
    return fmin(fmax(player->picture_due - player->view.ui.now, 0), player_sound_idle_ms(player));
}

bool player_draw(Player *player, uint32_t width, uint32_t height, Image *capture, Buffer *error) {
    paint_ui(renderer_begin(player->renderer, width, height), &player->view.ui, &player->frame,
             &player->labels);
    player->needs_picture = false;
    if (!renderer_end(player->renderer, capture, error)) return false;
    /* A label's font, or a transition's mask, is first asked for by the drawing. */
    check_assets_loaded(player);
    if (!player->needs_picture) return true;
    if (capture) image_free(capture);
    return player_draw(player, width, height, capture, error);
}

#include <math.h>
#include <stdio.h>

#include "player/animation.h"
#include "player/lookahead.h"
#include "player/minigame.h"
#include "player/notices.h"
#include "player/player_private.h"

enum {
    REST_MS = 60000, /* Outlasts every movement of the interface. */
    NOTICE_MS = 2000,
    NOTICE_MS_PER_CHARACTER = 50,
    REQUEST_LIMIT = 10000, /* Between two pictures. */
};

static Locale *locale_of(const Player *player) {
    return player->desc.runtime->locale;
}

static bool load_image(void *context, Str path, Image *image) {
    Player *player = context;
    Str picture;
    Problem problem;
    /* A save is not the game's own, so a bad picture in one stops nothing. */
    if (system_find_thumbnail(&player->system, path, &picture))
        return image_probe(picture, image, &problem) &&
               MAX(image->width, image->height) <= RESOLUTION_LIMIT / 8 &&
               image_decode(picture, image, &problem);
    return assets_decode_image(&player->assets, assets_find(&player->assets, path), image);
}

static Str find_image(void *context, uint64_t identity, Str path) {
    Player *player = context;
    path = animation_element_image(player->performance.animation, identity, path,
                                   player->system.context.now);
    return locale_asset(locale_of(player), path);
}

static bool measure_image(void *context, Str path, uint32_t *width, uint32_t *height) {
    return renderer_image_size(((Player *)context)->renderer,
                               locale_asset(locale_of(context), path), width, height);
}

static Font *find_font(void *context, Str path) {
    Assets *assets = &((Player *)context)->assets;
    return assets_font(assets, assets_find(assets, locale_asset(locale_of(context), path)));
}

static Value localize(void *context, Value text) {
    return locale_text(locale_of(context), text);
}

static void show_notice(Player *player, Str words) {
    /* Before there is a Ui for it, `main` is still running. */
    if (player->state == PLAYER_CRASHED || !player->notice.root) return;
    notice_show_words(&player->notice, words);
    player->notice_ends = player->system.context.now + NOTICE_MS +
                          NOTICE_MS_PER_CHARACTER * (double)MIN(str_count_characters(words), 200);
}

void player_complain(Player *player, const char *japanese, const char *details) {
    Buffer words = {0};
    if (locale_is_japanese(locale_of(player))) buffer_format(&words, "%s\n", japanese);
    buffer_add(&words, str_from(details));
    show_notice(player, buffer_str(&words));
    buffer_free(&words);
}

static void notify(void *player, Value text) {
    Buffer words = {0};
    locale_flatten(locale_of(player), text, &words);
    show_notice(player, buffer_str(&words));
    buffer_free(&words);
}

static void save(void *player, Slot slot) {
    saving_save(player, slot);
}

RunStatus player_create(const PlayerDesc *desc, Player **created, Buffer *error) {
    Font *font = NULL;
    const char *reason = font_load_default(&font);
    if (reason) {
        buffer_format(error, "cannot load the standard font: %s", reason);
        return RUN_CANNOT_START;
    }
    Player *player = *created = NEW(Player);
    Vm *vm = desc->runtime->vm;
    player->desc = *desc;
    player->font = font;
    player->host = (UiHost){.typesetter = typesetter_create(font),
                            .find_font = find_font,
                            .measure_image = measure_image,
                            .localize = localize,
                            .context = player};
    player->performance =
        (Performance){.runtime = desc->runtime, .soundtrack = &player->soundtrack};
    roaming_init(player);
    player->notice_ends = INFINITY;
    player->settings_revision = UINT64_MAX;
    heap_freeze(&vm->heap, desc->story.arguments);
    vm_add_root(vm, (Root){.owner = player, .values = player->music, .count = 2});
    assets_init(&player->assets, &vm->program, desc->diags);
    soundtrack_init(&player->soundtrack, &player->assets, locale_of(player));
    player->performance.animation =
        animation_create(&player->performance, desc->diags->sources, desc->story.seed);

    SystemDesc system = {.runtime = desc->runtime,
                         .host = &player->host,
                         .data_folder = desc->data_folder,
                         .language = desc->language,
                         .preferred_languages = desc->preferred_languages,
                         .shows_utc = !desc->is_live,
                         .devices = {.save = save, .notify = notify, .context = player}};
    hearing_connect(&system.devices);
    system_init(&player->system, &system);
    UiContext *context = &player->system.context;
    context->play_sound = hearing_play_sound;
    context->announce = hearing_announce;
    context->context = player;
    player->width = (uint32_t)context->bounds.width;
    player->height = (uint32_t)context->bounds.height;
    ui_init(&player->notice, context, NULL);
    if (player->system.reactor.has_failed) player_report_fault(player);
    return RUN_FINISHED;
}

void player_destroy(Player *player) {
    if (!player) return;
    if (player->state != PLAYER_CRASHED) saving_autosave(player);
    minigame_leave(player);
    soundtrack_destroy(&player->soundtrack);
    speech_close(player->speech);
    renderer_destroy(player->renderer);
    performance_destroy(&player->performance);
    ui_destroy(&player->notice);
    if (player->system.session) session_leave(player->system.session);
    profile_flush(player->system.profile);
    /* There is no window left to say it in. */
    for (const char *problem; (problem = profile_take_problem(player->system.profile));)
        fprintf(stderr, "butai: %s\n", problem);
    system_destroy(&player->system);
    vm_remove_roots(player->desc.runtime->vm, player);
    balloons_free(&player->balloons);
    roaming_destroy(&player->roaming);
    frame_free(&player->frame);
    buffer_free(&player->thumbnail);
    paint_cache_free(&player->paint_cache);
    typesetter_destroy(player->host.typesetter);
    assets_destroy(&player->assets);
    font_destroy(player->font);
    memory_free(player);
}

/* The modes are left as they are, since one of them may be running, and never used again. */
void player_crash(Player *player, const Diagnostic *failure) {
    player->state = PLAYER_CRASHED;
    player->system.reactor.has_failed = true;
    player->notice_ends = INFINITY;
    soundtrack_stop_story(&player->soundtrack, SILENCE_FADE_MS);
    notice_show_error(&player->notice, failure);
}

void player_report_fault(Player *player) {
    if (player->state == PLAYER_CRASHED) return;
    Vm *vm = player->desc.runtime->vm;
    Fault *fault = &vm->fault;
    if (!fault->code) fault->code = E4014;
    Diagnostic *diag = vm_report_fault(vm, player->desc.diags, fault->span, "");
    if (fault->origin.start && fault->origin.start != fault->span.start)
        diag_note(diag, fault->origin, "reached from here");
    player_crash(player, diag);
}

static bool is_running(Player *player) {
    if (player->system.reactor.has_failed) player_report_fault(player);
    if (player->state != PLAYER_CRASHED && player->assets.failure && !player->desc.is_edited)
        player_crash(player, player->assets.failure);
    return player->state != PLAYER_CRASHED;
}

static void localize_layer(const Player *player, FrameLayer *layer) {
    FrameContent *contents[] = {&layer->from, &layer->to};
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        if (contents[i]->kind == CONTENT_IMAGE)
            contents[i]->path = locale_asset(locale_of(player), contents[i]->path);
    }
}

void player_sample_frame(Player *player) {
    const Performance *performance = &player->performance;
    StageFrame *frame = &player->frame;
    timeline_sample(performance->timeline, performance->now, frame);
    animation_show(performance->animation, frame);
    roaming_show(player, frame);
    balloons_update(player);
    LIST_EACH (layer, frame->layers) localize_layer(player, layer);
    localize_layer(player, &frame->hud.side_image);
}

/* Serves requests and runs the interface until neither has anything left to do. Returns the
 * milliseconds until the story next does something by itself. */
static double come_to_rest(Player *player) {
    GameSystem *system = &player->system;
    double wait = INFINITY;
    for (uint32_t turns = 0; is_running(player) && !player->wants_to_quit; turns++) {
        Request request;
        if (turns == REQUEST_LIMIT) {
            reactor_fail(&system->reactor, VALUE_NONE, "the game keeps moving on, and never waits");
        } else if (system_take_request(system, &request)) {
            player->needs_picture = true;
            play_serve(player, request);
        } else if ((wait = play_act(player)) > 0) {
            player->picture_due = system->context.now + moment_update(player);
            /* Music that starts has been heard, which a page may show. */
            hearing_update(player);
            system_update(system);
            if (!system->requests.count && (wait = play_act(player)) > 0) break;
        }
    }
    return wait;
}

static void watch_picture(Player *player, Ui *ui) {
    player->needs_picture |= ui->has_changed;
    ui->has_changed = false;
    if (ui_is_animating(ui)) player->picture_due = ui->context->now;
}

/* Which images of the interface move is known only once they have been drawn. */
static void watch_sprites(Player *player) {
    double due = animation_next_element(player->performance.animation);
    player->picture_due = fmin(player->picture_due, due);
}

static double persist(Player *player) {
    GameSystem *system = &player->system;
    double wait = session_persist(system->session, system->context.now, saving_time_ms(player));
    const char *problem = profile_take_problem(system->profile);
    if (problem) player_complain(player, "セーブデータの読み書きに失敗しました。", problem);
    return wait;
}

/* Brings everything up to the present, and works out when there is next something to do. */
static void settle(Player *player) {
    GameSystem *system = &player->system;
    double now = system->context.now;
    player->needs_picture |= now >= player->picture_due;
    player->picture_due = INFINITY;
    player->work_due = controls_repeat(player);
    double wait = come_to_rest(player);
    hearing_update(player);
    if (is_running(player)) {
        wait = fmin(wait, persist(player));
        player->work_due =
            fmin(player->work_due, fmin(now + wait, reactor_next_timer(&system->reactor)));
        for (uint32_t i = system_first_visible(system); i < system->modes.count; i++)
            watch_picture(player, &system->modes.items[i]->ui);
    } else {
        player->picture_due = INFINITY;
    }
    if (now >= player->notice_ends) {
        element_clear(player->notice.root);
        player->notice_ends = INFINITY;
    }
    player->picture_due = fmin(player->picture_due, player->notice_ends);
    watch_sprites(player);
    ui_update(&player->notice);
    watch_picture(player, &player->notice);
}

RunStatus player_start(Player *player, NativeWindow window, Buffer *error) {
    RendererDesc desc = {.design_width = player->width,
                         .design_height = player->height,
                         .window = window,
                         .load_image = load_image,
                         .context = player};
    if (!player->renderer) player->renderer = renderer_create(&desc, error);
    if (!player->renderer) return RUN_GPU_FAILED;
    GameSystem *system = &player->system;
    if (is_running(player)) {
        /* The first step's timing depends on the settings. */
        system_update(system);
        Request first = {REQUEST_GOTO, {system_field(system, SYSTEM_START)}};
        if (player->desc.starts_story) first = (Request){.kind = REQUEST_START_MAIN};
        if (session_story(system->session)) first = (Request){.kind = REQUEST_LOADED};
        play_serve(player, first);
    }
    settle(player);
    return RUN_FINISHED;
}

void player_input(Player *player, const InputEvent *event) {
    player->needs_picture |= event->kind == INPUT_RESIZE || event->kind == INPUT_EXPOSE;
    controls_take(player, event);
    settle(player);
}

void player_update(Player *player, double elapsed_ms) {
    UiContext *context = &player->system.context;
    context->now += elapsed_ms;
    player->system.reactor.now = context->now;
    if (player->state != PLAYER_CRASHED) play_pass_time(player, elapsed_ms);
    soundtrack_report_damage(&player->soundtrack);
    bool was_running = player->state != PLAYER_CRASHED;
    if (was_running != is_running(player) ||
        context->now >= fmin(player->picture_due, player->work_due))
        settle(player);
}

void player_finish_step(Player *player) {
    if (player->state != PLAYER_CRASHED && player->performance.timeline) {
        performance_finish(&player->performance);
        roaming_finish(player, true);
    }
    /* Not by player_update, which would let the step's time run out. */
    player->system.context.now += REST_MS;
    player->step.is_at_rest = true;
    settle(player);
}

double player_work_idle_ms(const Player *player) {
    return fmax(player->work_due - player->system.context.now, 0);
}

double player_idle_ms(const Player *player) {
    return fmin(fmax(player->picture_due - player->system.context.now, 0),
                player_work_idle_ms(player));
}

double player_frame_ms(const Player *player) {
    return floor(1000.0 / system_frame_cap(&player->system));
}

bool player_draw(Player *player, uint32_t width, uint32_t height, Image *capture, Buffer *error) {
    const GameSystem *system = &player->system;
    PlayerState state = player->state;
    PaintDesc desc = {.canvas = renderer_begin(player->renderer, width, height),
                      .context = &system->context,
                      .frame = player->performance.timeline ? &player->frame : NULL,
                      .cache = &player->paint_cache,
                      .minigame = player->minigame,
                      .balloons = &player->balloons,
                      .find_image = find_image};
    for (uint32_t i = system_first_visible(system); i < system->modes.count; i++) {
        if (state != PLAYER_CRASHED) paint_ui(&desc, &system->modes.items[i]->ui);
    }
    paint_ui(&desc, &player->notice);
    player->needs_picture = false;
    animation_end_picture(player->performance.animation);
    watch_sprites(player);
    if (!renderer_end(player->renderer, capture, error)) return false;
    player->needs_picture |= renderer_stats(player->renderer).was_dropped;
    /* A label's font, or a transition's mask, is first asked for by the drawing. */
    if (state == PLAYER_CRASHED || is_running(player)) return true;
    settle(player);
    if (capture) image_free(capture);
    return player_draw(player, width, height, capture, error);
}

void player_look_ahead(Player *player) {
    const GameSystem *system = &player->system;
    uint64_t here = hash_mix(hash_mix(0, system->narrative.showing), system->locale_revision);
    if (player->state == PLAYER_CRASHED) return;
    saving_prepare(player);
    if (here == player->looked_ahead_from) return;
    player->looked_ahead_from = here;
    look_ahead(&(LookaheadDesc){.runtime = player->desc.runtime,
                                .story = system->narrative.story,
                                .renderer = player->renderer,
                                .assets = &player->assets,
                                .locale = locale_of(player)});
}

void player_title(Player *player, Buffer *title) {
    locale_flatten(locale_of(player), system_field(&player->system, SYSTEM_TITLE), title);
}

bool player_wants_fullscreen(const Player *player) {
    return system_setting(&player->system, SETTING_FULLSCREEN) != 0;
}

void player_toggle_fullscreen(Player *player) {
    system_set_setting(&player->system, SETTING_FULLSCREEN,
                       value_from_int(!player_wants_fullscreen(player)));
}

bool player_wants_text(const Player *player, Rect *where) {
    const Mode *top = system_top(&player->system);
    if (player->state == PLAYER_CRASHED || !top || !top->ui.typing_in) return false;
    *where = element_on_screen(top->ui.typing_in);
    return true;
}

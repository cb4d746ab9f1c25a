#include "ui/system/system.h"

#include <math.h>

#include "story/locale.h"
#include "story/system_builtins.h"
#include "ui/mount.h"
#include "ui/typing.h"
#include "vm/boot.h"

/* For whatever can still be shown when `main` has failed. */
enum { FALLBACK_WIDTH = 1280, FALLBACK_HEIGHT = 720 };

enum { REQUEST_SIZE = 1 + COUNT_OF((Request){0}.operands) };

static const char *const GETTERS[] = {"system::Setting::get", "narrative::Meta::get"};

static Value stored_source(void *runtime, Value handle) {
    return runtime_get(runtime, handle);
}

static bool get_reactively(NativeCall *call) {
    GameSystem *system = call->context;
    const Value *handle = reference_target(call->args[0]);
    call->result = reactor_read(&system->reactor, stored_source, system->desc.runtime,
                                handle ? *handle : VALUE_NONE);
    return true;
}

static Native *find_getter(const GameSystem *system, size_t index) {
    Vm *vm = system->reactor.vm;
    return &vm->natives.items[vm_find_native(vm, GETTERS[index])];
}

static void bind_builtins(GameSystem *system) {
    for (size_t i = 0; i < COUNT_OF(GETTERS); i++) {
        system->plain_getters[i] = *find_getter(system, i);
        find_getter(system, i)->function = get_reactively;
        find_getter(system, i)->context = system;
    }
    typing_bind_builtins(&system->context);
    system_bind_navigation(system);
    system_bind_queries(system);
    system_bind_saves(system);
    system_bind_library(system);
    system_bind_own_settings(system);
}

static void choose_language(GameSystem *system) {
    const SystemDesc *desc = &system->desc;
    Locale *locale = desc->runtime->locale;
    if (desc->language && locale_select(locale, desc->language)) return;
    Buffer stored = {0};
    buffer_add(&stored, profile_option(system->profile, "language"));
    bool is_chosen = stored.size && locale_select(locale, stored.data);
    buffer_free(&stored);
    for (const char *const *code = desc->preferred_languages; code && *code && !is_chosen; code++)
        is_chosen = locale_select(locale, *code);
}

static void set_up_text(GameSystem *system) {
    Runtime *runtime = system->desc.runtime;
    const Language *language = locale_current(runtime->locale);
    ui_host_set_up_text(system->desc.host,
                        &(TextSetup){.language = language->code,
                                     .language_fonts = language->fonts,
                                     .language_font_count = language->font_count,
                                     .language_scale = language->text_scale,
                                     .game_font = value_str(system_field(system, SYSTEM_FONT)),
                                     .program = &runtime->vm->program});
    system->context.text =
        text_style_from_value(system->desc.host, system_field(system, SYSTEM_TEXT));
    system->locale_revision = locale_revision(runtime->locale);
    system->context.text_revision++;
}

static uint32_t count_field(const GameSystem *system, SystemField field) {
    return (uint32_t)value_int(system_field(system, field));
}

static void run_main(GameSystem *system) {
    Reactor *reactor = &system->reactor;
    const Function *function = program_main(&reactor->vm->program);
    if (!function) reactor_fail(reactor, VALUE_NONE, "the game has no `main`");
    Value main = value_from_int(function ? function->index : 0);
    system->kept[KEPT_SYSTEM] = reactor_call(reactor, reactor->root, main, NULL, 0);
    Value size = system_field(system, SYSTEM_RESOLUTION);
    int64_t width = value_int(value_field(size, 0)), height = value_int(value_field(size, 1));
    if (MIN(width, height) < 1 || MAX(width, height) > RESOLUTION_LIMIT)
        reactor_fail(reactor, main, "each side of the resolution must be from 1 to %d pixels",
                     RESOLUTION_LIMIT);
    if (reactor->has_failed) return;
    system->context.bounds = (Rect){0, 0, (float)width, (float)height};
    profile_set_slot_counts(system->profile, count_field(system, SYSTEM_SAVE_SLOTS),
                            count_field(system, SYSTEM_AUTO_SLOTS));
    system->narrative.session = system->session = session_create(
        &(SessionDesc){.runtime = system->desc.runtime,
                       .profile = system->profile,
                       .backlog = MIN(count_field(system, SYSTEM_BACKLOG), BACKLOG_LIMIT)});
    set_up_text(system);
}

void system_init(GameSystem *system, const SystemDesc *desc) {
    Vm *vm = desc->runtime->vm;
    *system = (GameSystem){.desc = *desc,
                           .narrative.runtime = desc->runtime,
                           .context = {.host = desc->host,
                                       .reactor = &system->reactor,
                                       .bounds = {0, 0, FALLBACK_WIDTH, FALLBACK_HEIGHT},
                                       .game = {.text_scale = 1, .glass = 1}}};
    for (int i = 0; i < HUD_PART_COUNT; i++) system->context.game.opacities[i] = 1;
    vm_add_root(vm, (Root){.owner = system, .values = system->kept, .count = KEPT_COUNT});
    vm_add_root(vm, (Root){.owner = system, .values = &system->context.game.line, .count = 1});
    vm_add_root(vm, (Root){.owner = system, .list = &system->requests});
    system->profile =
        profile_open(&(ProfileDesc){.runtime = desc->runtime, .folder = desc->data_folder});
    reactor_init(&system->reactor, vm);
    bind_builtins(system);
    choose_language(system);
    run_main(system);
}

void system_destroy(GameSystem *system) {
    Vm *vm = system->reactor.vm;
    system_pop_to(system, 0);
    LIST_FREE(system->modes);
    session_destroy(system->session);
    profile_close(system->profile);
    for (size_t i = 0; i < COUNT_OF(GETTERS); i++)
        *find_getter(system, i) = system->plain_getters[i];
    system_builtins_unbind(vm, system);
    system_builtins_unbind(vm, &system->context);
    reactor_destroy(&system->reactor);
    vm_remove_roots(vm, system);
    LIST_FREE(system->requests);
    LIST_FREE(system->own_settings);
}

static Value setting_handle(const GameSystem *system, SettingField field) {
    return value_field(system_field(system, SYSTEM_SETTINGS), field);
}

Value system_setting(const GameSystem *system, SettingField field) {
    return runtime_get(system->desc.runtime, setting_handle(system, field));
}

void system_set_setting(GameSystem *system, SettingField field, Value value) {
    runtime_set(system->desc.runtime, setting_handle(system, field), value);
}

/* One of the statics of std::system, which is in the program only if the game mentions it. */
static int64_t engine_setting(const GameSystem *system, const char *path, int64_t initial) {
    const Value *stored = runtime_find_stored(system->desc.runtime, str_from(path));
    return stored ? value_int(*stored) : initial;
}

bool system_reads_aloud(const GameSystem *system) {
    return engine_setting(system, "system::READ_ALOUD", false);
}

Smoothing system_anti_aliasing(const GameSystem *system) {
    return (Smoothing)MIN((uint64_t)engine_setting(system, "system::ANTI_ALIASING", 0),
                          SMOOTHING_ON);
}

uint32_t system_frame_cap(const GameSystem *system) {
    static const uint32_t CAPS[] = {60, 30, 20};
    return CAPS[(uint64_t)engine_setting(system, "system::FRAME_CAP", 0) % COUNT_OF(CAPS)];
}

Value system_make_text(const GameSystem *system, Str words) {
    return heap_bytes(&system->reactor.vm->heap, OBJECT_STRING, words);
}

Mode *system_top(const GameSystem *system) {
    return system->modes.count ? LIST_LAST(system->modes) : NULL;
}

uint32_t system_first_visible(const GameSystem *system) {
    uint32_t first = system->modes.count ? system->modes.count - 1 : 0;
    while (first > 0 && system->modes.items[first]->kind == MODE_DIALOG) first--;
    return first;
}

void system_push(GameSystem *system, ModeKind kind, Value component) {
    Reactor *reactor = &system->reactor;
    if (system->modes.count == MODE_LIMIT) {
        reactor_fail(reactor, component, "more than %d modes are open at once", MODE_LIMIT);
        return;
    }
    Mode *covered = system_top(system), *mode = NEW(Mode);
    if (covered) {
        /* What is frozen must first show what the handler that covers it has done. */
        system_update(system);
        watcher_freeze(covered->ui.scope, true);
        ui_drop_pointer(&covered->ui);
    }
    *mode = (Mode){.kind = kind, .component = component};
    LIST_PUSH(system->modes, mode);
    ui_init(&mode->ui, &system->context, watcher_create(reactor, reactor->root, NULL));
    /* There is only ever one game, so its handle holds nothing. */
    const Value narrative = VALUE_UNIT;
    bool takes_game = kind == MODE_GAME || kind == MODE_GAME_OVERLAY;
    mount_component(&mode->ui, component, takes_game ? &narrative : NULL, kind != MODE_GAME);
}

void system_pop_to(GameSystem *system, uint32_t count) {
    if (count >= system->modes.count) return;
    while (system->modes.count > count) {
        Mode *mode = LIST_POP(system->modes);
        watcher_destroy(mode->ui.scope);
        ui_destroy(&mode->ui);
        memory_free(mode);
    }
    Mode *top = system_top(system);
    if (!top) return;
    watcher_freeze(top->ui.scope, false);
    top->ui.has_changed = true;
    /* Or else Enter would open again what has just been closed, rather than read on. */
    if (top->kind == MODE_GAME) ui_reset_focus(&top->ui);
}

void system_show_step(GameSystem *system, const Story *story) {
    system->narrative.story = story;
    system->narrative.showing++;
    system->narrative.is_hidden = system->narrative.is_exploring = false;
    system->narrative.time_left_ms = narrative_time_limit_ms(&system->narrative);
    system->context.game.line = story ? story->step.text : VALUE_NONE;
    system->context.game.line_revision++;
    /* So that pressing on through the text never answers a choice by accident. */
    if (system->modes.count) ui_reset_focus(&system->modes.items[0]->ui);
}

/* It differs whenever a source may give another answer. */
static uint64_t hash_state(const GameSystem *system) {
    const Narrative *narrative = &system->narrative;
    const uint64_t parts[] = {
        system->desc.runtime->revision,
        profile_revision(system->profile),
        session_revision(system->session),
        locale_revision(system->desc.runtime->locale),
        narrative->showing,
        narrative->mode,
        narrative->is_hidden,
        narrative->offered_row,
        (uint64_t)ceil(fmin(fmax(narrative->time_left_ms, 0), UINT32_MAX) / 1000)};
    return hash_bytes((Str){(const char *)parts, sizeof parts});
}

static void obey_settings(GameSystem *system) {
    UiContext *context = &system->context;
    int64_t percent = MIN(MAX(engine_setting(system, "system::TEXT_SIZE", 100), 50), 200);
    float scale = (float)percent / 100;
    context->game.line_revision += scale != context->game.text_scale;
    context->game.text_scale = scale;
    context->game.glass = (float)value_int(system_setting(system, SETTING_WINDOW_OPACITY)) / 100;
    context->is_still = !system_setting(system, SETTING_ANIMATIONS);
    if (system->locale_revision != locale_revision(system->desc.runtime->locale))
        set_up_text(system);
}

void system_update(GameSystem *system) {
    Reactor *reactor = &system->reactor;
    reactor->now = system->context.now;
    for (uint32_t round = 0; !reactor->has_failed; round++) {
        uint64_t state = hash_state(system);
        if (state != system->seen_state) obey_settings(system);
        reactor->is_stale |= state != system->seen_state;
        system->seen_state = state;
        if (round && !reactor->is_stale) return;
        if (round == FLUSH_PASS_LIMIT)
            reactor_fail(reactor, VALUE_NONE, "the interface keeps changing, and never settles");
        reactor_flush(reactor);
        for (uint32_t i = system_first_visible(system); i < system->modes.count; i++) {
            if (!reactor->has_failed) ui_update(&system->modes.items[i]->ui);
        }
    }
}

void system_request(GameSystem *system, Request request) {
    LIST_PUSH(system->requests, value_from_int(request.kind));
    for (size_t i = 0; i < COUNT_OF(request.operands); i++)
        LIST_PUSH(system->requests, value_share(request.operands[i]));
}

bool system_take_request(GameSystem *system, Request *request) {
    if (system->requests_taken == system->requests.count) {
        system->requests_taken = system->requests.count = 0;
        return false;
    }
    const Value *words = &system->requests.items[system->requests_taken];
    *request = (Request){(RequestKind)value_int(words[0]), {words[1], words[2], words[3]}};
    system->requests_taken += REQUEST_SIZE;
    return true;
}

void system_skip_to_last(GameSystem *system, bool (*is_wanted)(RequestKind kind)) {
    for (uint32_t at = system->requests_taken; at < system->requests.count; at += REQUEST_SIZE) {
        if (is_wanted((RequestKind)value_int(system->requests.items[at])))
            system->requests_taken = at;
    }
}

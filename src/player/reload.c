/* The new build gets a Player of its own, and only the renderer is lent to it until it has shown
 * that it can start. */
#include "player/reload.h"

#include <math.h>

#include "player/notices.h"
#include "player/player_private.h"
#include "story/function_name.h"
#include "story/portable.h"

static Vm *vm_of(const Player *player) {
    return player->desc.runtime->vm;
}

bool player_can_reload(const Player *player) {
    const Story *story = player->system.narrative.story;
    return player->state == PLAYER_CRASHED || !story || !story->is_passing;
}

/* Leaves the save empty if there is no game, or it failed before its first step. */
static void mark_place(Player *player, Bookmark *bookmark) {
    Session *session = player->system.session;
    if (session && bookmark->is_lost && bookmark->revision == session_revision(session)) return;
    bookmark->is_lost = false;
    const Story *story = session ? session_story(session) : NULL;
    if (story && player->state == PLAYER_CRASHED && (!story_is_at_step(story) || story->is_passing))
        session_roll_back(session);
    if (!story || session_export(session, &(SaveDesc){0}, &bookmark->save))
        buffer_truncate(&bookmark->save, 0);
}

/* What a new game starts: the same entry and arguments, as far as there still are such. */
static StoryDesc carry_start(const Player *old, Runtime *runtime) {
    const StoryDesc *was = &old->desc.story;
    const Entry *entry = was->guide ? was->guide->entry : was->entry;
    const Program *program = &runtime->vm->program;
    StoryDesc story = {.seed = was->seed};
    if (entry)
        story.entry =
            story_find_entry(program, vm_of(old)->program.functions.items[entry->function]->name);
    if (!story.entry) story.entry = story_find_entry(program, NULL);
    const Shape *shape = story.entry ? story.entry->arguments : NULL;
    if (!shape || !shape_is_listable(shape)) return (StoryDesc){.seed = was->seed};
    story.arguments = shape_value(&runtime->vm->heap, shape, 0);
    Buffer bytes = {0};
    Value carried;
    if (entry && !was->guide &&
        portable_write(old->desc.runtime, entry->arguments, was->arguments, &bytes) &&
        portable_read(runtime, buffer_str(&bytes), shape, &story.arguments, &carried) != PORTED_NOT)
        story.arguments = carried;
    buffer_free(&bytes);
    return story;
}

/* False for a closure that holds values, and for a function that is gone or takes other values. */
static bool carry_function(const Player *old, const Player *fresh, Value function, Value *carried) {
    if (!value_is_int(function)) return false;
    const Function *was = vm_of(old)->program.functions.items[value_int(function)];
    Buffer name = {0};
    function_name_write(vm_of(old), was, &name);
    const Function *found = function_name_read(vm_of(fresh), &(Wire){.rest = buffer_str(&name)});
    buffer_free(&name);
    if (!found || found->kind != was->kind || found->result != was->result ||
        !str_equal((Str){(const char *)found->parameters, found->arity},
                   (Str){(const char *)was->parameters, was->arity}))
        return false;
    *carried = value_from_int(found->index);
    return true;
}

/* Returns what to tell the author if the step is not quite the same, or else NULL. */
static const char *carry_story(const Player *old, Player *fresh, Str save) {
    GameSystem *system = &fresh->system;
    LoadResult result = session_import(system->session, save, true);
    if (!load_succeeded(result)) return "Nothing of the route fits now, so the story starts again.";
    fresh->started_entry = session_story(system->session)->route.entry;
    Value on_exit = old->system.kept[KEPT_ON_EXIT];
    if (value_is_some(on_exit) && carry_function(old, fresh, value_field(on_exit, 0), &on_exit))
        system->kept[KEPT_ON_EXIT] = heap_some(&vm_of(fresh)->heap, on_exit);
    if (result.status == LOAD_EARLIER)
        return "The route no longer leads to that step. This is the last point that fits.";
    if (result.status == LOAD_RESUMED)
        return "The route no longer leads here, so the variables are as they were.";
    return *result.message ? "That line is gone. This is the one next to it." : NULL;
}

/* So that a page can be edited while it is open. A dialog is dropped, with whatever is over it. */
static void carry_pages(const Player *old, Player *fresh) {
    static const RequestKind REQUESTS[] = {[MODE_ROOT] = REQUEST_GOTO,
                                           [MODE_OVERLAY] = REQUEST_CALL,
                                           [MODE_GAME_OVERLAY] = REQUEST_GAME_CALL};
    LIST_EACH (each, old->system.modes) {
        const Mode *mode = *each, *top = system_top(&fresh->system);
        Value page;
        if (mode->kind == MODE_GAME) continue;
        if (mode->kind == MODE_DIALOG || fresh->system.reactor.has_failed ||
            !carry_function(old, fresh, mode->component, &page))
            break;
        if (!top || top->component != page)
            play_serve(fresh, (Request){REQUESTS[mode->kind], {page}});
    }
}

static void lend_renderer(Player *from, Player *to, bool keeps_files) {
    to->renderer = from->renderer;
    from->renderer = NULL;
    renderer_hand_over(
        to->renderer,
        &(RendererDesc){.design_width = to->width, .design_height = to->height, .context = to},
        keeps_files);
    to->looked_ahead_from = 0;
}

static void redraw(Player *player) {
    player_input(player, &(InputEvent){.kind = INPUT_EXPOSE});
}

/* Without an autosave, or a few edits would push out all the real ones. */
static void discard(Player *player) {
    player->desc.data_folder = NULL;
    player_destroy(player);
}

static Player *create_successor(Player *old, const ReloadDesc *desc) {
    const GameSystem *system = &old->system;
    PlayerDesc game = old->desc;
    game.runtime = desc->runtime;
    game.diags = desc->diags;
    game.story = carry_start(old, desc->runtime);
    game.first_step = 0;
    game.language = locale_current(old->desc.runtime->locale)->code;
    if (system->session) game.starts_story = session_story(system->session) != NULL;
    /* Settings, unlocks and read marks go across in their files. */
    profile_flush(system->profile);
    Player *fresh = NULL;
    Buffer error = {0};
    if (player_create(&game, &fresh, &error) != RUN_FINISHED)
        diag_report(desc->diags, E1034, (Span){0}, "%s", buffer_str(&error).data);
    buffer_free(&error);
    return fresh;
}

bool player_reload(Player **player, const ReloadDesc *desc) {
    Player *old = *player, *fresh = create_successor(old, desc);
    if (!fresh) return false;
    Bookmark *bookmark = desc->bookmark;
    mark_place(old, bookmark);
    const char *remark =
        fresh->state != PLAYER_CRASHED && (bookmark->save.size || old->performance.timeline)
            ? carry_story(old, fresh, buffer_str(&bookmark->save))
            : NULL;
    bool keeps_files = desc->keeps_files && !old->assets.failure;
    lend_renderer(old, fresh, keeps_files);
    fresh->controls = old->controls;
    fresh->controls.repeating = BUTTON_NONE;
    /* Only making a renderer can fail. */
    player_start(fresh, (NativeWindow){0}, NULL);
    carry_pages(old, fresh);
    redraw(fresh);
    if (fresh->state == PLAYER_CRASHED) {
        lend_renderer(fresh, old, keeps_files && !fresh->assets.failure);
        discard(fresh);
        return false;
    }
    soundtrack_take_over(&fresh->soundtrack, &old->soundtrack, desc->keeps_music);
    discard(old);
    bookmark->is_lost = remark != NULL;
    bookmark->revision = session_revision(fresh->system.session);
    if (remark) player_complain(fresh, "編集により、ルートが変わりました。", remark);
    redraw(*player = fresh);
    return true;
}

void player_show_errors(Player *player, const Diagnostics *errors, bool are_new) {
    if (!are_new && (player->state == PLAYER_CRASHED || player->notice.root->children.count))
        return;
    const Diagnostic *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; errors && i < errors->list.count; i++) {
        if (diag_is_error(errors->list.items[i]->code) && !count++) first = errors->list.items[i];
    }
    if (!first) first = player->assets.failure;
    if (!first) return;
    if (player->state == PLAYER_CRASHED)
        notice_show_error(&player->notice, first);
    else
        notice_show_banner(&player->notice, first, count);
    player->notice_ends = INFINITY;
    redraw(player);
}

#include <math.h>

#include "player/player_private.h"
#include "stage/timeline_parts.h"

static uint32_t asset_ticks(Assets *assets, Locale *locale, Str path, double delay_ms) {
    double ms = assets_sound_ms(assets, assets_find(assets, locale_asset(locale, path)));
    return (uint32_t)fmin(ceil((ms + delay_ms) * FIELD_TICKS_PER_SECOND / 1000), TICKS_PER_HOUR);
}

uint32_t line_ticks(Assets *assets, Runtime *runtime, Value text, Str *voice) {
    enum { AFTER_VOICE_MS = 300 };
    Locale *locale = runtime->locale;
    Buffer words = {0};
    locale_flatten(locale, text, &words);
    uint32_t ticks = reading_ticks(words.size);
    buffer_free(&words);
    Value recording = locale_voice(locale, VALUE_NONE, heap_some(&runtime->vm->heap, text));
    const Asset *asset = assets_find(assets, value_str(value_field(recording, 0)));
    *voice = str_from(asset ? asset->path : "");
    return asset ? MAX(ticks, asset_ticks(assets, locale, *voice, AFTER_VOICE_MS)) : ticks;
}

uint32_t sound_ticks(Assets *assets, Locale *locale, Value sound) {
    SoundEvent event = cue_sound_event(&(TimedCue){.kind = CUE_PLAY, .value = sound});
    return asset_ticks(assets, locale, event.path, duration_ms(value_field(sound, SOUND_DELAY)));
}

static uint32_t say(void *context, uint32_t actor, const Deed *deed) {
    Player *player = context;
    const Company *company = &player->roaming.company;
    Value who = actor_name(&company->repertoire, actor);
    bool is_idle = troupe_top(&company->troupe, actor)->level == IDLE_LEVEL;
    session_add_aside(player->system.session, who, deed->subject, is_idle);
    Str voice;
    uint32_t ticks = line_ticks(&player->assets, player->desc.runtime, deed->subject, &voice);
    /* Chatter must not cut the story's own line short. */
    bool interrupts = is_idle && value_is_some(session_story(player->system.session)->step.text);
    if (player->roaming.is_hurrying || interrupts) return ticks;
    if (voice.size) soundtrack_set_voice(&player->soundtrack, voice);
    hearing_read_line(player, who, deed->subject);
    return ticks;
}

static uint32_t play_sound(void *context, Value sound) {
    Player *player = context;
    if (!player->roaming.is_hurrying) hearing_play_sound(player, sound);
    return sound_ticks(&player->assets, player->desc.runtime->locale, sound);
}

void acting_init(Player *player) {
    company_init(&player->roaming.company, &player->roaming.field,
                 (CompanyHost){say, play_sound, player});
}

void acting_enter(Player *player, Entrance entrance, bool follows_on) {
    Session *session = player->system.session;
    const Story *story = session_story(session);
    if (!company_enter(
            &player->roaming.company,
            &(CompanyEntrance){.orders = &story->orders,
                               .follows_on = follows_on,
                               .seed = hash_mix(story->random.state[0], story->steps_shown),
                               .live = entrance == ENTRANCE_RESTORED ? session_live(session)
                                                                     : (Str){0}}))
        player_report_fault(player);
    session_note_live(session, company_write, &player->roaming.company);
}

bool acting_tick(Player *player) {
    if (!company_tick(&player->roaming.company)) player_report_fault(player);
    return player->state != PLAYER_CRASHED;
}

uint32_t acting_frame_ticks(const Player *player) {
    /* Turns of actors and walkers: some ten milliseconds. */
    enum { TURNS = 500000 };
    const Roaming *roaming = &player->roaming;
    return 1 +
           TURNS / (roaming->company.repertoire.actors.count + roaming->field.members.count + 10);
}

void acting_hurry(Player *player, uint32_t ticks) {
    Roaming *roaming = &player->roaming;
    Troupe *troupe = &roaming->company.troupe;
    bool waits = story_awaits_actors(session_story(player->system.session));
    roaming->is_hurrying = true;
    for (; ticks && (waits ? troupe_story_waits(troupe) : troupe->requested); ticks--) {
        field_play_tick(&roaming->field, player->performance.now, (Steering){0});
        if (!acting_tick(player)) break;
    }
    roaming->is_hurrying = false;
}

bool acting_holds_story(Player *player) {
    Troupe *troupe = &player->roaming.company.troupe;
    const Story *story = player->system.narrative.story;
    if (!story_awaits_actors(story) || !troupe_story_waits(troupe)) return false;
    /* Only a game that was never checked gets here. */
    if (player->state != PLAYER_CRASHED && troupe_is_stuck(troupe))
        player_crash(player, troupe_report_deadlock(troupe, player->desc.diags, story->site->span));
    return true;
}

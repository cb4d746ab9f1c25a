/* What is heard apart from the story's own steps: the system's music and sounds, the volumes that
 * the player has set, and reading aloud. */
#include <stdlib.h>

#include "player/player_private.h"

enum { MUSIC_TRACK, MUSIC_FADE };

static void note_heard(Player *player, Str path) {
    if (path.size) profile_mark_seen(player->system.profile, path);
}

/* Makes the system's channel play its track, or fall silent for a game. */
static void follow_music(Player *player) {
    bool is_audible = player->is_music_audible;
    SoundEvent event = track_event(is_audible ? player->music[MUSIC_TRACK] : VALUE_NONE,
                                   player->music[MUSIC_FADE]);
    event.channel = SYSTEM_CHANNEL;
    if (!is_audible) event.fade_out_ms = SILENCE_FADE_MS;
    soundtrack_keep_track(&player->soundtrack, &event);
    note_heard(player, event.path);
}

static void set_music(void *context, Value track, Value fade) {
    Player *player = context;
    player->music[MUSIC_TRACK] = value_share(track);
    player->music[MUSIC_FADE] = value_share(fade);
    if (player->is_music_audible) follow_music(player);
}

void hearing_play_sound(void *context, Value sound) {
    Player *player = context;
    note_heard(player, soundtrack_play_sound(&player->soundtrack, sound));
}

static void play_voice(void *player, Str path) {
    soundtrack_set_voice(&((Player *)player)->soundtrack, path);
}

static Speech *speech_of(Player *player) {
    if (!player->speech) player->speech = speech_open();
    return player->speech;
}

static bool can_read_aloud(void *player) {
    return speech_is_installed(speech_of(player));
}

void hearing_connect(SystemDevices *devices) {
    devices->set_music = set_music;
    devices->play_voice = play_voice;
    devices->can_read_aloud = can_read_aloud;
}

static float gain_of(const Player *player, SettingField field) {
    Value volume = system_setting(&player->system, field);
    return value_field(volume, 1) ? 0 : (float)MIN(value_int(value_field(volume, 0)), 100) / 100;
}

void hearing_update(Player *player) {
    uint64_t revision = player->desc.runtime->revision;
    if (revision != player->settings_revision) {
        soundtrack_set_gains(&player->soundtrack, gain_of(player, SETTING_MASTER),
                             (float[BUS_COUNT]){[BUS_MUSIC] = gain_of(player, SETTING_MUSIC),
                                                [BUS_VOICE] = gain_of(player, SETTING_VOICE),
                                                [BUS_SOUND] = gain_of(player, SETTING_SOUND)});
        player->settings_revision = revision;
        /* A gate may have opened. */
        player->needs_picture = true;
    }
    bool is_audible = player->state != PLAYER_CRASHED && !player->performance.timeline;
    if (is_audible != player->is_music_audible) {
        player->is_music_audible = is_audible;
        follow_music(player);
    }
    if (player->speech && speech_take_failure(player->speech))
        player_complain(player, "読み上げを開始できません。",
                        "The speech service does not answer.");
}

/* It cuts off whatever was being said, and frees the words. */
static void say(Player *player, Buffer *words) {
    /* A scripted run is silent, unless it is told of a service of its own. */
    if (player->desc.is_live || getenv("SPEECHD_ADDRESS"))
        speech_say(speech_of(player), buffer_str(words),
                   locale_current(player->desc.runtime->locale)->code);
    buffer_free(words);
}

static void add_phrase(const Player *player, Value text, Buffer *words) {
    if (words->size) buffer_add_char(words, '\n');
    locale_flatten(player->desc.runtime->locale, text, words);
}

void hearing_read_step(Player *player) {
    bool is_wanted = player->step.wants_reading && system_reads_aloud(&player->system);
    player->step.wants_reading = false;
    if (!is_wanted) return;
    const Story *story = player->system.narrative.story;
    Buffer words = {0};
    if (value_is_some(story->step.who)) add_phrase(player, value_field(story->step.who, 0), &words);
    if (value_is_some(story->step.text))
        add_phrase(player, value_field(story->step.text, 0), &words);
    LIST_EACH (row, story->menu) {
        if (row->is_enabled && !row->is_timeout) add_phrase(player, row->label, &words);
    }
    say(player, &words);
}

void hearing_read_line(Player *player, Value who, Value text) {
    if (!system_reads_aloud(&player->system)) return;
    Buffer words = {0};
    add_phrase(player, who, &words);
    add_phrase(player, text, &words);
    say(player, &words);
}

static void gather_words(const Element *element, Buffer *words) {
    if (element->text.runs.count && words->size) buffer_add_char(words, '\n');
    LIST_EACH (run, element->text.runs) buffer_add(words, run->text);
    LIST_EACH (child, element->children) gather_words(*child, words);
}

void hearing_announce(void *context, const Element *control) {
    Player *player = context;
    if (!system_reads_aloud(&player->system)) return;
    Buffer words = {0};
    /* A control with no words of its own, such as a slider, is named by what stands beside it. */
    for (const Element *holder = control; holder && !words.size; holder = holder->parent)
        gather_words(holder, &words);
    say(player, &words);
}

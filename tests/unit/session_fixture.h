/* A game with a Profile and a Session, in a folder of its own. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

#include "cli/game.h"
#include "story/session.h"
#include "unit.h"
#include "vm/text.h"

#define VOYAGE "tests/stored/game"
enum { BACKLOG = 12, MANUAL_SLOTS = 4, AUTO_SLOTS = 3 };

typedef struct {
    Game game;
    Runtime *runtime;
    Profile *profile;
    Session *session;
} Rig;

static inline void rig_open_profile(Rig *rig, const char *folder) {
    rig->profile = profile_open(&(ProfileDesc){rig->runtime, folder, MANUAL_SLOTS, AUTO_SLOTS});
    rig->session = session_create(&(SessionDesc){rig->runtime, rig->profile, BACKLOG});
}

static inline void rig_close_profile(Rig *rig) {
    session_destroy(rig->session);
    profile_close(rig->profile);
    rig->session = NULL;
    rig->profile = NULL;
}

static inline void rig_open(Rig *rig, const char *game, const char *folder) {
    assert_int_equal(game_open_to_run(&rig->game, &(ProjectDesc){.path = game}), EXIT_OK);
    rig->runtime = rig->game.runtime;
    rig_open_profile(rig, folder);
}

static inline void rig_close(Rig *rig) {
    rig_close_profile(rig);
    game_close(&rig->game);
}

static inline void rig_start(Rig *rig, uint64_t seed) {
    StoryDesc desc = {.seed = seed};
    assert_int_equal(choose_start(rig->runtime->vm, &(StartDesc){0}, &desc), EXIT_OK);
    session_start(rig->session, &desc, NULL);
}

/* The same seed and step always pick the same row. */
static inline void rig_move(Rig *rig, uint64_t seed) {
    const Story *story = session_story(rig->session);
    if (story->status == STORY_AT_LINE) {
        session_advance(rig->session);
        return;
    }
    uint32_t row = (uint32_t)(hash_mix(seed, story->steps_shown) >> 33) % story->menu.count;
    while (!story->menu.items[row].is_enabled) row = (row + 1) % story->menu.count;
    session_choose(rig->session, row);
}

static inline void add_option(Buffer *out, Value option) {
    if (value_is_some(option)) text_flatten(value_field(option, 0), out);
    buffer_add_char(out, '|');
}

/* The state, the screen with its music, the menu and the backlog. The caller frees it. */
static inline Buffer rig_describe(const Rig *rig) {
    const Story *story = session_story(rig->session);
    Buffer out = {0};
    buffer_format(&out, "step %llu site %u visit %u after %u, variables %llx screen %llx page %u\n",
                  (unsigned long long)story->steps_shown, story->route.site, story->route.visits,
                  story->route.decisions.count,
                  (unsigned long long)value_hash(*vm_globals(rig->runtime->vm)),
                  (unsigned long long)value_hash(story->screen), session_page_start(rig->session));
    add_option(&out, story->step.text);
    LIST_EACH (row, story->menu) text_flatten(row->label, &out);
    for (uint32_t i = 0; i < session_history_count(rig->session); i++) {
        HistoryEntry entry = session_history(rig->session, i);
        buffer_format(&out, "\n%s", entry.is_chosen ? "> " : "");
        add_option(&out, entry.who);
        add_option(&out, entry.text);
        add_option(&out, entry.voice);
    }
    return out;
}

static inline void assert_rig_is(const Rig *rig, const Buffer *expected) {
    Buffer actual = rig_describe(rig);
    assert_string_equal(actual.data, expected->data);
    buffer_free(&actual);
}

static inline const char *make_folder(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *folder = str_format(arena, "%s/butai-test-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    return folder;
}

static inline void remove_folder(Arena *arena, const char *folder) {
    NameList names = file_list(arena, folder);
    LIST_EACH (name, names) assert_null(file_delete(path_join(arena, folder, *name)));
    assert_int_equal(rmdir(folder), 0);
}

/* Writes a copy of the voyage's script in which `from` becomes `to`, as a game of the same name. */
static inline const char *patch_voyage(Arena *arena, const char *folder, const char *from,
                                       const char *to) {
    Buffer text = {0};
    assert_null(file_read(VOYAGE "/main.kix", SOURCE_SIZE_LIMIT, &text));
    const char *at = strstr(text.data, from), *path = path_join(arena, folder, "voyage.kix");
    assert_non_null(at);
    assert_null(file_write(path, str_from(str_format(arena, "%.*s%s%s", (int)(at - text.data),
                                                     text.data, to, at + strlen(from)))));
    const char *assets = path_join(arena, folder, "assets");
    if (file_kind(assets) == FILE_MISSING)
        assert_int_equal(symlink(file_real_path(arena, VOYAGE "/assets"), assets), 0);
    buffer_free(&text);
    return path;
}

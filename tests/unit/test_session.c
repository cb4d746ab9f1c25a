/* History, rollback and loading: every way of getting to a step must come to the same thing. */
#include "session_fixture.h"
#include "stage/timeline.h"
#include "story/save.h"
#include "story/seal.h"

enum { LONGEST = 400 };

typedef struct {
    Buffer steps[LONGEST + 1]; /* By their numbers. */
    bool waits[LONGEST + 1];   /* For actors. Rollback passes over such a step. */
    uint64_t count;
} Playing;

static void play_through(Rig *rig, uint64_t seed, Playing *playing) {
    *playing = (Playing){0};
    rig_start(rig, seed);
    for (; story_is_at_step(session_story(rig->session)) && playing->count < LONGEST;
         rig_move(rig, seed)) {
        playing->steps[++playing->count] = rig_describe(rig);
        playing->waits[playing->count] = session_story(rig->session)->site->waits;
    }
}

/* Zero if there is none. */
static uint64_t step_before(const Playing *playing, uint64_t step) {
    while (--step && playing->waits[step]) continue;
    return step;
}

static void free_playing(Playing *playing) {
    for (uint64_t i = 0; i <= playing->count; i++) buffer_free(&playing->steps[i]);
}

static uint64_t step_of(const Rig *rig) {
    return session_story(rig->session)->steps_shown;
}

/* Each rig keeps the unlocks that it began with, so that a read comes out the same again. */
static void forget_unlocks(Rig *rig) {
    runtime_store(rig->runtime, str_from("RETURNED"), value_from_int(false));
}

static void wander(const char *game, const char *patched, uint64_t seeds) {
    static Playing playing;
    Rig rigs[2];
    rig_open(&rigs[0], game, NULL);
    rig_open(&rigs[1], patched ? patched : game, NULL);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Random random = random_seeded(seed);
        Rig *rig = &rigs[0];
        forget_unlocks(rig);
        play_through(rig, seed, &playing);
        forget_unlocks(rig);
        rig_start(rig, seed);
        /* What has left the window does not come back, so the backlog is whole only this far. */
        uint64_t furthest = 1;
        for (int turn = 0; turn < 150; turn++) {
            uint64_t step = step_of(rig), amount = random_up_to(&random, 11);
            furthest = MAX(furthest, step);
            bool may_go_back = furthest - step < 50;
            switch (random_up_to(&random, 5)) {
            case 0:
                for (uint64_t i = 0; may_go_back && i < amount && step_before(&playing, step);
                     i++) {
                    assert_true(session_roll_back(rig->session));
                    step = step_before(&playing, step);
                }
                assert_int_equal(step_of(rig), step);
                break;
            case 1:
                if (may_go_back) session_rewind(rig->session, (uint32_t)amount);
                break;
            case 2: {
                Buffer save = {0};
                assert_null(session_export(rig->session, &(SaveDesc){0}, &save));
                rig = rig == rigs ? rigs + 1 : rigs;
                assert_int_equal(session_import(rig->session, buffer_str(&save), false).status,
                                 patched ? LOAD_REPLAYED : LOAD_RESTORED);
                assert_int_equal(step_of(rig), step);
                buffer_free(&save);
                break;
            }
            default:
                for (; amount && step < playing.count; amount--, step++) {
                    forget_unlocks(rig);
                    rig_move(rig, seed);
                }
            }
            vm_collect(rig->runtime->vm);
            assert_rig_is(rig, &playing.steps[step_of(rig)]);
        }
        free_playing(&playing);
    }
    rig_close(&rigs[0]);
    rig_close(&rigs[1]);
}

TEST(playing_skipping_loading_and_rolling_back_agree) {
    wander(VOYAGE, NULL, 8);
    wander("examples/lighthouse", NULL, 3);
}

TEST(so_does_replaying_in_another_build) {
    Arena arena = {0};
    const char *folder = make_folder(&arena);
    wander(VOYAGE, patch_voyage(&arena, folder, "volume(80)", "volume(70)"), 8);
    remove_folder(&arena, folder);
    arena_destroy(&arena);
}

TEST(the_backlog_has_each_line_once_after_a_rollback) {
    Rig rig;
    rig_open(&rig, VOYAGE, NULL);
    rig_start(&rig, 1);
    for (int lap = 0; lap < 2; lap++) {
        while (session_roll_back(rig.session)) continue;
        assert_int_equal(session_history_count(rig.session), 1);
        assert_int_equal(session_is_read(rig.session), lap);
        session_advance(rig.session);
        session_advance(rig.session);
        session_choose(rig.session, lap ? 0 : 1);
    }
    Buffer seen = rig_describe(&rig);
    assert_string_equal(strstr(seen.data, "\n|Who"),
                        "\n|Who sails? ||\nMio|Day 0. The log says "
                        "nothing.||\n|What now?||\n> |Sail on||\n|A gale.||");
    assert_false(session_rewind(rig.session, 5));
    assert_true(session_rewind(rig.session, 3));
    assert_int_equal(session_story(rig.session)->status, STORY_AT_CHOICE);
    assert_int_equal(session_history_count(rig.session), 3);
    buffer_free(&seen);
    rig_close(&rig);
}

TEST(replaying_commits_nothing_and_a_read_keeps_its_answer) {
    Rig rig, other;
    Buffer save = {0};
    Arena arena = {0};
    const char *folder = make_folder(&arena);
    rig_open(&rig, VOYAGE, NULL);
    rig_open(&other, patch_voyage(&arena, folder, "volume(80)", "volume(70)"), NULL);
    runtime_store(rig.runtime, str_from("RETURNED"), value_from_int(true));
    rig_start(&rig, 1);
    while (story_is_at_step(session_story(rig.session))) rig_move(&rig, 1);
    assert_true(session_roll_back(rig.session));
    assert_null(session_export(rig.session, &(SaveDesc){0}, &save));
    assert_int_equal(session_import(other.session, buffer_str(&save), false).status, LOAD_REPLAYED);
    assert_int_equal(step_of(&other), step_of(&rig));
    assert_int_equal(other.runtime->stored.count, 0);
    assert_false(profile_has_read(other.profile, catalog_site(other.runtime->catalog, 0)->id));
    buffer_free(&save);
    rig_close(&rig);
    rig_close(&other);
    remove_folder(&arena, folder);
    arena_destroy(&arena);
}

static void stage_step(Rig *rig) {
    const Story *story = session_story(rig->session);
    Timeline *timeline = timeline_create(&(TimelineDesc){
        .stage = &rig->runtime->stage, .before = story->previous_screen, .screen = story->screen});
    StageFrame frame = {0};
    timeline_sample(timeline, 500, &frame);
    timeline_finish(timeline, 500);
    for (SoundEvent event; timeline_take_sound_event(timeline, 500, &event);) continue;
    frame_free(&frame);
    timeline_destroy(timeline);
}

/* The key is no secret, so a save may be sealed soundly and still hold anything. */
TEST(a_forged_save_is_survived_and_a_refused_one_changes_nothing) {
    Rig rigs[3];
    Arena arena = {0};
    const char *folder = make_folder(&arena);
    rig_open(&rigs[0], VOYAGE, NULL);
    rig_open(&rigs[1], patch_voyage(&arena, folder, "volume(80)", "volume(70)"), NULL);
    rig_open(&rigs[2], patch_voyage(&arena, folder, "\"plan\"", "\"scheme\""), NULL);
    const Program *program = &rigs[0].runtime->vm->program;
    Buffer file = {0}, forged = {0};
    Random random = random_seeded(1);
    uint32_t refused = 0, loaded = 0;
    const char *rounds = getenv("BUTAI_FORGERIES");
    for (uint64_t round = 0; round < (rounds ? strtoull(rounds, NULL, 10) : 900); round++) {
        if (round % 90 == 0) {
            rig_start(&rigs[0], round);
            for (uint64_t i = random_up_to(&random, 130); i; i--) rig_move(&rigs[0], round);
            if (session_export(rigs[0].session, &(SaveDesc){0}, &file)) continue;
        }
        Save save;
        assert_null(save_open(program, buffer_str(&file), &save));
        Str part = save.parts[random_up_to(&random, PART_COUNT - 1)];
        for (int i = 0; i < 2 && part.size; i++)
            ((char *)part.data)[random_up_to(&random, part.size - 1)] ^=
                (char)(1 << random_up_to(&random, 7));
        seal_close(program, SEALED_SAVE, buffer_str(&save.contents), &forged);
        buffer_free(&save.contents);
        Rig *rig = &rigs[round % 3];
        rig_start(rig, 1);
        Buffer before = rig_describe(rig);
        if (load_succeeded(session_import(rig->session, buffer_str(&forged), round % 2))) {
            loaded++;
            stage_step(rig);
            while (round % 5 == 0 && session_roll_back(rig->session)) continue;
            for (int i = 0; i < 8 && story_is_at_step(session_story(rig->session)); i++)
                rig_move(rig, 1);
        } else {
            refused++;
            assert_rig_is(rig, &before);
        }
        buffer_free(&before);
    }
    assert_true(refused > 10 && loaded > 10);
    buffer_free(&file);
    buffer_free(&forged);
    for (int i = 0; i < 3; i++) rig_close(&rigs[i]);
    remove_folder(&arena, folder);
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playing_skipping_loading_and_rolling_back_agree),
        cmocka_unit_test(so_does_replaying_in_another_build),
        cmocka_unit_test(the_backlog_has_each_line_once_after_a_rollback),
        cmocka_unit_test(replaying_commits_nothing_and_a_read_keeps_its_answer),
        cmocka_unit_test(a_forged_save_is_survived_and_a_refused_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

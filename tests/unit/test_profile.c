/* A player's folder: what it keeps, and what is left of it after a kill or on a full disk. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "session_fixture.h"
#include "vm/describe.h"

static Arena arena;
static const char *folder;
static Rig rig;
static const Slot FIRST = {SLOT_MANUAL, 0};

static int open_rig(void **state __attribute__((unused))) {
    folder = make_folder(&arena);
    rig_open(&rig, VOYAGE, folder);
    return 0;
}

static int close_rig(void **state __attribute__((unused))) {
    rig_close(&rig);
    remove_folder(&arena, folder);
    arena_destroy(&arena);
    return 0;
}

static void reopen(const char *game) {
    rig_close(&rig);
    rig_open(&rig, game, folder);
}

static const char *stored(const char *name) {
    const Program *program = &rig.runtime->vm->program;
    const Value *value = runtime_find_stored(rig.runtime, str_from(name));
    if (!value) return "unset";
    Buffer text = {0};
    const Function *item = program->functions.items[program_find_function(program, str_from(name))];
    describe_value(program, item->result_shape->element, *value, &text);
    return buffer_finish(&text, &arena);
}

static void set_comfort(void) {
    runtime_store(rig.runtime, str_from("COMFORT"),
                  HEAP_RECORD(&rig.runtime->vm->heap, 0, value_from_int(1), value_from_int(true)));
}

static void set_voyages(int64_t count) {
    runtime_store(rig.runtime, str_from("VOYAGES"), value_from_int(count));
}

static void move(int steps) {
    while (steps--) rig_move(&rig, 1);
}

static uint64_t load(Slot slot) {
    assert_true(load_succeeded(session_load(rig.session, slot, false)));
    return session_story(rig.session)->steps_shown;
}

static bool has_read_all_before(void) {
    while (session_roll_back(rig.session)) {
        if (!session_is_read(rig.session)) return false;
    }
    return true;
}

TEST(everything_comes_back) {
    rig_start(&rig, 1);
    move(20);
    set_comfort();
    profile_set_option(rig.profile, "language", str_from("ja"));
    runtime_set_typed_name(rig.runtime, str_from("hero"), str_from("  %s{0}[x]\\\a  "));
    Buffer seen = rig_describe(&rig);
    assert_null(session_save(rig.session, FIRST, &(SaveDesc){1234, {"a\0b", 3}}));
    assert_int_equal(profile_slot(rig.profile, FIRST)->time_ms, 1234);
    reopen(VOYAGE);
    assert_string_equal(stored("COMFORT"), "Comfort { pace: Pace::Brisk, large: true }");
    assert_string_equal(stored("LOUDNESS"), "unset");
    assert_string_equal(profile_option(rig.profile, "language").data, "ja");
    assert_true(profile_has_seen(rig.profile, str_from("day.png")));
    assert_true(profile_has_seen(rig.profile, str_from("calm.ogg")));
    assert_false(profile_has_seen(rig.profile, str_from("dusk.png")));
    assert_true(str_equal(profile_slot(rig.profile, FIRST)->thumbnail, (Str){"a\0b", 3}));
    load(FIRST);
    assert_rig_is(&rig, &seen);
    assert_true(
        value_equal(profile_slot(rig.profile, FIRST)->text, session_story(rig.session)->step.text));
    assert_string_equal(runtime_typed_name(rig.runtime, str_from("hero")).data, "%s{0}[x]\\");
    assert_true(has_read_all_before());
    assert_null(profile_take_problem(rig.profile));
    buffer_free(&seen);
}

TEST(slots_cycle_and_those_out_of_range_are_empty) {
    rig_start(&rig, 1);
    for (int i = 0; i < AUTO_SLOTS + 1; i++, move(1))
        assert_null(session_save(rig.session, profile_next_auto(rig.profile), &(SaveDesc){0}));
    Slot beyond = {SLOT_MANUAL, MANUAL_SLOTS};
    assert_null(session_save(rig.session, beyond, &(SaveDesc){0}));
    assert_null(profile_slot(rig.profile, beyond));
    reopen(VOYAGE);
    assert_int_equal(profile_next_auto(rig.profile).index, 1);
    assert_int_equal(load((Slot){SLOT_AUTO, 0}), AUTO_SLOTS + 1);
    profile_delete(rig.profile, (Slot){SLOT_AUTO, 0});
    assert_int_equal(session_load(rig.session, (Slot){SLOT_AUTO, 0}, true).status, LOAD_REFUSED);
    reopen(VOYAGE);
    assert_null(profile_slot(rig.profile, (Slot){SLOT_AUTO, 0}));
    assert_non_null(profile_slot(rig.profile, (Slot){SLOT_AUTO, 1}));
}

TEST(settings_survive_patches_and_going_back) {
    const char *patches = make_folder(&arena);
    set_comfort();
    set_voyages(50);
    reopen(patch_voyage(&arena, patches, "{ Slow, Brisk }", "{ Crawl, Brisk2, Slow, Brisk }"));
    assert_string_equal(stored("COMFORT"), "Comfort { pace: Pace::Brisk, large: true }");
    reopen(patch_voyage(&arena, patches, "static COMFORT", "static COSINESS"));
    assert_string_equal(stored("COSINESS"), "unset");
    profile_set_option(rig.profile, "language", str_from("en"));
    reopen(patch_voyage(&arena, patches, "Meta<Int<0, 99>>", "Meta<Int<0, 9>>"));
    assert_string_equal(stored("COMFORT"), "Comfort { pace: Pace::Brisk, large: true }");
    assert_string_equal(stored("VOYAGES"), "9");
    remove_folder(&arena, patches);
}

TEST(two_running_copies_keep_each_others_progress) {
    set_voyages(1);
    profile_set_option(rig.profile, "language", str_from("en"));
    reopen(VOYAGE);
    Rig other;
    rig_open(&other, VOYAGE, folder);
    set_voyages(2);
    profile_mark_seen(rig.profile, str_from("first.png"));
    profile_set_option(rig.profile, "language", str_from("ja"));
    profile_flush(rig.profile);
    profile_mark_seen(other.profile, str_from("second.png"));
    runtime_store(other.runtime, str_from("RETURNED"), value_from_int(true));
    profile_set_option(other.profile, "page", str_from("2"));
    rig_close(&other);
    for (int closed = 0; closed < 2; closed++) {
        rig_open(&other, VOYAGE, folder);
        assert_int_equal(value_int(*runtime_find_stored(other.runtime, str_from("VOYAGES"))), 2);
        assert_non_null(runtime_find_stored(other.runtime, str_from("RETURNED")));
        assert_string_equal(profile_option(other.profile, "page").data, "2");
        assert_string_equal(profile_option(other.profile, "language").data, "ja");
        assert_true(profile_has_seen(other.profile, str_from("first.png")));
        assert_true(profile_has_seen(other.profile, str_from("second.png")));
        rig_close(&other);
        profile_mark_seen(rig.profile, str_from("third.png"));
        reopen(VOYAGE);
    }
}

static void change_byte(const char *name, size_t at, char byte) {
    Buffer bytes = {0};
    const char *path = path_join(&arena, folder, name);
    assert_null(file_read(path, 1 << 20, &bytes));
    bytes.data[at] = (char)(bytes.data[at] == byte ? byte + 1 : byte);
    assert_null(file_write(path, buffer_str(&bytes)));
    buffer_free(&bytes);
}

TEST(a_damaged_store_is_set_aside_and_a_newer_one_left_alone) {
    enum { VERSION_AT = 7, CONTENTS_AT = 45 };
    set_comfort();
    set_voyages(5);
    rig_close_profile(&rig);
    change_byte("settings.dat", CONTENTS_AT, 'x');
    change_byte("meta.dat", VERSION_AT, 2);
    reopen(VOYAGE);
    const char *problem = profile_take_problem(rig.profile);
    assert_true(strstr(problem, "settings.dat.damaged") && strstr(problem, "newer version"));
    assert_int_equal(file_kind(path_join(&arena, folder, "settings.dat.damaged")), FILE_REGULAR);
    assert_string_equal(stored("VOYAGES"), "unset");
    set_voyages(1);
    rig_close_profile(&rig);
    change_byte("meta.dat", VERSION_AT, 1);
    reopen(VOYAGE);
    assert_null(profile_take_problem(rig.profile));
    assert_string_equal(stored("VOYAGES"), "5");
}

TEST(continue_falls_back_on_the_newest_sound_slot) {
    Slot slot;
    assert_false(profile_latest(rig.profile, &slot));
    rig_start(&rig, 1);
    for (uint32_t i = 0; i < 3; i++, move(2))
        session_save(rig.session, (Slot){SLOT_MANUAL, 2 - i}, &(SaveDesc){.time_ms = i});
    reopen(VOYAGE);
    assert_true(profile_latest(rig.profile, &slot));
    assert_int_equal(load(slot), 7);
    rig_close_profile(&rig);
    change_byte("recovery.save", 50, 'x');
    change_byte("manual-0.save", 50, 'x');
    reopen(VOYAGE);
    assert_true(profile_latest(rig.profile, &slot));
    assert_int_equal(load(slot), 3);
    assert_non_null(strstr(profile_slot(rig.profile, FIRST)->problem, "damaged"));
}

/* A limit on the size of files fails a write part of the way through, as a full disk does. */
TEST(a_full_disk_leaves_what_was_there) {
    rig_start(&rig, 1);
    move(3);
    set_comfort();
    set_voyages(1);
    session_save(rig.session, FIRST, &(SaveDesc){0});
    profile_flush(rig.profile);
    uint32_t files = file_list(&arena, folder).count;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){30, usual.rlim_max});
    move(3);
    set_voyages(2);
    profile_set_option(rig.profile, "language", str_from("ja"));
    session_save(rig.session, FIRST, &(SaveDesc){.time_ms = 9});
    /* What this learns of the slot must not outlast the failure. */
    profile_slot(rig.profile, FIRST);
    profile_flush(rig.profile);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_non_null(strstr(profile_take_problem(rig.profile), "could not be written"));
    assert_int_equal(profile_slot(rig.profile, FIRST)->time_ms, 0);
    assert_int_equal(file_list(&arena, folder).count, files);

    Rig other;
    rig_open(&other, VOYAGE, folder);
    assert_null(profile_take_problem(other.profile));
    assert_int_equal(*runtime_find_stored(other.runtime, str_from("VOYAGES")), value_from_int(1));
    assert_non_null(runtime_find_stored(other.runtime, str_from("COMFORT")));
    assert_int_equal(session_load(other.session, FIRST, false).status, LOAD_RESTORED);
    assert_int_equal(session_story(other.session)->steps_shown, 4);
    rig_close(&other);
    /* Once there is room, what was held back is written. */
    reopen(VOYAGE);
    assert_string_equal(stored("VOYAGES"), "2");
}

/* Saves without end. Once each save is on disk, it sends that save's time down the pipe. */
static void save_until_killed(int out, int64_t time_ms) {
    static char thumbnail[100000];
    rig_open_profile(&rig, folder);
    for (;; time_ms++) {
        rig_start(&rig, 1);
        move(1 + (int)(time_ms % 50));
        Buffer text = {0};
        buffer_format(&text, "%lld", (long long)time_ms);
        profile_set_option(rig.profile, "time", buffer_str(&text));
        profile_mark_seen(rig.profile, buffer_str(&text));
        buffer_free(&text);
        session_save(rig.session, FIRST, &(SaveDesc){time_ms, {thumbnail, sizeof thumbnail}});
        profile_flush(rig.profile);
        if (write(out, &time_ms, sizeof time_ms) < 0) _exit(1);
    }
}

/* BUTAI_KILLS=1000 runs the full count. */
TEST(a_kill_during_a_save_loses_nothing_that_was_saved) {
    const char *wanted = getenv("BUTAI_KILLS");
    uint64_t kills = wanted ? strtoull(wanted, NULL, 10) : 25, during_write = 0;
    Random random = random_seeded(1);
    int64_t saved = 0;
    for (uint64_t i = 0; i < kills; i++) {
        rig_close_profile(&rig);
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pid_t child = fork();
        if (!child) save_until_killed(ends[1], saved + 2);
        close(ends[1]);
        assert_int_equal(read(ends[0], &saved, sizeof saved), sizeof saved);
        usleep((useconds_t)random_up_to(&random, 8000));
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        while (read(ends[0], &saved, sizeof saved) > 0) continue;
        close(ends[0]);
        during_write += *file_list(&arena, folder).items[0] == '.';

        rig_open_profile(&rig, folder);
        assert_null(profile_take_problem(rig.profile));
        const SlotInfo *info = profile_slot(rig.profile, FIRST);
        assert_in_range(info->time_ms, saved, saved + 1);
        assert_int_equal(load(FIRST), 2 + info->time_ms % 50);
        assert_true(has_read_all_before());
        assert_true(profile_has_seen(
            rig.profile, str_from(str_format(&arena, "%lld", (long long)info->time_ms))));
        assert_in_range(strtoll(profile_option(rig.profile, "time").data, NULL, 10), info->time_ms,
                        saved + 1);
        Slot latest;
        assert_true(profile_latest(rig.profile, &latest) && latest.kind == SLOT_RECOVERY);
    }
    print_message("%llu kills, %llu of them with a file half replaced\n", (unsigned long long)kills,
                  (unsigned long long)during_write);
}

TEST(after_a_crash_continue_is_at_most_a_second_behind) {
    enum { STEPS = 30, STEP_MS = 300 };
    rig_close_profile(&rig);
    pid_t child = fork();
    if (!child) {
        rig_open_profile(&rig, folder);
        rig_start(&rig, 1);
        for (int i = 1; i < STEPS; i++) {
            move(1);
            session_persist(rig.session, i * STEP_MS, 0);
        }
        while (profile_is_writing(rig.profile)) usleep(1000);
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    rig_open_profile(&rig, folder);
    Slot slot;
    assert_true(profile_latest(rig.profile, &slot));
    assert_in_range(load(slot), STEPS - 1000 / STEP_MS, STEPS);
    assert_true(has_read_all_before());
}

static void copy_files(const char *from, const char *to) {
    Buffer bytes = {0};
    NameList names = file_list(&arena, from);
    LIST_EACH (name, names) {
        assert_null(file_read(path_join(&arena, from, *name), 1 << 20, &bytes));
        assert_null(file_write(path_join(&arena, to, *name), buffer_str(&bytes)));
    }
    buffer_free(&bytes);
}

/* Players have files like these. Never make them again: a new version gets a folder of its own. */
TEST(files_of_version_1_open) {
    rig_close_profile(&rig);
    copy_files("tests/stored/v1", folder);
    reopen(VOYAGE);
    assert_null(profile_take_problem(rig.profile));
    assert_string_equal(stored("COMFORT"), "Comfort { pace: Pace::Brisk, large: true }");
    assert_string_equal(stored("VOYAGES"), "7");
    assert_string_equal(profile_option(rig.profile, "language").data, "ja");
    assert_true(profile_has_seen(rig.profile, str_from("day.png")));
    assert_int_equal(profile_slot(rig.profile, FIRST)->time_ms, 1767225600000);
    assert_true(str_is(profile_slot(rig.profile, FIRST)->thumbnail, "picture"));
    assert_int_equal(load(FIRST), 23);
    assert_string_equal(runtime_typed_name(rig.runtime, str_from("hero")).data, "凪");
    assert_true(has_read_all_before());
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RIG(everything_comes_back),
        WITH_RIG(slots_cycle_and_those_out_of_range_are_empty),
        WITH_RIG(settings_survive_patches_and_going_back),
        WITH_RIG(two_running_copies_keep_each_others_progress),
        WITH_RIG(a_damaged_store_is_set_aside_and_a_newer_one_left_alone),
        WITH_RIG(continue_falls_back_on_the_newest_sound_slot),
        WITH_RIG(a_full_disk_leaves_what_was_there),
        WITH_RIG(a_kill_during_a_save_loses_nothing_that_was_saved),
        WITH_RIG(after_a_crash_continue_is_at_most_a_second_behind),
        WITH_RIG(files_of_version_1_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "cli/play_saves.h"

#include <time.h>

#include "story/seal.h"

/* As in the standard system, so that a save made here opens there with its backlog. */
enum { BACKLOG = 200 };

static void print_notice(const char *message) {
    Buffer text = {0};
    buffer_add_printable(&text, str_from(message));
    fflush(stdout);
    fprintf(stderr, "butai: %s\n", buffer_str(&text).data);
    buffer_free(&text);
}

static bool print_problem(Profile *profile) {
    const char *problem = profile ? profile_take_problem(profile) : NULL;
    if (problem) print_notice(problem);
    return problem != NULL;
}

double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int64_t time_ms(void) {
    return (int64_t)(seconds_now() * 1000);
}

static void print_timing(const PlaySaves *saves, const char *what, double began) {
    if (saves->prints_timings) fprintf(stderr, "%s in %.6f s\n", what, seconds_now() - began);
}

/* A slip such as `--save story.play` must not cost the story. */
static bool is_other_than_a_save(const char *path, const Program *program) {
    if (!path || file_kind(path) != FILE_REGULAR) return false;
    Buffer file = {0}, contents = {0};
    bool is_other = file_read(path, SEALED_SIZE_LIMIT, &file) ||
                    seal_open(program, SEALED_SAVE, buffer_str(&file), &contents) == SEAL_UNKNOWN;
    buffer_free(&file);
    buffer_free(&contents);
    return is_other;
}

ExitStatus play_saves_open(PlaySaves *saves, Runtime *runtime) {
    if (!saves->load_path && !saves->save_path && !saves->data_folder) return EXIT_OK;
    if (is_other_than_a_save(saves->save_path, &runtime->vm->program))
        return usage_error("`%s` is not a save, so it is not replaced", saves->save_path);
    double began = seconds_now();
    if (runtime_identify(runtime)->problem) print_notice(runtime->catalog->problem);
    runtime_build_hash(runtime);
    print_timing(saves, "identified", began);
    if (saves->data_folder)
        saves->profile =
            profile_open(&(ProfileDesc){.runtime = runtime, .folder = saves->data_folder});
    print_problem(saves->profile);
    saves->session = session_create(&(SessionDesc){runtime, saves->profile, BACKLOG});
    return EXIT_OK;
}

ExitStatus play_saves_load(PlaySaves *saves, bool (*confirm)(void)) {
    Buffer file = {0};
    double began = seconds_now();
    const char *failure = file_read(saves->load_path, SEALED_SIZE_LIMIT, &file);
    if (failure) {
        buffer_free(&file);
        return usage_error("cannot read `%s`: %s", saves->load_path, failure);
    }
    LoadResult result = session_import(saves->session, buffer_str(&file), saves->accepts_earlier);
    static const char *const ways[] = {"restored", "replayed", "resumed", "replayed"};
    if (load_succeeded(result)) print_timing(saves, ways[result.status], began);
    if (*result.message) print_notice(result.message);
    if (result.status == LOAD_OFFERED && !confirm)
        fputs("help: `--or-earlier` goes on from there\n", stderr);
    else if (result.status == LOAD_OFFERED && confirm())
        result = session_import(saves->session, buffer_str(&file), true);
    buffer_free(&file);
    return load_succeeded(result) ? EXIT_OK : EXIT_USAGE;
}

ExitStatus play_saves_save(PlaySaves *saves) {
    if (!saves->save_path) return EXIT_OK;
    if (session_story(saves->session)->status == STORY_ENDED) session_roll_back(saves->session);
    Buffer file = {0};
    double began = seconds_now();
    const char *failure = session_export(saves->session, &(SaveDesc){.time_ms = time_ms()}, &file);
    print_timing(saves, "sealed", began);
    if (!failure) failure = file_replace(saves->save_path, buffer_str(&file));
    buffer_free(&file);
    fflush(stdout);
    return failure ? usage_error("cannot save to `%s`: %s", saves->save_path, failure) : EXIT_OK;
}

ExitStatus play_saves_close(PlaySaves *saves) {
    /* That dates the recovery slot. */
    if (saves->session) session_persist(saves->session, 0, time_ms());
    session_destroy(saves->session);
    if (saves->profile) profile_flush(saves->profile);
    bool has_failed = print_problem(saves->profile);
    profile_close(saves->profile);
    return has_failed ? EXIT_USAGE : EXIT_OK;
}

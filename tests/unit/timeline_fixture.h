/* Compiles a story whose steps have the given renders, and makes their timelines. In a render, `s`
 * is the screen, ONE, TWO and THREE are entities, A, B and C are images, and X and Y are sounds,
 * each two seconds long. */
#pragma once

#include <stdlib.h>

#include "base/file.h"
#include "lang/compile.h"
#include "near.h"
#include "stage/timeline.h"
#include "story/story.h"

static const char PREAMBLE[] =
    "use std::screen::*; use std::screen::anim::*; use std::screen::audio::*;\n"
    "use std::narrative::Mark; use std::narrative::text::text_style;\n"
    "const ONE: EntityId = EntityId(1); const TWO: EntityId = EntityId(2);\n"
    "const THREE: EntityId = EntityId(3); static PETALS: Setting<bool> = setting(true);\n"
    "const A: ImageAsset = asset(\"a\"); const B: ImageAsset = asset(\"b\");\n"
    "const C: ImageAsset = asset(\"c\");\n"
    "const X: AudioAsset = asset(\"x\"); const Y: AudioAsset = asset(\"y\");\n"
    "const fn slide(s: &mut Screen, id: EntityId, x: i32, how: Tween) {\n"
    "    s.entity(id).position().change(point(x, 0)).apply_animation(how);\n"
    "}\n";

static Runtime *runtime;
static Story *story;
static Timeline *timeline;
static StageFrame frame;
static bool gate_is_open;

static inline double two_seconds(void *context __attribute__((unused)),
                                 Str path __attribute__((unused))) {
    return 2000;
}

static inline bool read_gate(void *context __attribute__((unused)), Value setting) {
    return gate_is_open && runtime_get(runtime, setting) == value_from_int(true);
}

static inline int close_story(void **state __attribute__((unused))) {
    timeline_destroy(timeline);
    if (story) story_destroy(story);
    if (runtime) runtime_destroy(runtime);
    frame_free(&frame);
    timeline = NULL;
    story = NULL;
    runtime = NULL;
    return 0;
}

static inline void compile_source(Str source) {
    static const char *const files[] = {"assets/a", "assets/b", "assets/c",
                                        "assets/x", "assets/y", "main.kix"};
    Arena arena = {0};
    char folder[] = "/tmp/butai-timeline-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_null(file_make_directory(path_join(&arena, folder, "assets")));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_null(file_write(path_join(&arena, folder, files[i]), source));

    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Project project;
    runtime = runtime_create();
    bool compiled =
        project_open(&project, &(ProjectDesc){.path = path_join(&arena, folder, "main.kix")},
                     &diags) &&
        compile(&(CompileDesc){.project = &project, .diags = &diags, .vm = runtime->vm});
    Buffer report = {0};
    LIST_EACH (diag, diags.list) diag_render(*diag, false, &report);
    if (!compiled) print_error("%s", buffer_str(&report).data);
    buffer_free(&report);
    project_destroy(&project);
    diag_destroy(&diags);
    sources_destroy(&sources);
    for (size_t i = 0; i < COUNT_OF(files); i++) remove(path_join(&arena, folder, files[i]));
    remove(path_join(&arena, folder, "assets"));
    remove(folder);
    arena_destroy(&arena);
    assert_true(compiled);
}

/* Stops on the first step. */
static inline void open_story(const char *const *renders, size_t count) {
    close_story(NULL);
    Buffer source = {0};
    buffer_format(&source, "%s#[scene] #[entry] pushdown fn Main() {\n", PREAMBLE);
    for (size_t i = 0; i < count; i++)
        buffer_format(&source, "s!(render = |mut s| { %s s }, t![\"…\"]);\n", renders[i]);
    buffer_add(&source, str_from("}\n"));
    compile_source(buffer_str(&source));
    buffer_free(&source);
    const Entry *entry = story_find_entry(&runtime->vm->program, NULL);
    story = story_create(runtime, &(StoryDesc){.entry = entry});
}

static inline Timeline *timeline_between(Value before, Value screen, bool animations_off) {
    return timeline_create(&(TimelineDesc){.stage = &runtime->stage,
                                           .before = before,
                                           .screen = screen,
                                           .animations_off = animations_off,
                                           .sound_length_ms = two_seconds,
                                           .is_gate_open = read_gate});
}

/* Starts the current step's timeline afresh. */
static inline void enter_step(bool animations_off) {
    assert_int_equal(story->status, STORY_AT_LINE);
    timeline_destroy(timeline);
    timeline = timeline_between(story->previous_screen, story->screen, animations_off);
}

/* What holds for every timeline, tried on a story of random renders. */
#include "stage/timeline.h"
#include "timeline_fixture.h"

enum { STEP_COUNT = 150, STATEMENTS = 10, TIME_LIMIT = 40000 };

static Random chance;

static int below(int count) {
    return (int)random_up_to(&chance, count - 1);
}

/* Each `$` and letter is replaced by a random choice. */
static void expand(const char *pattern, Buffer *out) {
    static const char *const choices[128][6] = {
        ['e'] = {"BACKGROUND", "ONE", "ONE", "TWO", "TWO", "THREE"},
        ['n'] = {"0", "0", "1", "1", "2", "3"},
        ['d'] = {"ms(0)", "ms(0)", "ms(100)", "ms(100)", "ms(250)", "ms(700)"},
        ['i'] = {"A", "A", "B", "B", "C", "C"},
        ['a'] = {"X", "X", "X", "Y", "Y", "Y"},
        ['f'] = {"0.0", "0.25", "0.5", "0.5", "1.0", "1.0"},
        ['c'] = {"Linear", "OutBack", "InElastic", "InOutBounce", "Steps(3)",
                 "CubicBezier(0.2, -1.0, 0.9, 2.0)"},
        ['t'] = {"instant()", "tween($d)", "tween($d)", "tween($d).delay($d)",
                 "tween($d).ease(Easing::$c)", "tween($d).ease(Easing::$c).delay($d)"},
        ['r'] = {"cut().delay($d)", "fade($d).ease(Easing::$c)", "rule(C, $d)",
                 "wipe(Direction::Up, $d).delay($d)", "blinds(Direction::Left, $n, $d)",
                 "through(BLACK, $d, $d)"},
    };
    for (const char *c = pattern; *c; c++) {
        if (*c == '$')
            expand(choices[(int)*++c][below(6)], out);
        else
            buffer_add_char(out, *c);
    }
}

static const char *random_render(Arena *arena) {
    static const char *const statements[] = {
        "slide(&mut s, $e, $n, $t);",
        "slide(&mut s, ONE, $n, $t);",
        "s.entity($e).opacity().change($f).apply_animation($t);",
        "s.entity($e).scale().change($f).apply_animation($t);",
        "s.entity($e).fill().change(rgba($n, 90, 200, $n * 80)).apply_animation($t);",
        "s.entity($e).part(Part($n)).change($i).apply_animation($r);",
        "s.entity($e).image().clear().apply_animation($r);",
        "s.entity($e).apply_animation(shake(9, ms(300), 2).delay($d));",
        "s.entity($e).set_z($n);",
        "s.despawn($e);",
        "s.camera().zoom().change($f).apply_animation($t);",
        "s.hud().side_image().change($i).apply_animation($r);",
        "s.hud().quick_menu().change(Visibility::Hidden).apply_animation($t);",
        "s.music().change(looped($a)).apply_animation(crossfade($d));",
        "s.music().change(looped($a)).apply_animation(switch());",
        "s.music().stop().apply_animation(fade_out_in($d, $d));",
        "s.music().volume().change($f).apply_animation($t);",
        "s.play(sound($a));",
        "s.wait($d);",
        "s.barrier();",
        "s.at_mark(Mark($n));",
        "s.at_entry();",
    };
    Buffer render = {0};
    if (below(8) == 0) expand("s = Screen::empty();", &render);
    for (int i = 0; i < STATEMENTS; i++) expand(statements[below(COUNT_OF(statements))], &render);
    return buffer_finish(&render, arena);
}

static uint64_t hash_floats(uint64_t hash, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_true(isfinite(floats[i]));
        hash = hash_mix(hash, (uint64_t)llround(floats[i] * 1e6));
    }
    return hash;
}

static uint64_t hash_layer(uint64_t hash, const FrameLayer *layer) {
    assert_within(layer->transition.progress, 0.5, 0.5);
    hash = hash_mix(hash_mix(hash, layer->part), layer->transition.kind);
    hash = hash_mix(hash_mix(hash, hash_bytes(layer->from.path)), hash_bytes(layer->to.path));
    return hash_floats(hash, &layer->transition.progress, 1);
}

static uint64_t picture(Timeline *of, double ms) {
    timeline_sample(of, ms, &frame);
    uint64_t hash = hash_floats(0, (float[]){frame.camera.scale, frame.hud.quick_menu}, 2);
    LIST_EACH (e, frame.entities) {
        assert_within(e->opacity, 0.5, 0.5);
        assert_within(e->fill.b, 0.5, 0.5);
        float parts[] = {e->pose.x, e->pose.scale, e->opacity, e->fill.r, e->fill.a};
        hash = hash_floats(hash_mix(hash, e->id), parts, COUNT_OF(parts));
        for (uint32_t i = 0; i < e->layer_count; i++) hash = hash_layer(hash, &e->layers[i]);
    }
    return hash_layer(hash, &frame.hud.side_image);
}

static Str music_of(Value screen) {
    Value track = owner_get(&runtime->stage, owners_find(screen_owners(screen), WHOLE_SCREEN),
                            property_key(PROPERTY_TRACK, 0));
    return value_str(value_field(value_field(track, 0), 0));
}

static void listen(double now, Str *music) {
    for (SoundEvent event; timeline_take_sound_event(timeline, now, &event);) {
        assert_true(event.at_ms <= now);
        if (event.kind != SOUND_EVENT_TRACK) continue;
        assert_false(str_equal(*music, event.path));
        *music = event.path;
    }
}

/* The same screen without its cues is what the step must settle on. */
static void assert_settled(double now, Str music) {
    Value logical = VALUE_NONE;
    assert_true(screen_enter_step(&runtime->stage, story->screen, VALUE_NONE, &logical));
    Timeline *still = timeline_between(logical, logical, false);
    assert_true(timeline_end(timeline) <= now);
    assert_int_equal(picture(timeline, now), picture(still, 0));
    assert_near(timeline_volume(timeline, 0, now), timeline_volume(still, 0, 0));
    timeline_destroy(still);
    listen(now, &music);
    assert_true(str_equal(music, music_of(logical)));
    assert_true(isinf(timeline_next_picture(timeline, now)));
    assert_true(isinf(timeline_next_sound(timeline, now)));
}

/* Marks arrive, and the player clicks, at random times. */
static void play_with_interruptions(void) {
    enter_step(false);
    Str music = music_of(story->previous_screen);
    double now = 0;
    for (int i = below(6); i > 0; i--) {
        now += below(400);
        if (below(2)) timeline_set_mark(timeline, (uint8_t)below(4), now + below(2) * below(500));
        if (below(3) == 0) timeline_hurry(timeline, now);
        listen(now, &music);
    }
    timeline_finish(timeline, now);
    assert_settled(now, music);
}

/* Sleeps whenever the timeline says that it may, and checks that nothing was missed. */
static void play_to_the_end(void) {
    enter_step(false);
    timeline_set_mark(timeline, 0, below(500));
    timeline_set_reveal_end(timeline, 500);
    double now = 0;
    while (now < TIME_LIMIT) {
        double next = fmin(timeline_next_picture(timeline, now), TIME_LIMIT);
        assert_true(next >= now);
        uint64_t shown = picture(timeline, now);
        for (int i = 1; i < 20 && next > now; i++)
            assert_int_equal(picture(timeline, now + (next - now) * i / 19.001), shown);
        now = fmax(next, now + 17);
    }
    assert_settled(timeline_end(timeline), music_of(story->previous_screen));
}

TEST(however_it_is_played_a_step_settles_on_its_logical_screen) {
    Arena arena = {0};
    const char *renders[STEP_COUNT];
    chance = random_seeded(11);
    for (int i = 0; i < STEP_COUNT; i++) renders[i] = random_render(&arena);
    open_story(renders, STEP_COUNT);
    arena_destroy(&arena);
    for (int i = 0; i < STEP_COUNT; i++) {
        play_to_the_end();
        for (int round = 0; round < 8; round++) play_with_interruptions();
        enter_step(true);
        timeline_set_reveal_end(timeline, 0);
        assert_settled(0, music_of(story->previous_screen));
        story_advance(story);
    }
}

/* A copy with some parts swapped for junk, as damaged bytecode could make. */
static Value damage(Value value, Value junk) {
    if (below(25) == 0) return below(2) ? junk : value_from_int(below(40) - 2);
    if (!value_count(value)) return value;
    Object *copy = heap_clone(&runtime->vm->heap, value_object(value), value_count(value));
    for (uint32_t i = 0; i < copy->count; i++)
        copy->items[i] = damage(copy->items[i], copy->items[below((int)copy->count)]);
    return value_from_object(copy);
}

TEST(a_malformed_screen_still_gives_finite_frames) {
    Arena arena = {0};
    const char *renders[20];
    chance = random_seeded(12);
    for (size_t i = 0; i < COUNT_OF(renders); i++) renders[i] = random_render(&arena);
    open_story(renders, COUNT_OF(renders));
    arena_destroy(&arena);
    for (; story->status == STORY_AT_LINE; story_advance(story)) {
        for (int round = 0; round < 50; round++) {
            timeline_destroy(timeline);
            timeline = timeline_between(damage(story->previous_screen, 0), damage(story->screen, 0),
                                        false);
            timeline_set_reveal_end(timeline, 100);
            for (int now = 0; now < 900; now += 75) picture(timeline, now);
            for (SoundEvent event; timeline_take_sound_event(timeline, INFINITY, &event);)
                assert_true(event.channel < CHANNEL_COUNT);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(however_it_is_played_a_step_settles_on_its_logical_screen),
        cmocka_unit_test(a_malformed_screen_still_gives_finite_frames),
    };
    return cmocka_run_group_tests(tests, NULL, close_story);
}

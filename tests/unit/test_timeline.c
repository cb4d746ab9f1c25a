/* Timelines of small renders, against times and values worked out from docs/staging.md. */
#include "timeline_fixture.h"

/* Enters the last of these renders' steps. */
#define PLAY(...) play((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static void play(const char *const *renders, size_t count) {
    open_story(renders, count);
    for (size_t i = 1; i < count; i++) story_advance(story);
    enter_step(false);
}

static const StageFrame *at(double ms) {
    timeline_sample(timeline, ms, &frame);
    return &frame;
}

static bool is_drawn(OwnerId id, double ms, FrameEntity *found) {
    timeline_sample(timeline, ms, &frame);
    LIST_EACH (each, frame.entities) {
        if (each->id != id) continue;
        if (found) *found = *each;
        return true;
    }
    return false;
}

static FrameEntity entity(OwnerId id, double ms) {
    FrameEntity found = {0};
    assert_true(is_drawn(id, ms, &found));
    return found;
}

static double x(OwnerId id, double ms) {
    return entity(id, ms).pose.x;
}

static FrameLayer layer(OwnerId id, uint32_t index, double ms) {
    FrameEntity owner = entity(id, ms);
    assert_true(index < owner.layer_count);
    return owner.layers[index];
}

static SoundEvent expect_sound(double now, SoundEventKind kind, double at_ms, const char *path) {
    SoundEvent event = {0};
    assert_true(timeline_take_sound_event(timeline, now, &event));
    assert_int_equal(event.kind, kind);
    assert_near(event.at_ms, at_ms);
    assert_true(str_is(event.path, path));
    return event;
}

#define assert_silent(now) assert_false(timeline_take_sound_event(timeline, now, &(SoundEvent){0}))

TEST(entities_are_sorted_and_carry_their_settings) {
    PLAY("s.entity(ONE).set_plane(Plane::Front); s.entity(TWO).set_z(5); s.entity(EntityId(9));"
         "let e = s.entity(THREE); e.set_anchor(BOTTOM_CENTER); e.set_flip(Flip::Vertical);"
         "e.set_fill_size(Some(size(30, 40))); e.label().set_width(Some(200));"
         "e.label().set_style(text_style(20, WHITE));"
         "e.label().change(t![\"hi\"]).apply_animation(cut());"
         "e.part(Part(7)).change(B).apply_animation(cut());"
         "e.image().change(A).apply_animation(cut());",
         "s.entity(THREE).part(Part(2)).change(C).apply_animation(cut());");
    const OwnerId order[] = {0, 3, 9, 2, 1};
    assert_int_equal(at(0)->entities.count, COUNT_OF(order));
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_int_equal(frame.entities.items[i].id, order[i]);
    FrameEntity three = entity(3, 0);
    assert_true(three.anchor_x == 0.5 && three.anchor_y == 1 && !three.flip_x && three.flip_y);
    assert_true(three.has_fill_size && three.fill_width == 30 && three.fill_height == 40);
    assert_true(three.label_width == 200 && value_is_some(three.label_style));
    assert_int_equal(three.layer_count, 4);
    assert_true(str_is(layer(3, 0, 0).to.path, "a") && str_is(layer(3, 2, 0).to.path, "b"));
    assert_int_equal(layer(3, 1, 0).part, 2);
    assert_true(str_is(value_str(layer(3, 3, 0).to.text), "hi"));
    assert_true(entity(9, 0).opacity == 0 && entity(9, 0).pose.scale == 1);
    assert_true(entity(0, 0).opacity == 1 && isinf(entity(0, 0).label_width));
}

TEST(every_kind_of_property_tweens) {
    PLAY("let t = tween(ms(400)); let e = s.entity(ONE);"
         "e.position().change(point(100, -40)).apply_animation(t);"
         "e.scale().change(3.0).apply_animation(t); e.opacity().change(0.8).apply_animation(t);"
         "e.rotation().change(degrees(720.0)).apply_animation(t.ease(Easing::InQuad));"
         "e.fill().change(rgb(255, 51, 0)).apply_animation(t);"
         "s.camera().offset().change(offset(8, 4)).apply_animation(t);"
         "s.camera().zoom().change(2.0).apply_animation(t);"
         "s.camera().rotation().change(degrees(-8.0)).apply_animation(t);"
         "s.hud().text_window().change(Visibility::Hidden).apply_animation(t);"
         "s.hud().side_image().change(A).apply_animation(fade(ms(200)));"
         "s.ambience(1).volume().change(0.2).apply_animation(t);");
    FrameEntity one = entity(1, 100);
    assert_true(one.pose.x == 25 && one.pose.y == -10 && one.pose.scale == 1.5);
    assert_near(one.pose.rotation, 45);
    assert_near(one.opacity, 0.2);
    /* From transparent, only the alpha changes. */
    assert_true(one.fill.r == 1 && one.fill.g == 0.2f && one.fill.b == 0 && one.fill.a == 0.25);
    assert_memory_equal(&frame.camera, (&(FramePose){2, 1, 1.25f, -2}), sizeof(FramePose));
    assert_true(frame.hud.text_window == 0.75 && frame.hud.quick_menu == 1);
    assert_near(frame.hud.side_image.transition.progress, 0.5);
    assert_near(timeline_volume(timeline, 2, 100), 0.8);
    assert_near(timeline_volume(timeline, 0, 100), 1);
    assert_near(timeline_next_sound(timeline, 100), 100);
    assert_near(timeline_next_sound(timeline, 400), INFINITY);
}

TEST(overshoot_stops_at_a_propertys_bounds) {
    PLAY("let t = tween(ms(100)).ease(Easing::OutBack); slide(&mut s, ONE, 1000, t);"
         "s.entity(ONE).opacity().change(1.0).apply_animation(t);"
         "s.entity(ONE).scale().change(0.0).apply_animation(t);");
    assert_near(x(1, 50), 1087.6975);
    assert_true(entity(1, 50).opacity == 1 && entity(1, 50).pose.scale == 0);
}

TEST(the_cursor_moves_by_waits_and_barriers) {
    PLAY("s.wait(ms(100)); slide(&mut s, ONE, 100, tween(ms(100)).delay(ms(50)));"
         "s.barrier(); slide(&mut s, TWO, 100, tween(ms(100))); s.wait(ms(10)); s.begin_text();"
         "s.at_entry(); slide(&mut s, THREE, 100, tween(ms(100)));");
    assert_true(x(1, 150) == 0 && x(1, 200) == 50 && x(1, 250) == 100);
    assert_true(x(2, 250) == 0 && x(2, 275) == 25 && x(3, 50) == 50);
    assert_near(timeline_text_start(timeline), 260);
    assert_near(timeline_end(timeline), 350);
    assert_near(timeline_next_picture(timeline, 50), 50);
    assert_near(timeline_next_picture(timeline, 100), 150);
    assert_near(timeline_next_picture(timeline, 350), INFINITY);

    enter_step(true);
    assert_true(x(1, 0) == 100 && x(2, 0) == 100);
    assert_near(timeline_end(timeline) + timeline_text_start(timeline), 0);
}

TEST(a_running_tween_snaps_and_an_overtaken_one_is_dropped) {
    PLAY("slide(&mut s, TWO, 900, tween(ms(100)).delay(ms(500)));"
         "slide(&mut s, ONE, 100, tween(ms(1000))); s.wait(ms(200));"
         "slide(&mut s, ONE, 200, tween(ms(100))); slide(&mut s, TWO, 10, tween(ms(100)));");
    assert_true(x(1, 100) == 10 && x(1, 200) == 100 && x(1, 250) == 150 && x(1, 900) == 200);
    assert_true(x(2, 250) == 5 && x(2, 550) == 10);
    assert_near(timeline_next_picture(timeline, 300), INFINITY);
}

TEST(marks_can_be_supplied_late) {
    PLAY("s.at_mark(Mark(1)); s.wait(ms(10)); slide(&mut s, ONE, 100, tween(ms(100)));"
         "s.at_mark(Mark(2)); slide(&mut s, TWO, 100, tween(ms(100)));"
         "s.at_entry(); s.wait(ms(30)); s.barrier(); s.begin_text();"
         "slide(&mut s, THREE, 100, tween(ms(100)));");
    assert_near(timeline_text_start(timeline), 30);
    assert_near(timeline_next_picture(timeline, 0), INFINITY);
    assert_true(x(1, 9000) == 0 && isinf(timeline_end(timeline)));
    timeline_set_mark(timeline, 1, 200);
    assert_true(x(1, 260) == 50 && x(2, 9000) == 0 && x(3, 9000) == 0);
    timeline_set_reveal_end(timeline, 1000);
    assert_true(x(2, 1050) == 50 && x(3, 1150) == 50);
    assert_near(timeline_text_start(timeline), 30);
}

TEST(a_click_finishes_all_but_what_waits_for_another) {
    PLAY("slide(&mut s, ONE, 100, tween(secs(25))); s.play(sound(X)); s.wait(ms(500));"
         "s.begin_text(); s.play(sound(Y)); s.music().change(looped(Y)).apply_animation(switch());"
         "s.at_mark(Mark(0)); s.play(sound(Y));"
         "s.at_mark(Mark(1)); slide(&mut s, TWO, 100, tween(ms(100))); s.play(sound(X));");
    timeline_set_mark(timeline, 0, 100);
    timeline_hurry(timeline, 100);
    assert_true(x(1, 100) == 100 && x(2, 100) == 0);
    assert_near(timeline_text_start(timeline), 100);
    expect_sound(100, SOUND_EVENT_PLAY, 0, "x");
    expect_sound(100, SOUND_EVENT_TRACK, 100, "y");
    assert_silent(9000);
    timeline_set_mark(timeline, 1, 700);
    assert_near(x(2, 750), 50);
    expect_sound(750, SOUND_EVENT_PLAY, 700, "x");
    timeline_finish(timeline, 750);
    assert_near(x(2, 750), 100);
    assert_near(timeline_end(timeline), 750);
}

TEST(a_keyframe_starts_from_the_screen_on_display) {
    PLAY("s.background().change(A).apply_animation(cut()); s.entity(TWO);"
         "slide(&mut s, ONE, 100, instant()); "
         "s.entity(ONE).scale().change(2.0).apply_animation(instant());"
         "s.music().change(looped(X)).apply_animation(switch());"
         "s.ambience(0).change(looped(Y)).apply_animation(switch());",
         "s = Screen::empty(); s.background().change(B).apply_animation(fade(ms(100)));"
         "slide(&mut s, ONE, 200, tween(ms(100))); slide(&mut s, THREE, 200, tween(ms(100)));"
         "s.music().change(looped(X)).apply_animation(crossfade(secs(9)));"
         "s.barrier(); s.begin_text();");
    assert_true(str_is(layer(0, 0, 50).from.path, "a") && str_is(layer(0, 0, 50).to.path, "b"));
    assert_true(x(1, 50) == 150 && entity(1, 0).pose.scale == 1 && x(3, 50) == 100);
    assert_false(is_drawn(2, 0, NULL));
    assert_int_equal(expect_sound(0, SOUND_EVENT_TRACK, 0, "").channel, 1);
    assert_silent(9000);
    assert_near(timeline_text_start(timeline), 100);
}

TEST(transitions_report_their_kind_and_progress) {
    PLAY("let d = ms(100); let e = s.entity(ONE);"
         "e.part(Part(0)).change(A).apply_animation(fade(d).ease(Easing::InCubic));"
         "e.part(Part(1)).change(A).apply_animation(rule_with(C, 32, true, d));"
         "e.part(Part(2)).change(A).apply_animation(wipe(Direction::Up, d));"
         "e.part(Part(3)).change(A).apply_animation(blinds(Direction::Right, 8, d));"
         "e.part(Part(4)).change(A).apply_animation(through(WHITE, d, ms(200)));"
         "e.part(Part(5)).change(A).apply_animation(cut().delay(ms(60)));");
    const FrameTransitionKind kinds[] = {FRAME_CROSSFADE, FRAME_RULE, FRAME_WIPE, FRAME_BLINDS,
                                         FRAME_THROUGH_COLOR};
    assert_int_equal(entity(1, 59).layer_count, 5);
    for (uint32_t i = 0; i < 5; i++) assert_int_equal(layer(1, i, 50).transition.kind, kinds[i]);
    assert_near(layer(1, 0, 50).transition.progress, 0.125);
    FrameTransition rule = layer(1, 1, 50).transition;
    assert_true(str_is(rule.mask, "c") && rule.softness == 32 && rule.reverse);
    assert_int_equal(layer(1, 2, 50).transition.direction, FRAME_UP);
    assert_int_equal(layer(1, 3, 50).transition.direction, FRAME_RIGHT);
    assert_int_equal(layer(1, 3, 50).transition.count, 8);
    assert_near(layer(1, 4, 25).transition.progress, 0.25);
    assert_near(layer(1, 4, 249).transition.progress, 0.5);
    assert_near(layer(1, 4, 275).transition.progress, 0.75);
    assert_near(layer(1, 4, 275).transition.color.g, 1);
    assert_int_equal(layer(1, 4, 300).transition.kind, FRAME_CUT);
    assert_true(str_is(layer(1, 5, 60).to.path, "a"));
}

TEST(a_change_to_the_same_value_takes_time_but_shows_nothing) {
    PLAY("character(ONE).show(&mut s, A, point(5, 5), instant());",
         "character(ONE).show(&mut s, A, point(5, 5), tween(ms(300)));");
    assert_int_equal(layer(1, 0, 150).transition.kind, FRAME_CUT);
    assert_near(timeline_next_picture(timeline, 0), INFINITY);
    assert_near(timeline_end(timeline), 300);
}

TEST(motions_add_to_the_pose_and_return) {
    PLAY(
        "slide(&mut s, ONE, 400, tween(ms(400))); let e = s.entity(ONE);"
        "e.apply_animation(jump(40, ms(400))); e.apply_animation(shake(10, ms(400), 2));"
        "s.entity(TWO).scale().change(2.0).apply_animation(instant());"
        "s.entity(TWO).apply_animation(motion().key_full(ms(100), offset(0, 0), 3.0, degrees(90.0))"
        "    .key(ms(200), offset(0, 0)).delay(ms(1000)));"
        "s.camera().apply_animation(quake(6, 4, ms(200)));");
    assert_true(entity(1, 100).pose.y == -30 && entity(1, 200).pose.y == -40);
    assert_true(entity(1, 300).pose.y == -30 && entity(1, 400).pose.y == 0);
    assert_true(x(1, 50) == 40 && x(1, 150) == 160 && x(1, 250) == 240 && x(1, 400) == 400);
    assert_true(entity(2, 1050).pose.scale == 4 && entity(2, 1050).pose.rotation == 45);
    assert_true(at(50)->camera.x == 6 && at(100)->camera.y == 4 && at(175)->camera.x == 3);
    assert_near(timeline_next_picture(timeline, 400), 1000);
}

TEST(a_despawned_entity_stays_until_its_animations_end) {
    PLAY(
        "for id in [ONE, TWO, THREE] { character(id).show(&mut s, A, point(0, 0), instant()); }",
        "character(ONE).hide(&mut s, tween(ms(200))); s.despawn(TWO);"
        "character(THREE).act(&mut s, nod(5, ms(500))); character(THREE).hide(&mut s, instant());");
    assert_true(entity(1, 100).opacity == 0.5 && str_is(layer(1, 0, 199).to.path, "a"));
    assert_false(is_drawn(1, 200, NULL) || is_drawn(2, 0, NULL) || is_drawn(3, 500, NULL));
    assert_true(is_drawn(3, 499, NULL));
}

TEST(a_gate_is_read_for_each_frame) {
    PLAY("s.entity(ONE).gate(Some(PETALS));");
    gate_is_open = false;
    assert_true(!is_drawn(1, 0, NULL) && is_drawn(0, 0, NULL));
    gate_is_open = true;
    assert_true(is_drawn(1, 0, NULL));
}

TEST(sounds_come_in_order_and_barriers_wait_for_them) {
    PLAY("s.replay_bgm();"
         "s.play(sound(X).volume(0.5).range(ms(500), Some(secs(60))).delay(ms(100))); s.barrier();"
         "s.music().change(looped(Y).region(ms(10), Some(ms(90))))"
         "    .apply_animation(fade_out_in(ms(100), ms(200)));"
         "s.barrier(); s.replay_bgm(); s.at_entry(); s.wait(ms(700)); s.stop_sounds(ms(40));");
    assert_silent(99);
    assert_near(timeline_next_sound(timeline, 99), 100);
    SoundEvent sound = expect_sound(100, SOUND_EVENT_PLAY, 100, "x");
    assert_true(sound.volume == 0.5 && sound.start_ms == 500 && sound.end_ms == 60000);
    assert_near(expect_sound(9000, SOUND_EVENT_STOP_SOUNDS, 700, "").fade_out_ms, 40);
    SoundEvent track = expect_sound(9000, SOUND_EVENT_TRACK, 1600, "y");
    assert_true(track.channel == 0 && track.start_ms == 10 && track.end_ms == 90);
    assert_true(track.fade_out_ms == 100 && track.fade_in_ms == 200 && !track.overlap);
    expect_sound(9000, SOUND_EVENT_REPLAY_MUSIC, 1900, "y");
    assert_silent(INFINITY);
    assert_near(timeline_next_picture(timeline, 0), INFINITY);

    enter_step(true);
    expect_sound(0, SOUND_EVENT_PLAY, 0, "x");
    assert_near(expect_sound(0, SOUND_EVENT_TRACK, 0, "y").fade_in_ms, 0);
}

TEST(a_timeline_outlives_its_step) {
    open_story((const char *[]){"slide(&mut s, ONE, 100, tween(ms(100)));",
                                "slide(&mut s, ONE, 7, instant());", "s = Screen::empty();"},
               3);
    enter_step(false);
    story_advance(story);
    story_advance(story);
    vm_collect(runtime->vm);
    for (int i = 0; i < 1000; i++) HEAP_RECORD(&runtime->vm->heap, 0, 2, 2);
    assert_near(x(1, 50), 50);
}

#define RAIN "std::shaders::texture::rain(WHITE, 50, 100.0, degrees(0.0), size(9, 9))"
#define SHOW_RAIN "s.entity(ONE).image().paint(" RAIN ").apply_animation(cut());"
#define SHOW_ONE "s.entity(ONE).opacity().change(1.0).apply_animation(instant());"
#define MOVE_ONE(motion)                                                                           \
    "s.entity(ONE).local_motion().change(Some(std::shaders::motion::" motion                       \
    ")).apply_animation(instant());"

TEST(only_an_effect_that_moves_in_sight_keeps_the_picture_changing) {
    PLAY(SHOW_ONE "s.filter().change(Some(std::shaders::color::sepia(1.0)))"
                  ".apply_animation(instant());");
    assert_true(isinf(timeline_next_picture(timeline, 1)));
    assert_null(entity(1, 1).effects);
    PLAY(SHOW_RAIN);
    assert_true(isinf(timeline_next_picture(timeline, 1)));
    PLAY(SHOW_RAIN SHOW_ONE "s.entity(ONE).gate(Some(PETALS));");
    gate_is_open = false;
    assert_true(isinf(timeline_next_picture(timeline, 1)));
    gate_is_open = true;
    assert_near(timeline_next_picture(timeline, 1), 1);
    assert_near(timeline_end(timeline), 0);
    PLAY(SHOW_ONE MOVE_ONE("decaying_quake(5, 5, ms(300))"));
    assert_near(timeline_next_picture(timeline, 299), 299);
    assert_true(isinf(timeline_next_picture(timeline, 300)));
}

TEST(with_animations_off_every_clock_stays_at_zero) {
    PLAY(SHOW_RAIN SHOW_ONE MOVE_ONE("spin(secs(1))"));
    assert_near(layer(1, 0, 1500).to.paint->texture->seconds, 1.5);
    assert_near(entity(1, 1500).effects->local_seconds, 0.5);
    enter_step(true);
    assert_near(layer(1, 0, 1500).to.paint->texture->seconds, 0);
    assert_near(entity(1, 1500).effects->local_seconds, 0);
    assert_true(isinf(timeline_next_picture(timeline, 1500)));
}

static void follow_on(double left_at) {
    Timeline *previous = timeline;
    story_advance(story);
    timeline = timeline_create(&(TimelineDesc){.stage = &runtime->stage,
                                               .before = story->previous_screen,
                                               .screen = story->screen,
                                               .previous = previous,
                                               .previous_ms = left_at});
    timeline_destroy(previous);
}

TEST(a_new_mask_or_behaviour_restarts_a_clock) {
    const char *renders[] = {SHOW_RAIN MOVE_ONE("spin(secs(9))"), "",
                             "s.entity(ONE).image().paint(" RAIN
                             ".masked(std::shaders::mask::radial(CENTER)))"
                             ".apply_animation(fade(secs(1)));" MOVE_ONE("spin(secs(8))")};
    open_story(renders, COUNT_OF(renders));
    enter_step(false);
    follow_on(2000);
    assert_near(entity(1, 500).effects->local_seconds, 2.5);
    follow_on(1000);
    assert_near(entity(1, 500).effects->local_seconds, 0.5);
    assert_near(layer(1, 0, 500).from.paint->texture->seconds, 3.5);
    assert_near(layer(1, 0, 500).to.paint->texture->seconds, 0.5);
}

TEST(a_later_move_ends_a_travel) {
    PLAY("s.entity(ONE).travel(pose(point(100, 0), 2.0, degrees(0.0)),"
         "std::shaders::motion::arc(9.0, secs(1)));"
         "s.wait(ms(500)); slide(&mut s, ONE, 300, tween(secs(1)));");
    assert_near(entity(1, 250).effects->progress, 0.25);
    assert_near(entity(1, 250).effects->end.scale, 2);
    assert_null(entity(1, 750).effects);
    assert_near(x(1, 750), 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entities_are_sorted_and_carry_their_settings),
        cmocka_unit_test(every_kind_of_property_tweens),
        cmocka_unit_test(overshoot_stops_at_a_propertys_bounds),
        cmocka_unit_test(the_cursor_moves_by_waits_and_barriers),
        cmocka_unit_test(a_running_tween_snaps_and_an_overtaken_one_is_dropped),
        cmocka_unit_test(marks_can_be_supplied_late),
        cmocka_unit_test(a_click_finishes_all_but_what_waits_for_another),
        cmocka_unit_test(a_keyframe_starts_from_the_screen_on_display),
        cmocka_unit_test(transitions_report_their_kind_and_progress),
        cmocka_unit_test(a_change_to_the_same_value_takes_time_but_shows_nothing),
        cmocka_unit_test(motions_add_to_the_pose_and_return),
        cmocka_unit_test(a_despawned_entity_stays_until_its_animations_end),
        cmocka_unit_test(a_gate_is_read_for_each_frame),
        cmocka_unit_test(sounds_come_in_order_and_barriers_wait_for_them),
        cmocka_unit_test(a_timeline_outlives_its_step),
        cmocka_unit_test(only_an_effect_that_moves_in_sight_keeps_the_picture_changing),
        cmocka_unit_test(with_animations_off_every_clock_stays_at_zero),
        cmocka_unit_test(a_new_mask_or_behaviour_restarts_a_clock),
        cmocka_unit_test(a_later_move_ends_a_travel),
    };
    return cmocka_run_group_tests(tests, NULL, close_story);
}

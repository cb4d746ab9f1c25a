#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "audio/mixer.h"
#include "formats/wav_writer.h"
#include "media.h"

enum { RATE = MIXER_RATE, GLIDE = 480, LONGEST = 4 * RATE };

static float out[LONGEST * 2], other[LONGEST * 2];

typedef float Signal(size_t frame);

static float level(size_t frame) {
    (void)frame;
    return 0.5f;
}

/* No two frames are alike. */
static float counter(size_t frame) {
    return (float)(frame + 1) / (1 << 20);
}

/* Repeats every 100 frames. */
static float tone(size_t frame) {
    return 0.5f * (float)sin((double)frame * M_PI / 50);
}

/* A float WAV file whose right channel is the negative of its left. */
static Sound *make_sound(Signal *signal, uint32_t rate, uint32_t length) {
    uint32_t format[] = {16, 3 | 2 << 16, rate, rate * 8, 8 | 32 << 16};
    uint32_t size = length * 8;
    Buffer bytes = {0};
    buffer_add(&bytes, str_from("RIFF\xff\xff\xff\x7fWAVEfmt "));
    buffer_add(&bytes, (Str){(const char *)format, sizeof format});
    buffer_add(&bytes, str_from("data"));
    buffer_add(&bytes, (Str){(const char *)&size, sizeof size});
    for (size_t i = 0; i < length; i++) {
        float frame[] = {signal(i), -signal(i)};
        buffer_add(&bytes, (Str){(const char *)frame, sizeof frame});
    }
    Problem problem;
    Sound *sound = sound_adopt(&bytes, &problem);
    assert_non_null(sound);
    return sound;
}

static Sound *load_sound(const char *name) {
    Buffer bytes = media_file(name);
    return sound_adopt(&bytes, &(Problem){0});
}

static Mixer *mixer;

static int set_up(void **state) {
    (void)state;
    mixer = mixer_create();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    mixer_destroy(mixer);
    return 0;
}

#define PLAY(...) mixer_play(mixer, &(PlaybackDesc){__VA_ARGS__, .volume = 1})
#define PLAY_LEVEL(...) PLAY(make_sound(level, RATE, 100), .loops = true, __VA_ARGS__)
#define SECONDS(frames) ((double)(frames) / RATE)

static void assert_frame(size_t frame, double wanted, double tolerance) {
    if (!(fabs(out[frame * 2] - wanted) <= tolerance) || out[frame * 2 + 1] != -out[frame * 2])
        fail_msg("frame %zu is %.9g, not %.9g", frame, out[frame * 2], wanted);
}

/* Pulls `count` frames, which must go in a straight line and end on `to`. */
static void assert_line(size_t count, double from, double to) {
    mixer_pull(mixer, out, count);
    for (size_t i = 0; i < count; i++)
        assert_frame(i, from + (to - from) * (double)(i + 1) / (double)count, 1e-6);
}

TEST(a_range_plays_exactly_after_its_delay) {
    PlaybackId id = PLAY(make_sound(counter, RATE, 2000), .delay = SECONDS(300),
                         .start = SECONDS(10), .has_end = true, .end = SECONDS(522));
    assert_line(300, 0, 0);
    mixer_pull(mixer, out, 511);
    for (size_t i = 0; i < 511; i++) assert_frame(i, counter(10 + i), 0);
    assert_true(mixer_is_playing(mixer, id) && !mixer_is_silent(mixer));
    assert_line(1, 0, counter(521));
    assert_true(!mixer_is_playing(mixer, id) && mixer_is_silent(mixer));
    assert_line(100, 0, 0);
}

TEST(a_loop_begins_at_zero_and_cycles_its_region) {
    /* The last two are on either side of the longest region that is kept in memory. */
    size_t regions[][2] = {{0, 1}, {7, 10}, {300, 556}, {99, 65635}, {99, 65636}};
    for (size_t r = 0; r < COUNT_OF(regions); r++) {
        size_t start = regions[r][0];
        size_t end = regions[r][1];
        PlaybackId id = PLAY(make_sound(counter, RATE, 66000), .loops = true,
                             .loop_start = SECONDS(start), .has_end = true, .end = SECONDS(end));
        mixer_pull(mixer, out, LONGEST);
        for (size_t i = 0; i < LONGEST; i++)
            assert_frame(i, counter(i < end ? i : start + (i - start) % (end - start)), 0);
        mixer_stop(mixer, id, 0);
        mixer_pull(mixer, out, GLIDE);
    }
}

TEST(a_loop_may_start_inside_its_region) {
    PLAY(make_sound(counter, RATE, 1000), .start = SECONDS(600), .loops = true,
         .loop_start = SECONDS(200));
    mixer_pull(mixer, out, 3000);
    for (size_t i = 0; i < 3000; i++) assert_frame(i, counter(200 + (400 + i) % 800), 0);
}

/* The region holds whole cycles, so the output must be one unbroken tone at the right pitch. */
TEST(a_resampled_loop_has_no_seam_and_no_drift) {
    uint32_t rates[] = {8000, 44100, 96000};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        double rate = rates[r];
        PlaybackId id = PLAY(make_sound(tone, rates[r], 2000), .loops = true,
                             .loop_start = 333 / rate, .has_end = true, .end = 1433 / rate);
        mixer_pull(mixer, out, RATE);
        for (size_t i = 500; i < RATE; i++)
            assert_frame(i, 0.5 * sin((double)i * rate / RATE * M_PI / 50), 1e-5);
        mixer_stop(mixer, id, 0);
        mixer_pull(mixer, out, GLIDE);
    }
}

TEST(a_resampled_sound_keeps_its_duration) {
    PLAY(make_sound(level, 44100, 4410));
    mixer_pull(mixer, out, 4798);
    assert_false(mixer_is_silent(mixer));
    assert_frame(4700, 0.5, 1e-3);
    mixer_pull(mixer, out, 3);
    assert_true(mixer_is_silent(mixer));
}

TEST(degenerate_regions_end) {
    assert_int_equal(PLAY(NULL).generation, 0);
    assert_int_equal(PLAY(make_sound(level, RATE, 0), .loops = true).generation, 0);
    assert_int_equal(PLAY(make_sound(level, RATE, 9), .start = INFINITY).generation, 0);
    assert_int_equal(PLAY(make_sound(level, RATE, 9), .has_end = true, .end = NAN).generation, 0);
    assert_true(mixer_is_silent(mixer));
    PLAY(make_sound(level, RATE, 100), .loops = true, .loop_start = 5, .has_end = true, .end = 9);
    assert_line(100, 0.5, 0.5);
    assert_true(mixer_is_silent(mixer));
    PLAY(make_sound(level, 44100, 1));
    mixer_pull(mixer, out, 3);
    assert_true(mixer_is_silent(mixer));
}

TEST(gains_multiply_and_glide) {
    mixer_set_master_gain(mixer, 0.5f);
    mixer_set_bus_gain(mixer, BUS_VOICE, 0.5f);
    mixer_set_bus_gain(mixer, BUS_MUSIC, 0);
    PlaybackId id = PLAY_LEVEL(.bus = BUS_VOICE);
    mixer_set_volume(mixer, id, 0.5f, 0);
    assert_line(10, 0.0625, 0.0625);
    mixer_set_master_gain(mixer, 1);
    assert_line(GLIDE, 0.0625, 0.125);
    mixer_set_bus_gain(mixer, BUS_VOICE, 1);
    assert_line(GLIDE, 0.125, 0.25);
    mixer_set_volume(mixer, id, 1, 0);
    assert_line(GLIDE, 0.25, 0.5);
    mixer_set_volume(mixer, id, NAN, SECONDS(2000));
    assert_line(2000, 0.5, 0);
    assert_true(mixer_is_playing(mixer, id));
}

TEST(fades_start_from_the_present_level) {
    PlaybackId id = PLAY_LEVEL(.delay = SECONDS(50), .fade_in = SECONDS(2000));
    assert_line(50, 0, 0);
    assert_line(1000, 0, 0.25);
    mixer_stop(mixer, id, SECONDS(4000));
    assert_line(2000, 0.25, 0.125);
    mixer_stop(mixer, id, 100);
    assert_line(400, 0.125, 0.1);
    mixer_stop(mixer, id, 0);
    assert_line(GLIDE, 0.1, 0);
    assert_true(mixer_is_silent(mixer));
}

TEST(stopping_finds_the_right_playbacks) {
    PlaybackId waiting = PLAY_LEVEL(.tag = 1, .delay = 1);
    mixer_stop(mixer, waiting, 5);
    assert_true(mixer_is_silent(mixer));
    PlaybackId kept = PLAY_LEVEL(.tag = 1);
    PlaybackId stopped = PLAY_LEVEL(.tag = 2);
    assert_int_equal(kept.slot, waiting.slot);
    mixer_stop(mixer, waiting, 0);
    mixer_stop(mixer, (PlaybackId){0}, 0);
    mixer_set_volume(mixer, (PlaybackId){UINT32_MAX, 1}, 0, 0);
    mixer_stop(mixer, stopped, 0);
    assert_false(mixer_is_playing(mixer, stopped));
    assert_line(1000, 0.5, 0.5);
}

TEST(a_full_mixer_gives_up_the_least_missed) {
    PlaybackId voice = PLAY(make_sound(level, RATE, 100), .bus = BUS_VOICE);
    PlaybackId older = PLAY(make_sound(level, RATE, 100), .bus = BUS_SOUND);
    PlaybackId newer = PLAY(make_sound(level, RATE, 100), .bus = BUS_SOUND);
    PlaybackId fading = PLAY_LEVEL(.bus = BUS_MUSIC);
    for (int i = 4; i < MIXER_PLAYBACK_LIMIT; i++) PLAY_LEVEL(.bus = BUS_SOUND);
    mixer_pull(mixer, out, 1);
    mixer_stop(mixer, fading, 1);
    PlaybackId order[] = {fading, older, newer, voice};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_true(mixer_is_playing(mixer, order[i]));
        assert_true(mixer_is_playing(mixer, PLAY_LEVEL(.bus = BUS_SOUND)));
        assert_false(mixer_is_playing(mixer, order[i]));
    }
    assert_int_equal(PLAY_LEVEL(.bus = BUS_SOUND).generation, 0);
}

TEST(a_loud_mix_is_turned_down_without_bending) {
    PlaybackId id = PLAY(make_sound(tone, RATE, 100), .loops = true);
    mixer_set_volume(mixer, id, 5, 0);
    mixer_pull(mixer, out, 10000);
    for (size_t i = 0; i < 10000; i++) assert_frame(i, 0, 1);
    for (size_t i = 100; i < 10000; i++) assert_frame(i, tone(i) * 2, 0.01);
    mixer_set_volume(mixer, id, 1, 0);
    mixer_pull(mixer, out, RATE);
    for (size_t i = RATE - 100; i < RATE; i++) assert_frame(i, tone(i % 100), 0);
}

TEST(damage_ends_a_loop_and_is_told_once) {
    Buffer bytes = media_file("stereo.flac");
    buffer_truncate(&bytes, bytes.size / 2);
    Problem problem;
    PLAY(sound_adopt(&bytes, &problem), .loops = true, .tag = 7);
    mixer_pull(mixer, out, RATE);
    assert_true(mixer_is_silent(mixer));
    uint32_t tag;
    assert_true(mixer_take_damage(mixer, &tag, &problem));
    assert_int_equal(tag, 7);
    assert_says(&problem, "FLAC file is damaged");
    assert_false(mixer_take_damage(mixer, &tag, &problem));
}

static void act_at_random(Random *random, PlaybackId *id) {
    const char *names[] = {"stereo.ogg", "stereo.opus", "stereo.mp3", "stereo.flac", "float.wav"};
    double numbers[6];
    for (int i = 0; i < 6; i++) numbers[i] = (double)random_up_to(random, 20) / 200;
    uint64_t action = random_up_to(random, 9);
    if (action < COUNT_OF(names)) {
        *id = PLAY(load_sound(names[action]), .delay = numbers[0], .fade_in = numbers[1],
                   .start = numbers[2], .has_end = true, .end = numbers[3] * 2,
                   .loops = numbers[4] > 0.05, .loop_start = numbers[5]);
    } else if (action < 7) {
        mixer_set_volume(mixer, *id, (float)numbers[0] * 200, numbers[1]);
    } else if (action < 8) {
        mixer_set_master_gain(mixer, (float)numbers[0] * 30);
    } else {
        mixer_stop(mixer, *id, numbers[0]);
    }
}

static void mix_at_random(float *frames, size_t largest_pull) {
    enum { PERIOD = LONGEST / 60 };
    Random actions = random_seeded(8);
    Random sizes = random_seeded(9);
    PlaybackId id = {0};
    mixer_destroy(mixer);
    mixer = mixer_create();
    for (size_t at = 0; at < LONGEST;) {
        if (at % PERIOD == 0) act_at_random(&actions, &id);
        size_t count = 1 + random_up_to(&sizes, largest_pull - 1);
        count = MIN(count, PERIOD - at % PERIOD);
        mixer_pull(mixer, frames + at * 2, count);
        at += count;
    }
}

TEST(the_size_of_a_pull_makes_no_difference) {
    mix_at_random(out, LONGEST);
    mix_at_random(other, 100);
    assert_memory_equal(out, other, sizeof out);
    float peak = 0;
    for (size_t i = 0; i < COUNT_OF(out); i++) peak = fmaxf(peak, fabsf(out[i]));
    assert_true(peak > 0.99f && peak <= 1);
}

TEST(a_recording_reads_back) {
    char path[] = "/tmp/butai-XXXXXX";
    close(mkstemp(path));
    Problem problem;
    WavWriter *writer = wav_writer_open(path, RATE, &problem);
    for (int i = 0; i < 6000; i++) other[i] = (float)(MIN(i * 11, 65536) - 32768) / 32768;
    wav_writer_add(writer, other, 1);
    wav_writer_add(writer, other + 2, 2999);
    assert_true(wav_writer_close(writer, &problem));
    Buffer bytes = {0};
    assert_null(file_read(path, SOUND_FILE_LIMIT, &bytes));
    remove(path);
    PLAY(sound_adopt(&bytes, &problem));
    mixer_pull(mixer, out, 3000);
    assert_true(mixer_is_silent(mixer));
    for (int i = 0; i < 6000; i++) assert_true(out[i] == fminf(other[i], 32767.0f / 32768));
    assert_null(wav_writer_open("tests/media/missing/audio.wav", RATE, &problem));
    assert_says(&problem, "No such file");
}

#define MIXER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        MIXER_TEST(a_range_plays_exactly_after_its_delay),
        MIXER_TEST(a_loop_begins_at_zero_and_cycles_its_region),
        MIXER_TEST(a_loop_may_start_inside_its_region),
        MIXER_TEST(a_resampled_loop_has_no_seam_and_no_drift),
        MIXER_TEST(a_resampled_sound_keeps_its_duration),
        MIXER_TEST(degenerate_regions_end),
        MIXER_TEST(gains_multiply_and_glide),
        MIXER_TEST(fades_start_from_the_present_level),
        MIXER_TEST(stopping_finds_the_right_playbacks),
        MIXER_TEST(a_full_mixer_gives_up_the_least_missed),
        MIXER_TEST(a_loud_mix_is_turned_down_without_bending),
        MIXER_TEST(damage_ends_a_loop_and_is_told_once),
        MIXER_TEST(the_size_of_a_pull_makes_no_difference),
        MIXER_TEST(a_recording_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

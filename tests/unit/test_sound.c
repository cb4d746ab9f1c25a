#include <math.h>
#include <ogg/ogg.h>

#include "formats/sound.h"
#include "media.h"

typedef struct {
    const char *name;
    uint32_t rate, channels;
    size_t length;
    double loss;       /* The most that encoding may have changed it, as a root mean square. */
    double seek_error; /* The most that a sample may differ after a seek. */
} Sample;

static const Sample SAMPLES[] = {
    {"stereo.ogg", 44100, 2, 100003, 0.004, 0},     {"surround.ogg", 22050, 6, 5003, 0.02, 0},
    {"stereo.opus", 48000, 2, 100003, 0.004, 1e-5}, {"speech.opus", 48000, 1, 90009, 0.02, 1e-5},
    {"surround.opus", 48000, 6, 9003, 0.02, 1e-5},  {"stereo.mp3", 44100, 2, 100003, 0.004, 1e-6},
    {"mono.mp3", 22050, 1, 30003, 0.01, 1e-6},      {"stereo.flac", 22050, 2, 9003, 2e-5, 0},
    {"surround.flac", 8000, 6, 1003, 2e-5, 0},      {"pcm8.wav", 8000, 1, 1003, 0.003, 0},
    {"pcm24.wav", 96000, 2, 503, 2e-5, 0},          {"float.wav", 48000, 2, 503, 2e-5, 0},
    {"surround.wav", 8000, 6, 203, 2e-5, 0},
};

#define EACH_SAMPLE(sample)                                                                        \
    for (const Sample *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++)

static double sweep(int channel, double time) {
    return 0.2 * sin(2 * M_PI * (200 + 130 * channel + 100 * time) * time);
}

static double expected(const Sample *sample, size_t frame, int side) {
    double time = (double)frame / sample->rate;
    if (sample->channels <= 2) return sweep(sample->channels == 2 ? side : 0, time);
    return sweep(side, time) + M_SQRT1_2 * (sweep(2, time) + sweep(4 + side, time));
}

static Sound *open_sample(const Sample *sample) {
    Buffer bytes = media_file(sample->name);
    Problem problem;
    Sound *sound = NULL;
    if (sound_verify(buffer_str(&bytes), &problem)) sound = sound_adopt(&bytes, &problem);
    if (!sound) fail_msg("%s: %s", sample->name, problem.text);
    return sound;
}

static float *read_whole(Sound *sound) {
    size_t length = sound_length(sound);
    float *frames = NEW_ARRAY(float, length * 2 + 2);
    assert_int_equal(sound_read(sound, frames, length + 1), length);
    assert_null(sound_damage(sound));
    return frames;
}

static void assert_refused(Str bytes, const char *words) {
    Problem problem;
    assert_false(sound_verify(bytes, &problem));
    assert_says(&problem, words);
}

/* In the stereo files, being one frame late would be an error of more than 0.008. */
TEST(every_format_gives_the_signal_with_no_padding) {
    EACH_SAMPLE(sample) {
        Sound *sound = open_sample(sample);
        assert_int_equal(sound_rate(sound), sample->rate);
        assert_int_equal(sound_length(sound), sample->length);
        float *frames = read_whole(sound);
        double sum = 0;
        for (size_t i = 0; i < sample->length * 2; i++)
            sum += pow(frames[i] - expected(sample, i / 2, (int)(i % 2)), 2);
        double loss = sqrt(sum / (double)sample->length / 2);
        if (loss > sample->loss) fail_msg("%s is out by %g", sample->name, loss);
        memory_free(frames);
        sound_close(sound);
    }
}

static void check_seek(const Sample *sample, Sound *sound, const float *whole, size_t target) {
    enum { COUNT = 1500 };
    float frames[COUNT * 2];
    assert_true(sound_seek(sound, target));
    target = MIN(target, sample->length);
    size_t count = sound_read(sound, frames, COUNT);
    assert_int_equal(count, MIN(COUNT, sample->length - target));
    for (size_t i = 0; i < count * 2; i++) {
        double error = fabsf(frames[i] - whole[target * 2 + i]);
        if (error > sample->seek_error)
            fail_msg("%s: frame %zu + %zu is out by %g", sample->name, target, i / 2, error);
    }
}

TEST(a_seek_matches_a_straight_decode) {
    Random random = random_seeded(3);
    EACH_SAMPLE(sample) {
        Sound *sound = open_sample(sample);
        float *whole = read_whole(sound);
        size_t edges[] = {0, sample->length - 1, 1, sample->length, 0, 0, SIZE_MAX, 100};
        for (size_t i = 0; i < COUNT_OF(edges); i++) check_seek(sample, sound, whole, edges[i]);
        for (int round = 0; round < 100; round++)
            check_seek(sample, sound, whole, random_up_to(&random, sample->length));
        memory_free(whole);
        sound_close(sound);
    }
}

TEST(a_file_cut_anywhere_is_refused) {
    Random random = random_seeded(4);
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        for (int round = 0; round < 40; round++) {
            /* A WAV file's last byte may be mere padding. */
            size_t size = round ? 40 + random_up_to(&random, bytes.size - 42) : bytes.size - 2;
            Buffer cut = exact_copy(buffer_str(&bytes), size);
            assert_refused(buffer_str(&cut), "cut short");
            buffer_free(&cut);
        }
        buffer_free(&bytes);
    }
}

TEST(one_wrong_bit_is_found_where_there_are_checksums) {
    Random random = random_seeded(5);
    const char *names[] = {"stereo.ogg", "stereo.opus", "stereo.flac"};
    for (int round = 0; round < 150; round++) {
        Buffer bytes = media_file(names[round % 3]);
        bytes.data[200 + random_up_to(&random, bytes.size - 201)] ^= (char)(1 << round % 8);
        assert_refused(buffer_str(&bytes), "file is");
        buffer_free(&bytes);
    }
}

TEST(a_hole_in_an_mp3_is_found) {
    Buffer bytes = media_file("stereo.mp3");
    memset(bytes.data + bytes.size / 2, 0, 1000);
    assert_refused(buffer_str(&bytes), "MP3");
    buffer_free(&bytes);
}

TEST(a_tag_at_the_end_does_no_harm) {
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        buffer_format(&bytes, "%-128s", "TAGSweep");
        Problem problem;
        if (!sound_verify(buffer_str(&bytes), &problem))
            fail_msg("%s: %s", sample->name, problem.text);
        Sound *sound = sound_adopt(&bytes, &problem);
        assert_int_equal(sound_length(sound), sample->length);
        memory_free(read_whole(sound));
        sound_close(sound);
    }
}

TEST(other_files_are_named) {
    assert_refused(str_from("MThd"), "is a MIDI score");
    Buffer bytes = media_file("adpcm.wav");
    assert_refused(buffer_str(&bytes), "PCM or float");
    buffer_free(&bytes);
    bytes = media_file("stereo.ogg");
    Buffer second = media_file("surround.ogg");
    buffer_add(&bytes, buffer_str(&second));
    assert_refused(buffer_str(&bytes), "more than one stream");
    buffer_free(&bytes);
    buffer_free(&second);
}

static bool opens_with(uint16_t channels, uint32_t rate) {
    Buffer bytes = media_file("pcm8.wav");
    memcpy(bytes.data + 22, &channels, sizeof channels);
    memcpy(bytes.data + 24, &rate, sizeof rate);
    Problem problem;
    Sound *sound = sound_adopt(&bytes, &problem);
    bool opened = sound != NULL;
    sound_close(sound);
    return opened;
}

TEST(limits_are_exact) {
    assert_true(opens_with(1, SOUND_RATE_MIN));
    assert_false(opens_with(1, SOUND_RATE_MIN - 1));
    assert_true(opens_with(SOUND_CHANNEL_LIMIT, SOUND_RATE_MAX));
    assert_false(opens_with(1, SOUND_RATE_MAX + 1));
    assert_false(opens_with(SOUND_CHANNEL_LIMIT + 1, 8000));
    assert_false(opens_with(0, 8000));
}

TEST(wild_floats_are_tamed) {
    Buffer bytes = media_file("float.wav");
    float wild[] = {NAN, INFINITY, -1e30f, 1.5f};
    memcpy(bytes.data + bytes.size - sizeof wild, wild, sizeof wild);
    Problem problem;
    Sound *sound = sound_adopt(&bytes, &problem);
    sound_seek(sound, sound_length(sound) - 2);
    assert_int_equal(sound_read(sound, wild, 2), 2);
    assert_true(wild[0] == 0 && wild[1] == 0 && wild[2] == -16 && wild[3] == 1.5f);
    sound_close(sound);
}

static void exercise(Sound *sound, Random *random) {
    float frames[700 * 2];
    for (int round = 0; round < 2; round++) {
        uint64_t target = round ? random_up_to(random, sound_length(sound)) : 0;
        sound_seek(sound, target);
        size_t count = sound_read(sound, frames, 700);
        assert_true(count == MIN(700, sound_length(sound) - target) || sound_damage(sound));
        for (size_t i = 0; i < count * 2; i++) assert_true(isfinite(frames[i]));
    }
}

/* Puts right the checksums of an Ogg file, so that damage gets through to the decoder. */
static void reseal_pages(Buffer *bytes) {
    uint8_t *end = (uint8_t *)bytes->data + bytes->size;
    for (uint8_t *at = (uint8_t *)bytes->data; end - at > 27 && memcmp(at, "OggS", 4) == 0;) {
        ogg_page page = {at, 27 + at[26], at + 27 + at[26], 0};
        if (page.header_len > end - at) return;
        for (int i = 27; i < page.header_len; i++) page.body_len += at[i];
        if (page.body_len > end - page.body) return;
        ogg_page_checksum_set(&page);
        at = page.body + page.body_len;
    }
}

TEST(mutated_files_play_or_give_a_reason) {
    Random random = random_seeded(6);
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        int opened = 0;
        for (int round = 0; round < 100; round++) {
            Buffer copy = mutated(buffer_str(&bytes), &random);
            reseal_pages(&copy);
            Problem problem = {0};
            bool is_whole = sound_verify(buffer_str(&copy), &problem);
            assert_true(is_whole || problem.text[0]);
            Sound *sound = sound_adopt(&copy, &problem);
            assert_true(sound || !is_whole);
            if (sound) exercise(sound, &random);
            opened += sound != NULL;
            sound_close(sound);
        }
        assert_true(opened > 5);
        buffer_free(&bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_signal_with_no_padding),
        cmocka_unit_test(a_seek_matches_a_straight_decode),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(one_wrong_bit_is_found_where_there_are_checksums),
        cmocka_unit_test(a_hole_in_an_mp3_is_found),
        cmocka_unit_test(a_tag_at_the_end_does_no_harm),
        cmocka_unit_test(other_files_are_named),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(wild_floats_are_tamed),
        cmocka_unit_test(mutated_files_play_or_give_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* MP3 with libmpg123, which drops the encoder's delay and padding if a LAME header states them. */
#include <mpg123.h>
#include <stdio.h>

#include "formats/sound_codec.h"

enum {
    /* A frame borrows bits from those before it, so a seek must decode from well before. */
    SEEK_PREROLL_FRAMES = 32,
};

static mpg123_ssize_t read_file(void *file, void *out, size_t size) {
    return (mpg123_ssize_t)cursor_read(file, out, size);
}

static off_t seek_file(void *file, off_t offset, int whence) {
    return cursor_seek(file, offset, whence);
}

static bool open_mp3(Sound *sound, Problem *problem) {
    mpg123_handle *mp3 = mpg123_new(NULL, NULL);
    sound->decoder = mp3;
    mpg123_param(mp3, MPG123_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_SKIP_ID3V2, 0);
    mpg123_param(mp3, MPG123_PREFRAMES, SEEK_PREROLL_FRAMES, 0);
    mpg123_format_none(mp3);
    mpg123_format2(mp3, 0, MPG123_STEREO, MPG123_ENC_FLOAT_32);
    mpg123_replace_reader_handle(mp3, read_file, seek_file, NULL);
    long rate;
    if (mpg123_open_handle(mp3, &sound->file) != MPG123_OK ||
        mpg123_getformat(mp3, &rate, NULL, NULL) != MPG123_OK)
        return sound_bad_header(sound, problem);
    /* Without a LAME header the count of frames is a guess, until they have been scanned. */
    long delay = -1;
    mpg123_getstate(mp3, MPG123_ENC_DELAY, &delay, NULL);
    off_t promised = delay >= 0 ? mpg123_framelength(mp3) : 0;
    if (mpg123_scan(mp3) != MPG123_OK) return sound_damaged_at(sound, sound->file.at, problem);
    if (mpg123_framelength(mp3) < promised)
        return problem_set(problem, "the MP3 file is cut short or has lost frames");
    sound->rate = rate;
    sound->channels = 2;
    sound->length = mpg123_length(mp3);
    return true;
}

static void close_mp3(Sound *sound) {
    mpg123_delete(sound->decoder);
}

static size_t read_mp3(Sound *sound, float *samples, size_t count) {
    size_t frame_size = 2 * sizeof(float);
    size_t size = 0;
    mpg123_read(sound->decoder, samples, count * frame_size, &size);
    return size / frame_size;
}

static bool seek_mp3(Sound *sound, uint64_t frame) {
    return mpg123_seek(sound->decoder, (off_t)frame, SEEK_SET) == (off_t)frame;
}

/* Each frame must start where the last one ended. Their contents have no checksum. */
static bool verify_mp3(Sound *sound, Problem *problem) {
    mpg123_handle *mp3 = sound->decoder;
    size_t end = 0;
    for (int status; (status = mpg123_framebyframe_next(mp3)) != MPG123_DONE;) {
        if (status != MPG123_OK && status != MPG123_NEW_FORMAT) break;
        size_t start = (size_t)mpg123_framepos(mp3);
        struct mpg123_frameinfo info;
        mpg123_info(mp3, &info);
        if ((end && start != end) || info.rate != sound->rate)
            return sound_damaged_at(sound, end, problem);
        end = start + (size_t)info.framesize;
    }
    /* Tags may follow the last frame, but not the start of another. */
    Str file = sound->file.bytes;
    return (end <= file.size && bytes_at(file, end) != 0xff) || sound_cut_short(sound, problem);
}

const SoundCodec MP3_CODEC = {open_mp3, close_mp3, read_mp3, seek_mp3, verify_mp3, "MP3"};

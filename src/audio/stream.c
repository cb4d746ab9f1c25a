#include "audio/stream.h"

#include <assert.h>
#include <math.h>
#include <samplerate.h>

enum {
    /* Always decoded and resampled in blocks of this size, however the caller pulls. */
    BLOCK_FRAMES = 256,
    /* A seek can cost milliseconds, so a region up to this long is decoded once and kept. */
    KEPT_LOOP_FRAMES = 1 << 16,
};
/* Longer than anyone plays, and small enough to count in frames. */
static const double SECONDS_LIMIT = 1e9;

struct Stream {
    Sound *sound;
    uint64_t position, end, loop_start; /* In the file's frames. */
    bool loops;
    float *kept; /* Room for the whole of a short region; NULL for a long one. */
    uint64_t kept_count;
    SRC_STATE *resampler; /* NULL if the rates agree. */
    float input[BLOCK_FRAMES * 2], output[BLOCK_FRAMES * 2];
    size_t output_at, output_count;
};

uint64_t frames_in(double seconds, uint32_t rate) {
    return seconds > 0 ? (uint64_t)llround(MIN(seconds, SECONDS_LIMIT) * rate) : 0;
}

/* Reads on from the position, without crossing either end of the region. */
static size_t read_run(Stream *stream, float *frames, size_t count) {
    bool is_inside = stream->position >= stream->loop_start;
    uint64_t stop = is_inside ? stream->end : MIN(stream->loop_start, stream->end);
    count = MIN(count, stop - stream->position);
    uint64_t offset = stream->position - stream->loop_start;
    if (is_inside && stream->kept && offset < stream->kept_count) {
        count = MIN(count, stream->kept_count - offset);
        memcpy(frames, stream->kept + offset * 2, count * 2 * sizeof(float));
        return count;
    }
    sound_seek(stream->sound, stream->position);
    count = sound_read(stream->sound, frames, count);
    if (is_inside && stream->kept && offset == stream->kept_count) {
        memcpy(stream->kept + offset * 2, frames, count * 2 * sizeof(float));
        stream->kept_count += count;
    }
    return count;
}

static size_t read_block(Stream *stream, float *frames) {
    size_t done = 0;
    while (done < BLOCK_FRAMES) {
        if (stream->position >= stream->end) {
            if (!stream->loops) break;
            stream->position = stream->loop_start;
        }
        size_t count = read_run(stream, frames + done * 2, BLOCK_FRAMES - done);
        if (!count) break;
        stream->position += count;
        done += count;
    }
    return done;
}

static long feed_resampler(void *context, float **frames) {
    Stream *stream = context;
    *frames = stream->input;
    return (long)read_block(stream, stream->input);
}

Stream *stream_create(const PlaybackDesc *desc) {
    if (!desc->sound) return NULL;
    uint32_t rate = sound_rate(desc->sound);
    Stream *stream = NEW(Stream);
    stream->sound = desc->sound;
    stream->position = frames_in(desc->start, rate);
    stream->end = sound_length(desc->sound);
    if (desc->has_end) stream->end = MIN(stream->end, frames_in(desc->end, rate));
    stream->loop_start = frames_in(desc->loop_start, rate);
    if (desc->loops && !desc->has_end && !stream->loop_start)
        sound_loop(desc->sound, &stream->loop_start, &stream->end);
    stream->loops = desc->loops && stream->loop_start < stream->end;
    if (!stream->loops && stream->position >= stream->end) {
        stream_destroy(stream);
        return NULL;
    }
    if (stream->loops && stream->end - stream->loop_start <= KEPT_LOOP_FRAMES)
        stream->kept = NEW_ARRAY(float, (stream->end - stream->loop_start) * 2);
    if (rate != MIXER_RATE) {
        int status;
        stream->resampler =
            src_callback_new(feed_resampler, SRC_SINC_MEDIUM_QUALITY, 2, &status, stream);
        assert(stream->resampler);
    }
    return stream;
}

void stream_destroy(Stream *stream) {
    if (stream->resampler) src_delete(stream->resampler);
    sound_close(stream->sound);
    memory_free(stream->kept);
    memory_free(stream);
}

static size_t make_block(Stream *stream) {
    if (!stream->resampler) return read_block(stream, stream->output);
    double ratio = (double)MIXER_RATE / sound_rate(stream->sound);
    return (size_t)src_callback_read(stream->resampler, ratio, BLOCK_FRAMES, stream->output);
}

size_t stream_peek(Stream *stream, const float **frames) {
    if (stream->output_at == stream->output_count) {
        stream->output_at = 0;
        stream->output_count = make_block(stream);
    }
    *frames = stream->output + stream->output_at * 2;
    return stream->output_count - stream->output_at;
}

void stream_advance(Stream *stream, size_t count) {
    stream->output_at += count;
}

bool stream_loops(const Stream *stream) {
    return stream->loops;
}

const char *stream_damage(const Stream *stream) {
    return sound_damage(stream->sound);
}

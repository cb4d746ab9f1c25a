#include "formats/wav_writer.h"

#include <math.h>
#include <sndfile.h>

enum {
    BLOCK_FRAMES = 1024,
    FRAME_LIMIT = (UINT32_MAX - 64) / 4, /* The header counts bytes in 32 bits. */
};

struct WavWriter {
    SNDFILE *file;
    uint64_t length;
    Problem failure;
};

WavWriter *wav_writer_open(const char *path, uint32_t rate, Problem *problem) {
    SF_INFO info = {
        .samplerate = (int)rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    if (!file) {
        problem_set(problem, "%s", sf_strerror(NULL));
        return NULL;
    }
    WavWriter *writer = NEW(WavWriter);
    writer->file = file;
    return writer;
}

void wav_writer_add(WavWriter *writer, const float *frames, size_t count) {
    while (count && !writer->failure.text[0]) {
        size_t block = MIN(count, BLOCK_FRAMES);
        short samples[BLOCK_FRAMES * 2];
        /* The scale that reading uses, so that 16-bit sound comes through unchanged. */
        for (size_t i = 0; i < block * 2; i++)
            samples[i] = (short)lrintf(fmaxf(-32768, fminf(*frames++ * 32768, 32767)));
        writer->length += block;
        count -= block;
        if (writer->length > FRAME_LIMIT) {
            problem_set(&writer->failure, "a WAV file cannot hold more than 4 GiB");
        } else if (sf_writef_short(writer->file, samples, (sf_count_t)block) != (sf_count_t)block) {
            problem_set(&writer->failure, "%s", sf_strerror(writer->file));
        }
    }
}

bool wav_writer_close(WavWriter *writer, Problem *problem) {
    int status = sf_close(writer->file);
    if (status) problem_set(&writer->failure, "%s", sf_error_number(status));
    bool is_whole = !writer->failure.text[0];
    if (!is_whole) *problem = writer->failure;
    memory_free(writer);
    return is_whole;
}

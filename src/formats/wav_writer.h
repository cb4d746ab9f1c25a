/* Writes stereo float frames to a 16-bit WAV file as they come. */
#pragma once

#include "formats/problem.h"

typedef struct WavWriter WavWriter;

/* NULL on failure. */
WavWriter *wav_writer_open(const char *path, uint32_t rate, Problem *problem);
/* A failure is kept for wav_writer_close to report. */
void wav_writer_add(WavWriter *writer, const float *frames, size_t count);
/* Completes the file and frees the writer. False if any of it could not be written. */
bool wav_writer_close(WavWriter *writer, Problem *problem);

/* Ogg Vorbis with libvorbisfile, whose seeks, unlike libsndfile's, land on the very sample. */
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include "formats/sound_codec.h"

static size_t read_file(void *out, size_t size, size_t count, void *file) {
    return cursor_read(file, out, size * count) / size;
}

static int seek_file(void *file, ogg_int64_t offset, int whence) {
    return cursor_seek(file, offset, whence) < 0 ? -1 : 0;
}

static long tell_file(void *file) {
    return (long)((Cursor *)file)->at;
}

/* 0 if it is absent, or no number. */
static uint64_t number_in_tag(OggVorbis_File *vorbis, const char *tag) {
    const char *text = vorbis_comment_query(ov_comment(vorbis, 0), tag, 0);
    uint64_t number;
    return text && str_to_unsigned(str_from(text), &number) ? MIN(number, INT64_MAX) : 0;
}

static bool open_vorbis(Sound *sound, Problem *problem) {
    /* Also refuses chained streams, whose rate and channels could change on the way. */
    if (!sound_verify_ogg(sound, problem)) return false;
    OggVorbis_File *vorbis = NEW(OggVorbis_File);
    sound->decoder = vorbis;
    ov_callbacks callbacks = {read_file, seek_file, NULL, tell_file};
    if (ov_open_callbacks(&sound->file, vorbis, NULL, 0, callbacks) != 0 || ov_streams(vorbis) != 1)
        return sound_bad_header(sound, problem);
    sound->rate = ov_info(vorbis, 0)->rate;
    sound->channels = ov_info(vorbis, 0)->channels;
    sound->length = ov_pcm_total(vorbis, 0);
    sound->has_vorbis_order = true;
    /* RPG Maker's tags. */
    uint64_t lap = number_in_tag(vorbis, "LOOPLENGTH");
    sound->loop_start = number_in_tag(vorbis, "LOOPSTART");
    sound->loop_end = lap ? sound->loop_start + lap : 0;
    return true;
}

static void close_vorbis(Sound *sound) {
    ov_clear(sound->decoder);
    memory_free(sound->decoder);
}

static size_t read_vorbis(Sound *sound, float *samples, size_t count) {
    float **planes;
    long got = ov_read_float(sound->decoder, &planes, (int)count, NULL);
    for (long i = 0; i < got; i++) {
        for (int channel = 0; channel < sound->channels; channel++) *samples++ = planes[channel][i];
    }
    return (size_t)MAX(got, 0);
}

static bool seek_vorbis(Sound *sound, uint64_t frame) {
    return ov_pcm_seek(sound->decoder, (ogg_int64_t)frame) == 0;
}

const SoundCodec VORBIS_CODEC = {open_vorbis, close_vorbis, read_vorbis,
                                 seek_vorbis, NULL,         "Vorbis"};

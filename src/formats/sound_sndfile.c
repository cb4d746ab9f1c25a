/* WAV and FLAC with libsndfile. */
#include <sndfile.h>

#include "formats/sniff.h"
#include "formats/sound_codec.h"

enum {
    /* Programs that write to a pipe cannot go back to fill in a size, and leave a huge one. */
    WAV_UNKNOWN_SIZE = 0x7fff0000,
    FLAC_CRC_POLYNOMIAL = 0x8005,
    SKIP_FRAMES = 1024,
};

static sf_count_t file_size(void *file) {
    return (sf_count_t)((Cursor *)file)->bytes.size;
}

static sf_count_t seek_file(sf_count_t offset, int whence, void *file) {
    return cursor_seek(file, offset, whence);
}

static sf_count_t read_file(void *out, sf_count_t size, void *file) {
    return (sf_count_t)cursor_read(file, out, (size_t)MAX(size, 0));
}

static sf_count_t tell_file(void *file) {
    return (sf_count_t)((Cursor *)file)->at;
}

static bool open_sndfile(Sound *sound, Problem *problem) {
    SF_INFO info = {0};
    SF_VIRTUAL_IO callbacks = {file_size, seek_file, read_file, NULL, tell_file};
    sound->decoder = sf_open_virtual(&callbacks, SFM_READ, &info, &sound->file);
    sound->rate = info.samplerate;
    sound->channels = info.channels;
    sound->length = info.frames;
    return sound->decoder || sound_bad_header(sound, problem);
}

static void close_sndfile(Sound *sound) {
    sf_close(sound->decoder);
}

static size_t read_sndfile(Sound *sound, float *samples, size_t count) {
    sf_count_t got = sf_readf_float(sound->decoder, samples, (sf_count_t)count);
    return got < 0 || sf_error(sound->decoder) ? 0 : (size_t)got;
}

static bool seek_sndfile(Sound *sound, uint64_t frame) {
    return sf_seek(sound->decoder, (sf_count_t)frame, SEEK_SET) == (sf_count_t)frame;
}

/* The mask has a bit for each speaker that is present, in this order. */
static void read_speaker_mask(Sound *sound, uint32_t mask) {
    static const char SPEAKERS[] = "LRCxlrLRclrclcrlcr";
    mask &= (1u << strlen(SPEAKERS)) - 1;
    if (__builtin_popcount(mask) != sound->channels || sound->channels > SOUND_CHANNEL_LIMIT)
        return;
    for (char *out = sound->speakers; mask; mask &= mask - 1)
        *out++ = SPEAKERS[__builtin_ctz(mask)];
}

/* libsndfile would play a file that is cut short, and hand other encodings to other decoders. */
static bool open_wav(Sound *sound, Problem *problem) {
    enum { PCM = 1, FLOAT = 3, EXTENSIBLE = 0xfffe };
    uint32_t mask = 0;
    bool has_format = false;
    for (Str chunk = bytes_from(sound->file.bytes, 12);;) {
        size_t size = bytes_little_endian(chunk, 4, 4);
        bool is_data = bytes_match(chunk, 0, "data");
        if (size + 8 > chunk.size && !(is_data && size >= WAV_UNKNOWN_SIZE))
            return sound_cut_short(sound, problem);
        if (is_data) break;
        if (bytes_match(chunk, 0, "fmt ")) {
            uint32_t encoding = bytes_little_endian(chunk, 8, 2);
            if (encoding == EXTENSIBLE) {
                mask = bytes_little_endian(chunk, 28, 4);
                encoding = bytes_little_endian(chunk, 32, 2);
            }
            if (encoding != PCM && encoding != FLOAT)
                return problem_set(problem, "the WAV file is compressed; it must be PCM or float");
            has_format = true;
        }
        chunk = bytes_from(chunk, 8 + size + size % 2);
    }
    if (!has_format) return sound_bad_header(sound, problem);
    if (!open_sndfile(sound, problem)) return false;
    read_speaker_mask(sound, mask);
    return true;
}

static bool open_flac(Sound *sound, Problem *problem) {
    sound->file.bytes = bytes_from(sound->file.bytes, sniff_tag_size(sound->file.bytes));
    return open_sndfile(sound, problem);
}

static Str flac_frames(Str file) {
    Str rest = bytes_from(file, 4);
    for (bool is_last = false; !is_last && rest.size;) {
        is_last = bytes_at(rest, 0) & 0x80;
        rest = bytes_from(rest, 4 + bytes_big_endian(rest, 1, 3));
    }
    return rest;
}

/* Eight bytes at a step: tables[n] is the effect of a byte that n more follow. */
static uint16_t flac_crc(Str bytes) {
    uint16_t tables[8][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte << 8;
        for (int bit = 0; bit < 64; bit++) {
            crc = crc << 1 ^ (crc & 0x8000 ? FLAC_CRC_POLYNOMIAL : 0);
            tables[bit / 8][byte] = (uint16_t)crc;
        }
    }
    const uint8_t *in = (const uint8_t *)bytes.data;
    size_t size = bytes.size;
    uint16_t crc = 0;
    for (; size >= 8; size -= 8, in += 8) {
        crc = tables[7][in[0] ^ crc >> 8] ^ tables[6][in[1] ^ (crc & 0xff)] ^ tables[5][in[2]] ^
              tables[4][in[3]] ^ tables[3][in[4]] ^ tables[2][in[5]] ^ tables[1][in[6]] ^
              tables[0][in[7]];
    }
    while (size--) crc = (uint16_t)(crc << 8) ^ tables[0][*in++ ^ crc >> 8];
    return crc;
}

/* Each frame ends in its own CRC, which brings the running CRC back to zero, so one pass checks
 * them all, and it remains to see that the last sample is there. A trailing tag also spoils the
 * CRC, so then only decoding the whole file can tell. */
static bool verify_flac(Sound *sound, Problem *problem) {
    if (flac_crc(flac_frames(sound->file.bytes)) == 0) sound_seek(sound, sound_length(sound) - 1);
    float frames[SKIP_FRAMES * 2];
    while (sound_read(sound, frames, SKIP_FRAMES)) continue;
    return !sound_damage(sound) || problem_set(problem, "%s", sound_damage(sound));
}

const SoundCodec WAV_CODEC = {open_wav, close_sndfile, read_sndfile, seek_sndfile, NULL, "WAV"};
const SoundCodec FLAC_CODEC = {open_flac,    close_sndfile, read_sndfile,
                               seek_sndfile, verify_flac,   "FLAC"};

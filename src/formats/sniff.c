#include "formats/sniff.h"

#include "base/file.h"

#include "formats/bytes.h"

typedef struct {
    Format format;
    const char *name;
    const char *start;
    size_t later_at;
    const char *later;
} Signature;

/* The first match wins. An Ogg file's first packet, alone on its page, starts at byte 28. */
static const Signature SIGNATURES[] = {
    {FORMAT_PNG, "a PNG image", "\x89PNG\r\n\x1a\n", 0, ""},
    {FORMAT_JPEG, "a JPEG image", "\xff\xd8\xff", 0, ""},
    {FORMAT_WEBP, "a WebP image", "RIFF", 8, "WEBP"},
    {FORMAT_VORBIS, "Ogg Vorbis sound", "OggS", 28, "\x01vorbis"},
    {FORMAT_OPUS, "Ogg Opus sound", "OggS", 28, "OpusHead"},
    {FORMAT_FLAC, "FLAC sound", "fLaC", 0, ""},
    {FORMAT_WAV, "WAV sound", "RIFF", 8, "WAVE"},
    {FORMAT_OTHER, "a PNG image that was damaged by being copied as text", "\x89PNG", 0, ""},
    {FORMAT_OTHER, "an Ogg file of another kind", "OggS", 0, ""},
    {FORMAT_OTHER, "a GIF image", "GIF8", 0, ""},
    {FORMAT_OTHER, "a BMP image", "BM", 0, ""},
    {FORMAT_OTHER, "a TIFF image", "II*", 0, ""},
    {FORMAT_OTHER, "a Photoshop document", "8BPS", 0, ""},
    {FORMAT_OTHER, "an AVIF image", "", 4, "ftypavif"},
    {FORMAT_OTHER, "an SVG drawing", "<svg", 0, ""},
    {FORMAT_OTHER, "an XML document", "<?xml", 0, ""},
    {FORMAT_OTHER, "an MP4 or M4A file", "", 4, "ftyp"},
    {FORMAT_OTHER, "a WebM or Matroska file", "\x1a\x45\xdf\xa3", 0, ""},
    {FORMAT_OTHER, "AIFF sound", "FORM", 8, "AIF"},
    {FORMAT_OTHER, "a MIDI score", "MThd", 0, ""},
    {FORMAT_OTHER, "a Git LFS pointer whose contents were not fetched", "version https://git-lfs",
     0, ""},
};

size_t sniff_tag_size(Str bytes) {
    if (!bytes_match(bytes, 0, "ID3")) return 0;
    size_t size = 0;
    for (size_t at = 6; at < 10; at++) size = size << 7 | (bytes_at(bytes, at) & 0x7f);
    bool has_footer = bytes_at(bytes, 5) & 0x10;
    return size + (has_footer ? 20 : 10);
}

static const Signature *identify(Str bytes) {
    static const Signature MP3 = {.format = FORMAT_MP3, .name = "MP3 sound"};
    size_t tag_size = sniff_tag_size(bytes);
    Str body = bytes_from(bytes, tag_size);
    for (const Signature *s = SIGNATURES; s < SIGNATURES + COUNT_OF(SIGNATURES); s++) {
        if (tag_size && s->format != FORMAT_FLAC) continue;
        if (bytes_match(body, 0, s->start) && bytes_match(body, s->later_at, s->later)) return s;
    }
    /* Eleven bits of sync, two of version, then layer III. */
    return tag_size || (bytes_big_endian(bytes, 0, 2) & 0xffe6) == 0xffe2 ? &MP3 : NULL;
}

Format sniff_format(Str bytes) {
    const Signature *signature = identify(bytes);
    return signature ? signature->format : FORMAT_OTHER;
}

bool sniff_refuse(Str bytes, const char *wanted, Problem *problem) {
    if (!bytes.size) return problem_set(problem, "the file is empty");
    const Signature *signature = identify(bytes);
    if (!signature) return problem_set(problem, "the file is not %s", wanted);
    return problem_set(problem, "the file is %s, not %s", signature->name, wanted);
}

bool path_is_image(const char *path) {
    return path_has_any_extension(path, (const char *[]){".png", ".webp", ".jpg", ".jpeg", NULL});
}

bool path_is_sound(const char *path) {
    return path_has_any_extension(
        path, (const char *[]){".ogg", ".opus", ".oga", ".flac", ".wav", ".mp3", NULL});
}

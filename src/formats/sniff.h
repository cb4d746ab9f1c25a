/* Tells what a file is from its first bytes. Formats that Butai does not read are here too, so
 * that an author is told what the file is, not just what it is not. */
#pragma once

#include "base/str.h"
#include "formats/problem.h"

typedef enum {
    FORMAT_OTHER,
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_WEBP,
    FORMAT_VORBIS,
    FORMAT_OPUS,
    FORMAT_FLAC,
    FORMAT_MP3,
    FORMAT_WAV,
    FORMAT_COUNT,
} Format;

/* By the extension, to pick such files out of a folder. Only the bytes decide how one is read. */
bool path_is_image(const char *path);
bool path_is_sound(const char *path);

Format sniff_format(Str bytes);
/* Says what the file is, in place of `wanted`. Returns false. */
bool sniff_refuse(Str bytes, const char *wanted, Problem *problem);
/* The size of the ID3 tag that opens the file, or 0. */
size_t sniff_tag_size(Str bytes);

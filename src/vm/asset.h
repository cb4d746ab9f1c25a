/* A file that a game names, whether it lies in the asset folder or in a pack. */
#pragma once

#include "base/source.h"

typedef enum {
    ASSET_IMAGE,
    ASSET_AUDIO,
    ASSET_VOICE,
    ASSET_VIDEO,
    ASSET_MAP,
    ASSET_FONT,
    ASSET_KIND_COUNT,
} AssetKind;

typedef struct {
    AssetKind kind;
    const char *path; /* What its values hold. */
    const char *file; /* Where it is on disk; NULL in a pack. */
    Span span;        /* Its first mention. */
    Str packed;       /* In a pack: its bytes, not yet compared with the checksum. */
    uint64_t checksum;
} Asset;

/* Replaces the buffer's contents with the asset's, and refuses more than `limit` bytes. Returns
 * NULL, or the reason. Any thread may call it. */
const char *asset_read(const Asset *asset, size_t limit, Buffer *contents);
/* The same without copying, for sound that is decoded as it plays. `bytes` points into the pack or,
 * if there is none, into `storage`. */
const char *asset_view(const Asset *asset, size_t limit, Buffer *storage, Str *bytes);

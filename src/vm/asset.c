#include "vm/asset.h"

#include "base/file.h"
#include "base/map.h"
#include "base/mapping.h"

/* The pages are let go afterwards, or all of a game would become resident as it is played. */
static const char *read_packed(const Asset *asset, size_t limit, Buffer *copy) {
    if (asset->packed.size > limit) return file_too_large(limit);
    bool is_whole = hash_bytes(asset->packed) == asset->checksum;
    if (copy) {
        buffer_truncate(copy, 0);
        buffer_add(copy, asset->packed);
    }
    mapping_release(asset->packed);
    return is_whole ? NULL : "the game's pack is damaged";
}

const char *asset_read(const Asset *asset, size_t limit, Buffer *contents) {
    return asset->file ? file_read(asset->file, limit, contents)
                       : read_packed(asset, limit, contents);
}

const char *asset_view(const Asset *asset, size_t limit, Buffer *storage, Str *bytes) {
    const char *reason =
        asset->file ? file_read(asset->file, limit, storage) : read_packed(asset, limit, NULL);
    *bytes = asset->file ? buffer_str(storage) : asset->packed;
    return reason;
}

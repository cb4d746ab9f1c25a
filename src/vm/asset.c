#include "vm/asset.h"

#include "base/file.h"
#include "base/map.h"

const char *asset_read(const Asset *asset, size_t limit, Buffer *contents) {
    if (asset->file) return file_read(asset->file, limit, contents);
    if (asset->packed.size > limit) return "the file is over the size limit";
    buffer_truncate(contents, 0);
    buffer_add(contents, asset->packed);
    return hash_bytes(buffer_str(contents)) == asset->checksum ? NULL : "the pack is damaged";
}

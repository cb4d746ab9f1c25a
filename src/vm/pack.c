#include "vm/pack.h"

#include <errno.h>

#include "base/mapping.h"
#include "vm/pack_index.h"

static const char MAGIC[] = "BUTAIPAK";

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    HEADER_SIZE = MAGIC_SIZE + 4 * 8,
    INDEX_SIZE_LIMIT = 1 << 30,
    ASSET_SIZE_LIMIT = 1 << 30,
    /* Reading this much takes a few milliseconds. */
    CHECKED_ON_OPENING = 16 << 20,
};

static bool refuse(Buffer *error, const char *reason) {
    buffer_add(error, str_from(reason));
    return false;
}

static bool put(FILE *file, Str bytes, Buffer *error) {
    return fwrite(bytes.data, 1, bytes.size, file) == bytes.size || refuse(error, strerror(errno));
}

/* Adds each one's size and checksum to the index. They lie end to end, so offsets follow. */
static bool write_assets(const Program *program, FILE *file, Buffer *index, uint64_t *offset,
                         Buffer *error) {
    Buffer bytes = {0};
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < program->assets.count; i++) {
        const Asset *asset = &program->assets.items[i];
        const char *reason = asset_read(asset, ASSET_SIZE_LIMIT, &bytes);
        if (reason) buffer_format(error, "cannot read `%s`: %s", asset->path, reason);
        is_written = !reason && put(file, buffer_str(&bytes), error);
        wire_add_number(index, bytes.size);
        wire_add_word(index, hash_bytes(buffer_str(&bytes)));
        *offset += bytes.size;
    }
    buffer_free(&bytes);
    return is_written;
}

static bool write_header(FILE *file, uint64_t index_offset, Str index, Buffer *error) {
    Buffer header = {0};
    buffer_add(&header, str_from(MAGIC));
    wire_add_word(&header, PACK_VERSION);
    wire_add_word(&header, index_offset + index.size);
    wire_add_word(&header, index_offset);
    wire_add_word(&header, hash_bytes(index));
    bool is_written = fseek(file, 0, SEEK_SET) == 0 ? put(file, buffer_str(&header), error)
                                                    : refuse(error, strerror(errno));
    buffer_free(&header);
    return is_written;
}

bool pack_write(Vm *vm, Sources *sources, FILE *file, Buffer *error) {
    static const char BLANK[HEADER_SIZE] = {0};
    Buffer index = {0};
    uint64_t offset = HEADER_SIZE;
    bool is_written =
        pack_write_index(vm, sources, &index, error) &&
        put(file, (Str){BLANK, HEADER_SIZE}, error) &&
        write_assets(&vm->program, file, &index, &offset, error) &&
        (index.size <= INDEX_SIZE_LIMIT || refuse(error, "the program takes over 1 GiB")) &&
        put(file, buffer_str(&index), error) &&
        write_header(file, offset, buffer_str(&index), error);
    buffer_free(&index);
    return is_written;
}

static bool read_header(Str pack, Str *assets, Str *index, Buffer *error) {
    if (memcmp(pack.data, MAGIC, MIN(pack.size, MAGIC_SIZE)) != 0)
        return refuse(error, "it is not a game that Butai built");
    if (pack.size < HEADER_SIZE) return refuse(error, "it is cut short");
    Wire header = {.rest = {pack.data + MAGIC_SIZE, HEADER_SIZE - MAGIC_SIZE}};
    uint64_t version = wire_word(&header);
    uint64_t size = wire_word(&header);
    uint64_t offset = wire_word(&header);
    if (version != PACK_VERSION) {
        buffer_format(error, "it was built by %s version of Butai (its format is %llu, not %d)",
                      version > PACK_VERSION ? "a newer" : "an older", (unsigned long long)version,
                      PACK_VERSION);
        return false;
    }
    if (pack.size < size) {
        buffer_format(error, "it is cut short: it has %zu of its %llu bytes", pack.size,
                      (unsigned long long)size);
        return false;
    }
    if (pack.size > size || offset < HEADER_SIZE || offset > size ||
        size - offset > INDEX_SIZE_LIMIT)
        return refuse(error, "it is damaged: its header does not fit its size");
    *assets = (Str){pack.data + HEADER_SIZE, offset - HEADER_SIZE};
    *index = (Str){pack.data + offset, size - offset};
    return hash_bytes(*index) == wire_word(&header) ||
           refuse(error, "it is damaged: its program does not match the checksum");
}

static bool place_assets(Program *program, Str rest, Wire *index, Buffer *error) {
    LIST_EACH (asset, program->assets) {
        asset->packed = (Str){rest.data, wire_number(index, rest.size)};
        asset->checksum = wire_word(index);
        rest = (Str){rest.data + asset->packed.size, rest.size - asset->packed.size};
    }
    return (!index->failed && !index->rest.size && !rest.size) ||
           refuse(error, "its table of assets is malformed");
}

bool pack_open(const char *path, Vm *vm, Sources *sources, Buffer *error) {
    Program *program = &vm->program;
    const char *reason = mapping_open(path, &program->pack);
    if (reason) return refuse(error, reason);
    Str assets = {0};
    Wire index = {0};
    bool is_open = read_header(program->pack, &assets, &index.rest, error) &&
                   pack_read_index(vm, sources, &index, error) &&
                   place_assets(program, assets, &index, error) &&
                   (assets.size > CHECKED_ON_OPENING || pack_check_assets(program, error));
    mapping_release(program->pack);
    return is_open;
}

bool pack_check_assets(const Program *program, Buffer *error) {
    LIST_EACH (asset, program->assets) {
        Str bytes;
        if (!asset_view(asset, SIZE_MAX, NULL, &bytes)) continue;
        buffer_format(error, "it is damaged: `%s` does not match its checksum", asset->path);
        return false;
    }
    return true;
}

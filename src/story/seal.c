#include "story/seal.h"

#include <sodium.h>

enum { FORMAT_VERSION = 1, TAG_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES };

typedef struct {
    uint8_t magic[6];
    uint8_t kind, version;
    uint8_t game[8];
    uint8_t nonce[crypto_aead_xchacha20poly1305_ietf_NPUBBYTES];
} Header;

typedef struct {
    uint8_t cipher[crypto_aead_xchacha20poly1305_ietf_KEYBYTES];
    uint8_t nonce[24];
    uint8_t game[8];
} Keys;

static const uint8_t MAGIC[6] = "BUTAI\x1A";

static Keys derive_keys(const Program *program) {
    static const uint8_t purpose[] = "Butai: what a player keeps";
    /* It only picks the fastest code, so a failure does no harm. */
    int started = sodium_init();
    (void)started;
    Str name = program_attachment(program, "name");
    Keys keys;
    crypto_generichash((uint8_t *)&keys, sizeof keys, (const uint8_t *)(name.data ? name.data : ""),
                       name.size, purpose, sizeof purpose - 1);
    return keys;
}

void seal_close(const Program *program, SealedKind kind, Str contents, Buffer *out) {
    Keys keys = derive_keys(program);
    Header header = {.kind = (uint8_t)kind, .version = FORMAT_VERSION};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    memcpy(header.game, keys.game, sizeof header.game);
    /* A nonce from the contents repeats only when they do, and keeps a headless run repeatable. */
    crypto_generichash(header.nonce, sizeof header.nonce, (const uint8_t *)contents.data,
                       contents.size, keys.nonce, sizeof keys.nonce);
    buffer_truncate(out, 0);
    buffer_add(out, (Str){(const char *)&header, sizeof header});
    buffer_reserve(out, contents.size + TAG_BYTES);
    crypto_aead_xchacha20poly1305_ietf_encrypt(
        (uint8_t *)out->data + sizeof header, NULL, (const uint8_t *)contents.data, contents.size,
        (const uint8_t *)&header, sizeof header, NULL, header.nonce, keys.cipher);
    buffer_truncate(out, sizeof header + contents.size + TAG_BYTES);
}

SealStatus seal_open(const Program *program, SealedKind kind, Str file, Buffer *out) {
    Keys keys = derive_keys(program);
    Header header = {0};
    memcpy(&header, file.data, MIN(file.size, sizeof header));
    buffer_truncate(out, 0);
    if (memcmp(header.magic, MAGIC, MIN(file.size, sizeof MAGIC)) != 0) return SEAL_UNKNOWN;
    if (header.version > FORMAT_VERSION) return SEAL_NEWER;
    if (file.size < sizeof header + TAG_BYTES) return SEAL_DAMAGED;
    if (header.kind != kind) return SEAL_UNKNOWN;
    if (memcmp(header.game, keys.game, sizeof header.game) != 0) return SEAL_FOREIGN;
    buffer_reserve(out, file.size);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(
            (uint8_t *)out->data, NULL, NULL, (const uint8_t *)file.data + sizeof header,
            file.size - sizeof header, (const uint8_t *)&header, sizeof header, header.nonce,
            keys.cipher) != 0)
        return SEAL_DAMAGED;
    buffer_truncate(out, file.size - sizeof header - TAG_BYTES);
    return SEAL_SOUND;
}

const char *seal_problem(SealStatus status) {
    static const char *const problems[] = {
        [SEAL_UNKNOWN] = "it is some other kind of file",
        [SEAL_NEWER] = "it was written by a newer version of the game",
        [SEAL_FOREIGN] = "it belongs to another game",
        [SEAL_DAMAGED] = "it is damaged: cut short, or altered",
    };
    return problems[status];
}

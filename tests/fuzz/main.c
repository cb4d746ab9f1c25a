/* butai-fuzz --target=NAME --game=FOLDER, and then either --seeds=FOLDER, to write the target's own
 * seeds there, or libFuzzer's arguments. Without libFuzzer, those can only be files to replay.
 * It works in the game's folder and damages it, so give it a copy, and absolute paths. */
#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"

static const Target *const GROUPS[] = {SOURCE_TARGETS, PROJECT_TARGETS, FORMAT_TARGETS,
                                       ASSET_TARGETS,  STORED_TARGETS,  PACK_TARGETS,
                                       EDITOR_TARGETS};

static const Target *target;
static const char *seed_folder;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

static const char *find_option(char **arguments, const char *prefix) {
    while (*arguments && !str_starts_with(str_from(*arguments), prefix)) arguments++;
    return *arguments ? *arguments + strlen(prefix) : NULL;
}

static void write_seed(Str seed) {
    Arena arena = {0};
    put_file(str_format(&arena, "%s/%llx", seed_folder, (unsigned long long)hash_bytes(seed)),
             seed);
    arena_destroy(&arena);
}

int LLVMFuzzerInitialize(int *argc __attribute__((unused)), char ***argv) {
    const char *name = find_option(*argv, "--target=");
    const char *game = find_option(*argv, "--game=");
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        for (const Target *each = GROUPS[i]; each->name; each++) {
            if (!name) puts(each->name);
            if (name && strcmp(name, each->name) == 0) target = each;
        }
    }
    if (!name) exit(EXIT_OK);
    if (!target || !game || chdir(game) != 0) exit(usage_error("no such target, or no such game"));
    seed_folder = find_option(*argv, "--seeds=");
    if (!seed_folder) return 0;
    if (target->make_seeds) target->make_seeds(write_seed);
    exit(EXIT_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run((Str){(const char *)data, size});
    return 0;
}

#ifndef HAS_LIBFUZZER
int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-') continue;
        Buffer file = {0};
        fprintf(stderr, "Running: %s\n", argv[i]);
        REQUIRE(!file_read(argv[i], SOURCE_SIZE_LIMIT, &file));
        /* Of the exact size, so that reading past its end is caught. */
        uint8_t *data = memcpy(memory_alloc(file.size), buffer_str(&file).data, file.size);
        LLVMFuzzerTestOneInput(data, file.size);
        memory_free(data);
        buffer_free(&file);
    }
    return EXIT_OK;
}
#endif

/* Targets for a built game. A pack is mostly the standard library and changes with every edit to
 * the engine, so each input is a few changes to a pack that is built here. */
#include "base/wire.h"
#include "formats/bytes.h"
#include "fuzz.h"
#include "story/ids.h"
#include "story/locale.h"
#include "vm/pack.h"
#include "vm/verify.h"

#define SOUND_PACK "sound.pack"
#define DAMAGED_PACK "damaged.pack"
/* Through the screenplay, the field, the minigame and the menu. */
#define TOUR "1....2..2W..3..!E"

enum { CHANGE_SIZE = 6, CHANGE_LIMIT = 4, SEED_COUNT = 40 };
enum { INDEX_OFFSET_AT = 24, CHECKSUM_AT = 32 }; /* In the header; see vm/pack.h. */

static Str sound_pack(void) {
    static Buffer pack;
    if (pack.size) return buffer_str(&pack);
    Game game;
    Buffer error = {0};
    FILE *file = fopen(SOUND_PACK, "wb");
    REQUIRE(file && game_open(&game, &(ProjectDesc){.path = "."}) == EXIT_OK);
    ids_attach(game.runtime);
    REQUIRE(pack_write(game.runtime->vm, &game.sources, file, &error) && fclose(file) == 0);
    game_close(&game);
    REQUIRE(!file_read(SOUND_PACK, SOURCE_SIZE_LIMIT, &pack));
    return buffer_str(&pack);
}

static bool open_pack(Game *game, const char *path) {
    Buffer error = {0};
    *game = (Game){.diags.sources = &game->sources, .runtime = runtime_create()};
    bool is_open = pack_open(path, game->runtime->vm, &game->sources, &error);
    REQUIRE(is_open == !error.size);
    buffer_free(&error);
    return is_open;
}

static void play_pack(Game *game) {
    locale_select(game->runtime->locale, "ja");
    exercise_story(game->runtime);
    exercise_player(open_player(game, NULL), TOUR);
}

/* A change is three bytes for a place in the index, one for how many bytes to set, and those. */
static void run_pack(Str input) {
    Buffer pack = {0};
    buffer_add(&pack, sound_pack());
    size_t start = bytes_little_endian(buffer_str(&pack), INDEX_OFFSET_AT, 4);
    for (size_t at = 0; at < MIN(input.size, (size_t)CHANGE_SIZE * CHANGE_LIMIT);
         at += CHANGE_SIZE) {
        size_t place = start + bytes_little_endian(input, at, 3) % (pack.size - start - 1);
        for (size_t i = 0; i <= bytes_at(input, at + 3) % 2; i++)
            pack.data[place + i] = (char)bytes_at(input, at + 4 + i);
    }
    Buffer checksum = {0};
    wire_add_word(&checksum, hash_bytes(bytes_from(buffer_str(&pack), start)));
    memcpy(pack.data + CHECKSUM_AT, checksum.data, checksum.size);
    put_file(DAMAGED_PACK, buffer_str(&pack));
    Game game;
    if (open_pack(&game, DAMAGED_PACK)) play_pack(&game);
    game_close(&game);
    buffer_free(&checksum);
    buffer_free(&pack);
}

/* A change is three bytes for an instruction, one for its field, and two to add to that. */
static const Function *change_instruction(const Program *program, Str change) {
    size_t total = 0;
    LIST_EACH (function, program->functions) total += (*function)->code_size;
    size_t place = bytes_little_endian(change, 0, 3) % MAX(total, 1);
    Function *const *function = program->functions.items;
    while (place >= (*function)->code_size) place -= (*function++)->code_size;
    Instruction *in = (Instruction *)&(*function)->code[place];
    int16_t step = (int16_t)bytes_little_endian(change, 4, 2);
    int8_t nudge = (int8_t)(step % 4);
    switch (bytes_at(change, 3) % 7) {
    case 0: in->op = (uint8_t)((in->op + (uint16_t)step) % OPCODE_COUNT); break;
    case 1: in->rep = (uint8_t)((in->rep + (uint16_t)step) % REP_COUNT); break;
    case 2: in->a = (uint16_t)(in->a + nudge); break;
    case 3: in->b = (uint16_t)(in->b + nudge); break;
    case 4: in->c = (uint16_t)(in->c + nudge); break;
    case 5: in->x = (int32_t)((uint32_t)in->x + (uint32_t)nudge); break;
    default: in->x = (int32_t)((uint32_t)in->x + (uint32_t)step); break;
    }
    return *function;
}

static void run_bytecode(Str input) {
    Game game;
    Buffer problem = {0};
    sound_pack();
    REQUIRE(open_pack(&game, SOUND_PACK));
    Vm *vm = game.runtime->vm;
    bool is_valid = true;
    for (size_t at = 0; at < MIN(input.size, (size_t)CHANGE_SIZE * CHANGE_LIMIT); at += CHANGE_SIZE)
        is_valid &=
            verify_function(vm, change_instruction(&vm->program, bytes_from(input, at)), &problem);
    if (is_valid) play_pack(&game);
    game_close(&game);
    buffer_free(&problem);
}

static void seed_changes(SeedTaker *take) {
    Random random = random_seeded(1);
    for (int i = 0; i < SEED_COUNT; i++) {
        uint64_t change = random_next(&random);
        take((Str){(const char *)&change, CHANGE_SIZE});
    }
}

const Target PACK_TARGETS[] = {
    {"pack", run_pack, seed_changes},
    {"bytecode", run_bytecode, seed_changes},
    {0},
};

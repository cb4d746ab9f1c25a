/* The file is the magic, a version and a list of takes, in the encoding of base/wire.h. Buttons go
 * by device and name, so that a new one spoils no recording. */
#include "player/tape.h"

#include "base/file.h"
#include "base/wire.h"

static const char MAGIC[] = "Butai input";
enum { TAPE_VERSION = 1, TAPE_SIZE_LIMIT = 64 << 20 };

static void encode(const TickInput *input, Buffer *out) {
    wire_add_signed(out, input->x);
    wire_add_signed(out, input->y);
    for (Button button = KEY_ENTER; button < BUTTON_COUNT; button++) {
        if (!input->buttons[button]) continue;
        wire_add_number(out, input->buttons[button]);
        wire_add_number(out, button_device(button));
        wire_add_str(out, str_from(button_name(button)));
    }
}

static bool decode(Str bytes, TickInput *input) {
    Wire wire = {bytes, false};
    *input = (TickInput){0};
    input->x = (int32_t)wire_signed(&wire);
    input->y = (int32_t)wire_signed(&wire);
    while (wire.rest.size && !wire.failed) {
        uint8_t state = (uint8_t)wire_number(&wire, BUTTON_PRESSED);
        InputDevice device = (InputDevice)wire_number(&wire, DEVICE_PAD);
        Button button = button_from_name(device, wire_str(&wire));
        if (!button) return false;
        input->buttons[button] = state;
    }
    return !wire.failed;
}

static const char *read_takes(Tape *tape, Str bytes) {
    Wire wire = {bytes, false};
    if (!str_is(wire_str(&wire), MAGIC)) return "it was not made by `--record`";
    if (wire_number(&wire, UINT64_MAX) > TAPE_VERSION) return "it is from a newer version of Butai";
    for (uint32_t takes = wire_count(&wire); takes && !wire.failed; takes--) {
        TapeTake take = {.id = wire_str(&wire)};
        for (uint32_t runs = wire_count(&wire); runs && !wire.failed; runs--) {
            TapeRun run = {.ticks = (uint32_t)wire_number(&wire, UINT32_MAX)};
            run.input = wire_str(&wire);
            if (!run.ticks || !decode(run.input, &(TickInput){0})) wire_fail(&wire);
            LIST_ADD(&tape->arena, take.runs, run);
        }
        LIST_ADD(&tape->arena, tape->replayed, take);
    }
    return wire.failed || wire.rest.size ? "it is damaged" : NULL;
}

static Str keep(Tape *tape, Str bytes) {
    return (Str){str_copy(&tape->arena, bytes), bytes.size};
}

bool tape_open(Tape *tape, const char *replay_path, const char *record_path, Buffer *error) {
    tape->record_path = record_path;
    /* A recording may be the only trace of a fault that is hard to meet again. */
    if (record_path && file_kind(record_path) != FILE_MISSING) {
        buffer_format(error, "cannot record to `%s`: it exists already", record_path);
        return false;
    }
    const char *reason =
        replay_path ? file_read(replay_path, TAPE_SIZE_LIMIT, &tape->scratch) : NULL;
    if (replay_path && !reason) reason = read_takes(tape, keep(tape, buffer_str(&tape->scratch)));
    if (reason) buffer_format(error, "cannot replay `%s`: %s", replay_path, reason);
    return !reason && tape_save(tape, error);
}

void tape_close(Tape *tape) {
    buffer_free(&tape->scratch);
    arena_destroy(&tape->arena);
}

void tape_begin_take(Tape *tape, Str id) {
    if (tape->record_path) LIST_ADD(&tape->arena, tape->recorded, (TapeTake){.id = keep(tape, id)});
    tape->take = NULL;
    tape->run = tape->tick = 0;
    LIST_EACH (take, tape->replayed) {
        if (take->is_used || !str_equal(take->id, id)) continue;
        take->is_used = true;
        tape->take = take;
        return;
    }
}

void tape_tick(Tape *tape, TickInput *input) {
    if (tape->take && tape->run < tape->take->runs.count) {
        const TapeRun *run = &tape->take->runs.items[tape->run];
        decode(run->input, input);
        tape->tick = (tape->tick + 1) % run->ticks;
        tape->run += !tape->tick;
    }
    if (!tape->record_path) return;
    TapeTake *take = &LIST_LAST(tape->recorded);
    buffer_truncate(&tape->scratch, 0);
    encode(input, &tape->scratch);
    Str encoded = buffer_str(&tape->scratch);
    if (take->runs.count && str_equal(LIST_LAST(take->runs).input, encoded))
        LIST_LAST(take->runs).ticks++;
    else
        LIST_ADD(&tape->arena, take->runs, (TapeRun){1, keep(tape, encoded)});
}

bool tape_save(Tape *tape, Buffer *error) {
    if (!tape->record_path) return true;
    Buffer *out = &tape->scratch;
    buffer_truncate(out, 0);
    wire_add_str(out, str_from(MAGIC));
    wire_add_number(out, TAPE_VERSION);
    wire_add_number(out, tape->recorded.count);
    LIST_EACH (take, tape->recorded) {
        wire_add_str(out, take->id);
        wire_add_number(out, take->runs.count);
        LIST_EACH (run, take->runs) {
            wire_add_number(out, run->ticks);
            wire_add_str(out, run->input);
        }
    }
    const char *reason = file_replace(tape->record_path, buffer_str(out));
    if (reason) buffer_format(error, "cannot record to `%s`: %s", tape->record_path, reason);
    return !reason;
}

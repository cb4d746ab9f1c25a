/* The builtins that list, make and load saves. */
#include <inttypes.h>
#include <time.h>

#include "base/trace.h"
#include "story/locale.h"
#include "story/seal.h"
#include "story/system_builtins.h"
#include "ui/system/queries.h"

enum { RESULT_OK, RESULT_ERR };
enum { FAULT_DAMAGED, FAULT_NEWER, FAULT_FOREIGN };

/* No asset's path is absolute. The picture's hash follows the slot, since images are cached. */
#define THUMBNAIL_PREFIX "/save/"

static Slot slot_from_value(Value slot) {
    return (Slot){MIN(value_tag(slot), SLOT_RECOVERY), (uint32_t)value_int(value_field(slot, 0))};
}

static Value make_timestamp(const GameSystem *system, int64_t time_ms) {
    time_t seconds = (time_t)(time_ms / 1000);
    const struct tm *known = system->desc.shows_utc ? gmtime(&seconds) : localtime(&seconds);
    struct tm at = known ? *known : (struct tm){.tm_mday = 1};
    return HEAP_RECORD(
        &system->reactor.vm->heap, 0, value_from_int(MIN(MAX((int64_t)at.tm_year + 1900, 0), 9999)),
        value_from_int(at.tm_mon + 1), value_from_int(at.tm_mday), value_from_int(at.tm_hour),
        value_from_int(at.tm_min), value_from_int(at.tm_sec));
}

/* A damaged save is not shown as empty, which would invite the player to overwrite it unasked. */
static Value find_info(GameSystem *system, Value slot) {
    const SlotInfo *info = profile_slot(system->profile, slot_from_value(slot));
    if (!info) return VALUE_NONE;
    Heap *heap = &system->reactor.vm->heap;
    Value text = info->problem ? heap_some(heap, system_make_text(system, str_from(info->problem)))
                               : value_share(info->text);
    return heap_some(heap, HEAP_RECORD(heap, 0, make_timestamp(system, info->time_ms),
                                       value_share(info->who), text));
}

static Value find_fault(GameSystem *system, Value slot) {
    const SlotInfo *info = profile_slot(system->profile, slot_from_value(slot));
    if (!info || !info->problem) return VALUE_NONE;
    int fault = strcmp(info->problem, seal_problem(SEAL_NEWER)) == 0     ? FAULT_NEWER
                : strcmp(info->problem, seal_problem(SEAL_FOREIGN)) == 0 ? FAULT_FOREIGN
                                                                         : FAULT_DAMAGED;
    return heap_some(&system->reactor.vm->heap, value_from_int(fault));
}

static Value find_latest(GameSystem *system) {
    Slot slot;
    if (!profile_latest(system->profile, &slot)) return VALUE_NONE;
    Heap *heap = &system->reactor.vm->heap;
    bool is_numbered = slot.kind == SLOT_MANUAL || slot.kind == SLOT_AUTO;
    return heap_some(heap, is_numbered ? HEAP_RECORD(heap, slot.kind, value_from_int(slot.index))
                                       : value_from_int(slot.kind));
}

static void name_picture(GameSystem *system, Slot slot, Buffer *path) {
    const SlotInfo *info = profile_slot(system->profile, slot);
    if (info && info->thumbnail.size)
        buffer_format(path, THUMBNAIL_PREFIX "%d/%" PRIu32 "/%" PRIx64, (int)slot.kind, slot.index,
                      hash_bytes(info->thumbnail));
}

static Value find_picture(GameSystem *system, Value slot) {
    Buffer path = {0};
    name_picture(system, slot_from_value(slot), &path);
    Value image = heap_bytes(&system->reactor.vm->heap, OBJECT_ASSET, buffer_str(&path));
    buffer_free(&path);
    return image;
}

bool system_find_thumbnail(GameSystem *system, Str path, Str *picture) {
    *picture = (Str){0};
    if (!str_starts_with(path, THUMBNAIL_PREFIX)) return false;
    const char *kind = path.data + strlen(THUMBNAIL_PREFIX), *end = path.data + path.size;
    const char *index = kind + 2, *after = index < end ? memchr(index, '/', end - index) : NULL;
    uint64_t number;
    if (!after || !str_to_unsigned((Str){index, after - index}, &number)) return true;
    Slot slot = {(*kind - '0') & 3, (uint32_t)number};
    Buffer current = {0};
    name_picture(system, slot, &current);
    if (str_equal(buffer_str(&current), path))
        *picture = profile_slot(system->profile, slot)->thumbnail;
    buffer_free(&current);
    return true;
}

QUERY(info, call->args[0], find_info(system, key))
QUERY(fault, call->args[0], find_fault(system, key))
QUERY(latest, VALUE_UNIT, find_latest(system))
QUERY(picture, call->args[0], find_picture(system, key))

static bool delete_slot(NativeCall *call) {
    profile_delete(((GameSystem *)call->context)->profile, slot_from_value(call->args[0]));
    return true;
}

static bool save(NativeCall *call) {
    const SystemDevices *devices = &((GameSystem *)call->context)->desc.devices;
    if (devices->save) devices->save(devices->context, slot_from_value(call->args[1]));
    /* It is far more work than a step of the budget stands for. */
    call->vm->fuel -= EVALUATION_BUDGET / 1000;
    return true;
}

static const char *const JAPANESE_REMARKS[] = {
    [LOAD_REPLAYED] = "セーブした文章がなくなったため、その前後の文章から再開します。",
    [LOAD_EARLIER] = "ストーリーが更新されたため、セーブした場面の手前から再開します。",
    [LOAD_OFFERED] = "ストーリーが更新されたため、セーブした場面からは再開できません。",
    [LOAD_REFUSED] = "データが壊れているか、このバージョンのゲームでは再開できない内容です。",
};

LoadResult system_load(GameSystem *system, Slot slot, bool accepts_earlier) {
    if (!system->session) return (LoadResult){LOAD_REFUSED, "The game has not started yet."};
    trace("load-begin");
    LoadResult result = session_load(system->session, slot, accepts_earlier);
    if (*result.message && locale_is_japanese(system->desc.runtime->locale))
        result.message = JAPANESE_REMARKS[result.status];
    if (!load_succeeded(result)) return result;
    system_show_step(system, session_story(system->session));
    system->requests.count = system->requests_taken;
    system_request(system, (Request){.kind = REQUEST_LOADED});
    const SystemDevices *devices = &system->desc.devices;
    if (*result.message && devices->notify)
        devices->notify(devices->context, system_make_text(system, str_from(result.message)));
    return result;
}

/* Loading runs the story's bytecode, so the builtin pauses and this is called meanwhile. */
static Value answer_load(void *context) {
    GameSystem *system = context;
    LoadResult result = system_load(system, system->slot_to_load, system->accepts_earlier);
    Heap *heap = &system->reactor.vm->heap;
    if (load_succeeded(result)) return HEAP_RECORD(heap, RESULT_OK, VALUE_UNIT);
    return HEAP_RECORD(heap, RESULT_ERR,
                       HEAP_RECORD(heap, 0, system_make_text(system, str_from(result.message)),
                                   value_from_int(result.status == LOAD_OFFERED)));
}

static bool pause_to_load(NativeCall *call, bool accepts_earlier) {
    GameSystem *system = call->context;
    system->slot_to_load = slot_from_value(call->args[0]);
    system->accepts_earlier = accepts_earlier;
    call->pauses = true;
    return true;
}

static bool load(NativeCall *call) {
    return pause_to_load(call, false);
}

static bool load_nearest(NativeCall *call) {
    return pause_to_load(call, true);
}

void system_bind_saves(GameSystem *system) {
    static const BuiltinBinding BINDINGS[] = {
        {BUILTIN_SAVES_INFO, info},      {BUILTIN_SAVES_FAULT, fault},
        {BUILTIN_SAVES_LATEST, latest},  {BUILTIN_SAVES_DELETE, delete_slot},
        {BUILTIN_SAVE_PICTURE, picture}, {BUILTIN_GAME_SAVE, save},
        {BUILTIN_NAV_LOAD, load},        {BUILTIN_NAV_LOAD_NEAREST, load_nearest},
    };
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
    system->reactor.answer_pause = answer_load;
    system->reactor.context = system;
}

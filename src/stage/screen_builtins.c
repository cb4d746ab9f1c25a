#include "stage/screen_builtins.h"

static ScreenPart part_of(Value key) {
    uint32_t property = MIN(value_tag(value_field(key, 1)), PROPERTY_COUNT - 1);
    return (ScreenPart){value_int(value_field(key, 0)),
                        property_key(property, (uint8_t)value_int(value_field(key, 2)))};
}

static bool is_screen(Value value) {
    return value_is(value, OBJECT_ANNOTATED) && value_count(value) == SCREEN_FIELD_COUNT &&
           value_is(screen_cues(value), OBJECT_RECORD) &&
           value_is(screen_despawned(value), OBJECT_RECORD);
}

/* The table of the screen that the first argument refers to. False after failing the call. */
static bool read_owners(NativeCall *call, ScreenPart part, Value *owners) {
    const Stage *stage = call->context;
    const Value *screen = reference_target(call->args[0]);
    if (screen && stage->on_read && value_is_some(value_field(*screen, SCREEN_TOUCHED)))
        stage->on_read(stage->watcher, *screen, part);
    *owners = screen ? screen_owners(*screen) : VALUE_NONE;
    return value_is(*owners, OBJECT_RECORD) ||
           vm_fail(call->vm, E4014, "the screen cannot be read");
}

/* The fields of that screen, made safe to change. NULL after failing the call. */
static Value *own_screen(NativeCall *call) {
    Value *slot = heap_reference_slot(&call->vm->heap, call->args[0]);
    if (slot && is_screen(*slot)) return heap_own(&call->vm->heap, slot)->items;
    vm_fail(call->vm, E4014, "the screen cannot be changed");
    return NULL;
}

static void touch(NativeCall *call, Value *screen, ScreenPart part) {
    Value *touched = &screen[SCREEN_TOUCHED];
    if (!value_is(*touched, OBJECT_RECORD)) return;
    heap_splice(&call->vm->heap, touched, value_count(*touched), 0,
                (Value[]){value_from_int(part.owner), value_from_int(part.key)}, 2);
}

static void move_owner(Heap *heap, Value *from, Value *to, Value owner) {
    OwnerId id = owner_id(owner);
    value_share(owner);
    if (value_is_some(owners_find(*from, id)))
        heap_splice(heap, from, owners_position(*from, id), 1, NULL, 0);
    heap_splice(heap, to, owners_position(*to, id), 0, &owner, 1);
}

/* Spawning a despawned entity brings it back as it was. */
static bool ensure_owner(NativeCall *call, Value *screen, OwnerId id) {
    const Stage *stage = call->context;
    Heap *heap = &call->vm->heap;
    Value owners = screen[SCREEN_OWNERS];
    if (id > BACKGROUND_ID &&
        value_count(owners) - owners_position(owners, BACKGROUND_ID + 1) >= ENTITY_LIMIT)
        return vm_fail(call->vm, E4014, "a screen would hold over %d entities", ENTITY_LIMIT);
    Value owner = owners_find(screen[SCREEN_DESPAWNED], id);
    if (!value_is_some(owner)) owner = owners_find(screen_owners(stage->empty), id);
    if (!value_is_some(owner)) owner = HEAP_RECORD(heap, 0, value_from_int(id));
    call->vm->fuel -= value_count(screen[SCREEN_OWNERS]) / 512;
    move_owner(heap, &screen[SCREEN_DESPAWNED], &screen[SCREEN_OWNERS], owner);
    return true;
}

/* A poisoned screen takes writes and stays poisoned: only reading it shows a render to depend on
 * it. */
static bool is_poisoned(const Value *screen) {
    return !value_is(screen[SCREEN_OWNERS], OBJECT_RECORD);
}

static bool empty(NativeCall *call) {
    call->result = ((const Stage *)call->context)->empty;
    return true;
}

static bool spawn(NativeCall *call) {
    const Value *current = reference_target(call->args[0]);
    OwnerId id = value_int(call->args[1]);
    bool is_present = current && value_is_some(owners_find(screen_owners(*current), id));
    if (is_present && !value_is_some(value_field(*current, SCREEN_TOUCHED))) return true;
    Value *screen = own_screen(call);
    if (screen) touch(call, screen, (ScreenPart){id, PRESENCE});
    return screen && (is_present || is_poisoned(screen) || ensure_owner(call, screen, id));
}

static bool despawn(NativeCall *call) {
    Value *screen = own_screen(call);
    if (!screen) return false;
    OwnerId id = MAX(value_int(value_field(call->args[1], 0)), 0);
    Value owner = owners_find(screen[SCREEN_OWNERS], id);
    touch(call, screen, (ScreenPart){id, PRESENCE});
    if (value_is_some(owner))
        move_owner(&call->vm->heap, &screen[SCREEN_OWNERS], &screen[SCREEN_DESPAWNED], owner);
    return true;
}

static bool contains(NativeCall *call) {
    Value owners;
    ScreenPart part = {value_int(value_field(call->args[1], 0)), PRESENCE};
    if (!read_owners(call, part, &owners)) return false;
    call->result = value_from_int(value_is_some(owners_find(owners, part.owner)));
    return true;
}

static bool entities(NativeCall *call) {
    const Stage *stage = call->context;
    Heap *heap = &call->vm->heap;
    Value owners;
    if (!read_owners(call, (ScreenPart){WHOLE_SCREEN, EVERY_ENTITY}, &owners)) return false;
    call->result = stage->nothing;
    call->vm->fuel -= value_count(owners) / 64;
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        if (owner_id(owner) == WHOLE_SCREEN ||
            owner_get(stage, owner, property_key(PROPERTY_PLANE, 0)) != call->args[1])
            continue;
        heap_splice(heap, &call->result, value_count(call->result), 0,
                    &(Value){HEAP_RECORD(heap, 0, value_field(owner, 0))}, 1);
    }
    return true;
}

static bool fetch(NativeCall *call, ScreenPart part, Value *value) {
    Value owners;
    if (!read_owners(call, part, &owners)) return false;
    Value owner = owners_find(owners, part.owner);
    if (!value_is_some(owner))
        owner = owners_find(screen_despawned(*reference_target(call->args[0])), part.owner);
    *value = value_share(owner_get(call->context, owner, part.key));
    return true;
}

static bool read_property(NativeCall *call) {
    Stage *stage = call->context;
    ScreenPart part = part_of(call->args[1]);
    if (!fetch(call, part, &call->result)) return false;
    if (!value_is_varying(call->result)) return true;
    stage->misread = part;
    return vm_fail(call->vm, W5004, "it reads a property that may vary");
}

static void set_property(const Stage *stage, Value *owner, PropertyKey key, Value value) {
    uint32_t count = owner_property_count(*owner);
    uint32_t at = 0;
    while (at < count && owner_key_at(*owner, at) < key) at++;
    bool is_set = at < count && owner_key_at(*owner, at) == key;
    bool is_default = value_equal(value, stage->defaults[key_property(key)]);
    heap_splice(&stage->vm->heap, owner, 1 + 2 * at, is_set ? 2 : 0,
                (Value[]){value_from_int(key), value_share(value)}, is_default ? 0 : 2);
}

static bool store(NativeCall *call, Value *screen, ScreenPart part, Value value) {
    const Stage *stage = call->context;
    Property property = key_property(part.key);
    bool is_fraction =
        (property == PROPERTY_OPACITY || property == PROPERTY_VOLUME) && !value_is_varying(value);
    if (is_fraction && (number_compare(value, stage->defaults[PROPERTY_OPACITY]) < 0 ||
                        number_compare(value, stage->defaults[PROPERTY_VOLUME]) > 0)) {
        return vm_fail(call->vm, E4012, "%s must be from 0 to 1, not %g",
                       property == PROPERTY_OPACITY ? "an opacity" : "a volume",
                       number_to_double(value));
    }
    if (is_poisoned(screen)) return true;
    touch(call, screen, part);
    /* A handle taken before a despawn still changes the entity, without bringing it back. */
    Value *list =
        &screen[value_is_some(owners_find(screen[SCREEN_DESPAWNED], part.owner)) ? SCREEN_DESPAWNED
                                                                                 : SCREEN_OWNERS];
    if (!value_is_some(owners_find(*list, part.owner)) && !ensure_owner(call, screen, part.owner))
        return false;
    uint32_t at = owners_position(*list, part.owner);
    if (!value_is(value_field(*list, at), OBJECT_RECORD) || !value_count(value_field(*list, at)))
        return vm_fail(call->vm, E4014, "the screen cannot be changed");
    set_property(stage, &heap_own(&call->vm->heap, list)->items[at], part.key, value);
    return true;
}

Value screen_with_part(Stage *stage, Value screen, ScreenPart part, Value value) {
    NativeCall call = {.vm = stage->vm, .context = stage};
    value_share(screen);
    Value *fields = heap_own(&stage->vm->heap, &screen)->items;
    if (part.key != PRESENCE)
        store(&call, fields, part, value);
    else if (value && !value_is_some(owners_find(fields[SCREEN_OWNERS], part.owner)))
        ensure_owner(&call, fields, part.owner);
    return screen;
}

static bool write_property(NativeCall *call) {
    Value *screen = own_screen(call);
    return screen && store(call, screen, part_of(call->args[1]), call->args[2]);
}

static bool may_vary(NativeCall *call) {
    Stage *stage = call->context;
    if (!stage->is_checking) return true;
    Value *screen = own_screen(call);
    if (screen && is_poisoned(screen)) return true;
    ScreenPart part = part_of(call->args[1]);
    Value value;
    return screen && fetch(call, part, &value) &&
           store(call, screen, part, varying_wrap(stage, value));
}

/* The cursor and the horizon are lower bounds, kept to catch overflow. Only the player knows when
 * marks are reached and how long sounds last. */
static bool add_cue(NativeCall *call, Value *screen, Value cue, Value length) {
    int64_t end = (uint32_t)value_int(screen[SCREEN_CURSOR]) +
                  (int64_t)(uint32_t)value_int(value_field(length, 0));
    if (end > UINT32_MAX)
        return vm_fail(call->vm, E4013, "the step's timeline is over 4,294,967,295 ms long");
    if (value_count(screen[SCREEN_CUES]) >= CUE_LIMIT)
        return vm_fail(call->vm, E4003, "a step schedules over %d animations", CUE_LIMIT);
    screen[SCREEN_HORIZON] = value_from_int(MAX(end, value_int(screen[SCREEN_HORIZON])));
    switch (value_tag(cue)) {
    case CUE_WAIT: screen[SCREEN_CURSOR] = value_from_int(end); break;
    case CUE_BARRIER: screen[SCREEN_CURSOR] = screen[SCREEN_HORIZON]; break;
    case CUE_AT_MARK:
    case CUE_AT_ENTRY:
        screen[SCREEN_CURSOR] = 0;
        screen[SCREEN_ON_MARK] = value_from_int(value_tag(cue) == CUE_AT_MARK);
        break;
    case CUE_BEGIN_TEXT:
        if (screen[SCREEN_ON_MARK])
            return vm_fail(call->vm, E4011,
                           "`begin_text` follows `at_mark`, so the text would wait for itself; "
                           "call `at_entry` first");
        break;
    default: break;
    }
    heap_splice(&call->vm->heap, &screen[SCREEN_CUES], value_count(screen[SCREEN_CUES]), 0, &cue,
                1);
    return true;
}

static bool animate(NativeCall *call) {
    Value *screen = own_screen(call);
    ScreenPart part = part_of(call->args[1]);
    if (!screen || !store(call, screen, part, call->args[2])) return false;
    Value cue = HEAP_RECORD(&call->vm->heap, CUE_CHANGE, value_from_int(part.owner),
                            value_from_int(part.key), call->args[2], call->args[3]);
    return add_cue(call, screen, cue, call->args[4]);
}

static bool schedule(NativeCall *call) {
    Value *screen = own_screen(call);
    return screen && add_cue(call, screen, call->args[1], call->args[2]);
}

static bool bind(NativeCall *call) {
    call->result =
        HEAP_RECORD(&call->vm->heap, 0, value_share(call->args[0]), value_share(call->args[1]));
    return true;
}

void screen_register_builtins(Stage *stage) {
    static const Native natives[] = {
        {"screen::Screen::empty", 0, empty, NULL},
        {"screen::Screen::despawn", 2, despawn, NULL},
        {"screen::Screen::contains", 2, contains, NULL},
        {"screen::Screen::entities", 2, entities, NULL},
        {"screen::core::spawn", 2, spawn, NULL},
        {"screen::core::read", 2, read_property, NULL},
        {"screen::core::write", 3, write_property, NULL},
        {"screen::core::animate", 5, animate, NULL},
        {"screen::core::may_vary", 2, may_vary, NULL},
        {"screen::core::schedule", 3, schedule, NULL},
        {"screen::shader::bind", 2, bind, NULL},
    };
    vm_register(stage->vm, natives, COUNT_OF(natives), stage);
}

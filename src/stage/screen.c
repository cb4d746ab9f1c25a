#include "stage/screen.h"

#include "field/view.h"
#include "stage/screen_builtins.h"
#include "stage/screen_sprite.h"

uint32_t owners_position(Value owners, OwnerId id) {
    uint32_t low = 0;
    for (uint32_t high = value_count(owners); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (owner_id(value_field(owners, middle)) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Value owners_find(Value owners, OwnerId id) {
    Value owner = value_field(owners, owners_position(owners, id));
    return value_count(owner) && owner_id(owner) == id ? owner : VALUE_NONE;
}

Value owner_get(const Stage *stage, Value owner, PropertyKey key) {
    for (uint32_t i = 0; i < owner_property_count(owner); i++) {
        if (owner_key_at(owner, i) == key) return owner_value_at(owner, i);
    }
    return key_property(key) < PROPERTY_COUNT ? stage->defaults[key_property(key)] : VALUE_NONE;
}

Value screen_get(const Stage *stage, Value screen, Property property) {
    return owner_get(stage, owners_find(screen_owners(screen), WHOLE_SCREEN),
                     property_key(property, 0));
}

bool screen_breaks_page(const Stage *stage, Value before, Value screen) {
    Value cues = screen_cues(screen);
    for (uint32_t i = 0; i < value_count(cues); i++) {
        if (value_tag(value_field(cues, i)) == CUE_PAGE_BREAK) return true;
    }
    return screen_get(stage, before, PROPERTY_TEXT_MODE) !=
           screen_get(stage, screen, PROPERTY_TEXT_MODE);
}

static Value screen_with_owners(Stage *stage, Value owners) {
    Value fields[SCREEN_FIELD_COUNT] = {value_share(owners), stage->nothing, stage->nothing};
    return heap_object(&stage->vm->heap, OBJECT_ANNOTATED, 0, fields, SCREEN_FIELD_COUNT);
}

static void set_field_defaults(Value *defaults, Heap *heap) {
    const double numbers[] = {
        FIRST_CAMERA.yaw,        FIRST_CAMERA.pitch,        FIRST_CAMERA.view,
        FIRST_LIGHT.sun_heading, FIRST_LIGHT.sun_elevation, FIRST_CAMERA.distance,
        FIRST_LIGHT.fog};
    for (Property each = PROPERTY_FIELD_YAW; each <= PROPERTY_FOG; each++) {
        decimal_create(heap, lround(numbers[each - PROPERTY_FIELD_YAW]), 0, &defaults[each]);
        if (property_is_angle(each)) defaults[each] = HEAP_RECORD(heap, 0, defaults[each]);
    }
    for (Tint tint = 0; tint < TINT_COUNT; tint++) {
        Value color[4];
        for (int i = 0; i < 4; i++)
            color[i] = value_from_int(lroundf(FIRST_LIGHT.tints[tint][i] * 255));
        defaults[PROPERTY_SUNLIGHT + tint] = heap_record(heap, 0, color, 4);
    }
}

void stage_init(Stage *stage, Vm *vm) {
    Heap *heap = &vm->heap;
    Value zero = 0;
    Value one = 0;
    decimal_create(heap, 0, 0, &zero);
    decimal_create(heap, 1, 0, &one);
    *stage = (Stage){.vm = vm, .nothing = heap_freeze(heap, heap_record(heap, 0, NULL, 0))};
    /* The others default to the value zero: `None`, `Shown`, no content, no flip. */
    Value *defaults = stage->defaults;
    defaults[PROPERTY_PLANE] = value_from_int(PLANE_STAGE);
    defaults[PROPERTY_ANCHOR] = HEAP_RECORD(heap, 0, zero, zero);
    defaults[PROPERTY_POSITION] = defaults[PROPERTY_CAMERA_OFFSET] = HEAP_RECORD(heap, 0, 0, 0);
    defaults[PROPERTY_SCALE] = defaults[PROPERTY_CAMERA_ZOOM] = defaults[PROPERTY_VOLUME] = one;
    defaults[PROPERTY_ROTATION] = defaults[PROPERTY_CAMERA_ROTATION] = HEAP_RECORD(heap, 0, zero);
    defaults[PROPERTY_STRETCH] = HEAP_RECORD(heap, 0, one, one);
    defaults[PROPERTY_OPACITY] = zero;
    defaults[PROPERTY_FILL] = HEAP_RECORD(heap, 0, 0, 0, 0, 0);
    set_field_defaults(defaults, heap);
    for (int i = 0; i < PROPERTY_COUNT; i++) heap_freeze(heap, defaults[i]);

    Value background = HEAP_RECORD(
        heap, 0, value_from_int(BACKGROUND_ID), value_from_int(property_key(PROPERTY_PLANE, 0)),
        value_from_int(PLANE_BACKGROUND), value_from_int(property_key(PROPERTY_OPACITY, 0)), one);
    Value whole = HEAP_RECORD(heap, 0, value_from_int(WHOLE_SCREEN));
    stage->empty =
        heap_freeze(heap, screen_with_owners(stage, HEAP_RECORD(heap, 0, whole, background)));
    stage->poisoned =
        heap_freeze(heap, screen_with_owners(stage, heap_bytes(heap, OBJECT_POISON, (Str){0})));
    screen_register_builtins(stage);
    sprites_init(stage);
}

void stage_destroy(Stage *stage) {
    LIST_FREE(stage->variations);
    sprites_destroy(stage);
}

bool screen_enter_step(Stage *stage, Value before, Value render, Value *after) {
    bool is_reset =
        screen_cues(before) == stage->nothing && screen_despawned(before) == stage->nothing;
    *after = is_reset ? before : screen_with_owners(stage, screen_owners(before));
    if (!value_is_some(render)) return true;
    /* Comparing the whole screen would read what may vary. */
    bool is_guarded = stage->variations.count && screen_has_varying(before);
    if (is_guarded) {
        *after = screen_with_owners(stage, screen_owners(before));
        value_object(*after)->tag = TAG_UNCOMPARABLE;
    }
    if (!vm_call(stage->vm, value_field(render, 0), after, 1, after)) return false;
    if (is_guarded) *after = screen_with_owners(stage, screen_owners(*after));
    return true;
}

bool render_is_keyframe(Stage *stage, Value render) {
    Value result;
    return vm_call(stage->vm, render, &stage->poisoned, 1, &result) &&
           !value_is(screen_owners(result), OBJECT_POISON);
}

Value screen_part_value(const Stage *stage, Value screen, ScreenPart part) {
    Value owner = owners_find(screen_owners(screen), part.owner);
    return part.key == PRESENCE ? value_from_int(value_is_some(owner))
                                : owner_get(stage, owner, part.key);
}

Value screen_watched(Stage *stage, Value screen) {
    Object *watched = value_object(screen_with_owners(stage, screen_owners(screen)));
    watched->tag = TAG_UNCOMPARABLE;
    watched->items[SCREEN_TOUCHED] = stage->nothing;
    return value_from_object(watched);
}

bool screen_has_touched(Value screen, ScreenPart part) {
    Value touched = value_field(screen, SCREEN_TOUCHED);
    for (uint32_t i = 0; i < value_count(touched); i += 2) {
        if (value_int(value_field(touched, i)) == part.owner &&
            value_int(value_field(touched, i + 1)) == part.key)
            return true;
    }
    return false;
}

/* Properties that may vary, and which calls of `may_vary` have turned out to be needed. */
#include "stage/screen.h"

/* No property is of an enum with this many variants. */
enum { TAG_VARYING = 0xFFFF };
enum { VARYING_VARIATION, VARYING_VALUE };

bool value_is_varying(Value value) {
    return value_is(value, OBJECT_RECORD) && value_tag(value) == TAG_VARYING;
}

Span screen_running_call(const Vm *vm) {
    Span span = {0};
    LIST_EACH (frame, vm->caller->frames) {
        if (!frame->function->is_std) span = frame_span(frame);
    }
    return span;
}

Value varying_wrap(Stage *stage, Value value) {
    Span span = screen_running_call(stage->vm);
    uint32_t index = 0;
    while (index < stage->variations.count && stage->variations.items[index].span.end != span.end)
        index++;
    if (index == stage->variations.count)
        LIST_PUSH(stage->variations, (Variation){.span = span, .group = index});
    /* An earlier call still holds, so this one adds nothing. */
    if (value_is_varying(value)) return value;
    return HEAP_RECORD(&stage->vm->heap, TAG_VARYING, value_from_int(index), value_share(value));
}

typedef struct {
    uint32_t owner, property;
    ScreenPart part;
    Value value;
} Cursor;

/* Steps through the wrapped properties of a screen, from a zeroed cursor. */
static bool next_varying(Value screen, Cursor *at) {
    Value owners = screen_owners(screen);
    for (; at->owner < value_count(owners); at->owner++, at->property = 0) {
        Value owner = value_field(owners, at->owner);
        while (at->property < owner_property_count(owner)) {
            at->part = (ScreenPart){owner_id(owner), owner_key_at(owner, at->property)};
            at->value = owner_value_at(owner, at->property++);
            if (value_is_varying(at->value)) return true;
        }
    }
    return false;
}

bool screen_has_varying(Value screen) {
    return next_varying(screen, &(Cursor){0});
}

Value screen_blur_varying(Stage *stage, Value screen) {
    Value blurred = screen;
    for (Cursor at = {0}; next_varying(screen, &at);)
        blurred = screen_with_part(stage, blurred, at.part,
                                   HEAP_RECORD(&stage->vm->heap, TAG_VARYING, 0, 0));
    return blurred;
}

static Variation *group_root(Stage *stage, uint32_t index) {
    while (stage->variations.items[index].group != index)
        index = stage->variations.items[index].group;
    return &stage->variations.items[index];
}

static Variation *group_of(Stage *stage, Value varying) {
    return group_root(stage, (uint32_t)value_int(value_field(varying, VARYING_VARIATION)));
}

static void weigh_against(Stage *stage, Value screen, Value other) {
    for (Cursor at = {0}; next_varying(screen, &at);) {
        Value rival = screen_part_value(stage, other, at.part);
        Variation *group = group_of(stage, at.value);
        group->is_needed |=
            !value_is_varying(rival) ||
            !value_equal(value_field(at.value, VARYING_VALUE), value_field(rival, VARYING_VALUE));
        if (!value_is_varying(rival)) continue;
        /* Without either call, the other way alone would vary, and that is W5004. */
        Variation *joined = group_of(stage, rival);
        joined->is_needed |= group->is_needed;
        group->group = joined->group;
    }
}

void screens_weigh_varying(Stage *stage, Value a, Value b) {
    weigh_against(stage, a, b);
    weigh_against(stage, b, a);
}

bool variation_is_needed(Stage *stage, uint32_t index) {
    return group_root(stage, index)->is_needed;
}

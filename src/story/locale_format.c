#include "story/locale_format.h"

void text_parts_find(TextParts *parts, Value text) {
    if (!value_is(text, OBJECT_RECORD)) return;
    if (value_tag(text) == TEXT_HOLE) {
        LIST_PUSH(parts->holes, text);
        return;
    }
    if (value_tag(text) == TEXT_EFFECT) LIST_PUSH(parts->effects, text);
    uint32_t count = value_tag(text) == TEXT_CONCAT ? value_count(text) : 1;
    for (uint32_t i = 0; i < count; i++) text_parts_find(parts, value_field(text, i));
}

void text_parts_free(TextParts *parts) {
    LIST_FREE(parts->holes);
    LIST_FREE(parts->effects);
}

Value piece_effect(Heap *heap, PieceKind kind, uint32_t number) {
    /* Each sets one field to the variant with this index. */
    static const struct {
        EffectField field;
        int variant;
    } SETTINGS[PIECE_KIND_COUNT] = {
        [PIECE_BOLD] = {EFFECT_WEIGHT, 1},       [PIECE_ITALIC] = {EFFECT_ITALIC, 1},
        [PIECE_EMPHASIS] = {EFFECT_EMPHASIS, 0}, [PIECE_DOTS] = {EFFECT_EMPHASIS, 1},
        [PIECE_WAIT] = {EFFECT_PAUSE, 0},        [PIECE_CLICK] = {EFFECT_PAUSE, 1},
    };
    Value fields[EFFECT_MARK + 1] = {VALUE_NONE};
    Value setting = kind == PIECE_WAIT
                        ? HEAP_RECORD(heap, 0, HEAP_RECORD(heap, 0, value_from_int(number)))
                        : value_from_int(SETTINGS[kind].variant);
    fields[SETTINGS[kind].field] = heap_some(heap, setting);
    return heap_record(heap, 0, fields, COUNT_OF(fields));
}

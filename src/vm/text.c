#include "vm/text.h"

static void walk(Value text, const TextVisitor *visitor, int depth, size_t *size) {
    *size += depth > TEXT_DEPTH_LIMIT ? TEXT_SIZE_LIMIT + 1 : 1;
    if (*size > TEXT_SIZE_LIMIT) return;
    if (!value_is(text, OBJECT_RECORD)) {
        Buffer digits = {0};
        if (!value_is(text, OBJECT_STRING)) number_format(text, &digits);
        Str words = digits.size ? buffer_str(&digits) : value_str(text);
        *size += words.size;
        if (visitor->words) visitor->words(visitor->context, words);
        buffer_free(&digits);
        return;
    }
    if (visitor->enter) visitor->enter(visitor->context, text);
    uint32_t count = value_tag(text) == TEXT_CONCAT ? value_count(text) : 1;
    for (uint32_t i = 0; i < count && *size <= TEXT_SIZE_LIMIT; i++)
        walk(value_field(text, i), visitor, depth + 1, size);
    if (visitor->leave) visitor->leave(visitor->context, text);
}

size_t text_walk(Value text, const TextVisitor *visitor) {
    size_t size = 0;
    walk(text, visitor, 0, &size);
    return size;
}

static void add_words(void *out, Str words) {
    buffer_add(out, words);
}

void text_flatten(Value text, Buffer *out) {
    text_walk(text, &(TextVisitor){.words = add_words, .context = out});
}

int text_effect_mark(Value effect) {
    Value mark = value_count(effect) == EFFECT_MARK + 1 ? value_field(effect, EFFECT_MARK) : 0;
    bool is_set = value_tag(mark) == TAG_SOME && value_count(mark) == 1;
    return is_set ? (uint8_t)value_int(value_field(value_field(mark, 0), 0)) : -1;
}

typedef struct {
    bool seen[UINT8_MAX + 1];
    int repeated;
} Marks;

static void note_mark(void *context, Value node) {
    Marks *marks = context;
    int number = value_tag(node) == TEXT_EFFECT ? text_effect_mark(value_field(node, 1)) : -1;
    if (number < 0) return;
    if (marks->seen[number]) marks->repeated = number;
    marks->seen[number] = true;
}

static bool finish_text(NativeCall *call, Value text) {
    Marks marks = {.repeated = -1};
    size_t size = text_walk(text, &(TextVisitor){.enter = note_mark, .context = &marks});
    call->vm->fuel -= (int64_t)size / 64;
    call->vm->text_made += size;
    call->result = text;
    if (size > TEXT_SIZE_LIMIT)
        return vm_fail(call->vm, E4014, "a text would be over %d KiB long or %d levels deep",
                       TEXT_SIZE_LIMIT >> 10, TEXT_DEPTH_LIMIT);
    return marks.repeated < 0 ||
           vm_fail(call->vm, E4010, "this text has `mark(%d)` twice", marks.repeated);
}

static bool make_pair(NativeCall *call, TextNode node) {
    return finish_text(call, heap_record(&call->vm->heap, node, call->args, 2));
}

static bool ruby(NativeCall *call) {
    return make_pair(call, TEXT_RUBY);
}

static bool mono_ruby(NativeCall *call) {
    return make_pair(call, TEXT_MONO_RUBY);
}

static bool effect(NativeCall *call) {
    return make_pair(call, TEXT_EFFECT);
}

static bool is_node(Value text, TextNode node) {
    return value_is(text, OBJECT_RECORD) && value_tag(text) == node;
}

static bool is_deeper_than(Value text, int depth) {
    if (!value_is(text, OBJECT_RECORD)) return false;
    if (depth == 0) return true;
    uint32_t count = value_tag(text) == TEXT_CONCAT ? value_count(text) : 1;
    for (uint32_t i = 0; i < count; i++) {
        if (is_deeper_than(value_field(text, i), depth - 1)) return true;
    }
    return false;
}

/* A hole stays whole, because what it holds has a translation of its own. Only a deep one is opened
 * up, so that a text built in a loop does not gain a level with each lap. */
static void add_piece(Heap *heap, Value *concat, Value piece) {
    Value inner = is_node(piece, TEXT_HOLE) ? value_field(piece, 0) : piece;
    if (is_node(inner, TEXT_CONCAT) && (inner == piece || is_deeper_than(inner, TEXT_SPLICE_DEPTH)))
        heap_splice(heap, concat, value_count(*concat), 0, value_object(inner)->items,
                    value_count(inner));
    else
        heap_splice(heap, concat, value_count(*concat), 0, &piece, 1);
}

static bool concat(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    Value text = heap_record(heap, TEXT_CONCAT, NULL, 0);
    for (uint32_t i = 0; i < value_count(call->args[0]) && value_count(text) <= TEXT_SIZE_LIMIT;
         i++) {
        add_piece(heap, &text, value_field(call->args[0], i));
    }
    return finish_text(call, text);
}

static bool to_text(NativeCall *call) {
    Value value = call->args[0];
    return finish_text(call, is_node(value, TEXT_HOLE)
                                 ? value
                                 : heap_record(&call->vm->heap, TEXT_HOLE, &value, 1));
}

void text_register_builtins(Vm *vm) {
    static const Native natives[] = {
        {"narrative::text::ruby", 2, ruby, NULL},
        {"narrative::text::mono_ruby", 2, mono_ruby, NULL},
        {"narrative::text::effect", 2, effect, NULL},
        {"narrative::text::to_text", 1, to_text, NULL},
        {"narrative::text::concat", 1, concat, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
}

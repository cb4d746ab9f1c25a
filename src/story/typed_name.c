#include "story/typed_name.h"

/* A name is a hole of its default and its key. A question is a hole of no words, unit and a name.
 */
enum { NAME_FIELDS = 2, QUESTION_FIELDS = 3 };

static bool is_hole_of(Value node, uint32_t fields) {
    return value_is(node, OBJECT_RECORD) && value_tag(node) == TEXT_HOLE &&
           value_count(node) == fields;
}

bool typed_name_unpack(Value node, TypedName *name) {
    if (!is_hole_of(node, NAME_FIELDS)) return false;
    *name = (TypedName){value_str(value_field(node, 1)), value_field(node, 0)};
    return true;
}

static void note_question(void *context, Value node) {
    Value *asked = context;
    if (!*asked && is_hole_of(node, QUESTION_FIELDS)) *asked = value_field(node, 2);
}

bool text_asks_name(Value text, TypedName *name) {
    Value asked = 0;
    text_walk(text, &(TextVisitor){.enter = note_question, .context = &asked});
    return typed_name_unpack(asked, name);
}

static bool typed_name(NativeCall *call) {
    if (!value_is(call->args[0], OBJECT_STRING) || !value_str(call->args[0]).size)
        return vm_fail(call->vm, E4014, "the key of a typed name must be plain words");
    call->result = heap_record(&call->vm->heap, TEXT_HOLE, (Value[]){call->args[1], call->args[0]},
                               NAME_FIELDS);
    return true;
}

static bool ask_name(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    if (!is_hole_of(call->args[0], NAME_FIELDS))
        return vm_fail(call->vm, E4014, "`ask_name` takes a text that `typed_name` made");
    Value fields[] = {heap_bytes(heap, OBJECT_STRING, str_from("")), VALUE_UNIT, call->args[0]};
    call->result = heap_record(heap, TEXT_HOLE, fields, QUESTION_FIELDS);
    return true;
}

void typed_name_register_builtins(Vm *vm) {
    static const Native natives[] = {
        {"story::typed_name", 2, typed_name, NULL},
        {"story::ask_name", 1, ask_name, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
}

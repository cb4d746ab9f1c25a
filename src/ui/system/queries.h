/* Private: what the files of builtins share. */
#pragma once

#include "ui/system/system.h"

/* Defines the builtin `name` and its source. `which` gives the key, from `call`, and `answer` is
 * worked out from `system` and that `key`. */
#define QUERY(name, which, answer)                                                                 \
    static Value name##_source(void *context, Value key) {                                         \
        GameSystem *system = context;                                                              \
        (void)key;                                                                                 \
        return answer;                                                                             \
    }                                                                                              \
    static bool name(NativeCall *call) {                                                           \
        GameSystem *system = call->context;                                                        \
        call->result = reactor_read(&system->reactor, name##_source, system, which);               \
        return true;                                                                               \
    }

/* Makes the list a record, and frees it. */
static inline Value finish_list(Heap *heap, ValueList *list) {
    Value record = heap_record(heap, 0, list->items, list->count);
    LIST_FREE(*list);
    return record;
}

/* Underscores become spaces, and the first letter a capital. An identifier, whether `SHOW_HINTS` or
 * `ShowHints`, gives "Show hints". */
Str title_of(Arena *arena, Str name, bool is_identifier);
Value system_make_title(const GameSystem *system, Str name, bool is_identifier);

/* Private: how a reactive builtin is written. */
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

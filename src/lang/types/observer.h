/* What an editor is told of each name as it is resolved. A name can be told more than once. */
#pragma once

#include "lang/types/lower.h"

typedef struct Observer Observer;

struct Observer {
    /* `parent` is what the segments before this one name. */
    void (*segment)(Observer *self, const Env *env, const Path *path, Name name, Resolution parent,
                    Resolution found);
    /* Bound or used. Its type is final once its body is checked. */
    void (*local)(Observer *self, Name name, const struct Local *local);
    /* `owner` is NULL if the type has no named fields. */
    void (*field)(Observer *self, const Env *env, Name name, Type *type, const Def *owner);
    /* `method` is NULL if there is none. */
    void (*method)(Observer *self, const Env *env, Name name, Type *type, const Def *method);
};

#define OBSERVE(types, event, ...)                                                                 \
    (UNLIKELY((types)->observer) ? (types)->observer->event((types)->observer, __VA_ARGS__)        \
                                 : (void)0)

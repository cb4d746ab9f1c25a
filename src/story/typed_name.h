/* Names that the player types. In a `Text` each is a hole that holds its default and also a key, so
 * whatever does not know about them shows the default. */
#pragma once

#include "vm/text.h"

/* In characters. Text fit takes a name to be this long. */
enum { TYPED_NAME_LIMIT = 12 };

typedef struct {
    Str key;
    Value initial; /* A Text. */
} TypedName;

/* Whether this very node stands for a name. */
bool typed_name_unpack(Value node, TypedName *name);
/* Whether a text asks for a name anywhere within it, and the first that it asks for. */
bool text_asks_name(Value text, TypedName *name);
void typed_name_register_builtins(Vm *vm);

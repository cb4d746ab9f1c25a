/* Portable values under the paths of their statics: story variables, settings and meta fields. */
#pragma once

#include "story/portable.h"

typedef struct {
    Str name, bytes;
    bool is_expected; /* Today's program has a static of that very path. */
} NamedValue;

/* Zeroed, it is empty. */
typedef struct {
    LIST(NamedValue) list;
    Map by_name, by_last_segment;
    Map newcomers; /* How many of today's statics that it lacks have each last segment. */
} NamedValues;

/* Appends a name and a value, or nothing if the value cannot be stored. */
void named_value_write(Runtime *runtime, const char *name, const Shape *shape, Value value,
                       Buffer *scratch, Buffer *out);

/* They borrow from the bytes. False if those are malformed. */
bool named_values_read(NamedValues *values, Str bytes);
void named_values_free(NamedValues *values);
/* Call it for each of today's statics before finding any. */
void named_values_expect(NamedValues *values, Str name);
/* By its path or, if it is plainly one that has moved to another module, by its own name. */
NamedValue *named_values_find(NamedValues *values, Str name);

/* TOML as a stream of entries: the C face of toml++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* toml++ recurses on each part of a dotted key, so a file must be small to be safe. */
enum { TOML_SIZE_LIMIT = 16 << 10 };

typedef enum {
    TOML_MALFORMED,
    TOML_TABLE,
    TOML_STRING,
    TOML_INTEGER,
    TOML_BOOL,
    TOML_ARRAY,
    TOML_OTHER
} TomlKind;

/* The strings last only for the call. */
typedef struct {
    TomlKind kind;
    const char *table; /* "" at the top. */
    const char *key;
    bool is_element;  /* Of the array that came before it. */
    const char *text; /* A string, or what is malformed. */
    int64_t number;   /* An integer, a bool, or the length of an array or a string. */
    uint32_t line, column, key_line, key_column;
} TomlEntry;

typedef void TomlVisitor(void *context, const TomlEntry *entry);

/* Visits the top level, the keys of its tables, and the elements of their arrays. */
void toml_visit(const char *text, size_t size, TomlVisitor *visit, void *context);

#ifdef __cplusplus
}
#endif

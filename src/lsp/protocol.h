/* The Language Server Protocol's framing, addresses and positions. A position counts lines from 0,
 * and UTF-16 code units within the line. */
#pragma once

#include <jansson.h>

#include "base/source.h"

/* The input that has yet to be understood. */
typedef struct {
    Buffer bytes;
    size_t taken;
} Inbox;

/* False if no whole message has come yet. Otherwise `message` is NULL if it is malformed. */
bool inbox_take(Inbox *inbox, json_t **message);
/* Writes it to stdout, and releases it. */
void send_message(json_t *message);
void send_notification(const char *method, json_t *params);
void show_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Bytes that are not UTF-8 are replaced. */
json_t *json_text(Str text);
/* Frees the buffer. */
json_t *json_markdown(Buffer *text);

/* With links resolved, if the file or its folder exists. */
const char *canonical_path(Arena *arena, const char *path);
/* NULL unless it is the address of a local file. */
const char *path_of_uri(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);

size_t utf16_length(Str text);
/* Of the nearest character boundary within the text. False if it is not a position. */
bool offset_of_position(Str text, const json_t *position, size_t *offset);
json_t *json_range(json_int_t line, json_int_t column, json_int_t end_line, json_int_t end_column);
/* Of the span's origin. */
json_t *range_of_span(Sources *sources, Span span);
json_t *range_in_text(Str text, size_t start, size_t end);
/* The line of a range's "start" or "end". */
json_int_t range_line(const json_t *range, const char *end);
/* Takes the range. */
json_t *json_edit(json_t *range, Str text);

/* `old` from `start` to `end`, replaced by `text`, gives `new`. It never splits a character. */
typedef struct {
    size_t start, end;
    Str text;
} Splice;

Splice splice_between(Str old, Str new);
size_t count_lines(Str text);

#include "lsp/protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <unicode/utf8.h>

#include "base/file.h"

/* The largest source, with room for its escapes. */
enum { MESSAGE_SIZE_LIMIT = 4 * SOURCE_SIZE_LIMIT, HEADER_SIZE_LIMIT = 4096 };

/* Letter case is ignored. NULL if it is not there. */
static const char *find(Str text, const char *lower) {
    size_t size = strlen(lower);
    for (size_t start = 0; start + size <= text.size; start++) {
        size_t i = 0;
        while (i < size && tolower((uint8_t)text.data[start + i]) == lower[i]) i++;
        if (i == size) return text.data + start;
    }
    return NULL;
}

/* 0x800 for the escape of a leading surrogate, 0xC00 for a trailing one's, and otherwise 0. */
static long surrogate_at(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return 0;
    long unit = strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
    return (unit & 0xF800) == 0xD800 ? unit & 0xC00 : 0;
}

/* An editor can hold half an emoji. Refusing the message would lose track of the document. */
static void replace_lone_surrogates(char *at, const char *end) {
    while (at < end && (at = memchr(at, '\\', (size_t)(end - at))) != NULL) {
        long half = surrogate_at(at, end);
        bool is_pair = half == 0x800 && surrogate_at(at + 6, end) == 0xC00;
        for (int i = 0; half && !is_pair && i < 4; i++) at[2 + i] = "FFFD"[i];
        at += MIN(is_pair ? 12 : 2, end - at);
    }
}

/* Whatever comes before a length is skipped, which finds the way back after a broken message. */
bool inbox_take(Inbox *inbox, json_t **message) {
    static const char field[] = "content-length:";
    *message = NULL;
    Str rest = buffer_str(&inbox->bytes);
    rest = (Str){rest.data + inbox->taken, rest.size - inbox->taken};
    const char *end = rest.data + rest.size;
    const char *header = find(rest, field);
    if (header) {
        Str headers = {header, MIN((size_t)(end - header), HEADER_SIZE_LIMIT)};
        const char *blank = find(headers, "\r\n\r\n");
        char *after;
        unsigned long long size = strtoull(header + strlen(field), &after, 10);
        if (blank ? size > MESSAGE_SIZE_LIMIT || !isdigit((uint8_t)after[-1])
                  : headers.size == HEADER_SIZE_LIMIT) {
            inbox->taken = (size_t)(header - inbox->bytes.data) + strlen(field);
            return true;
        }
        if (blank && size <= (size_t)(end - blank) - 4) {
            char *body = inbox->bytes.data + (blank + 4 - inbox->bytes.data);
            replace_lone_surrogates(body, body + size);
            *message = json_loadb(body, size, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
            inbox->taken = (size_t)(body - inbox->bytes.data) + size;
            return true;
        }
    }
    const char *kept = header ? header : end - MIN(rest.size, strlen(field));
    if (inbox->bytes.size && kept > inbox->bytes.data)
        memmove(inbox->bytes.data, kept, (size_t)(end - kept));
    buffer_truncate(&inbox->bytes, (size_t)(end - kept));
    inbox->taken = 0;
    return false;
}

void send_message(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text) printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

void send_notification(const char *method, json_t *params) {
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

void show_error(const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    Str text = str_from(str_vformat(&arena, format, arguments));
    va_end(arguments);
    send_notification("window/showMessage",
                      json_pack("{si so}", "type", 1, "message", json_text(text)));
    arena_destroy(&arena);
}

json_t *json_text(Str text) {
    json_t *string = json_stringn(text.size ? text.data : "", text.size);
    if (string) return string;
    Buffer valid = {0};
    for (int32_t at = 0; at < (int32_t)text.size;) {
        UChar32 c;
        U8_NEXT_OR_FFFD((const uint8_t *)text.data, at, (int32_t)text.size, c);
        buffer_add_code_point(&valid, (uint32_t)c);
    }
    string = json_stringn(valid.data, valid.size);
    buffer_free(&valid);
    return string;
}

json_t *json_markdown(Buffer *text) {
    json_t *content =
        json_pack("{ss so}", "kind", "markdown", "value", json_text(buffer_str(text)));
    buffer_free(text);
    return content;
}

const char *canonical_path(Arena *arena, const char *path) {
    const char *real = file_real_path(arena, path);
    if (real) return real;
    real = file_real_path(arena, path_parent(arena, path));
    return real ? path_join(arena, real, path_name(path)) : path;
}

const char *path_of_uri(Arena *arena, const char *uri) {
    if (!str_starts_with(str_from(uri), "file:///")) return NULL;
    Buffer path = {0};
    for (const char *at = uri + strlen("file://"); *at; at++) {
        bool is_escape = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        buffer_add_char(&path,
                        (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at));
        at += is_escape ? 2 : 0;
    }
    return canonical_path(arena, buffer_finish(&path, arena));
}

const char *uri_of_path(Arena *arena, const char *path) {
    Buffer uri = {0};
    buffer_add(&uri, str_from("file://"));
    for (const uint8_t *at = (const uint8_t *)path; *at; at++) {
        if (*at < 0x80 && (isalnum(*at) || strchr("/-._~", *at)))
            buffer_add_char(&uri, (char)*at);
        else
            buffer_format(&uri, "%%%02X", *at);
    }
    return buffer_finish(&uri, arena);
}

static size_t units_of(char byte) {
    return (size_t)!U8_IS_TRAIL(byte) + ((uint8_t)byte >= 0xF0);
}

size_t utf16_length(Str text) {
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++) length += units_of(text.data[i]);
    return length;
}

bool offset_of_position(Str text, const json_t *position, size_t *offset) {
    const json_t *numbers[] = {json_object_get(position, "line"),
                               json_object_get(position, "character")};
    json_int_t line = json_integer_value(numbers[0]);
    json_int_t column = json_integer_value(numbers[1]);
    if (!json_is_integer(numbers[0]) || !json_is_integer(numbers[1]) || line < 0 || column < 0)
        return false;
    size_t at = 0;
    for (; line > 0 && at < text.size; line--) {
        const char *end = memchr(text.data + at, '\n', text.size - at);
        at = end ? (size_t)(end - text.data) + 1 : text.size;
    }
    for (; at < text.size && text.data[at] != '\n'; at++) {
        column -= (json_int_t)units_of(text.data[at]);
        if (column < 0) break;
    }
    *offset = at;
    return true;
}

json_t *json_range(json_int_t line, json_int_t column, json_int_t end_line, json_int_t end_column) {
    return json_pack("{s{sIsI} s{sIsI}}", "start", "line", line, "character", column, "end", "line",
                     end_line, "character", end_column);
}

static json_int_t column_of(Location at) {
    return (json_int_t)utf16_length((Str){at.line_text.data, at.line_offset});
}

json_t *range_of_span(Sources *sources, Span span) {
    span = sources_origin(sources, span);
    Location start = sources_locate(sources, span);
    if (!start.line || start.is_cell)
        return json_range(MAX(start.line, 1) - 1, 0, MAX(start.line, 1) - 1, 0);
    uint32_t last = span.start + (uint32_t)sources_text(sources, span).size;
    Location end = sources_locate(sources, (Span){last, last});
    return json_range(start.line - 1, column_of(start), end.line - 1, column_of(end));
}

size_t count_lines(Str text) {
    size_t count = 0;
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; at++)
        count++;
    return count;
}

static json_int_t column_in_text(Str text, size_t offset) {
    size_t start = offset;
    while (start && text.data[start - 1] != '\n') start--;
    return (json_int_t)utf16_length((Str){text.data + start, offset - start});
}

json_t *range_in_text(Str text, size_t start, size_t end) {
    size_t line = count_lines((Str){text.data, start});
    size_t end_line = line + count_lines((Str){text.data + start, end - start});
    return json_range((json_int_t)line, column_in_text(text, start), (json_int_t)end_line,
                      column_in_text(text, end));
}

json_int_t range_line(const json_t *range, const char *end) {
    return json_integer_value(json_object_get(json_object_get(range, end), "line"));
}

json_t *json_edit(json_t *range, Str text) {
    return json_pack("{so so}", "range", range, "newText", json_text(text));
}

Splice splice_between(Str old, Str new) {
    size_t most = MIN(old.size, new.size);
    size_t start = 0;
    while (start < most && old.data[start] == new.data[start]) start++;
    while (start && start < most && U8_IS_TRAIL(old.data[start])) start--;
    size_t kept = 0;
    while (start + kept < most && old.data[old.size - kept - 1] == new.data[new.size - kept - 1])
        kept++;
    while (kept && U8_IS_TRAIL(old.data[old.size - kept])) kept--;
    return (Splice){start, old.size - kept, {new.data + start, new.size - kept - start}};
}

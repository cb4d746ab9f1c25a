#include "cli/json.h"

#include <inttypes.h>

#include "vm/describe.h"
#include "vm/text.h"

void json_print_line(json_t *value) {
    Buffer line = {0};
    buffer_reserve(&line, 1024);
    size_t size = json_dumpb(value, line.data, line.capacity, JSON_ENCODE_ANY);
    if (size > line.capacity) {
        buffer_reserve(&line, size);
        json_dumpb(value, line.data, size, JSON_ENCODE_ANY);
    }
    fwrite(line.data, 1, size, stdout);
    putchar('\n');
    buffer_free(&line);
    json_decref(value);
}

/* A file's name, and so a message, need not be UTF-8. */
static json_t *json_of_words(const char *words) {
    json_t *string = json_string(words);
    if (string) return string;
    Buffer printable = {0};
    buffer_add_printable(&printable, str_from(words));
    string = json_string(printable.data);
    buffer_free(&printable);
    return string;
}

static void add_place(json_t *object, Location at, bool with_column) {
    json_object_set_new(object, "file", json_of_words(at.file));
    json_object_set_new(object, "line", json_integer(at.line));
    if (with_column) json_object_set_new(object, "column", json_integer(at.column));
}

json_t *json_of_diagnostic(const Diagnostic *diag) {
    Sources *sources = diag->owner->sources;
    json_t *object = json_pack("{ssss}", "code", diag_code_name(diag->code), "severity",
                               diag_is_error(diag->code) ? "error" : "warning");
    add_place(object, sources_locate(sources, diag->span), true);
    json_object_set_new(object, "message", json_of_words(diag->message));
    if (diag->label) json_object_set_new(object, "label", json_of_words(diag->label));
    json_t *notes = json_array();
    LIST_EACH (note, diag->notes) {
        json_t *entry = json_object();
        add_place(entry, sources_locate(sources, note->span.start ? note->span : diag->span), true);
        json_object_set_new(entry, "message", json_of_words(note->message));
        if (note->replacement)
            json_object_set_new(entry, "replacement", json_of_words(note->replacement));
        json_array_append_new(notes, entry);
    }
    json_object_set_new(object, "notes", notes);
    if (diag->routes.count) json_object_set_new(object, "routes", json_array());
    LIST_EACH (route, diag->routes)
        json_array_append_new(json_object_get(object, "routes"), json_of_words(*route));
    return object;
}

static json_t *json_of_text(Value text) {
    Buffer words = {0};
    text_flatten(text, &words);
    json_t *string = json_stringn_nocheck(buffer_str(&words).data, words.size);
    buffer_free(&words);
    return string;
}

static json_t *json_of_optional_text(Value option) {
    return value_is_some(option) ? json_of_text(value_field(option, 0)) : json_null();
}

json_t *json_of_place(Sources *sources, Span span) {
    json_t *object = json_object();
    add_place(object, sources_locate(sources, span), false);
    return object;
}

json_t *json_of_step(const Story *story, Sources *sources) {
    json_t *object = json_of_place(sources, story->site->span);
    json_object_set_new(object, "who", json_of_optional_text(story->step.who));
    json_object_set_new(object, "text", json_of_optional_text(story->step.text));
    if (story->site->kind == SITE_CHOICE) {
        json_t *arms = json_array();
        LIST_EACH (row, story->menu) {
            if (row->is_enabled) json_array_append_new(arms, json_of_text(row->label));
        }
        json_object_set_new(object, "arms", arms);
    }
    json_object_set_new(object, "screen", json_sprintf("%016" PRIx64, value_hash(story->screen)));
    return object;
}

json_t *json_of_value(const Program *program, const Shape *shape, Value value) {
    enum { LONGEST_LIST = 256 };
    if (shape->kind == SHAPE_BOOL) return json_boolean(value);
    if (shape->kind == SHAPE_INT)
        return json_integer((json_int_t)(value_integer(value).negative
                                             ? -value_integer(value).magnitude
                                             : value_integer(value).magnitude));
    if (shape->kind == SHAPE_TUPLE && !value_count(value)) return json_null();
    if (shape->kind == SHAPE_TUPLE ||
        (shape->element && !shape->element->element && value_count(value) <= LONGEST_LIST)) {
        json_t *list = json_array();
        for (uint32_t i = 0; i < value_count(value); i++) {
            json_array_append_new(
                list,
                json_of_value(program,
                              shape->element ? shape->element : shape->variants->fields[i].shape,
                              value_field(value, i)));
        }
        return list;
    }
    Buffer spelling = {0};
    describe_value(program, shape, value, &spelling);
    json_t *string = json_of_words(buffer_str(&spelling).data);
    buffer_free(&spelling);
    return string;
}

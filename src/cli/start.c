#include "cli/start.h"

#include <stdlib.h>

#include "vm/describe.h"

static bool wants_color(void) {
    const char *refusal = getenv("NO_COLOR");
    return file_is_terminal(stderr) && (!refusal || !*refusal);
}

void print_overflow(const Diagnostics *diags) {
    if (diags->overflowed) fprintf(stderr, "only the first %d diagnostics are shown\n", DIAG_LIMIT);
}

void print_diagnostics(Diagnostics *diags, bool with_warnings) {
    Buffer text = {0};
    diag_sort(diags);
    LIST_EACH (diag, diags->list) {
        if (!with_warnings && !diag_is_error((*diag)->code)) continue;
        diag_render(*diag, wants_color(), &text);
        buffer_add_char(&text, '\n');
    }
    fputs(buffer_str(&text).data, stderr);
    buffer_free(&text);
    print_overflow(diags);
}

/* Finds a value by how it is printed, with or without its enum's name. */
static bool find_value(Vm *vm, const Shape *shape, const char *spelling, Value *value) {
    enum { SEARCH_LIMIT = 1 << 20 };
    uint64_t magnitude;
    bool negative = *spelling == '-';
    if (shape->kind == SHAPE_INT && str_to_unsigned(str_from(spelling + negative), &magnitude)) {
        Int128 number = negative ? -(Int128)magnitude : magnitude;
        *value = int128_value(&vm->heap, number);
        return number >= shape->low && number <= shape->high;
    }
    Buffer text = {0};
    bool found = false;
    for (uint64_t i = 0; i < shape->size && i < SEARCH_LIMIT && !found; i++) {
        *value = shape_value(&vm->heap, shape, i);
        buffer_truncate(&text, 0);
        describe_value(&vm->program, shape, *value, &text);
        const char *bare = shape->kind == SHAPE_ENUM ? strstr(text.data, "::") : NULL;
        found = strcmp(text.data, spelling) == 0 || (bare && strcmp(bare + 2, spelling) == 0);
    }
    buffer_free(&text);
    return found;
}

static ExitStatus report_no_entry(const Program *program, const char *name) {
    Buffer names = {0};
    LIST_EACH (entry, program->entries)
        buffer_format(&names, "%s%s", names.size ? ", " : "",
                      program->functions.items[entry->function]->name);
    if (!names.size)
        usage_error("the game has no entry; mark a scene with `#[entry]`");
    else if (name)
        usage_error("there is no single entry `%s`; the entries are %s", name, names.data);
    else
        usage_error("no entry is named `Main`; pick one with `--entry`: %s", names.data);
    buffer_free(&names);
    return program->entries.count ? EXIT_USAGE : EXIT_GAME_ERRORS;
}

ExitStatus choose_start(Vm *vm, const StartDesc *start, StoryDesc *story) {
    story->entry = story_find_entry(&vm->program, start->entry);
    if (!story->entry) return report_no_entry(&vm->program, start->entry);
    const Shape *shape = story->entry->arguments;
    const ShapeVariant *parameters = shape->variants;
    if (!shape_is_listable(shape))
        return usage_error("the entry's arguments cannot be given on a command line");
    if (start->arguments.count > parameters->field_count)
        return usage_error("the entry takes %u arguments", parameters->field_count);
    story->arguments = shape_value(&vm->heap, shape, 0);
    for (uint32_t i = 0; i < start->arguments.count; i++) {
        const Shape *wanted = parameters->fields[i].shape;
        if (!find_value(vm, wanted, start->arguments.items[i],
                        &value_object(story->arguments)->items[i])) {
            return usage_error("`%s` is not a value of `%s`", start->arguments.items[i],
                               wanted->name);
        }
    }
    return EXIT_OK;
}

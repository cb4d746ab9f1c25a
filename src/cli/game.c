#include "cli/game.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "check/check.h"
#include "cli/json.h"
#include "vm/describe.h"

ExitStatus game_open(Game *game, const ProjectDesc *desc) {
    return game_open_with(game, desc, NULL);
}

ExitStatus game_open_with(Game *game, const ProjectDesc *desc, Condition *condition) {
    *game = (Game){.diags.sources = &game->sources};
    if (desc->encoding && !unicode_knows_encoding(desc->encoding)) {
        diag_report(&game->diags, E1033, (Span){0}, "there is no encoding `%s`", desc->encoding);
        return EXIT_USAGE;
    }
    if (!project_open(&game->project, desc, &game->diags)) return EXIT_USAGE;
    game->runtime = runtime_create();
    compile(&(CompileDesc){.project = &game->project,
                           .diags = &game->diags,
                           .vm = game->runtime->vm,
                           .condition = condition});
    check_termination(&game->runtime->vm->program, &game->diags);
    return game->diags.error_count ? EXIT_GAME_ERRORS : EXIT_OK;
}

ExitStatus game_open_to_run(Game *game, const ProjectDesc *desc) {
    ExitStatus status = game_open(game, desc);
    if (status != EXIT_OK) game_print_diagnostics(game, false, false);
    return status;
}

void game_close(Game *game) {
    runtime_destroy(game->runtime);
    project_destroy(&game->project);
    diag_destroy(&game->diags);
    sources_destroy(&game->sources);
}

static bool wants_color(void) {
    const char *refusal = getenv("NO_COLOR");
    return file_is_terminal(stderr) && (!refusal || !*refusal);
}

void game_print_diagnostics(Game *game, bool as_json, bool with_warnings) {
    Buffer text = {0};
    diag_sort(&game->diags);
    LIST_EACH (diag, game->diags.list) {
        if (!with_warnings && !diag_is_error((*diag)->code)) continue;
        if (as_json) {
            json_print_line(json_of_diagnostic(*diag));
        } else {
            diag_render(*diag, wants_color(), &text);
            buffer_add_char(&text, '\n');
        }
    }
    if (game->diags.overflowed)
        buffer_format(&text, "only the first %d diagnostics are shown\n", DIAG_LIMIT);
    fputs(buffer_str(&text).data, stderr);
    buffer_free(&text);
}

ExitStatus game_print_fault(Game *game) {
    Vm *vm = game->runtime->vm;
    if (!vm->fault.code) vm->fault.code = E4014;
    fflush(stdout);
    vm_report_fault(vm, &game->diags, vm->fault.span, "the game stopped: ");
    game_print_diagnostics(game, false, false);
    return EXIT_GAME_ERRORS;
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

ExitStatus game_choose_start(Game *game, const StartDesc *start, StoryDesc *story) {
    Vm *vm = game->runtime->vm;
    story->entry = story_find_entry(&vm->program, start->entry);
    if (!story->entry) return report_no_entry(&vm->program, start->entry);
    const Shape *shape = story->entry->arguments;
    const ShapeVariant *parameters = shape->variants;
    if (!shape->size || shape->size == SHAPE_UNLISTABLE)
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

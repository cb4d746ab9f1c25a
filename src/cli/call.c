/* `butai call`: for trying out a helper without writing a scene around it. */
#include "cli/game.h"
#include "vm/describe.h"

static int call_function(Game *game, const char *name, bool disassembles) {
    Vm *vm = game->runtime->vm;
    int64_t index = game_find_function(game, name);
    if (index < 0) return EXIT_USAGE;
    const Function *function = vm->program.functions.items[index];
    Buffer text = {0};
    if (disassembles) {
        function_disassemble(function, &text);
    } else if (function->arity || function->kind >= KIND_INSTANT) {
        return usage_error("`%s` must be a constant, or a `fn` or `const fn` without parameters",
                           name);
    } else {
        Fiber *fiber = fiber_create(vm);
        fiber_start(vm, fiber, value_from_int(index), NULL, 0);
        if (fiber_run(vm, fiber, INT64_MAX) != FIBER_DONE) return game_print_fault(game);
        Buffer spelling = {0};
        describe_value(&vm->program, function->result_shape, fiber->value, &spelling);
        buffer_add_printable(&text, buffer_str(&spelling));
        buffer_add_char(&text, '\n');
        buffer_free(&spelling);
    }
    fputs(text.data, stdout);
    buffer_free(&text);
    return EXIT_OK;
}

int command_call(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *operands[2];
    bool disassembles = false;
    const Option options[] = {
        {"--bytecode", NULL, "Print the function's bytecode instead", .flag = &disassembles},
        ENCODING_OPTION(desc.encoding),
    };
    Syntax syntax = {"call PATH NAME [OPTIONS]",
                     "Prints a constant, or the result of a function without parameters.",
                     options,
                     COUNT_OF(options),
                     operands,
                     2,
                     2};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    desc.path = operands[0];
    Game game;
    status = game_open_to_run(&game, &desc);
    if (status == EXIT_OK) status = call_function(&game, operands[1], disassembles);
    game_close(&game);
    return status;
}

/* `butai signal` */
#include <stdlib.h>

#include "cli/game.h"
#include "cli/output.h"
#include "cli/plot.h"
#include "vm/describe.h"
#include "vm/real.h"
#include "vm/signal.h"

typedef struct {
    double dt;
    Samples inputs, outputs;
} Experiment;

/* Takes a number, and a comma after it, off the text. */
static bool take_number(const char **text, double *number) {
    char *end;
    *number = strtod(*text, &end);
    bool is_number = end != *text && real_to_value(*number, &(Value){0});
    end += strspn(end, " ");
    *text = end + (*end == ',');
    return is_number && (*end == ',' || !*end);
}

static int read_samples(const char *dt, const char *inputs, Experiment *experiment) {
    if (!dt || !inputs) return usage_error("`signal` needs `--dt` and `--input`");
    if (strchr(dt, ',') || !take_number(&dt, &experiment->dt) || experiment->dt <= 0)
        return usage_error("`--dt` takes a number of seconds above zero");
    do {
        LIST_PUSH(experiment->inputs, 0);
        if (!take_number(&inputs, &LIST_LAST(experiment->inputs)))
            return usage_error("sample %u of `--input` is not a number", experiment->inputs.count);
    } while (*inputs);
    return EXIT_OK;
}

/* The shape of its output, if the function gives an `Sf` that takes an `f64` or nothing. */
static const Shape *output_shape(const Function *maker) {
    const Shape *sf = maker->kind == KIND_CONST ? maker->result_shape : NULL;
    if (!sf || strcmp(sf->name, "Sf") != 0 || sf->kind != SHAPE_OPAQUE || !sf->element) return NULL;
    const ShapeField *ends = sf->element->variants->fields;
    return ends[0].shape->kind == SHAPE_REAL || ends[0].shape->size == 1 ? ends[1].shape : NULL;
}

static int run_signal(Game *game, const char *name, Experiment *experiment) {
    Vm *vm = game->runtime->vm;
    int64_t index = game_find_function(game, name);
    if (index < 0) return EXIT_USAGE;
    const Shape *shape = output_shape(vm->program.functions.items[index]);
    if (!shape)
        return usage_error("`%s` must be a `#[signal]` function of one `f64`, or an `Sf<f64, _>`",
                           name);
    Value sf;
    if (!vm_call(vm, value_from_int(index), NULL, 0, &sf)) return game_print_fault(game);
    vm_add_root(vm, (Root){.owner = &sf, .values = &sf, .count = 1});
    Fiber *fiber = fiber_create(vm);
    Buffer line = {0};
    int status = EXIT_OK;
    for (uint32_t i = 0; i < experiment->inputs.count && status == EXIT_OK; i++) {
        Value input = 0;
        Value output;
        real_to_value(experiment->inputs.items[i], &input);
        if (!signal_tick(vm, fiber, &sf, experiment->dt, input, &output)) {
            /* It may have struck inside a combinator, with none of the game's code on the stack. */
            if (!vm->fault.span.start) vm->fault.span = vm->program.functions.items[index]->span;
            status = game_print_fault(game);
            break;
        }
        buffer_truncate(&line, 0);
        describe_value(&vm->program, shape, output, &line);
        puts(line.data);
        LIST_PUSH(experiment->outputs, shape->kind == SHAPE_REAL ? value_real(output)
                                       : shape->kind == SHAPE_INT || shape->kind == SHAPE_NUMBER
                                           ? number_to_double(output)
                                           : value_tag(output));
    }
    buffer_free(&line);
    vm_remove_roots(vm, &sf);
    return status;
}

int command_signal(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *operands[2];
    const char *dt = NULL;
    const char *inputs = NULL;
    const char *plot = NULL;
    const Option options[] = {
        {"--dt", "SECONDS", "The time between samples", .text = &dt},
        {"--input", "LIST", "The samples, such as 0,0.5,1", .text = &inputs},
        {"--plot", "FILE", "Also draw the input and the output, as SVG", .text = &plot},
        ENCODING_OPTION(desc.encoding),
    };
    Syntax syntax = {"signal PATH NAME --dt SECONDS --input LIST [OPTIONS]",
                     "Runs a signal function, and prints its output for each sample.",
                     options,
                     COUNT_OF(options),
                     operands,
                     2,
                     2};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (check_output(plot, ".svg") != EXIT_OK) return EXIT_USAGE;
    Experiment experiment = {0};
    status = read_samples(dt, inputs, &experiment);
    if (status == EXIT_OK) {
        Game game;
        desc.path = operands[0];
        status = game_open_to_run(&game, &desc);
        if (status == EXIT_OK) status = run_signal(&game, operands[1], &experiment);
        game_close(&game);
    }
    if (status == EXIT_OK && plot)
        status = plot_write(plot, experiment.dt, experiment.inputs, experiment.outputs);
    LIST_FREE(experiment.inputs);
    LIST_FREE(experiment.outputs);
    return status;
}

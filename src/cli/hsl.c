/* `butai hsl`: converts between the text and binary forms of HSL. */
#include "formats/hsl.h"

#include "cli/game.h"
#include "cli/start.h"

static int report(const Hsl *hsl, const char *path, const Problem *problem) {
    if (hsl->form == HSL_BINARY) return usage_error("cannot read `%s`: %s", path, problem->text);
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    uint32_t at = sources_add(&sources, path, hsl->text)->base + hsl->problem_offset;
    diag_report(&diags, E8560, (Span){at, at}, "%s", problem->text);
    print_diagnostics(&diags, true);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return EXIT_GAME_ERRORS;
}

static int write_out(const Hsl *hsl, const char *path, HslForm form) {
    Buffer bytes = {0};
    hsl_write(hsl, form, &bytes);
    if (!path) fputs(buffer_str(&bytes).data, stdout);
    const char *failure = path ? file_replace(path, buffer_str(&bytes)) : NULL;
    buffer_free(&bytes);
    return failure ? usage_error("cannot write `%s`: %s", path, failure) : EXIT_OK;
}

int command_hsl(int argc, char **argv) {
    const char *in = NULL;
    const char *out = NULL;
    const char *encoding = NULL;
    const Option options[] = {
        {"-o", "FILE", "Where to write: .hsl is text, .hslb binary (default: text, to stdout)",
         .text = &out},
        ENCODING_OPTION(encoding),
    };
    const Syntax syntax = {"hsl IN [-o OUT]",
                           "Converts HSL data between text and binary.",
                           options,
                           COUNT_OF(options),
                           &in,
                           1,
                           1};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (check_encoding(encoding) != EXIT_OK) return EXIT_USAGE;
    Hsl hsl = {0};
    Buffer bytes = {0};
    Problem problem;
    bool is_binary = out && path_has_extension(out, ".hslb");
    const char *failure = file_read(in, HSL_SIZE_LIMIT, &bytes);
    if (out && !is_binary && !path_has_extension(out, ".hsl"))
        status = usage_error("`%s` must end in .hsl for text, or .hslb for binary", out);
    else if (failure)
        status = usage_error("cannot read `%s`: %s", in, failure);
    else if (!hsl_read(&hsl, buffer_str(&bytes), encoding, &problem))
        status = report(&hsl, in, &problem);
    else
        status = write_out(&hsl, out, is_binary ? HSL_BINARY : HSL_TEXT);
    buffer_free(&bytes);
    hsl_destroy(&hsl);
    return status;
}

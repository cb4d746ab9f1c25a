/* `butai explain`: prints from the pages of docs/diagnostics, which are compiled into the binary.
 */
#include <ctype.h>

#include "base/diag.h"
#include "base/embedded.h"
#include "base/fields.h"
#include "cli/command.h"

extern const EmbeddedFile DOC_FILES[];

/* What stands between the heading `## CODE` and the next one. */
static Str find_section(DiagCode code) {
    char heading[16];
    snprintf(heading, sizeof heading, "\n## %s\n\n", diag_code_name(code));
    const char *start = NULL;
    for (const EmbeddedFile *page = DOC_FILES; page->name && !start; page++)
        start = strstr(page->contents.data, heading);
    if (!start) return str_from("This code has no description.\n");
    start += strlen(heading);
    const char *end = strstr(start, "\n## ");
    return end ? (Str){start, (size_t)(end - start)} : str_from(start);
}

/* A section's first line is its summary. */
static void print_summary(DiagCode code, Str *section) {
    Str summary = str_take_field(section, '\n');
    printf("%s: %.*s\n", diag_code_name(code), STR_ARG(summary));
}

/* Examples are indented instead of fenced. */
static void print_section(DiagCode code) {
    Str section = find_section(code);
    print_summary(code, &section);
    for (bool in_example = false; section.size;) {
        Str line = str_take_field(&section, '\n');
        if (str_starts_with(line, "```"))
            in_example = !in_example;
        else
            printf("%s%.*s\n", in_example && line.size ? "    " : "", STR_ARG(line));
    }
}

static DiagCode find_code(const char *spelling) {
    Buffer upper = {0};
    for (; *spelling; spelling++) buffer_add_char(&upper, (char)toupper((unsigned char)*spelling));
    DiagCode code = diag_code_named(buffer_str(&upper));
    buffer_free(&upper);
    return code;
}

int command_explain(int argc, char **argv) {
    const char *spelling = NULL;
    Syntax syntax = {.usage = "explain [CODE]",
                     .summary = "Describes a diagnostic code, such as E2001, or lists them all.",
                     .operands = &spelling,
                     .most_operands = 1};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!spelling) {
        for (int code = DIAG_NONE + 1; code < DIAG_CODE_COUNT; code++) {
            Str section = find_section((DiagCode)code);
            print_summary((DiagCode)code, &section);
        }
        return EXIT_OK;
    }
    DiagCode code = find_code(spelling);
    if (!code) return usage_error("there is no code `%s`; `butai explain` lists them", spelling);
    print_section(code);
    return EXIT_OK;
}

/* Reading a command line by a table of options. */
#include "cli/command.h"

static const char *program_name = "butai";
static HelpWriter *help_writer;

void set_program_name(const char *name) {
    program_name = name;
}

void set_help_writer(HelpWriter *write) {
    help_writer = write;
}

int usage_error(const char *format, ...) {
    Arena arena = {0};
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add_printable(&message, str_from(str_vformat(&arena, format, arguments)));
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", program_name, buffer_str(&message).data);
    buffer_free(&message);
    arena_destroy(&arena);
    return EXIT_USAGE;
}

static void print_help(const Syntax *syntax) {
    printf("%s\n\nUsage: %s %s\n%s", syntax->summary, program_name, syntax->usage,
           syntax->option_count ? "\n" : "");
    size_t width = 0;
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        size_t value_width = option->value_name ? strlen(option->value_name) : 0;
        width = MAX(width, strlen(option->name) + value_width);
    }
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        printf("  %s %-*s  %s\n", option->name, (int)(width - strlen(option->name)),
               option->value_name ? option->value_name : "", option->help);
    }
}

static const Option *find_option(const Syntax *syntax, Str name) {
    NearMiss search = {.word = name};
    for (size_t i = 0; i < syntax->option_count; i++) {
        if (str_is(name, syntax->options[i].name)) return &syntax->options[i];
        near_miss_offer(&search, str_from(syntax->options[i].name));
    }
    if (search.best.data)
        usage_error("unknown option `%.*s`; did you mean `%.*s`?", STR_ARG(name),
                    STR_ARG(search.best));
    else
        usage_error("unknown option `%.*s`; `--help` lists them", STR_ARG(name));
    return NULL;
}

/* Returns how many words it took, or 0 after a report. */
static int take_option(const Syntax *syntax, const char *word, const char *next) {
    const char *equals = strchr(word, '=');
    const Option *option =
        find_option(syntax, (Str){word, equals ? (size_t)(equals - word) : strlen(word)});
    if (!option) return 0;
    const char *value = equals ? equals + 1 : option->flag ? NULL : next;
    if ((value == NULL) != (option->flag != NULL)) {
        usage_error(option->flag ? "`%s` takes no value" : "`%s` needs a value", option->name);
        return 0;
    }
    if (option->given) *option->given = true;
    if (!value) {
        *option->flag = true;
        return 1;
    }
    if (option->number && !str_to_unsigned(str_from(value), option->number)) {
        usage_error("`%s` takes a whole number, not `%s`", option->name, value);
        return 0;
    }
    if (option->text) *option->text = value;
    if (option->list) LIST_PUSH(*option->list, value);
    return equals ? 1 : 2;
}

bool parse_arguments(const Syntax *syntax, int argc, char **argv, int *status) {
    *status = EXIT_USAGE;
    size_t operands = 0;
    bool options_ended = false;
    for (int i = 0, taken; i < argc; i += taken) {
        const char *word = argv[i];
        taken = 1;
        if (options_ended || word[0] != '-') {
            if (operands < syntax->most_operands) syntax->operands[operands] = word;
            operands++;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            (help_writer ? help_writer : print_help)(syntax);
            *status = EXIT_OK;
            return false;
        } else {
            taken = take_option(syntax, word, i + 1 < argc ? argv[i + 1] : NULL);
            if (!taken) return false;
        }
    }
    if (operands >= syntax->least_operands && operands <= syntax->most_operands) return true;
    usage_error("usage: %s %s", program_name, syntax->usage);
    return false;
}

/* `butai completions`: scripts for bash, zsh and fish, from the tables that the commands parse by.
 */
#include "base/diag.h"
#include "cli/commands.h"

typedef enum { VALUE_OTHER, VALUE_FILE, VALUE_FOLDER, VALUE_WORD } ValueKind;

static ValueKind value_kind(Str name) {
    static const char *const FILES[] = {"FILE", "FILE:LINE", "PATH", "IMAGE", "IN", "OLD_BUILD"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (str_is(name, FILES[i])) return VALUE_FILE;
    if (str_is(name, "DIR")) return VALUE_FOLDER;
    return str_is(name, "CODE") || memchr(name.data, '|', name.size) ? VALUE_WORD : VALUE_OTHER;
}

/* PATH in `fmt [PATH...] [OPTIONS]`. */
static Str operand_name(const Syntax *syntax) {
    const char *name = syntax->usage + strcspn(syntax->usage, " ");
    name += strspn(name, " [");
    return (Str){name, strcspn(name, " ].")};
}

/* Prints what completes a value. `forms` has a shell's code for each kind; that of VALUE_WORD is
 * followed by the words, and then by `closing`. */
static void print_value(Str name, const char *const forms[], const char *closing) {
    ValueKind kind = value_kind(name);
    fputs(forms[kind], stdout);
    if (kind != VALUE_WORD) return;
    if (str_is(name, "CODE")) {
        for (int code = DIAG_NONE + 1; code < DIAG_CODE_COUNT; code++)
            printf("%s ", diag_code_name((DiagCode)code));
    } else {
        for (size_t i = 0; i < name.size; i++) putchar(name.data[i] == '|' ? ' ' : name.data[i]);
    }
    fputs(closing, stdout);
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    }
}

static void print_bash_command(const Command *command, const Syntax *syntax) {
    static const char *const FORMS[] = {":", "kind=file", "kind=directory", "words='"};
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        if (!option->value_name) continue;
        printf("    '%s %s '*) ", command->name, option->name);
        print_value(str_from(option->value_name), FORMS, "'");
        puts(" ;;");
    }
    printf("    '%s '*' -') words='--help", command->name);
    for (size_t i = 0; i < syntax->option_count; i++) printf(" %s", syntax->options[i].name);
    printf("' ;;\n    '%s '*) ", command->name);
    print_value(operand_name(syntax), FORMS, "'");
    puts(" ;;");
}

static void print_bash(void) {
    fputs("# shellcheck shell=bash\n"
          "_butai() {\n"
          "    local word=$2 previous=$3 kind='' words=''\n"
          "    # Bash splits --option=value in three.\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case \"${COMP_WORDS[1]} $previous ${word:0:1}\" in\n"
          "    *\" $1 \"*) words='--help --version",
          stdout);
    for (const Command *command = COMMANDS; command->name; command++) printf(" %s", command->name);
    puts("' ;;");
    commands_describe(print_bash_command);
    fputs("    esac\n"
          "    if [[ $kind ]]; then\n"
          "        compopt -o filenames 2>/dev/null\n"
          "        mapfile -t COMPREPLY < <(compgen -A \"$kind\" -- \"$word\")\n"
          "    else\n"
          "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "    fi\n"
          "}\n"
          "complete -F _butai butai\n",
          stdout);
}

static void print_zsh_command(const Command *command, const Syntax *syntax) {
    static const char *const FORMS[] = {" ", "_files", "_files -/", "("};
    printf("%s) _arguments -S '--help[List the options]'", command->name);
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        printf(" \\\n    '%s%s%s[", option->list ? "*" : "", option->name,
               option->value_name && option->name[1] == '-' ? "=" : "");
        print_quoted(option->help, "[]\\");
        putchar(']');
        if (option->value_name) {
            putchar(':');
            print_quoted(option->value_name, ":");
            putchar(':');
            print_value(str_from(option->value_name), FORMS, ")");
        }
        putchar('\'');
    }
    if (syntax->most_operands) {
        printf(" \\\n    '*:%.*s:", STR_ARG(operand_name(syntax)));
        print_value(operand_name(syntax), FORMS, ")");
        putchar('\'');
    }
    puts(" ;;");
}

static void print_zsh(void) {
    puts("#compdef butai\nif ((CURRENT == 2)); then\n    local -a known=(");
    for (const Command *command = COMMANDS; command->name; command++) {
        printf("        '%s:", command->name);
        print_quoted(command->summary, "\\");
        puts("'");
    }
    puts("        '--help:List the commands' '--version:Print the version'\n"
         "    )\n    _describe command known\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    commands_describe(print_zsh_command);
    puts("esac");
}

static void print_fish_help(const char *help) {
    fputs(" -d '", stdout);
    print_quoted(help, "\\");
    puts("'");
}

static void print_fish_command(const Command *command, const Syntax *syntax) {
    static const char *const FORMS[] = {" -f", " -F", " -f -a '(__fish_complete_directories)'",
                                        " -f -a '"};
    printf("complete -c butai -n __butai_at -a %s", command->name);
    print_fish_help(command->summary);
    printf("complete -c butai -n '__butai_at %s'", command->name);
    print_value(operand_name(syntax), FORMS, "'");
    putchar('\n');
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        bool is_long = option->name[1] == '-';
        printf("complete -c butai -n '__butai_at %s' -%c %s", command->name, is_long ? 'l' : 's',
               option->name + 1 + is_long);
        if (option->value_name) {
            fputs(" -r", stdout);
            print_value(str_from(option->value_name), FORMS, "'");
        }
        print_fish_help(option->help);
    }
}

static void print_fish(void) {
    puts("function __butai_at\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = \"$argv[1]\"\n"
         "end\n"
         "complete -c butai -n __butai_at -f\n"
         "complete -c butai -n __butai_at -l version -d 'Print the version'\n"
         "complete -c butai -l help -d 'Tell more'");
    commands_describe(print_fish_command);
}

int command_completions(int argc, char **argv) {
    const char *shell = "";
    Syntax syntax = {.usage = "completions bash|zsh|fish",
                     .summary = "Prints the script with which that shell completes `butai`.",
                     .operands = &shell,
                     .least_operands = 1,
                     .most_operands = 1};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else if (strcmp(shell, "fish") == 0)
        print_fish();
    else
        return usage_error("there are completions for bash, zsh and fish, but not `%s`", shell);
    return EXIT_OK;
}

/* Flags, counters and texts. A variable exists once a line sets it, and what is done to it decides
 * its type. */
#include "lang/screenplay/production.h"

/* An undeclared counter reaches at least this, and at most this. */
#define USUAL_REACH 999
#define LONGEST_REACH INT64_C(999999999999999)

static const char *const NOUNS[] = {"variable", "flag", "counter", "text", "typed name", "value"};

typedef struct {
    Str name;
    char sign; /* `=`, or the first character of `+=` and the like. */
    Str value; /* Its data is NULL if `implied` stands for it. */
    const char *implied;
} Assignment;

/* set = ["not"] name [sign value | "++" | "--"]; add = name [value] */
static bool read_assignment(const Line *line, Assignment *assignment) {
    Str rest = line->text;
    Str name = take_name(&rest);
    bool is_cleared = line->kind == LINE_UNSET;
    if (is_one_of(name, "not") && trim(rest).size) {
        is_cleared = true;
        name = take_name(&rest);
    }
    rest = trim(rest);
    *assignment = (Assignment){name, '=', .implied = is_cleared ? "false" : "true"};
    if (!name.size || is_cleared) return name.size && !rest.size;
    if (line->kind == LINE_ADD) {
        take(&rest, "+");
        *assignment = (Assignment){name, '+', rest.size ? trim(rest) : (Str){0}, "1"};
        return true;
    }
    if (!rest.size) return true;
    uint32_t sign = take_character(&rest);
    if (sign == U'ー') sign = '-';
    if (!is_among(sign, "=+-*/%")) return false;
    *assignment = (Assignment){name, (char)sign, .implied = "1"};
    if (is_among(sign, "+-") && is_one_of(rest, sign == '+' ? "+" : "- ー")) return true;
    if (sign != '=') take(&rest, "=");
    assignment->value = trim(rest);
    return assignment->value.size;
}

static bool is_assignment(const Line *line) {
    return line->kind == LINE_SET || line->kind == LINE_UNSET || line->kind == LINE_ADD;
}

static Holds holds_given(Production *p, Assignment assignment, int64_t *largest) {
    *largest = 1;
    Holds holds = assignment.value.data ? guess_holds(p, assignment.value, largest) : HOLDS_FLAG;
    return assignment.sign == '=' ? holds : HOLDS_NUMBER;
}

/* The next whole number in the text, whatever comes before it. */
static bool take_bound(Str *text, int64_t *bound) {
    for (; text->size; take_character(text)) {
        if (!begins(*text, ".") && take_number(text, bound)) return *bound /= 1000, true;
    }
    return false;
}

/* var = name ["=" literal] ["(" low ".." high ")"] */
static bool read_declaration(Production *p, Role *variable, Str rest) {
    bool has_value = take(&rest, "=");
    rest = trim(rest);
    if (variable->holds == HOLDS_TYPED_NAME) {
        variable->initial = is_among(first_character(rest), "\"“「") ? take_word(&rest) : rest;
        return variable->initial.size;
    }
    int64_t value = 0;
    if (has_value) {
        Str start = rest;
        if (take_number(&rest, &value))
            variable->holds = value % 1000 ? HOLDS_UNKNOWN : HOLDS_NUMBER;
        else if (is_among(first_character(rest), "\"“「") ? take_word(&rest).data
                                                          : take_name(&rest).data)
            variable->holds = guess_holds(p, before(start, rest), &variable->largest);
        variable->initial = before(start, rest);
        value /= 1000;
        variable->largest = MAX(value, -value);
        variable->can_fall = value < 0;
        if (!variable->holds || role_find(p, ROLE_VARIABLE, variable->initial)) return false;
    }
    if (!trim(rest).size) return true;
    variable->has_range = take_bound(&rest, &variable->low) && take_bound(&rest, &variable->high);
    if (!has_value) variable->holds = HOLDS_NUMBER;
    return variable->has_range && variable->holds == HOLDS_NUMBER &&
           variable->low <= variable->high &&
           (!has_value || (value >= variable->low && value <= variable->high));
}

static void declare(Production *p, const Line *line) {
    Str rest = line->text;
    Str name = take_name(&rest);
    const Role *earlier = role_find(p, ROLE_VARIABLE, name);
    if (earlier && (line->kind != LINE_WORK || earlier->module == p->script->module)) {
        diag_note(REPORT_AT(p, E8507, name, "`%.*s` is declared twice", STR_ARG(name)),
                  earlier->span, "first declared here");
        return;
    }
    Role *variable = role_add(p, ROLE_VARIABLE, name, span_of(p, name));
    variable->is_declared = true;
    variable->is_work = line->kind == LINE_WORK;
    if (line->kind == LINE_NAME) variable->holds = HOLDS_TYPED_NAME;
    if (name.size && read_declaration(p, variable, trim(rest))) return;
    diag_help(REPORT_AT(p, E8506, line->text, "this declaration cannot be read"), "%s",
              line->kind == LINE_NAME
                  ? "it looks like `@name hero = Ren`"
                  : "it looks like `@var met = false`, `@var gold = 100` or `@var love = 0 "
                    "(0..10)`, where the value lies in the range");
    variable->initial = (Str){0};
    variable->has_range = false;
}

static void introduce(Production *p, const Line *line) {
    Assignment assignment;
    if (line->kind == LINE_UNLOCK && !role_find(p, ROLE_UNLOCK, line->text))
        role_add(p, ROLE_UNLOCK, line->text, span_of(p, line->text));
    if (is_assignment(line) && read_assignment(line, &assignment) &&
        !role_find(p, ROLE_VARIABLE, assignment.name))
        role_add(p, ROLE_VARIABLE, assignment.name, span_of(p, assignment.name));
}

static void infer(Production *p, const Line *line, bool is_last_pass) {
    Assignment assignment;
    if (is_last_pass && (line->kind == LINE_IF || line->kind == LINE_ELIF))
        note_comparisons(p, line->text);
    if (is_last_pass && line->options && line->options->guard.data)
        note_comparisons(p, line->options->guard);
    if (!is_assignment(line) || !read_assignment(line, &assignment)) return;
    Role *variable = role_find(p, ROLE_VARIABLE, assignment.name);
    int64_t largest;
    Holds holds = holds_given(p, assignment, &largest);
    if (!variable->holds) variable->holds = holds;
    variable->largest = MIN(MAX(variable->largest, largest), LONGEST_REACH);
    variable->can_fall |= assignment.sign == '-' || find_any(assignment.value, "-ー").size;
    /* A copy of one that can fall can fall too. */
    for (Str rest = assignment.value; rest.size; take_character(&rest)) {
        const Role *source = role_find(p, ROLE_VARIABLE, take_name(&rest));
        variable->can_fall |= source && (source->can_fall || source->def || source->low < 0);
    }
    if (!is_last_pass && assignment.sign != '=')
        variable->gains = MIN(variable->gains + largest, LONGEST_REACH);
}

void declare_variables(Production *p) {
    enum { DECLARE, INTRODUCE, INFER, INFER_COPIES, PASS_COUNT };
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        LIST_EACH (script, p->scripts) {
            p->script = *script;
            LIST_EACH (line, (*script)->lines) {
                p->source = line->source;
                if (pass == DECLARE && line->kind >= LINE_VAR && line->kind <= LINE_NAME)
                    declare(p, line);
                if (pass == INTRODUCE) introduce(p, line);
                if (pass >= INFER) infer(p, line, pass == INFER_COPIES);
            }
            LIST_EACH (row, (*script)->rows) {
                if (pass == INFER_COPIES && row->condition_cell.start)
                    note_comparisons(p, enter_cell(p, row->condition_cell));
            }
        }
    }
}

/* Room for all its gains at once, and for ten times any number that it meets. */
static void choose_range(Role *counter) {
    int64_t needed = MAX(10 * counter->largest - 1, counter->largest + counter->gains);
    counter->high = USUAL_REACH;
    while (counter->high < needed && counter->high < LONGEST_REACH)
        counter->high = counter->high * 10 + 9;
    counter->low = counter->can_fall ? -counter->high : 0;
}

static void write_variable(Production *p, Output *out, Role *variable) {
    output_new_line(out, variable->span);
    if (variable->holds == HOLDS_TYPED_NAME) {
        buffer_format(&out->text, "pub const %s: play::Text = play::typed_name(\"%s\", t![",
                      variable->identifier, variable->identifier);
        output_string(out, variable->initial);
        output_add(out, "]);");
        return;
    }
    buffer_format(&out->text, "%s static mut %s: ", variable->is_work ? "#[work]" : "pub",
                  variable->identifier);
    if (variable->holds == HOLDS_NUMBER) {
        if (!variable->has_range) choose_range(variable);
        int64_t initial = MIN(MAX(0, variable->low), variable->high);
        read_integer(variable->initial, &initial);
        buffer_format(&out->text, "Int<%lld, %lld> = %lld;", (long long)variable->low,
                      (long long)variable->high, (long long)initial);
        return;
    }
    output_add(out, variable->holds == HOLDS_WORDS ? "play::Text = " : "bool = ");
    p->source = sources_find(p->diags->sources, variable->span);
    if (!variable->initial.size || !write_expression(p, out, variable->initial))
        output_add(out, variable->holds == HOLDS_WORDS ? "\"\"" : "false");
    output_add(out, ";");
}

void write_variables(Production *p, Output *out) {
    LIST_EACH (each, p->roles) {
        Role *role = *each;
        if (role->module != p->script->module || role->def) continue;
        if (role->kind == ROLE_VARIABLE) write_variable(p, out, role);
        if (role->kind == ROLE_UNLOCK)
            output_line(out, role->span, "pub static %s: play::Meta<bool> = play::meta(false);",
                        role->identifier);
    }
}

static bool check_fit(Production *p, const Role *variable, Assignment assignment) {
    int64_t number;
    Holds holds = holds_given(p, assignment, &number);
    Str name = assignment.name;
    if (holds && holds != variable->holds && variable->holds && variable->holds != HOLDS_OTHER) {
        diag_note(REPORT_AT(p, E8507, name, "`%.*s` is a %s, but this treats it as a %s",
                            STR_ARG(name), NOUNS[variable->holds], NOUNS[holds]),
                  variable->span, "it is first named here");
        return false;
    }
    if (assignment.sign != '=' || !variable->has_range ||
        !read_integer(assignment.value, &number) ||
        (number >= variable->low && number <= variable->high))
        return true;
    diag_note(REPORT_AT(p, E8507, assignment.value, "`%.*s` runs only from %lld to %lld",
                        STR_ARG(name), (long long)variable->low, (long long)variable->high),
              variable->span, "it is declared here");
    return false;
}

void write_assignment(Production *p, Output *out, const Line *line) {
    Assignment assignment;
    if (!read_assignment(line, &assignment)) {
        diag_help(REPORT_AT(p, E8506, line->text, "this is no variable and value"),
                  "it looks like `@set met`, `@set love += 1` or `@set route = \"sea\"`; a "
                  "variable's name has no spaces");
        return;
    }
    const Role *variable = role_require(p, ROLE_VARIABLE, assignment.name);
    Output value = {0};
    if (!assignment.value.data) output_add(&value, assignment.implied);
    if (check_fit(p, variable, assignment) &&
        (!assignment.value.data || write_expression(p, &value, assignment.value))) {
        bool is_plain = assignment.sign == '=';
        bool clamps = is_plain && variable->holds == HOLDS_NUMBER &&
                      !read_integer(assignment.value, &(int64_t){0});
        size_t start = out->text.size;
        output_line(out, span_of(p, line->all), "%s %.*s= %s", role_path(p, variable), !is_plain,
                    &assignment.sign, clamps ? "(" : "");
        output_append(out, &value);
        output_add(out, clamps ? ").saturate();" : ";");
        if (variable->holds == HOLDS_NUMBER && find_any(assignment.value, ".").size)
            output_reword(
                out, start,
                (Rewording){clamps ? E2022 : E2001, .help = "a counter holds whole numbers"});
    }
    output_free(&value);
}

/* Signature help: the call or the staging command that the cursor is in. */
#include "lang/docs/declaration.h"
#include "lsp/completion.h"
#include "lsp/probe.h"

/* Frees the label. */
static json_t *signature_help(const Names *names, const Def *def, Buffer *label, json_t *parameters,
                              uint32_t active) {
    Buffer docs = {0};
    add_docs(names, def, &docs);
    json_t *help =
        json_pack("{s[{so so so}] si sI}", "signatures", "label", json_text(buffer_str(label)),
                  "parameters", parameters, "documentation", json_markdown(&docs),
                  "activeSignature", 0, "activeParameter", (json_int_t)active);
    buffer_free(label);
    return help;
}

static void add_parameter(const Sources *sources, Span span, Buffer *label, json_t *parameters) {
    if (json_array_size(parameters)) buffer_add(label, str_from(", "));
    json_int_t start = (json_int_t)utf16_length(buffer_str(label));
    add_flattened(sources, span, label);
    json_array_append_new(parameters, json_pack("{s[II]}", "label", start,
                                                (json_int_t)utf16_length(buffer_str(label))));
}

static json_t *describe_call(const Analysis *analysis, const Def *def, bool is_method,
                             uint32_t active) {
    if (!def || (def->kind != DEF_FUNCTION && !def->variant)) return NULL;
    const Sources *sources = &analysis->sources;
    json_t *parameters = json_array();
    Buffer label = {0};
    buffer_format(&label, "%s(", def_name(&analysis->names, def));
    if (def->variant) {
        LIST_EACH (field, def->variant->fields)
            add_parameter(sources, field->type->span, &label, parameters);
    } else {
        LIST_EACH (parameter, def->item->parameters) {
            Span span = parameter->pattern->span;
            if (parameter->type) span.end = parameter->type->span.end;
            if (parameter->type || !is_method) add_parameter(sources, span, &label, parameters);
        }
    }
    buffer_add_char(&label, ')');
    if (!def->variant && def->item->type) {
        buffer_add(&label, str_from(" -> "));
        add_flattened(sources, def->item->type->span, &label);
    }
    return signature_help(&analysis->names, def, &label, parameters, active);
}

/* The commas that part the arguments, which leaves out those among a closure's parameters. */
static uint32_t count_arguments(const Surroundings *around, uint32_t open) {
    uint32_t count = 0;
    int depth = 0;
    bool is_in_bars = false;
    for (uint32_t i = open + 1; i < around->tokens.count; i++) {
        uint8_t kind = around->tokens.items[i].kind;
        depth += (kind == '(' || kind == '[' || kind == '{') -
                 (kind == ')' || kind == ']' || kind == '}');
        if (kind == '|' && !depth)
            is_in_bars = !is_in_bars && (i == open + 1 || around->tokens.items[i - 1].kind == ',');
        count += kind == ',' && !depth && !is_in_bars;
    }
    return count;
}

static json_t *kagari_signature(Request *request) {
    Surroundings around = surroundings_of(request);
    for (uint32_t i = around.open.count; i-- > 0 && !around.is_in_comment;) {
        uint32_t open = around.open.items[i];
        const Token *bracket = &around.tokens.items[open];
        if (bracket->kind == '{') break;
        if (bracket->kind != '(' || open < 2 || bracket[-1].kind != TOKEN_NAME) continue;
        Sighting at =
            probe(request, &around, bracket[-1].span.start, around.is_in_string ? "\"" : "");
        return describe_call(request->analysis, at.found, bracket[-2].kind == '.',
                             count_arguments(&around, open));
    }
    return NULL;
}

json_t *handle_signature(Request *request) {
    if (!request->analysis) return NULL;
    if (!is_screenplay(request->document->path)) return kagari_signature(request);
    const Role *command = command_at_cursor(request, &(Str){0});
    if (!command) return NULL;
    Buffer label = {0};
    describe_usage(request->analysis->names.production, command, &label);
    return signature_help(&request->analysis->names, command->def, &label, json_array(), 0);
}

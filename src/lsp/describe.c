/* Hover: what a name is, and what its comment says. */
#include "lang/docs/declaration.h"
#include "lang/screenplay/slots.h"
#include "lsp/request.h"

const char *command_spelling(Arena *arena, const Role *command) {
    char *spelling = str_copy(arena, command->written);
    char *gap = strchr(spelling, '_');
    if (gap) *gap = ' ';
    return spelling;
}

void describe_usage(Production *p, const Role *command, Buffer *out) {
    const ParameterList *parameters = &command->def->item->parameters;
    buffer_format(out, "@%s", command_spelling(&p->arena, command));
    for (uint32_t i = 1; i < parameters->count; i++) {
        Slot slot;
        if (parameters->items[i].type &&
            slot_of_parameter(p, command->def, &parameters->items[i], &slot))
            slot_describe(&slot, out);
    }
}

static void add_declaration(Request *request, const Use *use, Buffer *code, Buffer *docs) {
    static const char *const nouns[] = {"scene", "variable", "command", "unlock", "ending"};
    static const char *const holdings[] = {
        "", ": a flag", ": a counter", ": a text", ": a name that the player types", ""};
    Analysis *analysis = request->analysis;
    const Role *role = use->role;
    if (role && role->kind == ROLE_COMMAND) {
        describe_usage(analysis->names.production, role, code);
        add_docs(&analysis->names, role->def, docs);
    } else if (use->kind == USE_DEF) {
        add_signature(&analysis->names, use->def, code);
        add_docs(&analysis->names, use->def, docs);
    } else if (role) {
        buffer_format(code, "%s %.*s%s", nouns[role->kind], STR_ARG(role->written),
                      holdings[role->kind == ROLE_VARIABLE ? role->holds : HOLDS_UNKNOWN]);
        if (role->holds == HOLDS_NUMBER && role->has_range)
            buffer_format(code, " from %lld to %lld", (long long)role->low, (long long)role->high);
    } else {
        buffer_add(code, sources_text(&analysis->sources, use->span));
        if (use->type) buffer_format(code, ": %s", type_name(&analysis->types, use->type));
        if (use->kind == USE_FIELD) add_doc_comment(&analysis->sources, use->target, docs);
    }
}

json_t *handle_hover(Request *request) {
    const Use *use = request_use(request);
    if (!use) return NULL;
    Buffer text = {0};
    Buffer docs = {0};
    buffer_format(&text, "```%s\n",
                  use->role && (!use->def || use->role->kind == ROLE_COMMAND) ? "text" : "kagari");
    add_declaration(request, use, &text, &docs);
    buffer_format(&text, "\n```%s%s", docs.size ? "\n\n" : "", buffer_str(&docs).data);
    buffer_free(&docs);
    return json_pack("{so so}", "contents", json_markdown(&text), "range",
                     range_of_span(&request->analysis->sources, use->span));
}

/* A condition is compiled after all of the game, so no function or site changes its number. */
#include "lang/compile_condition.h"

#include "lang/screenplay/screenplay.h"

bool span_has_line(Sources *sources, Span span, SourceLine line) {
    return sources_touch_line(sources, span, line.file, line.number);
}

/* The innermost scene or procedure that has the line, or NULL. */
static const Def *find_host(const Names *names, SourceLine line) {
    const Def *host = NULL;
    LIST_EACH (def, names->defs) {
        if (def_function_kind(*def) >= KIND_INSTANT &&
            span_has_line(names->diags->sources, (*def)->item->span, line))
            host = *def;
    }
    return host;
}

/* The condition is spelt as the file that has the line would spell it. */
static Source *write_function(Names *names, const Condition *condition) {
    const Def *host = names->production ? find_host(names, condition->line) : NULL;
    Source *source = host ? production_expand_condition(names->production, host->scope->module,
                                                        condition->name, str_from(condition->text))
                          : NULL;
    if (source) return source;
    source =
        sources_add(names->diags->sources, condition->name,
                    str_from(str_format(&names->arena, "pushdown fn condition() -> bool {\n%s\n}",
                                        condition->text)));
    if (source) source->first_line = 0; /* So that the expression begins on line 1. */
    return source;
}

const Item *parse_condition(Names *names, Condition *condition) {
    Diagnostics *diags = names->diags;
    condition->has_errors = true;
    Source *source = write_function(names, condition);
    if (!source) {
        diag_report(diags, E1002, (Span){0}, "the game's sources are over 2 GiB in all");
        return NULL;
    }
    ItemList items = parse_file(source, &names->symbols, diags, &names->arena);
    if (diags->error_count) return NULL;
    condition->has_errors = items.count != 1 || items.items[0]->item_blocks.count;
    if (!condition->has_errors) return items.items[0];
    diag_report(diags, E0001, source_span_at(source, 2, 1),
                "a condition is one expression, and declares no items");
    return NULL;
}

/* A variable that is borrowed counts as changed if anything is written through any reference. */
static bool has_effects(const Program *program, const Function *condition) {
    bool assigns = false, borrows = false, stores = false;
    bool *is_seen = NEW_ARRAY(bool, program->functions.count);
    IndexList waiting = {0};
    LIST_PUSH(waiting, condition->index);
    while (waiting.count) {
        const Function *function = program->functions.items[LIST_POP(waiting)];
        if (is_seen[function->index]) continue;
        is_seen[function->index] = true;
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            Instruction in = function->code[pc];
            assigns |= in.op == OP_SET_GLOBAL || in.op == OP_OWN_GLOBAL;
            borrows |= in.op == OP_REF_GLOBAL;
            stores |= in.op == OP_STORE || in.op == OP_STORE_INDEX || in.op == OP_OWN;
            if (OPCODE_INFO[in.op].x == X_FUNCTION) LIST_PUSH(waiting, (uint32_t)in.x);
            if (in.op != OP_CALL_VALUE) continue;
            LIST_EACH (callee, program->functions) {
                if ((*callee)->address_taken && (*callee)->signature == (uint32_t)in.x)
                    LIST_PUSH(waiting, (*callee)->index);
            }
        }
    }
    LIST_FREE(waiting);
    memory_free(is_seen);
    return assigns || (borrows && stores);
}

void compile_condition(Codegen *codegen, Condition *condition, const Item *item) {
    Names *names = codegen->types->names;
    const Def *host = find_host(names, condition->line);
    if (!host) return;
    Def *def = def_create(names, DEF_FUNCTION, item->name, host->scope);
    def->item = item;
    def->parent = host->scope->module;
    codegen->story_jobs.count = 0;
    uint32_t index = instance_get(codegen, def, codegen->types->unit, item->span)->function;
    codegen_finish(codegen);
    condition->function = codegen->vm->program.functions.items[index];
    condition->has_errors = names->diags->error_count != 0;
    condition->has_effects = has_effects(&codegen->vm->program, condition->function);
}

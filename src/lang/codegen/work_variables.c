/* `#[work]` variables. A module that has any gets a procedure that resets them all, and each of its
 * scenes calls that on leaving the module, unless another of them is still on the stack. */
#include "lang/codegen/emitter.h"

typedef LIST(const Def *) DefList;

static uint32_t compile_reset(Codegen *codegen, const Def *module, const DefList *variables) {
    Program *program = &codegen->vm->program;
    Span span = variables->items[0]->name.span;
    const char *name =
        str_format(&program->arena, "%s::{work}", def_path(codegen->types->names, module));
    Function reset = {
        .name = name, .span = span, .kind = KIND_INSTANT, .result = REP_INT, .is_closure = true};
    Emitter e = {
        .codegen = codegen, .function = program_add_function(program, reset), .result = REP_INT};
    LIST_EACH (each, *variables) {
        const Def *def = *each;
        EMIT(&e, def->name.span, OP_ITEM, .rep = type_rep(def->type),
             .x = (int32_t)program->globals.items[def->index].initial);
        EMIT(&e, def->name.span, OP_SET_GLOBAL, .x = (int32_t)def->index);
    }
    emit_value(&e, span, REP_INT, VALUE_UNIT, 0);
    EMIT(&e, span, OP_RETURN, .rep = REP_INT);
    emitter_finish(&e, span, &program->arena);
    return e.function;
}

void compile_work_resets(Codegen *codegen) {
    Types *types = codegen->types;
    Map lists = {0};
    DefList modules = {0};
    LIST_EACH (each, types->names->defs) {
        const Def *def = *each;
        if (!(def->attributes & ATTRIBUTE_WORK) || def->type->flags & TYPE_HAS_ERROR) continue;
        const Def *module = def->scope->module;
        DefList *variables = map_get_pointer(&lists, module->id);
        if (!variables) {
            variables = ARENA_NEW(types->arena, DefList);
            map_put_pointer(&lists, module->id, variables);
            LIST_ADD(types->arena, modules, module);
        }
        LIST_ADD(types->arena, *variables, def);
    }
    LIST_EACH (module, modules) {
        map_put(&codegen->work_resets, (*module)->id,
                compile_reset(codegen, *module, map_get_pointer(&lists, (*module)->id)));
    }
    map_free(&lists);
}

uint32_t work_reset_of(const Codegen *codegen, const Def *scene) {
    return (uint32_t)map_get(&codegen->work_resets, scene->scope->module->id);
}

void emit_work_reset(Emitter *e, Span span) {
    if (!e->work_reset) return;
    uint32_t top = e->top;
    uint32_t reg = register_take(e);
    Label nested = {0};
    EMIT(e, span, OP_NESTED, .rep = REP_INT, .a = reg, .x = (int32_t)e->work_reset);
    emit_jump_on_number(e, span, OP_IF_NE_N, reg, 0, &nested);
    EMIT(e, span, OP_CALL, .rep = REP_INT, .a = reg, .x = (int32_t)e->work_reset);
    label_place(e, &nested);
    e->top = top;
}

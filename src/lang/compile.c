#include "lang/compile.h"

#include "lang/compile_condition.h"
#include "lang/sema/system.h"
#include "lang/types/lower.h"

static bool has_body(const Def *def) {
    return (def->kind == DEF_FUNCTION && def->item->body) || def->kind == DEF_CONST ||
           def->kind == DEF_STATIC;
}

static void declare_globals(Codegen *codegen, Names *names) {
    Program *program = &codegen->vm->program;
    LIST_EACH (each, names->defs) {
        Def *def = *each;
        if (def->kind != DEF_STATIC || !def->item->is_mut) continue;
        def->index = program->globals.count;
        LIST_PUSH(
            program->globals,
            (Global){
                .name = str_copy(&program->arena, str_from(def_path(names, def))),
                .span = def->name.span,
                .shape = type_shape(codegen->types, &program->arena, def->type),
                .initial =
                    instance_get(codegen, def, codegen->types->unit, def->name.span)->constant});
    }
}

static void declare_entry(Codegen *codegen, const Instance *instance) {
    Program *program = &codegen->vm->program;
    Types *types = codegen->types;
    const Type *signature = instance->def->type;
    if (signature->kind == TYPE_ERROR) return;
    LIST_PUSH(program->entries,
              (Entry){instance->function,
                      type_shape(types, &program->arena,
                                 type_tuple(types, signature->parts, signature->count - 1)),
                      type_shape(types, &program->arena, type_result(signature))});
}

/* It has no function, so the checker never sees it. */
static void report_unused_generic_scenes(const Codegen *codegen, Names *names) {
    LIST_EACH (each, names->defs) {
        const Def *def = *each;
        if (def_function_kind(def) != KIND_SCENE || map_get(&codegen->instantiated, def->id))
            continue;
        diag_report(names->diags, W5008, def->name.span, "no entry leads to the scene `%s`",
                    def_name(names, def));
    }
}

static void compile_items(Codegen *codegen, Names *names, bool includes_std) {
    declare_globals(codegen, names);
    compile_work_resets(codegen);
    LIST_EACH (each, names->defs) {
        Def *def = *each;
        if (!has_body(def) || (def->is_std && !includes_std)) continue;
        if (def->generics.count) {
            codegen_check_template(codegen, def);
            continue;
        }
        const Instance *instance = instance_get(codegen, def, codegen->types->unit, def->name.span);
        if (def->attributes & ATTRIBUTE_ENTRY) declare_entry(codegen, instance);
    }
    codegen_finish(codegen);
}

/* Last, so that it moves none of the game's own functions. */
static void compile_standard_system(Codegen *codegen, Names *names) {
    Def *system = names->known[KNOWN_STANDARD_SYSTEM];
    uint32_t first = codegen->constants.count;
    instance_get(codegen, system, codegen->types->unit, system->name.span);
    compile_plain_jobs(codegen);
    for (uint32_t i = first; i < codegen->constants.count; i++)
        evaluate_constant(codegen, codegen->constants.items[i]);
}

bool compile(const CompileDesc *desc) {
    uint32_t errors = desc->diags->error_count;
    desc->vm->depth_limit = desc->project->recursion_depth;
    Names names = {.project = desc->project,
                   .std_files = desc->std_files ? desc->std_files : STD_FILES,
                   .diags = desc->diags};
    if (names_load(&names)) {
        const Item *condition = desc->condition && !desc->diags->error_count
                                    ? parse_condition(&names, desc->condition)
                                    : NULL;
        Types types;
        Sema sema;
        Codegen codegen;
        types_init(&types, &names);
        check_items(&types);
        check_system_signatures(&types);
        sema_init(&sema, &types, desc->vm);
        codegen_init(&codegen, &sema);
        compile_items(&codegen, &names, desc->std_files != NULL);
        if (desc->diags->error_count == errors) {
            sema_report_idle_variables(&sema);
            report_unused_generic_scenes(&codegen, &names);
            check_modes(&sema);
            if (!find_main(&types)) compile_standard_system(&codegen, &names);
        }
        if (condition && !desc->diags->error_count)
            compile_condition(&codegen, desc->condition, condition);
        codegen_destroy(&codegen);
        sema_destroy(&sema);
        types_destroy(&types);
    }
    names_destroy(&names);
    return desc->diags->error_count == errors;
}

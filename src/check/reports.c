#include "check/reports.h"

#include "story/story.h"
#include "vm/describe.h"
#include "vm/text.h"

enum { TOLD_CHOICES = 8, TOLD_VARIABLES = 8 };

Findings findings_create(const CheckDesc *desc, bool wants_only_faults) {
    const Program *program = &desc->runtime->vm->program;
    Findings findings = {.desc = desc, .wants_only_faults = wants_only_faults};
    findings.steps = arena_alloc(&findings.arena, program->sites.count);
    findings.scenes = arena_alloc(&findings.arena, program->functions.count);
    findings.merged = arena_alloc(&findings.arena, program->sites.count);
    return findings;
}

static void add_chosen(const Story *story, Buffer *out) {
    uint64_t answer = story->guide->decisions.items[story->route.decisions.count].answer;
    buffer_add(out, str_from(out->size ? ", then \"" : "\""));
    LIST_EACH (row, story->menu) {
        if (row->is_enabled && value_tag(row->answer) == answer) text_flatten(row->label, out);
    }
    buffer_add_char(out, '"');
}

void tell_route(const CheckDesc *desc, Diagnostic *diag, const char *lead, const Route *route) {
    if (!diag) return;
    const Program *program = &desc->runtime->vm->program;
    uint32_t left = 0;
    LIST_EACH (decision, route->decisions)
        left += program->sites.items[decision->site].kind == SITE_CHOICE;
    Buffer text = {0};
    if (left > TOLD_CHOICES)
        buffer_format(&text, "%u earlier arm%s", left - TOLD_CHOICES,
                      left > TOLD_CHOICES + 1 ? "s" : "");
    Story *story = story_create(desc->runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    do {
        if (left && story->status == STORY_AT_CHOICE && left-- <= TOLD_CHOICES)
            add_chosen(story, &text);
    } while (left && story_follow(story) == GUIDE_ONWARD);
    story_destroy(story);
    runtime_discard_writes(desc->runtime);
    if (text.size) diag_note(diag, (Span){0}, "%s by choosing %s", lead, text.data);
    buffer_truncate(&text, 0);
    route_format(program, route, &text);
    LIST_ADD(&desc->diags->arena, diag->routes, buffer_finish(&text, &desc->diags->arena));
}

/* The story variables that the choice reads itself or, if it reads none, those that have changed.
 */
static void describe_witness(const Vm *vm, const Site *site, Buffer *out) {
    const Program *program = &vm->program;
    const Function *function = program->functions.items[site->function];
    bool *is_read = NEW_ARRAY(bool, program->globals.count);
    bool reads_any = false;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Span span = function->spans[pc];
        if (OPCODE_INFO[function->code[pc].op].x != X_GLOBAL || span.start < site->span.start ||
            span.end > site->span.end)
            continue;
        is_read[function->code[pc].x] = reads_any = true;
    }
    for (uint32_t i = 0, told = 0; i < program->globals.count && told <= TOLD_VARIABLES; i++) {
        const Global *global = &program->globals.items[i];
        Value value = value_field(*vm_globals(vm), i);
        bool has_changed = !value_equal(value, program->constants.items[global->initial]);
        if (reads_any ? !is_read[i] : !has_changed && program->globals.count > TOLD_VARIABLES)
            continue;
        buffer_add(out, str_from(told ? ", " : "when "));
        buffer_format(out, told++ < TOLD_VARIABLES ? "%s = " : "...", global->name);
        if (told <= TOLD_VARIABLES) describe_value(program, global->shape, value, out);
    }
    memory_free(is_read);
}

Diagnostic *report_stuck_choice(const CheckDesc *desc, const Site *site) {
    Diagnostic *diag = diag_report(desc->diags, E5003, site->span,
                                   "the player can reach this choice with every arm hidden");
    if (!diag) return NULL;
    Buffer witness = {0};
    describe_witness(desc->runtime->vm, site, &witness);
    diag_label(diag, "it needs an arm without a guard, or a test before it");
    if (witness.size) diag_note(diag, (Span){0}, "%s", witness.data);
    buffer_free(&witness);
    return diag;
}

Diagnostic *report_no_ending(const CheckDesc *desc, const Site *site) {
    Diagnostic *diag =
        diag_report(desc->diags, W5013, site->span, "no ending can be reached from this step");
    diag_help(diag, "give the loop that follows a way out, or loosen the guard on the one it has");
    return diag;
}

Diagnostic *report_story_fault(Findings *findings) {
    Vm *vm = findings->desc->runtime->vm;
    if (vm->fault.code == W5014) {
        LIST_ADD(&findings->arena, findings->saturating, vm->fault.span.start);
        return vm_report_fault(vm, findings->desc->diags, vm->fault.span, "");
    }
    bool breaks_precondition = vm->fault.code == E5015;
    /* With no caller, these are arguments that the entry is never started with. */
    if (breaks_precondition && vm->fault.origin.start == vm->fault.span.start) return NULL;
    findings->story_can_fail = true;
    return vm_report_fault(vm, findings->desc->diags,
                           breaks_precondition ? vm->fault.caller : vm->fault.span,
                           "the story can fail: ");
}

const char *render_name(const Program *program, uint32_t render, Buffer *space) {
    const Function *function = program->functions.items[render];
    buffer_truncate(space, 0);
    buffer_format(space, function->is_closure ? "the inline render" : "the render `%s`",
                  function->name);
    return space->data;
}

static Diagnostic *report_varying_read(const CheckDesc *desc, const Site *site, uint32_t render) {
    Stage *stage = &desc->runtime->stage;
    Span read = stage->vm->fault.span;
    Buffer name = {0};
    Buffer part = {0};
    screen_name_part(stage, stage->misread, &part);
    Diagnostic *diag = diag_report(desc->diags, W5004, site->span, "%s reads %s, which may vary",
                                   render_name(&stage->vm->program, render, &name), part.data);
    diag_note(diag, read, "it is read here, so the render cannot be checked");
    diag_help(diag, "set it before it is read, or remove its `may_vary()`");
    buffer_free(&name);
    buffer_free(&part);
    return diag;
}

Diagnostic *report_render_fault(const CheckDesc *desc, const Site *site, uint32_t render) {
    Vm *vm = desc->runtime->vm;
    if (vm->fault.code == W5004) return report_varying_read(desc, site, render);
    Buffer context = {0};
    render_name(&vm->program, render, &context);
    buffer_add(&context, str_from(" fails: "));
    Diagnostic *diag = vm_report_fault(vm, desc->diags, site->span, context.data);
    buffer_free(&context);
    return diag;
}

void leave_undecided(Findings *findings, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(&findings->arena, findings->undecided,
             (Question){span, str_vformat(&findings->arena, format, arguments), false});
    va_end(arguments);
}

/* Hands each of a game's shaders to the validator, and places its faults in the author's file. */
#include "cli/shaders.h"

#include "draw/validator.h"

/* The compiler read the same text, under the asset folder's name and the file's own spelling. */
static Span find_span(const Sources *sources, const ShaderFile *file, Str place) {
    const Source *found = NULL;
    LIST_EACH (source, sources->files) {
        if (!str_equal((*source)->text, file->text)) continue;
        if (!found || str_ends_with(str_from((*source)->name), file->path.data)) found = *source;
    }
    uint32_t start = found ? found->base + (uint32_t)(place.data - file->text.data) : 0;
    return (Span){start, found ? start + (uint32_t)place.size : 0};
}

void check_shaders(const Program *program, Diagnostics *diags) {
    Validator *validator = validator_create();
    LIST_EACH (attachment, program->attachments) {
        ShaderFile file;
        WgslFault fault;
        if (diags->overflowed || !shader_from_attachment(attachment, &file)) continue;
        if (!validator_check(validator, &file, &fault)) {
            Span span = find_span(diags->sources, &file, fault.place);
            diag_report(diags, E8601, span, "shader `%s` (%s): line %u: %s", file.path.data,
                        shader_role_name(file.role), sources_locate(diags->sources, span).line,
                        fault.message);
        } else if (validator_excuse(validator)) {
            diag_report(diags, W8604, find_span(diags->sources, &file, (Str){file.text.data, 0}),
                        "the shader `%s` went unchecked: %s", file.path.data,
                        validator_excuse(validator));
        }
    }
    validator_destroy(validator);
}

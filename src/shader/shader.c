/* Where the text of each shader is kept. */
#include "shader/shader.h"

#include "base/embedded.h"

extern const EmbeddedFile STD_SHADERS[];

/* An attachment's name is this, the role's digit, a slash and the path. */
#define PREFIX "shader/"

const char *shader_role_name(ShaderRole role) {
    static const char *const NAMES[ROLE_COUNT] = {"color",   "mix",          "mask",
                                                  "texture", "local motion", "transitional motion"};
    return NAMES[role];
}

static const char *attachment_name(Arena *arena, ShaderRole role, Str path) {
    return str_format(arena, PREFIX "%d/%.*s", (int)role, STR_ARG(path));
}

void shader_attach(Program *program, const ShaderFile *file) {
    const char *name = attachment_name(&program->arena, file->role, file->path);
    if (!program_attachment(program, name).data) program_attach(program, name, file->text);
}

ShaderFile shader_find(const Program *program, ShaderRole role, Str path) {
    ShaderFile file = {.role = role, .path = path};
    Arena arena = {0};
    if (shader_is_std(path)) {
        const EmbeddedFile *embedded =
            embedded_find(STD_SHADERS, str_copy(&arena, path) + strlen("std/"));
        if (embedded) file.text = embedded->contents;
    } else {
        file.text = program_attachment(program, attachment_name(&arena, role, path));
    }
    arena_destroy(&arena);
    return file;
}

bool shader_from_attachment(const Attachment *attachment, ShaderFile *file) {
    if (!str_starts_with(str_from(attachment->name), PREFIX)) return false;
    const char *rest = attachment->name + strlen(PREFIX);
    if (rest[0] < '0' || rest[0] >= '0' + ROLE_COUNT || rest[1] != '/') return false;
    *file = (ShaderFile){(ShaderRole)(rest[0] - '0'), str_from(rest + 2), attachment->bytes};
    return true;
}

/* A shader as a game holds it: a WGSL file, the role that it plays, and the layout of its
 * arguments. The text of a game's own files is attached to the program, and that of std's is
 * embedded. */
#pragma once

#include "vm/program.h"

/* In the order of the shader types in std/screen/shader.kis. */
typedef enum {
    ROLE_COLOR,
    ROLE_MIX,
    ROLE_MASK,
    ROLE_TEXTURE,
    ROLE_LOCAL_MOTION,
    ROLE_TRANSITIONAL_MOTION,
    ROLE_COUNT,
} ShaderRole;

/* The fields of a shader's value. */
enum {
    SHADER_PATH,
    SHADER_LAYOUT,      /* See arguments.h. */
    SHADER_ARGS_SIZE,   /* In bytes, as the file declares it. */
    SHADER_READS_CLOCK, /* Otherwise its picture need not be drawn again as time passes. */
};

typedef struct {
    ShaderRole role;
    Str path; /* Empty if there is no shader. */
    Str text; /* `data` is NULL if there is no such file. */
} ShaderFile;

/* Such as "local motion". */
const char *shader_role_name(ShaderRole role);

static inline bool shader_is_std(Str path) {
    return str_starts_with(path, "std/");
}

static inline bool role_is_motion(ShaderRole role) {
    return role >= ROLE_LOCAL_MOTION;
}

void shader_attach(Program *program, const ShaderFile *file);
ShaderFile shader_find(const Program *program, ShaderRole role, Str path);
/* False unless the attachment is one of the game's shaders. */
bool shader_from_attachment(const Attachment *attachment, ShaderFile *file);

/* Reads a shader's file, describes its arguments for the engine, and sees that the two agree. */
#include "lang/sema/shaders.h"

#include "base/file.h"
#include "shader/arguments.h"
#include "shader/shader.h"
#include "shader/wgsl.h"

static LayoutKind leaf_kind(const Type *type) {
    if (type->kind == TYPE_BOOL) return LAYOUT_BOOL;
    if (type->kind == TYPE_MACHINE) return type->detail == REP_I32 ? LAYOUT_I32 : LAYOUT_U32;
    if (type->kind != TYPE_NAMED) return LAYOUT_UNIT;
    switch (type->def->known) {
    case KNOWN_DECIMAL:
    case KNOWN_RAT: return LAYOUT_NUMBER;
    case KNOWN_ANGLE: return LAYOUT_ANGLE;
    case KNOWN_DURATION: return LAYOUT_DURATION;
    case KNOWN_COLOR: return LAYOUT_COLOR;
    default: return type_is_plain_enum(type) ? LAYOUT_U32 : LAYOUT_PAIR;
    }
}

typedef struct {
    Checker *c;
    int parts_left;
    bool is_broken; /* It holds something that has been reported. */
} Survey;

static Value layout_of(Survey *survey, Type *type, int depth) {
    Types *types = survey->c->types;
    Heap *heap = &survey->c->sema->vm->heap;
    if (depth > LAYOUT_DEPTH_LIMIT) survey->parts_left = 0;
    if (--survey->parts_left < 0) return value_from_int(LAYOUT_TOO_LARGE);
    survey->is_broken |= type->kind == TYPE_ERROR;
    if (type->kind == TYPE_ARRAY) {
        survey->is_broken |= type->parts[1]->value <= 0;
        return HEAP_RECORD(heap, LAYOUT_ARRAY, layout_of(survey, type->parts[0], depth + 1),
                           value_from_int((int64_t)MIN(type->parts[1]->value, INT32_MAX)));
    }
    if (type->kind != TYPE_NAMED || !(type->def->attributes & ATTRIBUTE_SHADER_ARG))
        return value_from_int(leaf_kind(type));
    Value layout = heap_record(heap, LAYOUT_STRUCT, NULL, 0);
    const VariantDecl *variant = type->def->variant;
    for (uint32_t i = 0; variant && i < variant->fields.count; i++) {
        Str name = types->names->symbols.strings.items[variant->fields.items[i].name.symbol];
        Value field[] = {heap_bytes(heap, OBJECT_STRING, name),
                         layout_of(survey, type_field(types, type, 0, i), depth + 1)};
        heap_splice(heap, &layout, 2 * i, 0, field, 2);
    }
    return layout;
}

/* Once for each file, however often it is named. NULL after a report. */
static const Source *read_shader(Checker *c, const Asset *asset) {
    uint64_t key = hash_bytes(str_from(asset->file));
    const Source *source = map_get_pointer(&c->sema->assets, key);
    if (source) return source;
    const Project *project = c->types->names->project;
    size_t root =
        strlen(path_join(c->arena, path_join(c->arena, project->folder, project->assets), ""));
    source = project_read(project, path_join(c->arena, project->assets, asset->file + root), E1034,
                          asset->span, c->diags);
    if (source) map_put_pointer(&c->sema->assets, key, source);
    return source;
}

static void report_other_arguments(Checker *c, const Source *source, const WgslFault *fault,
                                   Type *arguments, Span named_at) {
    uint32_t start = source->base + (uint32_t)(fault->place.data - source->text.data);
    Diagnostic *diag = diag_report(
        c->diags, E8602, (Span){start, start + (uint32_t)fault->place.size},
        "`Args` does not match `%s`: %s", type_name(c->types, arguments), fault->message);
    diag_note(diag, named_at, "the shader is named here");
    if (arguments->kind == TYPE_NAMED && !arguments->def->is_std)
        diag_note(diag, arguments->def->name.span, "its fields are matched in order");
    if (arguments->kind != TYPE_NAMED)
        diag_help(diag, "a shader without arguments says `alias Args = KgNoArgs;`");
}

void resolve_shader(Checker *c, Ir *ir, const Asset *asset) {
    Program *program = &c->sema->vm->program;
    Heap *heap = &c->sema->vm->heap;
    Type *arguments = ir->type->parts[0];
    ShaderRole role = (ShaderRole)(ir->type->def->known - KNOWN_COLOR_SHADER);
    ShaderFile file = {.role = role, .path = str_from(asset->path)};
    const Source *source = asset->file ? read_shader(c, asset) : NULL;
    if (source) {
        file.text = source->text;
        shader_attach(program, &file);
    } else if (!asset->file) {
        file = shader_find(program, role, file.path);
    }
    if (!file.text.data || arguments->flags) return;

    Survey survey = {c, ARGUMENT_BYTE_LIMIT, false};
    Value layout = layout_of(&survey, arguments, 0);
    if (survey.parts_left < 0) layout = value_from_int(LAYOUT_TOO_LARGE);
    Wgsl wgsl;
    WgslFault fault;
    uint32_t size = layout_footprint(layout).size;
    wgsl_read(&wgsl, file.text);
    if (source && !survey.is_broken && type_implements(c->types, arguments, KNOWN_SHADER_ARG) &&
        !wgsl_match_arguments(&wgsl, layout, type_name(c->types, arguments), arguments->count > 0,
                              &size, &fault))
        report_other_arguments(c, source, &fault, arguments, asset->span);
    if (source && size > ARGUMENT_BYTE_LIMIT) {
        diag_report(c->diags, W8603, asset->span,
                    "this shader will be skipped: `%s` takes over %d bytes",
                    type_name(c->types, arguments), ARGUMENT_BYTE_LIMIT);
    }
    ir->value = heap_freeze(heap, HEAP_RECORD(heap, 0, heap_bytes(heap, OBJECT_STRING, file.path),
                                              layout, value_from_int(size),
                                              value_from_int(wgsl_mentions(&wgsl, "kg_time"))));
    wgsl_free(&wgsl);
}

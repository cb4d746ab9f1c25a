/* Compiles effects, and tries them out. */
#include "draw/effects.h"

#include <stdio.h>

#include "draw/effect_source.h"
#include "shader/arguments.h"

enum { TRIAL_SIDE = 7, VERDICT_LIMIT = 4096 };
enum { VERDICT_ENDS = 1, VERDICT_ENDLESS };

static WGPUShaderModule create_module(Gpu *gpu, const ShaderFile *file, const Wgsl *bounded) {
    Buffer source = {0};
    if (bounded)
        wgsl_add_with_bounded_loops(bounded, &source);
    else
        buffer_add(&source, file->text);
    source_add_prelude(&source, file);
    WGPUShaderModule module = gpu_create_module(gpu, buffer_str(&source));
    buffer_free(&source);
    return module;
}

static void create_pipelines(Painter *painter, WGPUShaderModule module, ShaderRole role,
                             CompiledEffect *compiled) {
    PipelineDesc desc = {.module = module,
                         .entry = "kg_main",
                         .is_effect = true,
                         .replaces = role == ROLE_MIX || role_is_motion(role),
                         .target = role_is_motion(role) ? TEXTURE_STATES : TEXTURE_TARGET};
    compiled->main = painter_create_pipeline(painter, &desc);
    if (role == ROLE_MASK)
        desc.entry = "kg_transition";
    else if (role == ROLE_COLOR && compiled->is_blur)
        desc.replaces = true;
    else
        return;
    compiled->other = painter_create_pipeline(painter, &desc);
}

static bool build(Painter *painter, const ShaderFile *file, const Wgsl *bounded,
                  CompiledEffect *compiled, Buffer *report) {
    Gpu *gpu = painter->gpu;
    gpu_begin_attempt(gpu);
    WGPUShaderModule module = create_module(gpu, file, bounded);
    bool is_sound = gpu_end_attempt(gpu, report);
    if (is_sound) {
        gpu_begin_attempt(gpu);
        create_pipelines(painter, module, file->role, compiled);
        is_sound = gpu_end_attempt(gpu, report);
    }
    wgpuShaderModuleRelease(module);
    if (!is_sound) effect_release(compiled);
    return is_sound;
}

bool effect_compile(Painter *painter, const ShaderFile *file, CompiledEffect *compiled,
                    WgslFault *fault) {
    bool is_std = shader_is_std(file->path);
    Wgsl wgsl;
    wgsl_read(&wgsl, file->text);
    *compiled = (CompiledEffect){.is_local = is_std,
                                 .is_blur = source_uses(file, "blur"),
                                 .has_loops = !is_std && wgsl_has_loops(&wgsl)};
    Buffer report = {0}, as_written = {0};
    bool is_sound = (is_std || source_is_fit(&wgsl, file->role, fault)) &&
                    build(painter, file, compiled->has_loops ? &wgsl : NULL, compiled, &report);
    /* The same fault again, in the author's own columns. */
    if (report.size && compiled->has_loops && build(painter, file, NULL, compiled, &as_written))
        effect_release(compiled);
    if (report.size)
        source_explain(&wgsl, file->role, buffer_str(as_written.size ? &as_written : &report),
                       fault);
    buffer_free(&report);
    buffer_free(&as_written);
    wgsl_free(&wgsl);
    return is_sound;
}

void effect_release(CompiledEffect *compiled) {
    if (compiled->main) wgpuRenderPipelineRelease(compiled->main);
    if (compiled->other) wgpuRenderPipelineRelease(compiled->other);
    compiled->main = compiled->other = NULL;
}

static void report(CompiledEffect *compiled, const FrameEffect *effect, const char *format, ...)
    PRINTF_LIKE(3, 4);

static void report(CompiledEffect *compiled, const FrameEffect *effect, const char *format, ...) {
    if (compiled->has_been_reported) return;
    compiled->has_been_reported = true;
    Arena arena = {0};
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add_printable(&text,
                         str_from(str_format(&arena, "warning: shader `%.*s` (%s) is skipped: %s\n",
                                             STR_ARG(effect->path), shader_role_name(effect->role),
                                             str_vformat(&arena, format, arguments))));
    va_end(arguments);
    fputs(text.data, stderr);
    buffer_free(&text);
    arena_destroy(&arena);
}

static CompiledEffect *find_or_compile(Effects *effects, const FrameEffect *effect, uint64_t name) {
    CompiledEffect *compiled = map_get_pointer(&effects->by_name, name);
    if (compiled) return compiled;
    compiled = NEW(CompiledEffect);
    LIST_PUSH(effects->compiled, compiled);
    map_put_pointer(&effects->by_name, name, compiled);
    ShaderFile file = shader_find(effect->program, effect->role, effect->path);
    WgslFault fault = {.place = file.text};
    if (!file.text.data) {
        report(compiled, effect, "the game has no such file");
    } else if (!effect_compile(effects->painter, &file, compiled, &fault)) {
        unsigned line = 1;
        for (const char *at = file.text.data; at < fault.place.data; at++) line += *at == '\n';
        report(compiled, effect, "line %u: %s", line, fault.message);
    }
    return compiled;
}

Quad effect_quad(const Effects *effects, const FrameEffect *effect, WGPURenderPipeline pipeline,
                 Vector box) {
    Vector design = effects->design_size;
    return (Quad){.effect = pipeline,
                  .effect_arguments = effect->arguments,
                  .arguments = {.border_color = {(float)box.x, (float)box.y, (float)design.x,
                                                 (float)design.y},
                                .numbers = {[3] = effect->seconds},
                                .opacity = 1}};
}

/* Runs it over a few pixels spread across its box. Each is left nonzero if a loop was cut short. */
static Texture *draw_trial(Effects *effects, const FrameEffect *effect,
                           WGPURenderPipeline pipeline) {
    bool is_motion = role_is_motion(effect->role);
    Texture *target = &effects->trials[is_motion];
    target->width = target->height = TRIAL_SIDE;
    target->kind = is_motion ? TEXTURE_STATES : TEXTURE_TARGET;
    Quad quad = effect_quad(effects, effect, pipeline, effects->design_size);
    quad.target = target;
    quad.rect = (PixelRect){0, 0, TRIAL_SIDE, TRIAL_SIDE};
    quad.inputs[2].map = affine_invert(affine_from_pixels(quad.rect));
    quad.inputs[0].exact = effect->role == ROLE_MASK;
    quad.arguments.color = quad.arguments.end_color = (QuadColor){0, 0, 1, 1};
    quad.arguments.sharpness[0][0] = quad.arguments.sharpness[0][1] = 1e9f;
    quad.arguments.opacity = -1;
    painter_draw(effects->painter, target, &quad, 1);
    return target;
}

static bool loops_end(Effects *effects, const FrameEffect *effect, const CompiledEffect *compiled,
                      uint64_t name) {
    uint64_t key = hash_mix(name, hash_bytes(effect->arguments));
    if (!map_get(&effects->verdicts, key)) {
        Image trial = {0};
        texture_read(effects->painter->gpu, draw_trial(effects, effect, compiled->main), &trial);
        size_t pixel_size = role_is_motion(effect->role) ? STATE_BYTES : 4;
        bool is_endless = false;
        for (size_t i = 0; i < (size_t)trial.width * trial.height; i++)
            is_endless |= trial.pixels[i * pixel_size] != 0;
        image_free(&trial);
        if (effects->verdicts.count > VERDICT_LIMIT) map_free(&effects->verdicts);
        map_put(&effects->verdicts, key, is_endless ? VERDICT_ENDLESS : VERDICT_ENDS);
    }
    return map_get(&effects->verdicts, key) == VERDICT_ENDS;
}

static CompiledEffect *get(Effects *effects, const FrameEffect *effect) {
    if (!effect || gpu_failed(effects->painter->gpu)) return NULL;
    uint64_t name = hash_mix(hash_bytes(effect->path), effect->role);
    CompiledEffect *compiled = find_or_compile(effects, effect, name);
    if (!compiled->main) return NULL;
    if (!effect->arguments.data)
        report(compiled, effect, "its arguments take over %d bytes", ARGUMENT_BYTE_LIMIT);
    else if (compiled->has_loops && !loops_end(effects, effect, compiled, name))
        report(compiled, effect, "its loops run too long for one pixel");
    else
        return compiled;
    return NULL;
}

const CompiledEffect *effects_get(Effects *effects, const FrameEffect *effect) {
    return get(effects, effect);
}

void effects_prepare(Effects *effects, const FrameEffect *effect) {
    CompiledEffect *compiled = get(effects, effect);
    if (!compiled || compiled->is_warm) return;
    compiled->is_warm = true;
    draw_trial(effects, effect, compiled->main);
    if (compiled->other) draw_trial(effects, effect, compiled->other);
}

void effects_free(Effects *effects) {
    LIST_EACH (compiled, effects->compiled) {
        effect_release(*compiled);
        memory_free(*compiled);
    }
    LIST_FREE(effects->compiled);
    map_free(&effects->by_name);
    map_free(&effects->verdicts);
    for (size_t i = 0; i < COUNT_OF(effects->trials); i++) texture_release(&effects->trials[i]);
}

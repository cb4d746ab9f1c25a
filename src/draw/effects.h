/* Private: the pipelines of effects, each built once. One that cannot be run is reported once on
 * standard error and then skipped; it never fails the GPU. */
#pragma once

#include "draw/painter.h"
#include "shader/wgsl.h"
#include "stage/frame.h"

typedef struct {
    /* `other` is a mask's transition, or the first pass of a filter that has two. */
    WGPURenderPipeline main, other;
    bool is_local;  /* It changes nothing beyond the source, but for its blur. */
    bool is_blur;   /* See std/shaders/shared/blur.wgsl. */
    bool has_loops; /* Of a game's own. */
    bool is_warm, has_been_reported;
} CompiledEffect;

/* Set `painter` and `design_size` in a zeroed one. */
typedef struct {
    Painter *painter;
    Vector design_size;
    Map by_name;
    LIST(CompiledEffect *) compiled;
    Map verdicts;      /* Whether a shader's loops end, by the shader and its arguments. */
    Texture trials[2]; /* For colours, and for states. */
    bool has_reported_excess;
} Effects;

/* NULL if there is no effect, or it cannot be run. */
const CompiledEffect *effects_get(Effects *effects, const FrameEffect *effect);
/* The same, and draws with it once: some drivers compile only then. */
void effects_prepare(Effects *effects, const FrameEffect *effect);
/* On failure, the fault's place is within the file's text. */
bool effect_compile(Painter *painter, const ShaderFile *file, CompiledEffect *compiled,
                    WgslFault *fault);
void effect_release(CompiledEffect *compiled);
void effects_free(Effects *effects);

/* A quad that runs the effect, on a box of this size. It borrows the arguments. */
Quad effect_quad(const Effects *effects, const FrameEffect *effect, WGPURenderPipeline pipeline,
                 Vector box);

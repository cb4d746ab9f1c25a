/* A GPU of its own, on which effects are compiled just as they are for play. */
#include "draw/validator.h"

#include "draw/effect_source.h"
#include "draw/effects.h"

struct Validator {
    Gpu gpu;
    Painter painter;
    bool has_started;
};

Validator *validator_create(void) {
    Validator *validator = NEW(Validator);
    validator->painter.gpu = &validator->gpu;
    return validator;
}

void validator_destroy(Validator *validator) {
    painter_free(&validator->painter);
    gpu_close(&validator->gpu);
    memory_free(validator);
}

bool validator_check(Validator *validator, const ShaderFile *file, WgslFault *fault) {
    if (!validator->has_started) gpu_open(&validator->gpu, (NativeWindow){0});
    validator->has_started = true;
    if (gpu_failed(&validator->gpu)) {
        Wgsl wgsl;
        wgsl_read(&wgsl, file->text);
        bool is_fit = source_is_fit(&wgsl, file->role, fault);
        wgsl_free(&wgsl);
        return is_fit;
    }
    CompiledEffect compiled;
    bool is_sound = effect_compile(&validator->painter, file, &compiled, fault);
    effect_release(&compiled);
    return is_sound;
}

const char *validator_excuse(const Validator *validator) {
    return gpu_failed(&validator->gpu) ? validator->gpu.failure.data : NULL;
}

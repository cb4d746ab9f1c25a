/* Batches quads into render passes and instanced draws. */
#include "draw/painter.h"

#include "draw/effect_source.h"
#include "shader/arguments.h"

#define SHADER_ENTRY(name, entry, textures) {#entry, textures},
static const struct {
    const char *entry;
    uint32_t textures;
} SHADER_TABLE[] = {SHADERS(SHADER_ENTRY)};

/* Matches `KgQuad` in pixel.wgsl. */
typedef struct Instance {
    float rect[4];
    float steps[QUAD_INPUTS][4];
    float starts[QUAD_INPUTS][2];
    QuadArguments arguments;
} Instance;

/* The floats in each of its attributes. */
static const uint8_t ATTRIBUTE_SIZES[] = {4, 4, 4, 4, 2, 2, 2, 4, 4, 4, 4, 4, 1};

static void create_shared(Painter *painter) {
    WGPUDevice device = painter->gpu->device;
    WGPUBindGroupLayoutEntry entries[] = {
        {.binding = 0,
         .visibility = WGPUShaderStage_Fragment,
         .texture = {.sampleType = WGPUTextureSampleType_Float,
                     .viewDimension = WGPUTextureViewDimension_2D}},
        {.binding = 1,
         .visibility = WGPUShaderStage_Fragment,
         .sampler.type = WGPUSamplerBindingType_Filtering},
    };
    painter->input_layout = wgpuDeviceCreateBindGroupLayout(
        device,
        &(WGPUBindGroupLayoutDescriptor){.entryCount = COUNT_OF(entries), .entries = entries});

    WGPUBindGroupLayoutEntry arguments = {.visibility = WGPUShaderStage_Fragment,
                                          .buffer.type = WGPUBufferBindingType_ReadOnlyStorage};
    painter->argument_layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &arguments});
    /* Like a target in format and in being no power of two, which is all that a driver compiles
     * for. */
    painter->blank = (Texture){.width = 3, .height = 3};

    for (int exact = 0; exact < 2; exact++) {
        WGPUFilterMode filter = exact ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear;
        WGPUSamplerDescriptor desc = {.addressModeU = WGPUAddressMode_ClampToEdge,
                                      .addressModeV = WGPUAddressMode_ClampToEdge,
                                      .addressModeW = WGPUAddressMode_ClampToEdge,
                                      .magFilter = filter,
                                      .minFilter = filter,
                                      .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                      .maxAnisotropy = 1};
        painter->samplers[exact] = wgpuDeviceCreateSampler(device, &desc);
    }
}

WGPURenderPipeline painter_create_pipeline(Painter *painter, const PipelineDesc *wanted) {
    static const WGPUVertexFormat FORMATS[] = {[1] = WGPUVertexFormat_Float32,
                                               [2] = WGPUVertexFormat_Float32x2,
                                               [4] = WGPUVertexFormat_Float32x4};
    WGPUVertexAttribute attributes[COUNT_OF(ATTRIBUTE_SIZES)];
    uint64_t offset = 0;
    for (uint32_t i = 0; i < COUNT_OF(attributes); i++) {
        attributes[i] = (WGPUVertexAttribute){FORMATS[ATTRIBUTE_SIZES[i]], offset, i};
        offset += ATTRIBUTE_SIZES[i] * sizeof(float);
    }
    WGPUVertexBufferLayout instances = {WGPUVertexStepMode_Instance, sizeof(Instance),
                                        COUNT_OF(attributes), attributes};

    WGPUDevice device = painter->gpu->device;
    if (!painter->input_layout) create_shared(painter);
    WGPUBindGroupLayout groups[QUAD_INPUTS + 1] = {[QUAD_INPUTS] = painter->argument_layout};
    for (size_t i = 0; i < QUAD_INPUTS; i++) groups[i] = painter->input_layout;
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device, &(WGPUPipelineLayoutDescriptor){
                    .bindGroupLayoutCount = wanted->is_effect ? COUNT_OF(groups) : wanted->textures,
                    .bindGroupLayouts = groups});

    WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                               WGPUBlendFactor_OneMinusSrcAlpha};
    WGPUBlendState blend = {over, over};
    WGPUColorTargetState target = {.format = texture_format(painter->gpu, wanted->target),
                                   .blend = wanted->replaces ? NULL : &blend,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPURenderPipelineDescriptor desc = {
        .layout = layout,
        .vertex = {.module = wanted->module,
                   .entryPoint = gpu_string(str_from("kg_corner")),
                   .bufferCount = 1,
                   .buffers = &instances},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &(WGPUFragmentState){.module = wanted->module,
                                         .entryPoint = gpu_string(str_from(wanted->entry)),
                                         .targetCount = 1,
                                         .targets = &target},
    };
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &desc);
    wgpuPipelineLayoutRelease(layout);
    return pipeline;
}

static WGPURenderPipeline pipeline_of(Painter *painter, const Quad *quad) {
    if (quad->effect) return quad->effect;
    if (!painter->module) {
        Buffer source = {0};
        source_add_part(&source, "pixel");
        source_add_part(&source, "quad");
        painter->module = gpu_create_module(painter->gpu, buffer_str(&source));
        buffer_free(&source);
    }
    WGPURenderPipeline *pipeline = &painter->pipelines[quad->shader][quad->replaces];
    if (*pipeline) return *pipeline;
    return *pipeline = painter_create_pipeline(
               painter, &(PipelineDesc){.module = painter->module,
                                        .entry = SHADER_TABLE[quad->shader].entry,
                                        .textures = SHADER_TABLE[quad->shader].textures,
                                        .replaces = quad->replaces});
}

static WGPUBindGroup input_binding(Painter *painter, const QuadInput *input) {
    Texture *texture = input->texture ? input->texture : &painter->blank;
    WGPUBindGroup *binding = &texture->bindings[input->exact];
    if (*binding) return *binding;
    WGPUBindGroupEntry entries[] = {
        {.binding = 0, .textureView = texture_view(painter->gpu, texture)},
        {.binding = 1, .sampler = painter->samplers[input->exact]},
    };
    WGPUBindGroupDescriptor desc = {
        .layout = painter->input_layout, .entryCount = COUNT_OF(entries), .entries = entries};
    return *binding = wgpuDeviceCreateBindGroup(painter->gpu->device, &desc);
}

/* The maps are taken at the quad's own corner, in double precision, so that a huge or distant
 * picture is placed as accurately as any other. */
static void fill_instance(Instance *instance, const Quad *quad) {
    float to_x = 2.0f / (float)quad->target->width, to_y = -2.0f / (float)quad->target->height;
    instance->rect[0] = (float)quad->rect.left * to_x - 1;
    instance->rect[1] = (float)quad->rect.top * to_y + 1;
    instance->rect[2] = (float)quad->rect.right * to_x - 1;
    instance->rect[3] = (float)quad->rect.bottom * to_y + 1;
    for (size_t i = 0; i < QUAD_INPUTS; i++) {
        Affine map = affine_compose(quad->inputs[i].map, affine_from_pixels(quad->rect));
        instance->steps[i][0] = (float)map.across.x;
        instance->steps[i][1] = (float)map.across.y;
        instance->steps[i][2] = (float)map.down.x;
        instance->steps[i][3] = (float)map.down.y;
        instance->starts[i][0] = (float)map.origin.x;
        instance->starts[i][1] = (float)map.origin.y;
    }
    instance->arguments = quad->arguments;
}

void painter_upload(Gpu *gpu, PainterBuffer *buffer, WGPUBufferUsage usage, const void *data,
                    size_t size) {
    if (size > buffer->size) {
        if (buffer->handle) wgpuBufferRelease(buffer->handle);
        buffer->size = MAX(size, 2 * buffer->size);
        WGPUBufferDescriptor desc = {.usage = usage | WGPUBufferUsage_CopyDst,
                                     .size = buffer->size};
        buffer->handle = wgpuDeviceCreateBuffer(gpu->device, &desc);
    }
    if (size) wgpuQueueWriteBuffer(gpu->queue, buffer->handle, 0, data, size);
}

/* Returns where they are. A run of effects with the same arguments shares one copy. */
static uint32_t add_arguments(Painter *painter, Str arguments) {
    Buffer *all = &painter->arguments;
    uint32_t alignment = painter->gpu->storage_alignment;
    size_t last = all->size - MIN(arguments.size, all->size);
    if (all->size && last % alignment == 0 &&
        str_equal((Str){all->data + last, all->size - last}, arguments))
        return (uint32_t)last;
    uint32_t offset = align_up((uint32_t)all->size, alignment);
    while (all->size < offset) buffer_add_char(all, 0);
    buffer_add(all, arguments);
    return offset;
}

static void upload_quads(Painter *painter, const Quad *quads, uint32_t count) {
    Batches *batches = &painter->batches;
    batches_form(batches, quads, count);
    LIST_RESERVE(painter->instances, count);
    painter->arguments.size = 0;
    uint32_t first = 0;
    LIST_EACH (batch, batches->list) {
        batch->first = first;
        first += batch->count;
        batch->count = 0;
        if (batch->model->effect)
            batch->argument_offset = add_arguments(painter, batch->model->effect_arguments);
    }
    for (uint32_t i = 0; i < count; i++) {
        Batch *batch = &batches->list.items[batches->of_quad.items[i]];
        fill_instance(&painter->instances.items[batch->first + batch->count++], &quads[i]);
    }
    painter_upload(painter->gpu, &painter->instance_buffer, WGPUBufferUsage_Vertex,
                   painter->instances.items, count * sizeof(Instance));
    painter_upload(painter->gpu, &painter->argument_buffer, WGPUBufferUsage_Storage,
                   painter->arguments.data, painter->arguments.size);
}

/* Exactly their size, so that `arrayLength` is true. */
static void bind_arguments(Painter *painter, WGPURenderPassEncoder pass, uint32_t offset,
                           size_t size) {
    WGPUBindGroupEntry entry = {
        .buffer = painter->argument_buffer.handle, .offset = offset, .size = size};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        painter->gpu->device, &(WGPUBindGroupDescriptor){.layout = painter->argument_layout,
                                                         .entryCount = 1,
                                                         .entries = &entry});
    wgpuRenderPassEncoderSetBindGroup(pass, QUAD_INPUTS, group, 0, NULL);
    wgpuBindGroupRelease(group);
}

uint32_t quad_texture_count(const Quad *quad) {
    return quad->effect ? QUAD_INPUTS : SHADER_TABLE[quad->shader].textures;
}

static void draw_batch(Painter *painter, WGPURenderPassEncoder pass, const Batch *batch) {
    const Quad *quad = batch->model;
    wgpuRenderPassEncoderSetPipeline(pass, pipeline_of(painter, quad));
    if (quad->effect)
        bind_arguments(painter, pass, batch->argument_offset, quad->effect_arguments.size);
    for (uint32_t i = 0; i < quad_texture_count(quad); i++)
        wgpuRenderPassEncoderSetBindGroup(pass, i, input_binding(painter, &quad->inputs[i]), 0,
                                          NULL);
    wgpuRenderPassEncoderDraw(pass, 4, batch->count, 0, batch->first);
    painter->draws++;
}

static WGPURenderPassEncoder begin_pass(Painter *painter, WGPUCommandEncoder encoder,
                                        Texture *target, bool clear) {
    WGPURenderPassColorAttachment attachment = {.view = texture_view(painter->gpu, target),
                                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                .loadOp =
                                                    clear ? WGPULoadOp_Clear : WGPULoadOp_Load,
                                                .storeOp = WGPUStoreOp_Store,
                                                .clearValue.a = 1};
    painter->passes++;
    return wgpuCommandEncoderBeginRenderPass(
        encoder,
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
}

/* Whether all that the quad does is to fill `result` with the pixels of another target. */
static bool is_copy(const Quad *quad, const Texture *result) {
    const QuadInput *input = quad->inputs;
    PixelRect whole = {0, 0, (int32_t)result->width, (int32_t)result->height};
    return quad->target == result && !quad->effect && quad->shader == SHADER_IMAGE &&
           quad->replaces && quad->arguments.opacity == 1 && rect_contains(quad->rect, whole) &&
           input->exact && input->map.across.x > 0 && input->map.down.y > 0 &&
           input->texture->kind == TEXTURE_TARGET && input->texture->width == result->width &&
           input->texture->height == result->height;
}

void painter_draw(Painter *painter, Texture *result, const Quad *quads, uint32_t count) {
    painter->passes = painter->draws = 0;
    if (gpu_failed(painter->gpu)) return;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(painter->gpu->device, NULL);
    bool cleared = count && painter->gpu->prefers_copies && is_copy(quads, result);
    if (cleared) {
        texture_copy(painter->gpu, encoder, quads->inputs->texture, result);
        quads++;
        count--;
    }
    upload_quads(painter, quads, count);
    const Batch *batches = painter->batches.list.items;
    for (uint32_t at = 0, end = painter->batches.list.count; at < end || !cleared;) {
        Texture *target = at < end ? batches[at].model->target : result;
        WGPURenderPassEncoder pass =
            begin_pass(painter, encoder, target, target == result && !cleared);
        cleared |= target == result;
        if (count)
            wgpuRenderPassEncoderSetVertexBuffer(pass, 0, painter->instance_buffer.handle, 0,
                                                 WGPU_WHOLE_SIZE);
        while (at < end && batches[at].model->target == target)
            draw_batch(painter, pass, &batches[at++]);
        wgpuRenderPassEncoderEnd(pass);
        wgpuRenderPassEncoderRelease(pass);
    }
    gpu_submit(painter->gpu, encoder);
}

void painter_free(Painter *painter) {
    LIST_FREE(painter->instances);
    batches_free(&painter->batches);
    buffer_free(&painter->arguments);
    if (!painter->input_layout) return;
    for (int variant = 0; variant < 2; variant++) {
        for (Shader shader = 0; shader < SHADER_COUNT; shader++)
            if (painter->pipelines[shader][variant])
                wgpuRenderPipelineRelease(painter->pipelines[shader][variant]);
        wgpuSamplerRelease(painter->samplers[variant]);
    }
    if (painter->instance_buffer.handle) wgpuBufferRelease(painter->instance_buffer.handle);
    if (painter->argument_buffer.handle) wgpuBufferRelease(painter->argument_buffer.handle);
    texture_release(&painter->blank);
    wgpuBindGroupLayoutRelease(painter->input_layout);
    wgpuBindGroupLayoutRelease(painter->argument_layout);
    if (painter->module) wgpuShaderModuleRelease(painter->module);
}

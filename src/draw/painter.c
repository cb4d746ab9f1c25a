/* Batches quads into render passes and instanced draws. */
#include "draw/painter.h"

#include "base/embedded.h"

extern const EmbeddedFile SHADER_FILES[];

#define SHADER_ENTRY(name, entry, textures) {#entry, textures},
static const struct {
    const char *entry;
    uint32_t textures;
} SHADER_TABLE[] = {SHADERS(SHADER_ENTRY)};

/* Matches `Quad` in quad.wgsl. */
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
    WGPUShaderSourceWGSL source = {
        .chain.sType = WGPUSType_ShaderSourceWGSL,
        .code = gpu_string(embedded_find(SHADER_FILES, "quad.wgsl")->contents)};
    painter->module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});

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

static WGPURenderPipeline create_pipeline(const Painter *painter, Shader shader, bool replaces) {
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
    WGPUBindGroupLayout groups[QUAD_INPUTS];
    for (size_t i = 0; i < QUAD_INPUTS; i++) groups[i] = painter->input_layout;
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = SHADER_TABLE[shader].textures,
                                        .bindGroupLayouts = groups});

    WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                               WGPUBlendFactor_OneMinusSrcAlpha};
    WGPUBlendState blend = {over, over};
    WGPUColorTargetState target = {.format = painter->gpu->format,
                                   .blend = replaces ? NULL : &blend,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPURenderPipelineDescriptor desc = {
        .layout = layout,
        .vertex = {.module = painter->module,
                   .entryPoint = gpu_string(str_from("corner")),
                   .bufferCount = 1,
                   .buffers = &instances},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment =
            &(WGPUFragmentState){.module = painter->module,
                                 .entryPoint = gpu_string(str_from(SHADER_TABLE[shader].entry)),
                                 .targetCount = 1,
                                 .targets = &target},
    };
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &desc);
    wgpuPipelineLayoutRelease(layout);
    return pipeline;
}

static WGPUBindGroup input_binding(const Painter *painter, const QuadInput *input) {
    WGPUBindGroup *binding = &input->texture->bindings[input->exact];
    if (*binding) return *binding;
    WGPUBindGroupEntry entries[] = {
        {.binding = 0, .textureView = texture_view(painter->gpu, input->texture)},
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

static void upload_instances(Painter *painter, const Quad *quads, uint32_t count) {
    LIST_RESERVE(painter->instances, count);
    for (uint32_t i = 0; i < count; i++) fill_instance(&painter->instances.items[i], &quads[i]);
    size_t size = count * sizeof(Instance);
    if (size > painter->buffer_size) {
        if (painter->buffer) wgpuBufferRelease(painter->buffer);
        painter->buffer_size = painter->instances.capacity * sizeof(Instance);
        WGPUBufferDescriptor desc = {.usage = WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst,
                                     .size = painter->buffer_size};
        painter->buffer = wgpuDeviceCreateBuffer(painter->gpu->device, &desc);
    }
    wgpuQueueWriteBuffer(painter->gpu->queue, painter->buffer, 0, painter->instances.items, size);
}

static bool same_batch(const Quad *a, const Quad *b) {
    if (a->target != b->target || a->shader != b->shader || a->replaces != b->replaces)
        return false;
    for (uint32_t i = 0; i < SHADER_TABLE[a->shader].textures; i++)
        if (a->inputs[i].texture != b->inputs[i].texture ||
            a->inputs[i].exact != b->inputs[i].exact)
            return false;
    return true;
}

/* Returns the first quad that is not in the batch. */
static uint32_t draw_batch(Painter *painter, WGPURenderPassEncoder pass, const Quad *quads,
                           uint32_t first, uint32_t count) {
    const Quad *quad = &quads[first];
    uint32_t end = first + 1;
    while (end < count && same_batch(quad, &quads[end])) end++;
    WGPURenderPipeline *pipeline = &painter->pipelines[quad->shader][quad->replaces];
    if (!*pipeline) *pipeline = create_pipeline(painter, quad->shader, quad->replaces);
    wgpuRenderPassEncoderSetPipeline(pass, *pipeline);
    for (uint32_t i = 0; i < SHADER_TABLE[quad->shader].textures; i++)
        wgpuRenderPassEncoderSetBindGroup(pass, i, input_binding(painter, &quad->inputs[i]), 0,
                                          NULL);
    wgpuRenderPassEncoderDraw(pass, 4, end - first, 0, first);
    painter->draws++;
    return end;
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

void painter_draw(Painter *painter, Texture *result, const Quad *quads, uint32_t count) {
    painter->passes = painter->draws = 0;
    if (gpu_failed(painter->gpu)) return;
    if (!painter->module) create_shared(painter);
    if (count) upload_instances(painter, quads, count);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(painter->gpu->device, NULL);
    bool cleared = false;
    for (uint32_t at = 0; at < count || !cleared;) {
        Texture *target = at < count ? quads[at].target : result;
        WGPURenderPassEncoder pass =
            begin_pass(painter, encoder, target, target == result && !cleared);
        cleared |= target == result;
        if (count)
            wgpuRenderPassEncoderSetVertexBuffer(pass, 0, painter->buffer, 0, WGPU_WHOLE_SIZE);
        while (at < count && quads[at].target == target)
            at = draw_batch(painter, pass, quads, at, count);
        wgpuRenderPassEncoderEnd(pass);
        wgpuRenderPassEncoderRelease(pass);
    }
    gpu_submit(painter->gpu, encoder);
}

void painter_free(Painter *painter) {
    LIST_FREE(painter->instances);
    if (!painter->module) return;
    for (int variant = 0; variant < 2; variant++) {
        for (Shader shader = 0; shader < SHADER_COUNT; shader++)
            if (painter->pipelines[shader][variant])
                wgpuRenderPipelineRelease(painter->pipelines[shader][variant]);
        wgpuSamplerRelease(painter->samplers[variant]);
    }
    if (painter->buffer) wgpuBufferRelease(painter->buffer);
    wgpuBindGroupLayoutRelease(painter->input_layout);
    wgpuShaderModuleRelease(painter->module);
}

/* What the field renderer keeps on the GPU whatever the map. */
#include "draw/effect_source.h"
#include "draw/field_private.h"

static const struct {
    const char *vertex, *fragment;
} ENTRIES[PIPE_COUNT] = {
    [PIPE_ONE_SIDED] = {"tile", "opaque_tile"},
    [PIPE_TWO_SIDED] = {"tile", "opaque_tile"},
    [PIPE_CUT_OUT] = {"tile", "cut_tile"},
    [PIPE_SPRITE] = {"sprite", "lit_sprite"},
    [PIPE_SKY] = {"dome", "sky"},
    [PIPE_CASTER] = {"tile_caster", NULL},
    [PIPE_CUT_OUT_CASTER] = {"tile_caster", "cut_caster"},
    [PIPE_SPRITE_CASTER] = {"sprite_caster", "cut_caster"},
};

static const WGPUVertexAttribute TILE_ATTRIBUTES[] = {
    {WGPUVertexFormat_Float32x3, offsetof(MapVertex, at), 0},
    {WGPUVertexFormat_Float32x2, offsetof(MapVertex, uv), 1},
    {WGPUVertexFormat_Snorm8x4, offsetof(MapVertex, normal), 2},
};

static const WGPUVertexAttribute CARD_ATTRIBUTES[] = {
    {WGPUVertexFormat_Float32x3, offsetof(SpriteCard, feet), 0},
    {WGPUVertexFormat_Float32x2, offsetof(SpriteCard, size), 1},
    {WGPUVertexFormat_Float32x4, offsetof(SpriteCard, cell), 2},
};

Texture field_attachment(Gpu *gpu, WGPUTextureFormat format, uint32_t width, uint32_t height,
                         uint32_t samples) {
    WGPUTextureUsage of_shadows =
        WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
    WGPUTextureDescriptor desc = {
        .usage = WGPUTextureUsage_RenderAttachment | (format == SHADOW_FORMAT ? of_shadows : 0),
        .dimension = WGPUTextureDimension_2D,
        .size = {width, height, 1},
        .format = format,
        .mipLevelCount = 1,
        .sampleCount = samples,
    };
    return (Texture){
        .width = width, .height = height, .handle = wgpuDeviceCreateTexture(gpu->device, &desc)};
}

static void create_layouts(FieldRenderer *fields) {
    const WGPUShaderStage both = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    const WGPUBindGroupLayoutEntry view[] = {
        {.binding = 0, .visibility = both, .buffer.type = WGPUBufferBindingType_Uniform},
        {.binding = 1,
         .visibility = both,
         .texture = {.sampleType = WGPUTextureSampleType_Depth,
                     .viewDimension = WGPUTextureViewDimension_2D}},
        {.binding = 2, .visibility = both, .sampler.type = WGPUSamplerBindingType_Comparison},
        {.binding = 3, .visibility = both, .sampler.type = WGPUSamplerBindingType_Filtering},
    };
    const WGPUBindGroupLayoutEntry skin = {
        .visibility = WGPUShaderStage_Fragment,
        .texture = {.sampleType = WGPUTextureSampleType_Float,
                    .viewDimension = WGPUTextureViewDimension_2D}};
    WGPUDevice device = fields->gpu->device;
    fields->view_layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = COUNT_OF(view), .entries = view});
    fields->skin_layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &skin});
}

static WGPUSampler create_sampler(const FieldRenderer *fields, bool compares) {
    WGPUAddressMode mode = compares ? WGPUAddressMode_ClampToEdge : WGPUAddressMode_Repeat;
    /* Blending mipmaps, let alone anisotropy, would take a processor most of its frame. */
    bool is_fine = !compares && !fields->gpu->is_software;
    WGPUSamplerDescriptor desc = {
        .addressModeU = mode,
        .addressModeV = mode,
        .addressModeW = mode,
        .magFilter = WGPUFilterMode_Linear,
        .minFilter = WGPUFilterMode_Linear,
        .mipmapFilter = is_fine ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest,
        .lodMaxClamp = compares ? 0 : IMAGE_LEVELS,
        .compare = compares ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Undefined,
        .maxAnisotropy = is_fine ? 8 : 1};
    return wgpuDeviceCreateSampler(fields->gpu->device, &desc);
}

static void create_views(FieldRenderer *fields) {
    Gpu *gpu = fields->gpu;
    fields->uniforms = wgpuDeviceCreateBuffer(
        gpu->device,
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                .size = sizeof(FieldUniforms)});
    WGPUSampler nearer = create_sampler(fields, true), tiling = create_sampler(fields, false);
    for (int i = 0; i < SHADOW_MAP_COUNT; i++) {
        fields->shadows[i] =
            field_attachment(gpu, SHADOW_FORMAT, fields->shadow_side, fields->shadow_side, 1);
        const WGPUBindGroupEntry entries[] = {
            {.binding = 0, .buffer = fields->uniforms, .size = sizeof(FieldUniforms)},
            {.binding = 1, .textureView = texture_view(gpu, &fields->shadows[i])},
            {.binding = 2, .sampler = nearer},
            {.binding = 3, .sampler = tiling},
        };
        fields->views[i] = wgpuDeviceCreateBindGroup(
            gpu->device, &(WGPUBindGroupDescriptor){.layout = fields->view_layout,
                                                    .entryCount = COUNT_OF(entries),
                                                    .entries = entries});
    }
    wgpuSamplerRelease(nearer);
    wgpuSamplerRelease(tiling);
}

FieldRenderer *field_renderer_create(Images *images) {
    FieldRenderer *fields = NEW(FieldRenderer);
    fields->gpu = images->painter->gpu;
    fields->images = images;
    fields->shadow_side = fields->gpu->is_software ? 1024 : 2048;
    Buffer source = {0};
    source_add_part(&source, "field");
    fields->module = gpu_create_module(fields->gpu, buffer_str(&source));
    buffer_free(&source);
    create_layouts(fields);
    create_views(fields);
    return fields;
}

void field_renderer_destroy(FieldRenderer *fields) {
    if (!fields) return;
    field_forget_meshes(fields);
    for (int i = 0; i < 2 * PIPE_COUNT; i++) {
        if (fields->pipelines[i / 2][i % 2])
            wgpuRenderPipelineRelease(fields->pipelines[i / 2][i % 2]);
    }
    for (int i = 0; i < SHADOW_MAP_COUNT; i++) {
        wgpuBindGroupRelease(fields->views[i]);
        texture_release(&fields->shadows[i]);
    }
    for (int i = 0; i < FIELD_PICTURE_LIMIT; i++) texture_release(&fields->pictures[i]);
    texture_release(&fields->depth);
    texture_release(&fields->samples);
    if (fields->card_buffer.handle) wgpuBufferRelease(fields->card_buffer.handle);
    wgpuBufferRelease(fields->uniforms);
    wgpuBindGroupLayoutRelease(fields->view_layout);
    wgpuBindGroupLayoutRelease(fields->skin_layout);
    wgpuShaderModuleRelease(fields->module);
    LIST_FREE(fields->cards);
    memory_free(fields);
}

WGPURenderPipeline field_pipeline(FieldRenderer *fields, FieldPipe pipe, bool is_smoothed) {
    WGPURenderPipeline *pipeline = &fields->pipelines[pipe][is_smoothed];
    if (*pipeline) return *pipeline;
    bool casts = pipe >= PIPE_CASTER, is_sky = pipe == PIPE_SKY;
    bool is_card = pipe == PIPE_SPRITE || pipe == PIPE_SPRITE_CASTER;
    bool has_coverage = is_smoothed && (pipe == PIPE_CUT_OUT || pipe == PIPE_SPRITE);
    const WGPUBindGroupLayout groups[] = {fields->view_layout, fields->skin_layout};
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        fields->gpu->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = is_sky ? 1 : 2,
                                                             .bindGroupLayouts = groups});
    WGPUVertexBufferLayout buffer = {WGPUVertexStepMode_Vertex, sizeof(MapVertex), 3,
                                     TILE_ATTRIBUTES};
    if (is_card)
        buffer = (WGPUVertexBufferLayout){WGPUVertexStepMode_Instance, sizeof(SpriteCard), 3,
                                          CARD_ATTRIBUTES};
    /* The picture's alpha stays as it was cleared: a field has no holes. */
    WGPUColorTargetState target = {.format = fields->gpu->format,
                                   .writeMask =
                                       pipe == PIPE_CUT_OUT || pipe == PIPE_SPRITE
                                           ? WGPUColorWriteMask_All & ~WGPUColorWriteMask_Alpha
                                           : WGPUColorWriteMask_All};
    const char *entry = ENTRIES[pipe].fragment;
    WGPUFragmentState fragment = {.module = fields->module,
                                  .entryPoint = gpu_string(str_from(entry ? entry : "")),
                                  .targetCount = !casts,
                                  .targets = &target};
    const WGPUStencilFaceState unused = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                         WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    WGPUDepthStencilState depth = {.format = casts ? SHADOW_FORMAT : DEPTH_FORMAT,
                                   .depthWriteEnabled =
                                       is_sky ? WGPUOptionalBool_False : WGPUOptionalBool_True,
                                   .depthCompare = WGPUCompareFunction_GreaterEqual,
                                   .stencilFront = unused,
                                   .stencilBack = unused};
    WGPURenderPipelineDescriptor desc = {
        .layout = layout,
        .vertex = {.module = fields->module,
                   .entryPoint = gpu_string(str_from(ENTRIES[pipe].vertex)),
                   .bufferCount = !is_sky,
                   .buffers = &buffer},
        .primitive = {.topology = is_card || is_sky ? WGPUPrimitiveTopology_TriangleStrip
                                                    : WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CW,
                      .cullMode = pipe == PIPE_ONE_SIDED ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = &depth,
        .multisample = {.count = is_smoothed ? SMOOTH_SAMPLES : 1,
                        .mask = UINT32_MAX,
                        .alphaToCoverageEnabled = has_coverage},
        .fragment = entry ? &fragment : NULL,
    };
    *pipeline = wgpuDeviceCreateRenderPipeline(fields->gpu->device, &desc);
    wgpuPipelineLayoutRelease(layout);
    return *pipeline;
}

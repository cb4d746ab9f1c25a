/* Renders a view of a field: the shadow map, then the tiles, the sprites and the sky. */

#include "base/sort.h"
#include "draw/field_private.h"
#include "draw/transition.h"

/* Past this, all are dropped and those still in use are made again. */
enum { MESH_LIMIT = 4 };

typedef struct {
    FieldRenderer *fields;
    const FieldView *view;
    const FieldMesh *mesh;
    Lens lens;
    Lens sun; /* It sees all that has a shadow. */
    bool is_smoothed;
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder pass;
} Shot;

/* The shadow map covers a small map whole, and otherwise the target's surroundings. It moves seldom
 * and by whole texels, so shadows do not crawl. */
static Lens aim_sun(const Shot *shot) {
    const FieldLight *light = &shot->view->light;
    double reach =
        lens_reach(&shot->lens, shot->lens.distance) * (shot->fields->gpu->is_software ? 4 : 7);
    double radius = exp2(ceil(2 * log2(fmax(reach, 16))) / 2);
    Vec3 centre = shot->lens.target;
    double stride = radius / 4;
    centre = vec3_scale(
        (Vec3){round(centre.x / stride), round(centre.y / stride), round(centre.z / stride)},
        stride);
    if (shot->mesh->radius <= radius) {
        centre = shot->mesh->centre;
        radius = shot->mesh->radius + 4;
    }
    FieldCamera camera = {centre,
                          light->sun_heading,
                          light->sun_elevation,
                          2 * radius,
                          2 * atan(0.5) / RADIANS_PER_DEGREE,
                          true};
    Lens sun = lens_of(&camera, 1);
    double texel = 2 * radius / shot->fields->shadow_side;
    camera.target = vec3_along(centre, sun.right, -remainder(vec3_dot(centre, sun.right), texel));
    camera.target = vec3_along(camera.target, sun.up, -remainder(vec3_dot(centre, sun.up), texel));
    return lens_of(&camera, 1);
}

static void set_row(float row[4], Vec3 v, double w) {
    memcpy(row, (float[]){(float)v.x, (float)v.y, (float)v.z, (float)w}, 4 * sizeof(float));
}

/* The rows that take a position, measured from `origin`, to x, y and z of a lens's clip space. */
static void set_projection(float rows[][4], const Lens *lens, Vec3 origin, double far) {
    Vec3 offset = vec3_sub(origin, lens->eye);
    double reach = lens_reach(lens, 1);
    const Vec3 axes[] = {vec3_scale(lens->right, 1 / (reach * lens->aspect)),
                         vec3_scale(lens->up, 1 / reach), vec3_scale(lens->forward, -1 / far)};
    for (int i = 0; i < 3; i++) set_row(rows[i], axes[i], vec3_dot(axes[i], offset) + (i == 2));
}

static double nearest_depth(const Lens *lens) {
    return lens->distance / 50;
}

static void write_uniforms(const Shot *shot) {
    const Lens *lens = &shot->lens, *sun = &shot->sun;
    const FieldLight *light = &shot->view->light;
    FieldUniforms u;
    set_row(u.centre, lens->target, 0);
    /* As the shader has it, so that its rounding cancels out. */
    Vec3 origin = {u.centre[0], u.centre[1], u.centre[2]};
    double far = vec3_length(vec3_sub(shot->mesh->centre, lens->eye)) + shot->mesh->radius + 50;
    set_projection(u.to_clip, lens, origin, far);
    set_row(u.to_clip[3], (Vec3){0}, 1);
    if (!lens->is_orthographic) {
        set_row(u.to_clip[2], (Vec3){0}, nearest_depth(lens));
        set_row(u.to_clip[3], lens->forward, lens_project(lens, origin).z);
    }
    set_projection(u.to_shadow, sun, origin, 2 * sun->distance);
    double spread = lens->is_orthographic ? 0 : lens->slope;
    set_row(u.right, lens->right, spread * lens->aspect);
    set_row(u.up, lens->up, spread);
    set_row(u.forward, lens->forward, light->fog / 100);
    set_row(u.sun, vec3_scale(sun->forward, -1), sun->distance / shot->fields->shadow_side);
    memcpy(u.tints, light->tints, sizeof u.tints);
    wgpuQueueWriteBuffer(shot->fields->gpu->queue, shot->fields->uniforms, 0, &u, sizeof u);
}

/* One that is out of the picture is kept while its shadow may be in it. */
static bool may_show(const Shot *shot, Vec3 feet, double height) {
    return lens_sees(&shot->lens, feet, 4 * height) &&
           vec3_dot(vec3_sub(feet, shot->lens.eye), shot->lens.forward) >
               nearest_depth(&shot->lens);
}

static void add_card(const Shot *shot, const Skin *skin, Vec3 feet, double height,
                     SheetFrame frame) {
    if (!skin) return;
    float across = 1 / (float)frame.columns, down = 1 / (float)frame.rows;
    float left = (float)frame.column * across, top = (float)frame.row * down;
    float aspect = (float)skin->width * across / ((float)skin->height * down);
    LIST_PUSH(shot->fields->cards, (SpriteCard){{(float)feet.x, (float)feet.y, (float)feet.z},
                                                {(float)height * aspect, (float)height},
                                                {left, top, left + across, top + down},
                                                (float)lens_project(&shot->lens, feet).z,
                                                skin});
}

/* By skin, and then nearest first, so that fewer pixels are drawn twice. */
static int compare_cards(const void *left, const void *right) {
    const SpriteCard *a = left, *b = right;
    if (a->skin != b->skin) return a->skin->number < b->skin->number ? -1 : 1;
    return (a->depth > b->depth) - (a->depth < b->depth);
}

static void gather_cards(const Shot *shot) {
    FieldRenderer *fields = shot->fields;
    const FieldView *view = shot->view;
    fields->cards.count = 0;
    LIST_EACH (place, view->map->places) {
        if (place->kind == PLACE_SPRITE && may_show(shot, place->at, place->size.y))
            add_card(shot, shot->mesh->skins[place->texture], place->at, place->size.y,
                     (SheetFrame){0, 0, 1, 1});
    }
    const Skin *skin = NULL;
    for (uint32_t i = 0; i < view->figure_count; i++) {
        const Figure *figure = &view->figures[i];
        /* Loaded even out of sight, so that none holds up the frame in which it appears. */
        if (!i || figure->sheet.data != figure[-1].sheet.data)
            skin = field_skin(fields, figure->sheet);
        if (may_show(shot, figure->at, figure->height))
            add_card(shot, skin, figure->at, figure->height, figure->frame);
    }
    if (!fields->cards.count) return;
    LIST_SORT(fields->cards, compare_cards);
    painter_upload(fields->gpu, &fields->card_buffer, WGPUBufferUsage_Vertex, fields->cards.items,
                   fields->cards.count * sizeof(SpriteCard));
}

static void use_pipe(const Shot *shot, FieldPipe pipe) {
    wgpuRenderPassEncoderSetPipeline(
        shot->pass, field_pipeline(shot->fields, pipe, shot->is_smoothed && pipe < PIPE_CASTER));
}

static void draw_tiles(const Shot *shot, bool as_shadows) {
    const FieldMesh *mesh = shot->mesh;
    if (!mesh->patches.count) return;
    const Lens *lens = as_shadows ? &shot->sun : &shot->lens;
    wgpuRenderPassEncoderSetVertexBuffer(shot->pass, 0, mesh->vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(shot->pass, mesh->indices, WGPUIndexFormat_Uint32, 0,
                                        WGPU_WHOLE_SIZE);
    const Patch *end = mesh->patches.items + mesh->patches.count, *bound = NULL;
    for (const Patch *first = mesh->patches.items, *next; first < end;
         first = MAX(next, first + 1)) {
        uint32_t count = 0;
        for (next = first; next < end && next->skin == first->skin && next->pipe == first->pipe &&
                           lens_sees(lens, next->centre, next->radius);
             next++)
            count += next->count;
        if (!count) continue;
        FieldPipe caster = first->pipe == PIPE_CUT_OUT ? PIPE_CUT_OUT_CASTER : PIPE_CASTER;
        if (!bound || bound->pipe != first->pipe) use_pipe(shot, as_shadows ? caster : first->pipe);
        if (!bound || bound->skin != first->skin)
            wgpuRenderPassEncoderSetBindGroup(shot->pass, 1, first->skin->binding, 0, NULL);
        bound = first;
        wgpuRenderPassEncoderDrawIndexed(shot->pass, count, 1, first->first, 0, 0);
    }
}

static void draw_cards(const Shot *shot, FieldPipe pipe) {
    const FieldRenderer *fields = shot->fields;
    if (!fields->cards.count) return;
    use_pipe(shot, pipe);
    wgpuRenderPassEncoderSetVertexBuffer(shot->pass, 0, fields->card_buffer.handle, 0,
                                         WGPU_WHOLE_SIZE);
    for (uint32_t first = 0, end = 0; first < fields->cards.count; first = end) {
        const Skin *skin = fields->cards.items[first].skin;
        while (end < fields->cards.count && fields->cards.items[end].skin == skin) end++;
        wgpuRenderPassEncoderSetBindGroup(shot->pass, 1, skin->binding, 0, NULL);
        wgpuRenderPassEncoderDraw(shot->pass, 4, end - first, 0, first);
    }
}

static void begin_pass(Shot *shot, const WGPURenderPassColorAttachment *color, Texture *depth,
                       WGPULoadOp load, ShadowMap to_read) {
    WGPURenderPassDepthStencilAttachment attachment = {.view =
                                                           texture_view(shot->fields->gpu, depth),
                                                       .depthLoadOp = load,
                                                       .depthStoreOp = WGPUStoreOp_Store};
    shot->pass = wgpuCommandEncoderBeginRenderPass(
        shot->encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = color != NULL,
                                                   .colorAttachments = color,
                                                   .depthStencilAttachment = &attachment});
    wgpuRenderPassEncoderSetBindGroup(shot->pass, 0, shot->fields->views[to_read], 0, NULL);
}

static void end_pass(const Shot *shot) {
    wgpuRenderPassEncoderEnd(shot->pass);
    wgpuRenderPassEncoderRelease(shot->pass);
}

static uint64_t mix_numbers(uint64_t hash, const double *numbers, size_t count) {
    return hash_mix(hash, hash_bytes((Str){(const char *)numbers, count * sizeof *numbers}));
}

static uint64_t lens_key(const Lens *lens, const FieldMap *map) {
    const double numbers[] = {lens->eye.x,    lens->eye.y,    lens->eye.z,          lens->target.x,
                              lens->target.y, lens->target.z, lens->right.x,        lens->right.z,
                              lens->slope,    lens->aspect,   lens->is_orthographic};
    return mix_numbers((uintptr_t)map, numbers, COUNT_OF(numbers));
}

/* Returns the map that has them all. */
static ShadowMap draw_shadows(Shot *shot) {
    FieldRenderer *fields = shot->fields;
    Texture *tiles = &fields->shadows[SHADOWS_OF_TILES], *all = &fields->shadows[SHADOWS_OF_ALL];
    uint64_t key = lens_key(&shot->sun, shot->view->map);
    if (key != fields->shadow_key) {
        fields->shadow_key = key;
        begin_pass(shot, NULL, tiles, WGPULoadOp_Clear, SHADOWS_OF_ALL);
        draw_tiles(shot, true);
        end_pass(shot);
    }
    if (!fields->cards.count) return SHADOWS_OF_TILES;
    texture_copy(fields->gpu, shot->encoder, tiles, all);
    begin_pass(shot, NULL, all, WGPULoadOp_Load, SHADOWS_OF_TILES);
    draw_cards(shot, PIPE_SPRITE_CASTER);
    end_pass(shot);
    return SHADOWS_OF_ALL;
}

static void fit_attachments(FieldRenderer *fields, const Texture *picture, bool is_smoothed) {
    uint32_t width = picture->width, height = picture->height;
    if (fields->depth.width == width && fields->depth.height == height &&
        fields->is_smoothed == is_smoothed)
        return;
    texture_release(&fields->depth);
    texture_release(&fields->samples);
    fields->is_smoothed = is_smoothed;
    uint32_t samples = is_smoothed ? SMOOTH_SAMPLES : 1;
    fields->depth = field_attachment(fields->gpu, DEPTH_FORMAT, width, height, samples);
    if (is_smoothed)
        fields->samples =
            field_attachment(fields->gpu, fields->gpu->format, width, height, samples);
}

static void render(Shot *shot, Texture *picture) {
    FieldRenderer *fields = shot->fields;
    Gpu *gpu = fields->gpu;
    shot->mesh = field_mesh(fields, shot->view->map);
    shot->sun = aim_sun(shot);
    gather_cards(shot);
    write_uniforms(shot);
    fit_attachments(fields, picture, shot->is_smoothed);
    shot->encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    ShadowMap shadows = draw_shadows(shot);
    WGPURenderPassColorAttachment color = {
        .view = texture_view(gpu, shot->is_smoothed ? &fields->samples : picture),
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .resolveTarget = shot->is_smoothed ? texture_view(gpu, picture) : NULL,
        .loadOp = WGPULoadOp_Clear,
        .storeOp = WGPUStoreOp_Store,
        .clearValue.a = 1};
    begin_pass(shot, &color, &fields->depth, WGPULoadOp_Clear, shadows);
    /* Sprites hide more of the tiles than tiles do of them. */
    draw_cards(shot, PIPE_SPRITE);
    draw_tiles(shot, false);
    use_pipe(shot, PIPE_SKY);
    wgpuRenderPassEncoderDraw(shot->pass, 4, 1, 0, 0);
    end_pass(shot);
    gpu_submit(gpu, shot->encoder);
}

/* Of all that the picture depends on. While text is revealed over a still field, it is not redrawn.
 */
static uint64_t picture_key(const Shot *shot, const Texture *picture) {
    const FieldView *view = shot->view;
    uint64_t key =
        hash_mix(lens_key(&shot->lens, view->map), map_pair(picture->width, picture->height));
    key = hash_mix(key + shot->is_smoothed,
                   hash_bytes((Str){(char *)&view->light, sizeof view->light}));
    for (uint32_t i = 0; i < view->figure_count; i++) {
        const Figure *f = &view->figures[i];
        const double numbers[] = {f->at.x,         f->at.y,      f->at.z,          f->height,
                                  f->frame.column, f->frame.row, f->frame.columns, f->frame.rows};
        key = mix_numbers(key + hash_bytes(f->sheet), numbers, COUNT_OF(numbers));
    }
    return key;
}

/* NULL if there is nothing to show. */
static Texture *field_texture(Canvas *canvas, const FieldView *view) {
    if (!view || rect_is_empty(canvas->clip) || gpu_failed(canvas->images->painter->gpu))
        return NULL;
    if (!canvas->fields) canvas->fields = field_renderer_create(canvas->images);
    FieldRenderer *fields = canvas->fields;
    if (fields->frame != canvas->images->frame) {
        fields->frame = canvas->images->frame;
        fields->pictures_used = 0;
        if (fields->meshes.count > MESH_LIMIT) field_forget_meshes(fields);
    }
    if (fields->pictures_used == FIELD_PICTURE_LIMIT) return NULL;
    uint32_t slot = fields->pictures_used++;
    Texture *picture = &fields->pictures[slot];
    PixelRect size = canvas->screen;
    uint32_t width = (uint32_t)MIN(size.right - size.left, (int32_t)fields->gpu->side_limit);
    uint32_t height = (uint32_t)MIN(size.bottom - size.top, (int32_t)fields->gpu->side_limit);
    if (picture->width != width || picture->height != height) {
        texture_release(picture);
        *picture = (Texture){.width = width, .height = height};
    }
    Shot shot = {.fields = fields,
                 .view = view,
                 .lens = lens_of(&view->camera, canvas->design_size.x / canvas->design_size.y),
                 .is_smoothed =
                     view->smoothing == SMOOTHING_ON ||
                     (view->smoothing == SMOOTHING_IF_FAST && !fields->gpu->is_software)};
    uint64_t key = picture_key(&shot, picture);
    if (key != fields->picture_keys[slot]) render(&shot, picture);
    fields->picture_keys[slot] = key;
    return picture;
}

static Picture field_picture(Canvas *canvas, const FieldView *view, Affine place, Vector shift) {
    Texture *texture = field_texture(canvas, view);
    if (!texture) return (Picture){0};
    place.origin = (Vector){place.origin.x + shift.x, place.origin.y + shift.y};
    return canvas_texture_picture(canvas, texture, place);
}

void canvas_field(Canvas *canvas, const FieldView *view) {
    Picture picture = field_picture(canvas, view, affine_from_pixels(canvas->screen), (Vector){0});
    canvas_draw_picture(canvas, &picture, 1);
}

void canvas_field_layer(Canvas *canvas, const FrameLayer *layer, Affine camera) {
    const FrameTransition *transition = &layer->transition;
    if (!layer->from.field && !layer->to.field) return;
    Vector size = canvas->design_size;
    LayerBox box = {affine_compose(camera, affine_rect(0, 0, size.x, size.y)), size};
    bool shows_old = transition_shows_old(transition), shows_new = transition_shows_new(transition);
    Picture from = field_picture(canvas, shows_old ? layer->from.field : NULL, box.place,
                                 transition_shift(transition, box.place, true));
    Picture to = field_picture(canvas, shows_new ? layer->to.field : NULL, box.place,
                               transition_shift(transition, box.place, false));
    if (shows_old && shows_new)
        transition_draw(canvas, transition, &from, &to, box);
    else
        canvas_draw_picture(canvas, shows_new ? &to : &from, 1);
}

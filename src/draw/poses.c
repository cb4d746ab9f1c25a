/* Runs motion shaders. Each entity's is one pixel of a small picture, which is read back, so that
 * from there on a moved entity is placed and clipped like any other. */
#include "draw/canvas_effects.h"

#define DEGREES_PER_RADIAN (180 / 3.14159265358979323846)

enum { ROW_LENGTH = 64 };

typedef struct {
    LIST(Quad) quads;
    IndexList entities; /* Whose each is. */
} Jobs;

static QuadColor state_of(FramePose pose) {
    return (QuadColor){pose.x, pose.y, pose.scale, (float)(pose.rotation / DEGREES_PER_RADIAN)};
}

static void add_job(Canvas *canvas, Jobs *jobs, uint32_t entity, const FrameEffects *effects,
                    bool is_travel, FramePose pose) {
    const FrameEffect *effect = is_travel ? effects->travel : effects->local_motion;
    const CompiledEffect *compiled = effects_get(canvas->effects, effect);
    if (!compiled) return;
    Quad quad = effect_quad(canvas->effects, effect, compiled->main, (Vector){1, 1});
    int32_t x = (int32_t)jobs->quads.count % ROW_LENGTH,
            y = (int32_t)jobs->quads.count / ROW_LENGTH;
    quad.target = &canvas->states;
    quad.rect = (PixelRect){x, y, x + 1, y + 1};
    quad.arguments.color = state_of(is_travel ? effects->start : pose);
    quad.arguments.end_color = state_of(effects->end);
    quad.arguments.numbers[0] = effects->progress;
    quad.arguments.numbers[1] = is_travel ? effect->seconds : effects->local_seconds;
    LIST_ADD(&canvas->arena, jobs->quads, quad);
    LIST_ADD(&canvas->arena, jobs->entities, entity);
}

/* False if the shader gave something that is no number, or absurd. */
static bool read_state(const uint8_t *pixel, FramePose *pose) {
    float state[4];
    memcpy(state, pixel, sizeof state);
    for (size_t i = 0; i < COUNT_OF(state); i++) {
        if (!(fabsf(state[i]) <= 1e10f)) return false;
    }
    /* An angle that the shader left alone stays exact. */
    bool has_turned = state[3] != state_of(*pose).a;
    *pose = (FramePose){state[0], state[1], state[2],
                        has_turned ? (float)(state[3] * DEGREES_PER_RADIAN) : pose->rotation};
    return true;
}

static void run_jobs(Canvas *canvas, const Jobs *jobs, const StageFrame *frame, bool is_travel,
                     FramePose *poses) {
    Texture *states = &canvas->states;
    uint32_t rows = (jobs->quads.count + ROW_LENGTH - 1) / ROW_LENGTH;
    if (rows > states->height) {
        texture_release(states);
        *states = (Texture){.width = ROW_LENGTH, .height = rows, .kind = TEXTURE_STATES};
    }
    Painter *painter = canvas->effects->painter;
    Image results = {0};
    painter_draw(painter, states, jobs->quads.items, jobs->quads.count);
    texture_read(painter->gpu, states, &results);
    for (uint32_t i = 0; results.pixels && i < jobs->entities.count; i++) {
        uint32_t entity = jobs->entities.items[i];
        FramePose *pose = &poses[entity], added = frame->entities.items[entity].effects->motions;
        if (!read_state(results.pixels + (size_t)i * STATE_BYTES, pose) || !is_travel) continue;
        *pose = (FramePose){pose->x + added.x, pose->y + added.y, pose->scale * added.scale,
                            pose->rotation + added.rotation};
    }
    image_free(&results);
}

const FramePose *canvas_solve_poses(Canvas *canvas, const StageFrame *frame, bool over_window) {
    const FrameEntity *entities = frame->entities.items;
    FramePose *poses = NULL;
    /* Travels first, since a local motion starts from where they lead. */
    for (int is_travel = 1; is_travel >= 0; is_travel--) {
        Jobs jobs = {0};
        for (uint32_t i = 0; i < frame->entities.count; i++) {
            if (entities[i].effects && entity_is_seen(&entities[i], over_window))
                add_job(canvas, &jobs, i, entities[i].effects, is_travel,
                        poses ? poses[i] : entities[i].pose);
        }
        if (!jobs.quads.count) continue;
        if (!poses) {
            poses = ARENA_ARRAY(&canvas->arena, FramePose, frame->entities.count);
            for (uint32_t i = 0; i < frame->entities.count; i++) poses[i] = entities[i].pose;
        }
        run_jobs(canvas, &jobs, frame, is_travel, poses);
    }
    return poses;
}

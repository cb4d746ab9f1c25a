/* What one tween, transition or motion amounts to at a given time. */
#include "stage/timeline_parts.h"

#include "vm/number.h"

static double clamp_fraction(double number) {
    return number < 0 ? 0 : number > 1 ? 1 : number;
}

static double mix(double from, double to, double progress) {
    return from + (to - from) * progress;
}

static double number_field(Value record, uint32_t index) {
    Value number = value_field(record, index);
    return value_is_int(number) ? (double)value_int(number) : number_to_double(number);
}

Numbers property_numbers(Property property, Value value) {
    Numbers numbers = {0};
    if (property_is_angle(property)) return (Numbers){{number_field(value, 0)}};
    switch (property_is_color(property) ? PROPERTY_FILL : property) {
    case PROPERTY_ANCHOR:
    case PROPERTY_FILL_SIZE:
    case PROPERTY_POSITION:
    case PROPERTY_STRETCH:
    case PROPERTY_CAMERA_OFFSET: return (Numbers){{number_field(value, 0), number_field(value, 1)}};
    case PROPERTY_TEXT_WINDOW:
    case PROPERTY_QUICK_MENU: return (Numbers){{value_tag(value) == 0}};
    case PROPERTY_OPACITY:
    case PROPERTY_VOLUME: return (Numbers){{clamp_fraction(number_to_double(value))}};
    case PROPERTY_FILL:
        for (uint32_t i = 0; i < 4; i++)
            numbers.at[i] = (uint8_t)value_int(value_field(value, i)) / 255.0;
        return numbers;
    default: return (Numbers){{number_to_double(value)}};
    }
}

/* Weighted by alpha, as in CSS, so that the black in `TRANSPARENT` never shows. */
static Numbers mix_colors(Numbers from, Numbers to, double progress) {
    double alpha = mix(from.at[3], to.at[3], progress);
    Numbers color = {.at[3] = clamp_fraction(alpha)};
    for (int i = 0; i < 3 && alpha > 0; i++) {
        double weighted = mix(from.at[i] * from.at[3], to.at[i] * to.at[3], progress);
        color.at[i] = clamp_fraction(weighted / alpha);
    }
    return color;
}

static Numbers mix_numbers(Property property, Numbers from, Numbers to, double progress) {
    if (property_is_color(property)) return mix_colors(from, to, progress);
    Numbers mixed = {{mix(from.at[0], to.at[0], progress), mix(from.at[1], to.at[1], progress)}};
    switch (property) {
    case PROPERTY_OPACITY:
    case PROPERTY_TEXT_WINDOW:
    case PROPERTY_QUICK_MENU:
    case PROPERTY_VOLUME: mixed.at[0] = clamp_fraction(mixed.at[0]); break;
    case PROPERTY_SCALE:
    case PROPERTY_STRETCH:
    case PROPERTY_CAMERA_ZOOM:
        /* Overshooting zero would turn the picture upside down. */
        for (int i = 0; i < 2; i++) {
            if (from.at[i] >= 0 && to.at[i] >= 0) mixed.at[i] = fmax(mixed.at[i], 0);
        }
        break;
    default: break;
    }
    return mixed;
}

double cue_progress(const TimedCue *cue, double now) {
    return easing_apply(&cue->easing, (now - cue->start) / cue->length);
}

Glide cue_glide(const TimedCue *cue) {
    Property property = key_property(cue->key);
    Glide glide = {.start = cue->start,
                   .end = cue->is_still ? cue->start : cue->end,
                   .length = cue->length,
                   .easing = cue->easing};
    if (!property_is_tweened(property)) return glide;
    glide.from = property_numbers(property, cue->from);
    glide.to = property_numbers(property, cue->value);
    return glide;
}

static Numbers glide_at(Property property, const Glide *glide, double now) {
    if (now >= glide->end) return glide->to;
    return mix_numbers(property, glide->from, glide->to,
                       easing_apply(&glide->easing, (now - glide->start) / glide->length));
}

Numbers lane_numbers_at(const Lane *lane, double now) {
    Property property = key_property(lane->key);
    if (now >= lane->last.start) return glide_at(property, &lane->last, now);
    const TimedCue *cue = lane_cue_at(lane, now);
    if (!cue) return property_numbers(property, lane->initial);
    Glide glide = cue_glide(cue);
    return glide_at(property, &glide, now);
}

/* Each half is eased by itself. */
static double progress_through_color(const TimedCue *cue, double elapsed) {
    double half = duration_ms(value_field(cue->how, TRANSITION_DURATION)) / 2;
    double coming_in = elapsed - (cue->length - half);
    if (elapsed < half) return clamp_fraction(easing_apply(&cue->easing, elapsed / half)) / 2;
    if (coming_in <= 0) return 0.5;
    return 0.5 + clamp_fraction(easing_apply(&cue->easing, coming_in / half)) / 2;
}

FrameTransition cue_transition_at(const TimedCue *cue, double now) {
    Value kind = value_field(cue->how, TRANSITION_KIND);
    Value carry = value_field(value_field(value_field(kind, 0), MASK_CARRY), 0);
    FrameTransition transition = {.kind = value_tag(kind),
                                  .progress = (float)clamp_fraction(cue_progress(cue, now))};
    switch (transition.kind) {
    case FRAME_RULE:
    case FRAME_MASKED:
        transition.mask = value_str(value_field(kind, 0));
        transition.softness = (uint8_t)value_int(value_field(kind, 1));
        transition.reverse = value_field(kind, 2) != 0;
        if (!value_count(carry)) break;
        transition.kind = value_field(carry, 1) ? FRAME_PUSH : FRAME_SLIDE;
        transition.direction = MIN(value_tag(value_field(carry, 0)), FRAME_DOWN);
        break;
    case FRAME_WIPE:
    case FRAME_BLINDS:
        transition.direction = MIN(value_tag(value_field(kind, 0)), FRAME_DOWN);
        transition.count = MAX((uint32_t)value_int(value_field(kind, 1)), 1);
        break;
    case FRAME_THROUGH_COLOR:
        transition.color = frame_color(property_numbers(PROPERTY_FILL, value_field(kind, 0)));
        transition.progress = (float)progress_through_color(cue, now - cue->start);
        break;
    default: transition.kind = FRAME_CROSSFADE; break;
    }
    return transition;
}

typedef struct {
    double at, x, y, scale, rotation;
} MotionKey;

static double key_time(Value keys, uint32_t index) {
    return duration_ms(value_field(value_field(keys, index), MOTION_KEY_AT));
}

static MotionKey read_key(Value keys, uint32_t index) {
    Value key = value_field(keys, index);
    Value offset = value_field(key, MOTION_KEY_OFFSET);
    return (MotionKey){key_time(keys, index), number_field(offset, 0), number_field(offset, 1),
                       number_field(key, MOTION_KEY_SCALE),
                       number_field(value_field(key, MOTION_KEY_ROTATION), 0)};
}

void cue_add_motion(const TimedCue *cue, double now, FramePose *pose) {
    if (now < cue->start || now >= cue->end) return;
    Value keys = value_field(cue->value, MOTION_KEYS);
    uint32_t last = value_count(keys) - 1;
    double time = fmod(now - cue->start, key_time(keys, last));
    uint32_t next = 0;
    while (next < last) {
        uint32_t middle = next + (last - next) / 2;
        if (key_time(keys, middle) <= time)
            next = middle + 1;
        else
            last = middle;
    }
    MotionKey from = next ? read_key(keys, next - 1) : (MotionKey){.scale = 1};
    MotionKey to = read_key(keys, next);
    Easing easing = easing_from_value(value_field(value_field(keys, next), MOTION_KEY_EASING));
    double progress = easing_apply(&easing, (time - from.at) / (to.at - from.at));
    pose->x = frame_number(pose->x + mix(from.x, to.x, progress));
    pose->y = frame_number(pose->y + mix(from.y, to.y, progress));
    pose->scale = frame_number(pose->scale * mix(from.scale, to.scale, progress));
    pose->rotation = frame_number(pose->rotation + mix(from.rotation, to.rotation, progress));
}

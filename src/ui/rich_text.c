#include "ui/rich_text.h"

#include <math.h>

#include "ui/style.h"
#include "vm/number.h"

/* The fields of `TextStyle`, and the variants of the enums in `TextEffect`. */
enum {
    STYLE_FONT,
    STYLE_SIZE,
    STYLE_COLOR,
    STYLE_LINE_HEIGHT,
    STYLE_LETTER_SPACING,
    STYLE_ALIGN,
    STYLE_OUTLINE,
    STYLE_SHADOW,
    STYLE_RUBY_SIZE,
    STYLE_EMPHASIS,
    STYLE_HANGING_INDENT,
    STYLE_VERTICAL,
};
enum { PACE_PLAYER, PACE_PER_CHARACTER, PACE_SCALED, PACE_INSTANT };
enum { PAUSE_TIME, PAUSE_CLICK };
enum { EMPHASIS_AS_STYLED, EMPHASIS_ALWAYS_DOTS };

/* Nested effects multiply, so lengths are held to what a screen could show. */
#define LENGTH_LIMIT 1024.0
#define SPEED_SCALE_LEAST 1e-3

typedef struct {
    RunStyle style;
    RevealPace pace;
} Manner;

typedef struct {
    RichText *rich;
    const UiHost *host;
    Manner manners[TEXT_DEPTH_LIMIT + 2]; /* The text's own, then one for each open effect. */
    uint32_t depth;
    uint32_t open_rubies; /* A ruby adds its base itself, so the walk inside it is ignored. */
    Buffer words;         /* Of the run being gathered. */
} RunBuilder;

static float bounded(double number, double least) {
    return (float)fmin(fmax(number, least), LENGTH_LIMIT);
}

static float length_field(Value record, uint32_t field, double least) {
    return bounded((double)value_int(value_field(record, field)), least);
}

static uint32_t read_ms(Value duration) {
    return (uint32_t)value_int(value_field(duration, 0));
}

static Font *font_or(const UiHost *host, Value option, Font *otherwise) {
    if (!value_is_some(option)) return otherwise;
    return host->find_font(host->context, value_str(value_field(option, 0)));
}

/* Each of the two is an Option, which changes nothing if it is None. */
static void apply_trim(Value outline, Value shadow, RunStyle *run) {
    if (value_is_some(outline)) {
        run->outline_color = color_from_value(value_field(value_field(outline, 0), 0));
        run->outline_width = length_field(value_field(outline, 0), 1, 0);
    }
    if (value_is_some(shadow)) {
        Value offset = value_field(value_field(shadow, 0), 1);
        run->shadow_color = color_from_value(value_field(value_field(shadow, 0), 0));
        run->shadow_x = length_field(offset, 0, -LENGTH_LIMIT);
        run->shadow_y = length_field(offset, 1, -LENGTH_LIMIT);
        run->shadow_blur = length_field(value_field(shadow, 0), 2, 0);
    }
}

TextStyle text_style_from_value(const UiHost *host, Value style) {
    TextStyle result = {
        .run = {.font = font_or(host, value_field(style, STYLE_FONT), NULL),
                .size = length_field(style, STYLE_SIZE, 1),
                .color = color_from_value(value_field(style, STYLE_COLOR)),
                .letter_spacing = length_field(style, STYLE_LETTER_SPACING, -LENGTH_LIMIT)},
        .line_height = bounded(number_to_double(value_field(style, STYLE_LINE_HEIGHT)), 0.01),
        .ruby_size = length_field(style, STYLE_RUBY_SIZE, 1),
        .align = MIN(value_tag(value_field(style, STYLE_ALIGN)), TEXT_ALIGN_END),
        .emphasis = MIN(value_tag(value_field(style, STYLE_EMPHASIS)), EMPHASIS_ITALIC),
        .hanging_indent = value_field(style, STYLE_HANGING_INDENT) != 0,
        .vertical = value_field(style, STYLE_VERTICAL) != 0,
    };
    apply_trim(value_field(style, STYLE_OUTLINE), value_field(style, STYLE_SHADOW), &result.run);
    return result;
}

TextStyle text_style_scaled(TextStyle style, float factor) {
    RunStyle *run = &style.run;
    float *lengths[] = {&run->size,     &run->letter_spacing, &run->outline_width, &run->shadow_x,
                        &run->shadow_y, &run->shadow_blur,    &style.ruby_size};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        *lengths[i] = bounded((double)*lengths[i] * factor, -LENGTH_LIMIT);
    return style;
}

static void add_run(RichText *rich, const Manner *manner, Str words, Str reading) {
    if (!words.size) return;
    words.data = str_copy(&rich->arena, words);
    /* Ruby grows and shrinks with its base. */
    float ruby_size = rich->style.ruby_size * manner->style.size / fmaxf(rich->style.run.size, 1);
    LIST_PUSH(rich->runs, (TextRun){words, manner->style, reading, .reading_size = ruby_size});
    LIST_PUSH(rich->paces, manner->pace);
}

static void end_run(RunBuilder *builder) {
    add_run(builder->rich, &builder->manners[builder->depth], buffer_str(&builder->words),
            (Str){0});
    buffer_truncate(&builder->words, 0);
}

static Str flatten(RichText *rich, Value text) {
    Buffer words = {0};
    text_flatten(text, &words);
    size_t size = words.size;
    return (Str){buffer_finish(&words, &rich->arena), size};
}

static void add_ruby(RunBuilder *builder, Value node) {
    RichText *rich = builder->rich;
    const Manner *manner = &builder->manners[builder->depth];
    Str base = flatten(rich, value_field(node, 0));
    Value readings = value_field(node, 1);
    if (value_tag(node) == TEXT_RUBY) {
        add_run(rich, manner, base, flatten(rich, readings));
        return;
    }
    for (uint32_t at = 0, index = 0; at < base.size; index++) {
        uint32_t start = at++;
        while (at < base.size && (base.data[at] & 0xC0) == 0x80) at++;
        add_run(rich, manner, (Str){base.data + start, at - start},
                index < value_count(readings) ? flatten(rich, value_field(readings, index))
                                              : (Str){0});
        LIST_LAST(rich->runs).continues_word = index > 0;
    }
}

static RevealPace read_pace(Value reveal) {
    switch (value_tag(reveal)) {
    case PACE_PER_CHARACTER: return (RevealPace){.fixed_ms = read_ms(value_field(reveal, 0))};
    case PACE_SCALED:
        return (RevealPace){
            .player_factor = 1 / fmax(number_to_double(value_field(reveal, 0)), SPEED_SCALE_LEAST)};
    case PACE_INSTANT: return (RevealPace){0};
    default: return (RevealPace){.player_factor = 1};
    }
}

/* False if the effect inherits that field. */
static bool effect_sets(Value effect, EffectField field, Value *value) {
    *value = value_field(value_field(effect, field), 0);
    return value_is_some(value_field(effect, field));
}

static void open_effect(RunBuilder *builder, Value effect) {
    RichText *rich = builder->rich;
    Manner *manner = &builder->manners[++builder->depth];
    *manner = manner[-1];
    RunStyle *run = &manner->style;
    Value value;
    if (effect_sets(effect, EFFECT_COLOR, &value)) run->color = color_from_value(value);
    if (effect_sets(effect, EFFECT_SIZE, &value))
        run->size = bounded(run->size * number_to_double(value), 1);
    if (effect_sets(effect, EFFECT_WEIGHT, &value)) run->bold = value != 0;
    if (effect_sets(effect, EFFECT_ITALIC, &value)) run->italic = value != 0;
    if (effect_sets(effect, EFFECT_EMPHASIS, &value)) {
        EmphasisStyle how =
            value_tag(value) == EMPHASIS_ALWAYS_DOTS ? EMPHASIS_DOTS : rich->style.emphasis;
        run->dots |= how == EMPHASIS_DOTS;
        run->bold |= how == EMPHASIS_BOLD;
        run->italic |= how == EMPHASIS_ITALIC;
    }
    run->effect_font = font_or(builder->host, value_field(effect, EFFECT_FONT), run->effect_font);
    apply_trim(value_field(effect, EFFECT_OUTLINE), value_field(effect, EFFECT_SHADOW), run);
    if (effect_sets(effect, EFFECT_REVEAL, &value)) manner->pace = read_pace(value);
    if (effect_sets(effect, EFFECT_PAUSE, &value)) {
        LIST_PUSH(rich->cues, (TextCue){value_tag(value) == PAUSE_CLICK ? BEAT_CLICK : BEAT_PAUSE,
                                        rich->runs.count, read_ms(value_field(value, 0))});
    }
    if (effect_sets(effect, EFFECT_MARK, &value)) {
        LIST_PUSH(rich->cues, (TextCue){BEAT_MARK, rich->runs.count,
                                        (uint8_t)value_int(value_field(value, 0))});
    }
}

static void enter_node(void *context, Value node) {
    RunBuilder *builder = context;
    if (text_is_ruby(node) && builder->open_rubies++ == 0) {
        end_run(builder);
        add_ruby(builder, node);
    } else if (value_tag(node) == TEXT_EFFECT && !builder->open_rubies) {
        end_run(builder);
        open_effect(builder, value_field(node, 1));
    }
}

static void leave_node(void *context, Value node) {
    RunBuilder *builder = context;
    builder->open_rubies -= text_is_ruby(node);
    if (value_tag(node) != TEXT_EFFECT || builder->open_rubies) return;
    end_run(builder);
    builder->depth--;
}

static void add_words(void *context, Str words) {
    RunBuilder *builder = context;
    if (!builder->open_rubies) buffer_add(&builder->words, words);
}

/* Gives the manner of the words outside any effect. */
static Manner start_over(RichText *rich, const TextStyle *style) {
    rich->style = *style;
    rich->runs.count = rich->paces.count = rich->cues.count = 0;
    rich->is_laid_out = false;
    arena_reset(&rich->arena);
    return (Manner){style->run, {.player_factor = 1}};
}

void rich_text_set(RichText *rich, const UiHost *host, Value text, const TextStyle *style) {
    TextStyle scaled = text_style_scaled(*style, host->text_scale > 0 ? host->text_scale : 1);
    RunBuilder builder = {.rich = rich, .host = host, .manners = {start_over(rich, &scaled)}};
    if (host->localize) text = host->localize(host->context, text);
    text_walk(text, &(TextVisitor){add_words, enter_node, leave_node, &builder});
    end_run(&builder);
    buffer_free(&builder.words);
}

void rich_text_set_plain(RichText *rich, Str words, const TextStyle *style) {
    Manner manner = start_over(rich, style);
    add_run(rich, &manner, words, (Str){0});
}

TextLayoutDesc rich_text_describe(const RichText *rich, float width, float height) {
    return (TextLayoutDesc){.runs = rich->runs.items,
                            .run_count = rich->runs.count,
                            .width = fmaxf(width, 1),
                            .height = fmaxf(height, 1),
                            .line_height = rich->style.line_height,
                            .align = rich->style.align,
                            .hanging_indent = rich->style.hanging_indent,
                            .vertical = rich->style.vertical,
                            .max_lines = rich->style.max_lines};
}

const TextLayout *rich_text_layout_in(RichText *rich, const UiHost *host, float width,
                                      float height) {
    if (!rich->style.vertical) height = INFINITY;
    if (rich->is_laid_out && rich->box_width == width && rich->box_height == height)
        return &rich->layout;
    TextLayoutDesc desc = rich_text_describe(rich, width, height);
    text_layout(host->typesetter, &desc, &rich->layout);
    rich->box_width = width;
    rich->box_height = height;
    rich->is_laid_out = true;
    return &rich->layout;
}

const TextLayout *rich_text_layout(RichText *rich, const UiHost *host, float length) {
    return rich->style.vertical ? rich_text_layout_in(rich, host, INFINITY, length)
                                : rich_text_layout_in(rich, host, length, INFINITY);
}

void rich_text_free(RichText *rich) {
    LIST_FREE(rich->runs);
    LIST_FREE(rich->paces);
    LIST_FREE(rich->cues);
    text_layout_free(&rich->layout);
    arena_destroy(&rich->arena);
    *rich = (RichText){0};
}

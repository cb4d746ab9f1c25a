#include <math.h>

#include "player/player_private.h"
#include "ui/style.h"

enum { BALLOON_LIMIT = 24 };

static const RunColor SHADE = {0, 0, 12, 70}, OVERLAY = {0, 0, 12, 200},
                      WHITE = {255, 255, 255, 255};

static TextStyle style_of(const Player *player, float share, RunColor color) {
    const UiContext *context = &player->system.context;
    float scale = context->game.text_scale > 0 ? context->game.text_scale : 1;
    return (TextStyle){.run = {.font = context->text.run.font,
                               .size = roundf((float)player->height * share * scale),
                               .color = color},
                       .line_height = 1.35f};
}

static void anchor(const Player *player, const Member *member, Balloon *balloon) {
    const FieldPlay *field = &player->roaming.field;
    balloon->is_anchored = false;
    if (!member || member->figure >= field->figures[0].count) return;
    Lens lens = lens_of(&field->views[0].camera, (double)player->width / player->height);
    const Figure *figure = &field->figures[0].items[member->figure];
    Vec3 feet = lens_project(&lens, figure->at);
    /* A sprite is as tall as it would be if it faced the camera. */
    double top = feet.y + figure->height / lens_reach(&lens, feet.z);
    balloon->is_anchored = feet.z > 0 && fabs(feet.x) < 1 && top > -1 && feet.y < 1;
    balloon->x = (float)((feet.x + 1) / 2 * player->width);
    balloon->y = (float)((1 - top) / 2 * player->height);
}

/* Without `words`, it is the sign. */
static void add_balloon(Player *player, uint32_t actor, const Value *words) {
    Balloons *balloons = &player->balloons;
    const Company *company = &player->roaming.company;
    const UiContext *context = &player->system.context;
    if (balloons->count == balloons->kept.count) LIST_PUSH(balloons->kept, (Balloon){0});
    Balloon *balloon = &balloons->kept.items[balloons->count++];
    anchor(player, company_member(company, actor), balloon);
    Value speaker = company->repertoire.actors.items[actor];
    RunColor ink = color_from_value(value_field(speaker, ACTOR_INK));
    TextStyle style = style_of(player, 1 / 30.f, ink), small = style_of(player, 1 / 44.f, ink);
    small.run.color.a = (uint8_t)(ink.a * 2 / 3);
    balloon->paper = color_from_value(value_field(speaker, ACTOR_PAPER));
    uint64_t key = hash_mix(hash_mix(hash_mix(0, actor), words ? (uint64_t)*words : 1),
                            map_pair((uint32_t)context->text_revision, (uint32_t)style.run.size));
    if (balloon->key == key) return;
    balloon->key = key;
    if (words) {
        rich_text_set(&balloon->name, context->host, actor_name(&company->repertoire, actor),
                      &small);
        rich_text_set(&balloon->words, context->host, *words, &style);
    } else {
        rich_text_set_plain(&balloon->name, (Str){0}, &small);
        rich_text_set_plain(&balloon->words, str_from("・・・"), &small);
    }
    rich_text_layout(&balloon->name, context->host, (float)player->width * 0.9f);
    /* A long line grows sideways, rather than off the screen. */
    if (rich_text_layout(&balloon->words, context->host, (float)player->width * 0.36f)->height >
        (float)player->height * 0.4f)
        rich_text_layout(&balloon->words, context->host, (float)player->width * 0.9f);
}

static void list_tasks(Player *player) {
    Buffer words = {0};
    troupe_describe(&player->roaming.company.troupe, player->desc.diags->sources, &words);
    TextStyle style = style_of(player, 1 / 48.f, WHITE);
    rich_text_set_plain(&player->balloons.tasks, buffer_str(&words), &style);
    rich_text_layout(&player->balloons.tasks, &player->host, (float)player->width * 0.95f);
    buffer_free(&words);
}

void balloons_update(Player *player) {
    const Roaming *roaming = &player->roaming;
    const Company *company = &roaming->company;
    player->balloons.count = 0;
    if (player->balloons.shows_tasks) list_tasks(player);
    if (player->system.narrative.is_hidden) return;
    uint32_t offered = roaming->offered ? roaming->offered->actor : NO_ACTOR;
    for (uint32_t actor = 0;
         actor < company->repertoire.actors.count && player->balloons.count < BALLOON_LIMIT;
         actor++) {
        const Deed *deed = company_action(company, actor);
        if (deed && deed->kind == DEED_SAY)
            add_balloon(player, actor, &deed->subject);
        else if (actor == offered)
            add_balloon(player, actor, NULL);
    }
}

static bool overlap(CanvasRect a, CanvasRect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* Over the speaker, and clear of the earlier ones: above them while there is room, and then below.
 */
static CanvasRect find_room(CanvasRect wanted, const CanvasRect *taken, uint32_t count, Rect bounds,
                            float gap) {
    wanted.x = fmaxf(fminf(wanted.x, bounds.width - wanted.width - gap), gap);
    wanted.y = fmaxf(fminf(wanted.y, bounds.height - wanted.height - gap), gap);
    CanvasRect rect = wanted;
    bool rises = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!overlap(rect, taken[i])) continue;
        rect.y = rises ? taken[i].y - rect.height - gap : taken[i].y + taken[i].height + gap;
        if (rect.y < 0) rect = wanted;
        rises &= rect.y != wanted.y;
        i = UINT32_MAX;
    }
    return rect;
}

/* A canvas has no triangles, so this is a pile of ever narrower boxes. */
static void paint_tail(Canvas *canvas, const Balloon *balloon, CanvasRect rect, float unit) {
    float top = rect.y + rect.height - 1, length = balloon->y - top;
    float root = fmaxf(fminf(balloon->x, rect.x + rect.width - 1.5f * unit), rect.x + 1.5f * unit);
    for (int row = 0; (float)row < length; row++) {
        float along = (float)row / length, half = 0.6f * unit * (1 - along) + 0.5f;
        float middle = root + (balloon->x - root) * along;
        canvas_box(canvas, &(CanvasBox){.rect = {middle - half, top + (float)row, 2 * half, 1},
                                        .color = balloon->paper});
    }
}

static void paint_words(Canvas *canvas, const RichText *text, float x, float y) {
    canvas_text(canvas, (CanvasText){&text->layout, text->runs.items}, x, y, REVEAL_ALL);
}

void balloons_paint(const Balloons *balloons, Canvas *canvas, Rect bounds) {
    CanvasRect rects[BALLOON_LIMIT];
    float unit = bounds.height / 60;
    for (uint32_t i = 0; i < balloons->count; i++) {
        const Balloon *balloon = &balloons->kept.items[i];
        const TextLayout *name = &balloon->name.layout, *words = &balloon->words.layout;
        float width = fmaxf(name->width, words->width) + 2.6f * unit;
        float height = name->height + words->height + 1.4f * unit;
        CanvasRect wanted = {(bounds.width - width) / 2, 2 * unit, width, height};
        if (balloon->is_anchored)
            wanted =
                (CanvasRect){balloon->x - width / 2, balloon->y - height - unit, width, height};
        rects[i] = find_room(wanted, rects, i, bounds, unit / 2);
        CanvasRect shadow = {rects[i].x + 1, rects[i].y + 3, width, height};
        canvas_box(canvas, &(CanvasBox){shadow, SHADE, .radius = unit});
        if (balloon->is_anchored) paint_tail(canvas, balloon, rects[i], unit);
    }
    for (uint32_t i = 0; i < balloons->count; i++) {
        const Balloon *balloon = &balloons->kept.items[i];
        float x = rects[i].x + 1.3f * unit, y = rects[i].y + 0.7f * unit;
        canvas_box(canvas, &(CanvasBox){rects[i], balloon->paper, .radius = unit});
        paint_words(canvas, &balloon->name, x, y);
        paint_words(canvas, &balloon->words, x, y + balloon->name.layout.height);
    }
    if (!balloons->shows_tasks) return;
    const TextLayout *tasks = &balloons->tasks.layout;
    canvas_box(canvas,
               &(CanvasBox){.rect = {0, 0, tasks->width + 2 * unit, tasks->height + 2 * unit},
                            .color = OVERLAY});
    paint_words(canvas, &balloons->tasks, unit, unit);
}

void balloons_free(Balloons *balloons) {
    LIST_EACH (balloon, balloons->kept) {
        rich_text_free(&balloon->name);
        rich_text_free(&balloon->words);
    }
    LIST_FREE(balloons->kept);
    rich_text_free(&balloons->tasks);
}

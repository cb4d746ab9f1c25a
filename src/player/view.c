#include "player/view.h"

#include <math.h>

#include "player/cards.h"
#include "player/theme.h"

enum {
    WINDOW_WIDTH = 1120,
    WINDOW_MARGIN = 22, /* Below it. */
    WINDOW_LEFT = (DESIGN_WIDTH - WINDOW_WIDTH) / 2,
    PANEL_HEIGHT = 178, /* Three lines. A longer text makes it taller, and in the end scrolls. */
    PANEL_MOST_HEIGHT = 540,
    PANEL_MOST_HEIGHT_WITH_MENU = 268,
    TEXT_INSET = 56,
    RUBY_ROOM = 9,  /* Above a first line. */
    SIGN_ROOM = 36, /* For the waiting sign, after a full line. */
    PLATE_HEIGHT = 42,
    PLATE_INSET = 26,
    SIDE_IMAGE_WIDTH = 200,
    SIDE_IMAGE_HEIGHT = 250,
    MENU_MARGIN = 36,
    ARM_WIDTH = 720,
    ARM_NUMBER_WIDTH = 30,
};

enum {
    FADE_MS = 160,
    ENDING_FADE_MS = 900,
    /* The waiting sign bobs and then rests, so that a waiting game draws nothing. */
    BOB_MS = 600,
    BOB_COUNT = 2,
};

/* Each has the same blend and corners, so that a change of look is only one of colour. */
#define ARM_LOOK(top, bottom, line_width, line)                                                    \
    { top, BLEND_DOWN, bottom, 8, line_width, line }
static const ButtonStyle ARM_STYLE = {
    .looks = {[LOOK_IDLE] = ARM_LOOK(DUSK(222), NIGHT(228), 1, GOLD(105)),
              [LOOK_HOVER] = ARM_LOOK(SKY(244), SEA(246), 1, GOLD(255)),
              [LOOK_FOCUS] = ARM_LOOK(SKY(244), SEA(246), 2.5f, GOLD(255)),
              [LOOK_PRESSED] = ARM_LOOK(DUSK(250), SEA(250), 1, GOLD(255)),
              [LOOK_DISABLED] = ARM_LOOK(NIGHT(200), NIGHT(200), 1, PAPER(36))},
    .change_ms = 110,
};

static void add_window(View *view) {
    view->window =
        element_add(view->hud, &(Element){.kind = ELEMENT_LAYER,
                                          .width = WINDOW_WIDTH,
                                          .placement = {.x = WINDOW_LEFT,
                                                        .y = DESIGN_HEIGHT - WINDOW_MARGIN,
                                                        .anchor_y = 1}});
    /* The name plate straddles the panel's top edge. */
    Element *below_plate =
        element_add(view->window, &(Element){.padding.top = PLATE_HEIGHT / 2.0f});
    view->panel = element_add(
        below_plate,
        &(Element){.width = WINDOW_WIDTH,
                   .least_height = PANEL_HEIGHT,
                   .padding = {29 - RUBY_ROOM, TEXT_INSET - SIGN_ROOM, 14, TEXT_INSET},
                   .cross = ALIGN_STRETCH,
                   .background = {DUSK(208), BLEND_DOWN, NIGHT(232), 14, 1, GOLD(120)}});
    view->page_scroll = element_add(
        view->panel,
        &(Element){.kind = ELEMENT_SCROLL, .padding.top = RUBY_ROOM, .cross = ALIGN_STRETCH});
    Element *page = element_add(view->page_scroll,
                                &(Element){.kind = ELEMENT_LAYER, .padding.right = SIGN_ROOM});
    view->message =
        element_add(page, &(Element){.kind = ELEMENT_MESSAGE, .placement.covers = true});
    TextStyle sign = theme_text(15, (RunColor)GOLD(255));
    view->waiting_sign = element_add_label(page, str_from("▼"), &sign);
    view->waiting_sign->placement.anchor_y = 1;

    view->plate =
        element_add(view->window,
                    &(Element){.kind = ELEMENT_ROW,
                               .placement = {.y = PLATE_HEIGHT, .anchor_y = 1},
                               .padding = {.right = PLATE_INSET, .left = PLATE_INSET},
                               .cross = ALIGN_CENTER,
                               .background = {DUSK(255), BLEND_DOWN, NIGHT(255), 8, 1, GOLD(200)}});
    view->name = element_add(view->plate, &(Element){.kind = ELEMENT_LABEL});
    view->side_image =
        element_add(view->hud, &(Element){.kind = ELEMENT_IMAGE,
                                          .width = SIDE_IMAGE_WIDTH,
                                          .height = SIDE_IMAGE_HEIGHT,
                                          .placement = {.x = WINDOW_LEFT + 16,
                                                        .y = DESIGN_HEIGHT - WINDOW_MARGIN - 1,
                                                        .anchor_y = 1}});
}

void view_init(View *view, const UiHost *host, Narrative *narrative) {
    const Element cover = {.kind = ELEMENT_LAYER, .placement.covers = true};
    Element *root = element_add(NULL, &cover);
    *view =
        (View){.ui = {.host = host, .root = root, .bounds = {0, 0, DESIGN_WIDTH, DESIGN_HEIGHT}},
               .narrative = narrative,
               .hud_shows_window = true};
    element_add(root, &(Element){.kind = ELEMENT_STAGE});
    view->hud = element_add(root, &cover);
    add_window(view);
    element_add(root, &(Element){.kind = ELEMENT_STAGE, .is_over_window = true});
    /* In front of every plane: a choice that could not be seen could not be answered. */
    view->menu_area =
        element_add(root, &(Element){.placement.covers = true, .cross = ALIGN_CENTER});
    view->menu = element_add(
        view->menu_area, &(Element){.kind = ELEMENT_SCROLL, .gap = 14, .padding = {0, 16, 0, 16}});
    view->cards = element_add(root, &cover);
}

void view_destroy(View *view) {
    ui_destroy(&view->ui);
}

static bool has_kana(const RichText *text) {
    LIST_EACH (run, text->runs) {
        /* In UTF-8, U+3040 to U+30FF begin with E3 81, E3 82 or E3 83. */
        const uint8_t *bytes = (const uint8_t *)run->text.data;
        for (size_t i = 1; i < run->text.size; i++) {
            if (bytes[i - 1] == 0xE3 && bytes[i] >= 0x81 && bytes[i] <= 0x83) return true;
        }
    }
    return false;
}

static bool has_ruby(const RichText *text) {
    LIST_EACH (run, text->runs) {
        if (run->reading.size) return true;
    }
    return false;
}

/* `text` is an Option. False if it comes to no words. */
static bool set_text(View *view, Element *label, Value text, const TextStyle *style) {
    if (value_is_some(text))
        rich_text_set(&label->text, view->ui.host, value_field(text, 0), style);
    else
        rich_text_set_plain(&label->text, (Str){0}, style);
    return label->text.runs.count > 0;
}

static void show_words(View *view, NarrativeLine line) {
    TextStyle body = theme_text(27, (RunColor)PAPER(255));
    body.line_height = 1.65f;
    body.hanging_indent = true;
    TextStyle name = theme_text(22, (RunColor)GOLD(255));
    name.run.bold = true;
    name.run.letter_spacing = 1.5f;
    bool has_text = set_text(view, view->message, line.text, &body);
    view->plate->is_absent = !set_text(view, view->name, line.who, &name);
    if (has_text) view->japanese_lead += has_kana(&view->message->text) ? 1 : -1;
    view->message->revealed = 0;
    view->page_scroll->scroll.offset = 0;

    /* An empty window is only in the way, unless this very step fades it in or out. */
    HudState hud = narrative_hud(view->narrative);
    bool has_side_image = hud.side_image != VALUE_NONE;
    view->had_window = view->has_window && view->hud_shows_window;
    view->has_window = has_text || has_side_image ||
                       (hud.shows_text_window ? !view->hud_shows_window : view->had_window);
    view->hud_is_changing = view->hud_shows_window != hud.shows_text_window;
    view->hud_shows_window = hud.shows_text_window;
    view->panel->padding.left = has_side_image ? SIDE_IMAGE_WIDTH + 52 : TEXT_INSET;
    view->plate->placement.x = view->panel->padding.left - PLATE_INSET;
    view->plate->padding.top = has_ruby(&view->name->text) ? RUBY_ROOM : 0;
    view->plate->height = PLATE_HEIGHT + view->plate->padding.top;
}

static void select_arm(void *narrative, uint64_t arm) {
    narrative_select(narrative, arm);
}

/* `number` is the digit that picks it, if it is below 10. */
static void add_arm(View *view, MenuArm arm, uint32_t number) {
    Element *button =
        element_add(view->menu, &(Element){.kind = ELEMENT_BUTTON,
                                           .width = ARM_WIDTH,
                                           .least_height = 60,
                                           .padding = {10, 24 + ARM_NUMBER_WIDTH, 10, 24},
                                           .cross = ALIGN_CENTER,
                                           .button = {.style = &ARM_STYLE,
                                                      .is_disabled = !arm.arm,
                                                      .on_click = select_arm,
                                                      .context = view->narrative,
                                                      .argument = arm.arm}});
    TextStyle style = theme_text(16, (RunColor)GOLD(190));
    char digit = (char)('0' + number % 10);
    element_add_label(button, (Str){&digit, arm.arm && number < 10}, &style)->width =
        ARM_NUMBER_WIDTH;
    style = theme_text(25, (RunColor)PAPER(255));
    style.align = TEXT_ALIGN_CENTER;
    Element *label = element_add(
        button, &(Element){.kind = ELEMENT_LABEL, .grow = 1, .transparency = arm.arm ? 0 : 0.5f});
    rich_text_set(&label->text, view->ui.host, arm.text, &style);
}

static void show_menu(View *view) {
    static const Align ALIGNS[] = {
        [MENU_TOP] = ALIGN_START, [MENU_MIDDLE] = ALIGN_CENTER, [MENU_BOTTOM] = ALIGN_END};
    NarrativeMenu menu = {0};
    view->has_menu = narrative_menu(view->narrative, &menu);
    ui_clear(&view->ui, view->menu);
    for (uint32_t row = 0, number = 0; row < menu.count; row++) {
        MenuArm arm = narrative_menu_arm(view->narrative, row);
        add_arm(view, arm, number += arm.arm != 0);
    }
    view->menu_area->main = ALIGNS[menu.align];
    view->menu_area->padding = (Insets){.top = MENU_MARGIN, .bottom = MENU_MARGIN};
    view->panel->most_height = view->has_menu ? PANEL_MOST_HEIGHT_WITH_MENU : PANEL_MOST_HEIGHT;
}

void view_show_step(View *view) {
    ui_clear(&view->ui, view->cards);
    view->ending = NULL;
    view->is_hidden = false;
    show_words(view, narrative_words(view->narrative));
    show_menu(view);
    ui_lay_out(&view->ui);
    if (!view->has_menu || !view->has_window || !view->hud_shows_window) return;
    view->menu_area->padding.bottom = DESIGN_HEIGHT - view->window->rect.y + 12;
    ui_lay_out(&view->ui);
}

void view_show_ending(View *view) {
    view_show_step(view);
    view->has_window = false;
    view->hud_shows_window = true; /* As the next playthrough will begin. */
    view->ending = card_add_ending(view->cards, view->japanese_lead > 0);
    view->ended_at = view->ui.now;
    ui_lay_out(&view->ui);
}

void view_show_error(View *view, const Diagnostic *failure) {
    ui_clear(&view->ui, view->menu);
    ui_clear(&view->ui, view->cards);
    LIST_EACH (child, view->ui.root->children) (*child)->is_absent = *child != view->cards;
    card_add_error(view->cards, failure);
    ui_lay_out(&view->ui);
}

bool view_ending_is_settled(const View *view) {
    return view->ui.now - view->ended_at >= ENDING_FADE_MS;
}

/* How far through a span of time `elapsed` is. Lowers `*wait` to when that next changes. */
static float progress(double elapsed, double length, double *wait) {
    if (elapsed < length) *wait = fmin(*wait, fmax(-elapsed, 0));
    return (float)fmin(fmax(elapsed / length, 0), 1);
}

static void update_reveal(View *view, const Performance *performance, double *wait) {
    Element *message = view->message, *sign = view->waiting_sign;
    const TextLayout *layout = &message->text.layout;
    const Reveal *reveal = &performance->reveal;
    float revealed = reveal_count(reveal, performance->now);
    uint32_t count = MIN((uint32_t)ceilf(revealed), layout->graphemes.count);
    const PlacedGrapheme *last = count ? &layout->graphemes.items[count - 1] : NULL;
    TextLine line = last ? layout->lines.items[last->line] : (TextLine){.baseline = 32};
    if (revealed != message->revealed)
        ui_bring_into_view(&view->ui, message, line.y, line.y + line.height);
    message->revealed = revealed;

    bool stops_for_click = isinf(reveal_end(reveal)) || (count && !view->has_menu);
    double waited = performance->now - reveal->halt;
    if (waited < 0) *wait = fmin(*wait, -waited);
    sign->transparency = 1;
    if (waited < 0 || !stops_for_click || narrative_mode(view->narrative) == PLAY_SKIP) return;
    float turns = progress(waited, BOB_MS * BOB_COUNT, wait) * BOB_COUNT;
    sign->transparency = 0;
    sign->shift_y = -2.5f * (1 - cosf(turns * 6.2831853f));
    Placement at = {.x = (last ? fminf(last->x + last->width, line.x + line.width) : 0) + 10,
                    .y = line.baseline + 3,
                    .anchor_y = 1};
    if (at.x == sign->placement.x && at.y == sign->placement.y) return;
    sign->placement = at;
    ui_lay_out(&view->ui);
}

double view_update(View *view, const Performance *performance, const FrameHud *hud) {
    double wait = ui_is_animating(&view->ui) ? 0 : INFINITY;
    double since_text = performance->now - performance->text_start;
    bool fades = !performance->is_hurried;
    if (since_text < 0) wait = fmin(wait, -since_text);

    float presence = view->has_window;
    /* A window that the step itself fades in is left to the Hud. */
    if (fades && view->has_window && !view->had_window && !view->hud_is_changing)
        presence = progress(since_text, FADE_MS, &wait);
    if (fades && !view->has_window && view->had_window)
        presence = 1 - progress(performance->now, FADE_MS, &wait);
    view->hud->transparency = view->is_hidden ? 1 : 1 - presence * hud->text_window;
    view->plate->transparency = since_text < 0;
    view->side_image->image = hud->side_image;
    update_reveal(view, performance, &wait);

    /* It takes clicks from its first moment, so it starts half way to solid. */
    float arrival = fades && view->has_menu ? progress(since_text, FADE_MS, &wait) : 1;
    view->menu->transparency = view->is_hidden || since_text < 0 ? 1 : (1 - arrival) / 2;
    view->menu->shift_y = 8 * (1 - arrival) * (1 - arrival);
    if (view->ending)
        view->ending->transparency =
            1 - progress(view->ui.now - view->ended_at, ENDING_FADE_MS, &wait);
    return wait;
}

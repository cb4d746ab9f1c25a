/* Layout, hit testing and focus in the element tree. */
#include <math.h>

#include "base/random.h"
#include "ui/ui.h"
#include "unit.h"

static UiContext context;

#define ASSERT_RECT(element, ...)                                                                  \
    assert_memory_equal(&(element)->rect, (&(Rect){__VA_ARGS__}), sizeof(Rect))

/* Returns the one child of its root, which fills the bounds. */
static Element *open_ui(Ui *ui, Element top) {
    context = (UiContext){.bounds = {0, 0, 400, 200}};
    ui_init(ui, &context, NULL);
    return element_add(ui->root, &top);
}

/* An extent of zero is left open. */
static Element *add_box(Element *parent, float width, float height, float grow) {
    return element_add(parent, &(Element){.has_width = width > 0,
                                          .has_height = height > 0,
                                          .width = width,
                                          .height = height,
                                          .grow = grow});
}

static Element *add_button(Element *parent) {
    Element *button = add_box(parent, 100, 50, 0);
    button->kind = ELEMENT_BUTTON;
    button->control = NEW(Control);
    return button;
}

TEST(spare_room_is_shared_by_grow) {
    Ui ui;
    Element *top = open_ui(&ui, (Element){.kind = ELEMENT_ROW,
                                          .padding = {10, 20, 30, 40},
                                          .gap = 10,
                                          .cross = ALIGN_STRETCH});
    Element *fixed = add_box(top, 80, 50, 0), *one = add_box(top, 0, 0, 1);
    add_box(top, 999, 9, 9)->kind = ELEMENT_FRAME; /* Being empty, it is absent. */
    Element *three = add_box(top, 0, 0, 3);
    ui_update(&ui);
    ASSERT_RECT(fixed, 40, 10, 80, 50);
    ASSERT_RECT(one, 130, 10, 60, 160);
    ASSERT_RECT(three, 200, 10, 180, 160);
    ui_destroy(&ui);
}

TEST(each_alignment) {
    static const Rect SECOND[] = {
        [ALIGN_START] = {0, 40, 20, 60},          [ALIGN_CENTER] = {190, 90, 20, 60},
        [ALIGN_END] = {380, 140, 20, 60},         [ALIGN_STRETCH] = {0, 40, 400, 60},
        [ALIGN_SPACE_BETWEEN] = {0, 140, 20, 60},
    };
    for (Align align = 0; align < COUNT_OF(SECOND); align++) {
        Ui ui;
        Element *top = open_ui(&ui, (Element){.main = align, .cross = align});
        add_box(top, 10, 40, 0);
        Element *second = add_box(top, 0, 60, 0);
        add_box(second, 20, 1, 0);
        ui_update(&ui);
        assert_memory_equal(&second->rect, &SECOND[align], sizeof(Rect));
        ui_destroy(&ui);
    }
}

TEST(a_layer_anchors_its_children_and_the_front_one_is_hit) {
    Ui ui;
    Element *top = open_ui(&ui, (Element){.kind = ELEMENT_LAYER});
    Element *back = add_button(top), *front = add_button(top);
    back->placement.covers = true;
    front->placement = (Placement){.x = 200, .y = 100, .anchor_x = 0.5f, .anchor_y = 1};
    ui_update(&ui);
    ASSERT_RECT(front, 150, 50, 100, 50);
    ui_move_pointer(&ui, 150, 50);
    assert_ptr_equal(ui.hovered, front);
    ui_move_pointer(&ui, 250, 50);
    assert_ptr_equal(ui.hovered, back);
    ui_destroy(&ui);
}

static void count_click(void *clicks, Value sound __attribute__((unused))) {
    ++*(int *)clicks;
}

TEST(a_click_needs_press_and_release_on_one_button) {
    Ui ui;
    Element *top = open_ui(&ui, (Element){0});
    add_button(top);
    add_button(top)->control->style.click_sound = value_from_int(1);
    ui_update(&ui);
    context.play_sound = count_click;
    for (int y = 10; y <= 60; y += 50) {
        int clicks = 0;
        context.context = &clicks;
        ui_move_pointer(&ui, 10, (float)y);
        assert_true(ui_press(&ui));
        ui_move_pointer(&ui, 10, 70);
        ui_release(&ui);
        assert_int_equal(clicks, y == 60);
    }
    ui_destroy(&ui);
}

TEST(focus_follows_its_order_and_scrolls_into_view) {
    Ui ui;
    Element *top = open_ui(&ui, (Element){0}), *buttons[4];
    Element *scroll = element_add(top, &(Element){.kind = ELEMENT_SCROLL});
    add_box(top, 10, 80, 0);
    for (int i = 0; i < 4; i++) buttons[i] = add_button(scroll);
    buttons[0]->has_focus_order = buttons[1]->control->is_disabled = true;
    buttons[0]->focus_order = 1;
    ui_update(&ui);
    ASSERT_RECT(scroll, 0, 0, 100, 120);
    ui_move_pointer(&ui, 10, 130);
    assert_null(ui.hovered);
    assert_false(ui_activate(&ui));
    static const int ORDER[] = {2, 3, 0, 2}, OFFSETS[] = {30, 80, 0, 30};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        assert_true(ui_move_focus(&ui, 1) && ui_activate(&ui));
        assert_ptr_equal(ui.focused, buttons[ORDER[i]]);
        assert_int_equal((int)scroll->scroll.offset, OFFSETS[i]);
    }
    ui_destroy(&ui);
}

static void grow_tree(Element *parent, Random *random, int depth) {
    for (uint64_t count = 1 + random_up_to(random, 2); count > 0; count--) {
        float size = depth ? 0 : (float)(1 + random_up_to(random, 40));
        Element *child = add_box(parent, size, size, (float)random_up_to(random, 1));
        child->kind = random_up_to(random, 1) ? ELEMENT_ROW : ELEMENT_COLUMN;
        child->main = (Align)random_up_to(random, ALIGN_SPACE_BETWEEN);
        child->cross = (Align)random_up_to(random, ALIGN_SPACE_BETWEEN);
        child->gap = child->padding.left = child->padding.bottom = (float)random_up_to(random, 9);
        if (depth) grow_tree(child, random, depth - 1);
    }
}

static void assert_tidy(const Element *parent) {
    const float slack = 0.01f;
    Rect free = element_content(parent);
    float right = free.x + free.width, bottom = free.y + free.height;
    LIST_EACH (child, parent->children) {
        Rect rect = (*child)->rect;
        assert_true(rect.x >= free.x - slack && rect.x + rect.width <= right + slack);
        assert_true(rect.y >= free.y - slack && rect.y + rect.height <= bottom + slack);
        if (parent->kind == ELEMENT_ROW)
            free.x = rect.x + rect.width + parent->gap;
        else
            free.y = rect.y + rect.height + parent->gap;
        assert_tidy(*child);
    }
}

TEST(given_room_children_stay_inside_and_apart) {
    Random random = random_seeded(7);
    for (int i = 0; i < 200; i++) {
        Ui ui;
        Element *top = open_ui(&ui, (Element){.cross = ALIGN_STRETCH});
        context.bounds = (Rect){0, 0, 6000, 6000};
        grow_tree(top, &random, 3);
        ui_update(&ui);
        assert_tidy(top);
        ui_destroy(&ui);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spare_room_is_shared_by_grow),
        cmocka_unit_test(each_alignment),
        cmocka_unit_test(a_layer_anchors_its_children_and_the_front_one_is_hit),
        cmocka_unit_test(a_click_needs_press_and_release_on_one_button),
        cmocka_unit_test(focus_follows_its_order_and_scrolls_into_view),
        cmocka_unit_test(given_room_children_stay_inside_and_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Layout, hit testing and focus in the element tree. */
#include <math.h>

#include "base/random.h"
#include "ui/ui.h"
#include "unit.h"

static const ButtonStyle PLAIN;
static uint64_t clicked;

#define ASSERT_RECT(element, ...)                                                                  \
    assert_memory_equal(&(element)->rect, (&(Rect){__VA_ARGS__}), sizeof(Rect))

static Ui open_ui(Element root) {
    return (Ui){.root = element_add(NULL, &root), .bounds = {0, 0, 400, 200}};
}

static Element *add_box(Element *parent, float width, float height, float grow) {
    return element_add(parent, &(Element){.width = width, .height = height, .grow = grow});
}

static void note_click(void *context __attribute__((unused)), uint64_t argument) {
    clicked = argument;
}

static Element *add_button(Element *parent, uint64_t id) {
    return element_add(parent,
                       &(Element){.kind = ELEMENT_BUTTON,
                                  .width = 100,
                                  .height = 50,
                                  .button = {&PLAIN, .on_click = note_click, .argument = id}});
}

TEST(spare_room_is_shared_by_grow) {
    Ui ui = open_ui((Element){
        .kind = ELEMENT_ROW, .padding = {10, 20, 30, 40}, .gap = 10, .cross = ALIGN_STRETCH});
    Element *fixed = add_box(ui.root, 80, 50, 0), *one = add_box(ui.root, 0, 0, 1);
    add_box(ui.root, 999, 9, 9)->is_absent = true;
    Element *three = add_box(ui.root, 0, 0, 3);
    ui_lay_out(&ui);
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
        Ui ui = open_ui((Element){.main = align, .cross = align});
        add_box(ui.root, 10, 40, 0);
        Element *second = add_box(ui.root, 0, 60, 0);
        add_box(second, 20, 1, 0);
        ui_lay_out(&ui);
        assert_memory_equal(&second->rect, &SECOND[align], sizeof(Rect));
        ui_destroy(&ui);
    }
}

TEST(a_layer_anchors_its_children_and_the_front_one_is_hit) {
    Ui ui = open_ui((Element){.kind = ELEMENT_LAYER});
    Element *back = add_button(ui.root, 1), *front = add_button(ui.root, 2);
    back->placement.covers = true;
    front->placement = (Placement){.x = 200, .y = 100, .anchor_x = 0.5f, .anchor_y = 1};
    ui_lay_out(&ui);
    ASSERT_RECT(front, 150, 50, 100, 50);
    assert_ptr_equal(ui_hit(&ui, ELEMENT_BUTTON, 150, 50), front);
    assert_ptr_equal(ui_hit(&ui, ELEMENT_BUTTON, 250, 50), back);
    ui_destroy(&ui);
}

TEST(a_click_needs_press_and_release_on_one_button) {
    Ui ui = open_ui((Element){0});
    add_button(ui.root, 1);
    add_button(ui.root, 2);
    ui_lay_out(&ui);
    for (int y = 10; y <= 60; y += 50) {
        clicked = 0;
        ui_move_pointer(&ui, 10, (float)y);
        assert_true(ui_press(&ui));
        ui_move_pointer(&ui, 10, 70);
        ui_release(&ui);
        assert_int_equal(clicked, y == 10 ? 0 : 2);
    }
    ui_destroy(&ui);
}

TEST(focus_follows_its_order_and_scrolls_into_view) {
    Ui ui = open_ui((Element){0});
    Element *scroll = element_add(ui.root, &(Element){.kind = ELEMENT_SCROLL});
    add_box(ui.root, 10, 80, 0);
    add_button(scroll, 1)->button.focus_order = 1;
    add_button(scroll, 2)->button.is_disabled = true;
    add_button(scroll, 3);
    add_button(scroll, 4);
    ui_lay_out(&ui);
    ASSERT_RECT(scroll, 0, 0, 100, 120);
    assert_null(ui_hit(&ui, ELEMENT_BUTTON, 10, 130));
    assert_false(ui_activate(&ui));
    static const int ORDER[] = {3, 4, 1, 3}, OFFSETS[] = {30, 80, 0, 30};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        assert_true(ui_move_focus(&ui, 1) && ui_activate(&ui));
        assert_int_equal(clicked, ORDER[i]);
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
        Ui ui = open_ui((Element){.cross = ALIGN_STRETCH});
        ui.bounds = (Rect){0, 0, 6000, 6000};
        grow_tree(ui.root, &random, 3);
        ui_lay_out(&ui);
        assert_tidy(ui.root);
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

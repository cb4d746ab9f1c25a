#include "player/notices.h"

/* Each takes an opacity from 0 to 255. */
#define NIGHT(alpha) ((RunColor){9, 13, 28, alpha})
#define DUSK(alpha) ((RunColor){25, 34, 62, alpha})
#define GOLD(alpha) ((RunColor){226, 196, 136, alpha})
#define PAPER(alpha) ((RunColor){246, 243, 236, alpha})

/* Lengths here are for a picture 720 pixels tall. */
static float scaled(const Element *element, float length) {
    return length * element->ui->context->bounds.height / 720;
}

static Element *add_box(Element *parent, Element desc) {
    float *lengths[] = {&desc.gap,           &desc.padding.top,
                        &desc.padding.right, &desc.padding.bottom,
                        &desc.padding.left,  &desc.background.radius};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) *lengths[i] = scaled(parent, *lengths[i]);
    return element_add(parent, &desc);
}

static void add_words(Element *parent, Str words, float size, RunColor color) {
    /* A line of source can be any length. */
    enum { BYTE_LIMIT = 400 };
    Buffer shown = {0};
    size_t kept = MIN(words.size, BYTE_LIMIT);
    while (kept > 0 && kept < words.size && (words.data[kept] & 0xC0) == 0x80) kept--;
    buffer_add_printable(&shown, (Str){words.data, kept});
    if (kept < words.size) buffer_add(&shown, str_from("…"));
    element_add_label(
        parent, buffer_str(&shown),
        &(TextStyle){.run = {.size = scaled(parent, size), .color = color}, .line_height = 1.45f});
    buffer_free(&shown);
}

static void add_excerpt(Element *parent, Sources *sources, Span span, const char *remark) {
    Location at = sources_locate(sources, span);
    if (!at.line) return;
    Element *box = add_box(parent, (Element){.padding = {14, 22, 16, 22},
                                             .gap = 6,
                                             .background = {.color = DUSK(255), .radius = 6}});
    Buffer place = {0};
    buffer_format(&place, "%s:%u:%u    %s", at.file, at.line, at.column, remark);
    add_words(box, buffer_str(&place), 18, GOLD(255));
    buffer_free(&place);
    size_t indent = strspn(at.line_text.data, " \t");
    indent = MIN(indent, at.line_text.size);
    add_words(box, (Str){at.line_text.data + indent, at.line_text.size - indent}, 20, PAPER(255));
}

void notice_show_error(Ui *ui, const Diagnostic *failure) {
    element_clear(ui->root);
    Element *card = add_box(ui->root, (Element){.padding = {72, 110, 48, 110},
                                                .gap = 24,
                                                .cross = ALIGN_STRETCH,
                                                .background = {.color = NIGHT(255)}});
    add_words(card, str_from("The game has stopped"), 38, (RunColor){255, 138, 128, 255});
    Element *details = add_box(
        card, (Element){.kind = ELEMENT_SCROLL, .grow = 1, .gap = 18, .cross = ALIGN_STRETCH});
    if (failure) {
        Buffer message = {0};
        buffer_format(&message, "%s: %s", diag_code_name(failure->code), failure->message);
        add_words(details, buffer_str(&message), 24, PAPER(255));
        buffer_free(&message);
        add_excerpt(details, failure->owner->sources, failure->span, "");
        LIST_EACH (note, failure->notes)
            add_excerpt(details, failure->owner->sources, note->span, note->message);
    }
    add_words(card, str_from("Press Escape to quit."), 18, PAPER(150));
}

void notice_show_words(Ui *ui, Str words) {
    element_clear(ui->root);
    Element *top =
        add_box(ui->root, (Element){.padding = {28, 120, 0, 120}, .cross = ALIGN_CENTER});
    Element *pill = add_box(top, (Element){.padding = {10, 26, 10, 26},
                                           .fade_in.length_ms = 120,
                                           .background = {.color = NIGHT(232),
                                                          .radius = 10,
                                                          .border_width = 1,
                                                          .border_color = PAPER(90)}});
    add_words(pill, words, 20, PAPER(255));
}

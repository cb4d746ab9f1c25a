#include "player/notices.h"

/* Each takes an opacity from 0 to 255. */
#define NIGHT(alpha) ((RunColor){9, 13, 28, alpha})
#define DUSK(alpha) ((RunColor){25, 34, 62, alpha})
#define GOLD(alpha) ((RunColor){226, 196, 136, alpha})
#define CORAL(alpha) ((RunColor){255, 138, 128, alpha})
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

static void add_diagnostic(Element *parent, const Diagnostic *diag, uint32_t most_notes) {
    Buffer message = {0};
    buffer_format(&message, "%s: %s", diag_code_name(diag->code), diag->message);
    add_words(parent, buffer_str(&message), 24, PAPER(255));
    buffer_free(&message);
    add_excerpt(parent, diag->owner->sources, diag->span, diag->label ? diag->label : "");
    for (uint32_t i = 0; i < MIN(diag->notes.count, most_notes); i++) {
        const Note *note = &diag->notes.items[i];
        if (note->kind == NOTE_HELP)
            add_words(parent, str_from(note->message), 18, PAPER(200));
        else
            add_excerpt(parent, diag->owner->sources, note->span, note->message);
    }
}

void notice_show_banner(Ui *ui, const Diagnostic *error, uint32_t count) {
    element_clear(ui->root);
    Element *top = add_box(ui->root, (Element){.padding = {16, 16, 0, 16}, .cross = ALIGN_STRETCH});
    Element *card = add_box(top, (Element){.padding = {14, 24, 18, 24},
                                           .gap = 8,
                                           .cross = ALIGN_STRETCH,
                                           .background = {.color = NIGHT(240),
                                                          .radius = 10,
                                                          .border_width = 2,
                                                          .border_color = CORAL(255)}});
    Buffer heading = {0};
    if (count)
        buffer_format(&heading, "%u error%s. The last good build plays on.", count,
                      count == 1 ? "" : "s");
    else
        buffer_format(&heading, "The game plays on without a file.");
    add_words(card, buffer_str(&heading), 18, CORAL(255));
    buffer_free(&heading);
    add_diagnostic(card, error, 1);
}

void notice_show_error(Ui *ui, const Diagnostic *failure) {
    element_clear(ui->root);
    Element *card = add_box(ui->root, (Element){.padding = {72, 110, 48, 110},
                                                .gap = 24,
                                                .cross = ALIGN_STRETCH,
                                                .background = {.color = NIGHT(255)}});
    add_words(card, str_from("The game has stopped"), 38, CORAL(255));
    Element *details = add_box(
        card, (Element){.kind = ELEMENT_SCROLL, .grow = 1, .gap = 18, .cross = ALIGN_STRETCH});
    if (failure) add_diagnostic(details, failure, UINT32_MAX);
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

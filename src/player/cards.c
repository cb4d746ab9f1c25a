#include "player/cards.h"

#include "player/theme.h"

/* A line that fades away at both ends. */
static void add_rule(Element *parent) {
    Element *rule = element_add(parent, &(Element){.kind = ELEMENT_ROW});
    Element half = {.width = 210, .height = 2};
    half.background = (Paint){GOLD(0), BLEND_RIGHT, .end_color = GOLD(220)};
    element_add(rule, &half);
    half.background = (Paint){GOLD(220), BLEND_RIGHT, .end_color = GOLD(0)};
    element_add(rule, &half);
}

/* It is opaque, since the last picture may have lettering of its own. */
Element *card_add_ending(Element *layer, bool in_japanese) {
    Element *card = element_add(
        layer, &(Element){.placement.covers = true,
                          .main = ALIGN_CENTER,
                          .cross = ALIGN_CENTER,
                          .gap = 22,
                          .background = {DUSK(255), BLEND_DOWN, .end_color = NIGHT(255)}});
    TextStyle title = theme_text(54, (RunColor)PAPER(255));
    TextStyle hint = theme_text(19, (RunColor)GOLD(230));
    title.run.letter_spacing = in_japanese ? 14 : 6;
    hint.run.letter_spacing = 1.5f;
    element_add_label(card, str_from(in_japanese ? "おわり" : "The End"), &title);
    add_rule(card);
    element_add_label(card, str_from(in_japanese ? "クリックで最初から" : "Click to play again"),
                      &hint);
    return card;
}

static void add_words(Element *parent, Str words, float size, RunColor color) {
    /* A line of source can be any length. */
    enum { BYTE_LIMIT = 400 };
    Buffer shown = {0};
    size_t kept = MIN(words.size, BYTE_LIMIT);
    while (kept > 0 && kept < words.size && (words.data[kept] & 0xC0) == 0x80) kept--;
    buffer_add_printable(&shown, (Str){words.data, kept});
    if (kept < words.size) buffer_add(&shown, str_from("…"));
    element_add_label(parent, buffer_str(&shown),
                      &(TextStyle){.run = {.size = size, .color = color}, .line_height = 1.45f});
    buffer_free(&shown);
}

static void add_excerpt(Element *parent, Sources *sources, Span span, const char *remark) {
    Location at = sources_locate(sources, span);
    if (!at.line) return;
    Element *box = element_add(
        parent,
        &(Element){.padding = {14, 22, 16, 22}, .gap = 6, .background = {DUSK(255), .radius = 6}});
    Buffer place = {0};
    buffer_format(&place, "%s:%u:%u    %s", at.file, at.line, at.column, remark);
    add_words(box, buffer_str(&place), 18, (RunColor)GOLD(255));
    buffer_free(&place);
    size_t indent = strspn(at.line_text.data, " \t");
    indent = MIN(indent, at.line_text.size);
    add_words(box, (Str){at.line_text.data + indent, at.line_text.size - indent}, 20,
              (RunColor)PAPER(255));
}

Element *card_add_error(Element *layer, const Diagnostic *failure) {
    Element *card = element_add(layer, &(Element){.placement.covers = true,
                                                  .padding = {72, 110, 48, 110},
                                                  .gap = 24,
                                                  .cross = ALIGN_STRETCH,
                                                  .background = {.color = NIGHT(255)}});
    add_words(card, str_from("The game has stopped"), 38, (RunColor){255, 138, 128, 255});
    Element *details = element_add(
        card, &(Element){.kind = ELEMENT_SCROLL, .grow = 1, .gap = 18, .cross = ALIGN_STRETCH});
    if (failure) {
        Buffer message = {0};
        buffer_format(&message, "%s: %s", diag_code_name(failure->code), failure->message);
        add_words(details, buffer_str(&message), 24, (RunColor)PAPER(255));
        buffer_free(&message);
        add_excerpt(details, failure->owner->sources, failure->span, "");
        LIST_EACH (note, failure->notes)
            add_excerpt(details, failure->owner->sources, note->span, note->message);
    }
    add_words(card, str_from("Press Escape to quit."), 18, (RunColor)PAPER(150));
    return card;
}

#include "check/probe.h"

#include <math.h>

/* In pixels. */
#define PRECISION 0.125f

typedef struct {
    Ui *ui;
    Element *element;
    const Element *outermost;
    TextStyle style;
} Probe;

/* `count` characters, a pixel each, in lines that are `depth` apart. */
static void try_text(const Probe *probe, uint32_t count, float depth) {
    Buffer words = {0};
    for (uint32_t i = 0; i < count; i++) buffer_add(&words, str_from("語"));
    TextStyle style = {.run.size = 1, .line_height = depth, .vertical = probe->style.vertical};
    rich_text_set_plain(&probe->element->text, buffer_str(&words), &style);
    buffer_free(&words);
    const UiContext *context = probe->ui->context;
    element_lay_out(probe->ui->root, context->host, context->bounds, ++probe->ui->passes);
}

static bool bounds_its_contents(const Element *holder, bool vertical) {
    return !holder->parent || holder->clips || holder->kind == ELEMENT_SCROLL ||
           (vertical ? holder->has_width || holder->most_width > 0
                     : holder->has_height || holder->most_height > 0);
}

/* How far a text of that depth, with its holders' padding, stands out of the boxes around it, all
 * together. */
static float protrusion(const Probe *probe, float depth) {
    bool vertical = probe->style.vertical;
    try_text(probe, 1, depth);
    Rect own = element_content(probe->element);
    float start = vertical ? own.x + own.width - depth : own.y, end = start + depth, total = 0;
    for (const Element *holder = probe->element; holder != probe->outermost->parent;
         holder = holder->parent) {
        start -= vertical ? holder->padding.left : holder->padding.top;
        end += vertical ? holder->padding.right : holder->padding.bottom;
        if (!bounds_its_contents(holder, vertical)) continue;
        Rect box = holder->rect;
        float least = vertical ? box.x : box.y, most = least + (vertical ? box.width : box.height);
        total += fmaxf(least - start, 0) + fmaxf(end - most, 0);
    }
    return total;
}

static void stop_growth(const Probe *probe) {
    for (Element *holder = probe->element; holder != probe->outermost->parent;
         holder = holder->parent) {
        if (holder->has_height || holder->least_height <= 0) continue;
        holder->has_height = true;
        holder->height = holder->rect.height;
    }
}

Room probe_room(Ui *ui, Element *element, const Element *outermost) {
    Probe probe = {ui, element, outermost, element->text.style};
    bool vertical = probe.style.vertical;
    Rect screen = ui->context->bounds;
    float line = probe.style.run.size * probe.style.line_height;
    try_text(&probe, 1, line);
    stop_growth(&probe);

    float longest = vertical ? screen.height : screen.width;
    try_text(&probe, (uint32_t)longest + 1, 1);
    Rect box = element_content(element);
    float length = fminf(vertical ? box.height : box.width, longest);

    /* A view may well let a little stand out, so only what one line would not counts. */
    float allowed = protrusion(&probe, line) + PRECISION;
    float fits = line, fails = vertical ? screen.width : screen.height;
    while (fails - fits > PRECISION) {
        float depth = (fits + fails) / 2;
        *(protrusion(&probe, depth) <= allowed ? &fits : &fails) = depth;
    }
    if (probe.style.max_lines) fits = fminf(fits, line * (float)probe.style.max_lines);
    probe.style.max_lines = 0;
    return vertical ? (Room){fits, length, probe.style} : (Room){length, fits, probe.style};
}

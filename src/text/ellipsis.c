/* Cuts a text short, so that with an ellipsis it takes no more lines than it may. */
#include "text/shaping.h"

/* Lays out the first `kept` graphemes and an ellipsis. The runs keep their numbers. */
static void lay_out_start(Typesetter *typesetter, const TextLayoutDesc *desc, uint32_t kept,
                          TextLayout *layout) {
    const PlacedGrapheme *cut = &layout->graphemes.items[kept];
    uint32_t last = kept ? cut[-1].run : 0;
    size_t size = cut->offset;
    TextRun *runs = NEW_ARRAY(TextRun, desc->run_count);
    for (uint32_t i = 0; i <= last; i++) runs[i] = desc->runs[i];
    for (uint32_t i = 0; i < last; i++) size -= runs[i].text.size;
    Buffer words = {0};
    buffer_add(&words, (Str){runs[last].text.data, MIN(size, runs[last].text.size)});
    while (words.size && strchr(" \t\r\n", words.data[words.size - 1]))
        buffer_truncate(&words, words.size - 1);
    buffer_add(&words, str_from("…"));
    runs[last] = (TextRun){buffer_str(&words), .style = runs[last].style};
    TextLayoutDesc shorter = *desc;
    shorter.runs = runs;
    shorter.max_lines = 0;
    text_layout(typesetter, &shorter, layout);
    buffer_free(&words);
    memory_free(runs);
}

void cut_to_max_lines(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout) {
    uint32_t kept = layout->lines.items[desc->max_lines].first_grapheme;
    lay_out_start(typesetter, desc, kept, layout);
    /* One at a time, and then ever more: any number of characters may have no width. */
    for (uint32_t tries = 0; layout->lines.count > desc->max_lines && kept > 0; tries++) {
        kept = MIN(kept, layout->graphemes.count);
        kept -= MIN(kept, 1u << MIN(tries / 4, 30));
        lay_out_start(typesetter, desc, kept, layout);
    }
}

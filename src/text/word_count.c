#include "text/word_count.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

struct WordCounter {
    UBreakIterator *breaks;
    UText *text;
};

WordCounter *word_counter_create(void) {
    WordCounter *counter = NEW(WordCounter);
    UErrorCode status = U_ZERO_ERROR;
    counter->breaks = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    return counter;
}

void word_counter_destroy(WordCounter *counter) {
    ubrk_close(counter->breaks);
    utext_close(counter->text);
    memory_free(counter);
}

uint32_t count_words(WordCounter *counter, Str text) {
    UErrorCode status = counter->breaks ? U_ZERO_ERROR : U_MISSING_RESOURCE_ERROR;
    counter->text = utext_openUTF8(counter->text, text.data, (int64_t)text.size, &status);
    if (U_SUCCESS(status)) ubrk_setUText(counter->breaks, counter->text, &status);
    uint32_t count = 0;
    while (U_SUCCESS(status) && ubrk_next(counter->breaks) != UBRK_DONE)
        count += ubrk_getRuleStatus(counter->breaks) >= UBRK_WORD_NONE_LIMIT;
    return count;
}

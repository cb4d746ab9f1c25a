/* Counting words as Unicode defines them. In Japanese, Chinese and Thai, ICU's dictionaries do. */
#pragma once

#include "base/str.h"

typedef struct WordCounter WordCounter;

WordCounter *word_counter_create(void);
void word_counter_destroy(WordCounter *counter);
/* Spaces and punctuation are no words. */
uint32_t count_words(WordCounter *counter, Str text);

/* Private: running one tag. Playing and exploring share it, so that what is checked is what plays.
 */
#pragma once

#include "sprite/sprite.h"

/* In exploring, whatever depends on a variable is unknown, and nothing is drawn. */
typedef struct {
    bool answer; /* For a condition that is unknown. */
    /* Set by the step. */
    bool was_asked;
    bool is_lost; /* Where it leads is unknown. */
} Guess;

/* Runs the segment's next tag, and returns what kind it was if it took effect. A wait or a stop
 * shows in `wake_at`. `guess` is NULL in play. */
TagKind segment_step(Sprite *sprite, Segment *segment, Guess *guess);
Segment segment_copy(const Segment *segment);
void segment_free(Segment *segment);

/* Gives a list that was copied by assignment items of its own. */
#define LIST_UNSHARE(list)                                                                         \
    do {                                                                                           \
        size_t size_ = (list).count * sizeof *(list).items;                                        \
        (list).items = size_ ? memcpy(memory_resize(NULL, size_), (list).items, size_) : NULL;     \
        (list).capacity = (list).count;                                                            \
    } while (0)

/* Growable arrays. A zeroed list is empty. A list grows either on the heap (LIST_PUSH, released
 * by LIST_FREE) or in one arena (LIST_ADD), never both. Growing moves the items. */
#pragma once

#include "base/memory.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/* Returns the items with room for `needed`, in `arena` or, without one, on the heap. */
NEVER_NULL void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed,
                           size_t item_size);

#define LIST_RESERVE_IN(arena, list, needed)                                                       \
    ((needed) > (list).capacity                                                                    \
         ? (void)((list).items = list_grow(arena, (list).items, &(list).capacity, needed,          \
                                           sizeof(__typeof__(*(list).items))))                     \
         : (void)0)
#define LIST_RESERVE(list, needed) LIST_RESERVE_IN(NULL, list, needed)

/* The item is evaluated first, so computing it may itself add to the list. */
#define LIST_ADD(arena, list, ...)                                                                 \
    do {                                                                                           \
        __typeof__(*(list).items) added_ = (__VA_ARGS__);                                          \
        LIST_RESERVE_IN(arena, list, (list).count + 1);                                            \
        (list).items[(list).count++] = added_;                                                     \
    } while (0)
#define LIST_PUSH(list, ...) LIST_ADD(NULL, list, __VA_ARGS__)
#define LIST_LAST(list) ((list).items[(list).count - 1])
#define LIST_POP(list) ((list).items[--(list).count])
#define LIST_FREE(list)                                                                            \
    (memory_free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)

/* `item` points at each element in turn. The list must not grow meanwhile. */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(&*(list).items) item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)

typedef LIST(uint32_t) IndexList;

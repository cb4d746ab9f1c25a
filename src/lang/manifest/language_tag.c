#include "lang/manifest/language_tag.h"

#include "base/ascii.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

const char *language_tag(Arena *arena, Str text) {
    char *tag = str_copy(arena, text);
    for (char *c = tag; *c; c++) *c = (char)(*c == '_' ? '-' : ascii_to_lower(*c));
    size_t size = strspn(tag, LETTERS);
    if (size < 2 || size > 3) return NULL;
    char *part = tag + size;
    for (; *part == '-'; part += size) {
        size = strspn(++part, LETTERS "0123456789");
        if (size < 2 || size > 8) return NULL;
        /* A region is in capitals, and a script begins with one. */
        for (size_t i = 0; i < (size == 2 ? 2 : size == 4); i++)
            part[i] = (char)(part[i] >= 'a' ? part[i] - 32 : part[i]);
    }
    return part == tag + text.size ? tag : NULL;
}

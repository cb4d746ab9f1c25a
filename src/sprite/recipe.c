#include "sprite/recipe.h"

#include "formats/image.h"

Str recipe_take(Str *rest, char separator) {
    const char *end = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    Str taken = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = end ? (Str){end + 1, rest->size - taken.size - 1} : (Str){"", 0};
    return taken;
}

static uint32_t take_number(Str *fields, uint32_t most) {
    uint64_t number = 0;
    str_to_unsigned(recipe_take(fields, RECIPE_FIELD), &number);
    return (uint32_t)MIN(number, most);
}

bool recipe_next_part(Str *parts, RecipePart *part) {
    if (!parts->size) return false;
    Str fields = recipe_take(parts, RECIPE_PART);
    *part = (RecipePart){.kind = take_number(&fields, RECIPE_TIE)};
    if (part->kind == RECIPE_CLIP) {
        int32_t *sides[] = {&part->window.x, &part->window.y, &part->window.width,
                            &part->window.height};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            *sides[i] = (int32_t)take_number(&fields, IMAGE_SIDE_LIMIT);
        return true;
    }
    if (part->kind >= RECIPE_MOUTH) part->speaker = recipe_take(&fields, RECIPE_FIELD);
    if (part->kind != RECIPE_MOUTH) part->number = take_number(&fields, UINT32_MAX);
    *(part->kind == RECIPE_TIE ? &part->label : &part->images) = fields;
    return true;
}

CelRect recipe_window(Str path) {
    CelRect window = {0};
    Str parts = recipe_parts(path);
    for (RecipePart part; recipe_next_part(&parts, &part);)
        if (part.kind == RECIPE_CLIP) window = part.window;
    return window;
}

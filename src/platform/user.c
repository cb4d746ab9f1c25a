#include "platform/user.h"

#include <SDL.h>

#include "base/list.h"
#include "base/str.h"

const char *user_data_folder(Arena *arena, const char *game_name) {
    /* The name comes with the game, so it must not be able to lead anywhere else. */
    char *name = str_copy(arena, str_from(*game_name ? game_name : "game"));
    for (char *c = name; *c; c++) {
        if ((uint8_t)*c < ' ' || strchr("/\\:*?\"<>|", *c) || (*c == '.' && c == name)) *c = '_';
    }
    char *found = SDL_GetPrefPath("butai", name);
    const char *folder = found ? str_copy(arena, (Str){found, strlen(found) - 1}) : NULL;
    SDL_free(found);
    return folder;
}

const char *const *user_languages(Arena *arena) {
    LIST(const char *) tags = {0};
    SDL_Locale *locales = SDL_GetPreferredLocales();
    for (const SDL_Locale *at = locales; at && at->language; at++) {
        LIST_ADD(arena, tags,
                 str_format(arena, "%s%s%s", at->language, at->country ? "-" : "",
                            at->country ? at->country : ""));
    }
    SDL_free(locales);
    LIST_ADD(arena, tags, NULL);
    return tags.items;
}

/* Hands the game's and the language's fonts to the typesetter. */
#include "ui/rich_text.h"

static Font *find_spare(void *context, uint32_t index) {
    const UiHost *host = context;
    LIST_EACH (asset, host->program->assets) {
        if (asset->kind == ASSET_FONT && index-- == 0)
            return host->find_font(host->context, str_from(asset->path));
    }
    return NULL;
}

void ui_host_set_up_text(UiHost *host, const TextSetup *setup) {
    host->text_scale = setup->language_scale;
    host->program = setup->program;
    Font **fonts = NEW_ARRAY(Font *, setup->language_font_count);
    for (uint32_t i = 0; i < setup->language_font_count; i++)
        fonts[i] = host->find_font(host->context, str_from(setup->language_fonts[i]));
    TypesetterSetup fonts_setup = {
        .language = setup->language,
        .language_fonts = fonts,
        .language_font_count = setup->language_font_count,
        .game_font =
            setup->game_font.size ? host->find_font(host->context, setup->game_font) : NULL,
        .spare_font = find_spare,
        .context = host,
    };
    for (uint32_t i = 0; setup->program && i < setup->program->assets.count; i++)
        fonts_setup.spare_count += setup->program->assets.items[i].kind == ASSET_FONT;
    typesetter_set_up(host->typesetter, &fonts_setup);
    memory_free(fonts);
}

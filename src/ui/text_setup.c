/* Hands the game's and the language's fonts to the typesetter. */
#include "ui/rich_text.h"

void ui_host_set_up_text(UiHost *host, const TextSetup *setup) {
    host->text_scale = setup->language_scale;
}

/* What the engine itself has to say, whatever the game's system is. Each replaces a Ui's content.
 */
#pragma once

#include "base/diag.h"
#include "ui/ui.h"

/* The error screen. `failure` may be NULL if nothing is known. */
void notice_show_error(Ui *ui, const Diagnostic *failure);
/* A few words at the top of the picture. */
void notice_show_words(Ui *ui, Str words);

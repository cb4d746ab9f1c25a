/* What the engine itself has to say, whatever the game's system is. Each replaces a Ui's content.
 */
#pragma once

#include "base/diag.h"
#include "ui/ui.h"

/* The error screen. `failure` may be NULL if nothing is known. */
void notice_show_error(Ui *ui, const Diagnostic *failure);
/* A few words at the top of the picture. */
void notice_show_words(Ui *ui, Str words);
/* Along the top, for an author: the first of `count` errors that keep a new build out or, with
 * zero, a file that the game goes on without. */
void notice_show_banner(Ui *ui, const Diagnostic *error, uint32_t count);

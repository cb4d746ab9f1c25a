/* Text to speech, through speech-dispatcher. Its library is loaded at run time, so a game runs
 * without it, and the service is talked to on another thread, so a slow one holds no frame. */
#pragma once

#include "base/str.h"

typedef struct Speech Speech;

/* It does not connect until there is something to say. */
Speech *speech_open(void);
/* Accepts NULL. */
void speech_close(Speech *speech);

bool speech_is_installed(const Speech *speech);
/* Cuts off whatever is being said. `language` is a BCP 47 tag. */
void speech_say(Speech *speech, Str words, const char *language);
/* True once, if the service could not be reached. */
bool speech_take_failure(Speech *speech);

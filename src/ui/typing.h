/* The builtins of std::ui::typing. */
#pragma once

#include "ui/ui.h"

void typing_bind_builtins(UiContext *context);

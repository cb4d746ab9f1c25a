/* The builtins beneath std::screen: every read and write that a render makes passes through them.
 */
#pragma once

#include "stage/screen.h"

void screen_register_builtins(Stage *stage);

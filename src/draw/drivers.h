/* Loads the GPU's drivers on another thread. That is the slowest part of starting, and it needs
 * nothing of the game or its window. */
#pragma once

typedef struct Drivers Drivers;

Drivers *drivers_begin_loading(void);
/* Call it before making a renderer. */
void drivers_wait(Drivers *drivers);
/* Call it once the renderer has been made, which then keeps them loaded. */
void drivers_release(Drivers *drivers);

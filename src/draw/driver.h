/* Loading the GPU's driver takes as long as opening a large game, so a program that will draw can
 * have it done meanwhile, on another thread. The first renderer takes it over. For the main thread
 * only. */
#pragma once

void driver_begin_loading(void);
/* Call it before anything that changes the environment or the locale, which a driver reads. */
void driver_wait(void);
/* Drops the driver if no renderer took it. Call it before exiting. */
void driver_end_loading(void);

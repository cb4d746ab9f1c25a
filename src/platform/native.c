/* Apart from window.c because X11's headers have a `Window` of their own. */
#include "platform/native.h"

#include <SDL_syswm.h>

NativeWindow native_window_of(SDL_Window *window) {
    SDL_SysWMinfo info = {0};
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(window, &info)) return (NativeWindow){0};
    switch (info.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return (NativeWindow){NATIVE_X11, info.info.x11.display, NULL, info.info.x11.window};
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return (NativeWindow){NATIVE_WAYLAND, info.info.wl.display, info.info.wl.surface, 0};
#endif
    default: return (NativeWindow){0};
    }
}

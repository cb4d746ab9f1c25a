/* The window, on SDL. */
#include "platform/window.h"

#include "platform/events.h"
#include "platform/native.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* SDL drops D-Bus's error message when there is no desktop session to connect to. */
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

enum {
    SMALLEST_SIDE = 64,
    PAD_POLL_MS = 12,
};

struct Window {
    SDL_Window *sdl;
    Events events;
    SDL_Rect text_place;
    bool has_gamepads;
};

static void set_hints(void) {
    /* Left alone, SDL ends on a driver that shows nothing, and puts XWayland, which blurs a scaled
     * desktop, before Wayland. SDL_VIDEODRIVER still overrides this. */
    SDL_SetHint(SDL_HINT_VIDEODRIVER, SDL_getenv("WAYLAND_DISPLAY") ? "wayland,x11" : "x11");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    /* A long composition comes whole, and the input method shows its own list of candidates. */
    SDL_SetHint(SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1");
    SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
}

/* How far a window must shrink to fit the desktop. */
static double desktop_scale(const WindowDesc *desc) {
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) != 0) return 1;
    return MIN(1, MIN((double)desktop.w / desc->width, (double)desktop.h / desc->height));
}

Window *window_create(const WindowDesc *desc, Buffer *error) {
    set_hints();
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        buffer_format(error, "there is no display to open a window on (%s)", SDL_GetError());
        return NULL;
    }
    double scale = desktop_scale(desc);
    Window *window = NEW(Window);
    window->sdl =
        SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         (int)(desc->width * scale + 0.5), (int)(desc->height * scale + 0.5),
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                             (desc->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    if (!window->sdl || window_native(window).system == NATIVE_NONE) {
        buffer_format(error, "cannot open an X11 or Wayland window (%s)", SDL_GetError());
        window_destroy(window);
        return NULL;
    }
    SDL_SetWindowMinimumSize(window->sdl, SMALLEST_SIDE, SMALLEST_SIDE);
    /* Otherwise a Japanese input method would swallow Space and Enter. */
    SDL_StopTextInput();
    return window;
}

void window_destroy(Window *window) {
    if (!window) return;
    events_free(&window->events);
    if (window->sdl) SDL_DestroyWindow(window->sdl);
    if (window->has_gamepads) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    memory_free(window);
}

void window_open_gamepads(Window *window) {
    if (!window->has_gamepads)
        window->has_gamepads = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
}

NativeWindow window_native(const Window *window) {
    return native_window_of(window->sdl);
}

void window_size(const Window *window, uint32_t *width, uint32_t *height) {
    int w = 0, h = 0;
    if (!(SDL_GetWindowFlags(window->sdl) & SDL_WINDOW_MINIMIZED))
        SDL_GetWindowSizeInPixels(window->sdl, &w, &h);
    *width = (uint32_t)w;
    *height = (uint32_t)h;
}

void window_set_title(Window *window, const char *title) {
    SDL_SetWindowTitle(window->sdl, title);
}

void window_set_fullscreen(Window *window, bool fullscreen) {
    SDL_SetWindowFullscreen(window->sdl, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void window_take_text(Window *window, const TextPlace *place) {
    if (!place) {
        if (SDL_IsTextInputActive()) SDL_StopTextInput();
        return;
    }
    int width, height;
    SDL_GetWindowSize(window->sdl, &width, &height);
    float scale = MIN((float)width / place->picture_width, (float)height / place->picture_height);
    SDL_Rect rect = {(int)((float)width / 2 + (place->x - place->picture_width / 2) * scale),
                     (int)((float)height / 2 + (place->y - place->picture_height / 2) * scale),
                     (int)(place->width * scale), (int)(place->height * scale)};
    if (!SDL_RectEquals(&rect, &window->text_place)) SDL_SetTextInputRect(&rect);
    window->text_place = rect;
    if (!SDL_IsTextInputActive()) SDL_StartTextInput();
}

static float pixel_density(const Window *window) {
    int units, pixels;
    SDL_GetWindowSize(window->sdl, &units, NULL);
    SDL_GetWindowSizeInPixels(window->sdl, &pixels, NULL);
    return units > 0 ? (float)pixels / (float)units : 1;
}

/* May give up early. With a joystick attached, SDL's own wait wakes every millisecond. */
static bool wait_for_sdl(SDL_Event *event, int32_t timeout_ms) {
    if (SDL_PollEvent(event)) return true;
    if (timeout_ms == 0) return false;
    if (SDL_NumJoysticks() <= 0) return SDL_WaitEventTimeout(event, timeout_ms);
    SDL_Delay((Uint32)(timeout_ms < 0 ? PAD_POLL_MS : MIN(timeout_ms, PAD_POLL_MS)));
    return SDL_PollEvent(event);
}

bool window_wait(Window *window, int32_t timeout_ms, InputEvent *event) {
    int64_t deadline = (int64_t)SDL_GetTicks64() + timeout_ms;
    while (!events_take(&window->events, event)) {
        int64_t left = deadline - (int64_t)SDL_GetTicks64();
        int32_t wait_ms = timeout_ms < 0 ? WAIT_FOREVER : (int32_t)MAX(left, 0);
        SDL_Event raw;
        bool has_come = wait_for_sdl(&raw, wait_ms);
        if (has_come ? raw.type == SDL_USEREVENT : wait_ms == 0) return false;
        if (has_come) events_add(&window->events, &raw, pixel_density(window));
    }
    return true;
}

void window_wake(void) {
    if (!SDL_HasEvent(SDL_USEREVENT)) SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

#include "platform/speech.h"

#include <SDL.h>
#include <stdlib.h>

/* From libspeechd.h, which the build does not need. */
enum { SPD_MODE_SINGLE = 0, SPD_TEXT = 3 };
enum { CLOSING_MS = 500 };

typedef struct {
    void *(*open)(const char *client, const char *connection, const char *user, int mode,
                  const void *address, int may_start_service, char **error);
    void (*close)(void *connection);
    int (*say)(void *connection, int priority, const char *text);
    int (*cancel)(void *connection);
    int (*set_language)(void *connection, const char *language);
} Library;

/* The thread and its opener both hold it, and the last to let go frees it: so closing never has to
 * wait for a service that hangs. */
struct Speech {
    Library library;
    bool is_installed, has_thread, has_reported;
    SDL_atomic_t holders, has_failed;
    SDL_sem *wake, *ended;
    SDL_mutex *lock;
    /* Under the lock. Only the latest words matter. */
    Buffer words, language;
    bool has_words, is_closing;
};

static bool find(void *handle, const char *name, void *function) {
    void *address = SDL_LoadFunction(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

Speech *speech_open(void) {
    Speech *speech = NEW(Speech);
    Library *library = &speech->library;
    /* It is never unloaded, since the thread may outlive us. */
    void *handle = SDL_LoadObject("libspeechd.so.2");
    speech->holders.value = 1;
    speech->lock = SDL_CreateMutex();
    speech->wake = SDL_CreateSemaphore(0);
    speech->ended = SDL_CreateSemaphore(0);
    speech->is_installed =
        handle && speech->lock && speech->wake && speech->ended &&
        find(handle, "spd_open2", &library->open) && find(handle, "spd_close", &library->close) &&
        find(handle, "spd_say", &library->say) && find(handle, "spd_cancel", &library->cancel) &&
        find(handle, "spd_set_language", &library->set_language);
    return speech;
}

static void let_go(Speech *speech) {
    if (!SDL_AtomicDecRef(&speech->holders)) return;
    SDL_DestroyMutex(speech->lock);
    SDL_DestroySemaphore(speech->wake);
    SDL_DestroySemaphore(speech->ended);
    buffer_free(&speech->words);
    buffer_free(&speech->language);
    memory_free(speech);
}

static bool speak(const Library *library, void *connection, Str words, const char *language) {
    if (!connection || library->cancel(connection) < 0) return false;
    library->set_language(connection, language);
    return !words.size || library->say(connection, SPD_TEXT, words.data) >= 0;
}

static int serve(void *context) {
    Speech *speech = context;
    const Library *library = &speech->library;
    char *error = NULL;
    void *connection = library->open("butai", "main", NULL, SPD_MODE_SINGLE, NULL, 1, &error);
    free(error);
    for (bool is_closing = false; !is_closing && SDL_SemWait(speech->wake) == 0;) {
        SDL_LockMutex(speech->lock);
        Buffer words = speech->words, language = speech->language;
        bool has_words = speech->has_words;
        is_closing = speech->is_closing;
        speech->words = speech->language = (Buffer){0};
        speech->has_words = false;
        SDL_UnlockMutex(speech->lock);
        if (has_words &&
            !speak(library, connection, buffer_str(&words), buffer_str(&language).data))
            SDL_AtomicSet(&speech->has_failed, 1);
        buffer_free(&words);
        buffer_free(&language);
    }
    if (connection) library->close(connection);
    SDL_SemPost(speech->ended);
    let_go(speech);
    return 0;
}

void speech_close(Speech *speech) {
    if (!speech) return;
    if (speech->has_thread) {
        SDL_LockMutex(speech->lock);
        speech->is_closing = true;
        SDL_UnlockMutex(speech->lock);
        SDL_SemPost(speech->wake);
        SDL_SemWaitTimeout(speech->ended, CLOSING_MS);
    }
    let_go(speech);
}

bool speech_is_installed(const Speech *speech) {
    return speech->is_installed;
}

static void start_thread(Speech *speech) {
    SDL_AtomicIncRef(&speech->holders);
    SDL_Thread *thread = SDL_CreateThread(serve, "speech", speech);
    SDL_DetachThread(thread);
    speech->has_thread = thread != NULL;
    if (!thread) SDL_AtomicAdd(&speech->holders, -1);
}

void speech_say(Speech *speech, Str words, const char *language) {
    if (speech->is_installed && !speech->has_thread) start_thread(speech);
    if (!speech->has_thread) return;
    SDL_LockMutex(speech->lock);
    buffer_truncate(&speech->words, 0);
    buffer_truncate(&speech->language, 0);
    /* The service's protocol goes by lines, and a game's text must not be able to end one. */
    for (size_t i = 0; i < words.size; i++)
        buffer_add_char(&speech->words, (char)((uint8_t)words.data[i] < ' ' ? ' ' : words.data[i]));
    buffer_add(&speech->language, (Str){language, strspn(language, "abcdefghijklmnopqrstuvwxyz")});
    speech->has_words = true;
    SDL_UnlockMutex(speech->lock);
    SDL_SemPost(speech->wake);
}

bool speech_take_failure(Speech *speech) {
    if (speech->has_reported || !SDL_AtomicGet(&speech->has_failed)) return false;
    return speech->has_reported = true;
}

/* The sound device. SDL converts to whatever format the hardware wants. */
#include "platform/speaker.h"

#include <SDL.h>

/* 21 ms: a click still sounds immediate, and a busy machine does not run dry. */
enum { BUFFER_FRAMES = 1024 };

struct Speaker {
    SDL_AudioDeviceID device;
    SpeakerFill *fill;
    void *context;
};

static void pull(void *context, Uint8 *bytes, int size) {
    const Speaker *speaker = context;
    speaker->fill(speaker->context, (void *)bytes,
                  (uint32_t)(size / (SPEAKER_CHANNELS * sizeof(float))));
}

Speaker *speaker_open(SpeakerFill *fill, void *context, Buffer *reason) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        buffer_add(reason, str_from(SDL_GetError()));
        return NULL;
    }
    Speaker *speaker = NEW(Speaker);
    *speaker = (Speaker){.fill = fill, .context = context};
    SDL_AudioSpec wanted = {.freq = SPEAKER_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = SPEAKER_CHANNELS,
                            .samples = BUFFER_FRAMES,
                            .callback = pull,
                            .userdata = speaker};
    speaker->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!speaker->device) {
        buffer_add(reason, str_from(SDL_GetError()));
        speaker_close(speaker);
        return NULL;
    }
    SDL_PauseAudioDevice(speaker->device, false);
    return speaker;
}

void speaker_close(Speaker *speaker) {
    if (!speaker) return;
    if (speaker->device) SDL_CloseAudioDevice(speaker->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    memory_free(speaker);
}

void speaker_lock(Speaker *speaker) {
    if (speaker) SDL_LockAudioDevice(speaker->device);
}

void speaker_unlock(Speaker *speaker) {
    if (speaker) SDL_UnlockAudioDevice(speaker->device);
}

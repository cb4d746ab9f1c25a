/* The Ogg container, which Vorbis and Opus share. */
#include <ogg/ogg.h>

#include "formats/sound_codec.h"

enum { FEED_SIZE = 1 << 16 };

/* The size of the next page, 0 at the end of the file, or less than 0 if no good page is there. */
static long next_page(ogg_sync_state *sync, Cursor *file, ogg_page *page) {
    for (;;) {
        long size = ogg_sync_pageseek(sync, page);
        if (size || file->at == file->bytes.size) return size;
        ogg_sync_wrote(sync, (long)cursor_read(file, ogg_sync_buffer(sync, FEED_SIZE), FEED_SIZE));
    }
}

static bool verify_pages(const Sound *sound, ogg_sync_state *sync, Problem *problem) {
    Cursor file = {sound->file.bytes, 0};
    size_t at = 0;
    ogg_page page;
    for (long number = 0;; number++) {
        long size = next_page(sync, &file, &page);
        if (!size) return sound_cut_short(sound, problem);
        if (size > 0 && number && ogg_page_bos(&page)) break;
        if (size < 0 || ogg_page_pageno(&page) != number)
            return sound_damaged_at(sound, at, problem);
        at += (size_t)size;
        /* Anything else after the last page is a tag, which does no harm. */
        if (ogg_page_eos(&page) && !bytes_match(file.bytes, at, "OggS")) return true;
    }
    return problem_set(problem, "the Ogg file holds more than one stream");
}

bool sound_verify_ogg(Sound *sound, Problem *problem) {
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    bool is_whole = verify_pages(sound, &sync, problem);
    ogg_sync_clear(&sync);
    return is_whole;
}

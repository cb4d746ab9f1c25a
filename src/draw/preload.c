/* A job touches only its own Preload and the budget. The main thread takes the result over when the
 * image is asked for, or when the list is next replaced. */
#include "draw/preload.h"

#include <stdatomic.h>

#include "base/trace.h"
#include "base/worker.h"
#include "draw/images.h"

typedef struct Preloader {
    Worker *worker;
    Gpu *gpu;
    atomic_size_t claimed;       /* Bytes of the budget. */
    LIST(CachedImage *) entries; /* Those with a job, or loaded by one and not yet drawn. */
    uint64_t round;
} Preloader;

typedef struct Preload {
    Job job;
    Preloader *owner;
    const Asset *asset;
    CachedImage result; /* Its `bytes` are zero unless it loaded. */
} Preload;

static bool fits(Preloader *preloader, const Image *header) {
    size_t bytes = (size_t)header->width * header->height * 4;
    if (MAX(header->width, header->height) > preloader->gpu->side_limit) return false;
    if (atomic_fetch_add(&preloader->claimed, bytes) + bytes <= PRELOAD_BUDGET) return true;
    atomic_fetch_sub(&preloader->claimed, bytes);
    return false;
}

static void load(Job *job) {
    Preload *preload = (Preload *)job;
    Buffer bytes = {0};
    Image image = {0};
    Problem problem;
    bool has_header = !asset_read(preload->asset, IMAGE_FILE_LIMIT, &bytes) &&
                      image_probe(buffer_str(&bytes), &image, &problem);
    preload->result.levels[0] = (Texture){.width = image.width, .height = image.height};
    if (has_header && fits(preload->owner, &image) &&
        image_decode(buffer_str(&bytes), &image, &problem))
        image_upload(preload->owner->gpu, &image, &preload->result);
    image_free(&image);
    buffer_free(&bytes);
}

static void take_result(Images *images, CachedImage *entry) {
    const CachedImage *result = &entry->preload->result;
    if (result->levels[0].width) entry->levels[0] = result->levels[0];
    if (result->bytes) {
        entry->visible = result->visible;
        entry->opaque = result->opaque;
        entry->bytes = result->bytes;
        images->bytes += result->bytes;
        trace_detail("upload", str_from(entry->preload->asset->path));
    }
    memory_free(entry->preload);
    entry->preload = NULL;
}

bool preload_finish(Images *images, CachedImage *entry, Str path) {
    if (!entry->preload) return false;
    Worker *worker = images->preloader->worker;
    Job *job = &entry->preload->job;
    if (!worker_has_done(worker, job)) trace_detail("image-late", path);
    bool is_withdrawn = worker_withdraw(worker, job);
    worker_wait(worker, job);
    take_result(images, entry);
    return is_withdrawn || entry->bytes;
}

/* Stops the jobs that have not begun, and takes over what the others have finished. */
static void recall_jobs(Images *images) {
    Worker *worker = images->preloader->worker;
    LIST_EACH (entry, images->preloader->entries)
        if ((*entry)->preload) worker_withdraw(worker, &(*entry)->preload->job);
    LIST_EACH (entry, images->preloader->entries)
        if ((*entry)->preload && worker_has_done(worker, &(*entry)->preload->job))
            take_result(images, *entry);
}

static void drop_unwanted(Images *images) {
    Preloader *preloader = images->preloader;
    uint32_t kept = 0;
    LIST_EACH (each, preloader->entries) {
        CachedImage *entry = *each;
        bool is_wanted = entry->wanted_in == preloader->round;
        if (entry->is_unused && !is_wanted && !entry->preload) images_evict(images, entry);
        if (entry->preload || (entry->is_unused && entry->bytes))
            preloader->entries.items[kept++] = entry;
    }
    preloader->entries.count = kept;
}

static void submit(Preloader *preloader, CachedImage *entry, const Asset *asset) {
    entry->preload = NEW(Preload);
    *entry->preload = (Preload){.job.run = load, .owner = preloader, .asset = asset};
    entry->is_unused = true;
    LIST_PUSH(preloader->entries, entry);
    worker_submit(preloader->worker, &entry->preload->job);
}

void renderer_preload(Renderer *renderer, const Asset *const *assets, uint32_t count) {
    Images *images = renderer_images(renderer);
    if (gpu_failed(images->painter->gpu)) return;
    if (!images->preloader) {
        images->preloader = NEW(Preloader);
        images->preloader->worker = worker_create();
        images->preloader->gpu = images->painter->gpu;
    }
    Preloader *preloader = images->preloader;
    preloader->round++;
    recall_jobs(images);
    /* An image whose size is known keeps its share even while it is not loaded, so that what is
     * near is never crowded out by what is far. */
    size_t known = 0;
    size_t loaded = 0;
    uint32_t wanted = 0;
    for (; wanted < count; wanted++) {
        CachedImage *entry = images_entry(images, str_from(assets[wanted]->path));
        known += (size_t)entry->levels->width * entry->levels->height * 4;
        if (known > PRELOAD_BUDGET) break;
        loaded += entry->bytes;
        entry->wanted_in = preloader->round;
        entry->last_frame = images->frame;
    }
    drop_unwanted(images);
    atomic_store(&preloader->claimed, loaded);
    for (uint32_t i = 0; i < wanted; i++) {
        CachedImage *entry = images_entry(images, str_from(assets[i]->path));
        if (!entry->bytes && !entry->broken && !entry->preload) submit(preloader, entry, assets[i]);
    }
}

void preload_free(Images *images) {
    Preloader *preloader = images->preloader;
    if (!preloader) return;
    worker_destroy(preloader->worker);
    LIST_EACH (entry, preloader->entries)
        if ((*entry)->preload) take_result(images, *entry);
    LIST_FREE(preloader->entries);
    memory_free(preloader);
}

#include "story/file_queue.h"

#include "base/file.h"

const char FILE_QUEUE_ABSENT[] = "there is none";

struct FileChange {
    Job job;
    const char *folder, *name, *path;
    Buffer contents;
    bool deletes;
    const char *failure;
    Arena arena;
};

static void apply(Job *job) {
    FileChange *change = (FileChange *)job;
    const char *failure =
        change->deletes ? file_delete(change->path) : file_make_directory(change->folder);
    if (!failure && !change->deletes)
        failure = file_replace(change->path, buffer_str(&change->contents));
    if (failure) change->failure = str_copy(&change->arena, str_from(failure));
}

static void remove_change(FileQueue *queue, uint32_t index) {
    FileChange *change = queue->changes.items[index];
    queue->changes.count--;
    memmove(queue->changes.items + index, queue->changes.items + index + 1,
            (queue->changes.count - index) * sizeof(FileChange *));
    buffer_free(&change->contents);
    arena_destroy(&change->arena);
    memory_free(change);
}

/* Its index plus one. */
static uint32_t find_latest(const FileQueue *queue, const char *name) {
    uint32_t number = queue->changes.count;
    while (number && strcmp(queue->changes.items[number - 1]->name, name) != 0) number--;
    return number;
}

void file_queue_put(FileQueue *queue, const char *name, Buffer *contents) {
    /* A change that has not begun is overtaken, so a slow disk is never more than one behind. */
    uint32_t earlier = find_latest(queue, name);
    if (earlier &&
        (!queue->folder || worker_withdraw(queue->worker, &queue->changes.items[earlier - 1]->job)))
        remove_change(queue, earlier - 1);
    FileChange *change = NEW(FileChange);
    *change = (FileChange){.job.run = apply, .folder = queue->folder, .deletes = !contents};
    change->name = str_copy(&change->arena, str_from(name));
    if (contents) {
        change->contents = *contents;
        *contents = (Buffer){0};
    }
    LIST_PUSH(queue->changes, change);
    if (!queue->folder) return;
    change->path = path_join(&change->arena, queue->folder, name);
    if (!queue->worker) queue->worker = worker_create();
    worker_submit(queue->worker, &change->job);
}

const char *file_queue_read(FileQueue *queue, const char *name, size_t limit, Buffer *contents) {
    uint32_t latest = find_latest(queue, name);
    const FileChange *change = latest ? queue->changes.items[latest - 1] : NULL;
    if (change && !(queue->folder && worker_has_done(queue->worker, &change->job))) {
        buffer_truncate(contents, 0);
        buffer_add(contents, buffer_str(&change->contents));
        return change->deletes ? FILE_QUEUE_ABSENT : NULL;
    }
    if (!queue->folder) return FILE_QUEUE_ABSENT;
    Arena arena = {0};
    const char *path = path_join(&arena, queue->folder, name);
    const char *failure =
        file_kind(path) == FILE_MISSING ? FILE_QUEUE_ABSENT : file_read(path, limit, contents);
    arena_destroy(&arena);
    return failure;
}

bool file_queue_collect(FileQueue *queue, Buffer *name, Buffer *reason) {
    while (file_queue_is_busy(queue) &&
           worker_has_done(queue->worker, &queue->changes.items[0]->job)) {
        const FileChange *change = queue->changes.items[0];
        bool has_failed = change->failure != NULL;
        if (has_failed) {
            buffer_add(name, str_from(change->name));
            buffer_add(reason, str_from(change->failure));
        }
        remove_change(queue, 0);
        if (has_failed) return true;
    }
    return false;
}

bool file_queue_is_busy(const FileQueue *queue) {
    return queue->folder && queue->changes.count;
}

void file_queue_wait(FileQueue *queue) {
    if (file_queue_is_busy(queue)) worker_wait(queue->worker, &LIST_LAST(queue->changes)->job);
}

void file_queue_destroy(FileQueue *queue) {
    file_queue_wait(queue);
    worker_destroy(queue->worker);
    while (queue->changes.count) remove_change(queue, queue->changes.count - 1);
    LIST_FREE(queue->changes);
}

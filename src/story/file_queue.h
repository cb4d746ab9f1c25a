/* The files of one folder, replaced and deleted in order by a background thread. Reading gives what
 * was last asked for, whether or not that has reached the disk. */
#pragma once

#include "base/list.h"
#include "base/str.h"
#include "base/worker.h"

typedef struct FileChange FileChange;

/* Zero it and set `folder`. Without one, the files exist only here. */
typedef struct {
    const char *folder;
    Worker *worker;
    LIST(FileChange *) changes;
} FileQueue;

/* Takes over the buffer; NULL deletes the file. */
void file_queue_put(FileQueue *queue, const char *name, Buffer *contents);
/* Returns NULL, FILE_QUEUE_ABSENT, or why the file cannot be read. */
const char *file_queue_read(FileQueue *queue, const char *name, size_t limit, Buffer *contents);
extern const char FILE_QUEUE_ABSENT[];

/* Forgets the changes that are done, up to one that failed. For that one it appends the file's
 * name and the reason, and returns true. */
bool file_queue_collect(FileQueue *queue, Buffer *name, Buffer *reason);
bool file_queue_is_busy(const FileQueue *queue);
void file_queue_wait(FileQueue *queue);
/* Waits first. */
void file_queue_destroy(FileQueue *queue);

#include "studio/shelf.h"

#include "base/file.h"
#include "base/worker.h"
#include "studio/languages.h"

/* While its job is pending, only that touches it. */
typedef struct Volume {
    Job job;
    Worker *reader; /* Until the job has been waited for. */
    const char *path, *encoding;
    uint64_t hash; /* Of the bytes that `book` was read from, if it is held. */
    bool is_held;
    Workbook book;
    Problem problem;
    Arena arena;
} Volume;

static void read_volume(Job *job) {
    Volume *volume = (Volume *)job;
    Buffer bytes = {0};
    const char *failure = file_read(volume->path, SHEET_FILE_LIMIT, &bytes);
    uint64_t hash = hash_bytes(buffer_str(&bytes));
    if (failure || !volume->is_held || hash != volume->hash) {
        workbook_destroy(&volume->book);
        volume->hash = hash;
        volume->is_held = failure ? problem_set(&volume->problem, "%s", failure)
                                  : workbook_read(&volume->book, buffer_str(&bytes),
                                                  volume->encoding, &volume->problem);
    }
    buffer_free(&bytes);
}

static void wait_for(Volume *volume) {
    if (volume->reader) worker_wait(volume->reader, &volume->job);
    volume->reader = NULL;
}

static void free_volume(Volume *volume) {
    if (!volume) return;
    if (volume->reader) worker_withdraw(volume->reader, &volume->job);
    wait_for(volume);
    workbook_destroy(&volume->book);
    arena_destroy(&volume->arena);
    memory_free(volume);
}

/* Only a few ahead of need, since each takes many times its file's size in memory. */
static void begin_until(Shelf *shelf, uint32_t end) {
    for (; shelf->begun < MIN(end, shelf->volumes.count); shelf->begun++) {
        Worker **reader = &shelf->readers[shelf->begun % SHELF_READERS];
        if (!*reader) *reader = worker_create();
        Volume *volume = shelf->volumes.items[shelf->begun];
        wait_for(volume);
        volume->reader = *reader;
        worker_submit(*reader, &volume->job);
    }
}

/* NULL if the shelf does not have it. */
static Volume **find_volume(const Shelf *shelf, const char *path, const char *encoding) {
    LIST_EACH (each, shelf->volumes) {
        const Volume *volume = *each;
        if (volume && strcmp(volume->path, path) == 0 &&
            strcmp(volume->encoding ? volume->encoding : "", encoding ? encoding : "") == 0)
            return each;
    }
    return NULL;
}

static Volume *take_or_create(Shelf *old, const char *path, const char *encoding) {
    Volume **found = find_volume(old, path, encoding);
    Volume *volume = found ? *found : NEW(Volume);
    if (found) {
        *found = NULL;
        return volume;
    }
    volume->job.run = read_volume;
    volume->path = str_copy(&volume->arena, str_from(path));
    volume->encoding = encoding ? str_copy(&volume->arena, str_from(encoding)) : NULL;
    return volume;
}

static void free_volumes(Shelf *shelf) {
    LIST_EACH (volume, shelf->volumes) free_volume(*volume);
    LIST_FREE(shelf->volumes);
}

void shelf_stock(Shelf *shelf, const Project *project) {
    Shelf old = *shelf;
    memset(&shelf->volumes, 0, sizeof shelf->volumes);
    shelf->begun = 0;
    Arena arena = {0};
    NameList paths = languages_list_sheets(&arena, project);
    LIST_EACH (path, paths)
        LIST_PUSH(shelf->volumes, take_or_create(&old, *path, project->encoding));
    arena_destroy(&arena);
    free_volumes(&old);
    begin_until(shelf, SHELF_READERS);
}

bool shelf_lend(Shelf *shelf, const char *path, const char *encoding, Workbook *book,
                Problem *problem) {
    Volume **found = find_volume(shelf, path, encoding);
    if (!found) return workbook_open(book, path, encoding, problem);
    Volume *volume = *found;
    begin_until(shelf, (uint32_t)(found - shelf->volumes.items) + 1 + SHELF_READERS);
    wait_for(volume);
    if (!volume->is_held) {
        *problem = volume->problem;
        return false;
    }
    *book = volume->book;
    if (shelf->keeps) {
        book->arena = (Arena){0};
    } else {
        volume->book = (Workbook){0};
        volume->is_held = false;
    }
    return true;
}

void shelf_free(Shelf *shelf) {
    free_volumes(shelf);
    for (size_t i = 0; i < SHELF_READERS; i++) worker_destroy(shelf->readers[i]);
    *shelf = (Shelf){0};
}

/* On Linux's inotify. Folders are watched rather than files, since many editors save by renaming a
 * new file into place. The thread only wakes the caller, who does all the reading. */
#include "platform/watch.h"

#include <SDL.h>
#include <dirent.h>
#include <errno.h>
#include <stdalign.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"

#define WANTED_EVENTS (IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ONLYDIR)

typedef struct {
    const char *path;
    bool is_deep;
} Folder;

struct Watch {
    int news, stop, both; /* Descriptors. */
    SDL_Thread *thread;
    void (*wake)(void);
    Map folders; /* By watch descriptor. */
    uint32_t folder_count;
    const char *failure;
    bool has_told_failure;
    Arena arena;
};

static int wait_for_news(void *context) {
    const Watch *watch = context;
    for (struct epoll_event event;;) {
        int count = epoll_wait(watch->both, &event, 1, -1);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0 || event.data.fd == watch->stop) return 0;
        watch->wake();
    }
}

/* Edge-triggered, so news that is not yet taken does not keep the thread awake. */
static bool listen_to(const Watch *watch, int source) {
    return epoll_ctl(watch->both, EPOLL_CTL_ADD, source,
                     &(struct epoll_event){.events = EPOLLIN | EPOLLET, .data.fd = source}) == 0;
}

static bool start_thread(Watch *watch) {
    return (watch->stop = eventfd(0, EFD_CLOEXEC)) >= 0 &&
           (watch->both = epoll_create1(EPOLL_CLOEXEC)) >= 0 && listen_to(watch, watch->news) &&
           listen_to(watch, watch->stop) &&
           (watch->thread = SDL_CreateThread(wait_for_news, "watch", watch)) != NULL;
}

Watch *watch_create(void (*wake)(void), const char **failure) {
    Watch *watch = NEW(Watch);
    *watch = (Watch){.news = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), .wake = wake};
    watch->stop = watch->both = -1;
    if (watch->news >= 0 && (!wake || start_thread(watch))) return watch;
    *failure = strerror(errno);
    watch_destroy(watch);
    return NULL;
}

void watch_destroy(Watch *watch) {
    if (!watch) return;
    if (watch->thread) eventfd_write(watch->stop, 1);
    SDL_WaitThread(watch->thread, NULL);
    const int descriptors[] = {watch->news, watch->stop, watch->both};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
        if (descriptors[i] >= 0) close(descriptors[i]);
    }
    map_free(&watch->folders);
    arena_destroy(&watch->arena);
    memory_free(watch);
}

static Folder *add_folder(Watch *watch, const char *path) {
    if (watch->folder_count == WATCH_FOLDER_LIMIT) {
        watch->failure = "the project has too many folders";
        return NULL;
    }
    int descriptor = inotify_add_watch(watch->news, path, WANTED_EVENTS);
    if (descriptor < 0) {
        if (errno == ENOSPC) watch->failure = "`fs.inotify.max_user_watches` is too low";
        return NULL;
    }
    Folder *folder = map_get_pointer(&watch->folders, (uint64_t)descriptor);
    if (!folder) {
        folder = ARENA_NEW(&watch->arena, Folder);
        map_put_pointer(&watch->folders, (uint64_t)descriptor, folder);
        watch->folder_count++;
    }
    if (!folder->path || strcmp(folder->path, path) != 0)
        *folder = (Folder){.path = str_copy(&watch->arena, str_from(path))};
    return folder;
}

static bool is_of_type(const char *path, mode_t type) {
    struct stat info;
    return lstat(path, &info) == 0 && (info.st_mode & S_IFMT) == type;
}

/* The watch comes before the listing, so that no file slips between them. Adds the files that it
 * meets to `files`, unless that is NULL. */
static void add_tree(Watch *watch, const char *path, Arena *arena, NameList *files) {
    Folder *folder = add_folder(watch, path);
    DIR *stream = folder && (files || !folder->is_deep) ? opendir(path) : NULL;
    if (!stream) return;
    folder->is_deep = true;
    for (struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        if (entry->d_name[0] == '.' || (entry->d_type == DT_REG && !files)) continue;
        const char *inner = path_join(arena, path, entry->d_name);
        if (is_of_type(inner, S_IFDIR))
            add_tree(watch, inner, arena, files);
        else if (files)
            LIST_ADD(arena, *files, inner);
    }
    closedir(stream);
}

void watch_add(Watch *watch, const char *folder, bool is_deep) {
    Arena arena = {0};
    if (is_deep)
        add_tree(watch, folder, &arena, NULL);
    else
        add_folder(watch, folder);
    arena_destroy(&arena);
}

static void take_event(Watch *watch, const struct inotify_event *event, Arena *arena,
                       NameList *files) {
    if (event->mask & IN_Q_OVERFLOW) LIST_ADD(arena, *files, "/");
    const Folder *folder = map_get_pointer(&watch->folders, (uint64_t)event->wd);
    if (folder && event->mask & IN_IGNORED) watch->folder_count--;
    if (!folder || !event->len) return;
    const char *path = path_join(arena, folder->path, event->name);
    if (!(event->mask & IN_ISDIR)) {
        /* A new file is told of once it is closed, but a link never is. */
        if (!(event->mask & IN_CREATE) || is_of_type(path, S_IFLNK)) LIST_ADD(arena, *files, path);
    } else if (event->name[0] != '.') {
        if (event->mask & IN_MOVED_FROM) LIST_ADD(arena, *files, path_join(arena, path, ""));
        if (event->mask & (IN_CREATE | IN_MOVED_TO)) add_tree(watch, path, arena, files);
    }
}

NameList watch_take(Watch *watch, Arena *arena) {
    NameList files = {0};
    alignas(struct inotify_event) char bytes[1 << 14];
    for (ssize_t size; (size = read(watch->news, bytes, sizeof bytes)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(bytes + at);
            take_event(watch, event, arena, &files);
            at += sizeof *event + event->len;
        }
    }
    return files;
}

const char *watch_take_failure(Watch *watch) {
    if (watch->has_told_failure || !watch->failure) return NULL;
    watch->has_told_failure = true;
    return watch->failure;
}

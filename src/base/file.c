#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sort.h"

FileKind file_kind(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) return FILE_MISSING;
    if (S_ISDIR(info.st_mode)) return FILE_DIRECTORY;
    return S_ISREG(info.st_mode) ? FILE_REGULAR : FILE_SPECIAL;
}

const char *file_too_large(size_t limit) {
    static _Thread_local char reason[64];
    int shift = limit % (1 << 20) ? 10 : 20;
    snprintf(reason, sizeof reason, "the file is over the size limit of %zu %s", limit >> shift,
             shift == 10 ? "KiB" : "MiB");
    return reason;
}

const char *file_read(const char *path, size_t limit, Buffer *contents) {
    struct stat info;
    if (stat(path, &info) != 0) return strerror(errno);
    if (!S_ISREG(info.st_mode)) return "not a regular file";
    size_t size = (size_t)info.st_size;
    if (size > limit) return file_too_large(limit);
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    buffer_truncate(contents, 0);
    buffer_reserve(contents, size);
    buffer_truncate(contents, fread(contents->data, 1, size, file));
    const char *failure = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return failure;
}

const char *file_write(const char *path, Str contents) {
    FILE *file = fopen(path, "wb");
    if (!file) return strerror(errno);
    bool complete = fwrite(contents.data, 1, contents.size, file) == contents.size;
    return fclose(file) == 0 && complete ? NULL : strerror(errno);
}

const char *file_make_directory(const char *path) {
    Buffer prefix = {0};
    const char *failure = NULL;
    for (const char *c = path; *c && !failure; c++) {
        buffer_add_char(&prefix, *c);
        if ((c[1] != '/' && c[1] != '\0') || file_kind(prefix.data) == FILE_DIRECTORY) continue;
        if (mkdir(prefix.data, 0777) != 0) failure = strerror(errno);
    }
    buffer_free(&prefix);
    return failure;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

NameList file_list(Arena *arena, const char *directory) {
    NameList names = {0};
    DIR *stream = opendir(*directory ? directory : ".");
    if (!stream) return names;
    for (struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        LIST_ADD(arena, names, str_copy(arena, str_from(entry->d_name)));
    }
    closedir(stream);
    LIST_SORT(names, compare_names);
    return names;
}

const char *file_real_path(Arena *arena, const char *path) {
    char *real = realpath(*path ? path : ".", NULL);
    const char *copy = real ? str_copy(arena, str_from(real)) : NULL;
    free(real);
    return copy;
}

bool file_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
}

const char *path_join(Arena *arena, const char *directory, const char *name) {
    bool bare = !*directory || str_ends_with(str_from(directory), "/");
    return str_format(arena, "%s%s%s", directory, bare ? "" : "/", name);
}

const char *path_parent(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return "";
    return str_copy(arena, (Str){path, slash == path ? 1 : (size_t)(slash - path)});
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !path_has_extension(path, *extensions)) extensions++;
    return *extensions != NULL;
}

bool path_is_absolute(Str path) {
    return (path.size > 0 && is_separator(path.data[0])) || (path.size > 1 && path.data[1] == ':');
}

const char *path_normalize(Arena *arena, Str path) {
    if (path_is_absolute(path) || memchr(path.data, '\0', path.size)) return NULL;
    char *out = arena_alloc(arena, path.size + 1);
    size_t size = 0;
    for (size_t start = 0, end; start < path.size; start = end + 1) {
        for (end = start; end < path.size && !is_separator(path.data[end]);) end++;
        Str part = {path.data + start, end - start};
        if (str_is(part, "..")) {
            if (size == 0) return NULL;
            while (size > 0 && out[--size] != '/') continue;
        } else if (part.size && !str_is(part, ".")) {
            if (size) out[size++] = '/';
            memcpy(out + size, part.data, part.size);
            size += part.size;
        }
    }
    out[size] = '\0';
    return out;
}

static bool write_and_sync(int file, Str contents) {
    while (contents.size) {
        ssize_t written = write(file, contents.data, contents.size);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return false;
        contents = (Str){contents.data + written, contents.size - (size_t)written};
    }
    return fsync(file) == 0;
}

/* Returns zero, or an errno. */
static int replace_through(const char *draft, const char *path, Str contents) {
    unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return errno;
    struct stat old;
    if (stat(path, &old) == 0) fchmod(file, old.st_mode & 0777);
    errno = EIO;
    int error = write_and_sync(file, contents) ? 0 : errno;
    if (close(file) != 0 && !error) error = errno;
    if (!error && rename(draft, path) != 0) error = errno;
    if (error) unlink(draft);
    return error;
}

const char *file_replace(const char *path, Str contents) {
    Arena arena = {0};
    const char *real = file_real_path(&arena, path);
    if (real && file_kind(real) != FILE_REGULAR) {
        arena_destroy(&arena);
        return "not a regular file";
    }
    if (real) path = real;
    const char *parent = path_parent(&arena, path);
    int folder = open(*parent ? parent : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = folder < 0 ? errno : 0;
    if (!error) {
        /* Each file has one draft, so a crash leaves at most one behind, and writers take turns. */
        flock(folder, LOCK_EX);
        const char *draft = str_format(&arena, ".%s.new", path_name(path));
        error = replace_through(path_join(&arena, parent, draft), path, contents);
        /* Some file systems cannot sync a folder. */
        if (!error && fsync(folder) != 0 && errno != EINVAL) error = errno;
        close(folder);
    }
    arena_destroy(&arena);
    return error ? strerror(error) : NULL;
}

const char *file_rename(const char *path, const char *new_path) {
    return rename(path, new_path) == 0 ? NULL : strerror(errno);
}

const char *file_delete(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ? NULL : strerror(errno);
}

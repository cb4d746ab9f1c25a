#include "base/install.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/unicode.h"

static const char LIST_NAME[] = "butai-files.txt";
static const char LIST_HEADING[] =
    "# Butai build, format 1. Building again replaces these files, and no others.\n";
enum { LIST_SIZE_LIMIT = 1 << 20, FOLDER_DEPTH_LIMIT = 8 };

static void fail(Install *install, const char *verb, const char *path, const char *reason) {
    if (!install->failure)
        install->failure = str_format(&install->arena, "cannot %s `%s`: %s", verb, path, reason);
}

static const char *in_folder(Install *install, const char *name) {
    return path_join(&install->arena, install->folder, name);
}

static const char *staged(Install *install, uint32_t number) {
    return str_format(&install->arena, "%s/%u", install->staging, number);
}

static bool has_name(const NameList *names, const char *name) {
    LIST_EACH (each, *names)
        if (strcmp(*each, name) == 0) return true;
    return false;
}

/* A link to nowhere is something too. */
static bool is_taken(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

/* Through a link, a name could reach a file outside the folder. */
static bool passes_a_link(Install *install, const char *name) {
    struct stat info;
    while (*(name = path_parent(&install->arena, name))) {
        if (lstat(in_folder(install, name), &info) == 0 && !S_ISDIR(info.st_mode)) return true;
    }
    return false;
}

static void read_list(Install *install) {
    const char *path = in_folder(install, LIST_NAME);
    if (!is_taken(path)) return;
    Buffer bytes = {0};
    Buffer text = {0};
    const char *reason = file_read(path, LIST_SIZE_LIMIT, &bytes);
    if (!reason && !(unicode_decode(buffer_str(&bytes), NULL, &text) &&
                     str_starts_with(buffer_str(&text), LIST_HEADING)))
        reason = "it is not a list that this version of Butai wrote";
    if (reason) fail(install, "read", path, reason);
    for (const char *rest = reason ? "" : text.data + strlen(LIST_HEADING); *rest;
         rest += *rest == '\n') {
        Str line = {rest, strcspn(rest, "\n")};
        const char *name = path_normalize(&install->arena, line);
        if (name && *name && !passes_a_link(install, name))
            LIST_ADD(&install->arena, install->earlier, name);
        rest += line.size;
    }
    buffer_free(&bytes);
    buffer_free(&text);
}

/* Staged files are numbered from 0 or from wherever a commit was cut off. */
static void clear_staging(Install *install) {
    struct stat info;
    if (lstat(install->staging, &info) != 0 || !S_ISDIR(info.st_mode)) return;
    NameList names = file_list(&install->arena, install->staging);
    uint64_t number;
    LIST_EACH (name, names) {
        if (str_to_unsigned(str_from(*name), &number))
            unlink(path_join(&install->arena, install->staging, *name));
    }
    rmdir(install->staging);
}

void install_begin(Install *install, const char *folder) {
    *install = (Install){.folder = folder, .lock = -1, .made_folder = !is_taken(folder)};
    const char *reason = file_make_directory(folder);
    if (!reason && (install->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        reason = strerror(errno);
    if (!reason && flock(install->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        reason = "another build is writing to it";
    if (reason) {
        fail(install, "write to", folder, reason);
        return;
    }
    read_list(install);
    install->staging = in_folder(install, ".butai-partial");
    clear_staging(install);
    if (mkdir(install->staging, 0777) != 0) fail(install, "write to", folder, strerror(errno));
}

static FILE *create_staged(Install *install, const char *name, bool is_executable) {
    if (install->failure) return NULL;
    int descriptor = open(staged(install, install->added.count),
                          O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_executable ? 0777 : 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) fail(install, "write", in_folder(install, name), strerror(errno));
    LIST_ADD(&install->arena, install->added, str_copy(&install->arena, str_from(name)));
    return file;
}

FILE *install_create(Install *install, const char *name, bool is_executable) {
    const char *path = in_folder(install, name);
    if (passes_a_link(install, name))
        fail(install, "write", path, "a link or a file stands where its folder should be");
    if (is_taken(path) && (!has_name(&install->earlier, name) || file_kind(path) == FILE_DIRECTORY))
        fail(install, "replace", path,
             "no earlier build put it there; move it, or build elsewhere");
    return create_staged(install, name, is_executable);
}

void install_close(Install *install, FILE *file) {
    if (!file) return;
    bool is_synced = !ferror(file) && fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (fclose(file) != 0 || !is_synced)
        fail(install, "write", in_folder(install, LIST_LAST(install->added)), strerror(errno));
}

static void copy_file(Install *install, const char *from, const char *name) {
    Str bytes;
    const char *reason = mapping_open(from, &bytes);
    if (reason) fail(install, "read", from, reason);
    FILE *file = install_create(install, name, access(from, X_OK) == 0);
    if (file) fwrite(bytes.data, 1, bytes.size, file);
    install_close(install, file);
    mapping_close(bytes);
}

static void copy_below(Install *install, const char *from, const char *to, int depth) {
    NameList names = file_list(&install->arena, from);
    LIST_EACH (name, names) {
        const char *source = path_join(&install->arena, from, *name);
        const char *target = path_join(&install->arena, to, *name);
        if (file_kind(source) == FILE_DIRECTORY && depth < FOLDER_DEPTH_LIMIT)
            copy_below(install, source, target, depth + 1);
        else if (!install->failure)
            copy_file(install, source, target);
    }
}

void install_copy_folder(Install *install, const char *from) {
    copy_below(install, from, "", 0);
}

static void move_into_place(Install *install, uint32_t number) {
    if (install->failure) return;
    const char *path = in_folder(install, install->added.items[number]);
    const char *reason = file_make_directory(path_parent(&install->arena, path));
    if (!reason && rename(staged(install, number), path) != 0) reason = strerror(errno);
    if (reason) fail(install, "write", path, reason);
}

static void write_list(Install *install, bool with_earlier) {
    FILE *file = create_staged(install, LIST_NAME, false);
    if (!file) return;
    fputs(LIST_HEADING, file);
    for (uint32_t i = 0; i + 1 < install->added.count; i++)
        fprintf(file, "%s\n", install->added.items[i]);
    LIST_EACH (name, install->earlier)
        if (with_earlier && !has_name(&install->added, *name)) fprintf(file, "%s\n", *name);
    install_close(install, file);
    move_into_place(install, install->added.count - 1);
    install->added.count--;
}

/* The list first names both sets, so that the next build can mend a commit that was cut off. */
void install_commit(Install *install) {
    write_list(install, true);
    for (uint32_t i = 0; i < install->added.count; i++) move_into_place(install, i);
    if (install->failure) return;
    LIST_EACH (name, install->earlier)
        if (!has_name(&install->added, *name)) unlink(in_folder(install, *name));
    write_list(install, false);
    fsync(install->lock);
}

void install_end(Install *install) {
    if (install->staging) clear_staging(install);
    if (install->made_folder) rmdir(install->folder); /* Only if it is still empty. */
    if (install->lock >= 0) close(install->lock);
    arena_destroy(&install->arena);
}

const char *install_own_folder(Arena *arena) {
    const char *program = file_real_path(arena, "/proc/self/exe");
    return program ? path_parent(arena, program) : NULL;
}

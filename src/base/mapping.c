#include "base/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *mapping_open(const char *path, Str *bytes) {
    *bytes = (Str){"", 0};
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return strerror(errno);
    struct stat info;
    const char *failure = fstat(file, &info) != 0  ? strerror(errno)
                          : !S_ISREG(info.st_mode) ? "not a regular file"
                                                   : NULL;
    if (!failure && info.st_size) {
        void *start = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (start == MAP_FAILED)
            failure = strerror(errno);
        else
            *bytes = (Str){start, (size_t)info.st_size};
    }
    close(file);
    return failure;
}

void mapping_release(Str part) {
    size_t lead = (uintptr_t)part.data % (size_t)sysconf(_SC_PAGESIZE);
    if (part.size) madvise((char *)part.data - lead, part.size + lead, MADV_DONTNEED);
}

void mapping_close(Str bytes) {
    if (bytes.size) munmap((char *)bytes.data, bytes.size);
}

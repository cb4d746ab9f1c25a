#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/list.h"

extern char **environ;

enum { BACKGROUND_PRIORITY = 10, CHUNK_SIZE = 1 << 16 };

static FILE *create_scratch_file(Str contents) {
    FILE *file = tmpfile();
    if (!file) return NULL;
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    if ((!contents.size || fwrite(contents.data, contents.size, 1, file) == 1) &&
        fseek(file, 0, SEEK_SET) == 0)
        return file;
    fclose(file);
    return NULL;
}

static int spawn(Process *process, const ProcessDesc *desc, FILE *input) {
    LIST(const char *) arguments = {0};
    LIST_PUSH(arguments, "butai");
    for (const char *const *each = desc->arguments; *each; each++) LIST_PUSH(arguments, *each);
    LIST_PUSH(arguments, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(process->output), STDOUT_FILENO);
    if (desc->joins_errors)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    int error = posix_spawn(&process->id, "/proc/self/exe", &actions, NULL,
                            (char *const *)arguments.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    LIST_FREE(arguments);
    return error;
}

const char *process_start_self(Process *process, const ProcessDesc *desc) {
    FILE *input = create_scratch_file(desc->input);
    *process = (Process){.output = input ? create_scratch_file((Str){0}) : NULL};
    int error = input && process->output ? spawn(process, desc, input) : MAX(errno, 1);
    if (input) fclose(input);
    if (error) {
        process_leave(process);
        return strerror(error);
    }
    if (desc->is_background) setpriority(PRIO_PROCESS, (id_t)process->id, BACKGROUND_PRIORITY);
    return NULL;
}

bool process_poll(Process *process, Buffer *output, int *status) {
    int state = 0;
    bool has_ended = waitpid(process->id, &state, WNOHANG) != 0;
    for (ssize_t got = 1; got > 0;) {
        buffer_reserve(output, CHUNK_SIZE);
        got = pread(fileno(process->output), output->data + output->size, CHUNK_SIZE,
                    (off_t)process->read);
        buffer_truncate(output, output->size + (size_t)MAX(got, 0));
        process->read += (size_t)MAX(got, 0);
    }
    *status = WIFEXITED(state) ? WEXITSTATUS(state) : -1;
    if (has_ended) process_leave(process);
    return has_ended;
}

void process_kill(Process *process) {
    if (process->id) kill(process->id, SIGKILL);
}

void process_leave(Process *process) {
    if (process->output) fclose(process->output);
    *process = (Process){0};
}

/* Having the kernel clear new pages took a fifth of the time of each check in an editor. */
void process_keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_ARENA_MAX, 1);
#endif
}

bool input_read(Buffer *bytes, int timeout_ms) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, timeout_ms) <= 0) return true;
    buffer_reserve(bytes, CHUNK_SIZE);
    ssize_t got = read(STDIN_FILENO, bytes->data + bytes->size, CHUNK_SIZE);
    buffer_truncate(bytes, bytes->size + (size_t)MAX(got, 0));
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

int64_t monotonic_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Running this program again beside itself, and waiting for input with a time limit. Functions that
 * can fail return NULL on success, or else the reason. */
#pragma once

#include <stdio.h>

#include "base/str.h"

/* A zeroed Process is not running. Its input and output are files, so neither side ever waits. */
typedef struct {
    int id;
    FILE *output;
    size_t read;
} Process;

typedef struct {
    const char *const *arguments; /* After the program's name, up to a NULL. */
    Str input;
    bool is_background; /* It runs only when the machine has time to spare. */
    bool joins_errors;  /* What it writes to stderr is output too. */
} ProcessDesc;

const char *process_start_self(Process *process, const ProcessDesc *desc);
/* Appends the output that is new. True once it has ended, with `status` negative if it crashed;
 * the Process is then zeroed. */
bool process_poll(Process *process, Buffer *output, int *status);
/* Makes it end, if it is running, without waiting for that. Go on polling it. */
void process_kill(Process *process);
/* Lets it run on by itself. */
void process_leave(Process *process);

/* For a process that builds and frees the same large things again and again. */
void process_keep_freed_memory(void);
/* Appends what stdin has within that time; for ever if it is negative. False at its end. */
bool input_read(Buffer *bytes, int timeout_ms);
/* On a clock that never goes back. */
int64_t monotonic_ms(void);

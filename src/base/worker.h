/* A background thread that runs jobs one at a time, in order. Only the thread that made a Worker
 * may call these functions. */
#pragma once

#include "base/memory.h"

typedef struct Worker Worker;

/* It belongs to its submitter, and must stay where it is until it is done or withdrawn. */
typedef struct Job {
    void (*run)(struct Job *job);
    /* The worker's own. */
    struct Job *next;
    bool is_pending;
} Job;

/* The thread starts with the first job. If it cannot, jobs run as they are submitted. */
Worker *worker_create(void);
/* Waits for the job that is running, and drops those that have not begun. Accepts NULL. */
void worker_destroy(Worker *worker);

void worker_submit(Worker *worker, Job *job);
/* Takes a job out of the queue. False if it has begun. */
bool worker_withdraw(Worker *worker, Job *job);
/* Once this is true, whatever the job wrote can be read. */
bool worker_has_done(Worker *worker, const Job *job);
void worker_wait(Worker *worker, const Job *job);

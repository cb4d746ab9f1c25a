#include "base/worker.h"

#include <pthread.h>

struct Worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Job *queue;
    bool has_thread, is_closing;
};

static void *serve(void *argument) {
    Worker *worker = argument;
    pthread_mutex_lock(&worker->lock);
    while (!worker->is_closing) {
        Job *job = worker->queue;
        if (!job) {
            pthread_cond_wait(&worker->changed, &worker->lock);
            continue;
        }
        worker->queue = job->next;
        pthread_mutex_unlock(&worker->lock);
        job->run(job);
        pthread_mutex_lock(&worker->lock);
        job->is_pending = false;
        pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

Worker *worker_create(void) {
    Worker *worker = NEW(Worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    return worker;
}

void worker_destroy(Worker *worker) {
    if (!worker) return;
    pthread_mutex_lock(&worker->lock);
    worker->is_closing = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    if (worker->has_thread) pthread_join(worker->thread, NULL);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    memory_free(worker);
}

/* The link that points to a job or, if it is not queued, the empty one at the end. */
static Job **find_link(Worker *worker, const Job *job) {
    Job **link = &worker->queue;
    while (*link && *link != job) link = &(*link)->next;
    return link;
}

void worker_submit(Worker *worker, Job *job) {
    if (!worker->has_thread)
        worker->has_thread = pthread_create(&worker->thread, NULL, serve, worker) == 0;
    job->next = NULL;
    job->is_pending = worker->has_thread;
    if (!worker->has_thread) {
        job->run(job);
        return;
    }
    pthread_mutex_lock(&worker->lock);
    *find_link(worker, NULL) = job;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

bool worker_withdraw(Worker *worker, Job *job) {
    pthread_mutex_lock(&worker->lock);
    Job **link = find_link(worker, job);
    bool was_queued = *link != NULL;
    if (was_queued) {
        *link = job->next;
        job->is_pending = false;
    }
    pthread_mutex_unlock(&worker->lock);
    return was_queued;
}

bool worker_has_done(Worker *worker, const Job *job) {
    pthread_mutex_lock(&worker->lock);
    bool is_done = !job->is_pending;
    pthread_mutex_unlock(&worker->lock);
    return is_done;
}

void worker_wait(Worker *worker, const Job *job) {
    pthread_mutex_lock(&worker->lock);
    while (job->is_pending) pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

/* A troupe that does only a cone's jobs, and in strides: from one deed that others can notice to
 * the next. Such a deed is a request for one of those jobs, or the end of a task. */
#pragma once

#include "actor/schedule.h"
#include "check/actors/jobs.h"

typedef struct {
    MoveKind kind;
    uint32_t actor;
    /* Of a run: the deed that it does or, if nothing noticeable can follow that one, stops at. */
    uint32_t deed;
    bool after_begin; /* Whoever is asked has just begun their running task. */
} Stride;

typedef LIST(Stride) StrideList;

typedef struct {
    const Cone *cone;
    Troupe troupe, as_read;
    Map goals; /* By actor, level and deed: a range of `goal_deeds`. */
    IndexList goal_deeds;
    int64_t work_left;
} Strider;

void strider_init(Strider *strider, Repertoire *repertoire, const Cone *cone);
void strider_destroy(Strider *strider);

/* States are equal just if their words are. */
void strider_start(Strider *strider);
void strider_read(Strider *strider, Str state);
/* To the state that was read last. */
void strider_return(Strider *strider);
void strider_write(Strider *strider, IndexList *words);

/* Adds the ways in which the order can be given or, if that is NULL, what the actors can do next.
 */
void strider_list(Strider *strider, const Order *order, bool is_exploring, StrideList *strides);
/* `log` may be NULL. It gets the stride, and the begins and ends that go with it. */
void strider_take(Strider *strider, Stride stride, const Order *order, StrideList *log);

/* Whether some actors wait for one another in a circle, which nothing can undo. */
bool strider_has_circle(Strider *strider, uint32_t *waiting);

static inline Job errand_job(const Troupe *troupe, uint32_t actor, const Errand *errand) {
    return (Job){actor, errand->level, errand_deed(troupe, errand)->task};
}

static inline bool deed_is_noticed(const Cone *cone, Job doing, const Deed *deed) {
    return deed_is_request(deed) ? cone_holds(cone, deed_job(deed, doing.actor))
                                 : deed->kind == DEED_END && doing.level != IDLE_LEVEL;
}

/* From each of the job's deeds, how many unnoticed ones lead to one of the goals. Both are counted
 * from the task's first. Free it. */
uint32_t *unnoticed_distances(const Cone *cone, Repertoire *repertoire, Job job,
                              const IndexList *goals);

/* Everything that can be asked of anyone, whatever the timing. Most jobs plainly finish. A *cone*
 * is one knot of those that might not, with all the jobs that can bear on it; the rest only take
 * time, so a search leaves them out. */
#pragma once

#include "actor/repertoire.h"

typedef LIST(Order) OrderList;

typedef struct {
    uint32_t actor;
    uint32_t urgency; /* The level of their most urgent job in the cone. */
} ConeActor;

typedef struct {
    Map jobs; /* By job_key. */
    LIST(ConeActor) actors;
    Span span; /* Of a task in the knot. */
} Cone;

typedef LIST(Cone) ConeList;

static inline uint64_t job_key(Job job) {
    return map_pair(job.actor << 4 | job.level, job.task);
}

static inline uint64_t order_key(Order order) {
    return hash_mix(hash_mix(0, order.tag), job_key(order.job));
}

static inline bool cone_holds(const Cone *cone, Job job) {
    return map_get(&cone->jobs, job_key(job));
}

/* `orders` are all that the story can give, and every task must have been unfolded. No cones means
 * no deadlock. False if there are too many jobs to tell. Free the list either way. */
bool cones_find(Repertoire *repertoire, const OrderList *orders, ConeList *cones);
void cones_free(ConeList *cones);

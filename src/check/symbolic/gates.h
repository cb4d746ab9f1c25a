/* Gains that are given only once a counter has reached a level. A player who is after one counter
 * must mind the others for their sake. */
#pragma once

#include "check/symbolic/demands.h"

typedef struct {
    uint32_t counter;
    int64_t level;
} Gate;

typedef struct {
    IndexList nodes; /* Of the gains, in order. */
    LIST(Gate) gates;
} Gates;

Gates gates_before(const Model *model, uint32_t goal);
void gates_free(Gates *gates);
/* What a point of the counter is worth at the node, for the coming gates that it helps to open:
 * `care` for the next, and ever less for those beyond. */
int64_t gates_worth(const Gates *gates, uint32_t node, uint32_t counter, int64_t level,
                    int64_t care);

/* From a cone's strides to a schedule for the whole troupe, in which the other jobs happen too. */
#pragma once

#include "check/actors/strides.h"

/* The troupe must have just started, and is left where the schedule leads. False if one of the
 * other jobs does not finish, which is then a fault of another cone. */
bool rehearse(Troupe *troupe, const Cone *cone, const OrderList *orders, const StrideList *strides,
              Schedule *schedule);

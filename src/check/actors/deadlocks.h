/* E8201. docs/architecture.md tells how. */
#pragma once

#include "check/actors/jobs.h"
#include "check/reports.h"

/* `orders` are all that the story can give, each once. */
void prove_no_deadlock(Findings *findings, Repertoire *repertoire, const OrderList *orders);

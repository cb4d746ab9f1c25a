/* Turns `may_vary` on for a check, and afterwards reports the waivers that were not needed. */
#pragma once

#include "check/reports.h"

void waivers_begin(const CheckDesc *desc);
/* W5016. Every other warning must have been reported by now. */
void waivers_finish(const Findings *findings);

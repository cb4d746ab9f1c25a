/* Comparing numbers. Unlike cmocka's own assertion, these keep doubles and fail on NaN. */
#pragma once

#include <math.h>

#include "unit.h"

#define assert_within(got, wanted, tolerance)                                                      \
    check_within(got, wanted, tolerance, __FILE__, __LINE__)
#define assert_near(got, wanted) assert_within(got, wanted, 1e-3)

static inline void check_within(double got, double wanted, double tolerance, const char *file,
                                int line) {
    if (got == wanted || fabs(got - wanted) <= tolerance) return;
    print_error("%.9g is not %.9g\n", got, wanted);
    _fail(file, line);
}

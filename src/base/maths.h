/* Elementary functions that give the same bits on every machine, as the C library's do not. They
 * use only operations whose results IEEE 754 fixes, and are good to a few units in the last place.
 */
#pragma once

double maths_sin(double radians);
double maths_cos(double radians);
double maths_atan2(double y, double x);
double maths_exp(double x);
/* NaN unless x is positive. */
double maths_log(double x);

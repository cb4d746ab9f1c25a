#include "base/maths.h"

#include <math.h>

#define PI 3.14159265358979323846
/* Constants in parts whose small multiples are exact, after Cody and Waite. */
#define HALF_PI_HIGH 0x1.921fb544p0
#define HALF_PI_LOW 0x1.0b4611a626331p-34
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

/* sin(radians + quarters * pi / 2), by Taylor's series around the nearest quarter turn. */
static double sine_turned(double radians, int quarters) {
    if (fabs(radians) > 0x1p30) radians = fmod(radians, 2 * PI);
    double turns = round(radians * (2 / PI));
    double x = radians - turns * HALF_PI_HIGH - turns * HALF_PI_LOW;
    unsigned quadrant = (unsigned)((int)turns + quarters);
    double sum = 1;
    for (int n = quadrant % 2 ? 18 : 19; n > 1; n -= 2) sum = 1 - sum * (x * x) / (n * (n - 1));
    return (quadrant & 2 ? -sum : sum) * (quadrant % 2 ? 1 : x);
}

double maths_sin(double radians) {
    return sine_turned(radians, 0);
}

double maths_cos(double radians) {
    return sine_turned(radians, 1);
}

/* x + square * x / 3 + square^2 * x / 5 + ..., for a square within 0.04 of zero. */
static double odd_series(double x, double square) {
    double sum = 0;
    for (int n = 25; n > 0; n -= 2) sum = 1.0 / n + sum * square;
    return x * sum;
}

double maths_atan2(double y, double x) {
    double larger = fmax(fabs(x), fabs(y));
    double slope = larger > 0 ? fmin(fabs(x), fabs(y)) / larger : 0;
    for (int halvings = 0; halvings < 2; halvings++) slope /= 1 + sqrt(1 + slope * slope);
    double angle = 4 * odd_series(slope, -slope * slope);
    if (fabs(y) > fabs(x)) angle = PI / 2 - angle;
    if (x < 0) angle = PI - angle;
    return y < 0 ? -angle : angle;
}

double maths_exp(double x) {
    x = fmin(fmax(x, -800), 800);
    double doublings = round(x / (LN2_HIGH + LN2_LOW));
    double rest = x - doublings * LN2_HIGH - doublings * LN2_LOW;
    double sum = 1;
    for (int n = 16; n > 0; n--) sum = 1 + sum * rest / n;
    return ldexp(sum, (int)doublings);
}

double maths_log(double x) {
    if (!(x > 0)) return NAN;
    int doublings;
    frexp(x * sqrt(0.5), &doublings);
    double near_one = ldexp(x, -doublings);
    double ratio = (near_one - 1) / (near_one + 1);
    return doublings * LN2_HIGH + (doublings * LN2_LOW + 2 * odd_series(ratio, ratio * ratio));
}

#include "text/shaping.h"
void estimator_destroy(struct Estimator *estimator) { (void)estimator; }

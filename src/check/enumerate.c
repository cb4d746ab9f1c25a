#include "check/check.h"
void check_by_enumeration(const CheckDesc *desc) {
    (void)desc;
}

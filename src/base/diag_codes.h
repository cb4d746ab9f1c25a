/* Every diagnostic code: one for each heading in docs/diagnostics. Its letter is the severity. */
#pragma once

#include "base/diag_code_list.h"

#define DIAG_CODE_ENUMERATOR(code) code,
typedef enum { DIAG_NONE, DIAG_CODES(DIAG_CODE_ENUMERATOR) DIAG_CODE_COUNT } DiagCode;
#undef DIAG_CODE_ENUMERATOR

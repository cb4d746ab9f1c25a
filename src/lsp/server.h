/* A language server for Kagari and screenplays. */
#pragma once

#include "base/str.h"

/* Such as input_read. */
typedef bool InputReader(Buffer *bytes, int timeout_ms);

/* Serves one editor, and answers on stdout. Returns the exit status. */
int lsp_serve(const char *version, InputReader *read);

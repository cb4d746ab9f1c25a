/* A language server for Kagari and screenplays. */
#pragma once

/* Serves one editor over stdin and stdout. Returns the exit status. */
int lsp_serve(const char *version);

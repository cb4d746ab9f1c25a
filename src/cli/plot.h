/* A chart of a signal function's input and output over time. */
#pragma once

#include "cli/command.h"

typedef LIST(double) Samples;

/* Writes SVG, or reports why it cannot. There are as many outputs as inputs, and at least one. */
ExitStatus plot_write(const char *path, double dt, Samples inputs, Samples outputs);

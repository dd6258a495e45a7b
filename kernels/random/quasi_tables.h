/* The tables of McGenerator's quasi-random sequences, on the host: two in one array, the second from `second`. */
#pragma once

#include "kernels/random/generator.h"

GByteArray *mc_sobol_tables (const McGeneratorOptions *options, gsize *second);
GByteArray *mc_halton_tables (const McGeneratorOptions *options, gsize *second);

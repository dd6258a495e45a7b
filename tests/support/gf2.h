/* The census's classes straight from their definitions, by plain elimination on 64-bit rows. */
#pragma once

#include "kernels/census/census.h"

/* The set has bit p for point p. */
McClass plain_class (uint64_t set, int dims);

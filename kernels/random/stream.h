/* Names a sequence of random draws. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Keeps equal seeds on different kinds of element unrelated. The values decide what a seed gives: never renumber. */
typedef enum {
  MC_DRAW_VALUES = 0,
  MC_DRAW_UNITARY = 1,
  MC_DRAW_MODES = 2,
  MC_DRAW_SHOT = 3,
  MC_DRAW_MESH = 4,
  MC_DRAW_COUPLING = 5,
  MC_DRAW_START = 6,
  MC_DRAW_SWEEP = 7,
  MC_DRAW_EXCHANGE = 8,
  MC_DRAW_CLUSTER = 9,
  MC_DRAW_STATE = 10,
  MC_DRAW_SCRAMBLE = 11,
  MC_DRAW_BITS = 12,
  MC_DRAW_MEASUREMENT = 13
} McPurpose;

typedef struct {
  uint64_t seed;
  McPurpose purpose;
  uint32_t problem;
} McStream;

/* Samples [first, first + count) of a stream. */
typedef struct {
  McStream stream;
  uint64_t first;
  size_t count;
} McSamples;

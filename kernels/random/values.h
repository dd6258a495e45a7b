/* From random words to values. These are plain loops and scalars, which the C compiler turns into vectors. */
#pragma once

#include "kernels/random/generator.h"
#include "kernels/random/philox.h"

#include <string.h>

/* Switches on a type in order to expand `statement (type)` with it as a constant. */
#define MC_SWITCH_VALUE_TYPE(type, statement)                                                                          \
  switch (type) {                                                                                                      \
    MC_CASE (MC_UINT32, statement)                                                                                     \
    MC_CASE (MC_FLOAT32, statement)                                                                                    \
  default:                                                                                                             \
    statement (MC_FLOAT64);                                                                                            \
  }

/* Digits are dropped, never rounded, so no value is 1. */
MC_INLINE float
mc_word_as_float (uint32_t word, bool is_centred)
{
  const uint32_t bits = word >> 9 | 0x3F800000;
  float from_one = 0;

  memcpy (&from_one, &bits, sizeof bits);
  return from_one - (is_centred ? 1 - 0x1p-24F : 1);
}

MC_INLINE double
mc_fraction_as_double (uint64_t fraction, double one)
{
  const uint64_t bits = fraction | 0x3FF0000000000000;
  double from_one = 0;

  memcpy (&from_one, &bits, sizeof bits);
  return from_one - one;
}

MC_INLINE double
mc_word_as_double (uint32_t word, bool is_centred)
{
  return mc_fraction_as_double ((uint64_t) word << 20, is_centred ? 1 - 0x1p-33 : 1);
}

MC_INLINE void
mc_store_word (McType type, void *values, size_t index, uint32_t word, bool is_centred)
{
  if (type == MC_UINT32)
    ((uint32_t *) values)[index] = word;
  else if (type == MC_FLOAT32)
    ((float *) values)[index] = mc_word_as_float (word, is_centred);
  else
    ((double *) values)[index] = mc_word_as_double (word, is_centred);
}

/* A stored value as a number from 0 to 1. */
MC_INLINE double
mc_unit_at (McType type, const void *values, size_t index, bool is_centred)
{
  if (type == MC_UINT32)
    return mc_word_as_double (((const uint32_t *) values)[index], is_centred);
  return type == MC_FLOAT32 ? ((const float *) values)[index] : ((const double *) values)[index];
}

/* What a word would be read back as, once stored. */
MC_INLINE double
mc_word_as_unit (McType type, uint32_t word, bool is_centred)
{
  return type == MC_FLOAT32 ? mc_word_as_float (word, is_centred) : mc_word_as_double (word, is_centred);
}

MC_INLINE int
mc_value_bytes (McType type)
{
  return type == MC_FLOAT64 ? 8 : 4;
}

/* 16 bytes of values for each lane. A double takes two words. */
MC_INLINE void
mc_store_drawn (McType type, McPhilox drawn, void *values)
{
  uint64_t pairs[2 * MC_LANES];
  uint32_t words[4 * MC_LANES];

  mc_interleave_words (drawn, pairs);
  memcpy (words, pairs, sizeof words);
  MC_UNROLL_ON_GPU
  for (int i = 0; type == MC_FLOAT64 && i < 2 * MC_LANES; i++)
    ((double *) values)[i] = mc_fraction_as_double (pairs[i] >> 12, 1 - 0x1p-53);
  MC_UNROLL_ON_GPU
  for (int i = 0; type != MC_FLOAT64 && i < 4 * MC_LANES; i++)
    mc_store_word (type, values, i, words[i], true);
}

#define MC_PHILOX_VECTORS (MC_LANES == 8 ? 4 : MC_LANES > 1 ? 2 : 1)
#define MC_PHILOX_BYTES (16 * MC_LANES * MC_PHILOX_VECTORS)

typedef union __attribute__ ((aligned (16))) {
  uint32_t words[MC_PHILOX_BYTES / 4];
  float floats[MC_PHILOX_BYTES / 4];
  double doubles[MC_PHILOX_BYTES / 8];
} McChunkOfValues;

/* MC_PHILOX_BYTES of values, from the blocks `first` onwards. */
MC_INLINE void
mc_philox_values (McType type, uint64_t seed, uint64_t first, void *values)
{
  const McStream stream = { seed, MC_DRAW_VALUES, 0 };
  McPhilox drawn[MC_PHILOX_VECTORS];

  MC_UNROLL
  for (int i = 0; i < MC_PHILOX_VECTORS; i++)
    drawn[i] = mc_counter_of (stream, first + (uint64_t) i * MC_LANES, 0);
  mc_philox_several (drawn, MC_PHILOX_VECTORS, seed);
  MC_UNROLL
  for (int i = 0; i < MC_PHILOX_VECTORS; i++)
    mc_store_drawn (type, drawn[i], (char *) values + i * 16 * MC_LANES);
}

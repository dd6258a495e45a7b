/* Points of the Sobol and Halton sequences. */
#pragma once

#include "kernels/random/values.h"

MC_INLINE uint32_t
mc_reverse_bits (uint32_t word)
{
#ifdef __CUDACC__
  return __brev (word);
#else
  word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
  word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
  word = (word & 0x0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F);
  return __builtin_bswap32 (word);
#endif
}

/* What byte `byte` of a point's number adds to its word, for each dimension. */
MC_INLINE const uint32_t *
mc_sobol_row (const McGenerator *generator, int byte, uint64_t point)
{
  return generator->sobol + (byte * 256 + ((uint32_t) (point >> 8 * byte) & 255)) * generator->options.dims;
}

/* The share of bytes `first_byte` onwards. */
MC_INLINE uint32_t
mc_sobol_share (const McGenerator *generator, int first_byte, uint64_t point, size_t dim)
{
  uint32_t word = 0;

  MC_UNROLL
  for (int byte = first_byte; byte < MC_SOBOL_BYTES; byte++)
    word ^= mc_sobol_row (generator, byte, point)[dim];
  return word;
}

typedef struct {
  uint32_t term, factor;
} McSobolKey;

/* `place` is the value's among those of 32 points. */
MC_INLINE McSobolKey
mc_sobol_key (const McGenerator *generator, size_t place)
{
  const McSobolKey key = { generator->keys[place],
                           generator->keys[place + MC_MAX_SCRAMBLES * generator->options.dims] | 1 };
  return key;
}

/* Owen's nested scrambling by a hash, after Laine and Karras, with Vegdahl's constants. The tables hold words
 * backwards, and arithmetic lets each bit depend only on those below it. */
MC_INLINE uint32_t
mc_sobol_scramble (uint32_t reversed, McSobolKey key)
{
  reversed ^= reversed * 0x3D20ADEA;
  reversed = (reversed + key.term) * key.factor;
  reversed ^= reversed * 0x05526C56;
  reversed ^= reversed * 0x53A22864;
  return mc_reverse_bits (reversed);
}

#define MC_HALTON_RUN (MC_LANES > 1 ? MC_MAX_SCRAMBLES : 1)

/* Of a whole number below 2^50. Adding and subtracting the constant rounds to the nearest. */
MC_INLINE double
mc_quotient (double number, McRadix radix)
{
  return ((number - (radix.base - 1) / 2) * radix.reciprocal + 0x1.8p52) - 0x1.8p52;
}

/* One coordinate of a run of points. The reversed digits make a whole number, so only the last division rounds. */
MC_INLINE void
mc_halton_run (const McGenerator *generator, uint64_t first, uint32_t dim, double values[MC_HALTON_RUN])
{
  const McRadix radix = generator->radices[dim];
  const uint32_t turn = first % MC_MAX_SCRAMBLES;
  double rest[MC_HALTON_RUN];
  double reversed[MC_HALTON_RUN] = {};
  double scale = 1;

  for (int i = 0; i < MC_HALTON_RUN; i++)
    rest[i] = (double) (int64_t) ((first + i) >> generator->scramble_bits);
  const double last = rest[MC_HALTON_RUN - 1];
  uint32_t digit = 0;
  for (; digit < radix.digits && scale <= last; digit++) {
    double digits[MC_HALTON_RUN];
    for (int i = 0; i < MC_HALTON_RUN; i++) {
      const double quotient = mc_quotient (rest[i], radix);
      digits[i] = rest[i] - quotient * radix.base;
      rest[i] = quotient;
    }
    for (int i = 0; generator->is_centred && i < MC_HALTON_RUN; i++) {
      const McPermutations *permutations = generator->permutations + radix.first + digit;
      const double image = (permutations->factor + turn)[i] * digits[i] + (permutations->shift + turn)[i];
      digits[i] = image - mc_quotient (image, radix) * radix.base;
    }
    for (int i = 0; i < MC_HALTON_RUN; i++)
      reversed[i] = reversed[i] * radix.base + digits[i];
    scale *= radix.base;
  }
  if (generator->is_centred && digit < radix.digits) {
    const McPermutations *zeros = generator->permutations + radix.first + digit;
    for (int i = 0; i < MC_HALTON_RUN; i++)
      reversed[i] = reversed[i] * zeros->span + (zeros->tail + turn)[i];
    scale *= zeros->span;
  }
  for (int i = 0; i < MC_HALTON_RUN; i++)
    values[i] = (reversed[i] + (generator->is_centred ? 0.5 : 0)) / scale;
}

MC_INLINE uint32_t
mc_halton_word (double value)
{
  return (uint32_t) (value * 0x1p32);
}

MC_INLINE void
mc_store_halton (McType type, void *values, size_t index, double value, bool is_centred)
{
  if (type == MC_FLOAT64)
    ((double *) values)[index] = value;
  else
    mc_store_word (type, values, index, mc_halton_word (value), is_centred);
}

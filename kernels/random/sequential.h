/* The generators that step from one word to the next. `kind` is a constant wherever speed matters. */
#pragma once

#include "kernels/random/values.h"

#define MC_LCG_FACTOR 1664525U
#define MC_LCG_TERM 1013904223U
#define MC_TAUS_COMPONENTS 3

#define MC_SWITCH_SEQUENTIAL(kind, statement)                                                                          \
  switch (kind) {                                                                                                      \
    MC_CASE (MC_LCG, statement)                                                                                        \
    MC_CASE (MC_LFG, statement)                                                                                        \
    MC_CASE (MC_TAUS, statement)                                                                                       \
  default:                                                                                                             \
    statement (MC_HYBRID);                                                                                             \
  }

typedef struct {
  uint32_t taus[MC_TAUS_COMPONENTS], lcg;
  /* Of the lagged generator. */
  uint32_t substream, left, oldest;
  uint32_t *ring;  /* the caller's, of as many words as the lag */
  uint32_t stride; /* between them */
} McCursor;

/* L'Ecuyer's three components (Math. Comp. 65, 203), of periods 2^31 − 1, 2^29 − 1 and 2^28 − 1. */
MC_INLINE uint32_t
mc_taus_step (int component, uint32_t z)
{
  if (component == 0)
    return (z & ~1U) << 12 ^ (z << 13 ^ z) >> 19;
  return component == 1 ? (z & ~7U) << 4 ^ (z << 2 ^ z) >> 25 : (z & ~15U) << 17 ^ (z << 3 ^ z) >> 11;
}

MC_INLINE int
mc_taus_components (McGeneratorKind kind)
{
  return kind == MC_HYBRID ? MC_TAUS_COMPONENTS : kind == MC_TAUS ? 2 : 0;
}

/* Steps are linear in the bits, so a jump is a table of what each hexadecimal digit becomes. */
#define MC_JUMP_WORDS (8 * 16)

MC_INLINE uint32_t
mc_apply_jump (const uint32_t *images, uint32_t word)
{
  uint32_t image = 0;

  MC_UNROLL_ON_GPU
  for (uint32_t digit = 0; digit < 8; digit++)
    image ^= images[16 * digit + (word >> 4 * digit & 15)];
  return image;
}

/* Each substream begins from its own congruential state. The mixing can be undone, so no two of them meet. */
MC_INLINE void
mc_begin_substream (McCursor *cursor, const McGeneratorOptions *options, uint32_t substream)
{
  uint32_t mixed = substream;

  for (int round = 0; round < 3; round++) {
    mixed *= (0x9E3779B9 ^ (uint32_t) (options->seed * 0x9E3779B97F4A7C15 >> 32)) | 1;
    mixed ^= mixed >> 16;
  }
  cursor->lcg = options->state[3] + mixed;
  for (uint32_t i = 0; i < options->lag; i++)
    cursor->ring[i * cursor->stride] = cursor->lcg = MC_LCG_FACTOR * cursor->lcg + MC_LCG_TERM;
  cursor->substream = substream;
  cursor->left = MC_SUBSTREAM;
  cursor->oldest = 0;
}

/* Within a substream. */
MC_INLINE uint32_t
mc_step (McGeneratorKind kind, McCursor *cursor, const McGeneratorOptions *options)
{
  uint32_t word = 0;

  if (kind != MC_TAUS)
    word = cursor->lcg = MC_LCG_FACTOR * cursor->lcg + MC_LCG_TERM;
  if (kind == MC_LFG) {
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the lag is at least 2 */
    word = cursor->lcg = cursor->ring[cursor->oldest * cursor->stride] += word;
    cursor->oldest = cursor->oldest + 1 < options->lag ? cursor->oldest + 1 : 0;
    cursor->left--;
  }
  MC_UNROLL_ON_GPU
  for (int component = 0; component < MC_TAUS_COMPONENTS; component++)
    if (component < mc_taus_components (kind))
      word ^= cursor->taus[component] = mc_taus_step (component, cursor->taus[component]);
  return word;
}

MC_INLINE uint32_t
mc_next_word (McGeneratorKind kind, McCursor *cursor, const McGeneratorOptions *options)
{
  if (kind == MC_LFG && cursor->left == 0)
    mc_begin_substream (cursor, options, cursor->substream + 1);
  return mc_step (kind, cursor, options);
}

/* The next word is then number `position`. */
MC_INLINE McCursor
mc_seek (McGeneratorKind kind, const McGenerator *generator, uint64_t position, uint32_t *ring, uint32_t stride)
{
  const McGeneratorOptions *options = &generator->options;
  McCursor cursor = {
    { options->state[0], options->state[1], options->state[2] }, options->state[3], 0, 0, 0, ring, stride
  };
  uint32_t factor = MC_LCG_FACTOR;
  uint32_t term = MC_LCG_TERM;

  if (kind == MC_LFG) {
    mc_begin_substream (&cursor, options, (uint32_t) (position / MC_SUBSTREAM));
    for (uint32_t skipped = 0; skipped < position % MC_SUBSTREAM; skipped++)
      mc_step (kind, &cursor, options);
    return cursor;
  }
  for (const uint32_t *jumps = generator->jumps; position != 0;
       position /= 2, jumps += MC_TAUS_COMPONENTS * MC_JUMP_WORDS) {
    if (position % 2 != 0) {
      cursor.lcg = factor * cursor.lcg + term;
      MC_UNROLL_ON_GPU
      for (int component = 0; component < MC_TAUS_COMPONENTS; component++)
        if (component < mc_taus_components (kind))
          cursor.taus[component] = mc_apply_jump (jumps + component * MC_JUMP_WORDS, cursor.taus[component]);
    }
    term *= factor + 1;
    factor *= factor;
  }
  return cursor;
}

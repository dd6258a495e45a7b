#include "kernels/random/quasi_tables.h"
#include "kernels/random/quasi.h"

static const guint16 joe_kuo[] = {
#include "kernels/random/joe-kuo.inc"
};

/* Two words for one digit or dimension of the scramble that a point belongs to. */
static McPhilox
draw_scramble (const McGeneratorOptions *options, guint32 point, guint32 dim, guint32 digit)
{
  return mc_draw ((McStream){ options->seed, MC_DRAW_SCRAMBLE, dim }, point % options->scrambles, digit);
}

/* Bratley and Fox's recurrence. Gives the next line of the table; NULL is the first dimension. */
static const guint16 *
find_directions (const guint16 *line, guint32 directions[32])
{
  const int degree = line != NULL ? (int) g_bit_storage (line[0]) - 1 : 32;

  for (int k = 0; k < degree; k++)
    directions[k] = (line != NULL ? line[1 + k] : 1U) << (31 - k);
  for (int k = degree; k < 32; k++) {
    directions[k] = directions[k - degree] >> degree;
    for (int back = 1; back <= degree; back++)
      directions[k] ^= line[0] >> (degree - back) & 1 ? directions[k - back] : 0;
  }
  return line != NULL ? line + 1 + degree : joe_kuo;
}

/* Points come in Gray-code order, which is linear in the bits of their numbers. */
static guint32
sobol_word (const guint32 directions[32], guint64 point)
{
  guint32 word = 0;

  for (guint32 gray = (guint32) (point ^ point >> 1); gray != 0; gray &= gray - 1)
    word ^= directions[mc_lowest_bit (gray)];
  return word;
}

GByteArray *
mc_sobol_tables (const McGeneratorOptions *options, gsize *second)
{
  const gsize dims = options->dims;
  const gsize entries = (gsize) MC_SOBOL_BYTES * 256;
  GByteArray *bytes =
      g_byte_array_set_size (g_byte_array_new (), (entries + 2 * (gsize) MC_MAX_SCRAMBLES) * dims * sizeof (guint32));
  guint32 *words = (guint32 *) bytes->data;
  const guint16 *line = NULL;

  *second = entries * dims * sizeof (guint32);
  for (gsize dim = 0; dim < dims; dim++) {
    guint32 directions[32];

    line = find_directions (line, directions);
    for (guint64 entry = 0; entry < entries; entry++) {
      const guint32 word =
          sobol_word (directions, (guint32) ((entry % 256 << entry / 256 * 8) / MAX (1, options->scrambles)));
      words[entry * dims + dim] = options->scrambles > 0 ? mc_reverse_bits (word) : word;
    }
    for (guint32 key = 0; key < 2 * MC_MAX_SCRAMBLES; key++)
      words[(entries + key) * dims + dim] =
          options->scrambles > 0 ? mc_word_of (draw_scramble (options, key, dim, 0).word[key / MC_MAX_SCRAMBLES], 0)
                                 : 0;
  }
  return bytes;
}

static guint32
common_divisor (guint32 a, guint32 b)
{
  return b == 0 ? a : common_divisor (b, a % b);
}

static guint32
next_prime (guint32 after)
{
  for (guint32 candidate = after + 1;; candidate++) {
    guint32 divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor != 0)
      divisor++;
    if (divisor * divisor > candidate)
      return candidate;
  }
}

static McPermutations
draw_permutations (const McGeneratorOptions *options, guint32 base, guint32 dim, guint32 digit)
{
  McPermutations permutations = {};

  for (guint32 point = 0; point < 2 * MC_MAX_SCRAMBLES; point++) {
    const McPhilox drawn = draw_scramble (options, point, dim, digit);
    guint32 factor = 1 + mc_word_of (drawn.word[0], 0) % (base - 1);

    while (common_divisor (factor, base) > 1)
      factor++;
    permutations.factor[point] = factor;
    permutations.shift[point] =
        floor (base * mc_uniform (mc_word_of (drawn.word[1], 0), mc_word_of (drawn.word[2], 0)));
  }
  return permutations;
}

static void
add_up_tails (McPermutations *digits, McRadix radix)
{
  double weight = 1;

  for (guint32 left = radix.digits; left > 0; left--) {
    for (guint32 point = 0; point < 2 * MC_MAX_SCRAMBLES; point++)
      digits[left - 1].tail[point] =
          digits[left - 1].shift[point] * weight + (left < radix.digits ? digits[left].tail[point] : 0);
    digits[left - 1].span = weight *= radix.base;
  }
}

GByteArray *
mc_halton_tables (const McGeneratorOptions *options, gsize *second)
{
  GByteArray *bytes = g_byte_array_new ();
  guint32 base = options->base;

  *second = options->dims * sizeof (McRadix);
  g_byte_array_set_size (bytes, *second);
  for (guint32 dim = 0; dim < options->dims; dim++, base = next_prime (base)) {
    McRadix radix = { base, 1. / base, 0, (bytes->len - *second) / sizeof (McPermutations) };

    for (; pow (base, radix.digits + 1) <= 0x1p52; radix.digits++) {
      if (options->scrambles > 0) {
        const McPermutations permutations = draw_permutations (options, base, dim, radix.digits);
        g_byte_array_append (bytes, (const guint8 *) &permutations, sizeof permutations);
      }
    }
    if (options->scrambles > 0)
      add_up_tails ((McPermutations *) (bytes->data + *second) + radix.first, radix);
    ((McRadix *) bytes->data)[dim] = radix;
  }
  return bytes;
}

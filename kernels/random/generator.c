#include "kernels/random/quasi_tables.h"
#include "kernels/random/sequential.h"

/* Far beyond any run, and it keeps every count of words within 63 bits. */
#define MOST_VALUES (G_GUINT64_CONSTANT (1) << 61)
#define HALTON_POINTS (G_GUINT64_CONSTANT (1) << 39)

const char *const mc_generator_names[] = { "philox", "lcg", "lfg", "taus", "hybrid", "halton", "sobol", NULL };
const uint32_t mc_least_state[4] = { 2, 8, 16, 0 };

void
mc_generator_seed (McGeneratorOptions *options)
{
  const McPhilox drawn = mc_draw ((McStream){ options->seed, MC_DRAW_STATE, 0 }, 0, 0);

  for (int i = 0; i < 4; i++)
    options->state[i] = MAX (mc_word_of (drawn.word[i], 0), mc_least_state[i]);
  options->state[3] *= options->seed != 0;
}

guint64
mc_generator_length (const McGeneratorOptions *options)
{
  const guint64 words = G_GUINT64_CONSTANT (1) << 32;

  switch (options->kind) {
  case MC_LCG:
    return words / options->dims;
  case MC_LFG:
    return words * MC_SUBSTREAM / options->dims;
  case MC_TAUS:
    return (words / 2 - 1) * (words / 8 - 1) / options->dims;
  case MC_HALTON:
    return HALTON_POINTS * MAX (1, options->scrambles);
  case MC_SOBOL:
    return words * MAX (1, options->scrambles);
  default:
    return MOST_VALUES / options->dims;
  }
}

static GByteArray *
make_jumps (void)
{
  uint32_t jumps[64][MC_TAUS_COMPONENTS][MC_JUMP_WORDS];

  for (int component = 0; component < MC_TAUS_COMPONENTS; component++) {
    for (uint32_t entry = 0; entry < MC_JUMP_WORDS; entry++)
      jumps[0][component][entry] = mc_taus_step (component, entry % 16 << entry / 16 * 4);
    for (int power = 1; power < 64; power++)
      for (int entry = 0; entry < MC_JUMP_WORDS; entry++)
        jumps[power][component][entry] =
            mc_apply_jump (jumps[power - 1][component], jumps[power - 1][component][entry]);
  }
  return g_byte_array_append (g_byte_array_new (), (const guint8 *) jumps, sizeof jumps);
}

gboolean
mc_generator_init (McGenerator *generator, McScratch *tables, const McDevice *device, const McGeneratorOptions *options,
                   GError **error)
{
  gsize second = 0;
  g_autoptr (GByteArray) bytes = options->kind == MC_SOBOL    ? mc_sobol_tables (options, &second)
                                 : options->kind == MC_HALTON ? mc_halton_tables (options, &second)
                                                              : make_jumps ();
  const char *data = mc_device_alloc_copy (device, bytes->data, bytes->len, error);

  *tables = (McScratch){ device, (gpointer) data };
  if (data == NULL)
    return FALSE;
  *generator = (McGenerator){ .options = *options,
                              .is_centred = mc_is_centred (options),
                              .scramble_bits = g_bit_storage (MAX (1, options->scrambles)) - 1,
                              .jumps = (const uint32_t *) data,
                              .sobol = (const uint32_t *) data,
                              .keys = (const uint32_t *) (data + second),
                              .radices = (const McRadix *) data,
                              .permutations = (const McPermutations *) (data + second) };
  return TRUE;
}

double
mc_generator_cost (const McGeneratorOptions *options)
{
  const double uniform = options->kind == MC_HALTON                                ? 80
                         : options->kind == MC_PHILOX || options->kind == MC_SOBOL ? 12
                                                                                   : 30;
  return options->dims * (uniform + (options->is_normal ? 80 : 0));
}

gboolean
mc_generate (const McDevice *device, const McGenerator *generator, guint64 first, gsize points, void *values,
             GError **error)
{
  const McFillBackend *backend = MC_BACKEND (mc_fill, device);
  McFillJob job = { *generator, first * generator->options.dims, points * generator->options.dims, values };

  /* A float has too few digits to reach the tails. */
  if (generator->options.is_normal && generator->options.type == MC_FLOAT32)
    job.generator.options.type = MC_UINT32;
  return backend->fill (device, &job, error)
         && (!generator->options.is_normal || backend->make_normal (device, &job, error));
}

/* Streams of random and quasi-random points. Any point can be made without those before it. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/core/type.h"

#include <stdint.h>

G_BEGIN_DECLS

typedef enum { MC_PHILOX, MC_LCG, MC_LFG, MC_TAUS, MC_HYBRID, MC_HALTON, MC_SOBOL } McGeneratorKind;

/* Ends in NULL. */
extern const char *const mc_generator_names[];

#define MC_MAX_DIMS 32767
#define MC_MAX_QUASI_DIMS 1111
#define MC_MAX_LAG 127
#define MC_MAX_BASE 10000
/* Point i is point i / scrambles of scramble i % scrambles. */
#define MC_MAX_SCRAMBLES 32
/* The values in each of the lagged generator's substreams. */
#define MC_SUBSTREAM 512
#define MC_SOBOL_BYTES 5

typedef struct {
  McGeneratorKind kind;
  McType type; /* MC_UINT32, MC_FLOAT32 or MC_FLOAT64 */
  bool is_normal;
  uint32_t dims, lag, base;
  uint32_t scrambles; /* a power of two, or 0 for none */
  uint64_t seed;
  uint32_t state[4]; /* three Tausworthe words and a congruential one */
} McGeneratorOptions;

typedef struct {
  double base, reciprocal;
  uint32_t digits; /* that fit a double */
  uint32_t first;  /* of its permutations */
} McRadix;

/* A digit d becomes (factor·d + shift) mod base. There is one for each point, twice round the scrambles. */
typedef struct {
  double factor[2 * MC_MAX_SCRAMBLES], shift[2 * MC_MAX_SCRAMBLES];
  /* Where this digit and all higher ones are 0: their images as one number, and the base to the power of their count.
   */
  double tail[2 * MC_MAX_SCRAMBLES], span;
} McPermutations;

/* A plain value for kernels. Its tables are on the device, and only those of its kind are there. */
typedef struct {
  McGeneratorOptions options;
  bool is_centred; /* a word stands for the middle of its interval, so that no value is 0 */
  uint32_t scramble_bits;
  const uint32_t *jumps;  /* [power of two][component]: tables for so many Tausworthe steps */
  const uint32_t *sobol;  /* [byte][its value][dimension]: what each byte of a point's number adds to its word */
  const uint32_t *keys;   /* [2][point % 32][dimension], of Sobol scrambles */
  const McRadix *radices; /* for each dimension */
  const McPermutations *permutations;
} McGenerator;

static inline bool
mc_is_centred (const McGeneratorOptions *options)
{
  return options->kind < MC_HALTON || options->scrambles > 0;
}

/* Fills the state from the seed. Seed 0 gives the congruential state 0. */
void mc_generator_seed (McGeneratorOptions *options);

/* The least value of each word of the state: a Tausworthe word below it stays at 0. */
extern const uint32_t mc_least_state[4];

/* How many points there are before the stream repeats or runs out. */
guint64 mc_generator_length (const McGeneratorOptions *options);

/* `tables` then holds their memory. */
gboolean mc_generator_init (McGenerator *generator, McScratch *tables, const McDevice *device,
                            const McGeneratorOptions *options, GError **error);

/* Operations for one point. */
double mc_generator_cost (const McGeneratorOptions *options);

/* Points `first` onwards, one after another, in the device's memory. */
gboolean mc_generate (const McDevice *device, const McGenerator *generator, guint64 first, gsize points, void *values,
                      GError **error);

typedef struct {
  McGenerator generator;
  uint64_t first; /* value, counted through all dimensions */
  size_t count;
  void *values;
} McFillJob;

typedef struct {
  /* Always uniform. */
  gboolean (*fill) (const McDevice *device, const McFillJob *job, GError **error);
  /* Turns doubles, or words, into normal doubles or floats where they lie. */
  gboolean (*make_normal) (const McDevice *device, const McFillJob *job, GError **error);
} McFillBackend;

MC_DECLARE_BACKENDS (McFillBackend, mc_fill);

G_END_DECLS

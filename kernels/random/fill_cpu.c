#include "kernels/core/parallel.h"
#include "kernels/random/normal.h"
#include "kernels/random/quasi.h"
#include "kernels/random/sequential.h"

#define SOBOL_RUN MC_MAX_SCRAMBLES

MC_INLINE void
fill_philox (McType type, const McFillJob *job)
{
  const uint64_t seed = job->generator.options.seed;
  char *values = job->values;
  uint64_t byte = job->first * mc_value_bytes (type);
  const uint64_t end = byte + job->count * mc_value_bytes (type);

  for (size_t some = 0; byte < end; byte += some, values += some) {
    McChunkOfValues edge;

    some = MIN (MC_PHILOX_BYTES - byte % 16, end - byte);
    mc_philox_values (type, seed, byte / 16, some == MC_PHILOX_BYTES ? values : (char *) &edge);
    if (some < MC_PHILOX_BYTES)
      memcpy (values, (char *) &edge + byte % 16, some);
  }
}

MC_INLINE void
fill_sequential (McGeneratorKind kind, McType type, const McFillJob *job)
{
  const McFillJob own = *job;
  uint32_t ring[MC_MAX_LAG];
  McCursor cursor = mc_seek (kind, &own.generator, own.first, ring, 1);

  for (size_t i = 0; i < own.count; i++)
    mc_store_word (type, own.values, i, mc_next_word (kind, &cursor, &own.generator.options), true);
}

/* The upper bytes' share is repeated for 32 points, so that all their values make one loop. */
MC_INLINE void
repeat_share (const McGenerator *generator, uint64_t point, uint32_t *restrict upper)
{
  const size_t dims = generator->options.dims;

  for (size_t dim = 0; dim < dims; dim++)
    upper[dim] = mc_sobol_share (generator, 1, point, dim);
  for (size_t i = 1; dims == 1 && i < SOBOL_RUN; i++)
    upper[i] = upper[0];
  for (size_t done = dims; dims > 1 && done < SOBOL_RUN * dims; done *= 2)
    memcpy (upper + done, upper, done * sizeof *upper);
}
MC_INLINE void
fill_sobol (McType type, const McFillJob *job)
{
  const McGenerator generator = job->generator;
  const size_t dims = generator.options.dims;
  const uint64_t end = (job->first + job->count) / dims;
  uint32_t upper[SOBOL_RUN * MC_MAX_QUASI_DIMS];
  char *restrict values = job->values;

  for (uint64_t point = job->first / dims, run = 0; point < end; point += run) {
    const uint32_t *restrict lower = mc_sobol_row (&generator, 0, point);
    const size_t place = point % SOBOL_RUN * dims;

    if (run == 0 || point % 256 == 0)
      repeat_share (&generator, point, upper);
    run = MIN (SOBOL_RUN - point % SOBOL_RUN, end - point);
    for (size_t i = 0; generator.is_centred && i < run * dims; i++)
      mc_store_word (type, values, i, mc_sobol_scramble (lower[i] ^ upper[i], mc_sobol_key (&generator, place + i)),
                     true);
    for (size_t i = 0; !generator.is_centred && i < run * dims; i++)
      mc_store_word (type, values, i, lower[i] ^ upper[i], false);
    values += run * dims * mc_value_bytes (type);
  }
}

MC_INLINE void
fill_halton (McType type, const McFillJob *job)
{
  const McGenerator generator = job->generator;
  const size_t dims = generator.options.dims;
  const size_t points = job->count / dims;

  for (size_t done = 0; done < points; done += MC_HALTON_RUN) {
    for (size_t dim = 0; dim < dims; dim++) {
      double run[MC_HALTON_RUN];
      mc_halton_run (&generator, job->first / dims + done, dim, run);
      for (size_t i = 0; i < MIN (MC_HALTON_RUN, points - done); i++)
        mc_store_halton (type, job->values, (done + i) * dims + dim, run[i], generator.is_centred);
    }
  }
}

MC_INLINE void
fill_as (McType type, const McFillJob *job)
{
  const McGeneratorKind kind = job->generator.options.kind;

#define SEQUENTIAL(constant) fill_sequential (constant, type, job)
  if (kind == MC_PHILOX)
    fill_philox (type, job);
  else if (kind == MC_SOBOL)
    fill_sobol (type, job);
  else if (kind == MC_HALTON)
    fill_halton (type, job);
  else
    MC_SWITCH_SEQUENTIAL (kind, SEQUENTIAL)
}

static void
fill_points (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  McFillJob job = *(const McFillJob *) data;
  const McGeneratorOptions *options = &job.generator.options;

  job.first += begin * options->dims;
  job.count = (end - begin) * options->dims;
  job.values = (char *) job.values + begin * options->dims * mc_value_bytes (options->type);
#define FILL(type) fill_as (type, &job)
  MC_SWITCH_VALUE_TYPE (options->type, FILL)
}

static gboolean
fill (const McDevice *device, const McFillJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, job->count / job->generator.options.dims, SOBOL_RUN,
                   mc_generator_cost (&job->generator.options), fill_points, job);
  return TRUE;
}

/* Whole runs only, because the vector and scalar logarithms differ in their last digit. */
MC_INLINE void
normal_runs (McType type, char *values, gsize count)
{
  enum { RUN = 64 };

  for (gsize done = 0; done < count; done += RUN) {
    const gsize bytes = MIN (RUN, count - done) * mc_value_bytes (type);
    union {
      double doubles[RUN];
      uint32_t words[RUN];
    } run;

    if (count - done < RUN)
      memset (&run, 0x3F, sizeof run);
    memcpy (&run, values + done * mc_value_bytes (type), bytes);
    for (gsize i = 0; i < RUN; i++)
      mc_make_normal (type, &run, i);
    memcpy (values + done * mc_value_bytes (type), &run, bytes);
  }
}

static void
normal_values (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const McFillJob *job = data;

  if (job->generator.options.type == MC_FLOAT64)
    normal_runs (MC_FLOAT64, (char *) job->values + begin * sizeof (double), end - begin);
  else
    normal_runs (MC_UINT32, (char *) job->values + begin * sizeof (float), end - begin);
}

static gboolean
make_normal (const McDevice *device, const McFillJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, job->count, 1, 80, normal_values, job);
  return TRUE;
}

const McFillBackend MC_THIS_BACKEND (mc_fill) = { fill, make_normal };

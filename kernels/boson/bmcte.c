#include "kernels/boson/bmcte_backend.h"
#include "kernels/permanent/permanent.h"

const char *const mc_weight_names[] = { "unbiased", "raw", "none", NULL };

static const McBmcteBackend *
backend_of (const McCircuit *circuit)
{
  return MC_BACKEND (mc_bmcte, &circuit->device);
}

double
mc_bmcte_sample_cost (int photons)
{
  return 50.0 * photons;
}

double
mc_bmcte_weigh_cost (McWeight weight, int photons)
{
  return 40 + (weight == MC_WEIGHT_UNBIASED ? mc_permanent_cost (MC_ENTRIES_SQUARED, photons) : 0);
}

double
mc_bmcte_fused_cost (McWeight weight, int photons)
{
  return mc_bmcte_sample_cost (photons) + mc_bmcte_weigh_cost (weight, photons)
         + (weight != MC_WEIGHT_NONE ? mc_permanent_cost (MC_ENTRIES_COMPLEX, photons) : 0);
}

gboolean
mc_bmcte_sample (const McCircuit *circuit, const McSamples *samples, int32_t *modes, GError **error)
{
  return backend_of (circuit)->sample (circuit, samples, modes, error);
}

gboolean
mc_bmcte_gather (const McCircuit *circuit, gsize count, const int32_t *modes, McComplex *matrices, GError **error)
{
  return backend_of (circuit)->gather (circuit, count, modes, matrices, error);
}

static McWeightFormula
formula_of (const McCircuit *circuit, McWeight weight)
{
  double factorial = 1;

  for (int i = 2; i <= circuit->photons; i++)
    factorial *= i;
  if (weight == MC_WEIGHT_UNBIASED)
    return (McWeightFormula){ true, 1 / circuit->input_factorials, factorial };
  return (McWeightFormula){ .scale = 1 / factorial };
}

/* Rows drawn by their own intensities are unbalanced only in samples too rare to matter. */
static McMatrices
drawn_matrices (const McCircuit *circuit, McEntries entries, gsize count, const void *data, const int32_t *rows)
{
  return (McMatrices){
    entries, circuit->photons, count, data, rows, rows != NULL ? circuit->pitch : 0, MC_SCALING_BALANCED, 0, 0
  };
}

static gboolean
weigh_matrices (const McCircuit *circuit, McWeight weight, const McMatrices *intensities, const McComplex *permanents,
                double *weights, GError **error)
{
  const McWeighJob job = { formula_of (circuit, weight), intensities->count,
                           weight != MC_WEIGHT_NONE ? (const double *) permanents : NULL,
                           weight == MC_WEIGHT_UNBIASED ? weights : NULL, weights };

  if (weight == MC_WEIGHT_UNBIASED && !mc_permanents (&circuit->device, intensities, weights, NULL, error))
    return FALSE;
  return backend_of (circuit)->weigh (&circuit->device, &job, error);
}

gboolean
mc_bmcte_weigh (const McCircuit *circuit, McWeight weight, gsize count, const McComplex *matrices,
                const McComplex *permanents, double *weights, GError **error)
{
  const McMatrices intensities = drawn_matrices (circuit, MC_ENTRIES_SQUARED, count, matrices, NULL);
  return weigh_matrices (circuit, weight, &intensities, permanents, weights, error);
}

/* Above MC_SMALL_SIZE the permanents read their rows straight from the circuit. */
static gboolean
sample_and_weigh (const McFusedJob *job, McWeight weight, McComplex *permanents, GError **error)
{
  const McCircuit *circuit = &job->circuit;
  const gsize count = job->samples.count;
  const McMatrices amplitudes = drawn_matrices (circuit, MC_ENTRIES_COMPLEX, count, circuit->amplitudes, job->modes);
  const McMatrices intensities = drawn_matrices (circuit, MC_ENTRIES_REAL, count, circuit->intensities, job->modes);

  if (weight == MC_WEIGHT_NONE)
    return mc_bmcte_sample (circuit, &job->samples, job->modes, error);
  if (circuit->photons <= backend_of (circuit)->small_size)
    return backend_of (circuit)->fuse (job, error);
  return mc_bmcte_sample (circuit, &job->samples, job->modes, error)
         && mc_permanents (&circuit->device, &amplitudes, permanents, NULL, error)
         && weigh_matrices (circuit, weight, &intensities, permanents, job->weights, error);
}

static gboolean
fuse_through_scratch (McFusedJob job, McWeight weight, McTally *tally, GError **error)
{
  const McDevice *device = &job.circuit.device;
  const McSamples all = job.samples;
  const gsize row_bytes = sizeof (McComplex) + sizeof (double) + job.circuit.photons * sizeof (int32_t);
  const gsize room = mc_device_scratch_bytes (device);
  const gsize rows = MIN (all.count, room / row_bytes);
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, device, rows * row_bytes, error))
    return FALSE;
  McComplex *permanents = scratch.data;
  job.weights = (double *) (permanents + rows);
  job.modes = (int32_t *) (job.weights + rows);

  for (gsize done = 0; done < all.count; done += rows) {
    job.samples = (McSamples){ all.stream, all.first + done, MIN (rows, all.count - done) };
    if (!sample_and_weigh (&job, weight, permanents, error)
        || !mc_tally_add (tally, job.modes, weight != MC_WEIGHT_NONE ? job.weights : NULL, job.samples.count, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
mc_bmcte_fused (const McCircuit *circuit, McWeight weight, const McSamples *samples, McTally *tally, GError **error)
{
  const McFusedJob job = { *circuit, *samples, formula_of (circuit, weight), *mc_tally_memory (tally), NULL, NULL };

  if (samples->count == 0)
    return TRUE;
  if (weight != MC_WEIGHT_NONE && circuit->photons <= backend_of (circuit)->small_size
      && job.tally.binning.kind == MC_BINS_MODE && backend_of (circuit)->can_count (circuit))
    return backend_of (circuit)->fuse (&job, error);
  return fuse_through_scratch (job, weight, tally, error);
}

#include "kernels/boson/probability.h"
#include "kernels/permanent/permanent.h"

#define ROWS_PER_ADDER 256

double
mc_probability_cost (int photons, double visibility)
{
  const double permanents = visibility == 0 || visibility == 1 ? visibility : ldexp (1, photons - 1);
  return mc_permanent_cost (MC_ENTRIES_REAL, photons) + permanents * mc_permanent_cost (MC_ENTRIES_COMPLEX, photons)
         + 100.0 * photons * photons;
}

static McMatrices
gathered (const McProbabilityJob *job, McEntries entries, const void *table)
{
  return (McMatrices){ entries,
                       job->circuit.photons,
                       job->patterns.count,
                       table,
                       job->patterns.modes,
                       job->circuit.pitch,
                       MC_SCALING_UNKNOWN,
                       0,
                       0 };
}

static gboolean
sum_terms (McProbabilityJob job, const McStop *stop, GError **error)
{
  const McDevice *device = &job.circuit.device;
  const McProbabilityBackend *backend = MC_BACKEND (mc_probability, device);
  const int size = job.circuit.photons;
  const gsize terms = job.patterns.count << (size - 1);
  const gsize bytes_each = (size * size + 1) * sizeof (McComplex);
  const gsize most = MIN (terms, mc_device_scratch_bytes (device) / bytes_each);
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, device, most * bytes_each, error)
      || !mc_device_zero (device, job.patterns.probabilities, job.patterns.count * sizeof (double), error))
    return FALSE;
  job.permanents = scratch.data;
  job.matrices = job.permanents + most;
  for (; job.first_term < terms; job.first_term += most) {
    const McMatrices matrices = { .entries = MC_ENTRIES_COMPLEX,
                                  .size = size,
                                  .count = MIN (most, terms - job.first_term),
                                  .data = &job.matrices->re };

    if (!mc_may_continue (stop, error) || !mc_device_keep_pace (device, error)
        || !backend->build_term (device, &job, matrices.count * size, 100.0 * size, error)
        || !mc_permanents (device, &matrices, job.permanents, stop, error)
        || !backend->add_term (device, &job, matrices.count, 20, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
mc_pattern_probabilities (const McCircuit *circuit, double visibility, const McPatterns *patterns, McEvidence *evidence,
                          const McStop *stop, GError **error)
{
  const McDevice *device = &circuit->device;
  const McProbabilityBackend *backend = MC_BACKEND (mc_probability, device);
  McProbabilityJob job = { *circuit, *patterns, sqrt (visibility), .adders = patterns->count / ROWS_PER_ADDER + 1 };
  const McMatrices intensities = gathered (&job, MC_ENTRIES_REAL, circuit->intensities);
  const McMatrices amplitudes = gathered (&job, MC_ENTRIES_COMPLEX, circuit->amplitudes);
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, device, patterns->count * sizeof (McComplex) + sizeof *evidence, error))
    return FALSE;
  job.permanents = scratch.data;
  job.evidence = (McEvidence *) (job.permanents + patterns->count);
  return mc_device_zero (device, job.evidence, sizeof *evidence, error)
         && mc_permanents (device, &intensities, patterns->log_ratios, stop, error)
         && (visibility == 1 ? mc_permanents (device, &amplitudes, job.permanents, stop, error)
                             : visibility == 0 || sum_terms (job, stop, error))
         && backend->finish (device, &job, patterns->count, 100.0 * circuit->photons * circuit->photons, error)
         && backend->weigh (device, &job, job.adders, 100.0 * ROWS_PER_ADDER, error)
         && mc_device_download (device, evidence, job.evidence, sizeof *evidence, error);
}

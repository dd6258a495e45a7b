#include "kernels/boson/sampler_backend.h"

#include <math.h>

#define ROUND_SECONDS 0.02
/* A round of fewer shots than take this long is mostly waiting. */
#define LEAST_ROUND_SECONDS 5e-5

int
mc_sampler_width (const McExperiment *experiment, int photons)
{
  return experiment->g2 > 0 ? 2 * photons : photons;
}

gboolean
mc_sampler_selects (const McExperiment *experiment)
{
  return experiment->rule != NULL || experiment->min_detected > 0;
}

/* Over Haar unitaries, photon k multiplies the mean number of terms by (2N + k)/(N + k). */
double
mc_sampler_cost (const McExperiment *experiment, int photons, int modes)
{
  const double interferes = experiment->transmission * sqrt (experiment->indistinguishability);
  double terms = 0.5;
  double cost = 0;

  for (int k = 1; k <= photons; k++) {
    cost += 600 + 60.0 * k * k + terms * mc_minors_term_cost (k);
    terms *= 1 + interferes * (photons > MC_MINORS_MOST_UNMERGED ? (double) modes / (modes + k - 1) : 1);
  }
  return cost;
}

/* The chance of a second photon, s, solves g2 = 2s/(1 + s)². */
static McShotJob
job_for (const McCircuit *circuit, const McExperiment *experiment, const McSamples *samples)
{
  const double second = experiment->g2 / (1 - experiment->g2 + sqrt (1 - 2 * experiment->g2));
  const double arrives = experiment->transmission * 0x1p32;

  return (McShotJob){ .circuit = *circuit,
                      .experiment = *experiment,
                      .width = mc_sampler_width (experiment, circuit->photons),
                      .interferes = (uint64_t) (arrives * sqrt (experiment->indistinguishability)),
                      .arrives = (uint64_t) arrives,
                      .second = (uint64_t) (arrives * second),
                      .samples = *samples,
                      .tries = 1,
                      .batch = { .table = circuit->amplitudes, .pitch = circuit->pitch } };
}

static gboolean
shoot (McShotJob job, const McStop *stop, GError **error)
{
  const McDevice *device = &job.circuit.device;
  const McSamplerBackend *backend = MC_BACKEND (mc_sampler, device);
  const int photons = job.circuit.photons;
  const double first_cost = mc_sampler_cost (&job.experiment, MIN (photons, MC_MINORS_MOST_ALONE), job.circuit.modes);
  g_auto (McScratch) shots = {};
  g_auto (McScratch) minors = {};
  gsize unfinished = job.count;

  if (photons > MC_MINORS_MOST_ALONE
      && !(mc_scratch_alloc (&shots, device, job.count * sizeof (McShot), error)
           && mc_minors_alloc (&job.batch, &minors, device, job.count, photons, error)))
    return FALSE;
  job.shots = shots.data;
  if (!(photons <= MC_FIRST_PHOTONS ? backend->begin_few : backend->begin) (
          device, &job, (job.count + backend->lanes - 1) / backend->lanes, first_cost * backend->lanes, error))
    return FALSE;
  for (int k = MC_MINORS_MOST_ALONE + 1; k <= photons && unfinished > 0; k++)
    if (!mc_minors_begin (&job.batch, device, k, error) || !backend->enter (device, &job, job.count, 100.0 * k, error)
        || !mc_minors_sum (&job.batch, device, &unfinished, stop, error)
        || !backend->place (device, &job, unfinished, 60.0 * k * k, error))
      return FALSE;
  return job.shots == NULL || backend->detect (device, &job, job.count, 100.0 * photons, error);
}

static gsize
shots_at_once (const McShotJob *job)
{
  const McDevice *device = &job->circuit.device;
  const int photons = job->circuit.photons;
  const gsize room = mc_device_scratch_bytes (device);
  const gsize bytes = (job->width + 3) * sizeof (int32_t)
                      + (photons > MC_MINORS_MOST_ALONE ? sizeof (McShot) + mc_minors_bytes_each (photons) : 0);
  const double in_time =
      ROUND_SECONDS * mc_device_speed (device) / mc_sampler_cost (&job->experiment, photons, job->circuit.modes);

  return MIN (room / bytes, (gsize) in_time + 1);
}

/* Enough that a sample has a fair chance, or that the device is busy, but few that are wasted after a success. */
static uint32_t
tries_for (const McShotJob *job, gsize pending, const McOdds *odds)
{
  const double least_shots = LEAST_ROUND_SECONDS * mc_device_speed (&job->circuit.device)
                             / mc_sampler_cost (&job->experiment, job->circuit.photons, job->circuit.modes);
  const double fair = 0.25 * (odds->attempts + 1) / (odds->accepted + 1);

  return (uint32_t) MAX (1, MIN (shots_at_once (job) / pending, (gsize) MAX (fair, least_shots / (double) pending)));
}

static gboolean
run_round (McKeepJob *job, McRoundTotals *totals, const McStop *stop, GError **error)
{
  const McDevice *device = &job->shots.circuit.device;
  const gsize pending = totals->pending;

  job->shots.count = pending * job->shots.tries;
  return mc_may_continue (stop, error) && mc_device_zero (device, job->shots.best, pending * sizeof (uint32_t), error)
         && mc_device_zero (device, job->totals, sizeof *totals, error) && shoot (job->shots, stop, error)
         && MC_BACKEND (mc_sampler, device)->keep (device, job, pending, 200, error)
         && mc_device_download (device, totals, job->totals, sizeof *totals, error);
}

static gboolean
shoot_until_accepted (const McShotJob *shots, guint64 most_attempts, McOdds *odds, const McStop *stop, GError **error)
{
  const gsize count = shots->samples.count;
  const gsize room = shots_at_once (shots);
  McKeepJob job = { .shots = *shots, .modes = shots->rows };
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, &shots->circuit.device,
                         sizeof (McRoundTotals) + (3 * count + room * shots->width) * sizeof (uint32_t), error))
    return FALSE;
  job.totals = scratch.data;
  job.shots.best = (uint32_t *) (job.totals + 1);
  job.shots.rows = (int32_t *) job.shots.best + 3 * count;

  McRoundTotals totals = { .pending = count };
  for (gsize round = 0; totals.pending > 0; round++) {
    const gsize pending = totals.pending;

    job.shots.tries = tries_for (shots, pending, odds);
    if (odds->accepted == 0 && job.shots.first_attempt >= most_attempts)
      return mc_fail (error, MC_ERROR_INPUT, "none of %" G_GUINT64_FORMAT " attempts passed the selection",
                      most_attempts);
    if (odds->accepted == 0)
      job.shots.tries = MIN (job.shots.tries, most_attempts - job.shots.first_attempt);
    job.still_pending = job.shots.best + (1 + round % 2) * count;
    if (!run_round (&job, &totals, stop, error))
      return FALSE;
    odds->attempts += (double) job.shots.count - totals.unneeded;
    odds->accepted += (double) (pending - totals.pending);
    job.shots.pending = job.still_pending;
    job.shots.first_attempt += job.shots.tries;
  }
  return TRUE;
}

gboolean
mc_sampler_draw (const McCircuit *circuit, const McExperiment *experiment, const McSamples *samples,
                 guint64 most_attempts, int32_t *modes, McOdds *odds, const McStop *stop, GError **error)
{
  const gboolean selects = mc_sampler_selects (experiment);
  McShotJob job = job_for (circuit, experiment, samples);
  const gsize most = shots_at_once (&job);

  for (gsize done = 0; done < samples->count; done += job.count) {
    /* Until something has passed, one sample tries alone, so that an impossible selection fails soon. */
    job.count = selects && odds->accepted == 0 ? 1 : MIN (most, samples->count - done);
    job.samples = (McSamples){ samples->stream, samples->first + done, job.count };
    job.rows = modes + done * job.width;
    if (!mc_may_continue (stop, error)
        || !(selects ? shoot_until_accepted (&job, most_attempts, odds, stop, error) : shoot (job, stop, error)))
      return FALSE;
  }
  if (!selects)
    *odds = (McOdds){ odds->attempts + (double) samples->count, odds->accepted + (double) samples->count };
  return TRUE;
}

#include "kernels/boson/bmcte_stages.h"
#include "kernels/core/parallel.h"

typedef struct {
  const McCircuit *circuit;
  const McSamples *samples;
  int32_t *modes;
} SampleJob;

static void
sample_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const SampleJob *job = data;
  const McCircuit circuit = *job->circuit;
  const McSamples samples = *job->samples;

  for (gsize first = begin; first < end; first += MC_LANES)
    mc_sample_stage (&circuit, &samples, first, job->modes);
}

static gboolean
sample (const McCircuit *circuit, const McSamples *samples, int32_t *modes, GError **error G_GNUC_UNUSED)
{
  const SampleJob job = { circuit, samples, modes };

  mc_parallel_for (&circuit->device, samples->count, MC_LANES, mc_bmcte_sample_cost (circuit->photons), sample_range,
                   &job);
  return TRUE;
}

typedef struct {
  const McCircuit *circuit;
  const int32_t *modes;
  McComplex *matrices;
} GatherJob;

static void
gather_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  const GatherJob job = *(const GatherJob *) data;
  const McCircuit circuit = *job.circuit;

  for (gsize row = begin; row < end; row++)
    for (int column = 0; column < circuit.photons; column++)
      mc_gather_stage (&circuit, job.modes, row, column, job.matrices);
}

static gboolean
gather (const McCircuit *circuit, gsize count, const int32_t *modes, McComplex *matrices, GError **error G_GNUC_UNUSED)
{
  const GatherJob job = { circuit, modes, matrices };

  mc_parallel_for (&circuit->device, count * circuit->photons, 1, 16.0 * circuit->photons, gather_range, &job);
  return TRUE;
}

static void
weigh_range (const void *job, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  for (gsize first = begin; first < end; first += MC_LANES)
    mc_weigh_stage (job, first);
}

static gboolean
weigh (const McDevice *device, const McWeighJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, job->count, MC_LANES, 40, weigh_range, job);
  return TRUE;
}

MC_INLINE void
fuse_photons (int photons, const McFusedJob *job, gsize begin, gsize end, int thread)
{
  McCounter counter = mc_counter_open (&job->tally, thread);

  for (gsize first = begin; first < end; first += MC_LANES) {
    int32_t modes[MC_LANES * MC_SMALL_SIZE];
    mc_draw_lanes (photons, job, first, modes);
    const McReal weights = mc_weigh_lanes (photons, job, modes);

    for (int lane = 0; lane < mc_lanes_left (first, end); lane++) {
      if (job->modes != NULL)
        mc_store_sample (photons, job, first + lane, modes + lane * photons, weights[lane]);
      else
        mc_count_row (MC_BINS_MODE, photons, &counter, &job->tally, modes, lane, weights[lane], 1);
    }
  }
  mc_counter_close (&counter, &job->tally, thread);
}

static void
fuse_range (const void *data, gsize begin, gsize end, int thread)
{
  const McFusedJob job = *(const McFusedJob *) data;
#define FUSE(photons) fuse_photons (photons, &job, begin, end, thread)
  MC_SWITCH_SMALL_SIZE (job.circuit.photons, FUSE, g_assert_not_reached ())
}

static gboolean
can_count (const McCircuit *circuit G_GNUC_UNUSED)
{
  return TRUE;
}

static gboolean
fuse (const McFusedJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (&job->circuit.device, job->samples.count, MC_LANES,
                   mc_bmcte_fused_cost (MC_WEIGHT_UNBIASED, job->circuit.photons), fuse_range, job);
  return TRUE;
}

const McBmcteBackend MC_THIS_BACKEND (mc_bmcte) = { MC_SMALL_SIZE, sample, gather, weigh, can_count, fuse };

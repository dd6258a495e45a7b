#include "kernels/boson/shot.h"
#include "kernels/core/each.h"
#include "kernels/permanent/expansion.h"
#include "kernels/permanent/minors_plan.h"
#include "kernels/permanent/minors_sum.h"

/* A shot in each lane. Those with fewer photons go through the motions on photon 0 and mode 0. */
typedef struct {
  McShot *shot[MC_LANES];
  McShotDraws draws[MC_LANES];
  int interfering[MC_LANES], photon[MC_LANES][MC_FIRST_PHOTONS], mode[MC_LANES];
} Lanes;

MC_INLINE void
place_in_lanes (const McCircuit *circuit, Lanes *lanes, const McMinors *minors, int count)
{
  for (int lane = 0; lane < MC_LANES; lane++) {
    McComplex own[MC_FIRST_PHOTONS];

    MC_UNROLL
    for (int l = 0; l < count; l++) {
      const McNumber minor =
          count > 1 ? minors->of_columns[((1 << count) - 1) ^ 1 << l] : mc_real_number (mc_splat (1));
      own[l].re = MC_LANE (minor.re, lane);
      own[l].im = MC_LANE (minor.im, lane);
    }
    lanes->mode[lane] = 0;
    if (count <= lanes->interfering[lane])
      lanes->mode[lane] = lanes->shot[lane]->mode[count - 1] =
          mc_shot_place (circuit, &lanes->draws[lane], count, lanes->photon[lane], own);
  }
}

/* The expansion over sets of columns has every minor that the first photons need among its steps. */
MC_INLINE void
place_first_photons (const McCircuit *circuit, Lanes *lanes)
{
  McMinors minors;

  MC_UNROLL
  for (int count = 1; count <= MC_FIRST_PHOTONS; count++) {
    McNumber row[MC_FIRST_PHOTONS];

    place_in_lanes (circuit, lanes, &minors, count);
    if (count == circuit->photons || count == MC_FIRST_PHOTONS)
      break;
    MC_UNROLL
    for (int l = 0; l < MC_FIRST_PHOTONS; l++) {
      const double *entry[MC_LANES];
      for (int lane = 0; lane < MC_LANES; lane++)
        entry[lane] = &circuit->amplitudes[lanes->mode[lane] * circuit->pitch + lanes->photon[lane][l]].re;
      row[l] = mc_load (MC_COMPLEX, entry, 0);
    }
    mc_minors_add_row (MC_COMPLEX, MC_FIRST_PHOTONS, &minors, count - 1, row);
  }
}

MC_INLINE void
place_next_photons (const McShotJob *job, const McShotDraws *draws, McShot *shot)
{
  McMinorsJob alone = { job->batch, 1, 0, 0, 0, 0 };

  MC_UNROLL_ON_GPU
  for (int count = MC_FIRST_PHOTONS + 1; count <= MC_MINORS_MOST_ALONE; count++) {
    McComplex minors[MC_MINORS_MOST_ALONE];
    McMinorsPlan plan;
    McMinorsWork work;

    if (count > shot->interfering)
      break;
    alone.batch.columns = count;
    mc_minors_plan (&plan, 0, count, shot->mode, shot->photon);
    mc_minors_sum_slot (&work, &alone, &plan, 0, count, 0, 1);
    MC_UNROLL_ON_GPU
    for (int l = 0; l < count; l++)
      minors[l] = mc_minors_of_all_lanes (&work, l);
    shot->mode[count - 1] = mc_shot_place (&job->circuit, draws, count, work.column, minors);
  }
}

MC_INLINE void
begin_shots (const McShotJob *job, size_t item, bool few)
{
  const size_t first = item * MC_LANES;
  McShot own[MC_LANES];
  Lanes lanes;

  for (int lane = 0; lane < MC_LANES; lane++) {
    McShot *shot = lanes.shot[lane] = &own[lane];

    shot->interfering = 0;
    if (first + lane < job->count) {
      lanes.draws[lane] = mc_shot_draws (job, first + lane);
      mc_shot_emit (job, &lanes.draws[lane], shot);
    }
    lanes.interfering[lane] = shot->interfering;
    MC_UNROLL
    for (int l = 0; l < MC_FIRST_PHOTONS; l++)
      lanes.photon[lane][l] = l < shot->interfering ? shot->photon[l] : 0;
  }
  place_first_photons (&job->circuit, &lanes);

  for (int lane = 0; lane < MC_LANES && first + lane < job->count; lane++) {
    if (!few)
      place_next_photons (job, &lanes.draws[lane], &own[lane]);
    if (few || job->shots == NULL)
      mc_shot_detect (job, first + lane, &own[lane]);
    else
      job->shots[first + lane] = own[lane];
  }
}

/* Apart, so that the shots of few photons need fewer registers. */
MC_INLINE void
begin_few_stage (const McShotJob *job, size_t item)
{
  begin_shots (job, item, true);
}

MC_INLINE void
begin_stage (const McShotJob *job, size_t item)
{
  begin_shots (job, item, false);
}

MC_INLINE void
enter_stage (const McShotJob *job, size_t index)
{
  const McShot *shot = job->shots + index;

  if (shot->interfering >= job->batch.columns)
    mc_minors_enter (&job->batch, (uint32_t) index, shot->mode, shot->photon);
}

MC_INLINE void
place_stage (const McShotJob *job, size_t entered)
{
  const int count = job->batch.columns;
  const uint32_t index = job->batch.plans[entered].owner;
  const McShotDraws draws = mc_shot_draws (job, index);
  McShot *shot = job->shots + index;
  McComplex minors[MC_SAMPLER_MAX_PHOTONS];
  int photon[MC_SAMPLER_MAX_PHOTONS];

  if (count < 1)
    return;
  for (int l = 0; l < count; l++) {
    photon[l] = shot->photon[l];
    minors[l] = job->batch.minors[entered * count + l];
  }
  shot->mode[count - 1] = mc_shot_place (&job->circuit, &draws, count, photon, minors);
}

MC_INLINE void
detect_stage (const McShotJob *job, size_t index)
{
  McShot shot = job->shots[index];
  mc_shot_detect (job, index, &shot);
}

MC_INLINE void
keep_stage (const McKeepJob *job, size_t which)
{
  const McShotJob *shots = &job->shots;
  const uint32_t sample = shots->pending != NULL ? shots->pending[which] : (uint32_t) which;
  const uint32_t best = shots->best[which];

  if (best == 0) {
    job->still_pending[mc_atomic_increment (&job->totals->pending)] = sample;
    return;
  }
  for (int i = 0; i < shots->width; i++)
    job->modes[(size_t) sample * shots->width + i] =
        shots->rows[((which + 1) * shots->tries - best) * shots->width + i];
  if (best > 1)
    mc_atomic_add (&job->totals->unneeded, best - 1);
}

MC_DEFINE_EACH (begin_few, McShotJob, begin_few_stage)
MC_DEFINE_EACH (begin, McShotJob, begin_stage)
MC_DEFINE_EACH (enter, McShotJob, enter_stage)
MC_DEFINE_EACH (place, McShotJob, place_stage)
MC_DEFINE_EACH (detect, McShotJob, detect_stage)
MC_DEFINE_EACH (keep, McKeepJob, keep_stage)

const McSamplerBackend MC_THIS_BACKEND (mc_sampler) = { MC_LANES, begin_few, begin, enter, place, detect, keep };

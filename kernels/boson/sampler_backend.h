/* What each processor supplies to sampler.c. */
#pragma once

#include "kernels/boson/sampler.h"
#include "kernels/core/backend.h"
#include "kernels/permanent/minors.h"

G_BEGIN_DECLS

/* A shot's first photons are placed by expansion, and the next up to MC_MINORS_MOST_ALONE by the same thread. The
 * minors of later ones need a batch. */
#define MC_FIRST_PHOTONS 6

/* One attempt under way. */
typedef struct __attribute__ ((aligned (16))) {
  uint8_t interfering;
  uint8_t photon[MC_SAMPLER_MAX_PHOTONS];    /* those that interfere, in random order */
  uint16_t mode[2 * MC_SAMPLER_MAX_PHOTONS]; /* theirs from the start, and those of the others from the end */
} McShot;

/* Shot i is attempt `first_attempt + i % tries` of the (i / tries)-th pending sample. */
typedef struct {
  McCircuit circuit;
  McExperiment experiment;
  int width;
  /* Out of 2³²: an input photon interferes, or else arrives at all; a second one is emitted and arrives. */
  uint64_t interferes, arrives, second;
  McSamples samples;
  const uint32_t *pending; /* places among the samples; NULL for all */
  uint32_t tries;
  uint64_t first_attempt;
  size_t count;
  McShot *shots; /* NULL with no more than MC_MINORS_MOST_ALONE photons */
  McMinorsBatch batch;
  int32_t *rows;  /* [count][width] */
  uint32_t *best; /* for each pending sample, `tries` less its first accepted try, or 0; NULL if all are accepted */
} McShotJob;

typedef struct {
  double unneeded; /* tries after an accepted one */
  uint32_t pending;
} McRoundTotals;

typedef struct {
  McShotJob shots;
  int32_t *modes;
  uint32_t *still_pending;
  McRoundTotals *totals;
} McKeepJob;

typedef struct {
  /* Emits each shot and places its first photons. An item is as many shots as there are lanes. */
  int lanes;
  MC_EACH (begin_few, McShotJob); /* with no more than MC_FIRST_PHOTONS */
  MC_EACH (begin, McShotJob);
  MC_EACH (enter, McShotJob);
  MC_EACH (place, McShotJob);
  MC_EACH (detect, McShotJob);
  MC_EACH (keep, McKeepJob);
} McSamplerBackend;

MC_DECLARE_BACKENDS (McSamplerBackend, mc_sampler);

G_END_DECLS

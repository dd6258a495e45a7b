/* Exact samples of a boson sampler with an imperfect source and detectors. */
#pragma once

#include "kernels/boson/circuit.h"
#include "kernels/boson/postselect.h"
#include "kernels/permanent/permanent.h"
#include "kernels/random/stream.h"

G_BEGIN_DECLS

#define MC_SAMPLER_MAX_PHOTONS MC_PERMANENT_MAX_SIZE

typedef struct {
  double transmission;
  double indistinguishability; /* the Hong–Ou–Mandel visibility */
  double g2;                   /* at most ½ */
  gboolean threshold;          /* detectors click once for any number of photons */
  int min_detected;
  const McRule *rule; /* in the device's memory, or NULL */
} McExperiment;

/* What is known of a selection's odds, carried from one call to the next. Start it at zero. */
typedef struct {
  double attempts, accepted;
} McOdds;

/* The length of a row of modes: with g2, every input photon may bring a second. */
int mc_sampler_width (const McExperiment *experiment, int photons);

gboolean mc_sampler_selects (const McExperiment *experiment);

/* Operations for one attempt, on a typical unitary. */
double mc_sampler_cost (const McExperiment *experiment, int photons, int modes);

/* Writes modes[count][width]: for each sample, the first of its own attempts that passes the selection, with the
 * detected modes in ascending order and then −1. Adds the attempts up to and including those to `odds`. Fails if
 * `odds` has seen none accepted after `most_attempts`. */
gboolean mc_sampler_draw (const McCircuit *circuit, const McExperiment *experiment, const McSamples *samples,
                          guint64 most_attempts, int32_t *modes, McOdds *odds, const McStop *stop, GError **error);

G_END_DECLS

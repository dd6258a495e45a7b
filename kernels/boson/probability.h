/* The probabilities of given patterns, and how much they favour bosons over distinguishable photons. */
#pragma once

#include "kernels/boson/circuit.h"
#include "kernels/core/backend.h"

G_BEGIN_DECLS

/* Between 0 and 1, a visibility takes 2^(p−1) permanents for each pattern. */
#define MC_PARTLY_DISTINGUISHABLE_MAX_PHOTONS 20

/* A ratio of probabilities below this is the rounding error of a forbidden pattern. */
#define MC_FORBIDDEN_RATIO 1e-20

typedef struct {
  double allowed, forbidden, log_ratio; /* shots; the sum over the allowed ones */
} McEvidence;

/* Arrays are in the memory of the circuit's device. */
typedef struct {
  gsize count;
  const int32_t *modes;               /* [count][photons], none lost */
  const int64_t *repeats;             /* how often each was seen, or NULL for once */
  double *probabilities, *log_ratios; /* 0 and −∞ for a forbidden pattern */
} McPatterns;

/* A visibility between 0 and 1 needs at most one photon in each input mode. `evidence` is on the host. */
gboolean mc_pattern_probabilities (const McCircuit *circuit, double visibility, const McPatterns *patterns,
                                   McEvidence *evidence, const McStop *stop, GError **error);

/* Operations for one pattern. */
double mc_probability_cost (int photons, double visibility);

typedef struct {
  McCircuit circuit;
  McPatterns patterns;
  double overlap; /* √visibility */
  size_t first_term;
  McComplex *matrices, *permanents;
  McEvidence *evidence;
  size_t adders;
} McProbabilityJob;

typedef struct {
  MC_EACH (build_term, McProbabilityJob);
  MC_EACH (add_term, McProbabilityJob);
  MC_EACH (finish, McProbabilityJob);
  MC_EACH (weigh, McProbabilityJob);
} McProbabilityBackend;

MC_DECLARE_BACKENDS (McProbabilityBackend, mc_probability);

G_END_DECLS

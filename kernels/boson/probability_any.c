/* With overlap x between any two photons, and M the pattern's matrix, the probability is proportional to
 *
 *   Σ_{σ,ρ} Π_i M_iσ(i) · conj M_iρ(i) · (1 if σ(i) = ρ(i), else x).
 *
 * Glynn's formula for the sum over ρ makes that the mean, over signs δ with the last fixed, of (Πδ)·perm B, where
 * B_ij = M_ij · conj (x·Σ_k δ_k M_ik + (1 − x)·δ_j M_ij). Each δ is a *term*. */
#include "kernels/boson/probability.h"
#include "kernels/core/atomic.h"
#include "kernels/core/each.h"

MC_INLINE void
build_term_stage (const McProbabilityJob *job, size_t item)
{
  const int size = job->circuit.photons;
  const size_t term = job->first_term + item / size;
  const size_t signs = term & (((size_t) 1 << (size - 1)) - 1);
  const McComplex *row =
      job->circuit.amplitudes + job->patterns.modes[(term >> (size - 1)) * size + item % size] * job->circuit.pitch;
  McComplex shared = { 0, 0 };

  for (int k = 0; k < size; k++) {
    const double factor = signs >> k & 1 ? -job->overlap : job->overlap;
    shared.re += factor * row[k].re;
    shared.im += factor * row[k].im;
  }
  for (int j = 0; j < size; j++) {
    const double own =
        (signs >> j & 1 ? job->overlap - 1 : 1 - job->overlap) * (row[j].re * row[j].re + row[j].im * row[j].im);
    const McComplex entry = { row[j].re * shared.re + row[j].im * shared.im + own,
                              row[j].im * shared.re - row[j].re * shared.im };
    job->matrices[item * size + j] = entry;
  }
}

MC_INLINE void
add_term_stage (const McProbabilityJob *job, size_t item)
{
  const int signs = job->circuit.photons - 1;
  const size_t term = job->first_term + item;
  double share = job->permanents[item].re;

  for (int k = 0; k < signs; k++)
    share *= term >> k & 1 ? -0.5 : 0.5;
  mc_atomic_add (job->patterns.probabilities + (term >> signs), share);
}

/* On entry, log_ratios holds the permanents of the intensities. */
MC_INLINE void
finish_stage (const McProbabilityJob *job, size_t row)
{
  const int32_t *modes = job->patterns.modes + row * job->circuit.photons;
  const double distinguishable = job->patterns.log_ratios[row];
  double found = distinguishable;
  double orderings = 1;

  if (job->overlap == 1)
    found = (job->permanents[row].re * job->permanents[row].re + job->permanents[row].im * job->permanents[row].im)
            / job->circuit.input_factorials;
  else if (job->overlap > 0)
    found = job->patterns.probabilities[row];
  for (int j = 0; j < job->circuit.photons; j++) {
    int together = 1;
    for (int k = 0; k < j; k++)
      together += modes[k] == modes[j];
    orderings *= together;
  }
  const bool allowed = distinguishable > 0 && found > MC_FORBIDDEN_RATIO * distinguishable;
  job->patterns.probabilities[row] = allowed ? found / orderings : 0;
  job->patterns.log_ratios[row] = allowed ? log (found / distinguishable) : -INFINITY;
}

MC_INLINE void
weigh_stage (const McProbabilityJob *job, size_t adder)
{
  McEvidence own = { 0, 0, 0 };

  for (size_t row = adder; row < job->patterns.count; row += job->adders) {
    const double shots = job->patterns.repeats != NULL ? (double) job->patterns.repeats[row] : 1;
    if (job->patterns.log_ratios[row] == -INFINITY) {
      own.forbidden += shots;
    } else {
      own.allowed += shots;
      own.log_ratio += shots * job->patterns.log_ratios[row];
    }
  }
  mc_atomic_add (&job->evidence->allowed, own.allowed);
  mc_atomic_add (&job->evidence->forbidden, own.forbidden);
  mc_atomic_add (&job->evidence->log_ratio, own.log_ratio);
}

MC_DEFINE_EACH (build_term, McProbabilityJob, build_term_stage)
MC_DEFINE_EACH (add_term, McProbabilityJob, add_term_stage)
MC_DEFINE_EACH (finish, McProbabilityJob, finish_stage)
MC_DEFINE_EACH (weigh, McProbabilityJob, weigh_stage)

const McProbabilityBackend MC_THIS_BACKEND (mc_probability) = { build_term, add_term, finish, weigh };

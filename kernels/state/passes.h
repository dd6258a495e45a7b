/* Sums and updates that go once over a state's memory. */
#pragma once

#include "kernels/state/amplitudes.h"
#include "kernels/state/backend.h"

/* Loads that are under way at once in each thread. */
#ifndef MC_DEEP
#define MC_DEEP 32
#endif
#define MC_DEPTH (MC_DEEP / MC_PART_BYTES)
#define MC_UPDATE_CHUNK (MC_DEPTH * MC_SPAN)

MC_INLINE uint64_t
mc_first_index (size_t item, size_t team, size_t chunk)
{
  return item / team * chunk + item % team;
}

/* Memory that is not wanted is not read. */
MC_INLINE McAmplitudes
mc_load_outcome (const void *state, uint64_t index, McOutcome outcome)
{
  const McAmplitudes zero = mc_amplitudes_splat (0, 0);

  if (((index & outcome.mask) ^ outcome.bits) >= MC_WIDTH)
    return zero;
  return mc_amplitudes_choose (mc_where (index, outcome.mask, outcome.bits), mc_amplitudes_load (state, index), zero);
}

MC_INLINE void
mc_set_amplitudes (const McUpdate *job, size_t item)
{
  const McAmplitudes value = mc_amplitudes_splat ((McPart) job->value.re, (McPart) job->value.im);
  const bool splits_lanes = job->outcome.mask % MC_WIDTH != 0;

  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step++) {
    const uint64_t index = mc_first_index (item, MC_TEAM, MC_UPDATE_CHUNK) + step * MC_SPAN;
    const bool is_inside = ((index & job->outcome.mask) ^ job->outcome.bits) < MC_WIDTH;

    if (is_inside && splits_lanes) {
      const McAmplitudes old = mc_amplitudes_load (job->amplitudes, index);
      mc_amplitudes_store (job->amplitudes, index,
                           mc_amplitudes_choose (mc_where (index, job->outcome.mask, job->outcome.bits),
                                                 job->exclude ? old : value, job->exclude ? value : old));
    } else if (is_inside == !job->exclude) {
      mc_amplitudes_store (job->amplitudes, index, value);
    }
  }
}

/* `kind` is a constant. */
MC_INLINE void
mc_multiply_amplitudes (McUpdateKind kind, const McUpdate *job, size_t item)
{
  const McAmplitudes factor = mc_amplitudes_splat ((McPart) job->value.re, (McPart) job->value.im);
  const uint64_t first = mc_first_index (item, MC_TEAM, MC_UPDATE_CHUNK);
  McAmplitudes values[MC_DEPTH];

  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step++) {
    const uint64_t index = first + step * MC_SPAN;
    const McAmplitudes old = kind == MC_UPDATE_COLLAPSE ? mc_load_outcome (job->amplitudes, index, job->outcome)
                                                        : mc_amplitudes_load (job->amplitudes, index);
    values[step] = kind == MC_UPDATE_ADD
                       ? mc_amplitudes_add_product (old, factor, mc_amplitudes_load (job->other, index))
                       : mc_amplitudes_times (factor, old);
  }
  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step++)
    mc_amplitudes_store (job->amplitudes, first + step * MC_SPAN, values[step]);
}

MC_INLINE void
mc_scale_amplitudes (const McUpdate *job, size_t item)
{
  mc_multiply_amplitudes (MC_UPDATE_SCALE, job, item);
}

MC_INLINE void
mc_add_amplitudes (const McUpdate *job, size_t item)
{
  mc_multiply_amplitudes (MC_UPDATE_ADD, job, item);
}

MC_INLINE void
mc_collapse_amplitudes (const McUpdate *job, size_t item)
{
  mc_multiply_amplitudes (MC_UPDATE_COLLAPSE, job, item);
}

MC_INLINE void
mc_sum_chunk (bool has_ket, const McProducts *job, size_t item)
{
  const uint64_t first = mc_first_index (item, MC_TEAM, MC_SUM_CHUNK);
  /* Two of each, so that no addition waits for the last. */
  McReal re[2] = { mc_splat (0), mc_splat (0) };
  McReal im[2] = { mc_splat (0), mc_splat (0) };

  MC_KEEP_LOOP
  for (uint64_t index = first; index < first + MC_SUM_CHUNK; index += MC_DEPTH * MC_SPAN) {
    McAmplitudes bra[MC_DEPTH];
    McAmplitudes ket[MC_DEPTH];

    MC_UNROLL
    for (int step = 0; step < MC_DEPTH; step++) {
      bra[step] = has_ket ? mc_amplitudes_load (job->bra, index + step * MC_SPAN)
                          : mc_load_outcome (job->bra, index + step * MC_SPAN, job->outcome);
      ket[step] = has_ket ? mc_amplitudes_load (job->ket, index + step * MC_SPAN) : bra[step];
    }
    MC_UNROLL
    for (int step = 0; step < MC_DEPTH; step++) {
      re[0] = mc_add_products (re[0], bra[step].re, ket[step].re);
      re[1] = mc_add_products (re[1], bra[step].im, ket[step].im);
      im[0] = has_ket ? mc_add_products (im[0], bra[step].re, ket[step].im) : im[0];
      im[1] = has_ket ? mc_add_products (im[1], bra[step].im, ket[step].re) : im[1];
    }
  }
  const McComplex sum = { mc_team_total (re[0] + re[1], MC_TEAM),
                          has_ket ? mc_team_total (im[0] - im[1], MC_TEAM) : 0 };
  if (item % MC_TEAM == 0)
    job->sums[item / MC_TEAM] = sum;
}

MC_INLINE void
mc_norm_chunk (const McProducts *job, size_t item)
{
  mc_sum_chunk (false, job, item);
}

MC_INLINE void
mc_dot_chunk (const McProducts *job, size_t item)
{
  mc_sum_chunk (true, job, item);
}

MC_INLINE void
mc_look_up (const McLookUp *job, size_t item)
{
  for (int part = 0; part < 2; part++)
    ((McPart *) job->found)[2 * item + part] = ((const McPart *) job->amplitudes)[2 * job->indices[item] + part];
  job->probabilities[item] = mc_squared_at (job->amplitudes, job->indices[item]);
}

/* Sums and updates that go once over a state's memory. */
#pragma once

#include "kernels/state/amplitudes.h"
#include "kernels/state/backend.h"

/* Loads that are under way at once in each thread, and those of them that are neighbours. */
#define MC_DEPTH (32 / MC_PART_BYTES)
#define MC_RUN (MC_TEAM > 1 ? 8 / MC_PART_BYTES : 1)
#define MC_UPDATE_CHUNK (MC_DEPTH * MC_SPAN)

MC_INLINE uint64_t
mc_first_index (size_t item, size_t team, size_t chunk)
{
  return item / team * chunk + item % team * MC_RUN;
}

/* How far from its first amplitudes a thread finds those of a step. */
MC_INLINE size_t
mc_stride (size_t team, int step)
{
  return step / MC_RUN * team * MC_RUN * MC_WIDTH + step % MC_RUN;
}

/* A GPU moves a run at once. */
MC_INLINE void
mc_load_steps (const void *state, uint64_t first, size_t team, int steps, [[maybe_unused]] bool in_order,
               McAmplitudes *values)
{
  MC_UNROLL
  for (int step = 0; step < steps; step += MC_RUN) {
#ifdef __CUDACC__
    const uint4 run = *(const uint4 *) ((const McAmplitudes *) state + first + mc_stride (team, step));
    memcpy (values + step, &run, sizeof run);
#else
    const uint64_t index = first + mc_stride (team, step);
    values[step] = in_order ? mc_amplitudes_load (state, index) : mc_amplitudes_load_unordered (state, index);
#endif
  }
}

MC_INLINE void
mc_store_steps (void *state, uint64_t first, const McAmplitudes *values)
{
  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step += MC_RUN) {
#ifdef __CUDACC__
    uint4 run;
    memcpy (&run, values + step, sizeof run);
    *(uint4 *) ((McAmplitudes *) state + first + mc_stride (MC_TEAM, step)) = run;
#else
    mc_amplitudes_store (state, first + mc_stride (MC_TEAM, step), values[step]);
#endif
  }
}

/* Memory that is not wanted is not read. */
MC_INLINE bool
mc_chunk_is_outside (uint64_t index, size_t chunk, McOutcome outcome)
{
  return ((index & outcome.mask) ^ outcome.bits) >= chunk;
}

MC_INLINE McAmplitudes
mc_keep_outcome (McAmplitudes values, uint64_t index, McOutcome outcome)
{
  return mc_amplitudes_choose (mc_where (index, outcome.mask, outcome.bits), values, mc_amplitudes_splat (0, 0));
}

MC_INLINE void
mc_fill (void *state, uint64_t first, McAmplitudes value)
{
  McAmplitudes values[MC_DEPTH];

  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step++)
    values[step] = value;
  mc_store_steps (state, first, values);
}

/* `kind` is a constant. */
MC_INLINE void
mc_update_amplitudes (McUpdateKind kind, const McUpdate *job, size_t item)
{
  const McAmplitudes value = mc_amplitudes_splat ((McPart) job->value.re, (McPart) job->value.im);
  const uint64_t first = mc_first_index (item, MC_TEAM, MC_UPDATE_CHUNK);
  const bool is_outside = mc_chunk_is_outside (first, MC_UPDATE_CHUNK, job->outcome);
  McAmplitudes values[MC_DEPTH];
  McAmplitudes others[MC_DEPTH];

  if (kind == MC_UPDATE_COLLAPSE && is_outside) {
    mc_fill (job->amplitudes, first, mc_amplitudes_splat (0, 0));
    return;
  }
  if (kind == MC_UPDATE_SET && (is_outside || job->outcome.mask % MC_UPDATE_CHUNK == 0)) {
    if (is_outside != !job->exclude)
      mc_fill (job->amplitudes, first, value);
    return;
  }
  mc_load_steps (job->amplitudes, first, MC_TEAM, MC_DEPTH, true, values);
  if (kind == MC_UPDATE_ADD)
    mc_load_steps (job->other, first, MC_TEAM, MC_DEPTH, true, others);
  MC_UNROLL
  for (int step = 0; step < MC_DEPTH; step++) {
    const uint64_t index = first + mc_stride (MC_TEAM, step);
    const McAmplitudes old = values[step];

    if (kind == MC_UPDATE_SET)
      values[step] = mc_amplitudes_choose (mc_where (index, job->outcome.mask, job->outcome.bits),
                                           job->exclude ? old : value, job->exclude ? value : old);
    else if (kind == MC_UPDATE_ADD)
      values[step] = mc_amplitudes_add_product (old, value, others[step]);
    else
      values[step] =
          mc_amplitudes_times (value, kind == MC_UPDATE_SCALE ? old : mc_keep_outcome (old, index, job->outcome));
  }
  mc_store_steps (job->amplitudes, first, values);
}

MC_INLINE void
mc_set_amplitudes (const McUpdate *job, size_t item)
{
  mc_update_amplitudes (MC_UPDATE_SET, job, item);
}

MC_INLINE void
mc_scale_amplitudes (const McUpdate *job, size_t item)
{
  mc_update_amplitudes (MC_UPDATE_SCALE, job, item);
}

MC_INLINE void
mc_add_amplitudes (const McUpdate *job, size_t item)
{
  mc_update_amplitudes (MC_UPDATE_ADD, job, item);
}

MC_INLINE void
mc_collapse_amplitudes (const McUpdate *job, size_t item)
{
  mc_update_amplitudes (MC_UPDATE_COLLAPSE, job, item);
}

/* `selects`, a constant, is needed where the outcome holds only some of the amplitudes that a team has side by side. */
MC_INLINE void
mc_sum_chunk (bool has_ket, bool selects, const McProducts *job, size_t item)
{
  const uint64_t first = mc_first_index (item, MC_TEAM, MC_SUM_CHUNK);
  const bool is_outside = !has_ket && mc_chunk_is_outside (first, MC_SUM_CHUNK, job->outcome);
  const McOutcome within = { job->outcome.mask % MC_SUM_CHUNK, job->outcome.bits % MC_SUM_CHUNK };
  /* Two of each, so that no addition waits for the last. */
  McReal re[2] = { mc_splat (0), mc_splat (0) };
  McReal im[2] = { mc_splat (0), mc_splat (0) };

  MC_KEEP_LOOP
  for (size_t done = is_outside ? MC_SUM_CHUNK : 0; done < MC_SUM_CHUNK; done += MC_UPDATE_CHUNK) {
    McAmplitudes bra[MC_DEPTH];
    McAmplitudes ket[MC_DEPTH];

    mc_load_steps (job->bra, first + done, MC_TEAM, MC_DEPTH, selects, bra);
    if (has_ket)
      mc_load_steps (job->ket, first + done, MC_TEAM, MC_DEPTH, selects, ket);
    MC_UNROLL
    for (int step = 0; step < MC_DEPTH; step++) {
      const uint64_t index = first + done + mc_stride (MC_TEAM, step);

      if (selects)
        bra[step] = mc_keep_outcome (bra[step], index, within);
      else if (!has_ket && mc_chunk_is_outside (index, MC_SPAN, within))
        continue;
      if (!has_ket)
        ket[step] = bra[step];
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
  if (MC_TEAM > 1 || job->outcome.mask % MC_SPAN != 0)
    mc_sum_chunk (false, true, job, item);
  else
    mc_sum_chunk (false, false, job, item);
}

MC_INLINE void
mc_dot_chunk (const McProducts *job, size_t item)
{
  mc_sum_chunk (true, false, job, item);
}

MC_INLINE void
mc_look_up (const McLookUp *job, size_t item)
{
  for (int part = 0; part < 2; part++)
    ((McPart *) job->found)[2 * item + part] = ((const McPart *) job->amplitudes)[2 * job->indices[item] + part];
  job->probabilities[item] = mc_squared_at (job->amplitudes, job->indices[item]);
}

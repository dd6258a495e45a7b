/* The arithmetic of minors.h. With row i standing mᵢ times and zᵢ running over the (mᵢ + 1)-th roots of unity,
 *
 *   minor l ∝ Σ_z (Πᵢ zᵢ) Π_{j≠l} c_j,        c_j = Σᵢ √mᵢ zᵢ a_ij,
 *
 * which for single rows is Glynn's formula. One row keeps z = 1. A lane *walks* the signs of the first single rows in
 * Gray-code order; the other rows number the *parts*, which are dealt out to *slots*.
 *
 * The products without each column come from one pass up and one down a binary tree. On a GPU, a team of threads
 * shares the columns, so that they fit in registers. */
#pragma once

#include "kernels/core/atomic.h"
#include "kernels/core/number.h"
#include "kernels/permanent/minors_backend.h"

#define MC_MINORS_MOST_OWNED (MC_LANES == 1 ? MC_MINORS_MOST_ALONE : MC_PERMANENT_MAX_SIZE)
/* Long enough to repay starting a part, and short enough that the running sums do not drift. */
#define MC_MINORS_MOST_WALKED 8
#define MC_MINORS_LEAST_WALKED 4

/* One thread's columns: member, member + team, and so on. Only the last can lie beyond the matrix. Their number,
 * `owned`, is a compile-time constant on a GPU. */
typedef struct {
  bool has_last;
  const McComplex *table;
  int pitch;
  int column[MC_MINORS_MOST_OWNED];
  McNumber first_row[MC_MINORS_MOST_OWNED]; /* twice the row whose sign changes most often */
  McNumber tree[2 * MC_MINORS_MOST_OWNED];  /* node i is the product of 2i and 2i + 1; the leaves are the c_j */
  McNumber minors[MC_MINORS_MOST_OWNED];
} McMinorsWork;

MC_INLINE McNumber
mc_minors_entry (const McMinorsWork *work, int owned, int row, int own)
{
  const McNumber entry = mc_splat_complex (work->table + row * work->pitch + work->column[own]);
  return own < owned - 1 || work->has_last ? entry : mc_real_number (mc_splat (0));
}

MC_INLINE void
mc_minors_add_scaled_row (McMinorsWork *work, int owned, int row, McReal factor)
{
  MC_UNROLL_ON_GPU
  for (int own = 0; own < owned; own++)
    work->tree[owned + own] =
        mc_add (work->tree[owned + own], mc_scale (mc_minors_entry (work, owned, row, own), factor));
}

/* Sets the c_j for each lane's part, and gives its Πz. */
MC_INLINE McNumber
mc_minors_start_part (McMinorsWork *work, int owned, const McMinorsPlan *plan, const McComplex *roots, int walked,
                      McBits part)
{
  McNumber weight = mc_real_number (mc_splat (1));

  MC_UNROLL_ON_GPU
  for (int own = 0; own < owned; own++)
    work->tree[owned + own] = mc_real_number (mc_splat (own == owned - 1 && !work->has_last));
  for (int i = 0; i < plan->singles; i++) {
    const McReal sign =
        i < walked ? mc_splat (1) : MC_CHOOSE ((part >> (i - walked) & 1) != 0, mc_splat (-1), mc_splat (1));
    mc_minors_add_scaled_row (work, owned, plan->row[i], sign);
    weight.re *= sign;
  }
  part >>= plan->singles - walked;
  for (int i = plan->singles; i < plan->distinct - 1; i++) {
    const int period = plan->times[i] + 1;
    const double *root[MC_LANES];

    for (int lane = 0; lane < MC_LANES; lane++) {
      root[lane] = &roots[period * (period - 1) / 2 + MC_LANE (part, lane) % period].re;
      MC_LANE (part, lane) /= period;
    }
    const McNumber z = mc_load (MC_COMPLEX, root, 0);
    MC_UNROLL_ON_GPU
    for (int own = 0; own < owned; own++)
      work->tree[owned + own] =
          mc_multiply_add (MC_COMPLEX, mc_minors_entry (work, owned, plan->row[i], own), z, work->tree[owned + own]);
    weight = mc_multiply (MC_COMPLEX, weight, z);
  }
  const int fixed = plan->times[plan->distinct - 1];
  mc_minors_add_scaled_row (work, owned, plan->row[plan->distinct - 1],
                            mc_splat (fixed > 1 ? roots[fixed * (fixed + 1) / 2].re : 1));
  return weight;
}

MC_INLINE void
mc_minors_add_term (McMinorsWork *work, int owned, int team, McNumber weight)
{
  McNumber outside[MC_MINORS_MOST_OWNED]; /* the weight times every c_j that is not under the node */

  MC_UNROLL_ON_GPU
  for (size_t node = owned - 1; node >= 1; node--)
    work->tree[node] = mc_multiply (MC_COMPLEX, work->tree[2 * node], work->tree[2 * node + 1]);
  outside[1] = mc_team_multiply_others (weight, work->tree[1], team);
  MC_UNROLL_ON_GPU
  for (int node = 2; node < owned; node++)
    outside[node] = mc_multiply (MC_COMPLEX, outside[node / 2], work->tree[node ^ 1]);
  MC_UNROLL_ON_GPU
  for (int node = owned; node < 2 * owned; node++)
    work->minors[node - owned] =
        mc_multiply_add (MC_COMPLEX, outside[node / 2], work->tree[node ^ 1], work->minors[node - owned]);
}

MC_INLINE void
mc_minors_walk (McMinorsWork *work, int owned, int team, const McMinorsPlan *plan, int walked, McNumber weight)
{
  for (uint32_t done = 2;; done += 2) {
    mc_minors_add_term (work, owned, team, weight);
    if (walked == 0)
      return;
    const McReal direction = mc_splat (done & 2 ? -1 : 1);
    MC_UNROLL_ON_GPU
    for (int own = 0; own < owned; own++)
      work->tree[owned + own] = mc_add (work->tree[owned + own], mc_scale (work->first_row[own], direction));
    mc_minors_add_term (work, owned, team, mc_number (-weight.re, -weight.im));
    if (done == 1U << walked)
      return;
    const int sign = mc_lowest_bit (done);
    mc_minors_add_scaled_row (work, owned, plan->row[sign], mc_splat (done >> (sign + 1) & 1 ? 2 : -2));
  }
}

/* As long a walk as leaves every lane the same number of parts or, if that is too short, several parts. */
MC_INLINE int
mc_minors_choose_walk (const McMinorsPlan *plan, int lane_bits)
{
  int walked = plan->singles < MC_MINORS_MOST_WALKED ? plan->singles : MC_MINORS_MOST_WALKED;

  while (walked > 1 && plan->singles - walked < lane_bits
         && plan->terms >> walked >> lane_bits < (walked > MC_MINORS_LEAST_WALKED ? 4U : 1U))
    walked--;
  return walked;
}

/* Leaves in work->minors the sum of one slot's parts. */
MC_INLINE void
mc_minors_sum_slot (McMinorsWork *work, const McMinorsJob *job, const McMinorsPlan *plan, uint64_t slot, int owned,
                    int member, int team)
{
  const McMinorsBatch *batch = &job->batch;

  const int lane_bits = job->slot_bits + job->share_bits + mc_lowest_bit (MC_LANES);
  const int walked = mc_minors_choose_walk (plan, lane_bits);
  const int64_t parts = (int64_t) (plan->terms >> walked);

  work->has_last = (owned - 1) * team + member < batch->columns;
  work->table = batch->table + plan->owner * batch->owner_stride;
  work->pitch = batch->pitch;
  MC_UNROLL_ON_GPU
  for (int own = 0; own < owned; own++) {
    work->column[own] = plan->column[own < owned - 1 || work->has_last ? own * team + member : 0];
    work->first_row[own] = mc_scale (mc_minors_entry (work, owned, plan->row[0], own), mc_splat (2));
    work->minors[own] = mc_real_number (mc_splat (0));
  }
  for (int64_t first = (int64_t) ((job->share << job->slot_bits) + slot) * MC_LANES; first < parts;
       first += (int64_t) 1 << lane_bits) {
    const McBits part = mc_lane_numbers () + first;
    const McNumber weight = mc_minors_start_part (work, owned, plan, batch->roots, walked, part);
    mc_minors_walk (work, owned, team, plan, walked,
                    mc_scale (weight, MC_CHOOSE (part < parts, mc_splat (1), mc_splat (0))));
  }
}

MC_INLINE McComplex
mc_minors_of_all_lanes (const McMinorsWork *work, int own)
{
  McComplex total = { MC_LANE (work->minors[own].re, 0), MC_LANE (work->minors[own].im, 0) };

  for (int lane = 1; lane < MC_LANES; lane++) {
    total.re += MC_LANE (work->minors[own].re, lane);
    total.im += MC_LANE (work->minors[own].im, lane);
  }
  return total;
}

MC_INLINE void
mc_minors_store (McComplex *minor, double re, double im, bool alone)
{
  if (alone) {
    minor->re += re;
    minor->im += im;
  } else if (re != 0 || im != 0) {
    mc_atomic_add (&minor->re, re);
    mc_atomic_add (&minor->im, im);
  }
}

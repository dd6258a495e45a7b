#include "kernels/core/each.h"
#include "kernels/core/lanes.h"
#include "kernels/core/sum.h"

MC_INLINE void
add_some (const McPartialSums *job, size_t item)
{
  const size_t first = item / MC_TEAM * MC_TERMS_PER_SUM;
  McComplex sum = { 0, 0 };

  for (size_t i = first + item % MC_TEAM; i < MIN (job->count, first + MC_TERMS_PER_SUM); i += MC_TEAM) {
    sum.re += job->terms[i].re;
    sum.im += job->terms[i].im;
  }
  sum.re = MC_LANE (mc_team_sum (mc_splat (sum.re), MC_TEAM), 0);
  sum.im = MC_LANE (mc_team_sum (mc_splat (sum.im), MC_TEAM), 0);
  if (item % MC_TEAM == 0)
    job->sums[item / MC_TEAM] = sum;
}

MC_DEFINE_EACH (add, McPartialSums, add_some)

const McSumBackend MC_THIS_BACKEND (mc_sum) = { MC_TEAM, add };

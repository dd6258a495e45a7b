/* Sampling by descent through a tree of sums. Each sample finds its own way, so they come out in the order drawn. */
#pragma once

#include "kernels/random/philox.h"
#include "kernels/state/passes.h"

#ifdef __CUDACC__
#define MC_LEAF_TEAM 4
#define MC_DESCENTS 1
#define MC_PREFETCH(address)
#else
#define MC_LEAF_TEAM 1
/* They go down together, and so wait for memory together. */
#define MC_DESCENTS 32
#define MC_PREFETCH(address) __builtin_prefetch (address)
#endif
#define MC_CACHE_LINE 64

MC_INLINE void
mc_weigh_leaf (const McTree *tree, size_t item)
{
  const uint64_t first = mc_first_index (item, MC_LEAF_TEAM, MC_LEAF);
  enum { STEPS = MC_LEAF / MC_LEAF_TEAM / MC_WIDTH };
  McAmplitudes values[STEPS];
  McReal sum = mc_splat (0);

  mc_load_steps (tree->amplitudes, first, MC_LEAF_TEAM, STEPS, true, values);
  MC_UNROLL
  for (int step = 0; step < STEPS; step++)
    sum = mc_add_squares (sum, values[step]);
  const double weight = mc_team_total (sum, MC_LEAF_TEAM);
  if (item % MC_LEAF_TEAM == 0)
    tree->levels[0][item / MC_LEAF_TEAM] = weight;
}

MC_INLINE void
mc_weigh_node (const McTree *tree, size_t node)
{
  double *weights = tree->levels[tree->height] + node * MC_BRANCHES;
  double sums[MC_BRANCHES];
  double sum = 0;

  MC_UNROLL
  for (int branch = 0; branch < MC_BRANCHES; branch++)
    sums[branch] = sum += weights[branch];
  MC_UNROLL
  for (int branch = 0; branch < MC_BRANCHES; branch++)
    weights[branch] = sums[branch];
  tree->levels[tree->height + 1][node] = sum;
}

/* The branch that holds the point `*rest`, which becomes the point within it. Rounding may put the point at the very
 * end or past it; held below that, it always finds a branch with weight. */
MC_INLINE int
mc_choose_branch (const double *sums, double *rest)
{
  uint64_t end = 0;
  double last = 0;
  int64_t passed = 0;

  memcpy (&end, sums + MC_BRANCHES - 1, sizeof end);
  end--;
  memcpy (&last, &end, sizeof last);
  const double point = MIN (*rest, last);
  for (int branch = 0; branch < MC_BRANCHES; branch++)
    passed += sums[branch] <= point;
  *rest = point - sums[passed - (passed > 0)] * (passed > 0);
  return (int) passed;
}

/* The last amplitude that is not zero and begins at or before the point. */
MC_INLINE uint64_t
mc_choose_amplitude (const void *amplitudes, uint64_t first, double point)
{
  double weights[MC_LEAF];
  int possible = 0;
  int begun = 0;

  MC_UNROLL_ON_GPU
  for (int i = 0; i < MC_LEAF; i++)
    weights[i] = mc_squared_at (amplitudes, first + i);
  MC_UNROLL
  for (int i = 0; i < MC_LEAF; i++) {
    begun += point >= 0;
    point -= weights[i];
  }
  if (mc_squared_at (amplitudes, first + begun - 1) > 0)
    return first + begun - 1;
  for (int i = 0; i < begun; i++)
    possible = mc_squared_at (amplitudes, first + i) > 0 ? i : possible;
  return first + possible;
}

MC_INLINE void
mc_descend (const McTree *tree, size_t item)
{
  const size_t first = item * MC_DESCENTS;
  const int count = (int) MIN (MC_DESCENTS, tree->samples.count - first);
  double points[MC_DESCENTS];
  uint64_t nodes[MC_DESCENTS] = {};

  for (int i = 0; i < count; i += MC_LANES) {
    const McPhilox drawn = mc_draw (tree->samples.stream, tree->samples.first + first + i, 0);
    for (int lane = 0; lane < MC_LANES; lane++)
      points[i + lane] = mc_uniform (mc_word_of (drawn.word[0], lane), mc_word_of (drawn.word[1], lane));
  }
  for (int i = 0; i < count; i++)
    points[i] = (tree->draws != NULL ? tree->draws[first + i] : points[i]) * *tree->levels[tree->height];
  for (int level = tree->height - 1; level >= 0; level--) {
    const char *below = level > 0 ? (const char *) tree->levels[level - 1] : (const char *) tree->amplitudes;
    const size_t bytes = level > 0 ? MC_BRANCHES * sizeof (double) : MC_LEAF * (2 * sizeof (McPart));

    for (int i = 0; i < count; i++) {
      nodes[i] = nodes[i] * MC_BRANCHES + mc_choose_branch (tree->levels[level] + nodes[i] * MC_BRANCHES, &points[i]);
      for (const char *line = below + nodes[i] * bytes; line < below + (nodes[i] + 1) * bytes; line += MC_CACHE_LINE)
        MC_PREFETCH (line);
    }
  }
  for (int i = 0; i < count; i++)
    tree->indices[first + i] = mc_choose_amplitude (tree->amplitudes, nodes[i] * MC_LEAF, points[i]);
}

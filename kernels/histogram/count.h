/* What one row adds to each kind of histogram. */
#pragma once

#include "kernels/histogram/pairs.h"

#ifdef __CUDACC__
#include "kernels/histogram/counter.cuh"
#else
#include "kernels/histogram/counter_cpu.h"
#endif

MC_INLINE void
mc_count_weight (McCounter *counter, double each, uint64_t times)
{
  counter->totals.w += each * (double) times;
  counter->totals.ww += each * each * (double) times;
  counter->totals.heaviest = each > counter->totals.heaviest ? each : counter->totals.heaviest;
  counter->totals.rows += times;
}

/* How many of the first `among` photons are in `mode`. */
MC_INLINE int
mc_photons_in (int32_t mode, const int32_t *modes, int among)
{
  int found = 0;
  MC_UNROLL_SMALL
  for (int k = 0; k < among; k++)
    found += modes[k] == mode;
  return found;
}

/* A photon that joins m others raises x(x − 1) by 2m. */
MC_INLINE void
mc_count_modes (McCounter *counter, int photons, const int32_t *modes, double weight, double squared)
{
  MC_UNROLL_SMALL
  for (int j = 0; j < photons; j++)
    if (modes[j] >= 0)
      mc_counter_add (counter, modes[j], weight, squared, squared * (2 * mc_photons_in (modes[j], modes, j)));
}

/* A bin with x = nᵢnₖ is reached by x ordered pairs of photons, and each adds x − 1 to x(x − 1). */
MC_INLINE void
mc_count_pairs (McCounter *counter, int photons, const int32_t *modes, double weight, double squared)
{
  int together[MC_MAX_KEY_WORDS];

  MC_UNROLL_SMALL
  for (int j = 0; j < photons; j++) {
    together[j] = mc_photons_in (modes[j], modes, photons);
    if (modes[j] < 0)
      continue;
    MC_UNROLL_SMALL
    for (int k = 0; k <= j; k++) {
      if (modes[k] < 0)
        continue;
      const double orders = 1 + (k < j && modes[k] == modes[j]);
      mc_counter_add (counter, mc_pair_bin (modes[j], modes[k]), orders * weight, orders * squared,
                      orders * squared * (together[j] * together[k] - 1));
    }
  }
}

/* As unsigned numbers, lost photons sort last. */
MC_INLINE void
mc_pattern_key (int photons, const int32_t *modes, uint32_t *key)
{
  for (int j = 0; j < photons; j++) {
    int place = 0;
    for (int k = 0; k < photons; k++)
      place +=
          (uint64_t) (uint32_t) modes[k] * MC_MAX_KEY_WORDS + k < (uint64_t) (uint32_t) modes[j] * MC_MAX_KEY_WORDS + j;
    key[place] = modes[j];
  }
}

MC_INLINE void
mc_partition_key (const McBinning *binning, const int32_t *modes, uint32_t *key)
{
  for (int group = 0; group < binning->groups; group++)
    key[group] = 0;
  for (int j = 0; j < binning->width; j++)
    if (modes[j] >= 0 && binning->group_of_mode[modes[j]] >= 0)
      key[binning->group_of_mode[modes[j]]]++;
}

MC_INLINE double
mc_value_at (McType type, const void *values, size_t index)
{
  switch (type) {
  case MC_INT8:
    return ((const int8_t *) values)[index];
  case MC_INT16:
    return ((const int16_t *) values)[index];
  case MC_INT32:
    return ((const int32_t *) values)[index];
  case MC_UINT32:
    return ((const uint32_t *) values)[index];
  case MC_FLOAT32:
  case MC_COMPLEX64:
    return ((const float *) values)[index];
  case MC_INT64:
    return (double) ((const int64_t *) values)[index];
  case MC_UINT64:
    return (double) ((const uint64_t *) values)[index];
  default:
    return ((const double *) values)[index];
  }
}

MC_INLINE void
mc_distinct_key (const McBinning *binning, const void *values, size_t row, uint32_t *key)
{
  for (size_t i = 0; i < (size_t) binning->width; i++) {
    const size_t index = row * binning->width + i;
    if (binning->type <= MC_INT32) {
      key[i] = (uint32_t) (int32_t) mc_value_at (binning->type, values, index);
      continue;
    }
    /* −0 and +0 are one value. */
    if (binning->type == MC_UINT32 || binning->type == MC_FLOAT32) {
      key[i] = mc_value_at (binning->type, values, index) == 0 ? 0 : ((const uint32_t *) values)[index];
      continue;
    }
    const uint64_t bits = mc_value_at (binning->type, values, index) == 0 ? 0 : ((const uint64_t *) values)[index];
    key[2 * i] = (uint32_t) bits;
    key[2 * i + 1] = (uint32_t) (bits >> 32);
  }
}

/* Intervals include their lower edge, and the last includes its upper edge too. */
MC_INLINE uint32_t
mc_linear_bin (const McBinning *binning, double value)
{
  if (value < binning->low)
    return binning->intervals;
  if (!(value <= binning->high))
    return binning->intervals + 1;
  const int interval = (int) ((value - binning->low) * binning->intervals / (binning->high - binning->low));
  return interval < binning->intervals ? interval : binning->intervals - 1;
}

MC_INLINE void
mc_count_values (McType type, McCounter *counter, const McTallyMemory *memory, const void *values, size_t row,
                 double weight, double squared)
{
  for (uint32_t bin = 0; bin < memory->bins; bin++) {
    const double x = mc_value_at (type, values, row * memory->bins + bin);
    mc_counter_add (counter, bin, weight * x, squared * x, squared * x * x);
  }
}

MC_INLINE double
mc_weight_at (const McBinning *binning, const void *weights, size_t row)
{
  return weights != NULL && !binning->repeated ? ((const double *) weights)[row] : 1;
}

MC_INLINE uint64_t
mc_times_at (const McBinning *binning, const void *weights, size_t row)
{
  return binning->repeated ? ((const uint64_t *) weights)[row] : 1;
}

MC_INLINE void
mc_row_key (McBinsKind kind, int width, const McBinning *binning, const void *values, size_t row, uint32_t *key)
{
  if (kind == MC_BINS_PATTERN)
    mc_pattern_key (width, (const int32_t *) values + row * width, key);
  else if (kind == MC_BINS_PARTITION)
    mc_partition_key (binning, (const int32_t *) values + row * width, key);
  else
    mc_distinct_key (binning, values, row, key);
}

/* Counts a row of weight `each`, so many times. `kind` is a compile-time constant, and `width` may be. */
MC_INLINE void
mc_count_row (McBinsKind kind, int width, McCounter *counter, const McTallyMemory *memory, const void *values,
              size_t row, double each, uint64_t times)
{
  const double weight = each * (double) times;
  const double squared = each * weight;
  const int32_t *modes = (const int32_t *) values + row * width;
  uint32_t key[MC_MAX_KEY_WORDS];

  if (times == 0)
    return;
  mc_count_weight (counter, each, times);
  if (kind == MC_BINS_MODE) {
    mc_count_modes (counter, width, modes, weight, squared);
  } else if (kind == MC_BINS_PAIR) {
    mc_count_pairs (counter, width, modes, weight, squared);
  } else if (kind == MC_BINS_MEAN && MC_LANES > 1 && memory->binning.type == MC_FLOAT64) {
    /* The commonest type is a constant, which saves the CPU a jump for each value. */
    mc_count_values (MC_FLOAT64, counter, memory, values, row, weight, squared);
  } else if (kind == MC_BINS_MEAN) {
    mc_count_values (memory->binning.type, counter, memory, values, row, weight, squared);
  } else if (kind == MC_BINS_LINEAR) {
    const uint32_t bin = mc_linear_bin (&memory->binning, mc_value_at (memory->binning.type, values, row));
    mc_counter_add (counter, bin, weight, squared, 0);
  } else {
    mc_row_key (kind, width, &memory->binning, values, row, key);
    mc_counter_add (counter, mc_dictionary_number (&memory->dictionary, key), weight, squared, 0);
  }
}

/* BMCTE's arithmetic. Each function takes samples `first` onwards, one in each lane. */
#pragma once

#include "kernels/boson/bmcte_backend.h"
#include "kernels/histogram/count.h"
#include "kernels/permanent/expansion.h"
#include "kernels/random/philox.h"

/* Writes modes[lane][photon] for the first `lanes` lanes. */
MC_INLINE void
mc_draw_modes (int photons, const McAlias *aliases, int outputs, const McSamples *samples, size_t first, int lanes,
               int32_t *modes)
{
  MC_UNROLL_TWICE
  for (int block = 0; 4 * block < photons; block++) {
    const McPhilox draw = mc_draw (samples->stream, samples->first + first, block);
    MC_UNROLL
    for (int word = 0; word < 4; word++) {
      const int photon = 4 * block + word;
      for (int lane = 0; photon < photons && lane < lanes; lane++)
        modes[lane * photons + photon] =
            mc_alias_pick (aliases + photon * outputs, outputs, mc_word_of (draw.word[word], lane));
    }
  }
}

MC_INLINE int
mc_lanes_left (size_t first, size_t count)
{
  return MC_LANES == 1 || count - first >= MC_LANES ? MC_LANES : (int) (count - first);
}

MC_INLINE void
mc_sample_stage (const McCircuit *circuit, const McSamples *samples, size_t first, int32_t *modes)
{
  mc_draw_modes (circuit->photons, circuit->aliases, circuit->modes, samples, first,
                 mc_lanes_left (first, samples->count), modes + first * circuit->photons);
}

/* One entry; `row` counts through the rows of all the matrices. */
MC_INLINE void
mc_gather_stage (const McCircuit *circuit, const int32_t *modes, size_t row, int column, McComplex *matrices)
{
  matrices[row * circuit->photons + column] = circuit->amplitudes[modes[row] * circuit->pitch + column];
}

/* The bounds only catch rounding, in samples so unlikely that their permanents are lost in it. */
MC_INLINE McReal
mc_weight_of (const McWeightFormula *formula, McNumber permanent, McReal denominator)
{
  const McReal raw = mc_squared_modulus (permanent) * formula->scale;
  if (!formula->unbiased)
    return raw;
  const McReal ratio = MC_CHOOSE (denominator > 0, raw / denominator, mc_splat (0));
  return MC_CHOOSE (ratio < formula->most, ratio, mc_splat (formula->most));
}

MC_INLINE void
mc_weigh_stage (const McWeighJob *job, size_t first)
{
  McReal weight = mc_splat (1);

  if (job->permanents != NULL)
    weight = mc_weight_of (&job->formula, mc_load_run (MC_COMPLEX, job->permanents, first, job->count),
                           job->denominators != NULL ? mc_load_run (MC_REAL, job->denominators, first, job->count).re
                                                     : weight);
  mc_store_run (MC_REAL, job->weights, first, job->count, mc_real_number (weight));
}

/* Row i of each lane's matrix, in a table of the circuit's shape. */
MC_INLINE void
mc_drawn_rows (McField field, int photons, const double *table, const int32_t *modes, McRow *rows)
{
  MC_UNROLL
  for (int i = 0; i < photons; i++) {
    MC_UNROLL
    for (int lane = 0; lane < MC_LANES; lane++)
      rows[i].of_lane[lane] = table + modes[lane * photons + i] * (photons | 1) * (int) field;
  }
}

/* The two halves of the fused step, for a compile-time number of photons. The draws are in modes[lane][photon]. */
MC_INLINE void
mc_draw_lanes (int photons, const McFusedJob *job, size_t first, int32_t *modes)
{
  mc_draw_modes (photons, job->circuit.aliases, job->circuit.modes, &job->samples, first, MC_LANES, modes);
}

MC_INLINE McReal
mc_weigh_lanes (int photons, const McFusedJob *job, const int32_t *modes)
{
  McRow rows[MC_SMALL_SIZE];

  mc_drawn_rows (MC_COMPLEX, photons, &job->circuit.amplitudes->re, modes, rows);
  const McNumber permanent = mc_expand_rows (MC_ENTRIES_COMPLEX, photons, rows);
  /* Filling a vector costs more than squaring it, but a GPU has no registers to keep the amplitudes in. */
  if (MC_LANES == 1)
    mc_drawn_rows (MC_REAL, photons, job->circuit.intensities, modes, rows);
  return mc_weight_of (&job->formula, permanent,
                       mc_expand_rows (MC_LANES == 1 ? MC_ENTRIES_REAL : MC_ENTRIES_SQUARED, photons, rows).re);
}

MC_INLINE void
mc_store_sample (int photons, const McFusedJob *job, size_t sample, const int32_t *modes, double weight)
{
  job->weights[sample] = weight;
  MC_UNROLL
  for (int j = 0; j < photons; j++)
    job->modes[sample * photons + j] = modes[j];
}

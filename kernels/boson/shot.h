/* The life of one shot: what the source emits, where each photon goes, and what the detectors make of it.
 *
 * Photons that interfere are placed by Clifford and Clifford's algorithm B (arXiv:1706.01260): taken in random order,
 * photon k goes to mode i with probability ∝ |Σ_l A_il·m_l|², where m_l is the permanent of the earlier modes' rows and
 * the first k photons' columns without l. */
#pragma once

#include "kernels/boson/sampler_backend.h"
#include "kernels/core/atomic.h"
#include "kernels/core/number.h"
#include "kernels/random/philox.h"

#define MC_SHOT_LOST UINT16_MAX

/* A shot's draws are numbered by blocks: these, and then 2¹⁶·k onwards for placing photon k. */
enum { MC_BLOCK_ORDER = 0, MC_BLOCK_EMISSION = 256, MC_BLOCKS_PER_PHOTON = 1 << 16 };

typedef struct {
  McStream stream;
  uint64_t sample;
} McShotDraws;

MC_INLINE McShotDraws
mc_shot_draws (const McShotJob *job, size_t shot)
{
  const uint32_t which = (uint32_t) shot / job->tries;
  McShotDraws draws = { job->samples.stream,
                        job->samples.first + (job->pending != NULL ? job->pending[which] : which) };

  /* The counter is full, so attempts step the key, by an amount that no two chosen seeds differ by. */
  draws.stream.seed += (job->first_attempt + ((uint32_t) shot - which * job->tries)) * 0x9E3779B97F4A7C15;
  return draws;
}

MC_INLINE uint16_t
mc_shot_alone (const McCircuit *circuit, int photon, uint32_t word)
{
  return (uint16_t) mc_alias_pick (circuit->aliases + photon * circuit->modes, circuit->modes, word);
}

/* Places the photons that are distinguishable from all others, and lists the rest. Gives how many arrive. */
MC_INLINE int
mc_shot_emit_noisily (const McShotJob *job, const McShotDraws *draws, McShot *shot)
{
  int others = 0;

  for (int first = 0; first < job->circuit.photons; first += MC_LANES) {
    const McPhilox draw = mc_draw_blocks (draws->stream, draws->sample, MC_BLOCK_EMISSION + first);
    for (int lane = 0; lane < MC_LANES && first + lane < job->circuit.photons; lane++) {
      if (mc_word_of (draw.word[0], lane) < job->interferes)
        shot->photon[shot->interfering++] = (uint8_t) (first + lane);
      else if (mc_word_of (draw.word[0], lane) < job->arrives)
        shot->mode[job->width - ++others] =
            mc_shot_alone (&job->circuit, first + lane, mc_word_of (draw.word[1], lane));
      if (mc_word_of (draw.word[2], lane) < job->second)
        shot->mode[job->width - ++others] =
            mc_shot_alone (&job->circuit, first + lane, mc_word_of (draw.word[3], lane));
    }
  }
  return shot->interfering + others;
}

MC_INLINE void
mc_shot_shuffle (const McShotDraws *draws, McShot *shot, int count)
{
  for (int first = 0; first < count; first += 4 * MC_LANES) {
    const McPhilox draw = mc_draw_blocks (draws->stream, draws->sample, MC_BLOCK_ORDER + first / 4);
    MC_UNROLL_ON_GPU
    for (int i = 0; i < 4 * MC_LANES; i++) {
      if (first + i >= count)
        break;
      const uint32_t other =
          (uint32_t) ((uint64_t) mc_word_of (draw.word[i % 4], i / 4) * (uint32_t) (first + i + 1) >> 32);
      const uint8_t photon = shot->photon[first + i];
      shot->photon[first + i] = shot->photon[other];
      shot->photon[other] = photon;
    }
  }
}

MC_INLINE void
mc_shot_emit (const McShotJob *job, const McShotDraws *draws, McShot *shot)
{
  const bool ideal = job->interferes > UINT32_MAX && job->second == 0;

  for (int i = 0; i < job->width; i++)
    shot->mode[i] = MC_SHOT_LOST;
  for (int i = 0; i < job->circuit.photons; i++)
    shot->photon[i] = (uint8_t) i;
  shot->interfering = ideal ? (uint8_t) job->circuit.photons : 0;
  /* A shot that cannot pass the selection is not worth placing. */
  if (!ideal && mc_shot_emit_noisily (job, draws, shot) < job->experiment.min_detected)
    shot->interfering = 0;
  mc_shot_shuffle (draws, shot, shot->interfering);
}

/* The mode of the last of `count` photons, by rejection, in about `count` tries however many modes there are. A try
 * takes photon l with probability ∝ |m_l| and sends it through alone; by Cauchy and Schwarz,
 * |Σ A_il·m_l|² ≤ (Σ |m_l|)(Σ |m_l|·|A_il|²). Each lane makes a try, and the first that succeeds counts. */
MC_INLINE uint16_t
mc_shot_place (const McCircuit *circuit, const McShotDraws *draws, int count, const int *photon,
               const McComplex *minors)
{
  double size[MC_SAMPLER_MAX_PHOTONS];
  double total = 0;

  MC_UNROLL_ON_GPU
  for (int l = 0; l < count; l++) {
    size[l] = sqrt (minors[l].re * minors[l].re + minors[l].im * minors[l].im);
    total += size[l];
  }
  for (uint32_t tries = 0;; tries += MC_LANES) {
    const McPhilox draw = mc_draw_blocks (draws->stream, draws->sample, count * MC_BLOCKS_PER_PHOTON + tries);
    const double *rows[MC_LANES];
    uint16_t mode[MC_LANES];
    McReal rest = mc_uniform_lanes (draw.word[0]) * total;
    McBits chosen = mc_splat_bits (photon[0]);

    MC_UNROLL_ON_GPU
    for (int l = 1; l < count; l++) {
      rest -= size[l - 1];
      chosen = MC_CHOOSE (mc_bits_of (rest) >= 0, mc_splat_bits (photon[l]), chosen);
    }
    MC_UNROLL
    for (int lane = 0; lane < MC_LANES; lane++) {
      mode[lane] = mc_shot_alone (circuit, (int) MC_LANE (chosen, lane), mc_word_of (draw.word[1], lane));
      rows[lane] = &circuit->amplitudes[mode[lane] * circuit->pitch].re;
    }
    /* One photon needs no test. The last clause is never met, unless rounding has left no minor at all. */
    if (count == 1 || tries + MC_LANES == MC_BLOCKS_PER_PHOTON)
      return mode[0];

    McNumber amplitude = mc_real_number (mc_splat (0));
    McReal bound = mc_splat (0);
    MC_UNROLL_ON_GPU
    for (int l = 0; l < count; l++) {
      const McNumber entry = mc_load (MC_COMPLEX, rows, photon[l]);
      amplitude =
          mc_multiply_add (MC_COMPLEX, entry, mc_number (mc_splat (minors[l].re), mc_splat (minors[l].im)), amplitude);
      bound += mc_squared_modulus (entry) * size[l];
    }
    const int lane =
        mc_first_negative_lane (mc_uniform_lanes (draw.word[2]) * total * bound - mc_squared_modulus (amplitude));
    if (lane < MC_LANES)
      return mode[MC_LANES > 1 ? lane : 0];
  }
}

MC_INLINE bool
mc_rule_accepts (const McRule *rule, const uint16_t *modes, int count)
{
  uint64_t stack = 0;

  for (int i = 0; i < rule->steps; i++) {
    const McRuleStep step = rule->step[i];
    const uint64_t top = stack & 1;
    int photons = 0;

    for (int j = 0; step.operation == MC_RULE_TEST && j < count; j++)
      photons += (int) (rule->conditions_of_mode[modes[j]] >> step.condition & 1);
    if (step.operation == MC_RULE_TEST)
      stack = stack << 1 | (photons >= step.least && photons <= step.most);
    else if (step.operation == MC_RULE_NOT)
      stack ^= 1;
    else if (step.operation == MC_RULE_AND)
      stack = stack >> 1 & (~(uint64_t) 1 | top);
    else
      stack = step.operation == MC_RULE_OR ? stack >> 1 | top : stack >> 1 ^ top;
  }
  return (stack & 1) != 0;
}

/* Sorts what is detected to the front of the shot's modes, and gives how many that is. */
MC_INLINE int
mc_shot_sort (const McShotJob *job, McShot *shot)
{
  int detected = 0;

  for (int i = 0; i < job->width; i++) {
    const uint16_t mode = shot->mode[i];
    bool seen = mode < job->circuit.outputs;

    for (int j = 0; job->experiment.threshold && j < detected; j++)
      seen = seen && shot->mode[j] != mode;
    if (!seen)
      continue;
    /* With no branch on the data, which would be mispredicted. */
    uint16_t carried = mode;
    for (int j = 0; j < detected; j++) {
      const uint16_t here = shot->mode[j];
      shot->mode[j] = here < carried ? here : carried;
      carried = here < carried ? carried : here;
    }
    shot->mode[detected++] = carried;
  }
  return detected;
}

MC_INLINE void
mc_shot_detect (const McShotJob *job, size_t index, McShot *shot)
{
  const int detected = mc_shot_sort (job, shot);

  if (detected < job->experiment.min_detected
      || (job->experiment.rule != NULL && !mc_rule_accepts (job->experiment.rule, shot->mode, detected)))
    return;
  for (int i = 0; i < job->width; i++)
    job->rows[index * job->width + i] = i < detected ? shot->mode[i] : -1;
  if (job->best != NULL)
    mc_atomic_raise (job->best + (uint32_t) index / job->tries, job->tries - (uint32_t) index % job->tries);
}

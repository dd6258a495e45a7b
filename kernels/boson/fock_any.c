#include "kernels/boson/fock.h"
#include "kernels/core/each.h"
#include "kernels/core/lanes.h"

/* The patterns of a run mostly differ only in their lowest photons, so the x of so many are remembered. */
#define GUESSES 16

/* The greatest x whose rank is at most `rank`. */
MC_INLINE int
search (const uint32_t *ranks, int modes, uint32_t rank, int guess)
{
  int x = 0;

  if (MC_LANES > 1 && ranks[guess] <= rank && (guess + 1 == modes || rank < ranks[guess + 1]))
    return guess;
  for (int left = modes; left > 1; left -= left / 2)
    x += ranks[x + left / 2] <= rank ? left / 2 : 0;
  return x;
}

/* amplitude(n) = Σᵢ √nᵢ · Aᵢ · amplitude(n less a photon in mode i). The pattern is read off its rank from the top
 * photon down; taking photon j out moves each of those above it down one place. */
MC_INLINE void
find_amplitude (const McFockJob *job, size_t item, int *guesses)
{
  const McCircuit *circuit = &job->circuit;
  const int modes = circuit->modes;
  uint32_t below = job->after != NULL ? job->first_rank + (uint32_t) item : job->first_rank - (uint32_t) item;
  uint32_t above = 0;
  McComplex sum = { 0, 0 };

  for (int j = job->photons - 1, together = 1; j >= 0; j--) {
    const uint32_t *ranks = job->ranks + (size_t) j * modes;
    const int x = j > 0 ? search (ranks, modes, below, guesses[j % GUESSES]) : (int) below;
    const int mode = modes - 1 - x;

    if (MC_LANES > 1)
      guesses[j % GUESSES] = x;
    below -= ranks[x];
    if (job->modes != NULL)
      job->modes[(item + 1) * job->photons - 1 - j] = mode < circuit->outputs ? mode : -1;
    if (j > 0 && below >= ranks[x - modes]) {
      together++;
    } else {
      const McComplex one = { 1, 0 };
      const McComplex rest = job->before != NULL ? job->before[below + above] : one;
      const McComplex entry = circuit->amplitudes[mode * circuit->pitch + job->added];
      const double factor = job->scale * (together > 1 ? sqrt ((double) together) : 1);

      sum.re += factor * (entry.re * rest.re - entry.im * rest.im);
      sum.im += factor * (entry.re * rest.im + entry.im * rest.re);
      together = 1;
    }
    above += j > 0 ? ranks[x - modes] : 0;
  }
  if (job->after != NULL) {
    job->after[job->first_rank + item] = sum;
    return;
  }
  const McMoments moments = { sum.re * sum.re + sum.im * sum.im, 0, 0 };
  job->moments[item] = moments;
}

MC_INLINE void
add_photon_stage (const McFockJob *job, size_t run)
{
  const size_t length = MC_FOCK_RUN (MC_LANES == 1);
  int guesses[GUESSES] = {};

  for (size_t item = run * length; item < MIN (job->patterns, (run + 1) * length); item++)
    find_amplitude (job, item, guesses);
}

MC_DEFINE_EACH (add_photon, McFockJob, add_photon_stage)

const McFockBackend MC_THIS_BACKEND (mc_fock) = { add_photon };

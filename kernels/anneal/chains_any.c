/* All that is done to chains between sweeps: starting them, their energies, exchanges, and taking out the results. */
#include "kernels/anneal/real_update.h"
#include "kernels/core/each.h"

#define IS_GPU (MC_LANES == 1)

MC_INLINE uint32_t
given_word (const McStartJob *job, size_t group, uint32_t variable)
{
  uint32_t word = 0;

  for (uint32_t bit = 0; bit < MC_GROUP; bit++) {
    const size_t row = ((job->chains.first_group + group) * MC_GROUP + bit) % job->given_rows;
    word |= (uint32_t) job->given[row * job->chains.sites + variable] << bit;
  }
  return word;
}

MC_INLINE void
start_variable (const McStartJob *job, size_t item)
{
  const McChains *chains = &job->chains;
  const size_t group = item / chains->sites;
  const uint32_t variable = item % chains->sites;
  const uint32_t given = job->given != NULL ? given_word (job, group, variable) : 0;

  for (size_t chain = group * chains->per_group; chain < (group + 1) * chains->per_group; chain++) {
    for (uint32_t slice = 0; slice < chains->slices; slice++) {
      const McPhilox drawn = mc_draws_at (mc_draws_of (chains, MC_DRAW_START, chain, slice), variable, 0);
      chains->spins[(chain * chains->slices + slice) * chains->words + job->site_of[variable]] =
          job->given != NULL ? given : mc_word_of (drawn.word[0], 0);
    }
  }
}

/* Threads of a GPU take terms in turn, and those of the CPU take runs of them. */
MC_INLINE void
sum_piece (const McEnergyJob *job, size_t item)
{
  const McModel *model = &job->model;
  const size_t piece = item % job->pieces;
  const bool is_rest = item / job->pieces % job->parts != 0;
  const uint32_t *layer = job->layers + item / job->pieces / job->parts * job->words;
  const size_t end = IS_GPU ? model->terms : model->terms * (piece + 1) / job->pieces;
  McReal sums[MC_GROUP / MC_LANES];
  memset (sums, 0, sizeof sums);
  MC_UNROLL_TWICE
  for (size_t term = IS_GPU ? piece : model->terms * piece / job->pieces; term < end;
       term += IS_GPU ? job->pieces : 1) {
    const bool is_field = model->kind == MC_ISING && model->row[term] == model->column[term];
    const uint32_t first = layer[job->site_of[model->row[term]]];
    const uint32_t second = is_field ? 0 : layer[job->site_of[model->column[term]]];
    const double on_grid = (model->value[term] + job->rounder) - job->rounder;

    mc_add_group (MC_GROUP, sums, model->kind == MC_QUBO ? first & second : first ^ second,
                  is_rest ? model->value[term] - on_grid : on_grid);
  }
  MC_UNROLL
  for (int v = 0; v < MC_GROUP / MC_LANES; v++)
    ((McReal *) (job->sums + item * MC_GROUP))[v] = sums[v];
}

MC_INLINE void
add_read_pieces (const McEnergyJob *job, size_t item)
{
  const double *sums = job->sums + item / MC_GROUP * job->parts * job->pieces * MC_GROUP + item % MC_GROUP;
  double energy = 0;

  for (uint32_t part = 0; part < job->parts; part++) {
    double sum = 0;
    MC_UNROLL_LOADS
    for (uint32_t piece = 0; piece < job->pieces; piece++)
      sum += sums[(size_t) (part * job->pieces + piece) * MC_GROUP];
    energy += (part == 0 ? job->constant[0] : job->constant[1]) + job->slope * sum;
  }
  job->energies[item] = energy;
}

MC_INLINE void
find_read_lowest (const McKeepJob *job, size_t read)
{
  const size_t layers = (size_t) job->chains.per_group * job->chains.slices;
  const double *energies = job->energies + read / MC_GROUP * layers * MC_GROUP + read % MC_GROUP;
  double lowest = job->afresh ? INFINITY : job->lowest[read];
  int32_t source = -1;

  for (uint32_t layer = 0; layer < job->candidates; layer++) {
    if (energies[(size_t) layer * MC_GROUP] < lowest) {
      lowest = energies[(size_t) layer * MC_GROUP];
      source = (int32_t) layer;
    }
  }
  job->lowest[read] = lowest;
  job->sources[read] = source;
}

MC_INLINE void
keep_word (const McKeepJob *job, size_t item)
{
  const McChains *chains = &job->chains;
  const size_t group = item / chains->words;
  const uint32_t *spins =
      chains->spins + group * chains->per_group * chains->slices * chains->words + item % chains->words;
  uint32_t word = job->afresh ? 0 : job->kept[item];

  for (uint32_t bit = 0; bit < MC_GROUP; bit++) {
    const int32_t source = job->sources[group * MC_GROUP + bit];
    if (source >= 0)
      word ^= (word ^ spins[(size_t) source * chains->words]) & 1U << bit;
  }
  job->kept[item] = word;
}

MC_INLINE void
offer_chain (const McExchangeJob *job, size_t chain)
{
  const uint32_t place = chain % job->chains.per_group;
  const double *energies = job->energies + chain * MC_GROUP;
  uint32_t words[MC_GROUP];
  uint32_t mask = 0;

  if (place / 2 % 2 == job->round % 2 && place + 2 < job->chains.per_group) {
    const double gap = ((double) job->betas[place] - job->betas[place + 2]) / job->scale;
    mc_draw_group (mc_draws_of (&job->chains, MC_DRAW_EXCHANGE, chain, job->round), 0, 0, MC_GROUP, words);
    MC_UNROLL_ON_GPU
    for (uint32_t bit = 0; bit < MC_GROUP; bit++)
      mask |= (uint32_t) (words[bit] + 0.5 < 0x1p32 * exp (gap * (energies[bit] - energies[2 * MC_GROUP + bit])))
              << bit;
  }
  job->masks[chain] = mask;
}

MC_INLINE void
exchange_word (const McExchangeJob *job, size_t item)
{
  const uint32_t mask = job->masks[(uint32_t) item / job->chains.words];

  if (mask == 0)
    return;
  uint32_t *colder = job->chains.spins + item;
  uint32_t *warmer = colder + 2 * (size_t) job->chains.words;
  const uint32_t moving = (*colder ^ *warmer) & mask;
  *colder ^= moving;
  *warmer ^= moving;
}

MC_INLINE void
unpack_run (const McUnpackJob *job, size_t item)
{
  const uint32_t run = MC_UNPACK_RUN (IS_GPU);
  const uint32_t runs = (job->variables + run - 1) / run;
  const size_t row = item / runs;
  const uint32_t first = (uint32_t) (item - row * runs) * run;
  const uint32_t *layer = job->layers + (job->first + row) / MC_GROUP * job->words;
  const uint32_t bit = (job->first + row) % MC_GROUP;
  const McUnpackJob own = *job;

  for (uint32_t variable = first; variable < MIN (first + run, own.variables); variable++)
    own.spins[row * own.variables + variable] =
        (int8_t) (own.clear + (own.set - own.clear) * (int) (layer[own.site_of[variable]] >> bit & 1));
}

MC_DEFINE_EACH (start, McStartJob, start_variable)
MC_DEFINE_EACH (sum_pieces, McEnergyJob, sum_piece)
MC_DEFINE_EACH (add_pieces, McEnergyJob, add_read_pieces)
MC_DEFINE_EACH (find_lowest, McKeepJob, find_read_lowest)
MC_DEFINE_EACH (keep_lowest, McKeepJob, keep_word)
MC_DEFINE_EACH (offer_exchange, McExchangeJob, offer_chain)
MC_DEFINE_EACH (exchange, McExchangeJob, exchange_word)
MC_DEFINE_EACH (unpack, McUnpackJob, unpack_run)

const McChainsBackend MC_THIS_BACKEND (mc_chains) = { start,       sum_pieces,     add_pieces, find_lowest,
                                                      keep_lowest, offer_exchange, exchange,   unpack };

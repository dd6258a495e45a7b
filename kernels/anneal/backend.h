/* What the annealer asks of a processor.
 *
 * Reads go in groups of 32, one in each bit of a word; a set bit is the spin −1, or x = 1. A layer is a word for each
 * site. A chain is the layers that are swept together: one, or the slices of a path integral. A group has one chain,
 * or several at different temperatures. */
#pragma once

#include "kernels/anneal/model.h"
#include "kernels/core/backend.h"
#include "kernels/random/stream.h"

G_BEGIN_DECLS

/* For launchers as well as kernels. */
#ifdef __CUDACC__
#define MC_LAYOUT static __host__ __device__ __forceinline__
#else
#define MC_LAYOUT static inline
#endif

#define MC_GROUP 32
/* Those that one block of draws serves. The CPU has a quicker way for so few, in single precision. */
#define MC_FEW_READS 4
/* Stands for T = 0, and leaves room in a float for the energy that it multiplies. */
#define MC_QUENCH 1e25F
/* Single flips cannot move strongly bonded slices, so every so many sweeps end by trying all slices at once. */
#define MC_WORLD_LINE_PERIOD 16

typedef enum { MC_PRECISION_AUTO, MC_PACKED, MC_SINGLE, MC_DOUBLE } McPrecision;

typedef struct {
  uint64_t seed;
  uint32_t first_group, groups;
  uint32_t per_group, slices;
  uint32_t words; /* in a layer: a multiple of 32, and more than the sites. Those after the sites are 0 */
  uint32_t sites;
  size_t reads; /* that are wanted of the groups */
  uint32_t *spins;
} McChains;

/* One sweep samples exp(−beta·Σ E(slice) + bond·Σ s·s(next slice)). */
typedef struct {
  float beta, bond;
} McStep;

MC_LAYOUT float
mc_step_beta (double beta)
{
  return (float) MIN (beta, MC_QUENCH / 2);
}

MC_LAYOUT bool
mc_tries_world_lines (uint32_t slices, uint32_t sweep)
{
  return slices > 1 && sweep % MC_WORLD_LINE_PERIOD == MC_WORLD_LINE_PERIOD - 1;
}

typedef struct {
  McChains chains;
  const McStep *steps;
  uint32_t first, count;
  const float *betas; /* for each chain of a group, in place of the steps' own until the quench; or NULL */
  bool shares_draws;  /* allows what packed_update.h describes */
  void *workspace;    /* the engine's own, which lasts from one call to the next and starts as zeros */
} McSweeps;

/* A site's edges are `stride` apart, so that neighbouring threads read neighbouring words. */
typedef struct {
  uint32_t first, stride, edges;
} McSite;

/* The same in one word, for one load. */
typedef uint64_t McSiteWord;

#define MC_MAX_SITE_EDGES ((1 << 26) - 1)

MC_LAYOUT McSiteWord
mc_site_word (McSite site)
{
  return (uint64_t) (site.edges << 6 | site.stride) << 32 | site.first;
}

MC_LAYOUT McSite
mc_site (McSiteWord word)
{
  const McSite site = { (uint32_t) word, (uint32_t) (word >> 32) & 63, (uint32_t) (word >> 38) };
  return site;
}

/* Updates that do not affect each other: some sites of one colour, in every second slice from `slice`, `count` times.
 * A count of 0 means all slices together. On a GPU, a team of threads may share the edges of each site. */
typedef struct __attribute__ ((aligned (16))) {
  uint32_t site, sites;
  uint16_t slice, count;
  uint32_t team; /* 1 or MC_HUB_TEAM */
} McPhase;

/* A field is an edge to the word after the sites. Packed edges are all of one unit, so a stronger coupling has several;
 * their top bit is set if it is negative, and they lie in fours, which `first` and `stride` count. */
typedef struct {
  McPrecision precision;
  int digits; /* of a packed counter */
  bool has_odd_sites;
  const McSiteWord *sites;
  const uint32_t *to;
  const void *weights;
  const McPhase *phases; /* those of a sweep, and then a phase of whole world lines for each colour */
  uint32_t sweep_phases, colours;
  uint32_t widest; /* the most updates in a phase */
} McSparse;

#define MC_HUB_TEAM 32
#define MC_NEGATIVE_EDGE (1U << 31)

MC_LAYOUT uint32_t
mc_edge_place (bool is_packed, McSite site, uint32_t edge)
{
  return is_packed ? 4 * (site.first + edge / 4 * site.stride) + edge % 4 : site.first + edge * site.stride;
}

MC_LAYOUT uint32_t
mc_phase_items (McPhase phase)
{
  return phase.sites * (phase.count > 0 ? phase.count : 1U) * phase.team;
}

MC_LAYOUT uint32_t
mc_phases_in_sweep (const McSparse *sparse, uint32_t slices, uint32_t sweep)
{
  return sparse->sweep_phases + (mc_tries_world_lines (slices, sweep) ? sparse->colours : 0);
}

#define MC_CASES_OF_DIGITS(statement)                                                                                  \
  MC_CASE (2, statement)                                                                                               \
  MC_CASE (3, statement)                                                                                               \
  MC_CASE (5, statement)                                                                                               \
  MC_CASE (6, statement)                                                                                               \
  MC_CASE (8, statement)                                                                                               \
  MC_CASE (11, statement)

/* The arithmetic as one constant: the digits if it is packed, or one of these. */
enum { MC_IN_SINGLE = 0, MC_IN_DOUBLE = 1 };
#define MC_SWITCH_ARITHMETIC(sparse, statement)                                                                        \
  switch ((sparse)->precision == MC_PACKED ? (sparse)->digits : (sparse)->precision == MC_DOUBLE) {                    \
    MC_CASES_OF_DIGITS (statement)                                                                                     \
    MC_CASE (MC_IN_DOUBLE, statement)                                                                                  \
  default:                                                                                                             \
    statement (MC_IN_SINGLE);                                                                                          \
  }

/* The words that a chain's shared draws take. */
#define MC_POOL_WORDS(digits, words) (((digits) + 2) * ((words) / MC_GROUP))

typedef struct {
  McSweeps sweeps;
  McSparse sparse;
  bool splits_groups; /* gives each byte of the words to a processor of its own */
  bool has_few_reads; /* chooses few_reads.h */
  /* Only for one phase at a time. With no sites, it is the drawing that comes before the first. */
  McPhase phase;
  uint32_t items; /* in each chain */
} McSparseJob;

/* A whole number of vectors on any processor, even of packed couplings. */
#define MC_DENSE_ALIGNMENT 128

/* The bytes that a GPU fetches of a row ahead of time. As many more follow the last row. */
#define MC_DENSE_OVERREAD 1024

/* A packed row of n couplings is n/4 numbers of 16 bits. Digit q of number k, in base 16, is 8 more than the coupling
 * to site q·n/4 + k. */
typedef struct {
  McPrecision precision;
  uint32_t width;       /* the sites, with padding */
  const void *rows;     /* J */
  const double *all_up; /* h + ΣJ */
  size_t replica_bytes; /* of workspace for a read in a chain */
} McDense;

/* Of a sum of couplings. */
MC_LAYOUT uint32_t
mc_sum_bytes (McPrecision precision)
{
  return precision == MC_PACKED ? 2 : precision == MC_SINGLE ? 4 : 8;
}

MC_LAYOUT uint32_t
mc_row_bytes (McPrecision precision, uint32_t width)
{
  return precision == MC_PACKED ? width / 2 : width * mc_sum_bytes (precision);
}

typedef struct {
  McSweeps sweeps;
  McDense dense;
} McDenseJob;

/* Each pair of chains in a group, up to `pairs`, exchanges some clusters. `marks` has a layer for each pair. */
typedef struct {
  McChains chains;
  McSparse sparse;
  uint32_t sweep, pairs;
  uint32_t *marks;
} McClusterJob;

typedef struct {
  int processors;     /* that each take a chain */
  int split;          /* how many can share the bits of an unpacked chain */
  size_t chain_bytes; /* the most that one can hold of a chain */
} McRoom;

typedef struct {
  McRoom (*room) (const McDevice *device);
  /* Whole sweeps, a chain to a processor. `cost` is the operations for a chain, or for a read of a dense one. */
  gboolean (*sparse) (const McDevice *device, const McSparseJob *job, double cost, GError **error);
  gboolean (*dense) (const McDevice *device, const McDenseJob *job, double cost, const McStop *stop, GError **error);
  /* One phase of the first sweep, spread over all processors. */
  MC_EACH (phase, McSparseJob);
  gboolean (*clusters) (const McDevice *device, const McClusterJob *job, double cost, GError **error);
} McSweepBackend;

MC_DECLARE_BACKENDS (McSweepBackend, mc_sweep);

/* Read r starts from row r of `given`, which has a byte for each variable and repeats; without it, at random. */
typedef struct {
  McChains chains;
  const uint32_t *site_of;
  const uint8_t *given;
  size_t given_rows;
} McStartJob;

/* An energy is constant + slope·Σ value, over the terms whose spins differ or, in a QUBO, are both set. Each value is
 * split into a multiple of a grid, whose sums are exact, and the rest. */
typedef struct {
  McModel model;
  const uint32_t *site_of;
  double rounder; /* adding and subtracting it rounds to the grid */
  double constant[2], slope;
  uint32_t pieces, parts; /* 1 part leaves out the rest */
  uint32_t words;
  const uint32_t *layers;
  double *sums;     /* [layer][part][piece][bit] */
  double *energies; /* [layer][bit] */
} McEnergyJob;

/* Each read keeps the lowest of its first `candidates` layers, if that beats what it has or `afresh`. */
typedef struct {
  McChains chains;
  uint32_t candidates;
  bool afresh;
  const double *energies;
  double *lowest;
  int32_t *sources; /* for each read, the layer or −1 */
  uint32_t *kept;   /* a layer for each group */
} McKeepJob;

/* Chains 2k and 2k + 1 are at the same temperature. Each may change places with the one 2 after it; those whose k is
 * odd when the round is, and even when it is even. */
typedef struct {
  McChains chains;
  uint32_t round;
  const float *betas;
  double scale; /* the energy that the betas take as 1 */
  const double *energies;
  uint32_t *masks; /* for each chain, the reads that do */
} McExchangeJob;

typedef struct {
  const uint32_t *layers, *site_of;
  uint32_t words, variables;
  size_t first; /* counted from the first layer's reads */
  int8_t clear, set;
  int8_t *spins;
} McUnpackJob;

typedef struct {
  MC_EACH (start, McStartJob);             /* for each variable of each group */
  MC_EACH (sum_pieces, McEnergyJob);       /* for each piece, part and layer */
  MC_EACH (add_pieces, McEnergyJob);       /* for each bit of each layer */
  MC_EACH (find_lowest, McKeepJob);        /* for each bit of each group */
  MC_EACH (keep_lowest, McKeepJob);        /* for each word of each group */
  MC_EACH (offer_exchange, McExchangeJob); /* for each chain */
  MC_EACH (exchange, McExchangeJob);       /* for each word of each chain */
  MC_EACH (unpack, McUnpackJob);           /* for each MC_UNPACK_RUN variables of each read */
} McChainsBackend;

MC_DECLARE_BACKENDS (McChainsBackend, mc_chains);

#define MC_UNPACK_RUN(is_gpu) ((is_gpu) ? 1U : 4096U)

G_END_DECLS

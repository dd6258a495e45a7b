/* BMCTE: draws photons as if they were distinguishable, and weights each sample by how much likelier it is for bosons.
 * Arrays are in the memory of the circuit's device. */
#pragma once

#include "kernels/boson/circuit.h"
#include "kernels/histogram/tally.h"
#include "kernels/random/stream.h"

G_BEGIN_DECLS

#define MC_BMCTE_MAX_PHOTONS 24

typedef enum {
  MC_WEIGHT_UNBIASED, /* |perm M|² / (perm |M|² · Π input[m]!) */
  MC_WEIGHT_RAW,      /* |perm M|² / p!, which does not give the boson distribution */
  MC_WEIGHT_NONE      /* 1: distinguishable photons */
} McWeight;

/* In the order of McWeight, ending in NULL. */
extern const char *const mc_weight_names[];

/* modes is [count][photons]. */
gboolean mc_bmcte_sample (const McCircuit *circuit, const McSamples *samples, int32_t *modes, GError **error);

/* matrices is [count][photons][photons]. */
gboolean mc_bmcte_gather (const McCircuit *circuit, gsize count, const int32_t *modes, McComplex *matrices,
                          GError **error);

/* `matrices` is read only for the unbiased weight, and `permanents` not for none. */
gboolean mc_bmcte_weigh (const McCircuit *circuit, McWeight weight, gsize count, const McComplex *matrices,
                         const McComplex *permanents, double *weights, GError **error);

/* All the stages and a tally of the modes, with no matrix written to memory. */
gboolean mc_bmcte_fused (const McCircuit *circuit, McWeight weight, const McSamples *samples, McTally *tally,
                         GError **error);

/* Operations for one sample. */
double mc_bmcte_sample_cost (int photons);
double mc_bmcte_weigh_cost (McWeight weight, int photons);
double mc_bmcte_fused_cost (McWeight weight, int photons);

G_END_DECLS

/* The exact probability of every output pattern. The state is built up one photon at a time, by applying that photon's
 * creation operator, which takes p multiplications for each pattern where a permanent would take p·2^p. */
#pragma once

#include "kernels/boson/circuit.h"
#include "kernels/core/backend.h"
#include "kernels/histogram/binning.h"

G_BEGIN_DECLS

#define MC_FOCK_MAX_PHOTONS 1000

typedef struct McFock McFock;

double mc_fock_patterns (int photons, int modes);

/* Computes the state before the last photon. The circuit, made from `input`, must outlast it and have fewer than 2³²
 * patterns. */
McFock *mc_fock_new (const McCircuit *circuit, const int *input, const McStop *stop, GError **error);
void mc_fock_free (McFock *fock);

/* Patterns `first` onwards, in ascending order of their sorted modes, to arrays on the host: modes[count][photons],
 * with −1 for a mode of loss, and each probability as the `wx` of its moments. */
gboolean mc_fock_list (const McFock *fock, guint64 first, gsize count, int32_t *modes, McMoments *moments,
                       GError **error);

/* Operations for one pattern. */
double mc_fock_cost (int photons);

/* A pattern of k photons has the rank Σ_j ranks[j][x_j], where the x_j are N − 1 less its modes, in ascending order. */
typedef struct {
  McCircuit circuit;
  const uint32_t *ranks; /* [photons][modes]: (x + j) choose (j + 1) */
  int photons;           /* in the new state */
  int added;             /* the circuit's column for the last of them */
  double scale;
  const McComplex *before;
  uint32_t first_rank;
  size_t patterns;
  McComplex *after; /* or else the two below, which go down in rank */
  int32_t *modes;
  McMoments *moments;
} McFockJob;

#define MC_FOCK_RUN(is_gpu) ((is_gpu) ? 1U : 64U)

typedef struct {
  MC_EACH (add_photon, McFockJob); /* for each MC_FOCK_RUN patterns */
} McFockBackend;

MC_DECLARE_BACKENDS (McFockBackend, mc_fock);

G_END_DECLS

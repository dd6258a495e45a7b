/* Makes and checks unitaries, on the host. A matrix is row-major, and U[out][in] leads from an input to an output. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

/* 4 GB for the matrix. */
#define MC_MAX_MODES 16384

/* Rounding in saved files stays below this; anything beyond it is another matrix. */
#define MC_UNITARY_TOLERANCE 5e-3

void mc_unitary_identity (McComplex *unitary, int modes);

/* U[j][k] = exp(2πi·jk/N)/√N. */
void mc_unitary_fourier (McComplex *unitary, int modes);

void mc_unitary_transpose (McComplex *unitary, int modes);

/* Number `index` of the seed's Haar-random unitaries. */
gboolean mc_unitary_haar (McComplex *unitary, int modes, guint64 seed, guint32 index, const McStop *stop,
                          GError **error);

/* `depth` layers of Haar-random splitters: between modes 0 and 1, 2 and 3 and so on, then 1 and 2, 3 and 4, in turn. */
gboolean mc_unitary_mesh (McComplex *unitary, int modes, guint64 depth, guint64 seed, guint32 index, const McStop *stop,
                          GError **error);

/* The chance that a photon entering each mode alone comes out. */
void mc_unitary_transmissions (const McComplex *matrix, int modes, double *transmissions);

/* For a lossy matrix: lowers singular values above 1 to 1, and gives the most that one was lowered by. Fails beyond
 * MC_UNITARY_TOLERANCE. */
gboolean mc_unitary_clip_gain (McComplex *matrix, int modes, double *deviation, GError **error);

/* Replaces a matrix by the nearest unitary, and gives how far it was from one: the largest entry of UU† − 1.
 * Fails beyond MC_UNITARY_TOLERANCE. */
gboolean mc_unitary_repair (McComplex *unitary, int modes, double *deviation, const McStop *stop, GError **error);

G_END_DECLS

/* State vectors, and what can be done to one in a pass over its memory. Qubit q is bit q of an amplitude's index. */
#pragma once

#include "kernels/core/device.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

/* 2 PB in single precision. */
#define MC_MAX_QUBITS 48

typedef struct {
  McDevice device;
  McType type; /* MC_COMPLEX64 or MC_COMPLEX128 */
  int qubits;
  void *amplitudes; /* from mc_device_alloc */
} McState;

/* The indices i with (i & mask) == bits. All zero is every index. */
typedef struct {
  guint64 mask, bits;
} McOutcome;

gsize mc_state_bytes (const McState *state);

/* Sets the outcome's amplitudes or, with `exclude`, all the others. */
gboolean mc_state_set (const McState *state, McOutcome outcome, gboolean exclude, McComplex value, GError **error);

/* |0…0⟩. */
gboolean mc_state_set_ground (const McState *state, GError **error);

gboolean mc_state_scale (const McState *state, McComplex factor, GError **error);

/* Adds `factor` times another state of the same device, type and size. */
gboolean mc_state_add (const McState *state, const McState *other, McComplex factor, GError **error);

/* Σ|amplitude|² over the outcome. Sums are in double precision, and in an order that threads do not change. */
gboolean mc_state_norm (const McState *state, McOutcome outcome, double *norm, GError **error);

/* Σ conj(bra)·ket. */
gboolean mc_state_dot (const McState *bra, const McState *ket, McComplex *product, GError **error);

/* Fails unless a state of that whole norm has probabilities. */
gboolean mc_state_check_norm (double norm, GError **error);

/* Keeps only the outcome, scaled to norm 1, and gives the norm that it had. Fails, with the state untouched, if that is
 * no more than rounding in so many gates would leave of an impossible outcome. */
gboolean mc_state_collapse (const McState *state, McOutcome outcome, guint64 gates, double *norm, GError **error);

/* The amplitudes at some indices, and their squared magnitudes. All three arrays are in the device's memory. */
gboolean mc_state_look_up (const McState *state, const guint64 *indices, gsize count, void *amplitudes,
                           double *probabilities, GError **error);

G_END_DECLS

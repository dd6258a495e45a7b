/* Applies gates to a state, many in each pass over its memory. */
#pragma once

#include "kernels/state/state.h"

#include <complex.h>

G_BEGIN_DECLS

/* Acts where all the qubits of `controls` are 1. With no target, it multiplies by matrix[0][0]. With one, it mixes that
 * qubit's 0 and 1. With two, it mixes the states where they differ: first that in which the higher qubit is 0. The
 * matrix is unitary. */
typedef struct {
  guint64 targets, controls;
  double _Complex matrix[2][2];
} McGate;

/* `excited` has every qubit that may be 1 in some amplitude that is not zero, before and after. Memory beyond those is
 * skipped. After a failure the state is meaningless. */
gboolean mc_state_apply (const McState *state, const McGate *gates, gsize count, guint64 *excited, const McStop *stop,
                         GError **error);

G_END_DECLS

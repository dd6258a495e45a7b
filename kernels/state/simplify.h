/* Rewrites gates into cheaper ones.
 *
 * A gate on one qubit is diag(a, b)·[[1, u], [−ū, 1]]. The second factor, a shear, takes half the operations of a full
 * matrix. The first is carried on to the qubit's next gate, and is applied only at the end. */
#pragma once

#include "kernels/state/gates.h"

typedef struct {
  McGate gate;
  gboolean is_shear; /* then it lengthens the state by √(1 + |u|²), which whoever applies it must undo */
} McSimpleGate;

/* An array of McSimpleGate. */
G_GNUC_INTERNAL GArray *mc_gates_simplify (const McGate *gates, gsize count);

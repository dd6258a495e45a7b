/* The named gates of qsim's circuit format, with its global phases. */
#pragma once

#include "kernels/state/gates.h"

G_BEGIN_DECLS

#define MC_MOST_GATE_QUBITS 2
#define MC_MOST_GATE_ANGLES 2

typedef struct {
  const char *name;
  int qubits, angles;
} McGateType;

/* In either case. NULL for an unknown name. */
const McGateType *mc_gate_type_find (const char *name);

/* Appends to an array of McGate what acts as that gate under the controls. Each of `qubits` is a mask of one. */
void mc_gates_append (GArray *gates, const McGateType *type, const guint64 *qubits, const double *angles,
                      guint64 controls);

G_END_DECLS

#include "kernels/state/catalogue.h"

#include <math.h>

enum { P, ID1, H, T, X, Y, Z, S, X_1_2, Y_1_2, HZ_1_2, RX, RY, RZ, RXY, ID2, CZ, CNOT, CX, SW, IS, FS, CP, TYPES };

static const McGateType types[TYPES] = {
  [P] = { "p", 0, 1 },         [ID1] = { "id1", 1, 0 },     [H] = { "h", 1, 0 },           [T] = { "t", 1, 0 },
  [X] = { "x", 1, 0 },         [Y] = { "y", 1, 0 },         [Z] = { "z", 1, 0 },           [S] = { "s", 1, 0 },
  [X_1_2] = { "x_1_2", 1, 0 }, [Y_1_2] = { "y_1_2", 1, 0 }, [HZ_1_2] = { "hz_1_2", 1, 0 }, [RX] = { "rx", 1, 1 },
  [RY] = { "ry", 1, 1 },       [RZ] = { "rz", 1, 1 },       [RXY] = { "rxy", 1, 2 },       [ID2] = { "id2", 2, 0 },
  [CZ] = { "cz", 2, 0 },       [CNOT] = { "cnot", 2, 0 },   [CX] = { "cx", 2, 0 },         [SW] = { "sw", 2, 0 },
  [IS] = { "is", 2, 0 },       [FS] = { "fs", 2, 2 },       [CP] = { "cp", 2, 1 },
};

const McGateType *
mc_gate_type_find (const char *name)
{
  for (const McGateType *type = types; type < types + TYPES; type++)
    if (g_ascii_strcasecmp (name, type->name) == 0)
      return type;
  return NULL;
}

static double complex
turn (double angle)
{
  return cos (angle) + I * sin (angle);
}

/* exp(−i·angle·(X·cos axis + Y·sin axis)/2), with the axis given as a point on the unit circle. */
static McGate
rotation (double complex axis, double angle)
{
  const double complex across = -I * sin (angle / 2);
  return (McGate){ .matrix = { { cos (angle / 2), across * conj (axis) }, { across * axis, cos (angle / 2) } } };
}

/* What a gate does off the diagonal. That of two qubits is symmetric, so their order does not matter. */
static gboolean
find_mixing (gsize type, const double *angles, McGate *gate)
{
  const double complex half = (1 + I) * 0.5;

  if (type == H)
    *gate = (McGate){ .matrix = { { M_SQRT1_2, M_SQRT1_2 }, { M_SQRT1_2, -M_SQRT1_2 } } };
  else if (type == X || type == CNOT || type == CX || type == SW)
    *gate = (McGate){ .matrix = { { 0, 1 }, { 1, 0 } } };
  else if (type == Y)
    *gate = (McGate){ .matrix = { { 0, -I }, { I, 0 } } };
  else if (type == X_1_2)
    *gate = (McGate){ .matrix = { { half, conj (half) }, { conj (half), half } } };
  else if (type == Y_1_2)
    *gate = (McGate){ .matrix = { { half, -half }, { half, half } } };
  else if (type == HZ_1_2)
    *gate = (McGate){ .matrix = { { half, -I * M_SQRT1_2 }, { M_SQRT1_2, half } } };
  else if (type == RX || type == RY)
    *gate = rotation (type == RX ? 1 : I, angles[0]);
  else if (type == RXY)
    *gate = rotation (turn (angles[0]), angles[1]);
  else if (type == IS)
    *gate = (McGate){ .matrix = { { 0, I }, { I, 0 } } };
  else if (type == FS)
    *gate = rotation (1, 2 * angles[0]);
  else
    return FALSE;
  return TRUE;
}

/* The factor where all of a gate's qubits are 1. */
static double complex
phase_of (gsize type, const double *angles)
{
  switch (type) {
  case P:
  case RZ:
    return turn (angles[0]);
  case T:
    return (1 + I) * M_SQRT1_2;
  case S:
    return I;
  case Z:
  case CZ:
    return -1;
  case CP:
    return turn (-angles[0]);
  case FS:
    return turn (-angles[1]);
  default:
    return 1;
  }
}

static void
append_phase (GArray *gates, guint64 controls, double complex factor)
{
  if (factor != 1)
    g_array_append_vals (gates, &(McGate){ 0, controls, { { factor } } }, 1);
}

void
mc_gates_append (GArray *gates, const McGateType *type, const guint64 *qubits, const double *angles, guint64 controls)
{
  const gsize which = type - types;
  const guint64 first = type->qubits > 0 ? qubits[0] : 0;
  const guint64 all = first | (type->qubits > 1 ? qubits[1] : 0);
  McGate gate;

  if (find_mixing (which, angles, &gate)) {
    gate.controls = controls | (which == CNOT || which == CX ? first : 0);
    gate.targets = all & ~gate.controls;
    g_array_append_val (gates, gate);
  }
  if (which == RZ)
    append_phase (gates, controls, turn (-angles[0] / 2));
  append_phase (gates, controls | all, phase_of (which, angles));
}

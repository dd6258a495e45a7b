#include "kernels/state/simplify.h"

#include <math.h>
#include <string.h>

/* What rounding leaves of a zero in a product of a few gates. */
#define NEGLIGIBLE 4e-16
/* A steeper shear would use up the range of a float in a few steps. */
#define STEEPEST_SHEAR 256

typedef struct {
  GArray *gates;
  double complex held[MC_MAX_QUBITS][2][2]; /* what each qubit has yet to be multiplied by */
} Simplifier;

static void
hold_diagonal (double complex held[2][2], double complex zero, double complex one)
{
  held[0][0] = zero / cabs (zero);
  held[1][1] = one / cabs (one);
  held[0][1] = held[1][0] = 0;
}

static void
hold (double complex held[2][2], const double complex matrix[2][2])
{
  double complex product[2][2];

  for (int row = 0; row < 2; row++)
    for (int column = 0; column < 2; column++)
      product[row][column] = matrix[row][0] * held[0][column] + matrix[row][1] * held[1][column];
  memcpy (held, product, sizeof product);
}

/* Gives out enough to leave the qubit holding a diagonal. */
static void
settle (Simplifier *simplifier, int qubit)
{
  double complex (*held)[2] = simplifier->held[qubit];
  McSimpleGate simple = { .gate.targets = (guint64) 1 << qubit,
                          .is_shear = cabs (held[0][1]) <= STEEPEST_SHEAR * cabs (held[0][0]) };

  if (held[0][1] == 0)
    return;
  if (simple.is_shear)
    simple.gate.matrix[0][1] = held[0][1] / held[0][0];
  else
    memcpy (simple.gate.matrix, held, sizeof simple.gate.matrix);
  if (cabs (held[0][1]) > NEGLIGIBLE)
    g_array_append_val (simplifier->gates, simple);
  hold_diagonal (held, simple.is_shear ? held[0][0] : 1, simple.is_shear ? held[1][1] : 1);
}

static double complex
relative_phase (const Simplifier *simplifier, int qubit)
{
  return simplifier->held[qubit][1][1] * conj (simplifier->held[qubit][0][0]);
}

/* With D what the targets hold, G·D = D·(D⁻¹·G·D). */
static void
pass_through (Simplifier *simplifier, McGate gate)
{
  for (guint64 rest = gate.targets | gate.controls; rest != 0; rest &= rest - 1)
    settle (simplifier, __builtin_ctzll (rest));
  if (gate.targets != 0) {
    const int high = 63 - __builtin_clzll (gate.targets);
    const int low = __builtin_ctzll (gate.targets);
    const double complex turn =
        relative_phase (simplifier, high) * (low != high ? conj (relative_phase (simplifier, low)) : 1);

    gate.matrix[0][1] *= turn;
    gate.matrix[1][0] *= conj (turn);
  }
  g_array_append_vals (simplifier->gates, &(McSimpleGate){ gate, FALSE }, 1);
}

static void
add_phase (Simplifier *simplifier, guint64 controls, double complex phase)
{
  if (cabs (phase - 1) > NEGLIGIBLE)
    g_array_append_vals (simplifier->gates, &(McSimpleGate){ { 0, controls, { { phase } } }, FALSE }, 1);
}

GArray *
mc_gates_simplify (const McGate *gates, gsize count)
{
  Simplifier simplifier = { .gates = g_array_new (FALSE, FALSE, sizeof (McSimpleGate)) };
  double complex overall = 1;

  for (int qubit = 0; qubit < MC_MAX_QUBITS; qubit++)
    hold_diagonal (simplifier.held[qubit], 1, 1);
  for (const McGate *gate = gates; gate < gates + count; gate++) {
    const guint64 qubits = gate->targets | gate->controls;

    if (qubits == 0)
      overall *= gate->matrix[0][0];
    else if ((qubits & (qubits - 1)) != 0)
      pass_through (&simplifier, *gate);
    else if (gate->targets != 0)
      hold (simplifier.held[__builtin_ctzll (qubits)], gate->matrix);
    else
      hold (simplifier.held[__builtin_ctzll (qubits)],
            (const double complex[2][2]){ { 1 }, { 0, gate->matrix[0][0] } });
  }
  for (int qubit = 0; qubit < MC_MAX_QUBITS; qubit++) {
    settle (&simplifier, qubit);
    add_phase (&simplifier, (guint64) 1 << qubit, relative_phase (&simplifier, qubit));
    overall *= simplifier.held[qubit][0][0];
  }
  add_phase (&simplifier, 0, overall);
  return simplifier.gates;
}

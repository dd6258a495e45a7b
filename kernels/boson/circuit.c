#include "kernels/boson/circuit.h"

#include <complex.h>
#include <lapacke.h>

/* The three tables lie one after another in a single allocation. */
static gsize
table_bytes (const McCircuit *circuit)
{
  return (gsize) circuit->modes * circuit->pitch * (sizeof (McComplex) + sizeof (double) + sizeof (McAlias));
}

static void
place_tables (McCircuit *circuit, void *memory)
{
  const gsize entries = (gsize) circuit->modes * circuit->pitch;

  circuit->amplitudes = memory;
  circuit->intensities = (double *) (circuit->amplitudes + entries);
  circuit->aliases = (McAlias *) (circuit->intensities + entries);
}

/* Completes the columns A to an isometry, with rows B such that B†B = 1 − A†A. */
static gboolean
add_loss_modes (double complex *columns, int count, int outputs, GError **error)
{
  const gsize length = outputs + count;
  g_autofree double complex *missing = g_new (double complex, (gsize) count *count);
  g_autofree double *losses = g_new (double, count);

  for (int j = 0; j < count; j++) {
    for (int k = 0; k < count; k++) {
      missing[j * count + k] = j == k;
      for (int out = 0; out < outputs; out++)
        missing[j * count + k] -= conj (columns[j * length + out]) * columns[k * length + out];
    }
  }
  if (LAPACKE_zheev (LAPACK_ROW_MAJOR, 'V', 'U', count, missing, count, losses) != 0)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix's losses cannot be diagonalised");
  for (int j = 0; j < count; j++)
    for (int loss = 0; loss < count; loss++)
      columns[j * length + outputs + loss] = sqrt (fmax (0, losses[loss])) * conj (missing[j * count + loss]);
  return TRUE;
}

static void
lay_out_photon (const McCircuit *circuit, const McComplex *column, int photon)
{
  const gsize modes = circuit->modes;
  g_autofree double *probabilities = g_new (double, modes);

  for (gsize out = 0; out < modes; out++) {
    probabilities[out] = column[out].re * column[out].re + column[out].im * column[out].im;
    circuit->amplitudes[out * circuit->pitch + photon] = column[out];
    circuit->intensities[out * circuit->pitch + photon] = probabilities[out];
  }
  mc_alias_build (circuit->aliases + photon * modes, probabilities, circuit->modes);
}

/* The columns of the input modes that have photons, one after another. */
static McComplex *
lit_columns (const McCircuit *circuit, const McComplex *matrix, const int *input, int lit)
{
  McComplex *columns = g_new0 (McComplex, (gsize) lit * circuit->modes + 1);

  for (gsize in = 0, found = 0; in < (gsize) circuit->outputs; found += input[in++] > 0)
    for (gsize out = 0; input[in] > 0 && out < (gsize) circuit->outputs; out++)
      columns[found * circuit->modes + out] = matrix[out * circuit->outputs + in];
  return columns;
}

McCircuit *
mc_circuit_new (const McDevice *device, const McComplex *matrix, int modes, gboolean lossy, const int *input,
                GError **error)
{
  McCircuit circuit = { .device = *device, .outputs = modes, .input_factorials = 1 };
  int lit = 0;

  for (int mode = 0; mode < modes; mode++) {
    circuit.photons += input[mode];
    lit += input[mode] > 0;
  }
  circuit.pitch = circuit.photons | 1;
  circuit.modes = modes + (lossy ? lit : 0);

  g_autofree McComplex *columns = lit_columns (&circuit, matrix, input, lit);
  if (lossy && !add_loss_modes ((double complex *) columns, lit, modes, error))
    return NULL;
  g_autofree void *on_host = g_malloc0 (table_bytes (&circuit));
  place_tables (&circuit, on_host);
  for (int mode = 0, photon = 0, found = 0; mode < modes; found += input[mode++] > 0) {
    for (int together = 1; together <= input[mode]; together++) {
      lay_out_photon (&circuit, columns + (gsize) found * circuit.modes, photon++);
      circuit.input_factorials *= together;
    }
  }

  void *on_device = mc_device_alloc_copy (device, on_host, table_bytes (&circuit), error);
  if (on_device == NULL)
    return NULL;
  place_tables (&circuit, on_device);
  return g_memdup2 (&circuit, sizeof circuit);
}

void
mc_circuit_free (McCircuit *circuit)
{
  if (circuit == NULL)
    return;
  mc_device_free (&circuit->device, circuit->amplitudes);
  g_free (circuit);
}

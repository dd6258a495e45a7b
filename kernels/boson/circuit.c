#include "kernels/boson/circuit.h"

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

static void
lay_out_photon (const McCircuit *circuit, const McComplex *unitary, int photon, int input_mode)
{
  const gsize modes = circuit->modes;
  g_autofree double *probabilities = g_new (double, modes);

  for (gsize out = 0; out < modes; out++) {
    const McComplex amplitude = unitary[out * modes + input_mode];
    probabilities[out] = amplitude.re * amplitude.re + amplitude.im * amplitude.im;
    circuit->amplitudes[out * circuit->pitch + photon] = amplitude;
    circuit->intensities[out * circuit->pitch + photon] = probabilities[out];
  }
  mc_alias_build (circuit->aliases + photon * modes, probabilities, circuit->modes);
}

McCircuit *
mc_circuit_new (const McDevice *device, const McComplex *unitary, int modes, const int *input, GError **error)
{
  McCircuit circuit = { .device = *device, .modes = modes, .input_factorials = 1 };

  for (int mode = 0; mode < modes; mode++)
    circuit.photons += input[mode];
  circuit.pitch = circuit.photons | 1;

  g_autofree void *on_host = g_malloc0 (table_bytes (&circuit));
  place_tables (&circuit, on_host);
  for (int mode = 0, photon = 0; mode < modes; mode++) {
    for (int together = 1; together <= input[mode]; together++) {
      lay_out_photon (&circuit, unitary, photon++, mode);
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

/* A unitary with its input photons, laid out on a device for sampling. */
#pragma once

#include "kernels/core/device.h"
#include "kernels/random/alias.h"

G_BEGIN_DECLS

typedef struct {
  McDevice device;
  int outputs; /* the modes that have detectors */
  int modes;   /* those, and then the ones that a lossy matrix loses photons to */
  int photons;
  double input_factorials; /* Π input[m]! */
  int pitch;               /* odd, which spreads random rows over the banks of a GPU's cache */
  McComplex *amplitudes;   /* [modes][pitch]: the unitary's column for each photon */
  double *intensities;     /* their squared moduli */
  McAlias *aliases;        /* [photons][modes]: where each photon would go alone */
} McCircuit;

/* `matrix` is on the host, and `input` gives the photons in each of its modes. */
McCircuit *mc_circuit_new (const McDevice *device, const McComplex *matrix, int modes, gboolean lossy, const int *input,
                           GError **error);
void mc_circuit_free (McCircuit *circuit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (McCircuit, mc_circuit_free)

G_END_DECLS

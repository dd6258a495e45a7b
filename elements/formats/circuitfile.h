/* Reads qsim's circuit format: the number of qubits, and then lines of `time gate qubits parameters`. */
#pragma once

#include "kernels/state/gates.h"

typedef struct {
  guint64 qubits, time;
  guint gates_before;
} GstMcCircuitMeasurement;

typedef struct {
  int qubits;
  guint64 operations;   /* the lines that were kept */
  GArray *gates;        /* of McGate */
  GArray *measurements; /* of GstMcCircuitMeasurement */
} GstMcCircuit;

/* Keeps the lines with times up to `depth`, but checks all. Errors begin with the location. */
gboolean gst_mc_circuit_read (GstMcCircuit *circuit, const char *location, guint64 depth, GError **error);
void gst_mc_circuit_clear (GstMcCircuit *circuit);

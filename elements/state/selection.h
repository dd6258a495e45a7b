/* The settings that name some qubits and their values: as lists, or as qsim's mask and bits. */
#pragma once

#include "elements/base/settings.h"
#include "kernels/state/state.h"

typedef struct {
  const char *qubits, *mask, *values, *bits;
} GstMcSelection;

/* qubits and mask; and those with values and bits. */
extern const GstMcSetting gst_mc_qubit_settings[], gst_mc_outcome_settings[];

/* For a state of so many qubits. With nothing set, the mask is 0. */
gboolean gst_mc_selection_mask (const GstMcSelection *selection, int qubits, guint64 *mask, GError **error);
gboolean gst_mc_selection_outcome (const GstMcSelection *selection, int qubits, McOutcome *outcome, GError **error);

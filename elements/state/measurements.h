/* A state's history of measurements, which travels beside it in three columns and ends up in /inputs. */
#pragma once

#include "elements/state/vector.h"

/* Called from `describe`: the element adds so many to the history. */
gboolean gst_mc_measurements_describe (GstMcSchema *schema, gsize count, GError **error);

/* Measures the qubits, as the element's `number`th, from 0. Records the outcome, and posts it as mc-measurement. */
gboolean gst_mc_measure (GstMcStage *stage, GstMcTable *problem, guint64 seed, gsize number, guint64 qubits,
                         GError **error);

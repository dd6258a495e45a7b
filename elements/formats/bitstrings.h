/* Reads qsim's files of bitstrings: one on each line, with qubit 0 first. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* An array of guint64 indices. Errors begin with the location. */
GArray *gst_mc_bitstrings_read (const char *location, int qubits, GError **error);

G_END_DECLS

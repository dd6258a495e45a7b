/* Reads the column `bits` of a file from h5sink. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* An array of guint64 indices into a state of so many qubits. Errors name the location. */
GArray *gst_mc_shots_read (const char *location, int qubits, GError **error);

G_END_DECLS

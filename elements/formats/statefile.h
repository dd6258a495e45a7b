/* A file of one state vector, read a piece at a time. */
#pragma once

#include "elements/formats/matrixfile.h"
#include "kernels/state/state.h"

#include <stdio.h>

G_BEGIN_DECLS

typedef struct {
  int qubits;  /* before opening: what the user says, or 0 */
  McType type; /* before opening: that of a raw dump */

  /*< private >*/
  const char *location;
  GstMcMatrixFile *vector; /* one of these two is NULL */
  FILE *dump;
} GstMcStateFile;

/* `location` must outlast it. Errors name it. */
gboolean gst_mc_state_file_open_dump (GstMcStateFile *file, const char *location, GError **error);
/* Takes over a vector. NULL, from one that failed to open, fails. */
gboolean gst_mc_state_file_take (GstMcStateFile *file, GstMcMatrixFile *vector, GError **error);
void gst_mc_state_file_clear (GstMcStateFile *file);

/* Into a state of its size. Every amplitude must be finite in the state's type, which is also that of a raw dump. */
gboolean gst_mc_state_file_read (const GstMcStateFile *file, const McState *state, const McStop *stop, GError **error);

G_END_DECLS

#include "elements/formats/blocked.h"

enum { AUTO, QSIM };
const char *const gst_mc_layout_names[] = { "auto", "qsim", NULL };

gboolean
gst_mc_is_blocked (int layout, const char *location)
{
  return layout == QSIM
         || (location != NULL && g_regex_match_simple ("\\.qsim$", location, G_REGEX_RAW | G_REGEX_CASELESS, 0));
}

/* Transposes each block, seen as so many rows of parts. */
static inline void
transpose (gsize part_bytes, gsize rows, guint8 *parts, gsize count)
{
  const gsize columns = (gsize) 2 * GST_MC_BLOCK / rows;
  guint8 copy[GST_MC_BLOCK * sizeof (McComplex)];

  for (gsize block = 0; block < count / GST_MC_BLOCK; block++, parts += rows * columns * part_bytes) {
    memcpy (copy, parts, rows * columns * part_bytes);
    for (gsize row = 0; row < rows; row++)
      for (gsize column = 0; column < columns; column++)
        memcpy (parts + (column * rows + row) * part_bytes, copy + (row * columns + column) * part_bytes, part_bytes);
  }
}

static inline void
transpose_type (McType type, gsize rows, gpointer amplitudes, gsize count)
{
  if (type == MC_COMPLEX64)
    transpose (sizeof (float), rows, amplitudes, count);
  else
    transpose (sizeof (double), rows, amplitudes, count);
}

void
gst_mc_block (McType type, gpointer amplitudes, gsize count)
{
  transpose_type (type, GST_MC_BLOCK, amplitudes, count);
}

void
gst_mc_unblock (McType type, gpointer amplitudes, gsize count)
{
  transpose_type (type, 2, amplitudes, count);
}

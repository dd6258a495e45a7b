#include "elements/formats/shotfile.h"
#include "elements/formats/h5result.h"

static gboolean
check_indices (const char *location, const GstMcSchema *table, int qubits, const guint64 *indices, gsize count,
               GError **error)
{
  guint64 all = 0;

  for (gsize i = 0; i < count; i++)
    all |= indices[i];
  return (gst_mc_schema_count (table, "qubits") == (guint64) qubits && all >> qubits == 0 && count <= G_MAXINT32)
         || mc_fail (error, MC_ERROR_INPUT, "%s does not hold up to %d shots of %d qubits", location, G_MAXINT32,
                     qubits);
}

GArray *
gst_mc_shots_read (const char *location, int qubits, GError **error)
{
  g_auto (GstMcSchema) table = {};
  g_auto (GstMcSchema) problem = {};
  g_autoptr (GstMcH5Result) result = gst_mc_h5_result_open (location, GST_MC_TABLE, &table, &problem, error);
  gsize count = 0;
  g_autofree guint64 *indices =
      result != NULL ? gst_mc_h5_result_read_all (result, "table/bits", MC_UINT64, -1, &count, error) : NULL;

  if (indices == NULL || !check_indices (location, &table, qubits, indices, count, error))
    return NULL;
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *indices), indices, count);
}

#include "elements/formats/modelfile.h"
#include "elements/formats/market.h"
#include "elements/formats/textreader.h"
#include "kernels/core/sort.h"

#include <string.h>

#define TERMS_BETWEEN_STOPS (1 << 16)

void
gst_mc_model_file_init (GstMcModelFile *file, int kind, const McStop *stop)
{
  static_assert (sizeof (char *) == sizeof (gint64));
  *file = (GstMcModelFile){ .kind = kind,
                            .row = g_array_new (FALSE, FALSE, sizeof (gint32)),
                            .column = g_array_new (FALSE, FALSE, sizeof (gint32)),
                            .value = g_array_new (FALSE, FALSE, sizeof (double)),
                            .labels = g_array_new (FALSE, FALSE, sizeof (gint64)),
                            .label_type = MC_INT64,
                            .stop = stop };
}

void
gst_mc_model_file_clear (GstMcModelFile *file)
{
  g_clear_pointer (&file->row, g_array_unref);
  g_clear_pointer (&file->column, g_array_unref);
  g_clear_pointer (&file->value, g_array_unref);
  g_clear_pointer (&file->labels, g_array_unref);
}

void
gst_mc_model_file_number (GstMcModelFile *file, gint64 first, gsize count)
{
  g_array_set_size (file->labels, count);
  for (gsize i = 0; i < count; i++)
    g_array_index (file->labels, gint64, i) = first + (gint64) i;
}

gboolean
gst_mc_model_file_declare (GstMcModelFile *file, int kind, GError **error)
{
  /* A graph may well be saved as an Ising model. */
  const gboolean is_graph = file->kind == MC_MAXCUT && kind == MC_ISING;

  if (kind >= 0 && file->kind >= 0 && kind != file->kind && !is_graph)
    return mc_fail (error, MC_ERROR_SETTING, "it says that it is problem=%s, not %s", mc_model_names[kind],
                    mc_model_names[file->kind]);
  file->kind = file->kind >= 0 ? file->kind : kind;
  return file->kind >= 0
         || mc_fail (error, MC_ERROR_SETTING,
                     "it does not say what it is; set problem=maxcut, problem=ising or problem=qubo");
}

gboolean
gst_mc_model_file_add (GstMcModelFile *file, gint32 row, gint32 column, double value, GError **error)
{
  if (file->value->len == MC_MAX_TERMS)
    return mc_fail (error, MC_ERROR_INPUT, "it has more than the limit of %d terms", MC_MAX_TERMS);
  g_array_append_val (file->row, row);
  g_array_append_val (file->column, column);
  g_array_append_val (file->value, value);
  return file->value->len % TERMS_BETWEEN_STOPS != 0 || mc_may_continue (file->stop, error);
}

void
gst_mc_model_file_sort_labels (GstMcModelFile *file)
{
  const gint32 count = (gint32) file->labels->len;
  g_autofree gint64 *labels = g_memdup2 (file->labels->data, count * sizeof *labels);
  g_autofree gsize *order = mc_sort_rows (MC_INT64, labels, count, 1);
  g_autofree gint32 *places = g_new (gint32, count + 1);

  for (gint32 i = 0; i < count; i++) {
    g_array_index (file->labels, gint64, i) = labels[order[i]];
    places[order[i]] = i;
  }
  for (guint term = 0; term < file->value->len; term++) {
    g_array_index (file->row, gint32, term) = places[g_array_index (file->row, gint32, term)];
    g_array_index (file->column, gint32, term) = places[g_array_index (file->column, gint32, term)];
  }
}

static gboolean
read_text (GstMcModelFile *file, const char *location, GError **error)
{
  g_autofree char *text = gst_mc_read_text (location, error);

  if (text == NULL)
    return FALSE;
  const char *start = text + strspn (text, "\ufeff \t\r\n");
  if (*start == '{')
    return gst_mc_read_dimod_json (file, text + (g_str_has_prefix (text, "\ufeff") ? 3 : 0), error);
  return (gst_mc_is_market (location, text) ? gst_mc_read_market_model : gst_mc_read_triples) (file, text, error);
}

gboolean
gst_mc_model_file_read (GstMcModelFile *file, const char *location, GError **error)
{
  if (gst_mc_is_array_file (location))
    return gst_mc_read_array_model (file, location, error);
  if (read_text (file, location, error))
    return TRUE;
  g_prefix_error (error, "cannot read %s: ", location);
  return FALSE;
}

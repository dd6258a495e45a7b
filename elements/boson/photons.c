#include "elements/boson/photons.h"

static GQuark
circuit_quark (void)
{
  return g_quark_from_static_string ("mc-circuit");
}

/* An array of int. */
static GArray *
parse_input (const char *text, int most, guint64 *total, GError **error)
{
  g_auto (GStrv) items = gst_mc_split_list (text);
  g_autoptr (GArray) input = g_array_new (FALSE, TRUE, sizeof (int));

  *total = 0;
  for (char **item = items; *item != NULL; item++) {
    guint64 photons = 0;
    if (!gst_mc_parse_count (*item, &photons) || photons > G_MAXINT) {
      g_set_error (error, MC_ERROR, MC_ERROR_SETTING,
                   "input=%s: '%s' is not a number of photons; write them as in 1,1,0,1", text, *item);
      return NULL;
    }
    g_array_append_vals (input, &(int){ (int) photons }, 1);
    *total += photons;
  }
  if (*total >= 1 && *total <= (guint64) most)
    return g_steal_pointer (&input);
  g_set_error (error, MC_ERROR, MC_ERROR_SETTING,
               "input=%s: holds %" G_GUINT64_FORMAT " photons, but must hold from 1 to %d", text, *total, most);
  return NULL;
}

gboolean
gst_mc_photons_start (GstMcPhotons *photons, gpointer element, int most, GError **error)
{
  const guint64 typed = photons->count;

  if (photons->input == NULL)
    return TRUE;
  photons->occupation = parse_input (photons->input, most, &photons->count, error);
  if (photons->occupation != NULL && gst_mc_settings_given (element, "p") && typed != photons->count)
    return mc_fail (error, MC_ERROR_SETTING,
                    "p=%" G_GUINT64_FORMAT ", but input=%s holds %" G_GUINT64_FORMAT " photons", typed, photons->input,
                    photons->count);
  return photons->occupation != NULL;
}

void
gst_mc_photons_stop (GstMcPhotons *photons)
{
  g_clear_pointer (&photons->occupation, g_array_unref);
}

gboolean
gst_mc_photons_describe (const GstMcPhotons *photons, GstMcCreator *creator, GstMcSchema *schema, GError **error)
{
  const GstMcColumn *unitary = gst_mc_schema_require (&creator->stage.input, "unitary", "unitarysrc", error);

  if (unitary == NULL)
    return FALSE;
  const gsize modes = unitary->axes[0].length;
  if (photons->occupation != NULL && photons->occupation->len != modes)
    return mc_fail (error, MC_ERROR_SETTING, "input=%s: lists %u modes, but the unitary has %zu", photons->input,
                    photons->occupation->len, modes);
  if (photons->occupation == NULL && photons->count > modes)
    return mc_fail (error, MC_ERROR_SETTING,
                    "p=%" G_GUINT64_FORMAT ": the unitary has only %zu modes; set input to put several photons in one",
                    photons->count, modes);
  gst_mc_schema_set_count (schema, "photons", photons->count);
  return TRUE;
}

gboolean
gst_mc_photons_prepare (const GstMcPhotons *photons, GstMcCreator *creator, GstBuffer *problem, GError **error)
{
  const gsize modes = gst_mc_schema_count (&creator->stage.input, "modes");
  int *input = g_new (int, modes);

  for (gsize mode = 0; mode < modes; mode++)
    input[mode] = photons->occupation != NULL ? g_array_index (photons->occupation, int, mode) : mode < photons->count;
  gst_mc_table_take (problem, &(GstMcColumn){ "input", MC_INT32, { { "input_mode", modes } } }, input);

  McCircuit *circuit = mc_circuit_new (&creator->device, gst_mc_table_read (gst_mc_table_of (problem), "unitary"),
                                       (int) modes, input, error);
  if (circuit != NULL)
    gst_mini_object_set_qdata (GST_MINI_OBJECT (problem), circuit_quark (), circuit, (GDestroyNotify) mc_circuit_free);
  return circuit != NULL;
}

const McCircuit *
gst_mc_circuit_of (const GstMcTable *table)
{
  return gst_mini_object_get_qdata (GST_MINI_OBJECT (table->problem), circuit_quark ());
}

GstMcColumn
gst_mc_modes_column (gsize photons)
{
  return (GstMcColumn){ "modes", MC_INT32, { { "photon", photons } } };
}

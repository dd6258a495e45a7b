#include "elements/boson/photons.h"

static GQuark
circuit_quark (void)
{
  return g_quark_from_static_string ("mc-circuit");
}

GArray *
gst_mc_photons_parse (const char *text, int most, guint64 *total, GError **error)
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

static GstMcPhotons *
photons_of (gpointer element)
{
  return &((GstMcEmitter *) element)->photons;
}

gboolean
gst_mc_photons_start (gpointer element, GError **error)
{
  GstMcPhotons *photons = photons_of (element);
  const guint64 typed = photons->count;

  if (photons->input == NULL)
    return TRUE;
  photons->occupation =
      gst_mc_photons_parse (photons->input, (int) gst_mc_settings_find (element, "p")->most, &photons->count, error);
  if (photons->occupation != NULL && gst_mc_settings_given (element, "p") && typed != photons->count)
    return mc_fail (error, MC_ERROR_SETTING,
                    "p=%" G_GUINT64_FORMAT ", but input=%s holds %" G_GUINT64_FORMAT " photons", typed, photons->input,
                    photons->count);
  return photons->occupation != NULL;
}

void
gst_mc_photons_stop (gpointer element)
{
  g_clear_pointer (&photons_of (element)->occupation, g_array_unref);
}

gboolean
gst_mc_photons_describe (gpointer element, GstMcSchema *schema, GError **error)
{
  const GstMcPhotons *photons = photons_of (element);
  const GstMcColumn *unitary = gst_mc_schema_require (&((GstMcStage *) element)->input, "unitary", "unitarysrc", error);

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
gst_mc_photons_prepare (gpointer element, GstBuffer *problem, GError **error G_GNUC_UNUSED)
{
  const GstMcPhotons *photons = photons_of (element);
  const gsize modes = gst_mc_schema_count (&((GstMcStage *) element)->input, "modes");
  int *input = g_new (int, modes);

  for (gsize mode = 0; mode < modes; mode++)
    input[mode] = photons->occupation != NULL ? g_array_index (photons->occupation, int, mode) : mode < photons->count;
  gst_mc_table_take (problem, &(GstMcColumn){ "input", MC_INT32, { { "input_mode", modes } } }, input);
  return TRUE;
}

int
gst_mc_photons_lit_modes (const GstMcPhotons *photons)
{
  int lit = photons->occupation == NULL ? (int) photons->count : 0;

  for (guint mode = 0; photons->occupation != NULL && mode < photons->occupation->len; mode++)
    lit += g_array_index (photons->occupation, int, mode) > 0;
  return lit;
}

/* A problem that was read back from a file may be anything. */
static gboolean
check_problem (const GstMcTable *rows, const GstMcTable *problem, GError **error)
{
  const GstMcColumn *unitary = gst_mc_table_column (problem, "unitary");
  const GstMcColumn *input = gst_mc_table_column (problem, "input");
  const gsize modes = input != NULL ? gst_mc_column_width (input) : 0;
  gboolean fits = unitary != NULL && input != NULL && unitary->type == MC_COMPLEX128 && input->type == MC_INT32
                  && gst_mc_column_width (unitary) == modes * modes;
  gsize photons = 0;

  for (gsize mode = 0; fits && mode < modes; mode++)
    photons += (guint32) ((const gint32 *) gst_mc_table_read (problem, "input"))[mode];
  fits = fits && photons > 0
         && (gst_mc_table_column (rows, "modes") == NULL
             || photons <= gst_mc_column_width (gst_mc_table_column (rows, "modes")));
  return fits || mc_fail (error, MC_ERROR_INPUT, "the rows have no unitary and input that fit them");
}

const McCircuit *
gst_mc_circuit_of (const GstMcTable *table, GError **error)
{
  static GMutex making;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&making);
  const GstMcTable *problem = gst_mc_table_of (table->problem);
  McCircuit *circuit = gst_mini_object_get_qdata (GST_MINI_OBJECT (table->problem), circuit_quark ());

  if (circuit != NULL || !check_problem (table, problem, error))
    return circuit;
  circuit = mc_circuit_new (&table->device, gst_mc_table_read (problem, "unitary"),
                            (int) gst_mc_column_width (gst_mc_table_column (problem, "input")),
                            gst_mc_table_column (problem, "transmission") != NULL, gst_mc_table_read (problem, "input"),
                            error);
  gst_mini_object_set_qdata (GST_MINI_OBJECT (table->problem), circuit_quark (), circuit,
                             circuit != NULL ? (GDestroyNotify) mc_circuit_free : NULL);
  return circuit;
}

const GstMcColumn *
gst_mc_require_whole_patterns (const GstMcSchema *schema, GError **error)
{
  const char *flaw =
      gst_mc_schema_count (schema, "lossy") ? "a lossy matrix" : gst_mc_schema_text (schema, "imperfect");

  if (*flaw == '\0')
    return gst_mc_schema_require (schema, "modes", "modesampler, bosonsampler or patternsrc", error);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT,
               "cannot describe patterns made with %s: it needs all shots, each with exactly the photons that entered",
               flaw);
  return NULL;
}

GstMcColumn
gst_mc_modes_column (gsize photons)
{
  return (GstMcColumn){ "modes", MC_INT32, { { "photon", photons } } };
}

/* patternsrc: gives output patterns that were typed or measured, for each unitary.
 *
 *   gst-launch-1.0 unitarysrc modes=4 ! patternsrc input=1,1,0,1 output=2,0,0,1 ! bosonprob ! h5sink location=p.csv
 */
#include "elements/boson/elements.h"
#include "elements/boson/photons.h"
#include "elements/formats/patternfile.h"
#include "kernels/permanent/permanent.h"

static const char *const layout_names[] = { "occupation", "modes", NULL };

typedef struct {
  GstMcEmitter emitter;
  const char *output, *location;
  GstMcPatterns given;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_PHOTON_SETTINGS (MC_PERMANENT_MAX_SIZE),
  GST_MC_SETTING ("output", GST_MC_TEXT, Source, output, NULL,
                  "One pattern: the photons in every output mode, as in 2,0,0,1"),
  GST_MC_SETTING ("location", GST_MC_TEXT, Source, location, NULL,
                  "A text or .npy file with a row for each pattern, and perhaps a column of counts",
                  .names_file = TRUE),
  GST_MC_SETTING ("layout", GST_MC_CHOICE, Source, given.lists_modes, "occupation",
                  "What a row of the file lists: the photons in each mode, or each photon's mode",
                  .choices = layout_names),
  GST_MC_SETTINGS (GstMcEmitter, creator, gst_mc_creator_settings),
  {},
};

static gboolean
start (gpointer element, GError **error)
{
  const Source *self = element;

  if ((self->output == NULL) == (self->location == NULL))
    return mc_fail (error, MC_ERROR_SETTING, "set either output or location");
  if (self->output != NULL && self->given.lists_modes)
    return mc_fail (error, MC_ERROR_SETTING, "layout=modes: is for files; output is always occupation numbers");
  return gst_mc_photons_start (element, error);
}

/* Without p or input, as many photons enter as the patterns have. */
static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  GstMcPhotons *photons = &self->emitter.photons;

  self->given.modes = gst_mc_schema_count (schema, "modes");
  self->given.photons = gst_mc_settings_given (self, "p") || photons->input != NULL ? photons->count : 0;
  self->given.most_photons = MC_PERMANENT_MAX_SIZE;
  if (photons->input != NULL && !gst_mc_photons_describe (element, schema, error))
    return FALSE;
  if (self->output != NULL ? !gst_mc_patterns_parse (&self->given, self->output, error)
                           : !gst_mc_patterns_read (&self->given, self->location, error)) {
    if (self->output != NULL)
      g_prefix_error (error, "output=%s: ", self->output);
    return FALSE;
  }
  photons->count = self->given.photons;
  gst_mc_creator_plan (element, self->given.patterns->len / photons->count, 0);
  return gst_mc_photons_describe (element, schema, error)
         && gst_mc_schema_add (schema, gst_mc_modes_column (photons->count), error)
         && (self->given.counts->len == 0
             || gst_mc_schema_add (schema, (GstMcColumn){ .name = "count", .type = MC_INT64 }, error));
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const GstMcPatterns *given = &((Source *) element)->given;
  return gst_mc_table_upload (table, "modes", &g_array_index (given->patterns, gint32, table->first * given->photons),
                              error)
         && (given->counts->len == 0
             || gst_mc_table_upload (table, "count", &g_array_index (given->counts, gint64, table->first), error));
}

static void
stop (gpointer element)
{
  gst_mc_patterns_clear (&((Source *) element)->given);
  gst_mc_photons_stop (element);
}

const GstMcInfo gst_mc_patternsrc = {
  .name = "patternsrc",
  .summary = "Gives typed or measured output patterns for each unitary, as the column modes, for bosonprob",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .prepare = gst_mc_photons_prepare,
  .process = process,
  .stop = stop,
};

/* fockenum: gives the exact probability of every output pattern.
 *
 *   gst-launch-1.0 unitarysrc modes=6 ! fockenum p=3 ! histsink location=exact.csv
 */
#include "elements/boson/elements.h"
#include "elements/boson/photons.h"
#include "kernels/boson/fock.h"

#define MOST_PATTERNS 1e8
#define MOST_BYTES 8e9
/* Copying a pattern to the host and filing it there. */
#define HOST_SECONDS_PER_PATTERN 2e-7

typedef struct {
  GstMcEmitter emitter;
  McFock *fock;
} Enumerator;

static const GstMcSetting settings[] = {
  GST_MC_PHOTON_SETTINGS (MC_FOCK_MAX_PHOTONS),
  GST_MC_SETTINGS (GstMcEmitter, creator, gst_mc_creator_settings),
  {},
};

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  const GstMcPhotons *photons = &((GstMcEmitter *) element)->photons;
  const int modes = (int) gst_mc_schema_count (schema, "modes");
  const int loss_modes = gst_mc_schema_count (schema, "lossy") ? gst_mc_photons_lit_modes (photons) : 0;
  const double patterns = mc_fock_patterns ((int) photons->count, modes + loss_modes);
  GstMcColumn key = gst_mc_modes_column (photons->count);
  const double most =
      floor (MIN (MOST_PATTERNS, MOST_BYTES / (double) (gst_mc_column_bytes (&key) + sizeof (McMoments))));

  if (!gst_mc_photons_describe (element, schema, error))
    return FALSE;
  if (patterns > most)
    return mc_fail (
        error, MC_ERROR_SETTING,
        "%d photons in %d modes%s have %.3g patterns, but the limit is %.3g; draw samples with bosonsampler",
        (int) photons->count, modes, loss_modes > 0 ? " with losses" : "", patterns, most);
  gst_mc_creator_plan (element, (guint64) patterns, mc_fock_cost ((int) photons->count));
  ((GstMcStage *) element)->host_seconds = HOST_SECONDS_PER_PATTERN;
  gst_mc_schema_set_text (schema, "bins", mc_bins_names[MC_BINS_PATTERN]);
  gst_mc_schema_set_count (schema, "exact", TRUE);
  key.name = "key";
  return gst_mc_stage_keep_order (schema, error) && gst_mc_schema_add (schema, key, error)
         && gst_mc_schema_add (schema, gst_mc_moments_column, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Enumerator *self = element;
  const McCircuit *circuit = gst_mc_circuit_of (table, error);

  if (circuit == NULL)
    return FALSE;
  if (table->first == 0) {
    g_clear_pointer (&self->fock, mc_fock_free);
    self->fock = mc_fock_new (circuit, gst_mc_table_read (gst_mc_table_of (table->problem), "input"),
                              &self->emitter.creator.stage.stop, error);
    table->totals = (McTotals){ 1, 1, 1, 1 };
  }
  gpointer keys = self->fock != NULL ? gst_mc_table_write (table, "key") : NULL;
  return keys != NULL
         && mc_fock_list (self->fock, table->first, table->rows, keys, gst_mc_table_write (table, "moments"), error);
}

static void
stop (gpointer element)
{
  g_clear_pointer (&((Enumerator *) element)->fock, mc_fock_free);
  gst_mc_photons_stop (element);
}

const GstMcInfo gst_mc_fockenum = {
  .name = "fockenum",
  .summary = "Gives a histogram of the exact probability of every output pattern of each unitary",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Enumerator),
  .takes = GST_MC_PROBLEM,
  .gives = GST_MC_HISTOGRAM,
  .settings = settings,
  .start = gst_mc_photons_start,
  .describe = describe,
  .prepare = gst_mc_photons_prepare,
  .process = process,
  .stop = stop,
};

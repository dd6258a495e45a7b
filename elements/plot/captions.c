#include "elements/plot/captions.h"
#include "elements/plot/numbers.h"

/* With more, occupation numbers are too long for a label, and nearly all zeros. */
#define MOST_MODES_IN_LABEL 12

/* That of the last element that has such a setting. */
static const char *
setting_of (const GstMcSchema *schema, const char *suffix, const char *fallback)
{
  for (int i = gst_structure_n_fields (schema->facts) - 1; i >= 0; i--)
    if (g_str_has_suffix (gst_structure_nth_field_name (schema->facts, i), suffix))
      return gst_mc_schema_text (schema, gst_structure_nth_field_name (schema->facts, i));
  return fallback;
}

static gboolean
shows_occupations (const GstMcSchema *schema)
{
  return gst_mc_bins_kind (schema) == MC_BINS_PATTERN && gst_mc_schema_count (schema, "modes") <= MOST_MODES_IN_LABEL;
}

gboolean
gst_mc_captions_show_counts (const GstMcSchema *schema)
{
  return gst_mc_histogram_population (schema) > 0 && gst_mc_histogram_has_counts (schema);
}

static GstMcCaptions
captions_new (const char *title, const char *subject, const char *x_name, const char *y_name)
{
  return (GstMcCaptions){ g_strconcat (title, subject, NULL), g_strdup (x_name), g_strdup (y_name), NULL };
}

static GstMcCaptions
captions_of_column (const GstMcSchema *schema)
{
  const char *expression = setting_of (schema, ".expression", NULL);
  const char *joined = gst_mc_schema_text (schema, "joined");
  g_auto (GStrv) names = g_strsplit (*joined != '\0' ? joined : setting_of (schema, ".column", "values"), ",", 0);
  g_autofree char *column = g_strjoinv (", ", names);
  const char *height = gst_mc_captions_show_counts (schema) ? "Count" : "Probability";

  if (expression != NULL)
    return captions_new ("Integral of ", expression, "", "Integral");
  if (gst_mc_bins_kind (schema) == MC_BINS_MEAN)
    return captions_new ("Mean of ", column, "Place in the row", "Mean");
  if (gst_mc_histogram_has_classes (schema))
    return captions_new ("Census of classes", "", column, height);
  return captions_new ("Distribution of ", column, column, height);
}

GstMcCaptions
gst_mc_captions_of (const GstMcSchema *schema)
{
  g_autofree char *groups = g_strconcat ("Photons in the modes ", setting_of (schema, ".groups", ""), NULL);

  switch (gst_mc_bins_kind (schema)) {
  case MC_BINS_MODE:
    return captions_new ("Photons in each mode", "", "Output mode i", "Mean photon number ⟨nᵢ⟩");
  case MC_BINS_PAIR:
    return (GstMcCaptions){ g_strdup ("Photon-number correlations"), g_strdup ("Output mode j"),
                            g_strdup ("Output mode i"), g_strdup ("⟨nᵢnⱼ⟩") };
  case MC_BINS_PATTERN:
    return captions_new ("Output patterns", "",
                         shows_occupations (schema) ? "Occupation numbers" : "Output mode of each photon",
                         "Probability");
  case MC_BINS_PARTITION:
    return captions_new ("Photons in groups of modes", "", groups, "Probability");
  default:
    return captions_of_column (schema);
  }
}

void
gst_mc_captions_clear (GstMcCaptions *captions)
{
  g_free (captions->title);
  g_free (captions->x_name);
  g_free (captions->y_name);
  g_free (captions->colour_name);
  *captions = (GstMcCaptions){};
}

/* Each part ends in a separator. */
static void
append_subject (GString *text, const GstMcSchema *schema, const GstMcView *view)
{
  const guint64 photons = gst_mc_schema_count (schema, "photons");
  const guint64 problems = gst_mc_schema_count (schema, "problems");

  if (photons > 0)
    g_string_append_printf (text, "%d photon%s in %d modes · ", (int) photons, photons > 1 ? "s" : "",
                            (int) gst_mc_schema_count (schema, "modes"));
  if (gst_mc_schema_count (schema, "k") > 0)
    g_string_append_printf (text, "k = %d in %d dimensions · ", (int) gst_mc_schema_count (schema, "k"),
                            (int) gst_mc_schema_count (schema, "dims"));
  if (problems > 1 && view->problem != NULL)
    g_string_append_printf (text, "problem %" G_GUINT64_FORMAT " (0 to %" G_GUINT64_FORMAT ") · ",
                            gst_mc_table_of (view->problem)->first, problems - 1);
  else if (gst_mc_histogram_averages (schema))
    g_string_append_printf (text, "mean over %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " problems · ",
                            view->histogram.sums->totals.rows, problems);
  if (gst_mc_schema_count (schema, "shards") > 1)
    g_string_append_printf (text, "shard %" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT " · ",
                            gst_mc_schema_count (schema, "shard"), gst_mc_schema_count (schema, "shards"));
}

char *
gst_mc_captions_status (const GstMcSchema *schema, const GstMcView *view)
{
  GString *text = g_string_new (view->is_finished ? "" : "Running · ");
  g_autofree char *units = gst_mc_count_text (view->units);

  append_subject (text, schema, view);
  if (gst_mc_histogram_population (schema) > 0)
    g_string_append_printf (text, "%s counted", units);
  else if (view->histogram.is_exact)
    g_string_append (text, "exact");
  else
    g_string_append_printf (text, "%s sample%s", units, view->units > 1 ? "s" : "");
  return g_string_free (text, FALSE);
}

static char *
occupations_text (const gint32 *modes, gsize photons, int count)
{
  GString *text = g_string_new (NULL);

  for (int mode = 0; mode < count; mode++) {
    int number = 0;
    for (gsize photon = 0; photon < photons; photon++)
      number += modes[photon] == mode;
    g_string_append_printf (text, "%s%d", mode > 0 && photons > 9 ? "," : "", number);
  }
  return g_string_free (text, FALSE);
}

char *
gst_mc_captions_key (const GstMcSchema *schema, gconstpointer key)
{
  const GstMcColumn *column = gst_mc_schema_find (schema, "key");
  const gsize width = gst_mc_column_width (column);

  if (shows_occupations (schema))
    return occupations_text (key, width, (int) gst_mc_schema_count (schema, "modes"));
  GString *text = g_string_new (NULL);
  for (gsize i = 0; i < width; i++) {
    const gboolean is_lost = gst_mc_bins_kind (schema) == MC_BINS_PATTERN && ((const gint32 *) key)[i] < 0;
    g_autofree char *entry = is_lost ? g_strdup ("–") : gst_mc_key_text (column->type, key, i);

    g_string_append_printf (text, "%s%s", i > 0 ? "," : "", entry);
  }
  return g_string_free (text, FALSE);
}

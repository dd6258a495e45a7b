#include "elements/results/censustext.h"

gboolean
gst_mc_census_write (const GstMcSchema *histogram, const GstMcLayout *layout, const McSums *sums,
                     GstMcTextWriter *writer, GError **error)
{
  const char separator = gst_mc_text_writer_is_csv (writer) ? ',' : ' ';
  const guint64 expected = gst_mc_histogram_population (histogram);
  g_autoptr (GString) text = g_string_new (gst_mc_schema_text (histogram, "joined"));

  g_strdelimit (g_string_append (text, ",count\n")->str, ",", separator);
  for (gsize shown = 0; shown < layout->shown; shown++) {
    const gsize bin = gst_mc_layout_bin (layout, shown);
    for (int word = 0; word < sums->key_words; word++)
      g_string_append_printf (text, "%d%c", (int) sums->keys[bin * sums->key_words + word], separator);
    g_string_append_printf (text, "%" G_GUINT64_FORMAT "\n", mc_sums_count_at (sums, bin));
  }
  if (separator != ',')
    g_string_append_printf (text, "total=%" G_GUINT64_FORMAT " (expect %" G_GUINT64_FORMAT ") %s\n",
                            mc_sums_total (sums), expected, mc_sums_total (sums) == expected ? "OK" : "MISMATCH");
  return gst_mc_text_writer_put (writer, text->str, error);
}

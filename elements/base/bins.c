#include "elements/base/bins.h"
#include "elements/base/spans.h"
#include "kernels/histogram/sums.h"

/* A file gives every problem a value for each pattern that any of them met. */
#define MOST_PATTERN_CELLS (1 << 30)

enum { OVER_SAMPLES, OVER_PROBLEMS };
static const char *const over_names[] = { "samples", "problems", NULL };

const GstMcColumn gst_mc_moments_column = { "moments", MC_FLOAT64, { { "moment", 3 } } };

const GstMcColumn gst_mc_counts_column = { .name = "counts", .type = MC_UINT64 };

const GstMcSetting gst_mc_bins_settings[] = {
  GST_MC_SETTING (
      "bins", GST_MC_CHOICE, GstMcBins, kind, NULL,
      "What a bin is: a mode's mean photon number, a pair's mean product, a pattern, the photon numbers in groups, an "
      "interval, a distinct value or a mean; unset, it suits the column, and is mode for photons",
      .choices = mc_bins_names),
  GST_MC_SETTING (
      "column", GST_MC_TEXT, GstMcBins, column, NULL,
      "The column that is counted, or a list of them; unset, a census's classes, modes, energy or else the last"),
  GST_MC_SETTING ("groups", GST_MC_TEXT, GstMcBins, groups, NULL,
                  "The groups of modes for bins=partition, as in 0-3;4-7 or [0,1],[2,3]"),
  GST_MC_SETTING ("range", GST_MC_TEXT, GstMcBins, range, NULL, "The span that bins=linear divides, as in -1,2.5"),
  GST_MC_SETTING ("num-bins", GST_MC_COUNT, GstMcBins, intervals, "100", "The number of intervals for bins=linear",
                  .least = 1, .most = 1 << 24),
  GST_MC_SETTING ("over", GST_MC_CHOICE, GstMcBins, over, "samples",
                  "With problems, several unitaries give one average, with the error from their spread, rather than a "
                  "histogram each",
                  .choices = over_names),
  {},
};

static const char *
usual_column (const GstMcSchema *rows)
{
  if (*gst_mc_schema_text (rows, "classes") != '\0')
    return g_intern_string (gst_mc_schema_text (rows, "classes"));
  if (gst_mc_schema_find (rows, "modes") != NULL || rows->count == 0)
    return "modes";
  return gst_mc_schema_find (rows, "energy") != NULL ? "energy" : rows->columns[rows->count - 1].name;
}

/* Several count as one with a value from each. */
static gboolean
find_columns (GstMcBins *bins, const GstMcSchema *rows, GstMcColumn *whole, GstMcSchema *histogram, GError **error)
{
  g_auto (GStrv) names = gst_mc_split_list (bins->column);

  if (names[0] == NULL || g_strv_length (names) > GST_MC_MAX_COLUMNS)
    return mc_fail (error, MC_ERROR_SETTING, "column=%s: must name from 1 to %d columns", bins->column,
                    GST_MC_MAX_COLUMNS);
  for (bins->count = 0; names[bins->count] != NULL; bins->count++) {
    const GstMcColumn *column = gst_mc_schema_require (rows, names[bins->count], NULL, error);
    if (column == NULL)
      return FALSE;
    if (names[1] != NULL && (gst_mc_column_rank (column) > 0 || (bins->count > 0 && column->type != whole->type)))
      return mc_fail (error, MC_ERROR_SETTING,
                      "column=%s: those in a list must be of one type, with one value in a row", bins->column);
    bins->columns[bins->count] = column->name;
    *whole = *column;
  }
  if (bins->count > 1) {
    g_autofree char *list = g_strjoinv (",", names);
    *whole = (GstMcColumn){ bins->column, whole->type, { { "element", bins->count } } };
    gst_mc_schema_set_text (histogram, "joined", list);
  }
  return TRUE;
}

static McBinsKind
usual_kind (const GstMcBins *bins, const GstMcColumn *column)
{
  if (bins->groups != NULL)
    return MC_BINS_PARTITION;
  if (bins->range != NULL)
    return MC_BINS_LINEAR;
  if (g_str_equal (column->name, "modes"))
    return MC_BINS_MODE;
  return column->type < MC_FLOAT32 || g_str_equal (column->name, "energy") || g_str_equal (column->name, "objective")
             ? MC_BINS_DISTINCT
             : MC_BINS_MEAN;
}

static gboolean
check_companion (const char *name, const char *value, McBinsKind kind, McBinsKind user, GError **error)
{
  if (value == NULL && kind == user)
    return mc_fail (error, MC_ERROR_SETTING, "bins=%s needs the setting %s", mc_bins_names[kind], name);
  if (value != NULL && kind != user)
    return mc_fail (error, MC_ERROR_SETTING, "%s=%s: is only for bins=%s, not %s", name, value, mc_bins_names[user],
                    mc_bins_names[kind]);
  return TRUE;
}

static gboolean
check_column (const McBinning *binning, const GstMcColumn *column, GError **error)
{
  const char *kind = mc_bins_names[binning->kind];

  if (binning->kind <= MC_BINS_PARTITION && !g_str_equal (column->name, "modes"))
    return mc_fail (error, MC_ERROR_SETTING, "bins=%s counts photons in the column 'modes', not '%s'", kind,
                    column->name);
  if (binning->width == 0)
    return mc_fail (error, MC_ERROR_INPUT, "the column '%s' has no values", column->name);
  if (binning->kind != MC_BINS_MEAN && mc_type_is_complex (column->type))
    return mc_fail (error, MC_ERROR_SETTING, "bins=%s cannot sort the complex column '%s'; use bins=mean", kind,
                    column->name);
  if (binning->kind == MC_BINS_LINEAR && binning->width != 1)
    return mc_fail (error, MC_ERROR_SETTING, "bins=linear needs one value in a row, but '%s' has %d", column->name,
                    binning->width);
  if (mc_binning_key_words (binning) > MC_MAX_KEY_WORDS
      || (binning->kind == MC_BINS_PAIR && binning->width > MC_MAX_KEY_WORDS))
    return mc_fail (error, MC_ERROR_SETTING,
                    "bins=%s takes rows of at most %d values, or half as many of 64 bits, but those of '%s' have %d",
                    kind, MC_MAX_KEY_WORDS, column->name, binning->width);
  if (mc_binning_key_words (binning) == 0 && mc_binning_bins (binning) > MC_MAX_BINS)
    return mc_fail (error, MC_ERROR_SETTING, "bins=%s would need %.0f bins, but the limit is %d", kind,
                    mc_binning_bins (binning), MC_MAX_BINS);
  return TRUE;
}

static gboolean
check_problems (const GstMcBins *bins, const McBinning *binning, const GstMcSchema *rows, GError **error)
{
  const double problems = (double) gst_mc_schema_count (rows, "problems");
  const double keys =
      MIN (mc_binning_bins (binning), problems * (double) gst_mc_schema_count (rows, "samples_per_problem"));

  if (bins->over == OVER_PROBLEMS)
    return problems >= 2
           || mc_fail (error, MC_ERROR_SETTING, "over=problems needs at least two problems; set count on the source");
  if (binning->kind == MC_BINS_PATTERN && problems > 1 && problems * keys > MOST_PATTERN_CELLS)
    return mc_fail (error, MC_ERROR_SETTING,
                    "%.0f problems by up to %.3g patterns is more than %d values; use over=problems or fewer problems",
                    problems, keys, MOST_PATTERN_CELLS);
  return TRUE;
}

McBinsKind
gst_mc_bins_kind (const GstMcSchema *histogram)
{
  return gst_mc_schema_choice (histogram, "bins", mc_bins_names, MC_BINS_MEAN);
}

const char *
gst_mc_key_axis (McBinsKind kind)
{
  const char *const axes[MC_BINS_KINDS] = { [MC_BINS_PATTERN] = "photon",
                                            [MC_BINS_PARTITION] = "group",
                                            [MC_BINS_DISTINCT] = "element" };
  return axes[kind];
}

static gboolean
describe_histogram (const GstMcBins *bins, const McBinning *binning, GstMcSchema *histogram, GError **error)
{
  const McType key_type = mc_binning_key_type (binning);
  const gsize key_length = mc_binning_key_words (binning) * sizeof (uint32_t) / mc_type_size (key_type);

  gst_mc_schema_set_text (histogram, "bins", mc_bins_names[binning->kind]);
  gst_mc_schema_set_text (histogram, "over", over_names[bins->over]);
  gst_mc_schema_set_count (histogram, "weighted", bins->weighted);
  if (binning->kind == MC_BINS_LINEAR)
    gst_structure_set (histogram->facts, "range_low", G_TYPE_DOUBLE, binning->low, "range_high", G_TYPE_DOUBLE,
                       binning->high, NULL);
  return (key_length == 0
          || gst_mc_schema_add (
              histogram, (GstMcColumn){ "key", key_type, { { gst_mc_key_axis (binning->kind), key_length } } }, error))
         && gst_mc_schema_add (histogram, gst_mc_moments_column, error);
}

gboolean
gst_mc_bins_resolve (GstMcBins *bins, const GstMcSchema *rows, McBinning *binning, GstMcSchema *histogram,
                     GError **error)
{
  GstMcColumn column = {};

  if (gst_mc_schema_count (rows, "shared_rows"))
    return mc_fail (error, MC_ERROR_INPUT,
                    "each shard has only a part of each permanent; send them to h5sink, and count them after h5src");
  if (bins->column == NULL)
    bins->column = usual_column (rows);
  if (!find_columns (bins, rows, &column, histogram, error))
    return FALSE;
  if (bins->kind < 0)
    bins->kind = (int) usual_kind (bins, &column);
  const GstMcColumn *count = gst_mc_schema_find (rows, "count");
  const char *weight = gst_mc_schema_text (rows, "weight");
  bins->weighted = *weight != '\0' && !g_str_equal (weight, "none") && !g_str_equal (column.name, "weight");

  if (g_str_equal (weight, "none") && g_str_equal (column.name, "modes")
      && gst_mc_schema_find (rows, "permanent") != NULL && gst_mc_schema_find (rows, "weight") == NULL)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the rows have permanents but no weights; put bmcteweight before it, with weight=none for "
                    "distinguishable photons");
  *binning = (McBinning){ .kind = bins->kind,
                          .type = column.type,
                          .width = (int) gst_mc_column_width (&column),
                          .modes = (int) gst_mc_schema_count (rows, "modes"),
                          .intervals = (int) bins->intervals,
                          .repeated = count != NULL && !g_str_equal (column.name, count->name)
                                      && count->type == MC_INT64 && gst_mc_column_rank (count) == 0 };

  if (!check_companion ("groups", bins->groups, binning->kind, MC_BINS_PARTITION, error)
      || !check_companion ("range", bins->range, binning->kind, MC_BINS_LINEAR, error)
      || !check_column (binning, &column, error)
      || (bins->range != NULL && !gst_mc_parse_range (bins->range, binning, error)))
    return FALSE;
  if (bins->groups != NULL && !gst_mc_parse_groups (bins->groups, binning, error)) {
    g_prefix_error (error, "groups=%s: ", bins->groups);
    return FALSE;
  }
  return check_problems (bins, binning, rows, error) && describe_histogram (bins, binning, histogram, error);
}

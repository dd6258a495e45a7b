/* isingsrc: gives an Ising, QUBO or Max-Cut model, read from a file or drawn on a Chimera graph.
 *
 *   gst-launch-1.0 isingsrc chimera=4x4 ! annealer ! h5sink location=reads.h5
 */
#include "elements/anneal/elements.h"
#include "elements/formats/arraysource.h"
#include "elements/formats/modelfile.h"
#include "kernels/anneal/chimera.h"

#include <string.h>

static const char *const sense_names[] = { "min", "max", NULL };
static const char *const distribution_names[] = { "uniform", "normal", "bimodal", NULL };

typedef struct {
  GstMcArraySource source;
  const char *size;
  int kind, sense;
  guint64 seed;
  McChimera chimera;
  GstMcModelFile file; /* from `describe` until `process` */
} Source;

static const GstMcSetting settings[] = {
  GST_MC_ARRAY_LOCATION_SETTING (
      "A file with lines of i j value, as in G-set, or in the format of qbsolv, dimod, MatrixMarket or NumPy"),
  GST_MC_SETTING ("problem", GST_MC_CHOICE, Source, kind, NULL, "What the numbers mean, where the file does not say",
                  .choices = mc_model_names),
  GST_MC_SETTING ("sense", GST_MC_CHOICE, Source, sense, NULL,
                  "Whether the objective is minimised or maximised; unset, only a cut is maximised",
                  .choices = sense_names),
  GST_MC_SETTING ("chimera", GST_MC_TEXT, Source, size, NULL,
                  "In place of a file, a random model on ROWSxCOLS cells of 8 spins"),
  GST_MC_SETTING ("couplings", GST_MC_CHOICE, Source, chimera.distribution, "uniform",
                  "How a Chimera model's couplings are drawn: from -1 to 1, standard normal, or +1 and -1",
                  .choices = distribution_names),
  GST_MC_SETTING ("fields", GST_MC_FLAG, Source, chimera.fields, "false",
                  "A Chimera model also has fields, drawn like its couplings"),
  GST_MC_SEED_SETTING (Source),
  {},
};

static gboolean
parse_size (const char *text, McChimera *chimera, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) sides = g_regex_split_simple ("\\s*[xX×]\\s*", valid, 0, 0);
  guint64 rows = 0;
  guint64 columns = 0;

  if (g_strv_length (sides) != 2 || !gst_mc_parse_count (sides[0], &rows) || !gst_mc_parse_count (sides[1], &columns)
      || rows == 0 || columns == 0 || rows > MC_MAX_VARIABLES / MC_CHIMERA_CELL / columns)
    return mc_fail (error, MC_ERROR_SETTING, "chimera=%s: must be ROWSxCOLS, as in 16x16, with 1 to %d cells", text,
                    MC_MAX_VARIABLES / MC_CHIMERA_CELL);
  chimera->rows = rows;
  chimera->columns = columns;
  return TRUE;
}

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  self->chimera.seed = self->seed;
  if (gst_mc_array_source_reads (&self->source) == (self->size != NULL))
    return mc_fail (error, MC_ERROR_SETTING, "set either location or chimera");
  if (self->size != NULL)
    return parse_size (self->size, &self->chimera, error);
  self->chimera.distribution = -1;
  return gst_mc_settings_only_for (self, "fields", !self->chimera.fields, "chimera", error)
         && gst_mc_settings_only_for (self, "couplings", FALSE, "chimera", error);
}

static gboolean
make_chimera (Source *self, GstMcModelFile *file, GError **error)
{
  const guint terms = mc_chimera_terms (&self->chimera);

  if (!gst_mc_require_array_memory (terms * (2 * sizeof (gint32) + sizeof (double)), error))
    return FALSE;
  file->kind = self->kind < 0 ? MC_ISING : self->kind;
  gst_mc_model_file_number (file, 0, self->chimera.rows * self->chimera.columns * MC_CHIMERA_CELL);
  mc_chimera_make (&self->chimera, (gint32 *) g_array_set_size (file->row, terms)->data,
                   (gint32 *) g_array_set_size (file->column, terms)->data,
                   (double *) g_array_set_size (file->value, terms)->data);
  return TRUE;
}

static gboolean
read_model (Source *self, GstMcModelFile *file, GError **error)
{
  if (!gst_mc_array_source_is_fed (&self->source))
    return gst_mc_model_file_read (file, self->source.location, error);
  g_autoptr (GstMcMatrixFile) array = gst_mc_array_source_open (&self->source, FALSE, error);
  return array != NULL && gst_mc_model_file_from_array (file, array, error);
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  GstMcModelFile *file = &self->file;

  gst_mc_model_file_clear (file);
  gst_mc_model_file_init (file, self->kind, &self->source.creator.stage.stop);
  if (!(self->size != NULL ? make_chimera : read_model) (self, file, error))
    return FALSE;

  const GstMcAxis terms = { "term", file->value->len };
  gst_mc_creator_plan (&self->source.creator, 1, 0);
  gst_mc_schema_set_text (schema, "problem", mc_model_names[file->kind]);
  gst_mc_schema_set_text (schema, "sense", sense_names[self->sense < 0 ? file->kind == MC_MAXCUT : self->sense]);
  gst_mc_schema_set_real (schema, "offset", file->offset);
  return gst_mc_schema_add (schema, (GstMcColumn){ "row", MC_INT32, { terms } }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ "column", MC_INT32, { terms } }, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ "value", MC_FLOAT64, { terms } }, error)
         && gst_mc_schema_add (
             schema, (GstMcColumn){ "labels", file->label_type, { { "variable", file->labels->len } } }, error);
}

/* The arrays are handed over, since a large model takes gigabytes. */
static gboolean
process (gpointer element, GstMcTable *table, GError **error G_GNUC_UNUSED)
{
  GstMcModelFile *file = &((Source *) element)->file;
  const GstMcSchema *schema = &((GstMcStage *) element)->output;
  GArray *const arrays[] = { file->row, file->column, file->value, file->labels };

  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    gst_mc_table_take (table->owner, &schema->columns[i],
                       g_realloc (g_array_steal (arrays[i], NULL), MAX (1, gst_mc_column_bytes (&schema->columns[i]))));
  return TRUE;
}

static void
stop (gpointer element)
{
  gst_mc_model_file_clear (&((Source *) element)->file);
}

const GstMcInfo gst_mc_isingsrc = {
  .name = "isingsrc",
  .summary = "Gives an Ising, QUBO or Max-Cut model, from a file or on a Chimera graph",
  .base = gst_mc_array_source_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .adds_columns = TRUE,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};

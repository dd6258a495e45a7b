/* The JSON of dimod's BinaryQuadraticModel.to_serializable. */
#include "elements/formats/modelfile.h"

#include <jansson.h>
#include <stdlib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

static const json_t *
list_of (const json_t *model, const char *key, const json_t *like, GError **error)
{
  const json_t *list = json_object_get (model, key);

  if (json_is_array (list) && (like == NULL || json_array_size (list) == json_array_size (like)))
    return list;
  if (json_is_array (list))
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "\"%s\" has %zu entries in place of %zu", key, json_array_size (list),
                 json_array_size (like));
  else
    g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "it has no list \"%s\", as dimod's to_serializable() gives", key);
  return NULL;
}

/* Unless all are whole numbers, labels become text: a string as it is, and anything else as its JSON. */
static gboolean
read_labels (GstMcModelFile *file, const json_t *labels, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, free, NULL);
  const json_t *label = NULL;
  gsize i = 0;

  json_array_foreach (labels, i, label) if (!json_is_integer (label)) file->label_type = MC_TEXT;
  g_array_set_size (file->labels, json_array_size (labels));
  json_array_foreach (labels, i, label)
  {
    char *written = json_dumps (label, JSON_ENCODE_ANY);

    if (!g_hash_table_add (seen, written))
      return mc_fail (error, MC_ERROR_INPUT, "the label %.40s is given twice", written);
    if (file->label_type == MC_TEXT)
      g_array_index (file->labels, const char *, i) =
          g_intern_string (json_is_string (label) ? json_string_value (label) : written);
    else
      g_array_index (file->labels, gint64, i) = json_integer_value (label);
  }
  return TRUE;
}

static gboolean
read_linear (GstMcModelFile *file, const json_t *biases, GError **error)
{
  const json_t *bias = NULL;
  gsize i = 0;

  json_array_foreach (biases, i, bias)
  {
    if (!json_is_number (bias))
      return mc_fail (error, MC_ERROR_INPUT, "linear bias %zu is not a number", i);
    if (json_number_value (bias) != 0
        && !gst_mc_model_file_add (file, (gint32) i, (gint32) i, json_number_value (bias), error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_variable (const GstMcModelFile *file, const json_t *index)
{
  return json_is_integer (index) && json_integer_value (index) >= 0 && json_integer_value (index) < file->labels->len;
}

static gboolean
read_quadratic (GstMcModelFile *file, const json_t *model, GError **error)
{
  const json_t *biases = list_of (model, "quadratic_biases", NULL, error);
  const json_t *heads = biases != NULL ? list_of (model, "quadratic_head", biases, error) : NULL;
  const json_t *tails = heads != NULL ? list_of (model, "quadratic_tail", biases, error) : NULL;

  for (gsize i = 0; i < json_array_size (tails); i++) {
    const json_t *head = json_array_get (heads, i);
    const json_t *tail = json_array_get (tails, i);

    if (!is_variable (file, head) || !is_variable (file, tail) || json_equal (head, tail)
        || !json_is_number (json_array_get (biases, i)))
      return mc_fail (error, MC_ERROR_INPUT, "quadratic term %zu is not two different variables and a number", i);
    if (!gst_mc_model_file_add (file, (gint32) json_integer_value (head), (gint32) json_integer_value (tail),
                                json_number_value (json_array_get (biases, i)), error))
      return FALSE;
  }
  return tails != NULL;
}

static gboolean
read_heading (GstMcModelFile *file, const json_t *model, GError **error)
{
  const char *type = json_string_value (json_object_get (model, "variable_type"));
  const json_t *offset = json_object_get (model, "offset");
  const gboolean is_spin = g_strcmp0 (type, "SPIN") == 0;

  if (!is_spin && g_strcmp0 (type, "BINARY") != 0)
    return mc_fail (error, MC_ERROR_INPUT, "it has no \"variable_type\" of SPIN or BINARY, as dimod's JSON does");
  if (offset != NULL && !json_is_number (offset))
    return mc_fail (error, MC_ERROR_INPUT, "the offset is not a number");
  file->offset = json_number_value (offset);
  return gst_mc_model_file_declare (file, is_spin ? MC_ISING : MC_QUBO, error);
}

gboolean
gst_mc_read_dimod_json (GstMcModelFile *file, const char *text, GError **error)
{
  json_error_t failure;
  g_autoptr (json_t) model = json_loads (text, JSON_REJECT_DUPLICATES, &failure);

  if (model == NULL)
    return mc_fail (error, MC_ERROR_INPUT, "line %d, column %d: %s", failure.line, failure.column, failure.text);
  const json_t *labels = read_heading (file, model, error) ? list_of (model, "variable_labels", NULL, error) : NULL;
  const json_t *linear = labels != NULL ? list_of (model, "linear_biases", labels, error) : NULL;
  if (linear == NULL || !read_labels (file, labels, error) || !read_linear (file, linear, error)
      || !read_quadratic (file, model, error))
    return FALSE;
  if (file->label_type == MC_INT64)
    gst_mc_model_file_sort_labels (file);
  return TRUE;
}

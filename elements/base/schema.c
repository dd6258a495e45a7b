#include "elements/base/schema.h"

static const struct {
  const char *media_type, *noun, *source;
} kinds[] = {
  { "application/x-mc-problem", "a problem", "a source such as unitarysrc or statesrc" },
  { "application/x-mc-table", "a table of rows", "an element that creates rows, such as modesampler" },
  { "application/x-mc-histogram", "a histogram", "histreduce or a fused element such as bmctefused" },
  { "video/x-raw", "a picture", "histplot" },
};

static int
place_of (GstMcKind kind)
{
  return g_bit_nth_msf (kind, -1);
}

GstCaps *
gst_mc_kinds_to_caps (GstMcKind some)
{
  GstCaps *caps = gst_caps_new_empty ();

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (some & 1U << i)
      gst_caps_append_structure (caps, gst_structure_new_empty (kinds[i].media_type));
  return caps;
}

void
gst_mc_schema_clear (GstMcSchema *schema)
{
  gst_clear_structure (&schema->facts);
  *schema = (GstMcSchema){};
}

void
gst_mc_schema_derive (GstMcSchema *schema, const GstMcSchema *from, GstMcKind kind)
{
  gst_mc_schema_clear (schema);
  if (from != NULL && from->kind == kind)
    *schema = *from;
  schema->kind = kind;
  schema->facts = from != NULL ? gst_structure_copy (from->facts) : gst_structure_new_empty ("facts");
}

/* The fields after the type are the axes, in order. */
static GstStructure *
column_to_structure (const GstMcColumn *column)
{
  GstStructure *structure = gst_structure_new (column->name, "type", G_TYPE_STRING, mc_type_name (column->type), NULL);

  for (int axis = 0; axis < gst_mc_column_rank (column); axis++)
    gst_structure_set (structure, column->axes[axis].name, G_TYPE_UINT64, (guint64) column->axes[axis].length, NULL);
  return structure;
}

static gboolean
column_from_value (GstMcColumn *column, const GValue *value)
{
  const GstStructure *structure = GST_VALUE_HOLDS_STRUCTURE (value) ? gst_value_get_structure (value) : NULL;

  /* Files add two axes, for problems and rows. */
  if (structure == NULL || gst_structure_n_fields (structure) - 1 > GST_MC_MAX_AXES - 2)
    return FALSE;
  *column = (GstMcColumn){ .name = g_intern_string (gst_structure_get_name (structure)) };
  for (int field = 1; field < gst_structure_n_fields (structure); field++) {
    const char *axis = g_intern_string (gst_structure_nth_field_name (structure, field));
    guint64 length = 0;
    if (!gst_structure_get_uint64 (structure, axis, &length))
      return FALSE;
    column->axes[field - 1] = (GstMcAxis){ axis, length };
  }
  for (; column->type < MC_TYPES; column->type++)
    if (g_strcmp0 (gst_structure_get_string (structure, "type"), mc_type_name (column->type)) == 0)
      return TRUE;
  return FALSE;
}

GstCaps *
gst_mc_schema_to_caps (const GstMcSchema *schema)
{
  GstStructure *structure = gst_structure_copy (schema->facts);
  GValue columns = G_VALUE_INIT;

  g_value_init (&columns, GST_TYPE_ARRAY);
  for (int i = 0; i < schema->count; i++) {
    GValue column = G_VALUE_INIT;
    g_value_take_boxed (g_value_init (&column, GST_TYPE_STRUCTURE), column_to_structure (&schema->columns[i]));
    gst_value_array_append_and_take_value (&columns, &column);
  }
  gst_structure_set_name (structure, kinds[place_of (schema->kind)].media_type);
  gst_structure_take_value (structure, "columns", &columns);
  return gst_caps_new_full (structure, NULL);
}

gboolean
gst_mc_schema_from_caps (GstMcSchema *schema, const GstCaps *caps, GstMcKind wanted, GError **error)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const GValue *columns = gst_structure_get_value (structure, "columns");
  const char *noun = gst_structure_get_name (structure);

  gst_mc_schema_clear (schema);
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++) {
    if (gst_structure_has_name (structure, kinds[i].media_type)) {
      schema->kind = 1U << i;
      noun = kinds[i].noun;
    }
  }
  if (schema->kind == GST_MC_HISTOGRAM && (schema->kind & wanted) == 0)
    return mc_fail (error, MC_ERROR_INPUT, "is given a histogram, which goes to histsink, histestimate or histplot");
  if ((schema->kind & wanted) == 0)
    return mc_fail (error, MC_ERROR_INPUT, "takes %s, but is given %s; it must follow %s",
                    kinds[place_of (wanted)].noun, noun, kinds[place_of (wanted)].source);
  if (columns == NULL || !GST_VALUE_HOLDS_ARRAY (columns))
    return mc_fail (error, MC_ERROR_INPUT, "the caps list no columns");
  for (guint i = 0; i < gst_value_array_get_size (columns); i++) {
    GstMcColumn column;
    if (!column_from_value (&column, gst_value_array_get_value (columns, i)))
      return mc_fail (error, MC_ERROR_INPUT, "column %u of the caps is malformed", i);
    if (!gst_mc_schema_add (schema, column, error))
      return FALSE;
  }
  schema->facts = gst_structure_copy (structure);
  gst_structure_remove_field (schema->facts, "columns");
  return TRUE;
}

const GstMcColumn *
gst_mc_schema_find (const GstMcSchema *schema, const char *name)
{
  const int place = gst_mc_columns_find (schema->columns, schema->count, name);
  return place < 0 ? NULL : &schema->columns[place];
}

gboolean
gst_mc_schema_add (GstMcSchema *schema, GstMcColumn column, GError **error)
{
  if (gst_mc_schema_find (schema, column.name) != NULL)
    return mc_fail (error, MC_ERROR_INPUT, "adds the column '%s', which the rows already have", column.name);
  if (schema->count == GST_MC_MAX_COLUMNS)
    return mc_fail (error, MC_ERROR_INPUT, "a table holds at most %d columns", GST_MC_MAX_COLUMNS);
  schema->columns[schema->count++] = column;
  return TRUE;
}

const GstMcColumn *
gst_mc_schema_require (const GstMcSchema *schema, const char *name, const char *giver, GError **error)
{
  const GstMcColumn *column = gst_mc_schema_find (schema, name);

  if (column != NULL)
    return column;
  g_autoptr (GString) present = g_string_new (NULL);
  for (int i = 0; i < schema->count; i++)
    g_string_append_printf (present, "%s'%s'", i > 0 ? ", " : "", schema->columns[i].name);
  if (giver != NULL)
    g_string_append_printf (present, "; put %s before it", giver);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "needs the column '%s', but is given only %s", name, present->str);
  return NULL;
}

gsize
gst_mc_schema_bytes (const GstMcSchema *schema)
{
  gsize bytes = 0;

  for (int i = 0; i < schema->count; i++)
    bytes += gst_mc_column_bytes (&schema->columns[i]);
  return bytes;
}

guint64
gst_mc_schema_count (const GstMcSchema *schema, const char *fact)
{
  guint64 count = 0;

  gst_structure_get_uint64 (schema->facts, fact, &count);
  return count;
}

gboolean
gst_mc_schema_ended_early (const GstMcSchema *schema, guint64 units)
{
  return units < gst_mc_schema_count (schema, "samples_per_problem");
}

const char *
gst_mc_schema_text (const GstMcSchema *schema, const char *fact)
{
  const char *text = gst_structure_get_string (schema->facts, fact);
  return text != NULL ? text : "";
}

int
gst_mc_schema_choice (const GstMcSchema *schema, const char *fact, const char *const *names, int otherwise)
{
  for (int place = 0; names[place] != NULL; place++)
    if (g_str_equal (names[place], gst_mc_schema_text (schema, fact)))
      return place;
  return otherwise;
}

void
gst_mc_schema_set_count (GstMcSchema *schema, const char *fact, guint64 count)
{
  gst_structure_set (schema->facts, fact, G_TYPE_UINT64, count, NULL);
}

void
gst_mc_schema_set_real (GstMcSchema *schema, const char *fact, double real)
{
  gst_structure_set (schema->facts, fact, G_TYPE_DOUBLE, real, NULL);
}

void
gst_mc_schema_set_text (GstMcSchema *schema, const char *fact, const char *text)
{
  /* File names need not be UTF-8, but strings in caps must. */
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  gst_structure_set (schema->facts, fact, G_TYPE_STRING, valid, NULL);
}

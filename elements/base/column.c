#include "elements/base/column.h"

#include <string.h>

int
gst_mc_column_rank (const GstMcColumn *column)
{
  int rank = 0;

  while (rank < GST_MC_MAX_AXES && column->axes[rank].name != NULL)
    rank++;
  return rank;
}

gsize
gst_mc_column_width (const GstMcColumn *column)
{
  gsize width = 1;

  for (int axis = 0; axis < gst_mc_column_rank (column); axis++)
    width *= column->axes[axis].length;
  return width;
}

gsize
gst_mc_column_bytes (const GstMcColumn *column)
{
  return gst_mc_column_width (column) * mc_type_size (column->type);
}

GstMcColumn
gst_mc_column_stack (const GstMcColumn *column, const char *axis, gsize length)
{
  GstMcColumn stack = { column->name, column->type, { { axis, length } } };

  g_assert (gst_mc_column_rank (column) < GST_MC_MAX_AXES);
  memcpy (stack.axes + 1, column->axes, (GST_MC_MAX_AXES - 1) * sizeof *stack.axes);
  return stack;
}

int
gst_mc_columns_find (const GstMcColumn *columns, int count, const char *name)
{
  for (int i = 0; i < count; i++)
    if (g_str_equal (columns[i].name, name))
      return i;
  return -1;
}

char *
gst_mc_label_text (McType type, gconstpointer labels, gsize index)
{
  return type == MC_TEXT ? g_strdup (((const char *const *) labels)[index])
                         : g_strdup_printf ("%" G_GINT64_FORMAT, ((const gint64 *) labels)[index]);
}

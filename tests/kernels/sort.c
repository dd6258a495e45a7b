/* The radix sort agrees with GLib's stable merge sort. */
#include "kernels/core/sort.h"

#include <math.h>

typedef struct {
  McType type;
  gsize columns;
  const char *values;
} Table;

static int
compare_rows (gconstpointer left, gconstpointer right, gpointer data)
{
  const Table *table = data;
  const gsize size = mc_type_size (table->type);
  int order = 0;

  for (gsize column = 0; order == 0 && column < table->columns; column++)
    order = mc_type_compare (table->type, table->values + (*(const gsize *) left * table->columns + column) * size,
                             table->values + (*(const gsize *) right * table->columns + column) * size);
  return order;
}

/* One of `choices` values of either sign, which fill the type's range if `is_wide`. */
static void
draw (McType type, int choices, gboolean is_wide, gpointer value)
{
  const gint64 small = g_test_rand_int_range (0, choices) - choices / 2;
  const guint64 bits = is_wide ? small * 0x9E3779B97F4A7C15 : (guint64) small;
  const double real = is_wide ? ldexp ((double) small, (int) (bits >> 56) - 128) : (double) small;

  if (type == MC_FLOAT32)
    *(float *) value = (float) real + 0;
  else if (type == MC_FLOAT64)
    *(double *) value = real;
  else if (mc_type_size (type) == sizeof (guint32))
    *(guint32 *) value = (guint32) bits;
  else
    *(guint64 *) value = bits;
}

static void
check (McType type, gsize rows, gsize columns, int choices, gboolean is_wide)
{
  g_autofree char *values = g_malloc_n (rows * columns + 1, mc_type_size (type));
  g_autoptr (GArray) expected = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (gsize i = 0; i < rows * columns; i++)
    draw (type, choices, is_wide, values + i * mc_type_size (type));
  for (gsize row = 0; row < rows; row++)
    g_array_append_val (expected, row);
  g_array_sort_with_data (expected, compare_rows, &(Table){ type, columns, values });
  g_autofree gsize *order = mc_sort_rows (type, values, rows, columns);
  g_assert_cmpmem (order, rows * sizeof *order, expected->data, rows * sizeof *order);
}

static void
test_rows (void)
{
  const gsize shapes[][2] = { { 0, 1 }, { 1, 1 }, { 40, 0 }, { 33, 2 }, { 20000, 1 }, { 5000, 7 }, { 300, 70 } };

  for (McType type = MC_INT32; type <= MC_FLOAT64; type++)
    for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
      for (int choices = 1; choices < 100000; choices *= 3)
        check (type, shapes[i][0], shapes[i][1], choices, g_test_rand_bit ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rows", test_rows);
  return g_test_run ();
}

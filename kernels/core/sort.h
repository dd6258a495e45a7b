/* Sorts millions of items on the host, in linear time. */
#pragma once

#include "kernels/core/type.h"

G_BEGIN_DECLS

typedef struct {
  guint64 key;
  union {
    gsize index;
    double value;
  };
} McKeyed;

/* By rising key. Equals keep their order. */
void mc_sort (McKeyed *items, gsize count);

/* The numbers of the rows in rising order, with the first column deciding first. The type is real, of 4 or 8 bytes.
 * Free with g_free. */
gsize *mc_sort_rows (McType type, const void *values, gsize rows, gsize columns);

G_END_DECLS

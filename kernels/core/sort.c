#include "kernels/core/sort.h"
#include "kernels/core/host_memory.h"

#include <string.h>

#define MOST_INSERTED 32
/* The ends of so many buckets stay in the cache. */
#define MOST_DIGIT_BITS 10

static void
sort_by_insertion (McKeyed *items, gsize count)
{
  for (gsize next = 1; next < count; next++) {
    const McKeyed item = items[next];
    gsize place = next;

    for (; place > 0 && items[place - 1].key > item.key; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/* The bits in which keys differ, or 0 if they are already in order. */
static guint64
unsorted_bits (const McKeyed *items, gsize count)
{
  guint64 differing = 0;
  gboolean falls = FALSE;

  for (gsize i = 1; i < count; i++) {
    differing |= items[i].key ^ items[0].key;
    falls |= items[i].key < items[i - 1].key;
  }
  return falls ? differing : 0;
}

/* From the highest digit, so that all but the first pass work within the cache. */
static void
sort_by_digits (McKeyed *items, McKeyed *spare, gsize count)
{
  const guint64 differing = count > MOST_INSERTED ? unsorted_bits (items, count) : 0;

  if (differing == 0) {
    sort_by_insertion (items, count);
    return;
  }
  const int bits = MIN (MOST_DIGIT_BITS, (int) g_bit_storage (count) - 1);
  const int shift = MAX (0, (int) g_bit_storage (differing) - bits);
  const gsize buckets = (gsize) 1 << bits;
  gsize places[(1 << MOST_DIGIT_BITS) + 1];

  memset (places, 0, (buckets + 1) * sizeof *places);
  for (gsize i = 0; i < count; i++)
    places[(items[i].key >> shift & (buckets - 1)) + 1]++;
  for (gsize bucket = 0; bucket < buckets; bucket++)
    places[bucket + 1] += places[bucket];
  for (gsize i = 0; i < count; i++)
    spare[places[items[i].key >> shift & (buckets - 1)]++] = items[i];
  memcpy (items, spare, count * sizeof *items);
  for (gsize bucket = 0, first = 0; bucket < buckets; first = places[bucket++])
    if (places[bucket] - first > 1)
      sort_by_digits (items + first, spare, places[bucket] - first);
}

void
mc_sort (McKeyed *items, gsize count)
{
  g_autofree McKeyed *spare = count > MOST_INSERTED ? mc_host_new0 (McKeyed, count) : NULL;
  sort_by_digits (items, spare, count);
}

typedef struct {
  McType type;
  const char *values;
  gsize columns, size;
} Table;

/* A number without a sign that is in the same order as the value. */
static inline guint64
key_at (const Table *table, gsize row, gsize column)
{
  const char *value = table->values + (row * table->columns + column) * table->size;
  const guint64 sign = (guint64) 1 << (8 * table->size - 1);
  guint32 narrow = 0;
  guint64 bits = 0;

  if (table->size == sizeof narrow)
    memcpy (&narrow, value, sizeof narrow);
  else
    memcpy (&bits, value, sizeof bits);
  bits |= narrow;
  if (table->type == MC_UINT32 || table->type == MC_UINT64)
    return bits;
  return table->type >= MC_FLOAT32 && (bits & sign) != 0 ? ~bits & (sign - 1) : bits ^ sign;
}

/* Appends a column to the keys, in as few bits as its range needs, unless that is more than the `room` left. */
static gboolean
pack_column (const Table *table, gsize column, McKeyed *items, gsize count, int *room)
{
  guint64 least = G_MAXUINT64;
  guint64 most = 0;

  for (gsize i = 0; i < count; i++) {
    const guint64 key = key_at (table, items[i].index, column);
    least = MIN (least, key);
    most = MAX (most, key);
  }
  const int bits = most > least ? (int) g_bit_storage (most - least) : 0;
  *room -= bits;
  for (gsize i = 0; bits > 0 && *room >= 0 && i < count; i++)
    items[i].key = items[i].key << (bits - 1) << 1 | (key_at (table, items[i].index, column) - least);
  return *room >= 0;
}

/* The rows agree in all columns before this one. */
static void
sort_from (const Table *table, gsize column, McKeyed *items, gsize count)
{
  for (gsize i = 0; i < count; i++)
    items[i].key = 0;
  for (int room = 64; column < table->columns && pack_column (table, column, items, count, &room);)
    column++;
  mc_sort (items, count);
  for (gsize first = 0, end = 0; column < table->columns && first < count; first = end) {
    while (end < count && items[end].key == items[first].key)
      end++;
    if (end - first > 1)
      sort_from (table, column, items + first, end - first);
  }
}

gsize *
mc_sort_rows (McType type, const void *values, gsize rows, gsize columns)
{
  g_autofree McKeyed *items = mc_host_new0 (McKeyed, rows + 1);

  for (gsize row = 0; row < rows; row++)
    items[row].index = row;
  sort_from (&(Table){ type, values, columns, mc_type_size (type) }, 0, items, rows);

  gsize *order = mc_host_new0 (gsize, rows + 1);
  for (gsize row = 0; row < rows; row++)
    order[row] = items[row].index;
  return order;
}

#include "elements/base/table.h"
#include "elements/base/memory.h"

static const GstMetaInfo *meta_info (void);

static gboolean
init (GstMeta *meta, gpointer from, GstBuffer *buffer)
{
  GstMcTable *table = (GstMcTable *) meta;
  const GstMeta header = *meta;

  *table = *(const GstMcTable *) from;
  table->meta = header;
  table->owner = buffer;
  if (table->problem != NULL)
    gst_buffer_ref (table->problem);
  if (table->memo != NULL)
    g_variant_ref (table->memo);
  for (int i = 0; i < table->count; i++)
    gst_memory_ref (table->memories[i]);
  return TRUE;
}

static void
release (GstMeta *meta, GstBuffer *buffer G_GNUC_UNUSED)
{
  GstMcTable *table = (GstMcTable *) meta;

  gst_clear_buffer (&table->problem);
  g_clear_pointer (&table->memo, g_variant_unref);
  for (int i = 0; i < table->count; i++)
    gst_memory_unref (table->memories[i]);
}

/* A part of a buffer is only bytes. */
static gboolean
transform (GstBuffer *to, GstMeta *meta, GstBuffer *from G_GNUC_UNUSED, GQuark type, gpointer data)
{
  return GST_META_TRANSFORM_IS_COPY (type) && !((GstMetaTransformCopy *) data)->region
         && gst_buffer_add_meta (to, meta_info (), meta) != NULL;
}

static gpointer
register_meta (gpointer data G_GNUC_UNUSED)
{
  static const char *tags[] = { NULL };
  return (gpointer) gst_meta_register (gst_meta_api_type_register ("GstMcTableAPI", tags), "GstMcTable",
                                       sizeof (GstMcTable), init, release, transform);
}

static const GstMetaInfo *
meta_info (void)
{
  static GOnce info = G_ONCE_INIT;
  return g_once (&info, register_meta, NULL);
}

GstBuffer *
gst_mc_table_new (const McDevice *device, GstBuffer *problem, guint64 first, guint64 units)
{
  GstMcTable table = { .device = *device, .rows = units, .first = first, .units = units, .problem = problem };
  GstBuffer *buffer = gst_buffer_new ();

  gst_buffer_add_meta (buffer, meta_info (), &table);
  GST_BUFFER_OFFSET (buffer) = first;
  GST_BUFFER_OFFSET_END (buffer) = first + units;
  return buffer;
}

GstMcTable *
gst_mc_table_of (GstBuffer *buffer)
{
  return (GstMcTable *) gst_buffer_get_meta (buffer, meta_info ()->api);
}

static void
attach (GstBuffer *buffer, const GstMcColumn *column, const McDevice *device, gpointer data)
{
  GstMcTable *table = gst_mc_table_of (buffer);
  GstMemory *memory = gst_mc_memory_new (device, data, table->rows * gst_mc_column_bytes (column));

  g_assert (table->count < GST_MC_MAX_COLUMNS);
  table->columns[table->count] = *column;
  table->memories[table->count++] = memory;
  gst_buffer_append_memory (buffer, gst_memory_ref (memory));
}

void
gst_mc_table_take (GstBuffer *buffer, const GstMcColumn *column, gpointer data)
{
  attach (buffer, column, &gst_mc_table_of (buffer)->device, data);
}

/* A histogram's bins are on the host, whichever device works them out. */
static const McDevice *
home_of (const GstMcTable *table, GstMcKind kind)
{
  return kind == GST_MC_HISTOGRAM ? mc_device_host () : &table->device;
}

const GstMcColumn *
gst_mc_table_column (const GstMcTable *table, const char *name)
{
  const int place = gst_mc_columns_find (table->columns, table->count, name);
  return place < 0 ? NULL : &table->columns[place];
}

static GstMemory *
memory_of (const GstMcTable *table, const char *name)
{
  const GstMcColumn *column = gst_mc_table_column (table, name);
  return column != NULL ? table->memories[column - table->columns] : NULL;
}

gboolean
gst_mc_table_extend (GstBuffer *buffer, const GstMcSchema *schema, GError **error)
{
  const GstMcTable *table = gst_mc_table_of (buffer);

  for (const GstMcColumn *column = schema->columns; column < schema->columns + schema->count; column++) {
    if (memory_of (table, column->name) != NULL)
      continue;
    gpointer data = mc_device_alloc (home_of (table, schema->kind), table->rows * gst_mc_column_bytes (column), error);
    if (data == NULL)
      return FALSE;
    attach (buffer, column, home_of (table, schema->kind), data);
  }
  return TRUE;
}

gconstpointer
gst_mc_table_read (const GstMcTable *table, const char *name)
{
  GstMemory *memory = memory_of (table, name);
  return memory != NULL ? gst_mc_memory_on_device (memory) : NULL;
}

gpointer
gst_mc_table_write (GstMcTable *table, const char *name)
{
  return (gpointer) gst_mc_table_read (table, name);
}

/* The place of the memory among the buffer's own, or −1 if they have been merged. */
static int
place_in_buffer (const GstMcTable *table, const GstMemory *memory)
{
  int place = (int) gst_buffer_n_memory (table->owner) - 1;

  while (place >= 0 && gst_buffer_peek_memory (table->owner, place) != memory)
    place--;
  return place;
}

void
gst_mc_table_replace (GstMcTable *table, const GstMcColumn *column, gpointer data)
{
  const int place = gst_mc_columns_find (table->columns, table->count, column->name);

  gst_memory_unref (table->memories[place]);
  table->columns[place] = *column;
  table->memories[place] = gst_mc_memory_new (&table->device, data, table->rows * gst_mc_column_bytes (column));
  gst_buffer_remove_all_memory (table->owner);
  for (int i = 0; i < table->count; i++)
    gst_buffer_append_memory (table->owner, gst_memory_ref (table->memories[i]));
}

gboolean
gst_mc_table_is_shared (const GstMcTable *table, const char *name)
{
  const GstMemory *memory = memory_of (table, name);
  return !gst_buffer_is_writable (table->owner)
         || GST_MINI_OBJECT_REFCOUNT_VALUE (memory) > 1 + (place_in_buffer (table, memory) >= 0);
}

gpointer
gst_mc_table_edit (GstMcTable *table, const char *name)
{
  gst_mc_memory_forget_copy (memory_of (table, name));
  return gst_mc_table_write (table, name);
}

gboolean
gst_mc_table_upload (GstMcTable *table, const char *name, gconstpointer values, GError **error)
{
  const gsize bytes = table->rows * gst_mc_column_bytes (gst_mc_table_column (table, name));
  return mc_device_upload (&table->device, gst_mc_table_write (table, name), values, bytes, error);
}

gpointer
gst_mc_table_stage (GstMcTable *table, const char *name, GError **error)
{
  return gst_mc_memory_stage (memory_of (table, name), error);
}

gboolean
gst_mc_table_commit (GstMcTable *table, const char *name, GError **error)
{
  return gst_mc_memory_commit (memory_of (table, name), error);
}

gconstpointer
gst_mc_table_fetch (const GstMcTable *table, const char *name, GError **error)
{
  GstMemory *memory = memory_of (table, name);

  if (memory != NULL)
    return gst_mc_memory_on_host (memory, error);
  g_set_error (error, MC_ERROR, MC_ERROR_INPUT, "the table has no column '%s'", name);
  return NULL;
}

guint32
gst_mc_table_problem_index (const GstMcTable *table)
{
  return table->problem != NULL ? (guint32) gst_mc_table_of (table->problem)->first : 0;
}

#include "elements/base/memory.h"

/* A share of another memory uses its parent's members. */
typedef struct {
  GstMemory memory;
  McDevice device;
  gpointer data;
  GMutex host_lock;
  McScratch host_copy;
} Memory;

typedef GstAllocator GstMcAllocator;
typedef GstAllocatorClass GstMcAllocatorClass;
static GType gst_mc_allocator_get_type (void);
G_DEFINE_TYPE (GstMcAllocator, gst_mc_allocator, GST_TYPE_ALLOCATOR)

static Memory *
owner_of (GstMemory *memory)
{
  return (Memory *) (memory->parent != NULL ? memory->parent : memory);
}

gpointer
gst_mc_memory_on_device (GstMemory *memory)
{
  return owner_of (memory)->data;
}

gpointer
gst_mc_memory_stage (GstMemory *memory, GError **error)
{
  Memory *owner = owner_of (memory);

  if (!owner->device.is_gpu)
    return owner->data;
  mc_scratch_alloc (&owner->host_copy, mc_device_host (), memory->maxsize, error);
  return owner->host_copy.data;
}

gboolean
gst_mc_memory_commit (GstMemory *memory, GError **error)
{
  Memory *owner = owner_of (memory);
  g_auto (McScratch) staged = owner->host_copy;

  /* Freed at once, its pages are still mapped when the next slice asks for as many. */
  owner->host_copy.data = NULL;
  return !owner->device.is_gpu || mc_device_upload (&owner->device, owner->data, staged.data, memory->maxsize, error);
}

void
gst_mc_memory_forget_copy (GstMemory *memory)
{
  mc_scratch_clear (&owner_of (memory)->host_copy);
}

gconstpointer
gst_mc_memory_on_host (GstMemory *memory, GError **error)
{
  Memory *owner = owner_of (memory);

  if (!owner->device.is_gpu)
    return owner->data;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&owner->host_lock);
  if (owner->host_copy.data == NULL && mc_scratch_alloc (&owner->host_copy, mc_device_host (), memory->maxsize, error)
      && !mc_device_download (&owner->device, owner->host_copy.data, owner->data, memory->maxsize, error))
    mc_scratch_clear (&owner->host_copy);
  return owner->host_copy.data;
}

static gpointer
map (GstMemory *memory, gsize size G_GNUC_UNUSED, GstMapFlags flags G_GNUC_UNUSED)
{
  return (gpointer) gst_mc_memory_on_host (memory, NULL);
}

static void
unmap (GstMemory *memory G_GNUC_UNUSED)
{
}

static GstMemory *
share (GstMemory *memory, gssize offset, gssize size)
{
  Memory *part = g_new0 (Memory, 1);

  gst_memory_init (&part->memory, GST_MEMORY_FLAG_READONLY, memory->allocator, &owner_of (memory)->memory,
                   memory->maxsize, 0, memory->offset + offset, size < 0 ? memory->size - offset : (gsize) size);
  return &part->memory;
}

static void
release (GstAllocator *allocator G_GNUC_UNUSED, GstMemory *memory)
{
  Memory *own = (Memory *) memory;

  if (memory->parent == NULL) {
    mc_device_free (&own->device, own->data);
    mc_scratch_clear (&own->host_copy);
    g_mutex_clear (&own->host_lock);
  }
  g_free (own);
}

static void
gst_mc_allocator_class_init (GstMcAllocatorClass *class)
{
  class->free = release;
}

static void
gst_mc_allocator_init (GstMcAllocator *allocator)
{
  allocator->mem_type = "McMemory";
  allocator->mem_map = map;
  allocator->mem_unmap = unmap;
  allocator->mem_share = share;
  GST_OBJECT_FLAG_SET (allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC | GST_OBJECT_FLAG_MAY_BE_LEAKED);
}

static gpointer
make_allocator (gpointer data G_GNUC_UNUSED)
{
  return gst_object_ref_sink (g_object_new (gst_mc_allocator_get_type (), NULL));
}

GstMemory *
gst_mc_memory_new (const McDevice *device, gpointer data, gsize size)
{
  static GOnce allocator = G_ONCE_INIT;
  Memory *own = g_new0 (Memory, 1);

  gst_memory_init (&own->memory, GST_MEMORY_FLAG_READONLY, g_once (&allocator, make_allocator, NULL), NULL, size, 0, 0,
                   size);
  own->device = *device;
  own->data = data;
  g_mutex_init (&own->host_lock);
  return &own->memory;
}

/* Tells ThreadSanitizer how GLib and GStreamer order their threads. They are not instrumented, and their locks are
 * futexes and their reference counts bare atomics, so it would otherwise see none of that. Preloaded by ./run. */
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

/* The library's own function of that name. */
#define REAL(function)                                                                                                 \
  ({                                                                                                                   \
    static gpointer found;                                                                                             \
    if (g_atomic_pointer_get (&found) == NULL)                                                                         \
      g_atomic_pointer_set (&found, dlsym (RTLD_NEXT, #function));                                                     \
    (typeof (&(function))) g_atomic_pointer_get (&found);                                                              \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  const gboolean locked = REAL (g_mutex_trylock) (mutex);

  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  const gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

void
g_rec_mutex_lock (GRecMutex *rec_mutex)
{
  REAL (g_rec_mutex_lock) (rec_mutex);
  __tsan_acquire (rec_mutex);
}

void
g_rec_mutex_unlock (GRecMutex *rec_mutex)
{
  __tsan_release (rec_mutex);
  REAL (g_rec_mutex_unlock) (rec_mutex);
}

/* The caller's own atomic load, which is instrumented, pairs with this. */
void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((gpointer) location);
  REAL (g_once_init_leave) (location, result);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  const gboolean first = REAL (g_once_init_enter) (location);

  __tsan_acquire ((gpointer) location);
  return first;
}

typedef struct {
  GOnce *once;
  GThreadFunc function;
  gpointer data;
} OnceCall;

static gpointer
call_then_release (gpointer data)
{
  const OnceCall *call = data;
  gpointer result = call->function (call->data);

  __tsan_release ((gpointer) &call->once->status);
  return result;
}

gpointer
g_once_impl (GOnce *once, GThreadFunc func, gpointer arg)
{
  gpointer result = REAL (g_once_impl) (once, call_then_release, &(OnceCall){ once, func, arg });

  __tsan_acquire ((gpointer) &once->status);
  return result;
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_then_clear (gpointer box)
{
  __tsan_acquire (box);
  if (clear_box != NULL)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  clear_box = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, acquire_then_clear);
}

/* Drops a reference unless it is the last, whose holder then comes after all the others. */
static gboolean
drop_shared_reference (gint *count)
{
  __tsan_release (count);
  for (gint seen = 0; (seen = g_atomic_int_get (count)) > 1;)
    if (g_atomic_int_compare_and_exchange (count, seen, seen - 1))
      return TRUE;
  __tsan_acquire (count);
  return FALSE;
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  if (!drop_shared_reference (&mini_object->refcount))
    REAL (gst_mini_object_unref) (mini_object);
}

/* GStreamer's calls to itself do not come here, so this one is spelled out. */
GstMiniObject *
gst_mini_object_make_writable (GstMiniObject *mini_object)
{
  if (gst_mini_object_is_writable (mini_object))
    return mini_object;
  GstMiniObject *copy = gst_mini_object_copy (mini_object);
  gst_mini_object_unref (mini_object);
  return copy;
}

gboolean
gst_mini_object_is_writable (const GstMiniObject *mini_object)
{
  const gboolean writable = REAL (gst_mini_object_is_writable) (mini_object);

  if (writable)
    __tsan_acquire ((gpointer) &mini_object->refcount);
  return writable;
}

/* GStreamer often drops the last reference to a buffer or a memory itself, so ours acquire as they are freed. */
static _Atomic GstMiniObjectFreeFunction free_buffer;
static _Atomic GstMiniObjectFreeFunction free_memory;

static void
acquire_then_free (GstMiniObject *object)
{
  __tsan_acquire (&object->refcount);
  (GST_IS_BUFFER (object) ? free_buffer : free_memory) (object);
}

static void
watch_free (GstMiniObject *object, _Atomic GstMiniObjectFreeFunction *original)
{
  if (object->free != acquire_then_free)
    *original = object->free;
  object->free = acquire_then_free;
}

GstMeta *
gst_buffer_add_meta (GstBuffer *buffer, const GstMetaInfo *info, gpointer params)
{
  watch_free (&buffer->mini_object, &free_buffer);
  return REAL (gst_buffer_add_meta) (buffer, info, params);
}

void
gst_memory_init (GstMemory *mem, GstMemoryFlags flags, GstAllocator *allocator, GstMemory *parent, gsize maxsize,
                 gsize align, gsize offset, gsize size)
{
  REAL (gst_memory_init) (mem, flags, allocator, parent, maxsize, align, offset, size);
  watch_free (&mem->mini_object, &free_memory);
}

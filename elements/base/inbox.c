#include "elements/base/inbox.h"

/* Small problems wait in numbers, which saves switching threads for each; a large one waits alone. */
#define MOST_ITEMS 64
#define MOST_BYTES (1 << 20)

static gsize
bytes_of (gpointer item)
{
  return GST_IS_BUFFER (item) ? gst_buffer_get_size (item) : 0;
}

void
gst_mc_inbox_init (GstMcInbox *inbox)
{
  *inbox = (GstMcInbox){ .flow = GST_FLOW_FLUSHING };
  g_mutex_init (&inbox->lock);
  g_cond_init (&inbox->changed);
}

void
gst_mc_inbox_clear (GstMcInbox *inbox)
{
  gst_mc_inbox_reset (inbox, GST_FLOW_FLUSHING);
  g_mutex_clear (&inbox->lock);
  g_cond_clear (&inbox->changed);
}

void
gst_mc_inbox_reset (GstMcInbox *inbox, GstFlowReturn flow)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&inbox->lock);

  g_queue_clear_full (&inbox->items, (GDestroyNotify) gst_mini_object_unref);
  inbox->bytes = 0;
  inbox->flow = flow;
  g_cond_broadcast (&inbox->changed);
}

GstFlowReturn
gst_mc_inbox_put (GstMcInbox *inbox, gpointer item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&inbox->lock);

  while (GST_IS_BUFFER (item) && (inbox->items.length >= MOST_ITEMS || inbox->bytes >= MOST_BYTES))
    g_cond_wait (&inbox->changed, &inbox->lock);
  if (inbox->flow != GST_FLOW_OK) {
    gst_mini_object_unref (item);
    return inbox->flow;
  }
  inbox->bytes += bytes_of (item);
  g_queue_push_tail (&inbox->items, item);
  g_cond_broadcast (&inbox->changed);
  return GST_FLOW_OK;
}

GstMiniObject *
gst_mc_inbox_take (GstMcInbox *inbox)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&inbox->lock);

  while (inbox->flow == GST_FLOW_OK && inbox->items.length == 0)
    g_cond_wait (&inbox->changed, &inbox->lock);
  GstMiniObject *item = g_queue_pop_head (&inbox->items);
  inbox->bytes -= bytes_of (item);
  if (inbox->items.length <= MOST_ITEMS / 2)
    g_cond_broadcast (&inbox->changed);
  return item;
}

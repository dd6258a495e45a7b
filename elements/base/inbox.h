/* Hands buffers and events, in order, from the thread that pushes them to a creator's own task. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct {
  GMutex lock;
  GCond changed;
  GQueue items;
  gsize bytes;
  GstFlowReturn flow; /* anything but GST_FLOW_OK means closed */
} GstMcInbox;

/* It starts closed. */
void gst_mc_inbox_init (GstMcInbox *inbox);
void gst_mc_inbox_clear (GstMcInbox *inbox);

/* Empties it. It is then open with GST_FLOW_OK, and otherwise closed with that answer to all who put. */
void gst_mc_inbox_reset (GstMcInbox *inbox, GstFlowReturn flow);

/* Takes over the item. A buffer waits while the inbox is full. */
GstFlowReturn gst_mc_inbox_put (GstMcInbox *inbox, gpointer item);

/* Waits for an item. NULL once closed. */
GstMiniObject *gst_mc_inbox_take (GstMcInbox *inbox);

G_END_DECLS

/* GstMemory that lives on a device. It is read-only while more than one buffer has it, and is copied to the host
 * only when someone maps it there. */
#pragma once

#include "kernels/core/device.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* Takes over `data`, which is from mc_device_alloc or, for the CPU, from g_malloc. */
GstMemory *gst_mc_memory_new (const McDevice *device, gpointer data, gsize size);

gpointer gst_mc_memory_on_device (GstMemory *memory);

/* For whoever fills it from the host: where to write, and then sending that to the device. */
gpointer gst_mc_memory_stage (GstMemory *memory, GError **error);
gboolean gst_mc_memory_commit (GstMemory *memory, GError **error);

/* Before its contents change. */
void gst_mc_memory_forget_copy (GstMemory *memory);

/* Lasts as long as the memory, or until they do. */
gconstpointer gst_mc_memory_on_host (GstMemory *memory, GError **error);

G_END_DECLS

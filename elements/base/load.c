#include "elements/base/load.h"

/* Far from the numbers of GStreamer's own queries. */
#define QUERY_NUMBER 7767
#define SLICE_SECONDS 0.02
/* Slices that begin at round numbers keep kernels on their aligned paths. */
#define ROUND_ROWS 256
/* Rounding a shorter one could halve it. */
#define LEAST_ROUNDED_ROWS 4096
#define GPU_SLICE_BYTES (256 << 20)
/* Rows that are only streamed go by so fast that the gaps between slices would count. */
#define GPU_STREAMING_BYTES (480 << 20)
#define STREAMING_OPERATIONS_PER_BYTE 8
/* About a core's cache each, but in all less than malloc would return to the system after every slice. */
#define THREAD_SLICE_BYTES (1 << 20)
#define CPU_SLICE_BYTES (24 << 20)

void
gst_mc_load_add (GstMcLoad *load, GstMcLoad share)
{
  load->operations += share.operations;
  load->bytes += share.bytes;
  load->host_seconds += share.host_seconds;
  load->reports |= share.reports;
  load->summarises |= share.summarises;
}

GstMcLoad
gst_mc_load_ask (GstPad *srcpad, const McDevice *device)
{
  GstMcLoad load = { .device = device };
  /* In order with the caps, which the answers depend on. */
  const GstQueryType type = GST_QUERY_MAKE_TYPE (QUERY_NUMBER, GST_QUERY_TYPE_DOWNSTREAM | GST_QUERY_TYPE_SERIALIZED);
  g_autoptr (GstQuery) query =
      gst_query_new_custom (type, gst_structure_new ("mc-load", "load", G_TYPE_POINTER, &load, NULL));

  gst_pad_peer_query (srcpad, query);
  return load;
}

const McDevice *
gst_mc_load_answer (GstQuery *query, GstMcLoad share)
{
  const GstStructure *question = gst_query_get_structure (query);
  GstMcLoad *load = NULL;

  if (question == NULL || !gst_structure_has_name (question, "mc-load")
      || !gst_structure_get (question, "load", G_TYPE_POINTER, &load, NULL))
    return NULL;
  gst_mc_load_add (load, share);
  return load->device;
}

guint64
gst_mc_load_slice (const GstMcLoad *load, const McDevice *device)
{
  const gboolean is_streamed =
      load->operations < STREAMING_OPERATIONS_PER_BYTE * load->bytes && load->host_seconds == 0;
  const double gpu_room = is_streamed ? GPU_STREAMING_BYTES : GPU_SLICE_BYTES;
  const double room = device->is_gpu ? gpu_room : MIN ((double) THREAD_SLICE_BYTES * device->threads, CPU_SLICE_BYTES);
  const double seconds = (load->operations + 1) / mc_device_speed (device) + load->host_seconds;
  const double rows = MIN (SLICE_SECONDS / seconds, load->bytes > 0 ? room / load->bytes : G_MAXINT32);

  const guint64 slice = (guint64) CLAMP (rows, 1, G_MAXINT32);

  return slice >= LEAST_ROUNDED_ROWS ? slice / ROUND_ROWS * ROUND_ROWS : slice;
}

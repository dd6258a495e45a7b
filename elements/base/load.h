/* What one row costs on its way to the sinks. A creator asks downstream, and cuts its work into slices by the answer.
 */
#pragma once

#include "kernels/core/device.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* Rough, and only to keep slices short. */
#define GST_MC_FILE_SECONDS_PER_BYTE 1e-9

typedef struct {
  double operations, bytes; /* on the rows' device */
  double host_seconds;
  const McDevice *device; /* set by whoever asks */
  gboolean reports;       /* some sink there says if the run is cut short */
  gboolean summarises;    /* and one tells the terminal of the result */
} GstMcLoad;

void gst_mc_load_add (GstMcLoad *load, GstMcLoad share);

/* The load of everything after the pad, which must have sent its caps. */
GstMcLoad gst_mc_load_ask (GstPad *srcpad, const McDevice *device);

/* Adds a share if the query is that question. The caller passes it on and answers FALSE, so that it visits every
 * branch of a tee. Gives the rows' device, or NULL for another query. */
const McDevice *gst_mc_load_answer (GstQuery *query, GstMcLoad share);

/* The rows in a slice: many enough to be efficient, few enough to stop soon and to need little memory. */
guint64 gst_mc_load_slice (const GstMcLoad *load, const McDevice *device);

G_END_DECLS

/* The base class of sources that read an array: from a file, or from an application through the request pad `array`.
 * There the caps give its `type` and `shape`, and its bytes follow in any number of buffers, and then EOS. */
#pragma once

#include "elements/base/creator.h"
#include "elements/formats/matrixfile.h"

#include <gst/base/gstadapter.h>

G_BEGIN_DECLS

typedef struct {
  GstMcCreator creator;
  const char *location, *dataset;
  GstMcMatrixFile *file; /* where `describe` may keep what it has opened, until the element stops */

  /*< private >*/
  GstPad *pad;
  GstCaps *caps;
  GstAdapter *arrived;
  GBytes *whole; /* once the stream has ended */
} GstMcArraySource;

typedef GstMcCreatorClass GstMcArraySourceClass;

GType gst_mc_array_source_get_type (void);

#define GST_MC_ARRAY_LOCATION_SETTING(blurb)                                                                           \
  GST_MC_SETTING ("location", GST_MC_TEXT, GstMcArraySource, location, NULL, blurb, .names_file = TRUE)
#define GST_MC_DATASET_SETTING                                                                                         \
  GST_MC_SETTING ("dataset", GST_MC_TEXT, GstMcArraySource, dataset, NULL,                                             \
                  "The dataset to read, where an HDF5 file has several that would do")

gboolean gst_mc_array_source_is_fed (const GstMcArraySource *source);

/* Whether it is fed or has a location. */
gboolean gst_mc_array_source_reads (const GstMcArraySource *source);

/* Called from `describe`: opens the file, or waits for the application's array. */
GstMcMatrixFile *gst_mc_array_source_open (GstMcArraySource *source, gboolean is_vector, GError **error);

G_END_DECLS

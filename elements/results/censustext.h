/* A census as text: a line for each class, with its count. */
#pragma once

#include "elements/base/histogram.h"
#include "elements/formats/textwriter.h"

G_BEGIN_DECLS

/* CSV has only that. Other text has blanks between the cells, and ends with the total beside the one expected. */
gboolean gst_mc_census_write (const GstMcSchema *histogram, const GstMcLayout *layout, const McSums *sums,
                              GstMcTextWriter *writer, GError **error);

G_END_DECLS

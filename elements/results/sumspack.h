/* A histogram's sums as they are kept in a checkpoint. */
#pragma once

#include "kernels/histogram/sums.h"

G_BEGIN_DECLS

/* Floating. */
GVariant *gst_mc_sums_pack (const McSums *sums);
McSums *gst_mc_sums_unpack (GVariant *packed, GError **error);

G_END_DECLS

/* Counts rows into a histogram where they live, and hands over the sums from time to time. */
#pragma once

#include "kernels/core/device.h"
#include "kernels/histogram/sums.h"

G_BEGIN_DECLS

typedef struct McTally McTally;

/* `binning` is in host memory. `expected_rows` only sizes the table of keys. */
McTally *mc_tally_new (const McDevice *device, const McBinning *binning, guint64 expected_rows, GError **error);
void mc_tally_free (McTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (McTally, mc_tally_free)

/* Both arrays are in the device's memory. Without weights, each row has weight 1. */
gboolean mc_tally_add (McTally *tally, const void *values, const void *weights, gsize rows, GError **error);

/* The sums of all that was added since the last time. */
McSums *mc_tally_drain (McTally *tally, GError **error);

G_END_DECLS

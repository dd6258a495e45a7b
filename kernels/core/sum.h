/* Adds up numbers where they live, in an order that threads do not change. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

/* `terms` are in the device's memory, and `total` on the host. */
G_GNUC_INTERNAL gboolean mc_sum (const McDevice *device, const McComplex *terms, gsize count, McComplex *total,
                                 GError **error);

typedef struct {
  const McComplex *terms;
  gsize count;
  McComplex *sums;
} McPartialSums;

#define MC_TERMS_PER_SUM 256

typedef struct {
  int team; /* the items in a partial sum */
  MC_EACH (add, McPartialSums);
} McSumBackend;

MC_DECLARE_BACKENDS (McSumBackend, mc_sum);

G_END_DECLS

/* What each processor supplies to minors.c. */
#pragma once

#include "kernels/core/backend.h"
#include "kernels/permanent/minors.h"

G_BEGIN_DECLS

/* One of 2^share_bits launches, in which each matrix has 2^slot_bits slots. */
typedef struct {
  McMinorsBatch batch;
  gsize count;
  double terms; /* of the average matrix */
  int slot_bits, share_bits;
  uint64_t share;
} McMinorsJob;

typedef struct {
  int (*choose_slot_bits) (const McDevice *device, const McMinorsJob *job);
  /* Adds to the batch's minors. */
  gboolean (*sum) (const McDevice *device, const McMinorsJob *job, GError **error);
} McMinorsBackend;

MC_DECLARE_BACKENDS (McMinorsBackend, mc_minors);

G_END_DECLS

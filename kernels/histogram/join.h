/* Lays several columns side by side, so that they can be counted as one. */
#pragma once

#include "kernels/core/backend.h"

G_BEGIN_DECLS

#define MC_MOST_JOINED 16

typedef struct {
  int count;
  gsize bytes; /* of a row in each column */
  const void *columns[MC_MOST_JOINED];
  void *joined;
} McJoin;

/* All arrays are in the device's memory. */
gboolean mc_join (const McDevice *device, const McJoin *join, gsize rows, GError **error);

typedef struct {
  MC_EACH (rows, McJoin);
} McJoinBackend;

MC_DECLARE_BACKENDS (McJoinBackend, mc_join);

G_END_DECLS

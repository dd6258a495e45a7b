#include "kernels/histogram/join.h"

gboolean
mc_join (const McDevice *device, const McJoin *join, gsize rows, GError **error)
{
  return MC_BACKEND (mc_join, device)->rows (device, join, rows, 8.0 * join->count * (double) join->bytes, error);
}

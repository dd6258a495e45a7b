#include "kernels/core/error.h"

GQuark
mc_error_quark (void)
{
  return g_quark_from_static_string ("mc-error");
}

gboolean
mc_may_continue (const McStop *stop, GError **error)
{
  if (stop != NULL && stop->requested (stop->data))
    return mc_fail (error, MC_ERROR_INTERRUPTED, "interrupted");
  return TRUE;
}

void
mc_note_share (const McStop *stop, double share)
{
  if (stop != NULL && stop->advanced != NULL)
    stop->advanced (stop->data, share);
}

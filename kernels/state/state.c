#include "kernels/core/sum.h"
#include "kernels/state/backend.h"

#include <float.h>
#include <math.h>

/* Operations for an amplitude, as memory lets them go. */
#define COST 16.0
/* What a circuit of some hundred gates leaves in place of a zero, in units of the precision. It grows with their root.
 */
#define ROUNDINGS 16

gsize
mc_state_bytes (const McState *state)
{
  return mc_type_size (state->type) << state->qubits;
}

const McStateBackend *
mc_state_backend (const McState *state)
{
  return state->type == MC_COMPLEX64 ? MC_BACKEND (mc_state_single, &state->device)
                                     : MC_BACKEND (mc_state_double, &state->device);
}

gboolean
mc_padded_open (McPadded *padded, const McState *state, McKeeping keeping, GError **error)
{
  const McDevice *device = &padded->state.device;

  padded->state = *state;
  if (state->qubits >= MC_LEAST_QUBITS)
    return TRUE;
  padded->state.qubits = MC_LEAST_QUBITS;
  if (!mc_scratch_alloc (&padded->copy, device, mc_state_bytes (&padded->state), error))
    return FALSE;
  padded->state.amplitudes = padded->copy.data;
  return mc_device_zero (device, padded->copy.data, mc_state_bytes (&padded->state), error)
         && (keeping == MC_DISCARD_AMPLITUDES
             || mc_device_copy (device, padded->copy.data, state->amplitudes, mc_state_bytes (state), error));
}

gboolean
mc_padded_write_back (const McPadded *padded, const McState *state, GError **error)
{
  return padded->copy.data == NULL
         || mc_device_copy (&state->device, state->amplitudes, padded->copy.data, mc_state_bytes (state), error);
}

void
mc_padded_clear (McPadded *padded)
{
  mc_scratch_clear (&padded->copy);
}

static gboolean
update (const McState *state, McUpdateKind kind, McUpdate job, GError **error)
{
  const McStateBackend *backend = mc_state_backend (state);
  g_auto (McPadded) padded = {};
  const gboolean overwrites = kind == MC_UPDATE_SET && job.outcome.mask == 0 && !job.exclude;

  if (!mc_padded_open (&padded, state, overwrites ? MC_DISCARD_AMPLITUDES : MC_KEEP_AMPLITUDES, error))
    return FALSE;
  job.amplitudes = padded.state.amplitudes;
  const gsize chunks = ((gsize) 1 << padded.state.qubits) / backend->update_chunk;
  return backend->update[kind](&state->device, &job, chunks * backend->team, COST * backend->update_chunk, error)
         && mc_padded_write_back (&padded, state, error);
}

gboolean
mc_state_set (const McState *state, McOutcome outcome, gboolean exclude, McComplex value, GError **error)
{
  return update (state, MC_UPDATE_SET, (McUpdate){ .outcome = outcome, .exclude = exclude, .value = value }, error);
}

gboolean
mc_state_set_ground (const McState *state, GError **error)
{
  const float single = 1;
  const double wide = 1;

  return mc_state_set (state, (McOutcome){}, FALSE, (McComplex){}, error)
         && mc_device_upload (&state->device, state->amplitudes,
                              state->type == MC_COMPLEX64 ? (const void *) &single : &wide,
                              mc_type_size (state->type) / 2, error);
}

gboolean
mc_state_scale (const McState *state, McComplex factor, GError **error)
{
  return update (state, MC_UPDATE_SCALE, (McUpdate){ .value = factor }, error);
}

gboolean
mc_state_add (const McState *state, const McState *other, McComplex factor, GError **error)
{
  g_auto (McPadded) padded = {};

  return mc_padded_open (&padded, other, MC_KEEP_AMPLITUDES, error)
         && update (state, MC_UPDATE_ADD, (McUpdate){ .other = padded.state.amplitudes, .value = factor }, error);
}

/* Without a ket, the norm. */
static gboolean
sum_products (const McState *bra, const McState *ket, McOutcome outcome, McComplex *total, GError **error)
{
  const McStateBackend *backend = mc_state_backend (bra);
  g_auto (McPadded) left = {};
  g_auto (McPadded) right = {};
  g_auto (McScratch) sums = {};

  if (!mc_padded_open (&left, bra, MC_KEEP_AMPLITUDES, error)
      || (ket != NULL && !mc_padded_open (&right, ket, MC_KEEP_AMPLITUDES, error)))
    return FALSE;
  const gsize chunks = ((gsize) 1 << left.state.qubits) / MC_SUM_CHUNK;
  if (!mc_scratch_alloc (&sums, &bra->device, chunks * sizeof *total, error))
    return FALSE;
  const McProducts job = { left.state.amplitudes, right.state.amplitudes, outcome, sums.data };
  return (ket != NULL ? backend->dot : backend->norm) (&bra->device, &job, chunks * backend->team, COST * MC_SUM_CHUNK,
                                                       error)
         && mc_sum (&bra->device, sums.data, chunks, total, error);
}

gboolean
mc_state_norm (const McState *state, McOutcome outcome, double *norm, GError **error)
{
  McComplex total = {};
  const gboolean summed = sum_products (state, NULL, outcome, &total, error);

  *norm = total.re;
  return summed;
}

gboolean
mc_state_dot (const McState *bra, const McState *ket, McComplex *product, GError **error)
{
  return sum_products (bra, ket, (McOutcome){}, product, error);
}

gboolean
mc_state_check_norm (double norm, GError **error)
{
  if (norm < DBL_MIN)
    return mc_fail (error, MC_ERROR_INPUT, "the state is zero, so it has no probabilities");
  return isfinite (norm) || mc_fail (error, MC_ERROR_INPUT, "the state has overflowed: its norm is not finite");
}

/* Rounding errors spread over all amplitudes, so a narrow outcome gets a small share of them. The whole norm takes
 * another pass, and is needed only if the outcome's own is small. */
static gboolean
check_possible (const McState *state, McOutcome outcome, guint64 gates, double norm, GError **error)
{
  const double rounding =
      MAX (ROUNDINGS, sqrt ((double) gates)) * (state->type == MC_COMPLEX64 ? FLT_EPSILON : DBL_EPSILON);
  const double share = ldexp (1, -__builtin_popcountll (outcome.mask));
  double whole = 0;

  if (isfinite (norm) && norm > rounding * share)
    return TRUE;
  if (!mc_state_norm (state, (McOutcome){}, &whole, error) || !mc_state_check_norm (whole, error))
    return FALSE;
  if (norm / whole > rounding * rounding * share && norm >= DBL_MIN)
    return TRUE;
  return mc_fail (error, MC_ERROR_INPUT, "the outcome is impossible: its probability is %.3g%s", norm / whole,
                  norm > 0 ? ", which is 0 to within rounding" : "");
}

gboolean
mc_state_project (const McState *state, McOutcome outcome, double norm, GError **error)
{
  const double factor = 1 / sqrt (norm);

  if (state->type == MC_COMPLEX64 && factor > FLT_MAX)
    return mc_fail (error, MC_ERROR_INPUT, "the amplitudes are too small to normalise in single precision");
  return update (state, MC_UPDATE_COLLAPSE, (McUpdate){ .outcome = outcome, .value = { factor, 0 } }, error);
}

gboolean
mc_state_collapse (const McState *state, McOutcome outcome, guint64 gates, double *norm, GError **error)
{
  return mc_state_norm (state, outcome, norm, error) && check_possible (state, outcome, gates, *norm, error)
         && mc_state_project (state, outcome, *norm, error);
}

gboolean
mc_state_look_up (const McState *state, const guint64 *indices, gsize count, void *amplitudes, double *probabilities,
                  GError **error)
{
  McLookUp job = { .amplitudes = state->amplitudes, .indices = indices, .found = amplitudes };

  job.probabilities = probabilities;
  return mc_state_backend (state)->look_up (&state->device, &job, count, COST * MC_LEAF, error);
}

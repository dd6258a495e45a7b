#include "kernels/permanent/backend.h"
#include "kernels/permanent/matrices.h"
#include "kernels/permanent/repeats.h"
#include "kernels/permanent/rescale.h"

/* The largest matrix whose sum is one piece, which takes a core some milliseconds. */
#define PIECE_SIZE 22

gboolean
mc_permanent_count_pieces (const McDevice *device, const McMatrices *matrix, guint64 *pieces, GError **error)
{
  gboolean is_whole = matrix->size <= PIECE_SIZE;

  if (!is_whole && !mc_repeats_pay (device, matrix, &is_whole, error))
    return FALSE;
  *pieces = is_whole ? 1 : (guint64) 1 << (matrix->size - PIECE_SIZE);
  return TRUE;
}

double
mc_permanent_cost (McEntries entries, int size)
{
  const double per_column = entries == MC_ENTRIES_COMPLEX ? 10 : 3;
  return ldexp (per_column * size, size - 2) + 16.0 * size * size + 1;
}

/* The permanent of no rows is 1. */
static gboolean
fill_with_ones (const McDevice *device, const McMatrices *matrices, void *permanents, GError **error)
{
  const McField field = MC_FIELD_OF (matrices->entries);
  g_autofree double *ones = g_new0 (double, matrices->count *field);

  for (gsize i = 0; i < matrices->count; i++)
    ones[i * field] = 1;
  return mc_device_upload (device, permanents, ones, matrices->count * field * sizeof *ones, error);
}

McMatrices
mc_matrices_slice (const McMatrices *matrices, gsize first, gsize most)
{
  McMatrices some = *matrices;

  some.count = MIN (most, matrices->count - first);
  if (some.rows != NULL)
    some.rows += first * some.size;
  else
    some.data += first * some.size * some.pitch * MC_STORED_FIELD_OF (some.entries);
  return some;
}

/* Cuts the work into launches short enough to stop between: several whole matrices, or a share of one. */
static gboolean
sum_in_launches (const McDevice *device, const McMatrices *matrices, double *permanents, const McStop *stop,
                 GError **error)
{
  const McPermanentBackend *backend = MC_BACKEND (mc_permanent, device);
  const double per_launch =
      MC_LAUNCH_SECONDS * mc_device_speed (device) / mc_permanent_cost (matrices->entries, matrices->size);
  const gsize most = (gsize) MAX (1, per_launch);

  if (matrices->first_piece > 0
      && !mc_device_zero (device, permanents, matrices->count * MC_FIELD_OF (matrices->entries) * sizeof *permanents,
                          error))
    return FALSE;
  for (gsize first = 0; first < matrices->count; first += most) {
    const McMatrices some = mc_matrices_slice (matrices, first, most);
    const int piece_bits = some.pieces > 0 ? some.size - PIECE_SIZE : 0;
    const int chosen_bits = backend->choose_part_bits (device, &some);
    const int part_bits = MAX (chosen_bits, piece_bits);
    const guint64 all_parts = G_GUINT64_CONSTANT (1) << part_bits;
    McGlynnShare share = { part_bits, some.first_piece << (part_bits - piece_bits),
                           MAX (some.pieces, 1) << (part_bits - piece_bits) };
    const guint64 end = share.first_part + share.parts;

    while (share.parts > backend->width (device) && (double) share.parts > per_launch * (double) all_parts)
      share.parts /= 2;
    for (; share.first_part < end; share.first_part += share.parts) {
      if ((first > 0 || share.first_part > 0)
          && !(mc_device_keep_pace (device, error) && mc_may_continue (stop, error)))
        return FALSE;
      if (!backend->sum (device, &some, &share, permanents + first * MC_FIELD_OF (some.entries), error))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
mc_permanents (const McDevice *device, const McMatrices *matrices, void *permanents, const McStop *stop, GError **error)
{
  if (matrices->size > MC_PERMANENT_MAX_SIZE)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix is %d×%d, but permanents go up to %d×%d", matrices->size,
                    matrices->size, MC_PERMANENT_MAX_SIZE, MC_PERMANENT_MAX_SIZE);
  if (matrices->count == 0)
    return TRUE;
  if (matrices->size == 0)
    return fill_with_ones (device, matrices, permanents, error);

  const McPermanentBackend *backend = MC_BACKEND (mc_permanent, device);
  McMatrices pitched = *matrices;
  pitched.pitch = MAX (pitched.pitch, pitched.size);
  if (pitched.size <= backend->small_size + (pitched.entries != MC_ENTRIES_COMPLEX))
    return backend->expand (device, &pitched, permanents, error);
  if (pitched.scaling == MC_SCALING_UNKNOWN)
    return mc_rescaled_permanents (device, &pitched, permanents, stop, error);
  gboolean done = FALSE;
  if (pitched.size >= MC_REPEATS_LEAST_SIZE && pitched.pieces == 0
      && !mc_repeats_try (device, &pitched, permanents, &done, stop, error))
    return FALSE;
  return done || sum_in_launches (device, &pitched, permanents, stop, error);
}

gboolean
mc_permanents_load (const McDevice *device, McEntries entries, int size, GError **error)
{
  enum { LIKE_ALL_LARGER = 20 };
  double identity[LIKE_ALL_LARGER][LIKE_ALL_LARGER * MC_COMPLEX] = {};
  const McField stored = MC_STORED_FIELD_OF (entries);
  g_auto (McScratch) memory = { device, NULL };

  if (!device->is_gpu)
    return TRUE;
  for (int i = 0; i < LIKE_ALL_LARGER; i++)
    identity[i][i * stored] = 1;
  if (!mc_scratch_alloc (&memory, device, sizeof identity + sizeof (McComplex), error)
      || !mc_device_upload (device, memory.data, identity, sizeof identity, error))
    return FALSE;
  const McMatrices matrices = { .entries = entries,
                                .size = MIN (size, LIKE_ALL_LARGER),
                                .count = 1,
                                .data = memory.data,
                                .pitch = LIKE_ALL_LARGER * MC_COMPLEX / (int) stored };
  return mc_permanents (device, &matrices, (char *) memory.data + sizeof identity, NULL, error);
}

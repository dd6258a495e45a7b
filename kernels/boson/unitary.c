#include "kernels/boson/unitary.h"
#include "kernels/core/device.h"
#include "kernels/random/philox.h"

#include <cblas.h>
#include <complex.h>
#include <lapacke.h>
#include <string.h>

/* Rows handled between looks at the stop flag. */
#define PANEL 32
/* For blocks, OpenBLAS wakes its threads, which then spin on cores that the sampling needs. */
#define LEAST_BLOCKED 64
/* Closer than this, a matrix is used exactly as given. */
#define ROUNDING 1e-13
#define MOST_REPAIR_STEPS 30

void
mc_unitary_identity (McComplex *unitary, int modes)
{
  memset (unitary, 0, sizeof *unitary * modes * modes);
  for (gsize i = 0; i < (gsize) modes; i++)
    unitary[i * modes + i].re = 1;
}

void
mc_unitary_fourier (McComplex *unitary, int modes)
{
  g_autofree McComplex *roots = g_new (McComplex, modes);

  for (int k = 0; k < modes; k++) {
    const double angle = 2 * G_PI * k / modes;
    roots[k] = (McComplex){ cos (angle) / sqrt (modes), sin (angle) / sqrt (modes) };
  }
  for (gsize j = 0; j < (gsize) modes; j++)
    for (gsize k = 0; k < (gsize) modes; k++)
      unitary[j * modes + k] = roots[j * k % modes];
}

void
mc_unitary_transpose (McComplex *unitary, int modes)
{
  for (gsize row = 0; row < (gsize) modes; row++) {
    for (gsize column = 0; column < row; column++) {
      const McComplex below = unitary[row * modes + column];
      unitary[row * modes + column] = unitary[column * modes + row];
      unitary[column * modes + row] = below;
    }
  }
}

/* Box–Muller, one draw for each entry. */
static void
draw_gaussians (double complex *vector, int length, McStream stream, uint32_t which)
{
  for (int first = 0; first < length; first += MC_LANES) {
    const McPhilox draw = mc_draw (stream, first, which);
    for (int lane = 0; lane < MIN (MC_LANES, length - first); lane++) {
      const double radius = sqrt (-log (mc_uniform (mc_word_of (draw.word[0], lane), mc_word_of (draw.word[1], lane))));
      const double angle = 2 * G_PI * mc_uniform (mc_word_of (draw.word[2], lane), mc_word_of (draw.word[3], lane));
      vector[first + lane] = radius * cos (angle) + radius * sin (angle) * I;
    }
  }
}

/* The Q of a Gaussian matrix's QR decomposition, with R's diagonal made positive, is Haar-distributed. Its Householder
 * reflections come from independent Gaussian vectors (Stewart, SIAM J. Numer. Anal. 17, 403), so they are drawn
 * directly and nothing is decomposed. LAPACK's column order gives the transpose, which is as random. */
gboolean
mc_unitary_haar (McComplex *unitary, int modes, guint64 seed, guint32 index, const McStop *stop, GError **error)
{
  const McStream stream = { seed, MC_DRAW_UNITARY, index };
  const gsize pitch = modes;
  double complex *q = (double complex *) unitary;
  g_autofree double complex *reflections = g_new0 (double complex, pitch *PANEL);
  g_autofree double complex *work = g_new (double complex, pitch *PANEL);
  double complex scales[PANEL];
  double complex block[PANEL * PANEL];

  for (int first = (modes - 1) / PANEL * PANEL; first >= 0; first -= PANEL) {
    const int rest = modes - first;
    const int count = MIN (PANEL, rest);

    if (!mc_may_continue (stop, error))
      return FALSE;
    memset (q + first * pitch, 0, count * pitch * sizeof *q);
    for (int k = 0; k < count; k++) {
      double complex *vector = reflections + k * pitch + k;
      draw_gaussians (vector, rest - k, stream, first + k);
      LAPACKE_zlarfg_work (rest - k, vector, vector + 1, 1, &scales[k]);
      q[(first + k) * (pitch + 1)] = creal (*vector) < 0 ? -1 : 1;
    }
    if (rest < LEAST_BLOCKED) {
      for (int k = count - 1; k >= 0; k--) {
        reflections[k * pitch + k] = 1;
        LAPACKE_zlarfx_work (LAPACK_COL_MAJOR, 'L', rest - k, rest - k, reflections + k * pitch + k, scales[k],
                             q + (first + k) * (pitch + 1), modes, work);
      }
      continue;
    }
    LAPACKE_zlarft_work (LAPACK_COL_MAJOR, 'F', 'C', rest, count, reflections, modes, scales, block, PANEL);
    LAPACKE_zlarfb_work (LAPACK_COL_MAJOR, 'L', 'N', 'F', 'C', rest, rest, count, reflections, modes, block, PANEL,
                         q + first * (pitch + 1), modes, work, modes);
  }
  return TRUE;
}

/* Mixes two neighbouring rows, over the columns [first, end). */
static void
split (double complex *upper, double complex *lower, int first, int end, McPhilox draw)
{
  double complex phases[3];

  for (int i = 0; i < 3; i++)
    phases[i] = cexp (2 * G_PI * I * mc_uniform (mc_word_of (draw.word[i], 0), 0));
  const double reflectivity = mc_uniform (mc_word_of (draw.word[3], 0), 0);
  const double complex a = phases[0] * sqrt (reflectivity);
  const double complex b = phases[1] * sqrt (1 - reflectivity);
  const double complex c = -phases[2] * conj (b);
  const double complex d = phases[2] * conj (a);
  for (int in = first; in < end; in++) {
    const double complex before = upper[in];
    upper[in] = a * before + b * lower[in];
    lower[in] = c * before + d * lower[in];
  }
}

gboolean
mc_unitary_mesh (McComplex *unitary, int modes, guint64 depth, guint64 seed, guint32 index, const McStop *stop,
                 GError **error)
{
  const McStream stream = { seed, MC_DRAW_MESH, index };
  double complex *rows = (double complex *) unitary;

  mc_unitary_identity (unitary, modes);
  for (guint64 layer = 0; layer < depth; layer++) {
    const int reach = (int) MIN (layer, (guint64) modes);
    for (int mode = (int) (layer % 2); mode + 1 < modes; mode += 2)
      split (rows + (gsize) mode * modes, rows + (gsize) (mode + 1) * modes, MAX (0, mode - reach),
             MIN (modes, mode + 2 + reach), mc_draw (stream, layer, mode));
    if (!mc_may_continue (stop, error))
      return FALSE;
  }
  return TRUE;
}

void
mc_unitary_transmissions (const McComplex *matrix, int modes, double *transmissions)
{
  for (int in = 0; in < modes; in++)
    transmissions[in] = pow (cblas_dznrm2 (modes, matrix + in, modes), 2);
}

gboolean
mc_unitary_clip_gain (McComplex *matrix, int modes, double *deviation, GError **error)
{
  const gsize entries = (gsize) modes * modes;
  g_autofree double complex *left = g_memdup2 (matrix, entries * sizeof *matrix);
  g_autofree double complex *right = g_new (double complex, entries);
  g_autofree double *gains = g_new (double, modes);

  /* LAPACK sees the transpose, which has the same singular values. */
  if (LAPACKE_zgesdd (LAPACK_COL_MAJOR, 'O', modes, modes, left, modes, gains, NULL, 1, right, modes) != 0)
    return mc_fail (error, MC_ERROR_INPUT, "the matrix's singular values cannot be found");
  *deviation = fmax (0, gains[0] - 1);
  if (*deviation > MC_UNITARY_TOLERANCE)
    return mc_fail (error, MC_ERROR_INPUT,
                    "the matrix amplifies: it has a singular value of %.4g, and rounding explains at most %g", gains[0],
                    1 + MC_UNITARY_TOLERANCE);
  for (int k = 0; k < modes && gains[k] > 1 + ROUNDING; k++)
    cblas_zgeru (CblasColMajor, modes, modes, &(McComplex){ 1 - gains[k], 0 }, left + (gsize) k * modes, 1, right + k,
                 modes, matrix, modes);
  return TRUE;
}

/* `excess` becomes rows `first` onwards of UU† − 1. Gives its largest entry. */
static double
measure_panel (const McComplex *unitary, int modes, int first, int rows, McComplex *excess)
{
  const McComplex one = { 1, 0 };
  const McComplex zero = { 0, 0 };
  double largest = 0;

  cblas_zgemm (CblasRowMajor, CblasNoTrans, CblasConjTrans, rows, modes, modes, &one, unitary + (gsize) first * modes,
               modes, unitary, modes, &zero, excess, modes);
  for (gsize row = 0; row < (gsize) rows; row++)
    excess[row * modes + first + row].re -= 1;
  for (gsize i = 0; i < (gsize) rows * modes; i++) {
    const double squared = excess[i].re * excess[i].re + excess[i].im * excess[i].im;
    largest = isnan (squared) ? INFINITY : MAX (largest, squared);
  }
  return sqrt (largest);
}

/* Measures the deviation and, unless `next` is NULL, takes one Newton–Schulz step into it: U − ½(UU† − 1)U. */
static gboolean
step (const McComplex *unitary, int modes, McComplex *next, double *deviation, const McStop *stop, GError **error)
{
  const McComplex minus_half = { -0.5, 0 };
  const McComplex one = { 1, 0 };
  g_autofree McComplex *excess = g_new (McComplex, (gsize) PANEL * modes);

  *deviation = 0;
  for (int first = 0; first < modes; first += PANEL) {
    const int rows = MIN (PANEL, modes - first);
    const gsize offset = (gsize) first * modes;

    if (!mc_may_continue (stop, error))
      return FALSE;
    *deviation = fmax (*deviation, measure_panel (unitary, modes, first, rows, excess));
    if (next == NULL)
      continue;
    memcpy (next + offset, unitary + offset, sizeof *next * rows * modes);
    cblas_zgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, modes, modes, &minus_half, excess, modes, unitary,
                 modes, &one, next + offset, modes);
  }
  return TRUE;
}

gboolean
mc_unitary_repair (McComplex *unitary, int modes, double *deviation, const McStop *stop, GError **error)
{
  const gsize bytes = sizeof *unitary * modes * modes;
  g_auto (McScratch) next = {};

  if (!step (unitary, modes, NULL, deviation, stop, error))
    return FALSE;
  if (*deviation <= ROUNDING)
    return TRUE;
  if (*deviation <= MC_UNITARY_TOLERANCE && !mc_scratch_alloc (&next, mc_device_host (), bytes, error))
    return FALSE;
  for (int steps = 0; next.data != NULL && steps < MOST_REPAIR_STEPS; steps++) {
    double before = 0;
    if (!step (unitary, modes, next.data, &before, stop, error))
      return FALSE;
    memcpy (unitary, next.data, bytes);
    /* A step squares the deviation, summed over at most a row. */
    if (before * before * modes <= ROUNDING / 100)
      return TRUE;
  }
  return mc_fail (error, MC_ERROR_INPUT,
                  "the matrix is not unitary: UU† misses the identity by %.3g, and rounding explains at most %g; set "
                  "lossy=true if it loses photons",
                  *deviation, MC_UNITARY_TOLERANCE);
}

/* The plain algorithm that the CPU target is measured against: for each sample, a linear search for every photon's
 * mode, a gathered matrix, Ryser's formula in Gray-code order and the raw weight. One thread, no error bars.
 *
 *   baseline PHOTONS MODES SAMPLES        prints samples per second
 */
#include "kernels/boson/unitary.h"

#include <Random123/philox.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_PHOTONS 12

static int
draw_mode (const McComplex *column, int modes, uint32_t word)
{
  const double threshold = word * 0x1p-32;
  double reached = 0;

  for (int mode = 0; mode < modes - 1; mode++) {
    reached += column[mode].re * column[mode].re + column[mode].im * column[mode].im;
    if (threshold < reached)
      return mode;
  }
  return modes - 1;
}

static double
squared_permanent (McComplex matrix[MOST_PHOTONS][MOST_PHOTONS], int size)
{
  McComplex sums[MOST_PHOTONS] = {};
  McComplex total = { 0, 0 };

  for (unsigned step = 1; step < 1U << size; step++) {
    const int column = __builtin_ctz (step);
    const double direction = (step ^ step >> 1) >> column & 1 ? 1 : -1;
    McComplex product = { step & 1 ? -1 : 1, 0 };

    for (int row = 0; row < size; row++) {
      sums[row].re += direction * matrix[row][column].re;
      sums[row].im += direction * matrix[row][column].im;
      product = (McComplex){ product.re * sums[row].re - product.im * sums[row].im,
                             product.re * sums[row].im + product.im * sums[row].re };
    }
    total = (McComplex){ total.re + product.re, total.im + product.im };
  }
  return total.re * total.re + total.im * total.im;
}

static void
add_sample (const McComplex *columns, int modes, int photons, guint64 sample, double *histogram)
{
  McComplex matrix[MOST_PHOTONS][MOST_PHOTONS];
  int drawn[MOST_PHOTONS];
  philox4x32_ctr_t words = {};

  for (int i = 0; i < photons; i++) {
    if (i % 4 == 0)
      words = philox4x32 (((philox4x32_ctr_t){ { sample, sample >> 32, i, 0 } }), ((philox4x32_key_t){ { 1, 2 } }));
    drawn[i] = draw_mode (columns + (gsize) i * modes, modes, words.v[i % 4]);
    for (int j = 0; j < photons; j++)
      matrix[i][j] = columns[j * modes + drawn[i]];
  }
  const double weight = squared_permanent (matrix, photons);
  for (int i = 0; i < photons; i++)
    histogram[drawn[i]] += weight;
}

int
main (int argc, char **argv)
{
  const int photons = argc == 4 ? (int) strtol (argv[1], NULL, 10) : 0;
  const int modes = argc == 4 ? (int) strtol (argv[2], NULL, 10) : 0;

  if (photons < 1 || photons > MOST_PHOTONS || modes < photons || modes > MC_MAX_MODES) {
    g_printerr ("usage: baseline PHOTONS MODES SAMPLES, with at most %d photons\n", MOST_PHOTONS);
    return EXIT_FAILURE;
  }
  const guint64 samples = (guint64) strtod (argv[3], NULL);
  g_autofree McComplex *columns = g_new (McComplex, (gsize) modes * modes);
  g_autofree double *histogram = g_new0 (double, modes);
  mc_unitary_haar (columns, modes, 0, 0, NULL, NULL);

  const gint64 start = g_get_monotonic_time ();
  for (guint64 sample = 0; sample < samples; sample++)
    add_sample (columns, modes, photons, sample, histogram);
  g_print ("%g\n", (double) samples * G_USEC_PER_SEC / (double) (g_get_monotonic_time () - start));
  return histogram[0] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

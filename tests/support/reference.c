#include "tests/support/reference.h"

long double complex
reference_permanent (const double complex *matrix, int size)
{
  g_autofree long double complex *minors = g_new0 (long double complex, (gsize) 1 << size);

  minors[0] = 1;
  for (guint set = 1; set < 1U << size; set++) {
    const int row = __builtin_popcount (set) - 1;
    for (guint rest = set; rest != 0; rest &= rest - 1)
      minors[set] += minors[set ^ (rest & -rest)] * matrix[row * size + __builtin_ctz (rest)];
  }
  return minors[((gsize) 1 << size) - 1];
}

long double complex
reference_large_permanent (const double complex *matrix, int size)
{
  g_autofree long double complex *sums = g_new0 (long double complex, size);
  long double complex total = 0;

  for (int i = 0; i < size * size; i++)
    sums[i % size] += matrix[i] / 2;
  for (guint done = 1; done <= 1U << (size - 1); done++) {
    const int row = __builtin_ctz (done);
    long double complex product = done % 2 == 1 ? 2 : -2;
    for (int j = 0; j < size; j++) {
      product *= sums[j];
      sums[j] += done >> (row + 1) & 1 ? matrix[row * size + j] : -matrix[row * size + j];
    }
    total += product;
  }
  return total;
}

static double
occupation_factorials (const int *pattern, int photons)
{
  double product = 1;

  for (int j = 1, together = 1; j < photons; j++) {
    together = pattern[j] == pattern[j - 1] ? together + 1 : 1;
    product *= together;
  }
  return product;
}

static double
squared (double complex value)
{
  return creal (value * conj (value));
}

double
reference_probability (const double complex *unitary, int modes, int photons, const int *from, const int *to)
{
  g_autofree double complex *matrix = g_new0 (double complex, (gsize) photons *photons);

  for (int i = 0; i < photons; i++)
    for (int j = 0; j < photons; j++)
      matrix[i * photons + j] = unitary[to[i] * modes + from[j]];
  return squared ((double complex) reference_permanent (matrix, photons)) / occupation_factorials (from, photons)
         / occupation_factorials (to, photons);
}

gboolean
reference_next_pattern (int *pattern, int photons, int modes)
{
  int last = photons - 1;

  while (last >= 0 && pattern[last] == modes - 1)
    last--;
  if (last < 0)
    return FALSE;
  pattern[last]++;
  for (int j = last + 1; j < photons; j++)
    pattern[j] = pattern[last];
  return TRUE;
}

double
reference_mean (const double complex *unitary, int modes, int photons, int i)
{
  double mean = 0;

  for (int j = 0; j < photons; j++)
    mean += squared (unitary[i * modes + j]);
  return mean;
}

double
reference_pair (const double complex *unitary, int modes, int photons, double visibility, int i, int k)
{
  const double mean = reference_mean (unitary, modes, photons, i);
  double complex overlap = 0;
  double same_photon = 0;

  for (int j = 0; j < photons; j++) {
    overlap += unitary[i * modes + j] * conj (unitary[k * modes + j]);
    same_photon += squared (unitary[i * modes + j] * unitary[k * modes + j]);
  }
  return mean * reference_mean (unitary, modes, photons, k) + visibility * squared (overlap)
         - (1 + visibility) * same_photon + (i == k ? mean : 0);
}

double complex *
reference_shallow_circuit (int modes)
{
  double complex *unitary = g_new0 (double complex, (gsize) modes *modes);

  for (int i = 0; i < modes; i++)
    unitary[i * modes + i] = 1;
  for (int layer = 0; layer < 2; layer++) {
    for (int i = layer; i + 1 < modes; i += 2) {
      for (int j = 0; j < modes; j++) {
        const double complex upper = unitary[i * modes + j] * cexp (I * (i + layer));
        const double complex lower = unitary[(i + 1) * modes + j];
        unitary[i * modes + j] = (upper + lower) / G_SQRT2;
        unitary[(i + 1) * modes + j] = (upper - lower) / G_SQRT2;
      }
    }
  }
  return unitary;
}

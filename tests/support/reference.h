/* Slow, plain answers that share no code with the library. */
#pragma once

#include <complex.h>
#include <glib.h>

/* By expansion over column subsets in long double. Needs memory for 2^size numbers. */
long double complex reference_permanent (const double complex *matrix, int size);

/* By the plain form of Glynn's formula in long double, for sizes too large for that. */
long double complex reference_large_permanent (const double complex *matrix, int size);

/* The probability that bosons entering at the modes `from` leave at the modes `to`. Both lists are sorted. */
double reference_probability (const double complex *unitary, int modes, int photons, const int *from, const int *to);

/* Steps a sorted list of modes to the next one. FALSE after the last. */
gboolean reference_next_pattern (int *pattern, int photons, int modes);

/* ⟨nᵢnₖ⟩ for one photon in each of the first modes, with Hong–Ou–Mandel visibility `visibility`. */
double reference_pair (const double complex *unitary, int modes, int photons, double visibility, int i, int k);

/* ⟨nᵢ⟩ for the same input. */
double reference_mean (const double complex *unitary, int modes, int photons, int i);

/* Two layers of 50:50 splitters between neighbours, with phases between them. Free with g_free. */
double complex *reference_shallow_circuit (int modes);

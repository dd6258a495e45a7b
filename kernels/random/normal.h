/* The inverse of the normal distribution function, to 1e-15: Wichura's rational approximations (Appl. Statist. 37,
 * 477). It takes one uniform value to one normal value, so it keeps the evenness of quasi-random points. */
#pragma once

#include "kernels/core/vector_math.h"
#include "kernels/random/values.h"

MC_INLINE double
mc_polynomial (double x, double a, double b, double c, double d, double e, double f, double g, double h)
{
  return ((((((a * x + b) * x + c) * x + d) * x + e) * x + f) * x + g) * x + h;
}

MC_INLINE double
mc_normal_quantile (double u)
{
  const double q = u - 0.5;
  const double central = 0.180625 - q * q;
  const double tail = sqrt (-log (q < 0 ? u : 1 - u));
  double above = q
                 * mc_polynomial (central, 2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
                                  13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665);
  double below = mc_polynomial (central, 5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
                                5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0);

  if (fabs (q) > 0.425) {
    above = copysign (mc_polynomial (tail - 1.6, 0.0007745450142783414, 0.022723844989269184, 0.2417807251774506,
                                     1.2704582524523684, 3.6478483247632045, 5.769497221460691, 4.630337846156546,
                                     1.4234371107496835),
                      q);
    below = mc_polynomial (tail - 1.6, 1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457,
                           0.14810397642748008, 0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0);
  }
  if (tail > 5) {
    above = copysign (mc_polynomial (tail - 5, 2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784,
                                     0.026532189526576124, 0.29656057182850487, 1.7848265399172913, 5.463784911164114,
                                     6.657904643501103),
                      q);
    below = mc_polynomial (tail - 5, 2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05,
                           0.0007868691311456133, 0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0);
  }
  return above / below;
}

/* Doubles stay doubles, and words become floats. */
MC_INLINE void
mc_make_normal (McType type, void *values, size_t index)
{
  const double normal = mc_normal_quantile (mc_unit_at (type, values, index, true));
  const float rounded = (float) normal;

  if (type == MC_FLOAT64)
    ((double *) values)[index] = normal;
  else
    memcpy ((uint32_t *) values + index, &rounded, sizeof rounded);
}

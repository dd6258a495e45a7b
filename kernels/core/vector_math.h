/* Lets the C compiler call glibc's vector functions in loops, which math.h offers only under -ffast-math. They are good
 * to 4 units in the last place. */
#pragma once

#include <math.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__CUDACC__) && !defined(__clang__)
#define MC_VECTORISED(function) extern typeof (function) function __attribute__ ((simd ("notinbranch")))
MC_VECTORISED (sin);
MC_VECTORISED (cos);
MC_VECTORISED (exp);
MC_VECTORISED (log);
MC_VECTORISED (pow);
#if __GLIBC_PREREQ(2, 35)
MC_VECTORISED (tan);
MC_VECTORISED (asin);
MC_VECTORISED (acos);
MC_VECTORISED (atan);
MC_VECTORISED (atan2);
MC_VECTORISED (sinh);
MC_VECTORISED (cosh);
MC_VECTORISED (tanh);
MC_VECTORISED (asinh);
MC_VECTORISED (acosh);
MC_VECTORISED (atanh);
MC_VECTORISED (expm1);
MC_VECTORISED (log1p);
MC_VECTORISED (log2);
MC_VECTORISED (log10);
MC_VECTORISED (cbrt);
MC_VECTORISED (erf);
MC_VECTORISED (erfc);
#endif
#endif

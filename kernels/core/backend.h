/* How a call reaches the code for its processor. A family declares one table of functions; its *_cpu.c file is
 * compiled once per instruction set and fills one copy each time, and its .cu file fills one more. */
#pragma once

#include "kernels/config.h"
#include "kernels/core/device.h"

#define MC_DECLARE_BACKENDS(type, family)                                                                              \
  G_GNUC_INTERNAL extern const type family##_baseline;                                                                 \
  G_GNUC_INTERNAL extern const type family##_avx2;                                                                     \
  G_GNUC_INTERNAL extern const type family##_avx512;                                                                   \
  G_GNUC_INTERNAL extern const type family##_cuda

/* The name of the copy that this compilation fills. */
#ifdef __CUDACC__
#define MC_THIS_BACKEND(family) family##_cuda
#else
#define MC_THIS_BACKEND(family) G_PASTE (family##_, MC_ISA)
#endif

#ifdef __x86_64__
#define MC_CPU_BACKEND(family, device)                                                                                 \
  ((device)->isa == MC_ISA_AVX512 ? &family##_avx512                                                                   \
   : (device)->isa == MC_ISA_AVX2 ? &family##_avx2                                                                     \
                                  : &family##_baseline)
#else
#define MC_CPU_BACKEND(family, device) (&family##_baseline)
#endif

#if MC_HAVE_CUDA
#define MC_BACKEND(family, device) ((device)->is_gpu ? &family##_cuda : MC_CPU_BACKEND (family, device))
#else
#define MC_BACKEND(family, device) MC_CPU_BACKEND (family, device)
#endif

/* A member of a table: a function from MC_DEFINE_EACH. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define MC_EACH(name, Job)                                                                                             \
  gboolean (*name) (const McDevice *device, const Job *job, gsize count, double cost, GError **error)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Long work is cut into launches of about this length, between which it can be stopped. */
#define MC_LAUNCH_SECONDS 0.1

/* Switches on a value in order to expand `statement (value)` with it as a constant. */
#define MC_CASE(value, statement)                                                                                      \
  case value:                                                                                                          \
    statement (value);                                                                                                 \
    break;

/* Sizes whose permanents are best expanded in registers. Real ones go one size further. */
#ifdef __CUDACC__
#define MC_SMALL_SIZE 7
#define MC_CASES_ABOVE_SIX(statement) MC_CASE (7, statement)
#else
#define MC_SMALL_SIZE 6
#define MC_CASES_ABOVE_SIX(statement)
#endif
#define MC_SWITCH_SMALL_SIZE(size, statement, otherwise)                                                               \
  switch (size) {                                                                                                      \
    MC_CASE (1, statement)                                                                                             \
    MC_CASE (2, statement)                                                                                             \
    MC_CASE (3, statement)                                                                                             \
    MC_CASE (4, statement)                                                                                             \
    MC_CASE (5, statement)                                                                                             \
    MC_CASE (6, statement)                                                                                             \
    MC_CASES_ABOVE_SIX (statement)                                                                                     \
  default:                                                                                                             \
    otherwise; /* NOLINT(bugprone-macro-parentheses): a statement */                                                   \
  }

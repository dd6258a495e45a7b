/* Runs a program on a batch of points, so that each instruction is decoded once for all of them. */
#pragma once

#include "kernels/core/vector_math.h"
#include "kernels/integral/backend.h"
#include "kernels/integral/sine.h"

#define MC_MOST_BATCH (MC_LANES > 1 ? 256 : 8)

/* Slot s of point k is at (s·batch + k)·stride, aligned for lanes. Both counts are constants. */
typedef struct {
  double *values;
  uint32_t stride;
  int batch;
} McSlots;

MC_INLINE double *
mc_slot (McSlots slots, uint32_t slot, int point)
{
  return slots.values + (size_t) (slot * slots.batch * slots.stride) + (size_t) point * slots.stride;
}

/* A loop that only copies would become a string instruction, which is slow to start. */
MC_INLINE void
mc_copy_batch (int batch, double *to, uint32_t to_stride, const double *from, uint32_t from_stride)
{
  MC_UNROLL
  for (int k = 0; k < batch; k += MC_LANES)
    *(McReal *) (to + (size_t) k * to_stride) = *(const McReal *) (from + (size_t) k * from_stride);
}

#define MC_FOR_BATCH(statement)                                                                                        \
  MC_UNROLL_ON_GPU                                                                                                     \
  for (int k = 0; k < slots.batch; k++) {                                                                              \
    statement;                                                                                                         \
  }
#define MC_RUN_UNARY(code, name, value)                                                                                \
  case MC_OP_##code:                                                                                                   \
    MC_FOR_BATCH (const double a = results[k]; results[k] = (value))                                                   \
    break;
#define MC_RUN_BINARY(code, name, value)                                                                               \
  case MC_OP_##code:                                                                                                   \
    MC_FOR_BATCH (const double a = results[k]; const double b = operands[k]; results[k] = (value))                     \
    break;

MC_INLINE void
mc_run_binary (McStatement statement, McSlots slots, double *__restrict results)
{
  alignas (sizeof (McReal)) double own[MC_MOST_BATCH];
  const double *__restrict operands = own;

  if (statement.operand == MC_CONSTANT)
    MC_FOR_BATCH (own[k] = statement.constant)
  else if (MC_LANES > 1)
    operands = mc_slot (slots, statement.operand, 0);
  else
    mc_copy_batch (slots.batch, own, 1, mc_slot (slots, statement.operand, 0), slots.stride);
  /* A switch takes several jumps, which the commonest operations are spared. */
  if (statement.operation == MC_OP_ADD_PRODUCT)
    MC_FOR_BATCH (results[k] += *mc_slot (slots, statement.factor, k) * operands[k])
  else if (statement.operation == MC_OP_MULTIPLY)
    MC_FOR_BATCH (results[k] *= operands[k])
  else if (statement.operation == MC_OP_ADD)
    MC_FOR_BATCH (results[k] += operands[k])
  else
    switch (statement.operation) {
      MC_BINARY_OPERATIONS (MC_RUN_BINARY)
    default:
      break;
    }
}

MC_INLINE void
mc_run_unary (McOperation operation, McSlots slots, double *__restrict results)
{
  int is_quick = MC_HAS_QUICK_SINE && (operation == MC_OP_SIN || operation == MC_OP_COS);

  if (is_quick)
    MC_FOR_BATCH (is_quick &= mc_suits_quick_sine (results[k]))
  if (is_quick)
    MC_FOR_BATCH (results[k] = mc_quick_sine (results[k], operation == MC_OP_COS ? 0.5 : 0))
  else
    switch (operation) {
      MC_UNARY_OPERATIONS (MC_RUN_UNARY)
    default:
      break;
    }
}

/* The first statement loads. `results` is aligned for lanes. */
MC_INLINE void
mc_evaluate (const McIntegralJob *job, McSlots slots, double *__restrict results)
{
  for (uint32_t step = 0; step < job->length; step++) {
    const McStatement statement = job->statements[step];

    if (statement.store != MC_NO_SLOT)
      mc_copy_batch (slots.batch, mc_slot (slots, statement.store, 0), slots.stride, results, 1);
    if (statement.load != MC_NO_SLOT)
      mc_copy_batch (slots.batch, results, 1, mc_slot (slots, statement.load, 0), slots.stride);
    if (statement.operation == MC_OP_LOAD)
      MC_FOR_BATCH (results[k] = statement.constant)
    else if (statement.operation < MC_OP_ADD)
      mc_run_unary (statement.operation, slots, results);
    else if (statement.operation < MC_OP_LOAD)
      mc_run_binary (statement, slots, results);
  }
}

MC_INLINE double
mc_deviation (const McIntegralJob *job, double value)
{
  return job->scale * value - job->scale * job->shift;
}

/* One lane's sums. */
MC_INLINE void
mc_add_value (double deviation, double *sum, double *squares, double *largest)
{
  *sum += deviation;
  *squares += deviation * deviation;
#ifdef __CUDACC__
  *largest = mc_rough_max (*largest, deviation);
#else
  *largest = fabs (deviation) > *largest ? fabs (deviation) : *largest;
#endif
}

MC_INLINE uint64_t
mc_note_fault (uint64_t fault, double value, uint64_t point)
{
  return isfinite (value) ? fault : MAX (fault, ~point);
}

/* Runs a program on a batch of points, so that each instruction is decoded once for all of them. */
#pragma once

#include "kernels/core/vector_math.h"
#include "kernels/integral/backend.h"
#include "kernels/random/values.h"

#define MC_BATCH (MC_LANES > 1 ? 256 : 4)

/* Slot s of point k is at (s·MC_BATCH + k)·stride. */
typedef struct {
  double *values;
  uint32_t stride;
} McSlots;

MC_INLINE double *
mc_slot (McSlots slots, uint32_t slot, int point)
{
  return slots.values + (size_t) (slot * MC_BATCH * slots.stride) + (size_t) point * slots.stride;
}

/* A loop that only copies would become a string instruction, which is slow to start. */
MC_INLINE void
mc_copy_batch (double *to, uint32_t to_stride, const double *from, uint32_t from_stride)
{
  MC_UNROLL
  for (int k = 0; k < MC_BATCH; k += MC_LANES)
    *(McReal *) (to + (size_t) k * to_stride) = *(const McReal *) (from + (size_t) k * from_stride);
}

#define MC_FOR_BATCH(statement)                                                                                        \
  MC_UNROLL_ON_GPU                                                                                                     \
  for (int k = 0; k < MC_BATCH; k++) {                                                                                 \
    statement;                                                                                                         \
  }
#define MC_RUN_UNARY(code, name, value)                                                                                \
  case MC_OP_##code:                                                                                                   \
    MC_FOR_BATCH (const double a = results[k]; results[k] = (value))                                                   \
    break;
#define MC_RUN_BINARY(code, name, value)                                                                               \
  case MC_OP_##code:                                                                                                   \
    MC_FOR_BATCH (const double a G_GNUC_UNUSED = results[k]; const double b = operands[k]; results[k] = (value))       \
    break;

MC_INLINE void
mc_run_binary (McInstruction instruction, McSlots slots, double *__restrict results)
{
  double own[MC_BATCH] __attribute__ ((aligned (8 * MC_LANES)));
  const double *__restrict operands = own;

  if (instruction.slot == MC_CONSTANT)
    MC_FOR_BATCH (own[k] = instruction.constant)
  else if (MC_LANES > 1)
    operands = mc_slot (slots, instruction.slot, 0);
  else
    mc_copy_batch (own, 1, mc_slot (slots, instruction.slot, 0), slots.stride);
  /* A switch takes several jumps, which the commonest operations are spared. */
  if (instruction.operation == MC_OP_LOAD)
    mc_copy_batch (results, 1, operands, 1);
  else if (instruction.operation == MC_OP_MULTIPLY)
    MC_FOR_BATCH (results[k] *= operands[k])
  else if (instruction.operation == MC_OP_ADD)
    MC_FOR_BATCH (results[k] += operands[k])
  else
    switch (instruction.operation) {
      MC_BINARY_OPERATIONS (MC_RUN_BINARY)
    default:
      break;
    }
}

/* The slots and the results are aligned for lanes. */
MC_INLINE void
mc_evaluate (const McIntegralJob *job, McSlots slots, double *__restrict results)
{
  uint32_t step = 0;

  /* The first instruction is a load. */
  do {
    const McInstruction instruction = job->instructions[step];

    if (instruction.operation == MC_OP_STORE)
      mc_copy_batch (mc_slot (slots, instruction.slot, 0), slots.stride, results, 1);
    else if (instruction.operation >= MC_OP_LOAD)
      mc_run_binary (instruction, slots, results);
    else
      switch (instruction.operation) {
        MC_UNARY_OPERATIONS (MC_RUN_UNARY)
      default:
        break;
      }
  } while (++step < job->length);
}

/* One lane's sums. */
MC_INLINE void
mc_add_value (double deviation, double *sum, double *squares, double *largest_square)
{
  const double square = deviation * deviation;

  *sum += deviation;
  *squares += square;
  *largest_square = square > *largest_square ? square : *largest_square;
}

MC_INLINE uint64_t
mc_note_fault (uint64_t fault, double value, uint64_t point)
{
  return isfinite (value) ? fault : MAX (fault, ~point);
}

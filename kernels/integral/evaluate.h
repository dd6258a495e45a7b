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
  double operands[MC_BATCH];

  if (instruction.slot == MC_CONSTANT)
    MC_FOR_BATCH (operands[k] = instruction.constant)
  else
    MC_FOR_BATCH (operands[k] = *mc_slot (slots, instruction.slot, k))
  /* A switch takes several jumps, which the commonest operations are spared. */
  if (instruction.operation == MC_OP_MULTIPLY)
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

/* A program begins by loading its accumulator. */
MC_INLINE void
mc_evaluate (const McIntegralJob *job, McSlots slots, double *__restrict results)
{
  for (uint32_t step = 0; step < job->length; step++) {
    const McInstruction instruction = job->instructions[step];

    if (instruction.operation == MC_OP_STORE)
      MC_FOR_BATCH (*mc_slot (slots, instruction.slot, k) = results[k])
    else if (instruction.operation >= MC_OP_LOAD)
      mc_run_binary (instruction, slots, results);
    else
      switch (instruction.operation) {
        MC_UNARY_OPERATIONS (MC_RUN_UNARY)
      default:
        break;
      }
  }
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

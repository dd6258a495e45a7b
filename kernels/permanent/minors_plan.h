/* Enters a matrix into a batch of minors. */
#pragma once

#include "kernels/core/atomic.h"
#include "kernels/permanent/minors.h"

MC_INLINE void
mc_plan_swap (McMinorsPlan *plan, int one, int other)
{
  const uint16_t row = plan->row[one];
  const uint8_t times = plan->times[one];

  plan->row[one] = plan->row[other];
  plan->times[one] = plan->times[other];
  plan->row[other] = row;
  plan->times[other] = times;
}

MC_INLINE void
mc_plan_add_row (McMinorsPlan *plan, uint16_t row, bool merged)
{
  int place = merged ? 0 : plan->distinct;

  while (place < plan->distinct && plan->row[place] != row)
    place++;
  if (place == plan->distinct) {
    plan->row[plan->distinct] = row;
    plan->times[plan->distinct++] = 0;
  }
  plan->times[place]++;
}

/* The fixed row must be one that repeats least, or it could stand in for a whole period of another. */
MC_INLINE void
mc_plan_order_rows (McMinorsPlan *plan)
{
  const int last = plan->distinct - 1;

  for (int i = 0; i < last; i++)
    if (plan->times[i] < plan->times[last])
      mc_plan_swap (plan, i, last);
  plan->singles = 0;
  plan->terms = 1;
  for (int i = 0; i < last; i++) {
    plan->terms *= plan->times[i] + 1;
    if (plan->times[i] == 1)
      mc_plan_swap (plan, i, plan->singles++);
  }
}

/* `rows` has one entry fewer than `columns`. */
MC_INLINE void
mc_minors_plan (McMinorsPlan *plan, uint32_t owner, int count, const uint16_t *rows, const uint8_t *columns)
{
  plan->owner = owner;
  plan->distinct = 0;
  for (int i = 0; i < count; i++)
    plan->column[i] = columns[i];
  for (int i = 0; i < count - 1; i++)
    mc_plan_add_row (plan, rows[i], count > MC_MINORS_MOST_UNMERGED);
  mc_plan_order_rows (plan);
}

/* The plan is made apart, since a GPU is slow at single bytes that lie far from its other threads'. */
MC_INLINE void
mc_minors_enter (const McMinorsBatch *batch, uint32_t owner, const uint16_t *rows, const uint8_t *columns)
{
  McMinorsPlan plan;

  mc_minors_plan (&plan, owner, batch->columns, rows, columns);
  batch->plans[mc_atomic_increment (&batch->totals->count)] = plan;
  if (batch->columns > MC_MINORS_MOST_UNMERGED)
    mc_atomic_add (&batch->totals->terms, (double) plan.terms);
}

#include "kernels/core/parallel.h"
#include "kernels/integral/evaluate.h"

#define GROUPS MC_MAX_SCRAMBLES
/* Points are made about so many values at a time: within the nearest cache, yet enough to repay a generator's seek. */
#define CHUNK_VALUES 4096

typedef struct {
  McIntegralJob job;
  McDevice one_thread;
} Work;

/* By a point's place in its batch, which repeats with the groups. */
typedef struct {
  double sums[GROUPS], squares[GROUPS], largest[GROUPS];
  alignas (sizeof (McReal)) double results[MC_MOST_BATCH];
  uint64_t fault;
} Lanes;

MC_INLINE void
load_points (McType type, const McIntegralJob *job, const void *values, size_t count, McSlots slots)
{
  const size_t dims = job->generator.options.dims;
  const bool is_centred = job->generator.is_centred;

  for (size_t dim = 0; dim < dims; dim++) {
    const McSide side = job->box[dim];
    double *restrict slot = mc_slot (slots, dim, 0);
    for (size_t k = 0; dims == 1 && k < count; k++)
      slot[k] = mc_into_box (side, mc_unit_at (type, values, k, is_centred));
    for (size_t k = 0; dims > 1 && k < count; k++)
      slot[k] = mc_into_box (side, mc_unit_at (type, values, k * dims + dim, is_centred));
  }
}

MC_INLINE void
add_batch (const McIntegralJob *job, const void *values, uint64_t first, size_t count, McSlots slots,
           Lanes *restrict lanes)
{
  double *results = lanes->results;
  double all = 0;

#define LOAD(type) load_points (type, job, values, count, slots)
  MC_SWITCH_VALUE_TYPE (job->generator.options.type, LOAD)
  mc_evaluate (job, slots, results);
  for (size_t k = count; k < MC_MOST_BATCH; k++)
    results[k] = job->shift;
  for (int k = 0; k < MC_MOST_BATCH; k += GROUPS)
    for (int lane = 0; lane < GROUPS; lane++)
      mc_add_value (mc_deviation (job, results[k + lane]), &lanes->sums[lane], &lanes->squares[lane],
                    &lanes->largest[lane]);
  for (int lane = 0; lane < GROUPS; lane++)
    all += lanes->sums[lane];
  for (size_t k = 0; !isfinite (all) && k < count; k++)
    lanes->fault = mc_note_fault (lanes->fault, results[k], first + k);
}

static void
add_points (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  static GMutex merging;
  const Work *work = data;
  const McIntegralJob *job = &work->job;
  const McGeneratorOptions *options = &job->generator.options;
  const size_t point_bytes = (size_t) options->dims * mc_value_bytes (options->type);
  const size_t chunk = MAX (1, CHUNK_VALUES / MC_MOST_BATCH / options->dims) * (size_t) MC_MOST_BATCH;
  g_autofree gpointer room = g_malloc0_n ((size_t) job->slots * MC_MOST_BATCH / MC_LANES + 1, sizeof (McReal));
  double *slots = (double *) (((uintptr_t) room / sizeof (McReal) + 1) * sizeof (McReal));
  g_autofree char *made = g_malloc (job->values == NULL ? chunk * point_bytes : 1);
  Lanes lanes = {};

  for (size_t done = begin; done < end; done += MC_MOST_BATCH) {
    const size_t place = (done - begin) % chunk;
    if (job->values == NULL && place == 0)
      mc_generate (&work->one_thread, &job->generator, job->first + done, MIN (chunk, end - done), made, NULL);
    add_batch (job, job->values == NULL ? made + place * point_bytes : (const char *) job->values + done * point_bytes,
               job->first + done, MIN (MC_MOST_BATCH, end - done), (McSlots){ slots, 1, MC_MOST_BATCH }, &lanes);
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&merging);
  for (int lane = 0; lane < GROUPS; lane++) {
    job->sums->groups[(job->first + begin + lane) % GROUPS] += lanes.sums[lane];
    job->sums->squares += lanes.squares[lane];
    job->sums->largest = MAX (job->sums->largest, lanes.largest[lane]);
  }
  job->sums->fault = MAX (job->sums->fault, lanes.fault);
}

static gboolean
add (const McDevice *device, const McIntegralJob *job, double cost, GError **error G_GNUC_UNUSED)
{
  Work work = { *job, *device };

  work.one_thread.threads = 1;
  mc_parallel_for (device, job->count, MC_MOST_BATCH, cost, add_points, &work);
  return TRUE;
}

const McIntegralBackend MC_THIS_BACKEND (mc_integral) = { add };

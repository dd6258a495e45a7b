#include "kernels/core/parallel.h"
#include "kernels/random/uniformity_count.h"

#define RUN 256
/* Beyond so many bins, threads add straight to the shared counts. */
#define MOST_OWN_BINS 65536
/* Low, so that pieces are long enough to repay their own counts. */
#define VALUE_COST 6

MC_INLINE void
count_values (McType type, const McUniformityJob *job, gsize begin, gsize end, uint32_t *own, uint32_t owned)
{
  uint32_t before = mc_fine_before (type, job, begin);

  for (gsize first = begin; first < end; first += RUN) {
    const gsize count = MIN (RUN, end - first);
    McPlaces places[RUN];

    for (gsize i = 0; i < count; i++)
      places[i] = mc_places_of (type, job->values, first + i, job->bins);
    for (gsize i = 0; i < count; before = places[i++].fine) {
      own[places[i].fine]++;
      if (before < MC_FINE_BINS)
        own[mc_pair_place (before, places[i].fine)]++;
      if (places[i].bin < owned)
        own[places[i].bin]++;
      else
        __atomic_fetch_add (&job->counts[places[i].bin], 1, __ATOMIC_RELAXED);
    }
  }
}

static void
count_range (const void *data, gsize begin, gsize end, int thread G_GNUC_UNUSED)
{
  static GMutex merging;
  const McUniformityJob job = *(const McUniformityJob *) data;
  const uint32_t owned = MC_BINS_AT + (job.bins <= MOST_OWN_BINS ? job.bins : 0);
  g_autofree uint32_t *own = g_new0 (uint32_t, owned);

#define COUNT(type) count_values (type, &job, begin, end, own, owned)
  MC_SWITCH_VALUE_TYPE (job.type, COUNT)
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&merging);
  for (uint32_t place = 0; place < owned; place++)
    job.counts[place] += own[place];
}

static gboolean
count (const McDevice *device, const McUniformityJob *job, GError **error G_GNUC_UNUSED)
{
  mc_parallel_for (device, job->count, 1, VALUE_COST, count_range, job);
  return TRUE;
}

const McUniformityBackend MC_THIS_BACKEND (mc_uniformity) = { count };

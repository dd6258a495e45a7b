#include "kernels/boson/fock.h"
#include "kernels/permanent/permanent.h"

struct McFock {
  McFockJob job;
  McScratch ranks, state;
};

double
mc_fock_patterns (int photons, int modes)
{
  double ways = 1;

  for (int i = 1; i <= photons; i++)
    ways = round (ways * (modes - 1 + i) / i);
  return ways;
}

double
mc_fock_cost (int photons)
{
  return 400.0 * photons;
}

static gboolean
upload_ranks (McFock *fock, GError **error)
{
  const McCircuit *circuit = &fock->job.circuit;
  const gsize modes = circuit->modes;
  g_autofree uint32_t *ranks = g_new0 (uint32_t, (circuit->photons * modes));

  for (gsize j = 0; j < (gsize) circuit->photons; j++)
    for (gsize x = 1; x < modes; x++)
      ranks[j * modes + x] = ranks[j * modes + x - 1] + (j > 0 ? ranks[(j - 1) * modes + x] : 1);
  fock->ranks = (McScratch){ &circuit->device, mc_device_alloc_copy (&circuit->device, ranks,
                                                                     circuit->photons * modes * sizeof *ranks, error) };
  fock->job.ranks = fock->ranks.data;
  return fock->ranks.data != NULL;
}

/* Takes from the input mode that is furthest behind its share. Filling one mode after another would cancel away half
 * the digits with 40 photons. `taken` is indexed by each mode's first photon. */
static void
choose_photon (McFockJob *job, const int *input, int *taken)
{
  double least = INFINITY;

  for (int mode = 0, photon = 0; photon < job->circuit.photons; photon += input[mode++]) {
    if (input[mode] > 0 && taken[photon] < input[mode] && (taken[photon] + 0.5) / input[mode] < least) {
      least = (taken[photon] + 0.5) / input[mode];
      job->added = photon;
    }
  }
  job->scale = 1 / sqrt (++taken[job->added]);
  job->photons++;
}

static gboolean
add_photon (McFockJob job, gsize patterns, GError **error)
{
  const McDevice *device = &job.circuit.device;
  const guint run = MC_FOCK_RUN (device->is_gpu);

  job.patterns = patterns;
  return MC_BACKEND (mc_fock, device)
      ->add_photon (device, &job, (patterns + run - 1) / run, run * mc_fock_cost (job.photons), error);
}

static gboolean
advance (McFock *fock, const McStop *stop, GError **error)
{
  McFockJob job = fock->job;
  const McDevice *device = &fock->job.circuit.device;
  const gsize patterns = (gsize) mc_fock_patterns (job.photons, job.circuit.modes);
  const gsize most = 1 + (gsize) (MC_LAUNCH_SECONDS * mc_device_speed (device) / mc_fock_cost (job.photons));
  g_auto (McScratch) before = fock->state;

  if (!mc_scratch_alloc (&fock->state, device, patterns * sizeof (McComplex), error))
    return FALSE;
  fock->job.before = job.after = fock->state.data;
  for (gsize first = 0; first < patterns; first += most) {
    job.first_rank = first;
    if (!mc_may_continue (stop, error) || !add_photon (job, MIN (most, patterns - first), error))
      return FALSE;
  }
  return TRUE;
}

McFock *
mc_fock_new (const McCircuit *circuit, const int *input, const McStop *stop, GError **error)
{
  McFock *fock = g_new0 (McFock, 1);
  g_autofree int *taken = g_new0 (int, circuit->photons);

  fock->job.circuit = *circuit;
  for (gboolean going = upload_ranks (fock, error); going; going = advance (fock, stop, error)) {
    choose_photon (&fock->job, input, taken);
    if (fock->job.photons == circuit->photons)
      return fock;
  }
  mc_fock_free (fock);
  return NULL;
}

void
mc_fock_free (McFock *fock)
{
  mc_scratch_clear (&fock->ranks);
  mc_scratch_clear (&fock->state);
  g_free (fock);
}

gboolean
mc_fock_list (const McFock *fock, guint64 first, gsize count, int32_t *modes, McMoments *moments, GError **error)
{
  McFockJob job = fock->job;
  const McDevice *device = &job.circuit.device;
  const gsize mode_bytes = count * job.photons * sizeof *modes;
  g_auto (McScratch) scratch = {};

  if (!mc_scratch_alloc (&scratch, device, count * sizeof *moments + mode_bytes, error))
    return FALSE;
  job.moments = scratch.data;
  job.modes = (int32_t *) (job.moments + count);
  job.first_rank = (uint32_t) ((guint64) mc_fock_patterns (job.photons, job.circuit.modes) - 1 - first);
  return add_photon (job, count, error)
         && mc_device_download (device, moments, job.moments, count * sizeof *moments, error)
         && mc_device_download (device, modes, job.modes, mode_bytes, error);
}

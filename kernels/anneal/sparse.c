/* Lays out a model as a coloured graph, and shares its sweeps among processors. */
#include "kernels/anneal/engine.h"
#include "kernels/anneal/graph.h"

#include <math.h>

#define MOST_UNITS_AT_A_SITE 2048
/* Packing is no gain once couplings are stronger than this on average. */
#define MOST_MEAN_UNITS 6
/* Operations for an update of 32 reads. */
#define PACKED_COST 50
#define PACKED_EDGE_COST 8
#define PLANE_COST 150
#define REAL_COST 600
#define REAL_EDGE_COST 40
/* What a processor could have done in the time that it takes to start a phase on all of them. */
#define PHASE_COST 7e5
/* In the time of one edge: the rest of an update, and adding up a team's sums. */
#define UPDATE_EDGES 15
#define JOINING_EDGES 15
/* Warps that a multiprocessor runs about as fast as one. */
#define FREE_WARPS 16
#define SPLIT_OVERHEAD 1.5
#define THREADS_TO_FILL_A_MULTIPROCESSOR 128

typedef struct {
  const McModel *model;
  const McSurvey *survey;
  McGraph graph;
  guint32 *edges; /* of each variable */
  guint32 *order; /* the variable at each site */
  GArray *colours;
  guint32 *hubs; /* how many of each colour's first sites have a team of threads */
} Builder;

static void
builder_clear (Builder *builder)
{
  mc_graph_clear (&builder->graph);
  g_free (builder->edges);
  g_free (builder->order);
  g_free (builder->hubs);
  g_clear_pointer (&builder->colours, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

/* Coupling k of a variable, or its field after the last. */
static double
weight_of (const Builder *builder, guint32 variable, guint32 k)
{
  return k < builder->graph.first[variable + 1]
             ? builder->survey->factor * builder->model->value[builder->graph.neighbours[k].term]
             : builder->survey->fields[variable];
}

/* `unit` is 0 where edges are not packed. */
static gsize
edges_for (double weight, double unit)
{
  return unit > 0 ? (gsize) (fabs (weight) / unit + 0.5) : weight != 0;
}

/* Gives their sum. */
static double
count_edges (Builder *builder, double unit, gsize *most)
{
  double sum = 0;

  *most = 0;
  for (guint32 variable = 0; variable < builder->graph.variables; variable++) {
    gsize edges = 0;
    for (guint32 k = builder->graph.first[variable]; k <= builder->graph.first[variable + 1]; k++)
      edges += edges_for (weight_of (builder, variable, k), unit);
    builder->edges[variable] = edges;
    *most = MAX (*most, edges);
    sum += (double) edges;
  }
  return sum;
}

/* The fewest that the kernels are compiled for. The last digit alone must outweigh half the edges. */
static int
digits_for (gsize edges)
{
  int digits = MAX (2, (int) g_bit_storage (MAX (edges, 1) - 1));

  for (;; digits++) {
    switch (digits) {
#define TAKE(count) return count
      MC_CASES_OF_DIGITS (TAKE)
    default:
      break;
    }
  }
}

/* Leaves the edges counted for the chosen arithmetic. */
static gboolean
choose_arithmetic (McEngine *engine, Builder *builder, McEngineRequest request, GError **error)
{
  const McSurvey *survey = builder->survey;
  gsize most = 0;
  double edges = survey->unit > 0 ? count_edges (builder, survey->unit, &most) : 0;
  const char *obstacle = NULL;

  if (survey->unit == 0 || most > MOST_UNITS_AT_A_SITE || edges > G_MAXINT32)
    obstacle = "it needs whole multiples of one unit, and at most " G_STRINGIFY (MOST_UNITS_AT_A_SITE) " at a spin";
  if (request.slices > 1)
    obstacle = "the bonds between the slices of a sparse model are not whole numbers";
  const gboolean is_light = edges <= MOST_MEAN_UNITS * (double) (2 * survey->couplings + engine->sites);
  const int digits = obstacle == NULL ? digits_for (most) : 0;
  /* In a small model, reads that shared their draws would have too much in common. */
  const gboolean may_share = request.is_search && engine->sites >= 2 * MC_GROUP;
  const guint32 few_reads = request.reads <= MC_FEW_READS ? request.reads : 0;
  const gboolean pays = is_light && (engine->device.is_gpu ? may_share || digits <= 6 : may_share && few_reads == 0);
  if (!mc_engine_choose (engine, survey, request.precision, obstacle, pays, error))
    return FALSE;

  engine->sparse.precision = engine->precision;
  if (engine->precision == MC_PACKED) {
    engine->sparse.digits = digits;
    engine->shares_draws = may_share;
    engine->workspace = engine->shares_draws ? MC_POOL_WORDS (digits, engine->words) * sizeof (guint32) : 0;
    engine->cost =
        PACKED_EDGE_COST * edges + engine->sites * (PACKED_COST + (engine->shares_draws ? 0. : PLANE_COST * digits));
    engine->cost *= engine->device.is_gpu ? 1 : 4;
    return TRUE;
  }
  if (few_reads > 0 && engine->precision == MC_SINGLE && !engine->device.is_gpu) {
    engine->few_reads = few_reads;
    engine->workspace = ((gsize) few_reads * engine->words + MC_GROUP) * sizeof (double);
  }
  edges = count_edges (builder, 0, &most);
  engine->cost = (REAL_EDGE_COST * edges + (double) REAL_COST * engine->sites) * request.slices;
  return most <= MC_MAX_SITE_EDGES
         || mc_fail (error, MC_ERROR_INPUT, "a spin has more than %d couplings", MC_MAX_SITE_EDGES);
}

/* A phase lasts as long as its slowest thread. Its sites are in falling order of edges, and giving the first few a team
 * each, in a phase of their own, may shorten that. More than `most_hubs` would widen the block, and leave room for
 * fewer chains. */
static guint32
count_hubs (const McEngine *engine, const Builder *builder, guint32 first, guint32 end, guint32 most_hubs)
{
  const double turns = MAX (1, engine->slices / 2);
  const double most = builder->edges[builder->order[first]];
  double least = most + UPDATE_EDGES;
  guint32 hubs = 0;

  for (guint32 count = 1; count <= MIN (end - first, most_hubs); count++) {
    const double teams = (most / MC_HUB_TEAM + UPDATE_EDGES + JOINING_EDGES) * MAX (1, count * turns / FREE_WARPS);
    const double rest = first + count < end ? builder->edges[builder->order[first + count]] + UPDATE_EDGES : 0;

    hubs = teams + rest < least ? count : hubs;
    least = MIN (least, teams + rest);
  }
  return hubs;
}

static void
find_hubs (const McEngine *engine, Builder *builder)
{
  const guint32 *starts = (const guint32 *) builder->colours->data;
  guint32 widest = 0;

  builder->hubs = g_new0 (guint32, builder->colours->len);
  for (guint colour = 0; colour + 1 < builder->colours->len; colour++)
    widest = MAX (widest, starts[colour + 1] - starts[colour]);
  for (guint colour = 0; engine->device.is_gpu && engine->precision != MC_PACKED && colour + 1 < builder->colours->len;
       colour++)
    builder->hubs[colour] = count_hubs (engine, builder, starts[colour], starts[colour + 1], widest / MC_HUB_TEAM + 1);
}

/* On a GPU, up to a warp of sites interleave their edges, as long as that no more than doubles them. Gives the places
 * taken, of `run` edges each. */
static gsize
place_sites (const McEngine *engine, const Builder *builder, guint32 run, McSiteWord *sites)
{
  const guint32 *starts = (const guint32 *) builder->colours->data;
  gsize taken = 0;

  for (guint32 site = 0, colour = 0, count = 0; site < engine->sites; site += count) {
    const guint32 longest = (builder->edges[builder->order[site]] + run - 1) / run;

    colour += site == starts[colour + 1];
    const guint32 after_hubs = starts[colour] + builder->hubs[colour];
    for (count = 1; engine->device.is_gpu && site >= after_hubs && (site + count - after_hubs) % MC_GROUP != 0
                    && site + count < starts[colour + 1]
                    && 2 * ((builder->edges[builder->order[site + count]] + run - 1) / run) >= longest;)
      count++;
    for (guint32 i = 0; i < count; i++)
      sites[site + i] = mc_site_word ((McSite){ taken + i, count, builder->edges[builder->order[site + i]] });
    taken += (gsize) longest * count;
  }
  return taken;
}

static void
fill_site (const McEngine *engine, const Builder *builder, guint32 site, McSite list, guint32 *to, gpointer weights)
{
  const gboolean is_packed = engine->precision == MC_PACKED;
  const guint32 variable = builder->order[site];
  const guint32 end = builder->graph.first[variable + 1];
  guint32 filled = 0;

  for (guint32 k = builder->graph.first[variable]; k <= end; k++) {
    const double weight = weight_of (builder, variable, k);
    const guint32 other = k < end ? engine->site_of[builder->graph.neighbours[k].to] : engine->sites;

    for (gsize left = edges_for (weight, is_packed ? engine->scale : 0); left > 0; left--, filled++) {
      const gsize place = mc_edge_place (is_packed, list, filled);
      to[place] = other | (is_packed && weight < 0 ? MC_NEGATIVE_EDGE : 0);
      if (engine->precision == MC_SINGLE)
        ((float *) weights)[place] = (float) (weight / engine->scale);
      else if (engine->precision == MC_DOUBLE)
        ((double *) weights)[place] = weight / engine->scale;
    }
  }
  /* A spin always agrees with itself. */
  for (; is_packed && filled % 4 != 0; filled++)
    to[mc_edge_place (is_packed, list, filled)] = site | MC_NEGATIVE_EDGE;
}

static gboolean
lay_out_edges (McEngine *engine, const Builder *builder, GError **error)
{
  const guint32 run = engine->precision == MC_PACKED ? 4 : 1;
  const gsize weight_bytes = run > 1 ? 0 : engine->precision == MC_SINGLE ? sizeof (float) : sizeof (double);
  g_autofree McSiteWord *sites = g_new0 (McSiteWord, engine->sites + 1);
  const gsize places = run * place_sites (engine, builder, run, sites);
  guint32 *to = mc_host_zeros (places * sizeof *to, error);
  gpointer weights = to != NULL ? mc_host_zeros (places * weight_bytes, error) : NULL;
  McSparse *sparse = &engine->sparse;

  for (guint32 site = 0; weights != NULL && site < engine->sites; site++) {
    fill_site (engine, builder, site, mc_site (sites[site]), to, weights);
    sparse->has_odd_sites |= mc_site (sites[site]).edges % 2 != 0;
  }
  sparse->weights = mc_engine_adopt (engine, weights, places * weight_bytes, error);
  sparse->to = mc_engine_adopt (engine, to, places * sizeof *to, sparse->weights != NULL ? error : NULL);
  if (sparse->weights != NULL && sparse->to != NULL)
    sparse->sites = mc_engine_copy (engine, sites, engine->sites * sizeof *sites, error);
  return sparse->sites != NULL;
}

static void
add_phase (McEngine *engine, McPhase phase)
{
  g_array_append_vals (engine->phases, &phase, phase.sites > 0);
  engine->sparse.widest = MAX (engine->sparse.widest, phase.sites * phase.count * phase.team);
}

static void
add_phases (McEngine *engine, const Builder *builder, guint32 slice, guint32 count)
{
  const guint32 *starts = (const guint32 *) builder->colours->data;

  for (guint colour = 0; colour + 1 < builder->colours->len; colour++) {
    const guint32 after_hubs = starts[colour] + builder->hubs[colour];

    add_phase (engine, (McPhase){ starts[colour], builder->hubs[colour], slice, count, MC_HUB_TEAM });
    add_phase (engine, (McPhase){ after_hubs, starts[colour + 1] - after_hubs, slice, count, 1 });
  }
}

/* The slices make a ring, so an odd number of them needs a third turn for the last. */
static gboolean
plan_phases (McEngine *engine, const Builder *builder, GError **error)
{
  McSparse *sparse = &engine->sparse;

  for (guint32 slice = 0; slice < 2 && engine->slices > 1; slice++)
    add_phases (engine, builder, slice, engine->slices / 2);
  if (engine->slices % 2 != 0)
    add_phases (engine, builder, engine->slices - 1, 1);
  sparse->sweep_phases = engine->phases->len;
  add_phases (engine, builder, 0, 0);
  sparse->colours = engine->phases->len - sparse->sweep_phases;
  /* Kernels load the first even where there is none. */
  g_array_append_val (engine->phases, (McPhase){});
  sparse->phases = mc_engine_copy (engine, engine->phases->data, engine->phases->len * sizeof (McPhase), error);
  return sparse->phases != NULL;
}

static gboolean
fits_a_processor (const McEngine *engine, McRoom room)
{
  return (gsize) engine->slices * engine->words * sizeof (guint32) + engine->workspace <= room.chain_bytes;
}

gboolean
mc_sparse_init (McEngine *engine, const McModel *model, const McSurvey *survey, McEngineRequest request, GError **error)
{
  g_auto (Builder) builder = { .model = model,
                               .survey = survey,
                               .edges = g_new0 (guint32, engine->sites + 1),
                               .order = g_new0 (guint32, engine->sites + 1) };
  const McRoom room = MC_BACKEND (mc_sweep, &engine->device)->room (&engine->device);

  mc_graph_init (&builder.graph, model);
  if (!choose_arithmetic (engine, &builder, request, error))
    return FALSE;
  builder.colours = mc_graph_colour (&builder.graph, builder.edges, builder.order);
  for (guint32 site = 0; site < engine->sites; site++)
    engine->site_of[builder.order[site]] = site;
  find_hubs (engine, &builder);
  if (!lay_out_edges (engine, &builder, error) || !plan_phases (engine, &builder, error))
    return FALSE;

  engine->chains_at_once = room.processors;
  if (engine->device.is_gpu)
    engine->chains_at_once *= MAX (1, THREADS_TO_FILL_A_MULTIPROCESSOR / MAX (engine->sparse.widest, MC_GROUP));
  if (!fits_a_processor (engine, room))
    engine->chains_at_once = MAX (1, engine->chains_at_once * (room.chain_bytes / 4) / engine->slices / engine->words);
  return TRUE;
}

static gboolean
sweep_by_phases (const McEngine *engine, McSparseJob job, GError **error)
{
  const McSweepBackend *backend = MC_BACKEND (mc_sweep, &engine->device);
  const gsize chains = (gsize) job.sweeps.chains.groups * job.sweeps.chains.per_group;
  const double cost = engine->cost / engine->slices / engine->words;

  for (; job.sweeps.count > 0; job.sweeps.count--, job.sweeps.first++, job.sweeps.steps++) {
    const int phases = (int) mc_phases_in_sweep (&job.sparse, engine->slices, job.sweeps.first);

    for (int next = engine->shares_draws ? -1 : 0; next < phases; next++) {
      job.phase = next >= 0 ? g_array_index (engine->phases, McPhase, next) : (McPhase){};
      job.items = next >= 0 ? mc_phase_items (job.phase) : engine->workspace / sizeof (guint32);
      if (!backend->phase (&engine->device, &job, chains * job.items, cost, error))
        return FALSE;
    }
  }
  return TRUE;
}

/* Few large chains are better split among the processors, at the price of starting each phase anew. */
gboolean
mc_sparse_sweep (const McEngine *engine, const McSweeps *sweeps, GError **error)
{
  const McSweepBackend *backend = MC_BACKEND (mc_sweep, &engine->device);
  const McRoom room = backend->room (&engine->device);
  const double share = (double) sweeps->chains.groups * sweeps->chains.per_group / room.processors;
  const McSparseJob job = { .sweeps = *sweeps,
                            .sparse = engine->sparse,
                            .splits_groups =
                                engine->precision != MC_PACKED && room.split > 1 && share * room.split <= 2,
                            .has_few_reads = engine->few_reads > 0 && sweeps->chains.reads <= engine->few_reads };
  /* Both as fractions of the time that one processor takes for a chain. */
  const double apart = job.splits_groups ? SPLIT_OVERHEAD / room.split : 1;
  const double together = SPLIT_OVERHEAD * share;

  /* Few reads round in their own way, which must not depend on the threads. */
  if (!job.has_few_reads
      && (!fits_a_processor (engine, room)
          || (apart - together) * engine->cost > PHASE_COST * engine->sparse.sweep_phases))
    return sweep_by_phases (engine, job, error);
  return backend->sparse (&engine->device, &job, engine->cost * sweeps->count, error);
}

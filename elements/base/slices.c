#include "elements/base/slices.h"

#include <math.h>

static void
take_share (GstMcCreator *creator, guint64 units)
{
  GstMcSchema *schema = &creator->stage.output;

  if (creator->shares_rows) {
    gst_mc_schema_set_count (schema, "shared_rows", TRUE);
  } else {
    creator->begin = gst_mc_shard_start (creator->shard.index, creator->shard.count, units);
    creator->units = gst_mc_shard_start (creator->shard.index + 1, creator->shard.count, units);
  }
  gst_mc_schema_set_count (schema, "shard", creator->shard.index);
  gst_mc_schema_set_count (schema, "shards", creator->shard.count);
  gst_mc_schema_set_count (schema, "first_sample", creator->begin);
}

void
gst_mc_creator_plan (GstMcCreator *creator, guint64 units, double cost)
{
  GstMcSchema *schema = &creator->stage.output;

  creator->begin = 0;
  creator->units = units;
  creator->stage.cost += cost;
  if (schema->kind == GST_MC_PROBLEM) {
    gst_mc_schema_set_count (schema, "problems", units);
    return;
  }
  g_autofree char *device = mc_device_describe (&creator->device);
  if (!creator->follows || *gst_mc_schema_text (schema, "device") == '\0')
    gst_mc_schema_set_text (schema, "device", device);
  if (creator->shard.count > 1)
    take_share (creator, units);
  if (gst_mc_settings_are_endless (creator))
    gst_mc_schema_set_count (schema, "endless", TRUE);
  gst_mc_schema_set_count (schema, "samples_per_problem",
                           creator->shard.count > units && !creator->shares_rows ? 0 : creator->units - creator->begin);
}

void
gst_mc_creator_plan_meter (GstMcCreator *creator)
{
  const GstMcSchema *schema = &creator->stage.output;
  const guint64 problems = MAX (1, gst_mc_schema_count (schema, "problems"));
  const guint64 each = creator->units - creator->begin;
  const double total =
      creator->is_open_ended || gst_mc_schema_count (schema, "endless") ? INFINITY : (double) problems * (double) each;

  creator->stage.announces = creator->downstream.reports;
  if (creator->stage.run != NULL && schema->kind == GST_MC_PROBLEM)
    gst_mc_meter_plan (&creator->stage.run->meter, 0, 1, (double) problems, 0);
  else if (creator->stage.run != NULL)
    gst_mc_meter_plan (&creator->stage.run->meter, creator->begin, each, total, creator->time_limit);
}

static guint64
units_per_slice (const GstMcCreator *creator)
{
  GstMcLoad load = gst_mc_stage_load (&creator->stage);

  if (creator->stage.output.kind == GST_MC_PROBLEM)
    return 1;
  if (creator->is_uncut)
    return creator->units;
  gst_mc_load_add (&load, creator->downstream);
  return MIN (gst_mc_load_slice (&load, &creator->device), creator->batch > 0 ? creator->batch : G_MAXUINT64);
}

static void
note_work (GstMcCreator *creator)
{
  GstMcRun *run = creator->stage.run;

  if (run->working_since != 0)
    return;
  run->working_since = g_get_monotonic_time ();
  run->setup_seconds = (double) (run->working_since - creator->setting_up_since) / G_USEC_PER_SEC;
}

static GstFlowReturn
end_problem (GstMcCreator *creator, GstFlowReturn flow)
{
  creator->cut_short |= !mc_may_continue (&creator->stage.stop, NULL);
  creator->problems_done++;
  creator->units_done += creator->units - creator->begin;
  return flow;
}

static GstFlowReturn
work_on (GstMcCreator *creator, GstBuffer *problem)
{
  const GstMcInfo *info = gst_mc_info_of (creator);
  GstMcStage *stage = &creator->stage;
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = GST_FLOW_OK;

  const GstMcPlace from = stage->resume.from;
  const guint64 held = from.problem == creator->problems_done ? from.unit : 0;

  for (guint64 first = MAX (creator->begin, held), slice = 0; first < creator->units && flow == GST_FLOW_OK;
       first += slice) {
    guint64 ready = creator->units - first;

    creator->setting_up_since += gst_mc_stage_wait_while_paused (stage);
    if (!mc_may_continue (&stage->stop, NULL))
      break;
    if (creator->stage.run->working_since == 0)
      gst_mc_stage_advance (stage, creator->problems_done, (double) first);
    note_work (creator);
    if (info->work_ahead != NULL && !info->work_ahead (creator, first, &ready, &error))
      flow = gst_mc_stage_fail (stage, error);
    else if (ready == 0)
      creator->units = first;
    if (error != NULL || ready == 0)
      break;
    const guint64 room = gst_mc_resume_room (&stage->resume, (GstMcPlace){ creator->problems_done, first + 1 });
    slice = MIN (units_per_slice (creator), MIN (ready - 1, room) + 1);
    flow = gst_mc_stage_process (stage, gst_mc_table_new (&creator->device, problem, first, slice));
  }
  return end_problem (creator, flow);
}

static GstFlowReturn
solve (GstMcCreator *creator, GstBuffer *taken)
{
  const GstMcInfo *info = gst_mc_info_of (creator);
  g_autoptr (GstBuffer) problem = taken;
  g_autoptr (GError) error = NULL;

  if (creator->problems_done < creator->stage.resume.from.problem)
    return end_problem (creator, GST_FLOW_OK);
  if (creator->follows && creator->stage.sinkpad != NULL) {
    creator->device = gst_mc_table_of (problem)->device;
    creator->device.threads = creator->threads > 0 ? (int) creator->threads : creator->device.threads;
  }
  if (info->prepare != NULL && !info->prepare (creator, problem, &error)) {
    creator->cut_short = TRUE;
    return gst_mc_stage_fail (&creator->stage, error);
  }
  if (creator->stage.output.kind != GST_MC_PROBLEM)
    return work_on (creator, problem);
  note_work (creator);
  return end_problem (creator, gst_mc_stage_process (&creator->stage, g_steal_pointer (&problem)));
}

GstFlowReturn
gst_mc_creator_work (GstMcCreator *creator, GstBuffer *taken)
{
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = GST_FLOW_OK;

  if (creator->stage.sinkpad != NULL)
    return gst_mc_expect_table (buffer, &creator->stage.input, &error) != NULL
               ? solve (creator, gst_buffer_make_writable (g_steal_pointer (&buffer)))
               : gst_mc_stage_fail (&creator->stage, error);
  if (creator->own_problems == 0)
    return work_on (creator, NULL);
  for (guint64 index = 0; index < creator->own_problems && flow == GST_FLOW_OK && !creator->cut_short; index++)
    flow = solve (creator, gst_mc_table_new (mc_device_host (), NULL, index, 1));
  return flow;
}

#include "elements/state/vector.h"
#include "elements/formats/textreader.h"

#include <float.h>
#include <math.h>

/* Sampling and measuring need this much beside the state. */
#define WORKSPACE_SHARE 0.04
#define PIECE_BYTES ((gsize) 16 << 20)

GstMcColumn
gst_mc_state_column (const McState *state)
{
  return (GstMcColumn){ "state", state->type, { { "basis_state", (gsize) 1 << state->qubits } } };
}

static McState
shape_of (const GstMcColumn *column)
{
  return (McState){ .type = column->type, .qubits = __builtin_ctzll (column->axes[0].length) };
}

gboolean
gst_mc_state_expect (const GstMcSchema *schema, McState *shape, GError **error)
{
  const GstMcColumn *column = gst_mc_schema_require (schema, "state", "statesrc", error);

  if (column != NULL)
    *shape = shape_of (column);
  return column != NULL;
}

gboolean
gst_mc_state_expect_pair (GstMcPair *pair, GstMcSchema *schema, McState *shape, GError **error)
{
  g_auto (GstMcSchema) other = {};
  McState second = {};
  const gboolean are_states = gst_mc_state_expect (&pair->creator.stage.input, shape, error)
                              && gst_mc_pair_describe (pair, &other, schema, error)
                              && gst_mc_state_expect (&other, &second, error);

  gst_mc_creator_plan (&pair->creator, 1, 0);
  return are_states
         && ((shape->qubits == second.qubits && shape->type == second.type)
             || mc_fail (error, MC_ERROR_INPUT, "its first state has %d qubits in %s, but its second has %d in %s",
                         shape->qubits, mc_type_name (shape->type), second.qubits, mc_type_name (second.type)));
}

gboolean
gst_mc_state_await_pair (gpointer pair, GstBuffer *problem, GError **error)
{
  return gst_mc_pair_wait (pair, error) && mc_device_finish (&gst_mc_table_of (problem)->device, error);
}

gboolean
gst_mc_state_allocate (McState *state, GError **error)
{
  const guint64 needed = (guint64) ((double) mc_state_bytes (state) * (1 + WORKSPACE_SHARE));
  const guint64 free = needed > PIECE_BYTES ? mc_device_free_bytes (&state->device) : needed;

  if (needed > free) {
    g_autofree char *device = mc_device_describe (&state->device);
    g_autofree char *needed_text = g_format_size (needed);
    g_autofree char *free_text = g_format_size (free);
    return mc_fail (error, MC_ERROR_DEVICE, "a state of %d qubits in %s needs %s, but %s has %s free", state->qubits,
                    mc_type_name (state->type), needed_text, device, free_text);
  }
  state->amplitudes = mc_device_alloc (&state->device, mc_state_bytes (state), error);
  return state->amplitudes != NULL;
}

McState
gst_mc_state_of (const GstMcTable *problem)
{
  McState state = shape_of (gst_mc_table_column (problem, "state"));

  state.device = problem->device;
  state.amplitudes = (gpointer) gst_mc_table_read (problem, "state");
  return state;
}

gboolean
gst_mc_state_edit (GstMcTable *problem, McState *state, GError **error)
{
  const McState shared = gst_mc_state_of (problem);
  const GstMcColumn column = gst_mc_state_column (&shared);

  *state = shared;
  problem->is_ground = FALSE;
  if (!gst_mc_table_is_shared (problem, "state")) {
    state->amplitudes = gst_mc_table_edit (problem, "state");
    return TRUE;
  }
  if (!gst_mc_state_allocate (state, error)) {
    g_prefix_error (error, "another branch has this state too, and a copy does not fit: ");
    return FALSE;
  }
  const gboolean copied =
      mc_device_copy (&state->device, state->amplitudes, shared.amplitudes, mc_state_bytes (state), error);
  gst_mc_table_replace (problem, &column, state->amplitudes);
  return copied;
}

static gboolean
copy_through_host (const McState *to, const McState *from, GError **error)
{
  const gsize bytes = MIN (PIECE_BYTES, mc_state_bytes (from));
  g_autofree gpointer piece = g_malloc (bytes);

  for (gsize done = 0; done < mc_state_bytes (from); done += bytes)
    if (!mc_device_download (&from->device, piece, (const char *) from->amplitudes + done, bytes, error)
        || !mc_device_upload (&to->device, (char *) to->amplitudes + done, piece, bytes, error))
      return FALSE;
  return TRUE;
}

gboolean
gst_mc_state_view (GstMcStateView *view, GstBuffer *problem, const McDevice *device, GError **error)
{
  const McState own = gst_mc_state_of (gst_mc_table_of (problem));

  gst_mc_state_view_clear (view);
  view->state = own;
  view->state.device = *device;
  if (mc_device_shares_memory (device, &own.device))
    return mc_device_finish (device, error);
  view->is_copy = gst_mc_state_allocate (&view->state, error);
  return view->is_copy && copy_through_host (&view->state, &own, error);
}

void
gst_mc_state_view_clear (GstMcStateView *view)
{
  if (view->is_copy)
    mc_device_free (&view->state.device, view->state.amplitudes);
  *view = (GstMcStateView){};
}

gboolean
gst_mc_state_note_time (GstMcTable *problem, const char *name, gint64 began, GError **error)
{
  const gboolean finished = mc_device_finish (&problem->device, error);

  gst_mc_counters_add (&problem->counters, (GstMcCounter){ .name = name, .value = gst_mc_seconds_since (began) });
  return finished;
}

gboolean
gst_mc_state_number (const char *name, const char *text, McType type, McComplex *number, GError **error)
{
  if (!gst_mc_parse_complex (text, number) || !isfinite (number->re) || !isfinite (number->im))
    return mc_fail (error, MC_ERROR_SETTING, "%s=%s: must be a finite number, such as 0.5 or 0.6-0.8j", name, text);
  const double size = hypot (number->re, number->im);
  return type == MC_COMPLEX128 || size == 0 || (size >= FLT_MIN && size <= FLT_MAX)
         || mc_fail (error, MC_ERROR_SETTING, "%s=%s: is beyond single precision; set type=c128 on the source", name,
                     text);
}

/* statesrc: gives a state vector, made here or read from a file. Qubit q is bit q of an amplitude's index.
 *
 *   gst-launch-1.0 statesrc qubits=10 init=uniform ! statenorm ! h5sink location=norm.csv
 */
#include "elements/formats/arraysource.h"
#include "elements/formats/blocked.h"
#include "elements/formats/statefile.h"
#include "elements/state/elements.h"
#include "elements/state/vector.h"

#include <math.h>

enum { ZERO, UNIFORM };
static const char *const init_names[] = { "zero", "uniform", NULL };
enum { C64, C128 };
static const char *const type_names[] = { "c64", "c128", NULL };

typedef struct {
  GstMcArraySource source;
  guint64 qubits;
  int init, type, layout;
  GstMcStateFile file;
  McState state;
  gint64 began;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTING ("qubits", GST_MC_COUNT, Source, qubits, NULL,
                  "The number of qubits; it must be set, unless a file or an array gives it", .least = 1,
                  .most = MC_MAX_QUBITS),
  GST_MC_SETTING ("init", GST_MC_CHOICE, Source, init, "zero", "Without a file: every qubit 0, or all amplitudes equal",
                  .choices = init_names),
  GST_MC_SETTING ("type", GST_MC_CHOICE, Source, type, NULL,
                  "Single or double precision; unset, that of the file, or else c64", .choices = type_names),
  GST_MC_ARRAY_LOCATION_SETTING ("A .npy, HDF5 or text file, or a raw dump from qsim"),
  GST_MC_DATASET_SETTING,
  GST_MC_LAYOUT_SETTING (Source),
  GST_MC_SETTINGS (Source, source, gst_mc_creator_settings),
  {},
};

static gboolean
open_file (Source *self, GError **error)
{
  const gboolean is_blocked =
      !gst_mc_array_source_is_fed (&self->source) && gst_mc_is_blocked (self->layout, self->source.location);

  if (gst_mc_settings_given (self, "init"))
    return mc_fail (error, MC_ERROR_SETTING, "init and %s are both set; choose one",
                    self->source.location != NULL ? "location" : "an array");
  if (is_blocked && self->source.dataset != NULL)
    return mc_fail (error, MC_ERROR_SETTING, "dataset=%s is given, but a raw dump has none", self->source.dataset);
  self->file.qubits = gst_mc_settings_given (self, "qubits") ? (int) self->qubits : 0;
  self->file.type = self->type == C128 ? MC_COMPLEX128 : MC_COMPLEX64;
  if (!(is_blocked
            ? gst_mc_state_file_open_dump (&self->file, self->source.location, error)
            : gst_mc_state_file_take (&self->file, gst_mc_array_source_open (&self->source, TRUE, error), error)))
    return FALSE;
  self->qubits = self->file.qubits;
  self->type = self->type < 0 ? self->file.type == MC_COMPLEX128 : self->type;
  self->init = -1;
  return TRUE;
}

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  if (gst_mc_array_source_reads (&self->source))
    return TRUE;
  if (self->source.dataset != NULL || gst_mc_settings_given (self, "layout"))
    return mc_fail (error, MC_ERROR_SETTING, "%s needs a location",
                    self->source.dataset != NULL ? "dataset" : "layout");
  self->type = MAX (self->type, C64);
  return gst_mc_settings_given (self, "qubits") || mc_fail (error, MC_ERROR_SETTING, "set qubits or location");
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  g_autofree char *device = mc_device_describe (&self->source.creator.device);

  gst_mc_state_file_clear (&self->file);
  if (gst_mc_array_source_reads (&self->source) && !open_file (self, error))
    return FALSE;
  self->state = (McState){ self->source.creator.device, self->type == C128 ? MC_COMPLEX128 : MC_COMPLEX64,
                           (int) self->qubits, NULL };
  self->source.creator.own_problems = 1;
  gst_mc_creator_plan (&self->source.creator, 1, 0);
  gst_mc_schema_set_text (schema, "device", device);
  gst_mc_schema_set_count (schema, "qubits", self->qubits);
  return gst_mc_schema_add (schema, gst_mc_state_column (&self->state), error);
}

static gboolean
prepare (gpointer element, GstBuffer *problem, GError **error)
{
  Source *self = element;
  const GstMcColumn column = gst_mc_state_column (&self->state);

  self->began = g_get_monotonic_time ();
  if (!gst_mc_state_allocate (&self->state, error))
    return FALSE;
  gst_mc_table_of (problem)->device = self->state.device;
  gst_mc_table_take (problem, &column, self->state.amplitudes);
  return TRUE;
}

static gboolean
fill (Source *self, GError **error)
{
  const McComplex even = { sqrt (ldexp (1, -self->state.qubits)), 0 };

  if (gst_mc_array_source_reads (&self->source))
    return gst_mc_state_file_read (&self->file, &self->state, &self->source.creator.stage.stop, error);
  return self->init == ZERO ? mc_state_set_ground (&self->state, error)
                            : mc_state_set (&self->state, (McOutcome){}, FALSE, even, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  Source *self = element;

  table->is_ground = self->init == ZERO;
  return fill (self, error) && gst_mc_state_note_time (table, "state_seconds", self->began, error);
}

static void
stop (gpointer element)
{
  gst_mc_state_file_clear (&((Source *) element)->file);
}

const GstMcInfo gst_mc_statesrc = {
  .name = "statesrc",
  .summary = "Gives a state vector, made here or read from a file; qubit q is bit q of an amplitude's index",
  .base = gst_mc_array_source_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_PROBLEM,
  .settings = settings,
  .start = start,
  .describe = describe,
  .prepare = prepare,
  .process = process,
  .stop = stop,
};

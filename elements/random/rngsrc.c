/* rngsrc: gives random or quasi-random points.
 *
 *   gst-launch-1.0 rngsrc generator=sobol dims=3 samples=1024 ! h5sink location=points.csv
 */
#include "elements/random/elements.h"
#include "elements/random/points.h"

#include <sys/stat.h>

typedef struct {
  GstMcCreator creator;
  GstMcPoints points;
} Source;

static const GstMcSetting settings[] = {
  GST_MC_SETTINGS (Source, points, gst_mc_points_settings),
  GST_MC_SCRAMBLE_SETTING (Source, "false"),
  GST_MC_SETTINGS (Source, creator, gst_mc_creator_settings),
  {},
};

static gboolean
is_a (GstElement *element, const char *name)
{
  GstElementFactory *factory = element != NULL ? gst_element_get_factory (element) : NULL;
  return factory != NULL && g_str_equal (GST_OBJECT_NAME (factory), name);
}

/* A program at the end of a pipe takes what it needs and then closes it. A file would fill the disk. */
static gboolean
feeds_a_pipe (GstElement *element)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "src");
  g_autoptr (GstPad) peer = pad != NULL ? gst_pad_get_peer (pad) : NULL;
  g_autoptr (GstElement) next = peer != NULL ? gst_pad_get_parent_element (peer) : NULL;
  struct stat status;
  int descriptor = -1;

  if (!is_a (next, "fdsink"))
    return is_a (next, "queue") && feeds_a_pipe (next);
  g_object_get (next, "fd", &descriptor, NULL);
  return fstat (descriptor, &status) == 0 && (S_ISFIFO (status.st_mode) || S_ISSOCK (status.st_mode));
}

static gboolean
start (gpointer element, GError **error)
{
  Source *self = element;

  if (!gst_mc_points_check (&self->points, self, error))
    return FALSE;
  if (feeds_a_pipe (element))
    gst_mc_points_leave_open (&self->points, self, G_MAXINT64);
  return TRUE;
}

static gboolean
describe (gpointer element, GstMcSchema *schema, GError **error)
{
  Source *self = element;
  const McGeneratorOptions *options = &self->points.options;

  return gst_mc_points_describe (&self->points, &self->creator, schema, error)
         && gst_mc_schema_add (schema, (GstMcColumn){ "u", options->type, { { "dimension", options->dims } } }, error);
}

static gboolean
process (gpointer element, GstMcTable *table, GError **error)
{
  const GstMcPoints *points = &((Source *) element)->points;
  return mc_generate (&table->device, &points->generator, points->start + table->first, table->rows,
                      gst_mc_table_write (table, "u"), error);
}

static void
stop (gpointer element)
{
  gst_mc_points_clear (&((Source *) element)->points);
}

const GstMcInfo gst_mc_rngsrc = {
  .name = "rngsrc",
  .summary = "Gives random or quasi-random points, as the column u",
  .base = gst_mc_creator_get_type,
  .size = sizeof (Source),
  .gives = GST_MC_TABLE,
  .settings = settings,
  .start = start,
  .describe = describe,
  .process = process,
  .stop = stop,
};

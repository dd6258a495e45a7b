/* The base class of creators with a second input, `other`, which brings one problem. Neither input makes its sender
 * wait for the other, so both may come from one tee without queues. */
#pragma once

#include "elements/base/creator.h"

G_BEGIN_DECLS

typedef struct {
  GstMcCreator creator;

  /*< private >*/
  GstPad *otherpad;
  GstCaps *caps;
  GstBuffer *buffer;
  GstMcRun *run;
  gboolean has_arrived, has_ended;
} GstMcPair;

typedef GstMcCreatorClass GstMcPairClass;

GType gst_mc_pair_get_type (void);

/* Called from `describe`: waits for the second input's schema, and records its facts in `own` as other.FACT. */
gboolean gst_mc_pair_describe (GstMcPair *pair, GstMcSchema *other, GstMcSchema *own, GError **error);

/* Called from `prepare`: waits for its problem. */
gboolean gst_mc_pair_wait (GstMcPair *pair, GError **error);

/* Called from `process`: hands that over. */
GstBuffer *gst_mc_pair_take (GstMcPair *pair, GError **error);

G_END_DECLS

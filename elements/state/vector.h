/* A state as it travels: a problem on its device, with the column `state`. */
#pragma once

#include "elements/base/pair.h"
#include "kernels/state/state.h"

GstMcColumn gst_mc_state_column (const McState *state);

/* The type and size of the states that will come. */
gboolean gst_mc_state_expect (const GstMcSchema *schema, McState *shape, GError **error);

/* The same for an element with two inputs, which must agree. */
gboolean gst_mc_state_expect_pair (GstMcPair *pair, GstMcSchema *schema, McState *shape, GError **error);

/* As the `prepare` of such an element: waits until both states are ready. */
gboolean gst_mc_state_await_pair (gpointer pair, GstBuffer *problem, GError **error);

/* Gives a state its memory, or refuses with the sizes needed and free. */
gboolean gst_mc_state_allocate (McState *state, GError **error);

McState gst_mc_state_of (const GstMcTable *problem);

/* The state to change: the buffer's own if no other has it, and otherwise a copy that takes its place. */
gboolean gst_mc_state_edit (GstMcTable *problem, McState *state, GError **error);

/* A state on the device that wants it: the problem's own, or a copy. */
typedef struct {
  McState state;
  gboolean is_copy;
} GstMcStateView;

/* It waits until the state is ready, so that its making is not timed as the work on it. */
gboolean gst_mc_state_view (GstMcStateView *view, GstBuffer *problem, const McDevice *device, GError **error);
void gst_mc_state_view_clear (GstMcStateView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcStateView, gst_mc_state_view_clear)

/* Waits for the device, and adds the time since `began` to the counter of that name. */
gboolean gst_mc_state_note_time (GstMcTable *problem, const char *name, gint64 began, GError **error);

/* Reads a setting that is a complex number, which the type must be able to hold. */
gboolean gst_mc_state_number (const char *name, const char *text, McType type, McComplex *number, GError **error);

/* The error domain of the whole library. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define MC_ERROR (mc_error_quark ())

typedef enum {
  MC_ERROR_SETTING,    /* a value that the user chose */
  MC_ERROR_INPUT,      /* data that cannot be used */
  MC_ERROR_OUTPUT,     /* a result that cannot be written */
  MC_ERROR_DEVICE,     /* a missing or failing processor, or too little memory */
  MC_ERROR_INTERRUPTED /* the caller asked to stop */
} McError;

GQuark mc_error_quark (void);

/* Sets the error and is FALSE, so that a check reads `return mc_fail (...)`. */
#define mc_fail(error, code, ...) (g_set_error (error, MC_ERROR, code, __VA_ARGS__), FALSE)

/* Long computations ask this between their pieces. NULL never stops. */
typedef struct {
  gboolean (*requested) (gpointer data);
  gpointer data;
  void (*advanced) (gpointer data, double share); /* may be NULL */
} McStop;

gboolean mc_may_continue (const McStop *stop, GError **error);

/* Tells the caller what share of the call's work is done. */
void mc_note_share (const McStop *stop, double share);

G_END_DECLS

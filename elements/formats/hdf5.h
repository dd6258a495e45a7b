/* What every use of HDF5 needs: many builds of it are not thread-safe, and it prints its errors unless told not to. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/core/type.h"

#include <hdf5.h>

G_BEGIN_DECLS

/* Held around all calls into HDF5: `g_auto (GstMcH5Lock) lock = gst_mc_h5_lock ();` */
typedef struct {
  H5E_auto2_t printer;
  void *printer_data;
} GstMcH5Lock;

GstMcH5Lock gst_mc_h5_lock (void);
void gst_mc_h5_unlock (GstMcH5Lock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcH5Lock, gst_mc_h5_unlock)

/* Any identifier, closed at the end of its scope. It may be a failure's negative value. */
typedef hid_t GstMcH5Id;

void gst_mc_h5_close (GstMcH5Id *id);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcH5Id, gst_mc_h5_close)

/* Turns a negative result into the first error that HDF5 has met under this lock. */
gboolean gst_mc_h5_check (gint64 result, McError code, GError **error);

/* Opens a file to read, unless it is ours and of a newer format. */
hid_t gst_mc_h5_open (const char *location, GError **error);

/* Reads a box of a dataset as `type`. */
gboolean gst_mc_h5_read_box (hid_t dataset, hid_t type, const hsize_t *start, const hsize_t *size, gpointer values,
                             GError **error);

/* Replaces strings that HDF5 has read by interned ones. */
void gst_mc_h5_intern (char **texts, gsize count);

/* A new type. Complex numbers are the compound {r, i}. */
hid_t gst_mc_h5_type (McType type);

/* A new compound of two numbers of type `part`. */
hid_t gst_mc_h5_complex_type (hid_t part, const char *real, const char *imaginary);

G_END_DECLS

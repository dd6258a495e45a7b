/* What differs between the CPU and a GPU in device.h. */
#pragma once

#include "kernels/core/device.h"

typedef struct {
  gboolean (*open) (McDevice *device, GError **error);
  char *(*describe) (const McDevice *device);
  double (*speed) (const McDevice *device);
  guint64 (*free_bytes) (const McDevice *device);
  void *(*alloc) (const McDevice *device, gsize bytes, GError **error);
  void (*free) (const McDevice *device, void *memory);
  gboolean (*zero) (const McDevice *device, void *memory, gsize bytes, GError **error);
  gboolean (*upload) (const McDevice *device, void *to, const void *from, gsize bytes, GError **error);
  gboolean (*download) (const McDevice *device, void *to, const void *from, gsize bytes, GError **error);
  gboolean (*copy) (const McDevice *device, void *to, const void *from, gsize bytes, GError **error);
  gboolean (*keep_pace) (const McDevice *device, GError **error); /* may be NULL */
  McDeviceUsage (*usage) (const McDevice *device);                /* may be NULL */
} McDriver;

G_GNUC_INTERNAL extern const McDriver mc_cpu_driver;
G_GNUC_INTERNAL extern const McDriver mc_cuda_driver;

/* Has the system zero a large allocation when it is next used. Gives how many of its first bytes that covers. */
G_GNUC_INTERNAL gsize mc_cpu_drop_pages (void *memory, gsize bytes);

/* Whether the machine has a GPU that this build has code for. */
G_GNUC_INTERNAL gboolean mc_cuda_present (void);
G_GNUC_INTERNAL int mc_cuda_count (void);

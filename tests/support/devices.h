/* Runs a test once on every kind of processor. */
#pragma once

#include "kernels/core/device.h"

typedef void (*DeviceTest) (const McDevice *device);

/* Adds PATH/baseline, PATH/avx2, PATH/avx512 and PATH/cuda. Each skips where its processor is missing. */
void add_device_test (const char *path, DeviceTest test);

/* Frees nothing itself: pair it with g_auto (McScratch). */
void upload (McScratch *scratch, const McDevice *device, const void *host, gsize bytes);
void allocate (McScratch *scratch, const McDevice *device, gsize bytes);
gpointer download (const McScratch *scratch, gsize bytes);

/* Asserts that a call taking `&error` as its last argument succeeds. */
#define assert_succeeds(function, ...)                                                                                 \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    GError *failure = NULL;                                                                                            \
    const gboolean succeeded = function (__VA_ARGS__, &failure);                                                       \
    g_assert_no_error (failure);                                                                                       \
    g_assert_true (succeeded);                                                                                         \
  }                                                                                                                    \
  G_STMT_END

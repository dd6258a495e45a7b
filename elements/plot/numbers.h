/* Numbers as they are printed on a figure, in any locale. Free the results with g_free. */
#pragma once

#include "kernels/histogram/estimate.h"

G_BEGIN_DECLS

/* To the digit of 10^place. It is written as a multiple of 10^exponent, unless that is 0. */
char *gst_mc_number_text (double number, int place, int exponent);

/* The exponent that suits numbers up to that size. */
int gst_mc_number_exponent (double size);

/* As 10⁻³. */
char *gst_mc_power_text (int exponent);

/* As 1,000,000. */
char *gst_mc_count_text (guint64 count);

/* The value ± the error, to two digits of the error. */
char *gst_mc_estimate_text (McEstimate estimate);

/* Entry `index` of a key. */
double gst_mc_key_number (McType type, gconstpointer key, gsize index);
char *gst_mc_key_text (McType type, gconstpointer key, gsize index);

G_END_DECLS

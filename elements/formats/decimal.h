/* Real numbers to and from text. The results are those of strtod and printf in the C locale, several times sooner. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* As g_ascii_strtod. */
double gst_mc_decimal_read (const char *text, const char **end);

/* As %.9g or %.17g, into G_ASCII_DTOSTR_BUF_SIZE bytes. Gives the end, which it does not mark. */
char *gst_mc_decimal_write (char *text, double value, int digits);

G_END_DECLS

#include "elements/plot/numbers.h"

#include <math.h>

#define MOST_DIGITS 15

static char *
print (const char *format, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, format, fabs (number));
  return g_strconcat (number < 0 && strpbrk (digits, "123456789i") != NULL ? "−" : "", digits, NULL);
}

static int
place_of (double number)
{
  return number != 0 ? (int) floor (log10 (fabs (number))) : 0;
}

char *
gst_mc_power_text (int exponent)
{
  static const char *const raised[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  g_autofree char *digits = g_strdup_printf ("%d", exponent);
  GString *text = g_string_new ("10");

  for (const char *digit = digits; *digit != '\0'; digit++)
    g_string_append (text, *digit == '-' ? "⁻" : raised[*digit - '0']);
  return g_string_free (text, FALSE);
}

int
gst_mc_number_exponent (double size)
{
  const int place = place_of (size);
  return place < -3 || place > 5 ? MAX (place, -300) : 0;
}

char *
gst_mc_number_text (double number, int place, int exponent)
{
  g_autofree char *format = g_strdup_printf ("%%.%df", CLAMP (exponent - place, 0, MOST_DIGITS));
  g_autofree char *digits = print (format, number / pow (10, exponent));
  g_autofree char *power = gst_mc_power_text (exponent);

  if (exponent == 0)
    return g_steal_pointer (&digits);
  return number == 0 ? g_strdup ("0") : g_strconcat (digits, "×", power, NULL);
}

char *
gst_mc_count_text (guint64 count)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%" G_GUINT64_FORMAT, count);
  for (gssize place = (gssize) text->len - 3; place > 0; place -= 3)
    g_string_insert_c (text, place, ',');
  return g_string_free (text, FALSE);
}

char *
gst_mc_estimate_text (McEstimate estimate)
{
  if (!isfinite (estimate.value) || !isnormal (estimate.error))
    return print ("%.10g", estimate.value);

  const int place = place_of (estimate.error) - 1;
  const int exponent = gst_mc_number_exponent (MAX (fabs (estimate.value), estimate.error));
  g_autofree char *value = gst_mc_number_text (estimate.value, place, exponent);
  g_autofree char *error =
      gst_mc_number_text (estimate.error, place, place < exponent - 7 || exponent != 0 ? place + 1 : 0);
  return g_strconcat (value, " ± ", error, NULL);
}

double
gst_mc_key_number (McType type, gconstpointer key, gsize index)
{
  switch (type) {
  case MC_UINT32:
    return ((const guint32 *) key)[index];
  case MC_INT64:
    return (double) ((const gint64 *) key)[index];
  case MC_UINT64:
    return (double) ((const guint64 *) key)[index];
  case MC_FLOAT32:
    return ((const float *) key)[index];
  case MC_FLOAT64:
    return ((const double *) key)[index];
  default:
    return ((const gint32 *) key)[index];
  }
}

char *
gst_mc_key_text (McType type, gconstpointer key, gsize index)
{
  const double number = gst_mc_key_number (type, key, index);

  /* A double would round these. */
  if (type == MC_UINT64 || (type == MC_INT64 && number >= 0))
    return g_strdup_printf ("%" G_GUINT64_FORMAT, ((const guint64 *) key)[index]);
  if (type == MC_INT64)
    return g_strdup_printf ("−%" G_GUINT64_FORMAT, -((const guint64 *) key)[index]);
  return print (type == MC_FLOAT32 ? "%.7g" : "%.10g", number);
}

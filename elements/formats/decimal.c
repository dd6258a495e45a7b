/* A long double has 11 bits to spare, so one product with an exact power of ten nearly always settles the rounding.
 * GLib has the cases where it does not. */
#include "elements/formats/decimal.h"

#include <float.h>
#include <math.h>

static_assert (LDBL_MANT_DIG >= 64);

#define MOST_DIGITS 19
#define MOST_EXACT_POWER 27
#define LOG10_2 0.30103
/* %g writes smaller numbers with an exponent. */
#define LEAST_PLAIN_POWER (-4)

static const long double tens[MOST_EXACT_POWER + 1] = {
  1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
  1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L,
};

static long double
shifted (long double value, int power)
{
  return power < 0 ? value / tens[-power] : value * tens[power];
}

static const char *
add_digits (const char *text, guint64 *whole, int *significant)
{
  for (; *text >= '0' && *text <= '9'; text++) {
    *whole = 10 * *whole + (*text - '0');
    *significant += *whole != 0 || *significant > 0;
  }
  return text;
}

double
gst_mc_decimal_read (const char *text, const char **end)
{
  const char *first = text + (*text == '-');
  guint64 whole = 0;
  guint64 exponent = 0;
  int significant = 0;
  int exponent_digits = 0;
  const char *point = add_digits (first, &whole, &significant);

  *end = *point == '.' ? add_digits (point + 1, &whole, &significant) : point;
  gint64 power = MIN (0, point + 1 - *end);
  if ((**end | ' ') == 'e' && ((*end)[1] == '-' || (*end)[1] == '+') && g_ascii_isdigit ((*end)[2])) {
    const gboolean is_negative = (*end)[1] == '-';
    *end = add_digits (*end + 2, &exponent, &exponent_digits);
    power += (is_negative ? -1 : 1) * (gint64) (exponent & G_MAXINT32);
  }
  if (point > first && significant <= MOST_DIGITS && exponent_digits <= 3 && ABS (power) <= MOST_EXACT_POWER
      && (**end | ' ') != 'e' && (**end | ' ') != 'x') {
    const long double value = shifted (whole, (int) power);
    const double below = (double) (value * (1 - 0x1p-62L));

    if (below == (double) (value * (1 + 0x1p-62L)))
      return first == text ? below : -below;
  }
  return g_ascii_strtod (text, (char **) end);
}

/* The leading digits as a whole number, and the power of ten of the first. 0 where they are in doubt. */
static guint64
round_digits (double size, int digits, int *power)
{
  *power = (int) floor (ilogb (size) * LOG10_2);
  if (digits - 1 - *power > 2 * MOST_EXACT_POWER || digits - 2 - *power < -MOST_EXACT_POWER)
    return 0;
  const int places = digits - 1 - *power;
  const int extra = MAX (0, places - MOST_EXACT_POWER);
  const long double near = extra > 0 ? shifted (size, extra) : size;
  const gboolean is_over = shifted (near, places - extra) >= tens[digits];
  const long double scaled = shifted (near, places - extra - is_over);
  const gint64 whole = llrintl (scaled);

  *power += is_over;
  return fabsl (scaled - whole) < 0.48L && scaled > tens[digits - 1] + 1 && whole < tens[digits] ? whole : 0;
}

char *
gst_mc_decimal_write (char *text, double value, int digits)
{
  char figures[DBL_DECIMAL_DIG] = {};
  int power = 0;
  guint64 whole = isnormal (value) ? round_digits (fabs (value), digits, &power) : 0;

  if (whole == 0) {
    g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, digits == DBL_DECIMAL_DIG ? "%.17g" : "%.9g", value);
    return text + strlen (text);
  }
  const gboolean is_plain = power >= LEAST_PLAIN_POWER && power < digits;
  const int point = is_plain ? power + 1 : 1;
  int count = 0;

  for (int place = digits - 1; place >= 0; place--, whole /= 10) {
    figures[place] = (char) ('0' + whole % 10);
    count = count == 0 && whole % 10 != 0 ? place + 1 : count;
  }
  *text = '-';
  text += value < 0;
  for (int place = MIN (0, point - 1); place < MAX (count, point); place++) {
    *text = '.';
    text += place == point;
    *text++ = place < 0 ? '0' : figures[place];
  }
  if (is_plain)
    return text;
  memcpy (
      text,
      (const char[]){ 'e', power < 0 ? '-' : '+', (char) ('0' + ABS (power) / 10), (char) ('0' + ABS (power) % 10) },
      4);
  return text + 4;
}

/* The fast conversions against GLib's. */
#include "elements/formats/decimal.h"

#include <math.h>

#define TRIALS 300000

static void
check_read (const char *text)
{
  const char *end = NULL;
  char *expected_end = NULL;
  const double value = gst_mc_decimal_read (text, &end);
  const double expected = g_ascii_strtod (text, &expected_end);

  if (!(isnan (value) && isnan (expected)) && (value != expected || signbit (value) != signbit (expected)))
    g_error ("%s is read as %a, not %a", text, value, expected);
  g_assert_true (end == expected_end);
}

static void
check_write (double value, int digits)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *expected = g_strdup_printf ("%.*g", digits, value);

  *gst_mc_decimal_write (text, value, digits) = '\0';
  g_assert_cmpstr (text, ==, expected);
  check_read (text);
}

static void
test_edges (void)
{
  g_auto (GStrv) texts =
      g_strsplit ("|-|.|-.5|5.|1e|1e+|1E5|1e+5x|0x1p3|+1| 1|-0|0e+99|1e+400|1e-400|nan|-inf|1.5.5|1,5|"
                  "9007199254740993|18446744073709551616|1e+4294967297|0.000000000000000000001",
                  "|", 0);

  for (char **text = texts; *text != NULL; text++)
    check_read (*text);
  for (int power = -330; power < 310; power++) {
    for (int digits = 9; digits <= 17; digits += 8) {
      check_write (pow (10, power), digits);
      check_write (-nextafter (pow (10, power), 0), digits);
      check_write (nextafter (pow (10, power), INFINITY), digits);
      check_write (ldexp (3, power), digits);
    }
  }
}

static void
test_random (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int trial = 0; trial < TRIALS; trial++) {
    const double value = g_rand_double_range (random, -1, 1) * pow (10, g_rand_int_range (random, -45, 38));
    const long double between = value + (long double) (nextafter (value, INFINITY) - value) / 2;
    g_autofree char *hard = g_strdup_printf ("%.18Le", between);

    check_write (value, 17);
    check_write ((float) value, 9);
    check_read (hard);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/decimal/edges", test_edges);
  g_test_add_func ("/decimal/random", test_random);
  return g_test_run ();
}

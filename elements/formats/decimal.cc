/* In C++, whose library has the fast conversions that C's lacks. */
#include "elements/formats/decimal.h"

#include <charconv>

double
gst_mc_decimal_read (const char *text, const char *limit, const char **end)
{
  double value = 0;
  const std::from_chars_result read = std::from_chars (text, limit, value);

  *end = read.ptr;
  if (read.ec == std::errc () && *read.ptr != 'x' && *read.ptr != 'X')
    return value;
  /* Only this takes a blank or a plus sign first, hexadecimal, and numbers out of range. */
  return g_ascii_strtod (text, const_cast<char **> (end));
}

char *
gst_mc_decimal_write (char *text, double value, int digits)
{
  return std::to_chars (text, text + G_ASCII_DTOSTR_BUF_SIZE, value, std::chars_format::general, digits).ptr;
}

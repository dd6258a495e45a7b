/* Reads rows of numbers from text as people save it: separated by tabs, semicolons, commas or blanks, in brackets or
 * quotes or neither, after any titles and a header, with or without a label on each row. Comments begin with # or %.
 * A complex number is written a+bj or a+bi. */
#pragma once

#include "kernels/core/error.h"
#include "kernels/core/type.h"

G_BEGIN_DECLS

typedef struct {
  int line;            /* of the row last read, from 1 */
  GArray *numbers;     /* of McComplex: that row */
  gboolean is_complex; /* some number so far had an imaginary part, even of 0 */
  gsize width;         /* of the first row */
  GStrv names;         /* the header or last title, in lower case, or NULL */
  gboolean names_fit;  /* there is one for each number */
  gboolean has_ended;  /* and all was well */

  GPtrArray *cells; /* of the line last read, as text */

  /*< private >*/
  char *next, *comment; /* the last that was passed */
  char separator;
  gboolean labelled, waiting;
  int doubtful_lines[2]; /* the first with a cell such as 1.234, and 1,234; −1 once that mark is seen to be decimal */
} GstMcTextReader;

/* Reads up to the first row. It cuts up `text`, which must outlast it. */
gboolean gst_mc_text_reader_open (GstMcTextReader *reader, char *text, GError **error);
void gst_mc_text_reader_clear (GstMcTextReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstMcTextReader, gst_mc_text_reader_clear)

/* FALSE once it `has_ended`, or with an error that names the line. Rows must be as wide as `width`, unless that is set
 * to 0. */
gboolean gst_mc_text_reader_next (GstMcTextReader *reader, GError **error);

/* For formats with lines of several kinds, in place of `open` and `next`: `split` gives the cells of each line that has
 * any, `real` or `whole` reads one of them, and `check_marks` follows the last line. */
void gst_mc_text_reader_begin (GstMcTextReader *reader, char *text);
gboolean gst_mc_text_reader_split (GstMcTextReader *reader);
gboolean gst_mc_text_reader_real (GstMcTextReader *reader, guint place, double *real, GError **error);
gboolean gst_mc_text_reader_whole (GstMcTextReader *reader, guint place, double least, double most, gint64 *whole,
                                   GError **error);
gboolean gst_mc_text_reader_check_marks (const GstMcTextReader *reader, GError **error);

gboolean gst_mc_text_is_number (const char *cell);

/* As g_strdelimit with a blank, which would make a call for each byte. */
char *gst_mc_text_blank (char *text, const char *characters);

/* Reads a number typed as a, bj or a+bj. */
gboolean gst_mc_parse_complex (const char *text, McComplex *number);

/* A file's text. Errors do not name the file. */
char *gst_mc_read_text (const char *location, GError **error);

/* Between the reader's own files: a line into `cells`, those into `numbers`, and a cell without its quotes. */
G_GNUC_INTERNAL void gst_mc_text_reader_cut (GstMcTextReader *reader, char *line);
G_GNUC_INTERNAL gboolean gst_mc_text_reader_numbers (GstMcTextReader *reader, GError **error);
G_GNUC_INTERNAL char *gst_mc_text_trim (char *cell);

G_END_DECLS

#include "tests/fuzz/targets.h"
#include "elements/anneal/recipe.h"
#include "elements/base/shard.h"
#include "elements/base/spans.h"
#include "elements/boson/photons.h"
#include "elements/boson/program.h"
#include "elements/formats/bitstrings.h"
#include "elements/formats/circuitfile.h"
#include "elements/formats/modelfile.h"
#include "elements/formats/patternfile.h"
#include "elements/formats/spinfile.h"
#include "elements/formats/statefile.h"
#include "elements/formats/textreader.h"
#include "elements/state/selection.h"
#include "kernels/boson/postselect.h"
#include "kernels/integral/expression.h"

#include <math.h>
#include <unistd.h>

#define MODES 4
#define QUBITS 3
/* A larger array is opened but not read. */
#define MOST_ENTRIES 4096

static const char *
save (FuzzInput input, const char *name)
{
  /* Some file systems flush a file that is overwritten. */
  unlink (name);
  FILE *file = fopen (name, "wbe");

  g_assert_true (file != NULL && fwrite (input.bytes, 1, input.size, file) == input.size && fclose (file) == 0);
  return name;
}

/* A parser succeeds or says why not, and never both. */
static gboolean
accepted (gboolean succeeded, GError **error)
{
  g_assert_true (succeeded ? *error == NULL : *error != NULL && (*error)->message[0] != '\0');
  g_clear_error (error);
  return succeeded;
}

static gboolean
read_matrices (const char *location)
{
  GError *error = NULL;
  g_autoptr (GstMcMatrixFile) file = gst_mc_matrix_file_open (location, NULL, &error);

  accepted (file != NULL, &error);
  if (file == NULL)
    return FALSE;
  const gsize entries = file->count * file->rows * file->columns;
  if (entries > MOST_ENTRIES)
    return TRUE;
  g_autofree McComplex *values = g_new (McComplex, entries);
  return accepted (gst_mc_matrix_file_read (file, 0, file->count * file->rows, MC_COMPLEX128, values, &error), &error);
}

static gboolean
read_state (const char *location, gboolean is_dump)
{
  GError *error = NULL;
  GstMcStateFile file = { .qubits = is_dump ? QUBITS : 0, .type = MC_COMPLEX64 };
  gboolean is_read =
      accepted (is_dump ? gst_mc_state_file_open_dump (&file, location, &error)
                        : gst_mc_state_file_take (&file, gst_mc_vector_file_open (location, NULL, &error), &error),
                &error);

  if (is_read && (gsize) 1 << file.qubits <= MOST_ENTRIES) {
    g_autofree gpointer amplitudes = g_malloc (mc_type_size (file.type) << file.qubits);
    const McState state = { *mc_device_host (), file.type, file.qubits, amplitudes };
    is_read = accepted (gst_mc_state_file_read (&file, &state, NULL, &error), &error);
  }
  gst_mc_state_file_clear (&file);
  return is_read;
}

static gboolean
read_model (const char *location, int kind)
{
  GError *error = NULL;
  GstMcModelFile file;

  gst_mc_model_file_init (&file, kind, NULL);
  const gboolean is_read = accepted (gst_mc_model_file_read (&file, location, &error), &error);
  for (guint term = 0; is_read && term < file.value->len; term++) {
    g_assert_cmpuint (g_array_index (file.row, guint32, term), <, file.labels->len);
    g_assert_cmpuint (g_array_index (file.column, guint32, term), <, file.labels->len);
  }
  gst_mc_model_file_clear (&file);
  return is_read;
}

/* `read` takes a location, or the text of one pattern. */
static gboolean
read_patterns (gboolean (*read) (GstMcPatterns *, const char *, GError **), const char *source, gboolean lists_modes,
               gsize photons)
{
  GError *error = NULL;
  GstMcPatterns given = { .modes = MODES, .photons = photons, .most_photons = 5, .lists_modes = lists_modes };
  const gboolean is_read = accepted (read (&given, source, &error), &error);

  if (is_read) {
    g_assert_true (given.photons > 0 && given.patterns->len % given.photons == 0);
    g_assert_true (given.counts->len == 0 || given.counts->len == given.patterns->len / given.photons);
    for (guint i = 0; i < given.patterns->len; i++)
      g_assert_cmpuint (g_array_index (given.patterns, guint32, i), <, MODES);
  }
  gst_mc_patterns_clear (&given);
  return is_read;
}

static gboolean
read_pattern_file (const char *location)
{
  return read_patterns (gst_mc_patterns_read, location, FALSE, 0)
         | read_patterns (gst_mc_patterns_read, location, TRUE, 0)
         | read_patterns (gst_mc_patterns_read, location, TRUE, 2);
}

static gboolean
read_spins (const char *location, gboolean is_binary)
{
  static const gint64 labels[] = { 1, 2 };
  const GstMcColumn column = { "labels", MC_INT64, { { "variable", G_N_ELEMENTS (labels) } } };
  GError *error = NULL;
  gsize rows = 0;
  g_autofree guint8 *spins = gst_mc_read_spins (location, &column, labels, is_binary, &rows, &error);

  for (gsize i = 0; spins != NULL && i < rows * G_N_ELEMENTS (labels); i++)
    g_assert_cmpuint (spins[i], <=, 1);
  return accepted (spins != NULL, &error);
}

static gboolean
parse_matrix (FuzzInput input)
{
  return read_matrices (save (input, FUZZ_FILE));
}

static gboolean
parse_market (FuzzInput input)
{
  const char *location = save (input, FUZZ_FILE ".mtx");
  return read_matrices (location) | read_model (location, MC_ISING);
}

static gboolean
parse_npy (FuzzInput input)
{
  const char *location = save (input, FUZZ_FILE);

  return g_str_has_prefix (input.bytes, "\x93NUMPY")
         && (read_matrices (location) | read_state (location, FALSE) | read_model (location, MC_ISING)
             | read_pattern_file (location) | read_spins (location, TRUE));
}

static gboolean
parse_state (FuzzInput input)
{
  const char *location = save (input, FUZZ_FILE);
  return read_state (location, FALSE) | read_state (location, TRUE);
}

static gboolean
parse_model (FuzzInput input)
{
  const char *location = save (input, FUZZ_FILE);
  return read_model (location, -1) || read_model (location, MC_QUBO);
}

static gboolean
parse_patterns (FuzzInput input)
{
  return read_pattern_file (save (input, FUZZ_FILE)) | read_patterns (gst_mc_patterns_parse, input.bytes, FALSE, 0);
}

static gboolean
parse_spins (FuzzInput input)
{
  const char *location = save (input, FUZZ_FILE);
  return read_spins (location, FALSE) | read_spins (location, TRUE);
}

static gboolean
parse_circuit (FuzzInput input)
{
  GError *error = NULL;
  GstMcCircuit circuit;
  const gboolean is_read = accepted (gst_mc_circuit_read (&circuit, save (input, FUZZ_FILE), 100, &error), &error);

  for (guint i = 0; is_read && i < circuit.measurements->len; i++)
    g_assert_cmpuint (g_array_index (circuit.measurements, GstMcCircuitMeasurement, i).qubits >> circuit.qubits, ==, 0);
  gst_mc_circuit_clear (&circuit);
  return is_read;
}

static gboolean
parse_bitstrings (FuzzInput input)
{
  GError *error = NULL;
  g_autoptr (GArray) indices = gst_mc_bitstrings_read (save (input, FUZZ_FILE), QUBITS, &error);

  for (guint i = 0; indices != NULL && i < indices->len; i++)
    g_assert_cmpuint (g_array_index (indices, guint64, i), <, 1 << QUBITS);
  return accepted (indices != NULL, &error);
}

static gboolean
parse_expression (FuzzInput input)
{
  GError *error = NULL;
  McExpression expression;
  McProgram program = {};
  const gboolean is_compiled = accepted (mc_expression_parse (&expression, input.bytes, &error)
                                             && mc_program_compile (&program, expression.root, expression.dims, &error),
                                         &error);

  g_assert_true (!is_compiled || (program.slots < MC_NO_SLOT && mc_program_cost (&program) > 0));
  mc_program_clear (&program);
  mc_expression_clear (&expression);

  g_autoptr (GArray) constants = mc_parse_constants (input.bytes, &error);
  return accepted (constants != NULL, &error) || is_compiled;
}

static gboolean
parse_rule (FuzzInput input)
{
  GError *error = NULL;
  g_autofree McRule *rule = mc_rule_parse (input.bytes, MODES, &error);

  g_assert_true (rule == NULL || mc_rule_least_photons (rule) <= G_MAXINT16);
  return accepted (rule != NULL, &error);
}

static gboolean
parse_program (FuzzInput input)
{
  GError *error = NULL;
  return accepted (gst_mc_program_parse (&(GstMcProgram){}, input.bytes, &error), &error);
}

static gboolean
parse_groups (FuzzInput input)
{
  GError *error = NULL;
  McBinning binning = { .modes = 100 };
  const gboolean is_read = accepted (gst_mc_parse_groups (input.bytes, &binning, &error), &error);

  for (int mode = 0; is_read && mode < binning.modes; mode++)
    g_assert_cmpint (binning.group_of_mode[mode], <, binning.groups);
  g_free ((gpointer) binning.group_of_mode);
  return is_read;
}

static gboolean
parse_numbers (FuzzInput input)
{
  g_auto (GStrv) items = gst_mc_split_list (input.bytes);
  gboolean is_read = gst_mc_parse_complex (input.bytes, &(McComplex){});

  for (char **item = items; *item != NULL; item++)
    is_read |= gst_mc_parse_count (*item, &(guint64){}) || gst_mc_parse_real (*item, &(double){});
  return is_read;
}

static gboolean
parse_curve (FuzzInput input)
{
  g_autoptr (GObject) without_settings = g_object_new (G_TYPE_OBJECT, NULL);
  GError *error = NULL;
  GstMcRecipe recipe = { .beta = input.bytes, .interpolation = (int) (input.size % 2) };
  const gboolean is_read = accepted (gst_mc_recipe_check (&recipe, without_settings, &error), &error);

  for (int step = 0; is_read && step <= 3; step++)
    g_assert_true (isfinite (mc_curve_at (recipe.options.beta, step / 3.)));
  gst_mc_recipe_clear (&recipe);
  return is_read;
}

/* The text is the qubits or the mask and, after a slash, their values or bits. */
static gboolean
parse_selection (FuzzInput input)
{
  g_auto (GStrv) halves = g_strsplit (input.bytes, "/", 2);
  const char *values = halves[0] != NULL ? halves[1] : NULL;
  const GstMcSelection ways[] = { { .qubits = halves[0], .values = values },
                                  { .mask = halves[0], .bits = values },
                                  { .values = input.bytes } };
  GError *error = NULL;
  gboolean is_read = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++) {
    McOutcome outcome = {};
    if (!accepted (gst_mc_selection_outcome (&ways[i], MC_MAX_QUBITS, &outcome, &error), &error))
      continue;
    g_assert_true (outcome.mask >> MC_MAX_QUBITS == 0 && (outcome.bits & ~outcome.mask) == 0);
    is_read = TRUE;
  }
  return is_read;
}

static gboolean
parse_input (FuzzInput input)
{
  GError *error = NULL;
  guint64 total = 0;
  g_autoptr (GArray) photons = gst_mc_photons_parse (input.bytes, 5, &total, &error);

  for (guint mode = 0; photons != NULL && mode < photons->len; mode++)
    g_assert_true (g_array_index (photons, guint, mode) <= total && total <= 5);
  return accepted (photons != NULL, &error);
}

static gboolean
parse_range (FuzzInput input)
{
  GError *error = NULL;
  McBinning binning = { .intervals = 100 };
  const gboolean is_read = accepted (gst_mc_parse_range (input.bytes, &binning, &error), &error);

  g_assert_true (!is_read || (binning.high > binning.low && isfinite (binning.high - binning.low)));
  return is_read;
}

static gboolean
parse_shard (FuzzInput input)
{
  GError *error = NULL;
  GstMcShard shard;
  const gboolean is_read = accepted (gst_mc_shard_parse (&shard, input.bytes, &error), &error);

  g_assert_true (!is_read || gst_mc_shard_start (shard.index, shard.count, G_MAXINT64) < G_MAXINT64);
  return is_read;
}

#define INPUT(literal) { (literal), sizeof (literal) - 1 }
/* `length` is the header's, as one escaped byte. */
#define NPY(length, type, order, shape, data)                                                                          \
  INPUT ("\x93NUMPY\1\0" length "\0{'descr':'" type "','fortran_order':" order ",'shape':(" shape ")}" data)
#define TIMES_4(literal) literal literal literal literal
#define MARKET "%%MatrixMarket matrix "

const FuzzTarget fuzz_targets[] = {
  { "matrix", parse_matrix,
    .seeds = { INPUT ("1 0\n0 1e0\n"), INPUT ("Title 1\r\n,0,1\r\na,\"1,5\",(1 - 2j)\r\nb,\u22121,2im # note\r\n"),
               INPUT ("\ufeff# re im re im\n[1, 0, 0, 0]\n[0, 0, 1, 0]\n"), INPUT ("problem;re;im\n0;1,5;2\n1;3;4\n"),
               INPUT ("index\tx\n0\t1\n") } },
  { "market", parse_market,
    .seeds = { INPUT (MARKET "coordinate real symmetric\n% note\n2 2 2\n1 1 1\n2 1 -1\n"),
               INPUT (MARKET "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"),
               INPUT (MARKET "array integer skew-symmetric\n3 3\n1\n2\n3\n"),
               INPUT (MARKET "coordinate pattern general\n2 2 1\n1 2\n"), INPUT ("2 2 1\n1 2 0.5\n") } },
  { "npy", parse_npy,
    .seeds = { NPY ("\63", "|u1", "False", "2,2", "\0\1\1\0"), NPY ("\62", ">f2", "True", "1,4", "\74\0\0\0\0\0\74\0"),
               NPY ("\62", "<c8", "False", "2,", TIMES_4 ("\0\0\200\77")),
               NPY ("\64", "<f8", "True", "2,1,1", TIMES_4 ("\0\0\360\77")),
               INPUT ("\x93NUMPY\2\0\64\0\0\0{'descr':'<f16','fortran_order':False,'shape':(1,1)}" TIMES_4 (
                   "\0\0\0\0")) } },
  { "state", parse_state,
    .seeds = { INPUT ("1\n0.5j\n"), INPUT ("re,im\n1,0\n0,1\n"), INPUT ("[1, 0, 0, 1]"),
               INPUT (TIMES_4 (TIMES_4 (TIMES_4 ("\0\0\0\0")))) } },
  { "triples", parse_model,
    .seeds = { INPUT ("A graph\n3 2\n1 2 1\n2 3 -1\n"), INPUT ("c note\np qubo 0 2 1 1\n0 0 1.5\n0 1 -2\n"),
               INPUT ("# vartype=SPIN\n7 -3 0.5\n7 7 1\n"), INPUT ("# vartype=BINARY\ni;j;value\n0;1;2,5\n") } },
  { "dimod", parse_model,
    .seeds = { INPUT ("{\"variable_type\":\"SPIN\",\"offset\":1,\"variable_labels\":[5,2],\"linear_biases\":[1,0.5],"
                      "\"quadratic_biases\":[2],\"quadratic_head\":[0],\"quadratic_tail\":[1]}"),
               INPUT ("{\"variable_type\":\"BINARY\",\"variable_labels\":[\"a\",[1,2]],\"linear_biases\":[0,1],"
                      "\"quadratic_biases\":[],\"quadratic_head\":[],\"quadratic_tail\":[]}") } },
  { "patterns", parse_patterns,
    .seeds = { INPUT ("1,1,0,0"), INPUT ("state count\n|1,0,1,0>: 25\n"), INPUT ("shots,a,b\n3,0,3\n4,2,1\n"),
               INPUT ("n_0,n_1,n_2,n_3,count,weight\n2,0,0,0,7,0.5\n"), INPUT ("# m0 m1\n0 1\n") } },
  { "spins", parse_spins,
    .seeds = { INPUT ("1 -1\n-1 1\n"), INPUT ("0\n1\n"), INPUT ("spins_1,spins_2,energy\n1,-1,0.5\n") } },
  { "circuit", parse_circuit,
    .seeds = { INPUT ("3\n0 h 0\n0 x_1_2 1\n1 cz 0 1\n2 rz 2 0.5\n3 m 0 1\n3 m 2\n"),
               INPUT ("Title\n48\n0 c 0 47 fs 1 2 0.1 0.2\n1 is 0 1\n2 rxy 3 1 2\n200 sw 0 1\n") } },
  { "bitstrings", parse_bitstrings, .seeds = { INPUT ("Samples\n010\n111\n"), INPUT ("[0, 1, 1]\n") } },
  { "expression", parse_expression,
    .seeds = { INPUT ("-x^3 + 2*x1/(x2 - x) + x**-2"), INPUT ("x<.5 && x1>=0 || x==1 ? arcsin(x) : max(x, e, ln(2e3))"),
               INPUT ("[0, pi/2, pow(2, 3)]") },
    .faults = { INPUT ("1 2") } },
  { "rule", parse_rule,
    .seeds = { INPUT ("[0,1]==1 & ([2]>0 | !([3]!=2))"), INPUT ("not [0]<=1 xor [1]>=2 ^ [2]<1") } },
  { "program", parse_program,
    .seeds = { INPUT (GST_MC_WHOLE_PROGRAM), INPUT ("# note\nS = sample(U, p)\nREDUCE → h") } },
  { "groups", parse_groups, .seeds = { INPUT ("0-3;4-7|9"), INPUT ("[0,1],(2 3e0)") } },
  { "numbers", parse_numbers,
    .seeds = { INPUT ("[1e6, 18446744073709551615]"), INPUT ("|0x1p4:-inf 2>"), INPUT ("(1.5-2j)") } },
  { "curve", parse_curve, .seeds = { INPUT ("0.1,1"), INPUT ("[0, 1e300:1]") }, .faults = { INPUT ("1e-300,1e30") } },
  { "selection", parse_selection, .seeds = { INPUT ("47,0-2/1,0,0,1"), INPUT ("0x9/0b1000"), INPUT ("6/2") } },
  { "input", parse_input, .seeds = { INPUT ("1,1,0,1"), INPUT ("|2 0 3e0>") } },
  { "range", parse_range, .seeds = { INPUT ("-1,1"), INPUT ("[1e-300:0x1p9]") } },
  { "shard", parse_shard, .seeds = { INPUT ("0/1"), INPUT ("999999/1000000") } },
  {},
};

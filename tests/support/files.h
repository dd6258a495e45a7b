/* Reads result files and writes matrices, with plain HDF5 calls. */
#pragma once

#include <complex.h>
#include <glib.h>

typedef struct {
  int rank;
  gsize shape[4];
  gsize length; /* a complex number counts once */
  union {
    double *values;
    double complex *entries;
  };
} Dataset;

Dataset read_dataset (const char *file, const char *path);
void dataset_clear (Dataset *dataset);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Dataset, dataset_clear)

gboolean has_dataset (const char *file, const char *path);

/* Root attributes. */
double read_number (const char *file, const char *name);
char *read_text (const char *file, const char *name);

void write_matrix (const char *file, const double complex *matrix, int size);

/* Asserts that a dataset is the same in both files, to a share of its largest value. */
void assert_same_dataset (const char *one, const char *other, const char *path, double tolerance);
void assert_same_histogram (const char *one, const char *other);

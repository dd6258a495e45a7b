/* Runs launch lines in the test's own process, in a folder of its own. */
#pragma once

#include "tests/support/devices.h"

#include <gst/gst.h>

/* Starts GStreamer and GLib's tests, and moves to a new empty folder. */
void start_tests (int *argc, char ***argv);

/* Runs the tests and removes the folder. */
int run_tests (void);

/* Adds PATH/cpu and PATH/cuda, in which device=auto means that device. */
void add_pipeline_test (const char *path, GTestFunc test);

/* Skips the test, and is FALSE, without a GPU. */
gboolean require_gpu (McDevice *gpu);

/* A file among the public test data. Skips the test, and is NULL, without it. */
char *data_file (const char *name);

GstElement *parse_line (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Waits for the end, then stops the pipeline. Gives the first error's message, or NULL. */
char *finish_pipeline (GstElement *pipeline);

/* Asserts that the line succeeds. */
void run_line (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Asserts that the line fails with a message that contains `cause`. */
void assert_refused (const char *line, const char *cause);

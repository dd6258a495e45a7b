#!/usr/bin/env bash
# validate.sh [UNITARY SAMPLES INPUT]: weighs measured patterns, as bosons against distinguishable photons. Without
# arguments it first simulates a chip and a measurement. In validation.h5, a log_ratio_sum well above 0 favours bosons,
# and forbidden counts the shots that bosons cannot give. The samples must include bunched shots; see docs/sampling.md.
set -euo pipefail

unitary=${1:-chip.csv} samples=${2:-measured.csv} input=${3:-1,1,1,1,0,0,0,0,0,0,0,0}
if [[ $# == 0 ]]; then
  gst-launch-1.0 -q unitarysrc modes=12 ! tee name=chip ! h5sink location="$unitary" \
    chip. ! bosonsampler input="$input" indistinguishability=0.9 samples=1000 ! h5sink location="$samples"
fi

gst-launch-1.0 -q unitarysrc location="$unitary" ! patternsrc input="$input" location="$samples" \
  ! bosonprob ! h5sink location=validation.h5

#!/usr/bin/env bash
# Four photons from a real source cross a lossy chip of eight modes, and threshold detectors keep the shots with one
# click in each pair of modes. Writes the patterns to lossy-chip.h5, where samples/attempts is the rate of success.
set -euo pipefail

gst-launch-1.0 -q unitarysrc kind=mesh modes=8 depth=8 seed=1 \
  ! bosonsampler input=1,0,1,0,1,0,1,0 transmission=0.6 indistinguishability=0.92 g2=0.02 detector=threshold \
  postselect="[0,1]==1 & [2,3]==1 & [4,5]==1 & [6,7]==1" samples=2e4 \
  ! histreduce bins=pattern ! histsink location=lossy-chip.h5

#!/usr/bin/env bash
# The volume of a ball in five dimensions, 8π²/15, from pseudo-random and from Sobol points. Writes ball-philox.csv and
# ball-sobol.csv.
set -euo pipefail

for generator in philox sobol; do
  gst-launch-1.0 -q integratefused expression="x0^2+x1^2+x2^2+x3^2+x4^2<1" lower=-1 generator=$generator samples=4194304 \
    ! histsink location=ball-$generator.csv
done

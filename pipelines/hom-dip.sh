#!/usr/bin/env bash
# A Hong–Ou–Mandel dip: two photons meet on a 50:50 splitter, one of them delayed. For Gaussian wave packets the
# visibility falls as exp(−delay²), and the chance of a coincidence is (1 − visibility)/2. Writes hom-dip.csv.
set -euo pipefail
export LC_ALL=C

echo delay,coincidences,error >hom-dip.csv
for delay in -3 -2 -1 -0.5 0 0.5 1 2 3; do
  visibility=$(awk -v delay="$delay" 'BEGIN { print 0.96 * exp(-delay * delay) }')
  gst-launch-1.0 -q unitarysrc kind=fourier modes=2 \
    ! bosonsampler input=1,1 indistinguishability="$visibility" samples=1e5 \
    ! histreduce bins=pair ! histsink location=hom-pairs.csv
  awk -F, -v delay="$delay" '$1 == 0 && $2 == 1 { print delay "," $3 "," $4 }' hom-pairs.csv >>hom-dip.csv
done

#!/usr/bin/env bash
# Finds the lowest energy of a Chimera spin glass by parallel tempering, and then measures how often plain annealing
# reaches it. Writes the energies to hard-glass.h5, with success_probability and time_to_solution as attributes.
set -euo pipefail

glass=(isingsrc chimera=4x4 couplings=normal seed=1)
gst-launch-1.0 -q "${glass[@]}" ! annealer method=pt reads=32 ! histreduce ! histsink location=hard-glass.txt
# After the header, the bins come lowest first.
{
  read -r _
  read -r lowest _
} <hard-glass.txt

gst-launch-1.0 -q "${glass[@]}" ! annealer reads=1000 sweeps=500 target="$lowest" \
  ! histreduce column=energy ! histsink location=hard-glass.h5

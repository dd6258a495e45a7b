#!/usr/bin/env bash
# Counts the sets of 8 points of F₂⁶ by class in two independent ways: by walking all 553 million, and from one set of
# each affine orbit. Writes census-enumerate.txt and census-orbits.txt, and fails if they differ.
set -euo pipefail

for method in enumerate orbits; do
  gst-launch-1.0 -q census k=8 method=$method ! histsink location=census-$method.txt
done
cmp census-enumerate.txt census-orbits.txt

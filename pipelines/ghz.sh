#!/usr/bin/env bash
# A GHZ state of 16 qubits. Writes the counts of a million shots to ghz-counts.csv, and its overlap with |0…0⟩ to
# ghz-overlap.csv.
set -euo pipefail

{
  echo 16
  echo 0 h 0
  for qubit in {1..15}; do
    echo "$qubit cnot $((qubit - 1)) $qubit"
  done
} >ghz.circuit

gst-launch-1.0 -q statesrc qubits=16 ! statecircuit location=ghz.circuit ! tee name=state \
  ! statesampler ! histreduce ! histsink location=ghz-counts.csv \
  state. ! statedot name=overlap ! h5sink location=ghz-overlap.csv statesrc qubits=16 ! overlap.

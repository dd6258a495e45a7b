#!/usr/bin/env bash
# ./dev tests/pipelines/sanitize-gpu.sh [TOOL...]: sends a little work through every kind of kernel under
# compute-sanitizer.
set -euo pipefail

cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export GST_MC_DEVICE=cuda

chains=()
add() {
  chains+=("$1 location=${#chains[@]}.h5")
}

for p in 3 7 8 11 12 14 18; do
  add "unitarysrc modes=40 ! bmctefused p=$p samples=$((p < 13 ? 131 : 2)) ! histsink"
  add "unitarysrc kind=mesh modes=20 ! modesampler p=$p samples=2 ! bosonprob ! gather ! ryser ! bmcteweight ! h5sink"
done
for bins in bins=pair bins=pattern groups=0-3 bins=mean; do
  add "unitarysrc ! bmctefused samples=3001 $bins ! histsink"
done
add "unitarysrc modes=200 ! bmctefused samples=3001 ! histsink"
add "unitarysrc modes=20 ! bosonsampler p=14 samples=9 transmission=0.95 g2=0.1 postselect=[0]==1 ! histreduce ! histsink"
add "unitarysrc modes=2 ! bosonsampler input=25,20 samples=2 ! bosonprob ! h5sink"
add "unitarysrc ! bosonsampler samples=99 ! bosonprob indistinguishability=0.5 ! h5sink"
add "unitarysrc kind=mesh modes=9 depth=2 ! patternsrc output=1,1,1,1,1,1,1,1,1 ! bosonprob ! h5sink"
add "unitarysrc modes=7 ! fockenum p=5 ! histsink"

awk 'BEGIN { for (i = 0; i < 70; i++) for (j = i; j < 70; j++) print i, j, (i * j + j) % 3 - 1 }' >dense.txt
for settings in precision=packed "precision=single trotter=3" "precision=double method=pt"; do
  add "isingsrc location=dense.txt problem=ising ! annealer reads=2 sweeps=17 $settings ! h5sink"
done
for settings in reads=33 beta=1 method=pt trotter=3 "precision=single reads=2500" "precision=double initial=up"; do
  add "isingsrc chimera=3x3 couplings=bimodal fields=true ! annealer reads=9 sweeps=17 $settings ! histreduce ! histsink"
done
for couplings in bimodal normal; do
  add "isingsrc chimera=90x90 couplings=$couplings ! annealer reads=1 sweeps=2 ! h5sink"
done

for generator in philox lfg hybrid halton "sobol scramble=true"; do
  add "rngsrc generator=$generator dims=3 start=5 samples=9001 type=f32 batch=5000 ! uniformtest ! histsink"
  add "rngsrc generator=$generator dims=2 start=4096 samples=9001 ! mcintegrate expression=x0^x1 ! histsink"
  add "integratefused generator=$generator expression=x0*x1+sin(x2) start=3 samples=2001 ! histsink"
done
add "integratefused expression=x99 samples=999 ! histsink"
add "rngsrc distribution=normal samples=99 ! h5sink"

awk 'BEGIN {
  print 15
  for (i = 0; i < 45; i++) {
    a = i % 15; b = (a + 1 + i * 7 % 14) % 15
    print i, "rx", a, i; print i, (i % 3 ? "cz" : "cnot"), a, b; print i, "fs", b, a, 1, 2
  }
  print 45, "m", 3, 14; print 46, "h", 3
}' >circuit
echo 101010101010101 >bitstrings
for type in c64 c128; do
  state="statesrc qubits=15 type=$type ! statecircuit location=circuit"
  add "$state ! statescale factor=2 ! statemeasure qubits=0 ! statesampler samples=999 ! histreduce ! histsink"
  add "$state ! stateset qubits=1,9 values=01 amplitude=1 ! statecollapse ! stateprob location=bitstrings ! h5sink"
  add "statesrc qubits=2 type=$type ! tee name=t ! stateadd name=s t. ! s. t. ! statedot name=d s. ! d. d. ! h5sink"
done
awk 'BEGIN { for (i = 1; i < 300; i++) print 0, i, sin(i) }' >star
for settings in reads=40 "reads=9000 precision=double" "reads=40 trotter=3" "reads=32 method=pt"; do
  add "isingsrc location=star problem=ising ! annealer sweeps=17 $settings ! h5sink"
done
awk 'BEGIN { for (i = 0; i < 81; i++) printf "%d%s", i % 4 < 2, i % 9 == 8 ? "\n" : " " }' >sparse.txt
add "matrixsrc location=sparse.txt ! ryser ! h5sink"
add "census k=58 end=99999 ! histsink"
awk 'BEGIN { for (i = 0; i < 24 * 24; i++) printf "%f%s", sin(i * i), i % 24 == 23 ? "\n" : " " }' >matrix.txt
chains+=("matrixsrc location=matrix.txt shard=1/3 ! ryser ! h5sink location=part-%d.h5")
add "subsetsrc k=8 start=777 end=9999 ! gf2classify ! histreduce ! histsink"
add "census k=8 start=777 end=99999 ! histsink"

tools=("$@")
[[ $# -gt 0 ]] || tools=(memcheck initcheck racecheck synccheck)
for tool in "${tools[@]}"; do
  # A process for each chain: racecheck loses track when many threads launch on one stream.
  printf '%s\n' "${chains[@]}" | xargs -L 1 -P 8 compute-sanitizer --tool "$tool" --error-exitcode 1 gst-launch-1.0 -q
done

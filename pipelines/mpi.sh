#!/usr/bin/env bash
# mpi.sh [MPIRUN OPTIONS]: shares one job among MPI's ranks, and merges their parts into out.h5. Run it in a folder that
# the hosts share. With Open MPI and two hosts of four GPUs:
#
#   mpi.sh -n 8 --host one:4,two:4 -x GST_PLUGIN_PATH
#
# After a kill, run it again with as many ranks, and the unfinished ones continue from their checkpoints.
set -euo pipefail

mpirun "$@" gst-launch-1.0 -q unitarysrc ! bmctefused p=6 samples=3e6 shard=auto ! histsink location=part-%d.h5
gst-launch-1.0 -q histmerge location='part-*.h5' ! histsink location=out.h5

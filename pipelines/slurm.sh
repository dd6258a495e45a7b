#!/usr/bin/env bash
# slurm.sh [SBATCH OPTIONS]: submits one job as an array of shards, and a job that then merges their parts into out.h5.
# Prints the two job numbers. Run it, rather than submit it, in a folder that the nodes share:
#
#   slurm.sh --array=0-63 --gpus=1 --partition=gpu --time=12:00:00
#
# The options go to the array. The merge needs no GPU and takes its own from MERGE_OPTIONS; both heed Slurm's variables,
# such as SBATCH_ACCOUNT. An unfinished shard continues from its checkpoint when it is requeued, or when you run this
# again with the same --array: a shard takes its share from the size of the array.
set -euo pipefail

read -ra merge_options <<<"${MERGE_OPTIONS:-}"

shards=$(
  sbatch --parsable --job-name=shard --array=0-3 --requeue --open-mode=append --output=shard-%A-%a.log "$@" <<'JOB'
#!/bin/sh
# Since Slurm 22.05, srun does not inherit --cpus-per-task.
exec srun ${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK} \
  gst-launch-1.0 -q unitarysrc ! bmctefused p=6 samples=3e6 shard=auto ! histsink location=part-%d.h5
JOB
)

# If a shard fails, the merge is cancelled rather than left to wait for ever.
merge=$(
  sbatch --parsable --job-name=merge --dependency="afterok:${shards%;*}" --kill-on-invalid-dep=yes \
    --output=merge-%j.log "${merge_options[@]}" <<'JOB'
#!/bin/sh
exec gst-launch-1.0 -q histmerge location='part-*.h5' ! histsink location=out.h5
JOB
)

echo "${shards%;*} ${merge%;*}"

"""Open MPI and Slurm give the result of a single run. ./run starts the cluster that this needs."""

import os
import time
from pathlib import Path
from unittest import mock

import numpy as np
from harness import attribute, command, main, read, run

EXAMPLES = Path(__file__).resolve().parents[2] / "pipelines"
JOB = "unitarysrc ! bmctefused p=6 samples=3e6"
PATIENCE_SECONDS = 60


def output_of(*arguments):
    result = command(arguments, timeout=PATIENCE_SECONDS)
    assert result.returncode == 0, (arguments, result.stderr)
    return result.stdout


def wait_for_jobs():
    deadline = time.monotonic() + PATIENCE_SECONDS
    while queue := output_of("squeue", "--noheader"):
        assert time.monotonic() < deadline, queue
        time.sleep(0.2)


def states_of(job):
    return set(output_of("squeue", "--noheader", "--states=all", "--format=%T", f"--jobs={job}").split())


def run_array(*options):
    """Gives the final states of the array and of the merge."""
    jobs = output_of(EXAMPLES / "slurm.sh", *options).split()
    wait_for_jobs()
    return [states_of(job) for job in jobs]


def assert_single_run_result(shards):
    parts = [f"part-{shard}.h5" for shard in range(shards)]
    assert sorted(map(str, Path().glob("part-*"))) == parts
    for shard, part in enumerate(parts):
        assert (attribute("shard", part), attribute("shards", part)) == (shard, shards)
        assert 0 < attribute("samples", part) < attribute("samples")

    run(f"{JOB} ! histsink location=single.h5")
    assert attribute("complete") == 1 and attribute("samples") == attribute("samples", "single.h5")
    for path in "histogram/bin", "sums/rows":
        np.testing.assert_array_equal(read(path), read(path, "single.h5"))
    for path in "histogram/value", "histogram/error", "sums/moments", "sums/weights":
        np.testing.assert_allclose(read(path), read(path, "single.h5"), rtol=1e-10)


def assert_array_works(shards, *options):
    states = run_array(*options)
    assert states == [{"COMPLETED"}, {"COMPLETED"}], (states, {log: log.read_text() for log in Path().glob("*.log")})
    assert_single_run_result(shards)


def test_mpirun():
    output_of(EXAMPLES / "mpi.sh", "-n", "3", "--oversubscribe")
    assert_single_run_result(3)


def test_srun():
    output_of("srun", "-n", "3", "gst-launch-1.0", "-q", *f"{JOB} shard=auto ! histsink location=part-%d.h5".split())
    run("histmerge location=part-*.h5 ! histsink location=out.h5")
    assert_single_run_result(3)


def test_array():
    assert_array_works(4)


def test_array_from_one_with_several_tasks():
    assert_array_works(6, "--array=1-3%2", "--ntasks=2")


def test_failed_shards_cancel_the_merge():
    with mock.patch.dict(os.environ, GST_MC_DEVICE="abacus"):
        assert run_array("--array=0-1") == [{"FAILED"}, {"CANCELLED"}]
    assert not Path("out.h5").exists()
    logs = list(Path().glob("shard-*.log"))
    assert len(logs) == 2 and all("abacus" in log.read_text() for log in logs)


def test_daemons_listen_only_on_loopback():
    addresses = [line.split()[3] for line in output_of("ss", "--no-header", "-tln").splitlines()]
    assert sorted(addresses) == ["127.0.0.1:6817", "127.0.0.1:6818"], addresses


main(globals())

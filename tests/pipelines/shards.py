"""Shards add up to the single run, and sets of files that would not are refused."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from math import factorial

import h5py
import numpy as np
from harness import attribute, command, main, on_both_devices, on_gpu, read, refused, run
from jobs import JOBS, assert_same, line_of, write_inputs

SMALL = "unitarysrc modes=5 ! bmctefused p=2 samples=100"
MERGE = "histmerge location=part-*.h5 ! histsink location=out.h5"
JOIN = "h5src location=part-*.h5 ! h5sink location=out.h5"


def run_shards(line, count, name="part-%d.h5"):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, (f"{line.format(shard=f'shard={i}/{count}')} location={name}" for i in range(count))))


def check_job(name, counts):
    run(f"{line_of(name, 0.002)} location=whole.h5")
    for count in counts:
        os.mkdir(f"{name}{count}")
        run_shards(line_of(name, 0.002, "{shard}"), count, f"{name}{count}/part-%d.h5")
        run((JOIN if "h5sink" in JOBS[name][0] else MERGE).replace("part-", f"{name}{count}/part-"))
        # Staged shards of an integral each measure from their own first point.
        assert_same("whole.h5", "out.h5", but=["sums/integral"] * (name == "staged"))


@on_both_devices
def test_every_family_in_three_shards():
    write_inputs()
    for name in JOBS:
        check_job(name, [3])


@on_both_devices
def test_one_shard_and_sixteen():
    write_inputs()
    for name in ("bmcte", "exact", "reads", "integral", "census"):
        check_job(name, [1, 16])


def rank_one(size):
    """Its permanent is n! times the product of the two vectors' entries."""
    left, right = np.exp(1j * np.random.default_rng(size).uniform(0, 7, (2, size)))
    np.save("m.npy", np.outer(left, right))
    return factorial(size) * np.prod(left * right)


@on_both_devices
def test_one_permanent():
    for size, count in ((4, 3), (25, 3), (26, 16), (23, 5)):
        expected = rank_one(size)
        run_shards("matrixsrc location=m.npy {shard} ! ryser ! h5sink", count, f"{size}-%d.h5")
        run(f"h5src location={size}-%d.h5 ! h5sink location=out.h5")
        assert np.allclose(read("table/permanent"), [expected], rtol=1e-11, atol=0)
    parts = [read("table/permanent_part", f"26-{i}.h5")[0] for i in range(16)]
    assert len(set(parts)) == 16
    refused("matrixsrc location=m.npy shard=0/2 ! ryser ! histreduce ! fakesink", "only a part of each permanent")


@on_both_devices
def test_permanents_of_a_stack_and_with_repeated_rows():
    stack = np.random.default_rng(1).normal(size=(3, 24, 24))
    stack[1, 2:] = stack[1, 2]
    np.save("m.npy", stack)
    run("matrixsrc location=m.npy ! ryser ! h5sink location=whole.h5")
    for count in (2, 4):
        run_shards("matrixsrc location=m.npy {shard} ! ryser ! h5sink", count)
        run(JOIN)
        assert np.allclose(read("table/permanent"), read("table/permanent", "whole.h5"), rtol=1e-9, atol=0)


@on_gpu
def test_shards_on_different_devices():
    for matrix in (
        np.random.default_rng(2).normal(size=(27, 27, 2)) @ [1, 1j],
        np.random.default_rng(3).random((27, 27)) ** 9,
    ):
        np.save("m.npy", matrix)
        run("matrixsrc location=m.npy ! ryser ! h5sink location=whole.h5")
        for shard, device in enumerate(("cpu", "cuda", "cpu")):
            run(f"matrixsrc location=m.npy shard={shard}/3 device={device} ! ryser ! h5sink location=part-%d.h5")
        run(JOIN)
        assert np.allclose(read("table/permanent"), read("table/permanent", "whole.h5"), rtol=1e-9, atol=0)


def test_counts_past_doubles_stay_exact():
    run("census k=31 ! histsink location=whole.txt")
    run_shards("census k=31 {shard} ! histsink", 3)
    run(MERGE.replace("out.h5", "out.txt"))
    with open("whole.txt") as whole, open("out.txt") as merged:
        assert whole.read() == merged.read()


def test_a_table_is_split_again():
    run("unitarysrc count=2 ! modesampler samples=999 ! h5sink location=rows.h5")
    line = "h5src location=rows.h5 {shard} ! gather ! ryser ! bmcteweight ! histreduce ! histsink"
    run(f"{line.format(shard='')} location=whole.h5")
    run_shards(line, 4)
    run(MERGE)
    assert_same("whole.h5", "out.h5")


def under(variables, line):
    return command(["env", *variables.split(), "gst-launch-1.0", "-q", *line.split()])


@on_both_devices
def test_auto_reads_the_launchers():
    array = "SLURM_ARRAY_TASK_ID={} SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={} SLURM_ARRAY_TASK_COUNT={}".format
    line = f"{SMALL} shard=auto ! histsink location=part-%03d.h5"
    for variables, shard, shards in (
        (
            "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=5 OMPI_COMM_WORLD_LOCAL_RANK=2 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
            2,
            5,
        ),
        ("PMI_RANK=1 PMI_SIZE=2", 1, 2),
        ("SLURM_PROCID=6 SLURM_STEP_NUM_TASKS=8 SLURM_LOCALID=6", 6, 8),
        (array(4, 1, 4, 4) + " SLURM_PROCID=0 SLURM_NTASKS=9", 3, 4),
        (array(2, 0, 2, 3) + " SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4", 9, 12),
    ):
        assert under(variables, line).returncode == 0
        assert [attribute(name, f"part-{shard:03}.h5") for name in ("shard", "shards")] == [shard, shards]
    assert under("SLURM_PROCID=0 SLURM_NTASKS=4", line).returncode == 0 and attribute("samples", "part-000.h5") == 100
    for variables in (array(3, 3, 3, 1), array(1, 1, 1, 1), array(0, 0, 7, 2)):
        assert "may be part of a larger one" in under(variables, line).stderr


def test_shards_that_would_share_a_file():
    for location in ("out.h5", "part-1.h5", "run15.h5", "out.H5"):
        refused(f"{SMALL} shard=5/8 ! histsink location={location}", "put %d in its name")
    assert os.listdir() == []
    os.mkdir("5")
    for location in ("part-005.h5", "5/out.h5", "%s%n%d.h5"):
        run(f"{SMALL} shard=5/8 ! histsink location={location}")
    assert os.path.exists("%s%n5.h5")


def test_what_cannot_be_split():
    for line, cause in {
        f"{SMALL} shard=3/3": "shard=3/3: must be auto, or I/N",
        f"{SMALL} shard=1": "must be auto, or I/N",
        f"{SMALL} shard=0/0": "must be auto, or I/N",
        f"{SMALL} shard=100/101": "more shards than samples",
        f"{SMALL} shard=0/2 samples=inf": "an endless run",
        "unitarysrc modes=5 ! fockenum p=2 shard=0/2": "cannot be split",
        "rngsrc shard=0/2 ! uniformtest": "cannot be split",
        "integratefused expression=x tolerance=1e-3 shard=0/2": "cannot stop together",
        "isingsrc chimera=1x1 ! annealer time-limit=1 shard=0/2 ! histreduce": "cannot stop together",
        "census k=4 method=orbits shard=0/2": "cannot take a range or a shard",
        "statesrc qubits=2 shard=0/2 ! statesampler ! histreduce": "set shard on statesampler",
    }.items():
        refused(f"{line} ! histsink location=part-%d.h5", cause)
    refused(f"{SMALL} shard=0/2 ! histsink location=part-%d.csv", "text lacks the sums")
    assert os.listdir() == []


def test_wrong_sets_of_files():
    for line, merge in (
        (SMALL + " {shard} ! histsink", MERGE),
        ("unitarysrc ! modesampler samples=99 {shard} ! h5sink", JOIN),
    ):
        refused(merge, "no file matches part-*.h5")
        run_shards(line, 4)
        os.rename("part-2.h5", "two")
        refused(merge, "is missing 1 of its 4 shards: shard 2")
        shutil.copy("part-1.h5", "part-2.h5")
        refused(merge, "part-1.h5 and part-2.h5 overlap: both are shard 1")
        for settings, cause in {
            "shard=2/4 seed=1": "part-0.h5 and part-2.h5 are not shards of one job: ",
            "shard=2/4 seed=2": ".seed is 0 in one and 2 in the other",
            "shard=2/5": "shards is 4 in one and 5 in the other",
            "": "part-2.h5 is a whole run, not a shard",
        }.items():
            run(line.format(shard=settings) + " location=part-2.h5")
            refused(merge, cause)
        for name, value, cause in (
            ("complete", 0, "part-2.h5 is unfinished"),
            ("format_version", 2, "format version 2"),
        ):
            shutil.copy("two", "part-2.h5")
            with h5py.File("part-2.h5", "a") as file:
                file.attrs[name] = value
            refused(merge, cause)
        refused(merge.replace("part-*", "part-0"), "is missing 3 of its 4 shards: shard 1, 2, 3")
        assert not os.path.exists("out.h5")
        for name in os.listdir():
            os.remove(name)


def test_another_input_file():
    for shard in range(2):
        np.save("u.npy", np.eye(2)[:: 1 - 2 * shard])
        run(f"unitarysrc location=u.npy ! bmctefused p=1 samples=9 shard={shard}/2 ! histsink location=part-%d.h5")
    refused(MERGE, "an input file differs")


main(globals())

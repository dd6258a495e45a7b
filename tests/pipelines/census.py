"""The census against brute-force tables, and its methods against each other and against coding theory."""

import os
import re
from collections import Counter
from itertools import combinations
from math import comb
from pathlib import Path

import h5py
import numpy as np
from harness import attribute, data_file, main, on_both_devices, read, refused, run

STAGED = "subsetsrc {} ! gf2classify ! histreduce"
FUSED = "census {} method=enumerate"
ORBITS = "census {} method=orbits"


def table(chain, settings):
    run(f"{chain.format(settings)} ! histsink location=out.h5")
    counts = read("histogram/count").tolist()
    assert attribute("samples") == attribute("expected_total") == sum(counts) and not read("histogram/error").any()
    return Counter(dict(zip(map(tuple, read("histogram/bin").tolist()), counts, strict=True)))


@on_both_devices
def test_published_tables():
    parts = re.split(r"# k=(\d+) start=(\d+) end=(\d+)\n", Path(data_file("census/tables.txt")).read_text())[1:]
    assert len(parts) >= 36
    for k, start, end, text in zip(*[iter(parts)] * 4, strict=True):
        sets, whole = int(end) - int(start), comb(63, int(k) - 1)
        most = 1e7 if os.environ.get("MC_TEST_PRELOAD") else 1e8 if os.environ["GST_MC_DEVICE"] == "cpu" else 1e9
        applies = {"census {}": True, ORBITS: sets == whole, STAGED: sets < most, FUSED: sets < 300 * most}
        for chain in filter(applies.get, applies):
            run(f"{chain.format(f'k={k} start={start} end={end}')} ! histsink location=out.txt")
            assert Path("out.txt").read_text() == f"{text}total={sets} (expect {sets}) OK\n", (chain, k)


@on_both_devices
def test_the_methods_agree_in_every_space():
    sizes = [(dims, k) for dims in (1, 2, 3, 4) for k in range(1, 2**dims + 1) if k % 2 == 0 or k < 4]
    for dims, k in [*sizes, (5, 6), (5, 28), (6, 1), (6, 60), (6, 63), (6, 64)]:
        staged, *others = (table(chain, f"k={k} dims={dims}") for chain in (STAGED, FUSED, ORBITS))
        assert staged == others[0] == others[1] and staged.total() == comb(2**dims - 1, k - 1), (dims, k)
    for settings in ("k=12 dims=5", "k=58"):
        assert table(FUSED, settings) == table(ORBITS, settings)


@on_both_devices
def test_adjoining_ranges_add_up():
    ends = [0, 1, 4097, 3_000_001, comb(63, 5)]
    parts = (table("census {}", f"k=6 start={a} end={b} batch=100003") for a, b in zip(ends, ends[1:], strict=False))
    assert sum(parts, Counter()) == table(ORBITS, "k=6")
    far = f"k=32 start={comb(63, 31) - 10**17 - 500_000} end={comb(63, 31) - 10**17}"
    assert table(STAGED, far) == table(FUSED, far + " threads=3")


def hamming_words(weight):
    """In the Hamming code of length 63, whose dual has 63 words of weight 32."""
    signed = sum((-1) ** i * comb(32, i) * comb(31, weight - i) for i in range(weight + 1))
    return (comb(63, weight) + 63 * signed) // 64


def test_orbits_and_the_hamming_code():
    for k, orbits in ((10, 29), (16, 1330), (20, 22751), (48, 1330))[: 2 if os.environ.get("MC_TEST_PRELOAD") else 4]:
        counts = table("census {}", f"k={k}")
        assert attribute("orbits") == orbits and attribute("method") == "orbits" and counts.total() == comb(63, k - 1)
        assert sum(count for key, count in counts.items() if key[0] >= 2) == hamming_words(k - 1)
        assert counts[1, 0, 32, 1] == (63 * comb(31, k // 2 - 1) if k % 4 == 2 else 0)


def test_counts_past_doubles_are_exact():
    assert table("census {}", "k=31") == {(0, 0, 64, 1): comb(63, 30)} and float(comb(63, 30)) != comb(63, 30)


def test_large_numbers_are_read_exactly():
    assert table("census {}", "k=32 start=9.16312070471295e17 end=916312070471295001").total() == 1


@on_both_devices
def test_sets_are_listed_in_colex_order():
    run("subsetsrc k=4 start=100 batch=1001 ! gf2classify ! h5sink location=sets.h5")
    points = sorted(combinations(range(1, 64), 3), key=lambda set: set[::-1])[100:]
    assert read("table/subset", "sets.h5").tolist() == [sum(1 << (p - 1) for p in set) for set in points]
    assert read("table/order", "sets.h5").tolist() == [2 if a ^ b == c else 1 for a, b, c in points]
    assert table("h5src {} ! histreduce", "location=sets.h5") == table(FUSED, "k=4 start=100")


@on_both_devices
def test_other_columns_can_be_counted():
    run("subsetsrc k=4 ! gf2classify ! histreduce column=rank,order ! histsink location=out.h5")
    assert read("histogram/bin").tolist() == [[16, 2], [32, 1]] and read("histogram/count").tolist() == [651, 39060]
    run(
        "isingsrc chimera=1x1 ! annealer reads=9 ! histreduce column=energy,energy bins=mean ! histsink location=out.h5"
    )
    assert read("histogram/value")[0] == read("histogram/value")[1] < 0
    refused("subsetsrc k=2 ! gf2classify ! histreduce column=rank,subset ! fakesink", "must be of one type")


def test_csv_is_only_the_table():
    run("census k=4 ! histsink location=out.csv")
    assert Path("out.csv").read_text() == "order,forder,rank,cons,count\n1,0,32,0,39060\n2,2,16,1,651\n"


def test_a_census_that_does_not_add_up_fails():
    run("subsetsrc k=4 ! gf2classify ! h5sink location=sets.h5")
    with h5py.File("sets.h5", "a") as file:
        file["table/count"] = np.full(39711, 2)
    refused("h5src location=sets.h5 ! histreduce ! histsink location=out.txt", "total=79422 (expect 39711) MISMATCH")
    assert not os.path.exists("out.txt")


def test_bad_settings():
    for settings, cause in {
        "": "k is not set",
        "k=0": "k=0: must be a whole number from 1 to 64",
        "k=65": "k=65: must be",
        "k=9 dims=3": "has only 8 points",
        "k=4 dims=7": "dims=7: must be",
        "k=4 start=5 end=5": "the range is empty",
        "k=4 end=0": "the range is empty",
        "k=4 start=6 end=5": "the range is reversed",
        "k=4 start=39711": "start=39711: is out of range",
        "k=4 end=39712": "end=39712: is out of range; the sets of k=4 go from start=0 to end=39711",
        "k=4 start=-1": "start=-1: must be",
    }.items():
        for element in ("census", "subsetsrc"):
            refused(f"{element} {settings} ! fakesink", cause)
    refused("census k=4 start=1 method=orbits ! fakesink", "cannot take a range")
    refused("rngsrc ! gf2classify ! fakesink", "put subsetsrc before it")


main(globals())

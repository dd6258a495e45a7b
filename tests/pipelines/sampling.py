"""bosonsampler and fockenum against brute force, closed forms and each other."""

import functools
import math
import os

import numpy as np
from harness import attribute, main, on_both_devices, on_gpu, read, refused, run
from optics import brute_force, haar, histogram, misfit, noisy, transformed

FAR = 4
SPLITTER = "unitarysrc kind=fourier modes=2"


def occupation(entering, modes):
    return ",".join(map(str, np.bincount(entering, minlength=modes)))


def sampled(source, settings, samples="2e5"):
    run(f"{source} ! bosonsampler {settings} samples={samples} ! histreduce bins=pattern ! histsink location=out.h5")
    return histogram("count")


def enumerated(source, settings):
    run(f"{source} ! fockenum {settings} ! histsink location=exact.h5")
    assert not read("histogram/error", "exact.h5").any()
    return histogram(file="exact.h5")


def assert_close(found, expected, tolerance=1e-13):
    assert max(abs(found.get(pattern, 0) - expected.get(pattern, 0)) for pattern in found | expected) < tolerance


def saved(matrix, settings=""):
    np.save("u.npy", matrix)
    return f"unitarysrc location=u.npy {settings}"


@on_both_devices
def test_enumeration_is_brute_force():
    for modes, entering in (
        (1, (0, 0)),
        (5, (3,)),
        (6, (0, 2, 3, 5)),
        (4, (1, 1, 1, 2, 3, 3)),
        (3, (0, 0, 1, 1, 1, 2, 2, 2)),
    ):
        unitary = haar(modes)
        assert_close(
            enumerated(saved(unitary), f"input={occupation(entering, modes)} batch=7"), brute_force(unitary, entering)
        )


@on_both_devices
def test_enumeration_cases():
    assert_close(enumerated(SPLITTER, "input=1,1"), {(0, 0): 0.5, (1, 1): 0.5})
    assert_close(enumerated(SPLITTER, "input=2,2"), {(0,) * 4: 3 / 8, (0, 0, 1, 1): 1 / 4, (1,) * 4: 3 / 8})
    crowded = enumerated(SPLITTER, "input=20,20")
    assert abs(crowded[(0,) * 20 + (1,) * 20] - 0.031045401134178974) < 1e-14
    assert all(probability < 1e-25 for pattern, probability in crowded.items() if sum(pattern) % 2)
    assert abs(enumerated(SPLITTER, "input=200,0")[(0,) * 100 + (1,) * 100] - 0.05634847900925642) < 1e-14
    in_first = transformed(enumerated("unitarysrc kind=fourier modes=3", "p=3"), lambda pattern: pattern.count(0))
    assert_close(in_first, {0: 4 / 9, 1: 1 / 3, 3: 2 / 9})


@on_both_devices
def test_every_noise_model():
    unitary = haar(4, 1)
    source = saved(unitary)
    references = [
        functools.cache(lambda entering: brute_force(unitary, entering)),
        functools.cache(lambda entering: enumerated(source, f"input={occupation(entering, 4)}")),
    ]
    everything = {"transmission": 0.7, "indistinguishability": 0.6, "g2": 0.2}
    for entering in (0, 1, 3), (0, 0, 2):
        for noise in [{}, *({name: value} for name, value in everything.items()), everything]:
            settings = " ".join(f"{name}={value}" for name, value in noise.items())
            counts = sampled(source, f"input={occupation(entering, 4)} {settings}", "2e6")
            for ideal in references:
                assert misfit(counts, noisy(ideal, entering, **noise)) < FAR, noise
            for name, value in noise.items():
                assert misfit(counts, noisy(references[0], entering, **noise | {name: value - 0.08})) > FAR, name


@on_both_devices
def test_detectors_and_selection():
    unitary = haar(5, 2)
    source = saved(unitary)
    noise = {"transmission": 0.8, "g2": 0.1}
    references = [
        noisy(functools.cache(lambda entering: brute_force(unitary, entering)), (0, 1, 2), **noise),
        noisy(
            functools.cache(lambda entering: enumerated(source, f"input={occupation(entering, 5)}")), (0, 1, 2), **noise
        ),
    ]
    selections = {
        "": lambda n: True,
        "min-detected=3": lambda n: sum(n) >= 3,
        "postselect='[0,1]==1 & [2,3]==1'": lambda n: n[0] + n[1] == 1 and n[2] + n[3] == 1,
        "postselect='([0]>0 xor [1, 4] <= 1) OR !([2]<1 & [3]!=1)' min-detected=2": lambda n: (
            ((n[0] > 0) != (n[1] + n[4] <= 1) or not (n[2] < 1 and n[3] != 1)) and sum(n) >= 2
        ),
        "postselect='[4]>=1 and [3]>=1 and [0,1,2]==0'": lambda n: n[4] >= 1 and n[3] >= 1 and sum(n[:3]) == 0,
    }
    for detector, detect in ("pnr", tuple), ("threshold", lambda pattern: tuple(sorted(set(pattern)))):
        for settings, passes in selections.items():
            counts = sampled(source, f"p=3 transmission=0.8 g2=0.1 detector={detector} {settings}", "3e4")
            assert sum(counts.values()) == attribute("samples") == 30000
            for reference in references:
                kept = {
                    pattern: p
                    for pattern, p in transformed(reference, detect).items()
                    if passes([pattern.count(mode) for mode in range(5)])
                }
                assert misfit(counts, kept) < FAR, settings
                assert abs(attribute("attempts") * sum(kept.values()) / 30000 - 1) < FAR / math.sqrt(30000), settings


@on_both_devices
def test_lossy_matrices():
    source = saved(0.8 * np.array([[1, 1], [1, -1]]) / math.sqrt(2), "lossy=true")
    expected = {(): 0.1296, (0,): 0.2304, (1,): 0.2304, (0, 0): 0.2048, (1, 1): 0.2048}
    assert_close(enumerated(source, "input=1,1"), expected)
    assert misfit(sampled(source, "input=1,1"), expected) < FAR
    refused(f"{source} ! bmctefused p=2 ! histsink location=out.h5", "lossy")
    refused(f"{source} ! patternsrc output=1,1 ! bosonprob ! h5sink location=out.h5", "lossy")

    whole = haar(7, 3)
    expected = transformed(
        brute_force(whole, (0, 1, 1, 3)), lambda pattern: tuple(mode for mode in pattern if mode < 4)
    )
    source = saved(whole[:4, :4], "lossy=true")
    assert_close(enumerated(source, "input=1,2,0,1"), expected)
    assert misfit(sampled(source, "input=1,2,0,1"), expected) < FAR

    left, right = haar(3, 4), haar(3, 5)
    run(saved(left * [1.004, 0.999, 0.5] @ right, "lossy=true ! h5sink location=out.h5"))
    assert abs(read("inputs/unitary") - left * [1, 0.999, 0.5] @ right).max() < 1e-14
    refused(saved(left * [1.006, 1, 1], "lossy=true ! h5sink location=out.h5"), "amplifies")


@on_both_devices
def test_hong_ou_mandel():
    for visibility in 0, 0.3, 1:
        expected = {(0, 0): (1 + visibility) / 4, (0, 1): (1 - visibility) / 2, (1, 1): (1 + visibility) / 4}
        assert misfit(sampled(SPLITTER, f"input=1,1 indistinguishability={visibility}"), expected) < FAR


@on_both_devices
def test_many_photons_in_few_modes():
    """These reach every size of minors, where the exact answer is still at hand."""
    for source, photons, samples in [
        ("unitarysrc modes=5", "input=2,1,2,1,2", "1e5"),
        ("unitarysrc modes=4", "input=4,3,3,2", "2e4"),
        ("unitarysrc modes=3", "input=9,8,7", "1e4"),
        (SPLITTER, "input=20,20", "5e3"),
        (SPLITTER, "input=27,23", "3e3"),
    ]:
        assert misfit(sampled(source, photons, samples), enumerated(source, photons)) < FAR, photons
    source = "unitarysrc modes=3"
    uniform_loss = sampled(source, "input=5,5,5 transmission=0.8", "3e4")
    assert (
        misfit(uniform_loss, enumerated(saved(math.sqrt(0.8) * read("inputs/unitary"), "lossy=true"), "input=5,5,5"))
        < FAR
    )


@on_both_devices
def test_pairs_of_many_photons():
    """The part of ⟨nᵢnₖ⟩ that interference adds must come out at the visibility."""
    for photons, modes, visibility, samples in (
        (10, 30, 1, 40000),
        (14, 40, 0.8, 20000),
        (17, 24, 1, 2000),
        (3, 600, 1, 100000),
    ):
        run(
            f"unitarysrc modes={modes} "
            f"! bosonsampler p={photons} indistinguishability={visibility} samples={samples} ! h5sink location=out.h5"
        )
        columns = read("inputs/unitary")[:, :photons]
        intensities = abs(columns) ** 2
        mean, same = intensities.sum(1), intensities @ intensities.T
        interference = abs(columns @ columns.conj().T) ** 2 - same
        rows = read("table/modes")
        scores = interference[rows[:, :, None], rows[:, None, :]].sum((1, 2))
        exact = (interference * (np.outer(mean, mean) - same + np.diag(mean) + visibility * interference)).sum()
        error = scores.std() / math.sqrt(samples)
        assert abs(scores.mean() - exact) < FAR * error < 0.25 * (interference**2).sum(), photons


def shots(settings):
    run(f"unitarysrc modes=20 count=2 ! bosonsampler {settings} ! h5sink location=out.h5")
    return read("table/modes").tobytes(), attribute("attempts")


JOBS = ["p=5 samples=3001", "p=9 samples=501 g2=0.1 transmission=0.9 postselect=[0,1]==2", "p=19 samples=11"]


@on_both_devices
def test_arrangement_changes_no_shot():
    for job in JOBS:
        plain = shots(job)
        assert (
            shots(f"{job} batch=1 threads=3") == shots(f"{job} batch=100 threads=1") == plain != shots(f"{job} seed=1")
        )


def test_instruction_sets_agree():
    for job in JOBS:
        plain = shots(job)
        for os.environ["GST_MC_ISA"] in "baseline", "avx2", "":
            assert shots(job) == plain


@on_gpu
def test_devices_agree():
    for job in [*JOBS, "input=" + ",".join("21" * 10) + " samples=3"]:
        assert shots(f"{job} device=cpu") == shots(f"{job} device=cuda")


def test_mesh():
    run("unitarysrc kind=mesh modes=9 depth=3 count=300 ! h5sink location=out.h5")
    meshes = read("inputs/unitary")
    reach = np.eye(9)
    for first in 0, 1, 0:
        layer = np.eye(9)
        for mode in range(first, 8, 2):
            layer[mode : mode + 2, mode : mode + 2] = 0.5
        reach = layer @ reach
    assert abs(meshes @ meshes.conj().transpose(0, 2, 1) - np.eye(9)).max() < 1e-14
    assert ((meshes != 0) == (reach != 0)).all()
    assert abs((abs(meshes) ** 2).mean(0) - reach).max() < 0.06 and abs(meshes.mean(0)).max() < 0.15


main(globals())

"""The annealer at fixed temperatures, against exact distributions."""

import os

import numpy as np
from harness import attribute, main, on_both_devices, read, run
from ising import disguised, energies, frustrated, slice_distribution, surprise, write

# Within and across tiles, and in every quarter of a packed row.
SITES = [3, 17, 70, 135, 199]


def sample(source, settings, reads=20000):
    run(f"{source} ! annealer reads={reads} {settings} ! h5sink location=out.h5")
    return read("table/spins")


def check(spins, terms, beta, **quantum):
    """The same test must reject a temperature that is wrong by a tenth."""
    count = spins.shape[1]
    assert surprise(spins, slice_distribution(terms, count, beta, **quantum)) < 4
    assert surprise(spins, slice_distribution(terms, count, 1.1 * beta, **quantum)) > 4


@on_both_devices
def test_every_arithmetic_samples_boltzmann():
    for precision in "packed", "single", "double":
        terms = frustrated(5, 1, whole=precision == "packed")
        check(sample(write(terms), f"beta=0.4 sweeps=40 precision={precision}"), terms, 0.4)
        assert attribute("precision") == precision


@on_both_devices
def test_packed_counters_of_every_length():
    for strength in 1, 2, 7, 15, 60, 500:
        terms = [(0, 1, strength), (1, 2, -strength), (0, 2, strength), (2, 3, strength), (3, 3, 1), (0, 0, -strength)]
        beta = 0.6 / strength
        check(sample(write(terms), f"beta={beta} sweeps=30 precision=packed"), terms, beta)


def test_a_few_reads_are_the_first_of_many():
    for isa in "baseline", "avx2", "":
        os.environ["GST_MC_ISA"] = isa
        for couplings in "normal", "bimodal":
            source = f"isingsrc chimera=3x5 fields=true couplings={couplings}"
            many = sample(source, "sweeps=50 precision=single", 32)
            for reads in 1, 4:
                assert (sample(source, "sweeps=50", reads) == many[:reads]).all()


def test_a_few_reads_keep_their_costs_between_launches():
    """Whole couplings are not rounded, so even a run this long must make every flip alike."""
    source, settings = "isingsrc chimera=48x48 fields=true couplings=bimodal", "sweeps=300 precision=single"
    many = sample(source, settings, 32)
    for reads, threads in (1, 1), (3, 8):
        assert (sample(source, f"{settings} threads={threads}", reads) == many[:reads]).all()


def test_instruction_sets_agree():
    for terms in frustrated(12, 2, whole=True), disguised(frustrated(5, 2, whole=True), SITES, 200):
        for precision in "packed", "single", "double":
            results = []
            for isa in "baseline", "avx2", "":
                os.environ["GST_MC_ISA"] = isa
                results.append(sample(write(terms), f"beta=0.3 sweeps=5 precision={precision}", 64))
            assert (results[0] == results[1]).all() and (results[0] == results[2]).all()


@on_both_devices
def test_every_slice_count_samples_its_action():
    terms = frustrated(3, 3, whole=False)
    for slices in 1, 2, 3, 4, 5, 7:
        spins = sample(write(terms), f"beta=1.5 s=0.6 gamma=1.2 trotter={slices} report=sample sweeps=80", 40000)
        check(spins, terms, 1.5, s=0.6, gamma=1.2, slices=slices)


@on_both_devices
def test_slices_without_a_transverse_field_are_classical():
    terms = frustrated(4, 4, whole=False)
    check(sample(write(terms), "beta=0.5 s=1 trotter=3 report=sample sweeps=400"), terms, 0.5)


@on_both_devices
def test_two_spin_slice_energies():
    source = write([(0, 1, -1), (0, 0, 0.5)])
    for slices, mean in {1: -0.992653, 2: -0.810893, 3: -0.759983, 5: -0.730967, 8: -0.720526}.items():
        sample(source, f"beta=2 s=0.5 gamma=1 trotter={slices} report=sample sweeps=100", 100000)
        energy = read("table/energy")
        assert abs(energy.mean() - mean) < 4 * energy.std() / np.sqrt(len(energy))


@on_both_devices
def test_dense_models_sample_boltzmann():
    for precision in "packed", "single", "double":
        terms = frustrated(5, 1, whole=precision == "packed")
        spins = sample(write(disguised(terms, SITES, 200)), f"beta=0.4 sweeps=30 precision={precision}", 12000)
        check(spins[:, SITES], terms, 0.4)


@on_both_devices
def test_dense_slices_sample_their_action():
    terms, sites = frustrated(3, 3, whole=False), [1, 9, 36]
    source = write(disguised(terms, sites, 40))
    spins = sample(source, "beta=1.5 s=0.6 gamma=1.2 trotter=3 report=sample sweeps=33")
    check(spins[:, sites], terms, 1.5, s=0.6, gamma=1.2, slices=3)


@on_both_devices
def test_tempering_samples_its_coldest_temperature():
    """Barriers here are too high for sweeps alone, so it tests the exchanges."""
    pairs = [(0, 1, -9), (2, 3, -9), (4, 5, -9)]
    terms = [*pairs, (1, 2, 1), (3, 4, -1), (0, 5, 1), (0, 0, 1), (3, 3, -1)]
    for settings in "precision=packed", "precision=single", "cluster-moves=false":
        check(
            sample(write(terms), f"beta=0.08,0.25,0.6 method=pt report=sample sweeps=601 {settings}", 8000), terms, 0.6
        )
    assert surprise(sample(write(terms), "beta=0.6 sweeps=601", 8000), slice_distribution(terms, 6, 0.6)) > 20


@on_both_devices
def test_reads_at_a_fixed_temperature_are_independent():
    """In a cold ferromagnet, reads that shared their draws would have nearly the same energy."""
    terms = [(i, (i + step) % 1024, -1) for i in range(1024) for step in (1, 32)]
    for precision in "packed", "single":
        spins = sample(write(terms), f"beta=0.6 sweeps=20 initial=up precision={precision}", 3200)
        energy = energies(terms, spins).reshape(-1, 32)
        assert 0.6 < 32 * energy.mean(axis=1).var() / energy.var() < 1.5


@on_both_devices
def test_a_hub_samples_boltzmann():
    """Summing out a leaf of a star leaves its hub a field, so the magnetisations are known."""
    random = np.random.default_rng(0)
    beta, couplings, fields = 0.5, random.normal(size=333) / 4, random.normal(size=333)
    terms = [(0, i + 1, j) for i, j in enumerate(couplings)] + [(i + 1, i + 1, h) for i, h in enumerate(fields)]
    pull = np.log(np.cosh(beta * (fields + couplings)) / np.cosh(beta * (fields - couplings))).sum() / 2
    source = write([*terms, (0, 0, pull / beta - 1)])
    up = (1 + np.tanh(beta)) / 2
    leaves = -up * np.tanh(beta * (fields + couplings)) - (1 - up) * np.tanh(beta * (fields - couplings))
    for settings, reads in (
        ("precision=single", 2000),
        ("precision=double", 2000),
        ("precision=single", 12000),
        ("s=1 trotter=3 report=sample", 2000),
    ):
        spins = sample(source, f"beta={beta} sweeps=800 {settings}", reads)
        assert (abs(spins.mean(0) - [np.tanh(beta), *leaves]) < 4.5 / reads**0.5).all(), settings


@on_both_devices
def test_every_layout_of_a_thick_graph():
    """When hot, each coupling is nearly alone. A GPU takes this model as a matrix for the fewer reads."""
    random = np.random.default_rng(0)
    pairs = np.argwhere(random.random((200, 200)) < 0.28) + [0, 200]
    beta, couplings = 0.015, random.integers(1, 6, len(pairs)) * random.choice([-1, 1], len(pairs))
    source = write([(i, k, j) for (i, k), j in zip(pairs.tolist(), couplings.tolist(), strict=True)])
    for precision in "auto", "packed", "single", "double":
        for reads in 1000, 2000, 6000:
            sample(source, f"beta={beta} sweeps=12 precision={precision}", reads)
            missed = read("table/energy").mean() + couplings @ np.tanh(beta * couplings)
            assert abs(missed) < 4.5 * (couplings @ couplings / reads) ** 0.5, (precision, reads)


main(globals())

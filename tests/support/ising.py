"""Small Ising models by brute force, and their files."""

import numpy as np


def write(terms, name="model.coo", vartype="SPIN"):
    with open(name, "w") as file:
        file.write(f"# vartype={vartype}\n" + "".join(f"{i} {j} {float(value)!r}\n" for i, j, value in terms))
    return f"isingsrc location={name}"


def energies(terms, spins):
    spins = np.asarray(spins, float)
    return sum(value * spins[:, i] * (spins[:, j] if i != j else 1) for i, j, value in terms) + 0 * spins.sum(axis=1)


def states(count):
    """State k has the spin −1 where k has a set bit."""
    return 1 - 2 * (np.arange(2**count)[:, None] >> np.arange(count) & 1)


def numbers(spins):
    return (spins < 0) @ (1 << np.arange(spins.shape[1]))


def slice_distribution(terms, count, beta, s=1.0, gamma=0.0, slices=1):
    """Of one slice, by the transfer matrix. With one slice it is Boltzmann's at β·s."""
    spins = states(count)
    weights = np.exp(-beta * s / slices * energies(terms, spins))
    kinks = (count - spins @ spins.T) // 2
    transfer = weights[:, None] * np.tanh(beta * gamma * (1 - s) / slices) ** kinks
    diagonal = np.diag(np.linalg.matrix_power(transfer, slices))
    return diagonal / diagonal.sum()


def surprise(spins, distribution):
    """χ² against the distribution, in standard deviations above its mean. Rare states are pooled."""
    seen = np.bincount(numbers(spins), minlength=len(distribution))
    expected = distribution * len(spins)
    rare = expected < 20
    seen, expected = (np.append(counts[~rare], counts[rare].sum() + 20) for counts in (seen, expected))
    return (((seen - expected) ** 2 / expected).sum() - len(seen) + 1) / np.sqrt(2 * len(seen))


def frustrated(count, seed, whole):
    """Every pair and field: whole numbers up to 2, or reals."""
    random = np.random.default_rng(seed)
    return [(i, j, random.integers(-2, 3) if whole else random.normal()) for i in range(count) for j in range(i, count)]


def disguised(terms, sites, count):
    """The terms moved to the given sites of a model that looks dense, through couplings that cancel."""
    filler = [(i, j, sign) for i in range(count) for j in range(i + 1, min(i + 12, count)) for sign in (1, -1)]
    return [(sites[i], sites[j], value) for i, j, value in terms] + filler

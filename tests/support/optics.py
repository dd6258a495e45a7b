"""Slow, plain distributions of a boson sampler. A distribution is a dictionary from sorted modes to probabilities."""

import itertools
import math
from collections import Counter

import numpy as np
from harness import read


def haar(modes, seed=0):
    q, r = np.linalg.qr(np.random.default_rng(seed).normal(size=(modes, modes, 2)) @ [1, 1j])
    return q * np.diag(r) / abs(np.diag(r))


def permanent(matrix):
    """By expansion over sets of columns, in extended precision."""
    size = len(matrix)
    minors = np.zeros(1 << size, np.clongdouble)
    minors[0] = 1
    sets = np.zeros(1, np.int64)
    for row in matrix:
        grown = np.zeros(1 << size, bool)
        for column, entry in enumerate(row):
            without = sets[sets >> column & 1 == 0]
            minors[without | 1 << column] += minors[without] * entry
            grown[without | 1 << column] = True
        sets = np.flatnonzero(grown)
    return complex(minors[-1])


def factorials(modes):
    return math.prod(math.factorial(count) for count in Counter(modes).values())


def brute_force(unitary, entering):
    return {
        pattern: abs(permanent(unitary[np.ix_(pattern, entering)])) ** 2 / factorials(pattern) / factorials(entering)
        for pattern in itertools.combinations_with_replacement(range(len(unitary)), len(entering))
    }


def transformed(distribution, change):
    """`change` gives each pattern's new one, or None to drop it."""
    result = Counter()
    for pattern, probability in distribution.items():
        result[change(pattern)] += probability
    result.pop(None, None)
    return result


def combined(one, other):
    result = Counter()
    for (first, p), (second, q) in itertools.product(one.items(), other.items()):
        result[tuple(sorted(first + second))] += p * q
    return result


def noisy(ideal, entering, transmission=1, indistinguishability=1, g2=0):
    """`ideal` gives the distribution of photons that all interfere, from the modes that they enter."""
    interferes = transmission * math.sqrt(indistinguishability)
    second = transmission * (1 - g2 - math.sqrt(1 - 2 * g2)) / g2 if g2 else 0

    def alone(mode, chance):
        return {pattern: chance * p for pattern, p in ideal((mode,)).items()} | {(): 1 - chance}

    result = Counter()
    for chosen in itertools.product([True, False], repeat=len(entering)):
        chance = math.prod(interferes if good else 1 - interferes for good in chosen)
        if chance == 0:
            continue
        together = tuple(itertools.compress(entering, chosen))
        part = ideal(together) if together else {(): 1}
        for mode in (mode for mode, good in zip(entering, chosen, strict=True) if not good):
            part = combined(part, alone(mode, (transmission - interferes) / (1 - interferes)))
        result.update({pattern: chance * p for pattern, p in part.items()})
    for mode in entering if g2 else []:
        result = combined(result, alone(mode, second))
    return result


def histogram(values="value", file="out.h5"):
    patterns = [tuple(mode for mode in row if mode >= 0) for row in read("histogram/bin", file).tolist()]
    return dict(zip(patterns, read(f"histogram/{values}", file), strict=True))


def misfit(counts, distribution):
    """Chi-squared, in standard deviations above its mean. Rare patterns are pooled; impossible ones give ∞."""
    if any(distribution.get(pattern, 0) < 1e-15 for pattern in counts):
        return math.inf
    expected = np.array(list(distribution.values())) * sum(counts.values()) / sum(distribution.values())
    seen = np.array([counts.get(pattern, 0) for pattern in distribution])
    rare = expected < 5
    terms = [
        *((seen - expected)[~rare] ** 2 / expected[~rare]),
        (seen - expected)[rare].sum() ** 2 / (expected[rare].sum() + 1),
    ]
    return (sum(terms) - len(terms)) / math.sqrt(2 * len(terms))

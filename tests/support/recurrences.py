"""The generators, one word at a time, straight from their definitions."""

import itertools

WORD = 0xFFFFFFFF
TAUSWORTHE = [(13, 19, 12, WORD - 1), (2, 25, 4, WORD - 7), (3, 11, 17, WORD - 15)]


def lcg(z):
    while True:
        z = (1664525 * z + 1013904223) & WORD
        yield z


def tausworthe(component, z):
    first, second, third, mask = TAUSWORTHE[component]
    while True:
        z = (z & mask) << third & WORD ^ ((z << first & WORD) ^ z) >> second
        yield z


def lagged(z, lag):
    history = list(itertools.islice(lcg(z), lag))
    while True:
        history.append((next(lcg(history[-1])) + history[-lag]) & WORD)
        yield history[-1]


def philox(key, block):
    counter = [block & WORD, block >> 32, 0, 0]
    for turn in range(10):
        low, high = 0xD2511F53 * counter[0], 0xCD9E8D57 * counter[2]
        keys = (key + turn * 0x9E3779B9) & WORD, ((key >> 32) + turn * 0xBB67AE85) & WORD
        counter = [high >> 32 ^ counter[1] ^ keys[0], high & WORD, low >> 32 ^ counter[3] ^ keys[1], low & WORD]
    return counter


def take(count, *streams):
    """The streams, XORed."""
    words = [0] * count
    for stream in streams:
        words = [word ^ next(stream) for word in words]
    return words

"""The files that isingsrc reads, and those that it refuses."""

import csv
import json
from pathlib import Path

import numpy as np
from harness import attribute, main, read, refused, run

TRIPLES = "1 2 1.5\n3 2 -2\n1 1 0.25\n"
EXPECTED = np.array([[0.25, 1.5, 0], [0, 0, -2], [0, 0, 0]])
BANNER = "%%MatrixMarket matrix "
DIMOD = {
    "type": "BinaryQuadraticModel",
    "variable_labels": ["b", 3, ["x", 1]],
    "variable_type": "SPIN",
    "offset": 10.5,
    "linear_biases": [0.25, 0, 0],
    "quadratic_biases": [1.5, -2],
    "quadratic_head": [0, 2],
    "quadratic_tail": [1, 1],
}


def source(contents, settings):
    if isinstance(contents, np.ndarray):
        np.save("model.npy", contents)
        return f"isingsrc location=model.npy {settings}"
    Path("model").write_bytes((json.dumps(contents) if isinstance(contents, dict) else contents).encode())
    return f"isingsrc location=model {settings}"


def load(contents, settings="problem=ising"):
    """The labels, and the upper triangle of all that was read."""
    run(f"{source(contents, settings)} ! h5sink location=out.h5")
    labels, rows, columns = (read(f"inputs/{name}") for name in ("labels", "row", "column"))
    matrix = np.zeros((len(labels), len(labels)))
    np.add.at(matrix, (np.minimum(rows, columns), np.maximum(rows, columns)), read("inputs/value"))
    return labels.tolist(), matrix


def test_triples_as_people_save_them():
    for header in "", "3 3\n", "3 3 J\n":
        text = header + TRIPLES
        forms = [
            text,
            text.rstrip(),
            "\ufeff" + text.replace("\n", " \r\n\r\n"),
            text.replace("\n", "\r"),
            text.replace(" ", ","),
            text.replace(" ", "\t"),
            text.replace(" ", ";").replace(".", ","),
            "Sample 7 of my spin glasses\n# seed 1\n% 2 2 2\nc 1 1 1\n" + text,
            "i,j,J\n" + text.replace(" ", ", "),
        ]
        for form in forms:
            labels, matrix = load(form)
            assert labels == [1, 2, 3] and (matrix == EXPECTED).all(), form


def test_labels_are_the_files_own():
    labels, matrix = load("900000000000 -4 1\n7 -4 2\n")
    assert labels == [-4, 7, 900000000000] and matrix[0].tolist() == [0, 2, 1]
    assert load("5 1\n2 3 1\n")[0] == [1, 2, 3, 4, 5]
    assert load("3 1\n0 2 1\n")[0] == [0, 1, 2]


def test_conventions_of_qubos():
    assert (load("3 3\n" + TRIPLES, "problem=qubo")[1] == EXPECTED + np.triu(EXPECTED, 1)).all()
    assert (load(TRIPLES, "problem=qubo")[1] == EXPECTED).all()
    labels, matrix = load("c a, b\np qubo 0 3 1 2\n0 0 0.25\nc-------\ncouplers\n0 1 1.5\n1 2 -2\n", "")
    assert labels == [0, 1, 2] and (matrix == EXPECTED).all() and attribute("problem") == "qubo"
    both = "# vartype=BINARY\n0 0 -3\n1 1 -3\n2 2 -1\n0 1 2\n1 0 2\n1 2 5\n"
    run(f"{source(both, '')} ! annealer ! h5sink location=out.h5")
    assert attribute("best_energy") == -4 and read("table/spins")[attribute("best_read")].tolist() == [1, 0, 1]


def test_matrices():
    symmetric = EXPECTED + np.triu(EXPECTED, 1).T
    listed = BANNER + "coordinate real symmetric\n3 3 3\n1 1 0.25\n2 1 1.5\n3 2 -2\n"
    general = BANNER + "array real general\n3 3\n" + "\n".join(map(str, symmetric.flat))
    for form in EXPECTED, EXPECTED.T, symmetric, symmetric.astype("f4"), listed, general:
        assert (load(form)[1] == EXPECTED).all()
    for form in symmetric, listed, general:
        assert (load(form, "problem=qubo")[1] == EXPECTED + np.triu(EXPECTED, 1)).all()
    large = np.random.default_rng(0).integers(-2, 3, (150, 150))
    assert (load(large, "problem=qubo")[1] == np.triu(large) + np.tril(large, -1).T).all()
    labels, matrix = load(BANNER + "coordinate pattern symmetric\n4 4 1\n3 1\n", "problem=maxcut")
    assert labels == [1, 2, 3, 4] and matrix[0, 2] == matrix.sum() == 1 and attribute("sense") == "max"


def test_dimod_json():
    labels, matrix = load(DIMOD, "")
    assert labels == [b"b", b"3", b'["x", 1]'] and (matrix == EXPECTED).all()
    run("isingsrc location=model ! annealer ! h5sink location=reads.h5")
    run("h5src location=reads.h5 ! h5sink location=out.h5")
    assert read("inputs/labels").tolist() == labels and read("table/objective").min() == 10.5 - 3.75
    labels, matrix = load(DIMOD | {"variable_labels": [9, 5, 1], "variable_type": "BINARY"}, "")
    assert labels == [1, 5, 9] and (matrix == EXPECTED[::-1, ::-1].T).all() and attribute("problem") == "qubo"


def test_labels_stay_with_their_spins():
    labels = ["b", "a", 'x, "y"']
    run(f"{source(DIMOD | {'variable_labels': labels}, '')} ! annealer ! h5sink location=reads.h5")
    run("h5src location=reads.h5 ! h5sink columns=spins,energy location=reads.csv")
    with open("reads.csv") as file:
        assert next(csv.reader(file)) == [f"spins_{label}" for label in labels] + ["energy"]
    for name in "reads.h5", "reads.csv":
        run(f"{source(DIMOD | {'variable_labels': labels}, '')} ! annealer initial={name} ! fakesink")
        swapped = source(DIMOD | {"variable_labels": sorted(labels)}, "")
        refused(f"{swapped} ! annealer initial={name} ! fakesink", "not in the same order")


def test_chimera():
    run("isingsrc chimera=3x5 fields=true ! h5sink location=out.h5")
    rows, columns, values = (read(f"inputs/{name}") for name in ("row", "column", "value"))
    edges = {(i, j) for i, j in zip(rows, columns, strict=True) if i != j}
    cells = [8 * cell for cell in range(15)]
    expected = {(c + a, c + b) for c in cells for a in range(4) for b in range(4, 8)}
    expected |= {(c + k, c + k + 40) for c in cells[:10] for k in range(4)}
    expected |= {(c + k, c + k + 8) for c in cells if c % 40 < 32 for k in range(4, 8)}
    assert edges == expected and len(values) == len(edges) + 120 and abs(values.var() - 1 / 3) < 0.05
    for couplings, fourth_moment in ("normal", 3), ("bimodal", 1):
        run(f"isingsrc chimera=30x30 couplings={couplings} ! h5sink location=out.h5")
        assert abs(read("inputs/value").mean()) < 0.03 and abs((read("inputs/value") ** 4).mean() - fourth_moment) < 0.3
    run("isingsrc chimera=3x5 fields=true ! h5sink location=saved.csv")
    assert (load(Path("saved.csv").read_text())[1][rows, columns] == values).all()


def test_bad_files():
    causes = [
        ("3 4\n" + TRIPLES, "line 4: it is cut short after 3 of 4"),
        ("3 2\n" + TRIPLES, "line 4: there are more than the 2"),
        ("2 3\n" + TRIPLES, "line 3: '3' must be a whole number from 0 to 2"),
        ("3 2\n0 1 1\n3 1 1\n", "line 2 names variable 0 and line 3 variable 3"),
        (TRIPLES + "2 3", "line 4 has 2 entries"),
        (TRIPLES + "2 3 1 1\n", "line 4 has 4 entries"),
        (TRIPLES + "2 3 nan\n", "line 4: 'nan'"),
        (TRIPLES + "2 3 1j\n", "line 4: '1j' is not a real"),
        (TRIPLES + "2.5 3 1\n", "line 4: '2.5'"),
        (TRIPLES + "c 3 1\n", "line 4: 'c'"),
        (TRIPLES + "the end\n", "line 4"),
        ("l 2 1\n" + TRIPLES, "line 1: 'l'"),
        ("1 2 x\n" + TRIPLES, "line"),
        ("a b 1\nb c 1\n", "line 1"),
        ("a b 1\n" + TRIPLES, "line 1"),
        *((first + TRIPLES, "line 1") for first in ("1 2 0,5\n", "1, 2 0.5\n", "1 2-0.5\n", "9 3 1.O\n", "-1 2,5\n")),
        ("% saved today\n" + BANNER + "coordinate real general\n3 3 1\n1 2 1\n", "must begin with %%MatrixMarket"),
        ("", "no line of two variables"),
        ("99999999999 1\n1 2 1\n", "line 1"),
        ("# vartype=BINARY\n" + TRIPLES, "it says that it is problem=qubo"),
        ("p edge 3 3\n", "line 1 must be: p qubo"),
        ("1 2 1e308\n1 3 1e308\n", "rescale"),
        (json.dumps(DIMOD, indent=0)[:60], "line 5"),
        (DIMOD | {"quadratic_head": [0]}, "has 1 entries in place of 2"),
        (DIMOD | {"quadratic_head": [0, 3]}, "quadratic term 1"),
        (DIMOD | {"variable_labels": ["a", "a", "b"]}, "given twice"),
        ({"nodes": []}, "variable_type"),
        (BANNER + "coordinate real general\n3 3 2\n1 2 1\n", "cut short"),
        (BANNER + "coordinate real general\n3 3 2\n1 2 1\n2 1 3\n", "variables 1 and 2 are 1 and 3"),
        (np.array([[0, 1], [2, 0]]), "symmetric or triangular"),
        (np.ones((2, 3)), "2×3"),
        (np.ones((2, 2), complex), "complex"),
    ]
    for contents, cause in causes:
        refused(f"{source(contents, 'problem=ising')} ! annealer ! h5sink location=out.h5", cause)
    for contents in TRIPLES, "3 3\n" + TRIPLES, EXPECTED:
        refused(f"{source(contents, '')} ! fakesink", "set problem=")
    assert not list(Path().glob("out*"))
    for settings, cause in (
        ("", "either"),
        ("chimera=4", "ROWSxCOLS"),
        ("chimera=9999x9999", "cells"),
        ("location=x", "x"),
    ):
        refused(f"isingsrc {settings} ! fakesink", cause)


main(globals())

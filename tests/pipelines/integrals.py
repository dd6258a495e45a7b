"""mcintegrate and integratefused."""

import itertools
import math
import re

import h5py
import numpy as np
from harness import attribute, command, launch, main, on_both_devices, read, refused, run
from scipy import special


def result(file="out.h5"):
    return read("histogram/value", file)[0], read("histogram/error", file)[0]


def integrate(expression, settings=""):
    run(f'integratefused expression="{expression}" {settings} ! histsink location=out.h5')
    return result()


def integrate_all(jobs):
    """In one process. Each job is an expression and its settings."""
    line = " ".join(
        f'integratefused expression="{job[0]}" {job[1]} ! histsink location={i}.h5' for i, job in enumerate(jobs)
    )
    outcome = launch(line)
    assert outcome.returncode == 0, outcome.stderr
    return np.array([result(f"{i}.h5") for i in range(len(jobs))])


@on_both_devices
def test_sine():
    run('rngsrc generator=sobol scramble=true ! mcintegrate expression="sin(x)" upper=pi/2 ! histsink location=out.h5')
    value, error = result()
    assert abs(value - 1) < 4 * error < 1e-4 and attribute("error_method") == "scrambles"
    value, error = integrate("sin(x)", "upper=pi/2")
    assert abs(value - 1) < 4 * error and np.isclose(error, math.sqrt(math.pi**2 / 8 - 1) / 1000, 0.01)


@on_both_devices
def test_expressions_mean_what_numpys_do():
    run("rngsrc dims=3 samples=1001 ! h5sink location=points.h5")
    x, y, z = read("table/u", "points.h5").T
    names = "abs sign floor ceil sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan"
    names += " arcsin arccos arctan sinh cosh tanh arcsinh arctanh"
    meanings = {f"{name}(x/1.5)": getattr(np, name)(x / 1.5) for name in names.split()} | {
        "acosh(1+x) + erf(x1) * erfc(x2) - LN(x0)": np.arccosh(1 + x) + special.erf(y) * special.erfc(z) - np.log(x),
        "1/2*x": x / 2,
        "x1": y,
        "3+x*x1+x2*2+4*x+x1^2+x^1*(x2-x1)": 3 + x * y + z * 2 + 4 * x + y**2 + x * (z - y),
        "sin(1024*x-512) + 2*cos(1024*x1-512) + cos(2^40*x2)": np.sin(1024 * x - 512)
        + 2 * np.cos(1024 * y - 512)
        + np.cos(2**40 * z),
        "2^3^2*x": 512 * x,
        "-x^2 + 2**-x1": -(x**2) + 2**-y,
        "x-x1-x2 + x/(1+x1)/(1+x2)": x - y - z + x / (1 + y) / (1 + z),
        "1-x*x1 + 2/(1+x) - (x+x1)/(1+x2*x2)": 1 - x * y + 2 / (1 + x) - (x + y) / (1 + z * z),
        "(x-2)^7 + (1+x1)^-3 + x2^0 + x^1 + x^.5 + (x+x1)^(x2*x)": (x - 2) ** 7
        + (1 + y) ** -3
        + 1
        + x
        + x**0.5
        + (x + y) ** (z * x),
        "atan2(x-1,x1) + pow(x,x1) + min(x,x1,x2) * max(x,.5)": np.arctan2(x - 1, y)
        + x**y
        + np.min([x, y, z], 0) * np.maximum(x, 0.5),
        "(x<x1) + 2*(x>=x2) + 4*(x<=x) + 8*(x1>x2) + 16*(x==x) + 32*(x!=x1)": (x < y) + 2 * (x >= z) + 8 * (y > z) + 52,
        "x<.3 || x1<.5 && x2>.2": (x < 0.3) | (y < 0.5) & (z > 0.2),
        "x>.5 ? sqrt(x-.5) : x1>.5 ? e : pi": np.where(x > 0.5, np.sqrt(abs(x - 0.5)), np.where(y > 0.5, np.e, np.pi)),
        "floor(10*x-5) + sign(x-.5) * abs(x1-.5) + 1.5E1": np.floor(10 * x - 5) + np.sign(x - 0.5) * abs(y - 0.5) + 15,
    }
    found = integrate_all([(expression, "dims=3 samples=1001") for expression in meanings])
    for (expression, values), (value, error) in zip(meanings.items(), found, strict=True):
        assert np.isclose(value, values.mean(), 1e-13, 1e-15), expression
        assert np.isclose(error, values.std(ddof=1) / math.sqrt(1001), 1e-9, 1e-14), expression


@on_both_devices
def test_fused_and_staged_agree_with_their_points():
    function = 'expression="x0*exp(x2)" lower=1,0,-1 upper=[2,3,pi]'
    generators = ["philox", "lcg", "lfg", "taus", "hybrid", "halton scramble=true", "sobol scramble=true scrambles=8"]
    for generator, kind in zip(generators * 2, itertools.cycle(["f64", "f32", "u32"])):
        points = f"generator={generator} type={kind} start=1003 samples=9001"
        run(
            f"rngsrc {points} dims=3 batch=2500 ! tee name=t ! h5sink location=points.h5 "
            f"t. ! mcintegrate {function} ! histsink location=staged.h5 "
            f"integratefused {points} {function} ! histsink location=out.h5"
        )
        u = read("table/u", "points.h5").astype(float)
        u = (u + 0.5) / 2**32 if kind == "u32" else u
        values = 3 * (np.pi + 1) * (1 + u[:, 0]) * np.exp((np.pi + 1) * u[:, 2] - 1)
        groups = attribute("scrambles") or len(values)
        means = np.array([values[group::groups].mean() for group in range(groups)])
        error = math.sqrt(((means - values.mean()) ** 2).sum() / groups / (groups - 1))
        for file in "staged.h5", "out.h5":
            assert np.isclose(result(file)[0], values.mean(), 1e-13, 0), (generator, kind, file)
            grid = np.ptp(values) * 2**-24 if kind == "f32" else 0
            assert error * (1 - 1e-8) < result(file)[1] < math.hypot(error, grid) * (1 + 1e-8), (generator, kind, file)


def genz(dims):
    """Genz's six families, with their closed forms."""
    a = 1 + np.arange(dims) / dims
    a, w = 3 * a / a.sum(), 0.3 + 0.4 * np.arange(dims) / dims
    terms = list(zip(a.tolist(), w.tolist(), range(dims), strict=True))
    linear = "+".join(f"{c}*x{i}" for c, _, i in terms)
    corners = np.array(list(itertools.product([0, 1], repeat=dims)), np.longdouble)
    corner = ((-1) ** corners.sum(1) / (1 + corners @ a)).sum() / math.factorial(dims) / a.prod()
    ends = np.where(np.arange(dims) < 2, w, 1)
    return {
        f"cos(1+{linear})": (np.exp(1j) * ((np.exp(1j * a) - 1) / (1j * a)).prod()).real,
        "*".join(f"1/({c}^-2+(x{i}-{u})^2)" for c, u, i in terms): (
            a * (np.arctan(a * (1 - w)) + np.arctan(a * w))
        ).prod(),
        f"(1+{linear})^-{dims + 1}": float(corner),
        f"exp(-({'+'.join(f'{c}^2*(x{i}-{u})^2' for c, u, i in terms)}))": (
            np.sqrt(np.pi) / 2 / a * (special.erf(a * (1 - w)) + special.erf(a * w))
        ).prod(),
        f"exp(-({'+'.join(f'{c}*abs(x{i}-{u})' for c, u, i in terms)}))": (
            (2 - np.exp(-a * w) - np.exp(-a * (1 - w))) / a
        ).prod(),
        f"{'&&'.join(f'x{i}<{u}' for _, u, i in terms[:2])} ? exp({linear}) : 0": ((np.exp(a * ends) - 1) / a).prod(),
    }


@on_both_devices
def test_genz_families():
    for dims in 1, 2, 5, 10:
        exact = genz(dims)
        errors = {}
        for generator in "philox", "sobol", "halton":
            values, errors[generator] = integrate_all([(f, f"generator={generator} samples={2**18}") for f in exact]).T
            assert (abs(values - list(exact.values())) < 4.5 * errors[generator]).all(), (dims, generator)
        assert np.median(errors["philox"] / errors["sobol"]) > 10


@on_both_devices
def test_errors_are_honest():
    for generator in "philox", "sobol", "halton":
        jobs = [("exp(x0+x1)", f"generator={generator} seed={seed} samples=5000") for seed in range(150)]
        values, errors = np.concatenate([integrate_all(jobs[first : first + 50]) for first in (0, 50, 100)]).T
        scores = (values - (np.e - 1) ** 2) / errors
        assert 0.85 < scores.std() < 1.25 and abs(scores.mean()) < 0.3, (generator, scores.std(), scores.mean())


@on_both_devices
def test_sobol_converges_faster():
    jobs = [
        ("exp(x0*x1)", f"generator={generator} samples={2**k}") for generator in ("philox", "sobol") for k in (12, 20)
    ]
    errors = integrate_all(jobs)[:, 1]
    assert 14 < errors[0] / errors[1] < 18 and errors[2] / errors[3] > 500


@on_both_devices
def test_errors_allow_for_what_scrambles_cannot_show():
    jobs = [("x<0.123?exp(x):0", f"generator=sobol samples=16384 seed={seed}") for seed in range(40)]
    values, errors = integrate_all(jobs).T
    assert (abs(values - math.expm1(0.123)) < 4 * errors).all()
    value, error = integrate("x^2", f"generator=sobol type=f32 samples={2**22}")
    assert 1e-8 < error < 1e-7 and abs(value - 1 / 3) < error


@on_both_devices
def test_any_scale():
    plain, tiny, huge = integrate_all([(f"{scale}*x", "samples=9999 batch=1000") for scale in (1, 1e-200, 1e200)])
    assert np.allclose(tiny, plain * 1e-200, 1e-12, 0) and np.allclose(huge, plain * 1e200, 1e-12, 0)
    whole, pieces = integrate_all([("exp(-700*x)", f"samples=999 batch={batch}") for batch in (0, 2)])
    assert np.allclose(whole, pieces, 1e-12, 0)


@on_both_devices
def test_an_offset_costs_no_digits():
    value, error = integrate("1e9+x")
    assert abs(value - 1e9 - 0.5) < 4 * error and np.isclose(error, math.sqrt(1 / 12e6), 0.01)


@on_both_devices
def test_many_dimensions():
    for generator in "philox", "sobol":
        value, error = integrate("+".join(f"x{i}^2" for i in range(1000)), f"generator={generator} samples=3000")
        assert abs(value - 1000 / 3) < 4 * error < 1


@on_both_devices
def test_a_tolerance_stops_the_run():
    for points, tolerance in ("generator=philox", 1e-3), ("generator=sobol scramble=true", 1e-7):
        function = f'expression="sin(x)" upper=pi/2 tolerance={tolerance}'
        run(f"integratefused {points} {function} ! histsink location=out.h5")
        fused, samples = result(), attribute("samples")
        assert tolerance / 4 < fused[1] <= tolerance and attribute("complete") and attribute("stopped_early")
        for way in "samples=1e11 batch=9999 !", "samples=1e11 ! queue !":
            run(f"rngsrc {points} {way} mcintegrate {function} ! histsink location=out.h5")
            assert (
                np.allclose(result(), fused, [1e-13, 1e-6], 0)
                and attribute("samples") == samples
                and attribute("tolerance_met")
            )
    run(
        "rngsrc batch=5000 ! tee name=t ! mcintegrate expression=100*x relative-tolerance=0.01 "
        "! histsink location=out.h5 t. ! uniformtest ! histsink location=all.h5"
    )
    assert attribute("samples") == 16384 and attribute("samples", "all.h5") == 1000000
    value, error = integrate("x<2e-6", "tolerance=1e-3")
    assert abs(value - 2e-6) < 4 * error < 2e-6


def warned(line, cause):
    outcome = command(["gst-launch-1.0", *line.split(), "!", "histsink", "location=out.h5"])
    assert outcome.returncode == 0 and cause in outcome.stdout + outcome.stderr, outcome


@on_both_devices
def test_it_says_when_there_is_no_error():
    for points in "generator=sobol", "generator=halton", "generator=sobol scramble=true scrambles=1":
        warned(f"rngsrc {points} ! mcintegrate expression=x", "has no error")
        assert abs(result()[0] - 0.5) < 1e-4 and math.isnan(result()[1]) and attribute("error_method") == "none"
    warned("integratefused expression=x samples=1", "too few points")
    warned("integratefused expression=x^-0.8", "singularity")
    assert attribute("error_is_doubtful")
    warned("integratefused expression=x^-0.75 tolerance=0.1", "singularity")
    assert not attribute("tolerance_met") and attribute("samples") == 2**26
    warned("integratefused expression=exp(-x0^2-x1^2-x2^2) lower=-1e4 upper=1e4", "narrow peak")
    warned("rngsrc ! mcintegrate expression=x tolerance=1e-9", "before the tolerance")
    assert not attribute("tolerance_met")


@on_both_devices
def test_stored_points_must_be_in_the_unit_box():
    line = "h5src location=points.h5 ! mcintegrate expression=x1 ! histsink location=out.h5"
    for kind, bad in ("f64", 1.5), ("f32", -0.25), ("f64", math.nan):
        run(f"rngsrc dims=2 samples=1000 type={kind} ! h5sink location=points.h5")
        with h5py.File("points.h5", "r+") as file:
            file["table/u"][3] = 0, 1
        run(line)
        assert np.isclose(result()[0], read("table/u", "points.h5")[:, 1].mean())
        with h5py.File("points.h5", "r+") as file:
            file["table/u"][700, 0] = bad
        refused(line.replace("out.h5", "bad.h5"), f"row 700 of u holds {bad}")


@on_both_devices
def test_a_value_that_is_not_finite_gives_its_point():
    run("rngsrc dims=2 samples=1e5 ! h5sink location=points.h5")
    points = read("table/u", "points.h5")
    first = np.argmax(points[:, 1] < 1e-4)
    for line in "integratefused {}", "rngsrc dims=2 batch=3000 ! mcintegrate {}":
        for expression in "log(x1-1e-4)", "sqrt(x1-1e-4)>2", "min(1,sqrt(x1-1e-4))":
            outcome = launch(line.format(f'expression="{expression}"') + " ! histsink location=bad.h5")
            x0, x1, point = re.search(r"x0=(\S+), x1=(\S+), which is point (\d+)", outcome.stderr).groups()
            assert outcome.returncode > 0 and [float(x0), float(x1)] == points[first].tolist() and int(point) == first
    refused("rngsrc generator=sobol ! mcintegrate expression=1/x ! histsink location=bad.h5", "x0=0, which is point 0")


def test_the_result_is_posted():
    line = "gst-launch-1.0 -m integratefused expression=x ! histsink location=out.h5"
    message = re.findall(r"mc-integral.*", command(line.split()).stdout)[-1]
    assert tuple(map(float, re.findall(r" integral(?:_error)?=\(double\)([^,;]+)", message))) == result()


def test_bad_expressions():
    causes = {
        "sin(x": "position 6, it ends where ')'",
        "2x": "position 2, 'x' stands where an operator",
        "0x1": "position 1",
        "x+*2": "position 3",
        "x+y": "position 3, 'y' is no known",
        "sin x": "position 5",
        "atan2(x)": "second argument",
        "0<x<1": "position 4, comparisons are chained",
        "x?1": "':'",
        "x;exit(1)": "position 2",
        "x·2": "position 2",
        "1e999*x": "too large",
        " ": "position 2",
        "(" * 999 + "x": "nested",
        "x+" * 9999 + "x": "5000 operations",
        "(" * 30 + "x" + "?x:1)" * 30: "limit of",
        "1e308*(2*x-1)*1.7": "rescale it",
    }
    for expression, cause in causes.items():
        refused(f'integratefused expression="{expression}" ! histsink location=out.h5', cause)
    for line, cause in {
        "rngsrc dims=2 ! mcintegrate expression=x0+x2": "position 4, the expression has x2, but the points have dims=2",
        "integratefused dims=1 expression=x1": "dims=1",
        "integratefused expression=x2 upper=1,2": "dims=2",
        "integratefused expression=x lower=0,0,0 upper=1,2": "upper has 2 limits",
        "integratefused expression=x upper=x": "finite constant",
        "integratefused expression=x upper=1/0": "finite constant",
        "integratefused expression=x999 upper=10": "volume",
        "integratefused": "expression is not set",
        "rngsrc generator=sobol ! mcintegrate expression=x tolerance=1": "scramble=true",
        "rngsrc distribution=normal ! mcintegrate expression=x": "uniform",
    }.items():
        refused(f"{line} ! histsink location=out.h5", cause)


main(globals())

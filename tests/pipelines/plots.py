"""histplot's pixels say what the histogram does."""

import signal
import struct
from glob import glob
from pathlib import Path

import numpy as np
from harness import launch, main, on_both_devices, read, refused, run
from signals import end, start, wait_until

BAR, POINT, INK = (0x5B, 0x9B, 0xD0), (0x1F, 0x66, 0xA8), (0x1A, 0x1A, 0x1A)
MODES = "unitarysrc modes=8 ! bmctefused p=3 samples=400"
PNG = "pngenc ! filesink location=out.png"


def load(name, width=960, height=600):
    return np.fromfile(name, np.uint8).reshape(height, -1)[:, : 3 * width].reshape(height, width, 3)


def draw(line, settings="", width=960, height=600):
    """The histogram is also in out.h5."""
    result = launch(
        f"{line} ! tee name=t ! histsink location=out.h5 "
        f"t. ! histplot width={width} height={height} {settings} ! filesink location=out.rgb"
    )
    assert result.returncode == 0, (line, result.stderr)
    return load("out.rgb", width, height)


def where(picture, colour):
    return (picture == colour).all(axis=2)


def spans(mask):
    """The beginning and end of each run of True."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def frame_of(picture):
    """The rows and columns inside the axes."""
    ink = where(picture, INK)
    lines = [row for row in range(len(ink)) if np.diff(spans(ink[row])).max(initial=0) > len(ink) / 3]
    sides = np.flatnonzero(ink[lines[0] : lines[-1]].all(axis=0))
    return slice(lines[0] + 1, lines[-1]), slice(sides[0] + 1, sides[1])


def inside(picture):
    return picture[frame_of(picture)]


def bars_in(picture):
    """The height of each, at its left edge."""
    bars = where(inside(picture), BAR)
    edges = spans((inside(picture)[-1] != 255).any(axis=1))[:, 0]
    return bars[:, edges].sum(axis=0)


def assert_proportional(pixels, values):
    assert len(pixels) == len(values) and max(pixels) > 100, (pixels, values)
    assert np.allclose(pixels, values * max(pixels) / max(values), atol=1.5), (pixels, values)


@on_both_devices
def test_bars_and_errors():
    picture = draw(MODES)
    values, errors = read("histogram/value"), read("histogram/error")
    assert_proportional(bars_in(picture), values)
    ink = where(inside(picture), INK)
    lengths = [ink[:, left:right].sum(axis=0).max() - 1 for left, right in spans(ink.any(axis=0))]
    assert np.allclose(lengths, 2 * errors * max(bars_in(picture)) / max(values), atol=1.5)


def test_ticks_are_round():
    picture = draw(MODES)
    rows, columns = frame_of(picture)
    heights = rows.stop - np.flatnonzero(where(picture, INK)[:, columns.start - 3])[::-1]
    step = np.diff(heights).mean() * read("histogram/value").max() / max(bars_in(picture))
    assert heights[0] == 0 and np.isclose(step, [0.02, 0.05, 0.1, 0.2], rtol=0.01).any(), step


def test_labelled_bins():
    for line in (
        "unitarysrc modes=3 ! fockenum p=2",
        "unitarysrc modes=3 ! bmctefused p=2 bins=pattern samples=1e4",
        "unitarysrc modes=4 ! bmctefused p=2 groups=0-1;2 samples=1e4",
        "statesrc qubits=2 init=uniform ! statesampler samples=100 ! histreduce",
        "statesrc qubits=5 init=uniform ! statesampler samples=1000 ! histreduce",
        "statesrc qubits=2 ! statesampler samples=100 ! histreduce",
    ):
        assert_proportional(bars_in(draw(line)), read("histogram/value"))


def test_intervals():
    bars = where(inside(draw("rngsrc samples=300 ! histreduce range=0.5,1.5 num-bins=10")), BAR)
    quarters = ((np.arange(10) + 0.25) * bars.shape[1] / 10).astype(int)
    assert_proportional(bars[:, quarters].sum(axis=0), read("histogram/value"))


def test_logarithmic_census():
    heights, decades = bars_in(draw("census k=8", "log=true")), np.log10(read("histogram/count"))
    slope, offset = np.polyfit(decades, heights, 1)
    assert slope > 20 and np.allclose(heights, slope * decades + offset, atol=1)


def test_only_the_largest_patterns():
    heights = bars_in(draw("unitarysrc modes=14 ! fockenum p=5"))
    assert len(heights) == 50
    assert_proportional(heights, np.sort(read("histogram/value"))[::-1][:50])


def test_a_peak_among_a_million_bins():
    state = np.zeros(1 << 20)
    state[[0, 3 << 18]] = 0.6, 0.8
    np.save("state.npy", state)
    line = "statesrc location=state.npy ! statesampler samples=1e5 ! histreduce range=0,1048576 num-bins=1e6"
    bars = where(inside(draw(line)), BAR)
    peaks = spans(bars.any(axis=0))[:, 0]
    assert np.allclose(peaks / bars.shape[1], [0, 0.75], atol=0.003)
    assert np.isclose(bars[:, peaks[0]].sum() / bars[:, peaks[1]].sum(), 0.36 / 0.64, atol=0.02)


def test_means_are_points():
    points = where(inside(draw("rngsrc dims=5 samples=100 ! histreduce")), POINT)
    heights = [-np.nonzero(points[:, left:right])[0].mean() for left, right in spans(points.any(axis=0))]
    assert np.corrcoef(heights, read("histogram/value"))[0, 1] > 0.9999


def test_single_values():
    for integrand in ("sin(x)", "0", "-1e-30*x", "1e100+1e88*x", "7"):
        points = where(inside(draw(f"integratefused expression={integrand} samples=1e4")), POINT)
        assert len(spans(points.any(axis=0))) == 1, integrand


@on_both_devices
def test_heat_map():
    square = inside(draw(f"{MODES} bins=pair")).astype(int)
    middles = ((np.arange(8) + 0.5) * len(square) / 8).astype(int)
    lightness = square[::-1][np.ix_(middles, middles)] @ [0.3, 0.6, 0.1]
    assert square.shape[0] == square.shape[1] and np.ptp(lightness) > 150
    assert (np.diff(lightness.ravel()[np.argsort(read("histogram/value").ravel())]) > -1).all()


def test_heat_map_of_more_modes_than_pixels():
    square = inside(draw("unitarysrc modes=900 kind=identity ! bmctefused p=1 samples=10 bins=pair"))
    lit = np.argwhere(square[:, :, 0] > 200)
    assert 0 < len(lit) <= 4 and (lit[:, 0] >= len(square) - 2).all() and (lit[:, 1] < 2).all()


def test_infinite_errors_are_left_out():
    picture = draw("unitarysrc modes=8 ! bmctefused p=3 samples=1")
    assert np.isinf(read("histogram/error")).all()
    assert where(inside(picture), BAR).any() and not where(inside(picture), INK).any()


def test_a_frame_for_each_problem():
    """Some have no weight, and so no values."""
    np.save("in.npy", [np.array([[1, 1], [1, -1]]) / 2**0.5] * 8)
    for bins, log in (("mode", "false"), ("pattern", "true"), ("pair", "true")):
        run(
            f"unitarysrc location=in.npy ! bmctefused p=2 samples=1 bins={bins} ! tee name=t "
            f"! histsink location=out.h5 t. ! histplot width=960 log={log} ! multifilesink location=frame-%d"
        )
        has_values = [np.isfinite(values).any() for values in read("histogram/value")]
        has_colour = [np.ptp(inside(load(name)), axis=2).any() for name in sorted(glob("frame-*"))]
        assert has_colour == has_values and 0 < sum(has_values) < 8


def test_sizes():
    for width, height in ((161, 121), (3001, 120), (160, 2000)):
        for line in (MODES, f"{MODES} bins=pair", f"{MODES} bins=pattern"):
            picture = draw(line, "", width, height)
            assert np.ptp(picture, axis=2).any() and (picture[-1] == 255).all() and (picture[:, -1] == 255).all()


def test_titles_are_text():
    titles = ("", "%s%n", "<b>x</b>", "x", "café \ufffe", "two\nlines", "long " * 5000)
    pictures = [draw(MODES, f"title='\"{title}\"'") for title in titles]
    assert len({picture.tobytes() for picture in pictures}) == len(titles)
    assert all((picture[:, -5:] == 255).all() for picture in pictures)


def test_one_figure():
    slow = "unitarysrc ! modesampler samples=600 batch=100 ! identity sleep-time=100000 ! histreduce"
    for line in (slow, "unitarysrc count=3 ! bmctefused samples=100 over=problems"):
        run(f"{line} ! histplot ! {PNG}")
        png = Path("out.png").read_bytes()
        assert png.count(b"\x89PNG") == 1 and struct.unpack(">II", png[16:24]) == (960, 600)


def test_live_converges():
    line = "unitarysrc modes=8 ! modesampler samples=2000 batch=100 ! identity sleep-time=100000 ! histreduce"
    finished = draw(line)
    run(f"{line} ! histplot live=true ! videoconvert ! multifilesink location=frame-%03d")
    frames = [load(name) for name in sorted(glob("frame-*"))]
    assert len(frames) > 1 and (frames[-1] == finished).all()
    assert where(inside(frames[0]), INK).sum() > where(inside(finished), INK).sum()


def test_interrupted():
    for samples, options, status in (("1e17", [], 1), ("1e17", ["-e"], 1), ("inf", ["-e"], 0)):
        Path("running").unlink(missing_ok=True)
        process = start(
            f"unitarysrc ! bmctefused samples={samples} ! tee name=t ! queue ! histplot ! {PNG} "
            "t. ! queue ! histplot live=true ! pngenc ! multifilesink location=running",
            *options,
        )
        wait_until(Path("running").exists, process)
        assert end(process, signal.SIGINT).returncode == status, process.said
        assert Path("out.png").read_bytes().count(b"\x89PNG") == 1 - status


def test_beside_a_stock_sink():
    rows = "rngsrc samples=1e5 batch=100 ! tee name=t ! queue max-size-buffers=2 ! fakesink"
    assert launch(f"{rows} t. ! queue ! histreduce ! histplot ! {PNG}", timeout=100).returncode == 0
    assert Path("out.png").read_bytes().count(b"\x89PNG") == 1


def test_refusals():
    refused(f"unitarysrc count=2 ! bmctefused ! histplot ! {PNG}", "2 problems give a frame each")
    refused(f"{MODES} ! histplot live=true ! queue ! jpegenc ! queue ! filesink location=out.jpg", "multifilesink")
    refused(f"{MODES} ! histplot ! video/x-raw,format=I420 ! fakesink", "put videoconvert after it")
    refused(f"{MODES} ! histplot width=5 ! {PNG}", "width=5")
    refused(f"rngsrc ! histplot ! {PNG}", "takes a histogram")


main(globals())

"""Times checkpoints and merging."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from timing import RESULT, folder, launch, report

LINES = {
    "mode histogram": "unitarysrc ! bmctefused samples=inf ! histsink",
    "pattern histogram": "unitarysrc ! bmctefused samples=inf bins=pattern ! histsink",
    "table": "unitarysrc ! bosonsampler p=10 device=cpu threads=1 samples=inf ! h5sink",
    "integral": "integratefused expression=sin(x) samples=inf ! histsink",
}
SECONDS = 30


def checkpoints() -> None:
    """The sink logs each one's time, which is too small a share to see between two runs."""
    for name, line in LINES.items():
        command = ["timeout", "--signal=INT", str(SECONDS), "gst-launch-1.0", "-q", *line.split(), f"location={RESULT}"]
        log = subprocess.run(command, env=os.environ | {"GST_DEBUG": "mccheckpoint:4"}, capture_output=True, text=True)
        times = [float(seconds) for seconds in re.findall(r"saved in ([\d.]+) s", log.stderr)]
        report(f"{name}: {len(times)} checkpoints in {SECONDS} s", 100 * sum(times) / SECONDS, "%", most=1)


def merging() -> None:
    for name, line, merger in (
        ("pair histograms", "unitarysrc ! bmctefused bins=pair samples=1e6 {} ! histsink", "histmerge {} ! histsink"),
        ("tables of 1,000 rows", "unitarysrc ! bosonsampler samples=1e6 {} ! h5sink", "h5src {} ! h5sink"),
    ):
        location = f"location={folder.name}/part-%d.h5"
        shards = (f"gst-launch-1.0 -q {line.format(f'device=cpu shard={i}/1000')} {location}" for i in range(1000))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(subprocess.check_call, map(str.split, shards)))
        run = launch(merger.format(location))
        report(f"1,000 {name}, start to exit", run.wall, "s")
        report("its memory", run.host_bytes / 1e6, "MB")


SECTIONS = {"checkpoints": checkpoints, "merging": merging}

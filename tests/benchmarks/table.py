"""The table of docs/speed.md: every job through gst-launch and in an application, beside its peer and the hardware."""

import os
import re
import subprocess
import sys
import time
from functools import partial

import peers
from jobs import Job, array_library, every_job
from timing import device, has_gpu, play, program, scratch

CHAINS = """extern "C" __global__ void chains (double *out) {
  double a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
  for (int i = 0; i < 4096; i++) { a = a * 0.5 + 1; b = b * 0.5 + 1; c = c * 0.5 + 1; d = d * 0.5 + 1; }
  *out = a + b + c + d;
}"""


def ceilings() -> tuple[float, float]:
    """Operations in double precision, and bytes of memory, each a second."""
    _, xp = array_library()
    one, other = xp.ones((2, 1 << (29 if has_gpu() else 26)))
    passes = (
        (1, lambda: one.fill(2)),
        (2, lambda: xp.copyto(one, other)),
        (2, lambda: xp.negative(one, out=one)),
        (3, lambda: xp.add(one, other, out=one)),
    )
    bandwidth = max(moves * one.nbytes / peers.timed(work) for moves, work in passes)
    if not has_gpu():
        return float(subprocess.check_output(program("ceiling"))), bandwidth
    kernel = xp.RawKernel(CHAINS, "chains")
    return (4 * 4096 << 24) / peers.timed(lambda: kernel((1 << 16,), (256,), (one,))), bandwidth


def start_to_exit(line: str) -> float:
    began = time.perf_counter()
    subprocess.run(["gst-launch-1.0", "-q", *line.split()], check=True)
    return time.perf_counter() - began


def brief(seconds: float) -> str:
    return f"{float(f'{seconds:.2g}'):g}"


def row(job: Job, arithmetic: float, bandwidth: float) -> str:
    launched, embedded = (f"{job.line} ! {end.format(scratch('result'))}" for end in job.ends)
    ours = min(play(embedded)[0] for _ in range(2 if has_gpu() else 3))
    whole = min(start_to_exit(launched) for _ in range(1 if has_gpu() else 2))
    share = max(job.operations / arithmetic, job.moved / bandwidth) / ours
    try:
        theirs = job.seconds()
    except Exception as failure:
        print(f"{job.peer}: {failure}", file=sys.stderr)
        theirs = 0
    peer = f"{job.peer} | {brief(theirs)} | {brief(theirs / ours)}×" if theirs else "| |"
    return f"| {job.name} | {brief(whole)} | {brief(ours)} | {peer} | {f'{share:.0%}' if share else ''} |"


def unused_elements(text: str) -> set[str]:
    listing = subprocess.check_output(["gst-inspect-1.0"], text=True)
    return set(re.findall(r"^mc\w+: +(\w+):", listing, re.MULTILINE)) - set(text.split())


def print_table() -> None:
    arithmetic, bandwidth = ceilings()
    used = ""
    print(f"\n{device()}: {arithmetic:.2g} operations and {bandwidth:.2g} bytes a second\n")
    print("| Job | gst-launch | Embedded | Peer | Its time | Ratio | Ceiling |\n|---|---|---|---|---|---|---|")
    for job in every_job():
        print(row(job, arithmetic, bandwidth), flush=True)
        used += f" {job.line} {' '.join(job.ends)}"
    if not has_gpu() and unused_elements(used):
        sys.exit(f"no job uses {', '.join(unused_elements(used))}")


def in_own_process(**variables: str) -> None:
    """The peers' libraries count their threads when they are loaded."""
    subprocess.run([sys.executable, __file__], env=os.environ | variables, check=True)


SECTIONS = {
    "gpu": partial(in_own_process, GST_MC_DEVICE="cuda"),
    "cpu": partial(in_own_process, GST_MC_DEVICE="cpu", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1"),
}

if __name__ == "__main__":
    print_table()

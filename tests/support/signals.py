"""Starts a launch line, and sends it a signal once it has got somewhere."""

import shlex
import subprocess
import time

from harness import environment


def start(line, *options):
    """gst-launch listens for Ctrl-C from the time that it says it is playing."""
    process = subprocess.Popen(
        ["gst-launch-1.0", *options, *shlex.split(line)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment(),
    )
    process.said = ""
    while "New clock" not in process.said and (more := process.stdout.readline()):
        process.said += more
    return process


def end(process, how):
    process.send_signal(how)
    process.wait(120)
    with process.stdout:
        process.said += process.stdout.read()
    return process


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.said + process.stdout.read()
        time.sleep(0.005)

"""An install into a conda-forge environment works with nothing but the path set. ./conda makes one for this."""

import os
from pathlib import Path

from harness import main
from user import User, check_headers, check_headline, check_tutorial

PREFIX = Path(os.environ["CONDA_PREFIX"])
PATH = f"{PREFIX}/bin:/usr/bin:/bin"


def test_headline():
    check_headline(User(PATH=PATH), PREFIX / "lib/gstreamer-1.0")


def test_libraries_come_from_the_environment():
    lines = User().run(f"ldd '{PREFIX}/lib/gstreamer-1.0/libgstmcresults.so'").splitlines()
    for name in "libgstmontecarlo", "libmckernels", "libgstreamer", "libhdf5", "libopenblas", "libgomp":
        assert any(name in line and str(PREFIX) in line for line in lines), (name, lines)


def test_can_be_extended():
    check_headers(User(PATH=PATH))
    check_tutorial(User(PATH=PATH))


main(globals())

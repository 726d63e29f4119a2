"""How to start another Python that runs this same code."""

import os
import sys

PYTHON = (sys.executable, "-P")  # or a merchant's own email.py, in the working folder, would be imported


def with_this_path() -> dict[str, str]:
    """The environment in which it finds the packages that this one has."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}

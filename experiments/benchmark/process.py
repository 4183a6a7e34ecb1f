"""Time a whole command, and find its peak memory."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


# A process starts with its parent's peak memory, so the parent has to be a small one.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def python(*arguments: str, **env: str) -> Cost:
    """Run Python in a folder of its own, with bytecode cached as it is once installed."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), **env}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        measuring = [sys.executable, "-c", _MEASURE, *arguments]
        printed = subprocess.check_output(measuring, cwd=folder, env=environment)
    return Cost(*map(float, printed.split()))


def command(words: str, repeats: int = 1, **env: str) -> Cost:
    """The quickest of some runs of `python -m sim`."""
    return min(python("-m", "sim", *words.split(), **env) for _ in range(repeats))

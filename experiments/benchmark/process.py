"""Time a whole command, and find its peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: str, **env: str) -> Cost:
    """Run Python in a folder of its own, with bytecode cached as it is once installed."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), **env}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        start, command = time.perf_counter(), [sys.executable, *arguments]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Cost(seconds, usage.ru_maxrss / 1024)


def command(words: str, repeats: int = 1, **env: str) -> Cost:
    """The quickest of some runs of `python -m sim`."""
    return min(python("-m", "sim", *words.split(), **env) for _ in range(repeats))

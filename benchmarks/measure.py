"""Timing a call, and a whole process with its peak memory.

A child's peak memory starts from its parent's, so each command runs under this file, which imports almost nothing.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def best_seconds(work: Callable[[], object]) -> float:
    """The quickest of up to seven calls; slow work runs once."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 3:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def python(*arguments: object, repeats: int = 1) -> Run:
    """The quickest of several runs of this Python."""
    command = [sys.executable, "-I", "-S", __file__, sys.executable, *map(str, arguments)]
    return min(Run(*json.loads(subprocess.check_output(command))) for _ in range(repeats))


def _watch(command: list[str]) -> None:
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output = child.stdout.read() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    print(json.dumps([time.perf_counter() - started, usage.ru_maxrss / unit, output]))


if __name__ == "__main__":
    _watch(sys.argv[1:])

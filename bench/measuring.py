"""Runs a command, and reports what it took."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from attrs import frozen

from bench.footprint import Footprint

VERIFY = str(Path(sys.executable).with_name("verify"))


def program(name: str) -> str:
    """On the path, or beside our interpreter, where pip puts `iree-opt`."""
    found = shutil.which(name) or shutil.which(name, path=Path(VERIFY).parent)
    return os.path.abspath(found or sys.exit(f"no such program: {name}"))


@frozen
class Cost:
    seconds: float
    megabytes: float
    """Of the largest process."""
    all_megabytes: float
    """Of all the processes together. It is sampled, and so tells little of a short command."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _once(command: Sequence[object], statuses: Collection[int]) -> Cost:
    with TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        (footprint := Footprint(process.pid)).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        largest = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        cost = Cost(seconds, largest, footprint.peak(), output.read())
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} exits with {process.returncode}:\n{cost.output[-2000:]}")
    return cost


def measured(
    *command: object, runs: int = 3, statuses: Collection[int] = (0,), before: Callable[[], object] = lambda: None
) -> Cost:
    """The median time. Any other exit status ends the benchmark, since the work was not done."""
    costs = []
    for _ in range(runs):
        before()
        costs.append(_once(command, statuses))
    memory = max(cost.megabytes for cost in costs), max(cost.all_megabytes for cost in costs)
    return Cost(median(cost.seconds for cost in costs), *memory, costs[-1].output)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))

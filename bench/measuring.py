"""Runs a command, and reports what it took."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from threading import Event, Timer

from attrs import evolve, frozen

from bench.footprint import Footprint

VERIFY = str(Path(sys.executable).with_name("verify"))


def program(name: str) -> str:
    """On the path, or beside our interpreter, where pip puts `iree-opt`."""
    found = shutil.which(name) or shutil.which(name, path=Path(VERIFY).parent)
    return os.path.abspath(found or sys.exit(f"no such program: {name}"))


@frozen
class Cost:
    seconds: float
    processor_seconds: float
    """User and system time, of the process and of every descendant that was waited for."""
    megabytes: float
    """Of the largest process."""
    all_megabytes: float
    """Of all the processes together. It is sampled, and so tells little of a short command."""
    output: str
    status: int | None
    """None if it ran out of time."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


@contextmanager
def one_core() -> Iterator[None]:
    """Children inherit this. Not every system can pin a process, and there `-j 1` has to do."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def _deadline(group: int, timeout: float | None) -> Iterator[Event]:
    """It kills the whole group, since a tool's solver would go on taking the core. The event says that it did."""
    is_killed = Event()
    if timeout is None:
        yield is_killed
        return

    def kill() -> None:
        is_killed.set()
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)

    (timer := Timer(timeout, kill)).start()
    try:
        yield is_killed
    except BaseException:
        # Ctrl-C does not reach a group of its own.
        kill()
        raise
    finally:
        timer.cancel()


def attempted(*command: object, timeout: float | None = None, environment: Mapping[str, str] | None = None) -> Cost:
    """One run, however it ends."""
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=timeout is not None,
        )
        with _deadline(process.pid, timeout) as is_killed:
            (footprint := Footprint(process.pid)).start()
            _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Cost(
            seconds=seconds,
            processor_seconds=usage.ru_utime + usage.ru_stime,
            megabytes=usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)),
            all_megabytes=footprint.peak(),
            output=output.read(),
            status=None if is_killed.is_set() else process.returncode,
        )


def _typical(costs: Sequence[Cost]) -> Cost:
    return evolve(
        costs[-1],
        seconds=median(cost.seconds for cost in costs),
        processor_seconds=median(cost.processor_seconds for cost in costs),
        megabytes=max(cost.megabytes for cost in costs),
        all_megabytes=max(cost.all_megabytes for cost in costs),
    )


def measured(
    *command: object, runs: int = 3, statuses: Collection[int] = (0,), before: Callable[[], object] = lambda: None
) -> Cost:
    """The median time. Any other exit status ends the benchmark, since the work was not done."""
    costs = []
    for _ in range(runs):
        before()
        costs.append(cost := attempted(*command))
        if cost.status not in statuses:
            sys.exit(f"{' '.join(map(str, command))} exits with {cost.status}:\n{cost.output[-2000:]}")
    return _typical(costs)


def alternating(*sides: Callable[[], Cost], runs: int) -> list[Cost]:
    """The median time of each side. They take turns, so that a machine whose speed drifts favours none."""
    rounds = [[side() for side in sides] for _ in range(runs)]
    return [_typical(costs) for costs in zip(*rounds, strict=True)]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))

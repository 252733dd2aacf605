"""Runs each job in a process of its own, which can be killed. Z3 does not always heed a timeout."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from attrs import frozen

T = TypeVar("T")

Job = Callable[[], Iterable[T]]

_STACK_DEPTH = 10_000


@frozen
class Ended:
    """A job's last message."""

    failure: str | None = None
    timed_out: bool = False


def _work(job: Job[T], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a rule prints must not end up in the JSON.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.setrecursionlimit(_STACK_DEPTH)
    # Terms are interned for the life of the process, so a collection would find little to free.
    gc.disable()
    try:
        for message in job():
            pipe.send(message)
        pipe.send(Ended())
    except BaseException as error:
        pipe.send(Ended(f"{type(error).__name__}: {error}"))


class _Worker(Generic[T]):
    def __init__(self, number: int, job: Job[T]) -> None:
        self.number = number
        self.pipe, theirs = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(target=_work, args=(job, theirs), daemon=True)
        self._process.start()
        theirs.close()
        self.heard = time.monotonic()

    def receive(self) -> T | Ended:
        self.heard = time.monotonic()
        try:
            message: T | Ended = self.pipe.recv()
        except EOFError:
            self._process.join()
            return Ended(f"its worker died with status {self._process.exitcode}")
        return message

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run_jobs(jobs: Sequence[Job[T]], workers: int, timeout: float) -> Iterator[tuple[int, T | Ended]]:
    """Each message with the number of its job, as it arrives. A job may be silent for `timeout` seconds."""
    waiting = deque(enumerate(jobs))
    running: list[_Worker[T]] = []
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                running.append(_Worker(*waiting.popleft()))
            patience = min(worker.heard for worker in running) + timeout - time.monotonic()
            ready = wait([worker.pipe for worker in running], max(patience, 0))
            for worker in list(running):
                if worker.pipe in ready:
                    message = worker.receive()
                elif time.monotonic() - worker.heard >= timeout:
                    message = Ended(f"no answer within {timeout:g} s", timed_out=True)
                else:
                    continue
                if isinstance(message, Ended):
                    worker.stop()
                    running.remove(worker)
                yield worker.number, message
    finally:
        for worker in running:
            worker.stop()


def default_workers() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

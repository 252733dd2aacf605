"""Runs jobs in processes that can be killed. Z3 does not always heed a timeout."""

from __future__ import annotations

import gc
import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from attrs import frozen

from verify.run.glibc import tune_worker
from verify.smt.terms.dag import forget_labels, term_count
from verify.toolchain.compiler import stop_tools

T = TypeVar("T")

Job = Callable[[], Iterable[T]]

_STACK_DEPTH = 10_000
_GRACE_SECONDS = 0.05
_MAX_TERMS = 150_000
"""In a worker that takes another job. They are never freed."""
_MAX_GROWTH = 300 << 20
"""In bytes, of the same. What a solver has once taken is seldom handed back."""
_STOPPING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)


@frozen
class Ended:
    """A job's last message."""

    failure: str | None = None
    timed_out: bool = False
    is_large: bool = False
    """The worker has grown, and should take no other job."""


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << (0 if sys.platform == "darwin" else 10)


def _leave(*_: object) -> None:
    stop_tools()
    os._exit(1)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Around a fork. The command's handlers raise, and in a hook of `fork` Python would print that and go on.

    The new worker inherits those handlers, so it lets signals in only once it has set its own.
    """
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING_SIGNALS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING_SIGNALS)


_own_pipe: list[Connection] = []
_sending = threading.Lock()


def send_early(message: object) -> None:
    """From deep inside a job, as if it had yielded `message`. Outside a worker it does nothing."""
    with _sending:
        for pipe in _own_pipe:
            pipe.send(message)


def _work(jobs: Sequence[Job[T]], pipe: Connection) -> None:
    _own_pipe.append(pipe)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING_SIGNALS)
    # What a rule prints must not end up in the JSON.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.setrecursionlimit(_STACK_DEPTH)
    tune_worker()
    # Terms are interned for the life of the process, so only a finished job leaves much to free.
    gc.disable()
    gc.freeze()
    limit = _peak_bytes() + _MAX_GROWTH
    while True:
        try:
            job = jobs[pipe.recv()]
        except EOFError:
            return
        try:
            for message in job():
                pipe.send(message)
            pipe.send(Ended(is_large=term_count() > _MAX_TERMS or _peak_bytes() > limit))
        except MemoryError:
            pipe.send(Ended("its worker ran out of memory"))
        except BaseException as error:
            pipe.send(Ended(f"{type(error).__name__}: {error}"))
        forget_labels()
        gc.collect()
        gc.freeze()


class _Worker(Generic[T]):
    def __init__(self, jobs: Sequence[Job[T]]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=_work, args=(jobs, theirs), daemon=True)
        self._process.start()
        theirs.close()
        self.is_busy = False

    def start(self, number: int) -> _Worker[T]:
        self.number, self.heard = number, time.monotonic()
        self.is_busy = True
        # If it has died already, `receive` says how.
        with suppress(ConnectionError):
            self.pipe.send(number)
        return self

    def receive(self) -> T | Ended:
        self.heard = time.monotonic()
        try:
            message: T | Ended = self.pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            status = self._process.exitcode or 0
            if status >= 0:
                return Ended(f"its worker died with status {status}")
            hint = ", which may be for lack of memory" * (status == -signal.SIGKILL)
            return Ended(f"its worker was killed by {signal.Signals(-status).name}{hint}")
        self.is_busy = not isinstance(message, Ended)
        return message

    def stop(self) -> None:
        if self.is_busy:
            # This lets it stop a compiler that it runs.
            self._process.terminate()
            self._process.join(_GRACE_SECONDS)
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run_jobs(
    jobs: Sequence[Job[T]], workers: int, timeout: float, groups: Sequence[object] | None = None, until: float = inf
) -> Generator[tuple[int, T | Ended], None, None]:
    """Each message with the number of its job, as it arrives. A job may be silent for `timeout` seconds.

    Neighbouring jobs in the same one of `groups` may share a process. None starts after the monotonic time `until`.
    """
    waiting = deque(range(len(jobs)))
    running: list[_Worker[T]] = []
    try:
        while True:
            while waiting and len(running) < workers and time.monotonic() < until:
                with _signals_held():
                    running.append(_Worker(jobs).start(waiting.popleft()))
            if not running:
                return
            patience = min(worker.heard for worker in running) + timeout - time.monotonic()
            ready = wait([worker.pipe for worker in running], max(patience, 0))
            for worker in list(running):
                if worker.pipe in ready:
                    message = worker.receive()
                elif time.monotonic() - worker.heard >= timeout:
                    message = Ended(f"no answer within {timeout:g} s", timed_out=True)
                else:
                    continue
                number = worker.number
                if isinstance(message, Ended):
                    is_alike = groups and waiting and groups[waiting[0]] == groups[number]
                    if is_alike and not message.failure and not message.is_large:
                        worker.start(waiting.popleft())
                    else:
                        worker.stop()
                        running.remove(worker)
                yield number, message
    finally:
        for worker in running:
            worker.stop()


def default_workers() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

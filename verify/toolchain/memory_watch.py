"""Stops a tool that eats memory, before the system picks a victim of its own.

A limit on its address space would not do: a sanitizer's build reserves terabytes.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_SECONDS_BETWEEN_LOOKS = 0.1
_RESERVE = 512 << 20
"""With less than this left on the machine, any tool that has more is stopped."""


def _watch(pid: int, limit: float, is_over: threading.Event, stop: Callable[[], None]) -> None:
    if is_over.wait(_SECONDS_BETWEEN_LOOKS):
        return
    import psutil  # Most tools are done before it is needed.

    ours = psutil.Process()
    start = ours.memory_info().rss
    while not is_over.is_set():
        with suppress(psutil.Error):
            tool = psutil.Process(pid)
            # What it prints piles up in our own memory.
            used = sum(each.memory_info().rss for each in (ours, tool, *tool.children(recursive=True))) - start
            if used > limit or psutil.virtual_memory().available < _RESERVE < used:
                stop()
                return
        is_over.wait(_SECONDS_BETWEEN_LOOKS)


@contextmanager
def watched(pid: int, limit: float, kill: Callable[[], None]) -> Iterator[threading.Event]:
    """The event is set if the process had to be killed. `limit` is in bytes."""
    is_over, is_killed = threading.Event(), threading.Event()

    def stop() -> None:
        is_killed.set()
        kill()

    watcher = threading.Thread(target=_watch, args=(pid, limit, is_over, stop), daemon=True)
    watcher.start()
    try:
        yield is_killed
    finally:
        is_over.set()
        watcher.join()

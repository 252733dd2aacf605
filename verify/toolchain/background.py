"""Waits for tools in threads. To import `concurrent.futures` takes as long as some commands need for their proofs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

S = TypeVar("S")
T = TypeVar("T")


class Background(Generic[T]):
    """A call that has been started in a thread of its own. The process does not end before it does."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(function,))
        self._thread.start()

    def _run(self, function: Callable[[], T]) -> None:
        try:
            self._result = function()
        except BaseException as error:
            self._error = error

    def result(self) -> T:
        """Waits for it, and raises what it has raised."""
        self._thread.join()
        if self._error is not None:
            raise self._error
        return self._result


def side_by_side(function: Callable[[S], T], items: Iterable[S], ways: int) -> list[T]:
    """As `map`, with that many calls under way at a time."""
    listed = list(items)
    if min(ways, len(listed)) <= 1:
        return list(map(function, listed))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(ways) as pool:
        return list(pool.map(function, listed))

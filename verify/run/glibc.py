"""Tunes glibc's allocator for Z3, each of whose contexts fills 16 MB. With another C library it does nothing."""

from __future__ import annotations

import ctypes
import platform
import signal

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_PR_SET_PDEATHSIG = 1

_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_one_heap() -> None:
    """Before any thread starts. A worker's would take over its heap, which is not the one that `tune_worker` tunes."""
    if _libc:
        _libc.mallopt(_M_ARENA_MAX, 1)


def tune_worker() -> None:
    if _libc is None:
        return
    keep_one_heap()
    # Were a context's memory handed back, page faults would take a tenth of the time.
    _libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
    _libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
    # A worker inside Z3 would not notice that the command has been killed.
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

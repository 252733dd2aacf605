"""Finds and runs `mlir-opt`."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from glob import glob
from math import inf
from pathlib import Path

from attrs import frozen

from verify.base.releases import MAIN, MAIN_VERSION, Release, stand_in
from verify.toolchain.memory_watch import watched

DEFAULT_TIMEOUT = 30.0
_MEMORY_FOR_SMALL_INPUTS = 2 << 30
_BAD_FLAGS = re.compile(
    r"Unknown command line argument|does not refer to a registered pass|Too many positional|for the --?\S+ option"
    r"|no such option|failed to add `|pass pipeline"
)
_LAST_WORDS = re.compile(r"Assertion .* failed|UNREACHABLE executed.*|LLVM ERROR: .*")
_FRAME = re.compile(r"(?m)^\d+ +(\S+) +0x[0-9a-f]*([0-9a-f]{3})\b ?(.*)")
"""Where a library is loaded differs from run to run, but the place within a page does not."""
_HANDLER_FRAMES, _TELLING_FRAMES = 10, 3


class ToolError(Exception):
    """A tool is missing, or cannot be run."""


@frozen
class Completed:
    """One run of the compiler, however it ended."""

    status: int | None
    """None if it ran out of time or of memory."""
    output: str
    errors: str
    ate_memory: bool = False

    @property
    def succeeded(self) -> bool:
        return self.status == 0

    @property
    def signal(self) -> str | None:
        """`iree-opt` is a wrapper that reports signal N as status 256 - N, and a shell as 128 + N."""
        status = self.status or 0
        number = -status if status < 0 else 256 - status if status > 192 else status - 128
        return next((known.name for known in signal.Signals if known.value == number), None)

    @property
    def crashed(self) -> bool:
        return self.status not in (None, 0, 1) or (self.status == 1 and "LLVM ERROR" in self.errors)

    @property
    def rejects_flags(self) -> bool:
        return self.status == 1 and _BAD_FLAGS.search(self.errors) is not None

    @property
    def first_error(self) -> str:
        found = re.search(r"(?:error|ERROR): (.*)", self.errors)
        return found[1] if found else self.errors.strip().partition("\n")[0]

    @property
    def _own_frames(self) -> list[tuple[str, str, str]]:
        """The library, the place and the function of each, the innermost first."""
        frames = _FRAME.findall(self.errors)
        # The handler of the signal, and `abort`, come first. They end with the last frame in the system's library.
        system = (n for n, (name, *_) in enumerate(frames[:_HANDLER_FRAMES], 1) if re.match(r"lib(c\.|system)", name))
        start = max(system, default=0)
        return frames[start : (start or _HANDLER_FRAMES) + _TELLING_FRAMES]

    @property
    def crash_site(self) -> str:
        """The same for two crashes in one place of one build. Empty if it printed neither a message nor a stack."""
        places = (f"{library}+{place}" for library, place, _ in self._own_frames)
        return " ".join([*_LAST_WORDS.findall(self.errors)[:1], *places])

    @property
    def crashed_in(self) -> str:
        """The innermost function that the top of the stack names. Only those that a library exports have names."""
        return next((name.partition("(")[0] for *_, name in self._own_frames if name), "")

    @property
    def failure(self) -> str:
        if self.ate_memory:
            return "it eats memory"
        return "it hangs" if self.status is None else self.signal or self.first_error or f"exit status {self.status}"


_running: set[int] = set()
_stopped = threading.Event()


def _kill(group: int) -> None:
    """The whole group, since a wrapper leaves its compiler behind."""
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def stop_tools() -> None:
    """Kills those that any thread runs, and lets none start. Ctrl-C does not reach them by itself."""
    _stopped.set()
    for group in list(_running):
        _kill(group)


def run_tool(
    command: Sequence[str],
    text: str | bytes,
    timeout: float,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    max_memory: float = inf,
) -> Completed:
    """It runs in `folder`, with `variables` added to our environment. `max_memory` is in bytes."""
    # Symbolising a stack trace takes seconds, and no one reads it.
    environment = {**os.environ, **(variables or {}), "LLVM_DISABLE_SYMBOLIZATION": "1"}
    data = text.encode(errors="replace") if isinstance(text, str) else text
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
    with process, watched(process.pid, max_memory, partial(_kill, process.pid)) as is_killed:
        try:
            _running.add(process.pid)
            if _stopped.is_set():
                raise KeyboardInterrupt
            output, errors = process.communicate(data, timeout)
            if is_killed.is_set():
                return Completed(None, "", "", ate_memory=True)
            return Completed(process.returncode, output.decode(errors="replace"), errors.decode(errors="replace"))
        except subprocess.TimeoutExpired:
            return Completed(None, "", "")
        finally:
            _kill(process.pid)
            _running.discard(process.pid)


def _unwrapped(path: str) -> str:
    """The binary behind pip's `iree-opt`, a Python script that takes ten times as long to start."""
    script = Path(path)
    binaries = script.parent.parent.glob("lib/python*/site-packages/iree/compiler/_mlir_libs/iree-opt")
    return str(next(binaries, path)) if script.name == "iree-opt" else path


class Compiler:
    """An `mlir-opt`, or a project's own build of it, and what it has told us of itself."""

    def __init__(self, path: str, timeout: float = DEFAULT_TIMEOUT, max_memory: float = inf) -> None:
        self.path, self.timeout, self.max_memory = path, timeout, max_memory
        self._binary = os.path.abspath(_unwrapped(shutil.which(path) or path))

    def run(
        self,
        text: str | bytes,
        flags: Sequence[str] = (),
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Completed:
        return run_tool([self._binary, *flags], text, self.timeout, folder, variables, self.max_memory)

    def for_small_inputs(self, share_of_timeout: float = 1) -> Compiler:
        """On those, only a compiler that has run away takes gigabytes."""
        return Compiler(self.path, self.timeout * share_of_timeout, _MEMORY_FOR_SMALL_INPUTS)

    def _answer(self, flag: str, pattern: str) -> re.Match[str]:
        answer = self.run("", [flag])
        if answer.status is None:
            raise ToolError(f"{self.path} hangs: it does not answer {flag} within {self.timeout:g} s")
        if not (found := re.search(pattern, answer.output)):
            raise ToolError(f"{self.path} does not answer {flag} as mlir-opt does")
        return found

    @cached_property
    def _version(self) -> re.Match[str]:
        return self._answer("--version", r"LLVM version (\d+)[.\d]*(git)?")

    @property
    def major_version(self) -> int:
        return int(self._version[1])

    @cached_property
    def release(self) -> str:
        """Its major version, which may have no model, or `main` for a snapshot of the same one as ours."""
        return MAIN if self.major_version == MAIN_VERSION and self._version[2] else str(self.major_version)

    @property
    def modelled_as(self) -> Release:
        return stand_in(self.release)

    @cached_property
    def dialects(self) -> frozenset[str]:
        """Those of this build. A release says nothing of them: IREE's leaves out index, and adds its own."""
        return frozenset(re.findall(r"\w+", self._answer("--show-dialects", r"(?s)Available Dialects:(.*)")[1]))


def newest_versioned(name: str) -> str | None:
    # Unlike `Path.glob`, this passes over a folder that cannot be read, such as another user's after `su`.
    found = (Path(folder, file) for folder in os.get_exec_path() for file in glob(f"{name}-[0-9]*", root_dir=folder))
    versions = {int(version): str(path) for path in found if (version := path.name[len(name) + 1 :]).isdigit()}
    return versions[max(versions)] if versions else None


def find_compiler(named: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Compiler:
    if named := named or os.environ.get("MLIR_OPT"):
        path = shutil.which(named)
        if path is None:
            raise ToolError(f"no such compiler: {named}")
        return Compiler(path, timeout)
    # The `mlir` extra installs iree-opt beside our interpreter, which need not be on the path.
    beside = str(Path(sys.executable).parent)
    path = (
        shutil.which("mlir-opt")
        or newest_versioned("mlir-opt")
        or shutil.which("iree-opt")
        or shutil.which("iree-opt", path=beside)
    )
    if path is None:
        raise ToolError("no mlir-opt found; name one with --mlir-opt or $MLIR_OPT, or `pip install iree-base-compiler`")
    return Compiler(path, timeout)

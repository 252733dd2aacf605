"""Runs the compiler on many small functions at once, since starting it costs more than its work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from attrs import frozen

from verify.toolchain.compiler import Compiler

FUNCTION = "probe"
"""The name of the one function in each text."""

_MARKER = "// -----\n"
_FLAGS = ("--split-input-file", "--mlir-print-op-generic", "--mlir-disable-threading")
_NAME = re.compile(rf'(?<=[@"]){FUNCTION}(\d*)\b')


@frozen
class Failed:
    reason: str
    crashed: bool


def run_batch(compiler: Compiler, texts: Iterable[str], flags: Sequence[str] = ()) -> dict[str, str | Failed]:
    """What the compiler prints for each text, in generic form. A crash or a hang costs only the text that caused it."""
    distinct = list(dict.fromkeys(texts))
    if not distinct:
        return {}
    # A text that fails prints nothing, so the outputs are told apart by name.
    numbered = (_NAME.sub(f"{FUNCTION}{number}", text) for number, text in enumerate(distinct))
    ran = compiler.run(_MARKER.join(numbered), [*_FLAGS, *flags])
    if ran.status not in (0, 1) or (ran.status == 1 and "LLVM ERROR" in ran.errors):
        if len(distinct) == 1:
            return {distinct[0]: Failed(ran.failure, crashed=True)}
        half = len(distinct) // 2
        return run_batch(compiler, distinct[:half], flags) | run_batch(compiler, distinct[half:], flags)
    named = ((_NAME.search(chunk), chunk) for chunk in ran.output.split(_MARKER))
    printed = {int(name[1]): _NAME.sub(FUNCTION, chunk) for name, chunk in named if name}
    failure = Failed(ran.failure if len(distinct) == 1 else "it reports an error", crashed=False)
    return {text: printed.get(number, failure) for number, text in enumerate(distinct)}

"""Runs the compiler on many texts at once, since starting it costs more than its work."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from attrs import evolve, frozen

from verify.toolchain.background import side_by_side
from verify.toolchain.compiler import Compiler, Completed

FUNCTION = "probe"
"""A name for the one function of a text."""
GENERIC = ("--mlir-print-op-generic", "--mlir-disable-threading")
_MARKER = "// -----\n"
_WAYS_AFTER_A_HANG = 16


@frozen
class Piece:
    """What came of one text."""

    ran: Completed
    first_line: int = 1
    """Where the text was in the compiler's input."""
    is_alone: bool = True
    """If not, the compiler's errors may be about other texts."""


def parts_of(count: int, ways: int) -> list[range]:
    size = -(-count // ways)
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def run_together(
    compiler: Compiler, texts: Sequence[str], flags: Sequence[str], on_run: Callable[[], None] = lambda: None
) -> list[Piece]:
    """A crash or a hang costs only the text that caused it. `on_run` is called before each run."""
    on_run()
    if len(texts) <= 1:
        return [Piece(compiler.run(text, flags)) for text in texts]
    texts = [f"{text}\n" for text in texts]
    ran = compiler.run(_MARKER.join(texts), ["--split-input-file", *flags])
    outputs = f"\n{ran.output}".split(f"\n{_MARKER[:-1]}")
    if ran.status is not None and not ran.crashed and len(outputs) == len(texts):
        # A text that fails prints nothing.
        own = (evolve(ran, status=0 if output.strip() else 1, output=f"{output[1:]}\n") for output in outputs)
        lines = accumulate((text.count("\n") + 1 for text in texts), initial=1)
        return [Piece(each, line, is_alone=False) for each, line in zip(own, lines, strict=False)]
    if ran.rejects_flags:
        return [Piece(ran)] * len(texts)
    # Each level of the search waits for a hang again, so that one goes wide.
    parts = parts_of(len(texts), _WAYS_AFTER_A_HANG if ran.status is None else 2)
    found = side_by_side(
        lambda part: run_together(compiler, [texts[number] for number in part], flags, on_run),
        parts,
        len(parts) if ran.status is None else 1,
    )
    return [piece for pieces in found for piece in pieces]


@frozen
class Failed:
    """In the place of the output for a text that the compiler rejected or crashed on."""

    reason: str
    crashed: bool


def _output(piece: Piece) -> str | Failed:
    ran = piece.ran
    if ran.succeeded:
        return ran.output
    return Failed(ran.failure if piece.is_alone else "it reports an error", ran.crashed or ran.status is None)


def run_batch(compiler: Compiler, texts: Iterable[str], flags: Sequence[str] = ()) -> dict[str, str | Failed]:
    """What the compiler prints for each text, in generic form."""
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, map(_output, run_together(compiler, distinct, [*GENERIC, *flags])), strict=True))

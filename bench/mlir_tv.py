"""`verify tv` beside mlir-tv, on those of the project's own pairs that both decide."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from bench.measuring import VERIFY, Cost, alternating, attempted, heading, measured, one_core, row
from bench.pairs import Pair, written

_TIMEOUT = 3.0
_DECIDED = ("proved", "refuted", "vacuous")
_THEIR_STATUSES = (0, 102, 103)
"""Correct, another value, and more undefined behaviour. With any other, what it printed may not be its last word."""
_THEIR_FUNCTION = re.compile(r"(?m)^=+ Function (\S+) =+$")
_THEIR_RESULT = re.compile(r"(?m)^== Result: (.*?)(?: ==)?$")
_THEIR_VERDICTS = {"correct": "proved", "correct (source is always undefined)": "vacuous", "timeout": "unknown"}
"""Any other result names a fault."""

_Verdicts = dict[str, str]
"""By the name of the function, for those that are decided."""


@frozen
class _Answer:
    """Of a process for one pair."""

    verdict: str
    seconds: float


def _ours(files: Sequence[Path]) -> Cost:
    """It keeps its own long timeout, so that no pair is left out for being slow on our side."""
    return measured(VERIFY, "tv", *files, "-j", 1, "--no-cache", "--json", runs=1, statuses=range(4))


def _our_verdicts(cost: Cost) -> _Verdicts:
    return {each["name"]: each["verdict"] for each in json.loads(cost.output)["results"] if each["verdict"] in _DECIDED}


def _their_verdicts(cost: Cost) -> _Verdicts:
    """The status is not enough, since it is 0 where nothing was checked."""
    if cost.status not in _THEIR_STATUSES:
        return {}
    _, *parts = _THEIR_FUNCTION.split(cost.output)
    # It prints a result for each abstraction that it tries, and the last one counts.
    results = {name: _THEIR_RESULT.findall(text) for name, text in zip(parts[::2], parts[1::2], strict=True)}
    verdicts = {name: _THEIR_VERDICTS.get(found[-1], "refuted") for name, found in results.items() if found}
    return {name: verdict for name, verdict in verdicts.items() if verdict in _DECIDED}


def _one_by_one(
    tool: Path, pairs: Sequence[Pair], folder: Path, timeout: float
) -> tuple[dict[Pair, _Answer], dict[Pair, _Answer]]:
    """The pairs that each decides. Ours is asked only about those that the peer decides, since no others are timed."""
    ours, theirs = {}, {}
    for pair in pairs:
        files = written([pair], folder)
        if verdict := _their_verdicts(cost := attempted(tool, *files, timeout=timeout)).get(pair.function):
            theirs[pair] = _Answer(verdict, cost.seconds)
            if verdict := _our_verdicts(cost := _ours(files)).get(pair.function):
                ours[pair] = _Answer(verdict, cost.seconds)
    return ours, theirs


def _together(cost: Cost, verdicts: _Verdicts, alone: dict[Pair, _Answer]) -> float | str:
    """The time of one call counts only if it gave every verdict that the separate ones did."""
    lost = sum(verdicts.get(pair.function) != answer.verdict for pair, answer in alone.items())
    ending = "out of time" if cost.status is None else f"exit status {cost.status}"
    return f"{lost} verdicts lost or changed ({ending} after {cost.seconds:.2f} s)" if lost else cost.seconds


def _compare(title: str, ours: float | str, theirs: float | str) -> None:
    ratio = "" if isinstance(ours, str) or isinstance(theirs, str) else f"{theirs / ours:.2f}"
    row(title, *(each if isinstance(each, str) else f"{each:.2f} s" for each in (ours, theirs)), ratio)


def _times(tool: Path, ours: dict[Pair, _Answer], theirs: dict[Pair, _Answer], folder: Path, timeout: float) -> None:
    our_sum, their_sum = (sum(answer.seconds for answer in side.values()) for side in (ours, theirs))
    files, ample = written(list(ours), folder), timeout + 3 * their_sum
    our_cost, their_cost = alternating(lambda: _ours(files), lambda: attempted(tool, *files, timeout=ample), runs=3)
    our_call = _together(our_cost, _our_verdicts(our_cost), ours)
    heading(f"The {len(ours)} pairs that both decide", "`verify tv`", "mlir-tv", "Times faster")
    _compare("ours in one call, theirs a process for each", our_call, their_sum)
    _compare("both a process for each", our_sum, their_sum)
    _compare("both in one call", our_call, _together(their_cost, _their_verdicts(their_cost), theirs))


def run(tool: Path, pairs: Sequence[Pair], folder: Path, timeout: float = _TIMEOUT) -> None:
    """A process for each pair is run once, and one call for all is the median of three."""
    with one_core():
        ours, theirs = _one_by_one(tool, pairs, folder, timeout)
        differing = [pair for pair in ours if ours[pair].verdict != theirs[pair].verdict]
        heading("Pairs", "Count")
        row("in the project's tests", len(pairs))
        row(f"that mlir-tv decides in {timeout:g} s", len(theirs))
        row("of those, that `verify tv` decides", len(ours))
        row("of those, with the same verdict", len(ours) - len(differing))
        if ours:
            _times(tool, ours, {pair: theirs[pair] for pair in ours}, folder, timeout)
    print()
    for pair in differing:
        print(f"Ours {ours[pair].verdict}, theirs {theirs[pair].verdict}: {pair.title}")

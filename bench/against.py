"""The working tree beside a Git revision of the project, with the same interpreter and libraries."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Sequence
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

from attrs import frozen

from bench.functions import TYPICAL_PAIR
from bench.measuring import Cost, alternating, heading, measured, row
from bench.trees import VERIFY_HERE, extracted, working_copy
from verify.toolchain.compiler import find_compiler

_Result = dict[str, Any]
_Results = Sequence[_Result]


@frozen
class Sides:
    revision: str
    trees: tuple[Path, Path]
    """Ours, and then the revision's, as in every pair of figures here."""

    @classmethod
    def copied(cls, revision: str, folder: Path) -> Sides:
        return cls(revision, (working_copy(folder), extracted(revision, folder)))


def _verify(tree: Path, *arguments: object, statuses: Collection[int] = (0,)) -> Cost:
    with chdir(tree):
        return measured(*VERIFY_HERE, *arguments, "--no-cache", runs=1, statuses=statuses)


def _heading(command: str, sides: Sides) -> None:
    heading(f"`verify {command} --no-cache`", "Ours", f"`{sides.revision}`", "Times faster")


def _times(title: str, ours: float, theirs: float) -> None:
    row(title, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.2f}" if ours else "")


def _counts(title: str, both: Sequence[_Results], is_counted: Callable[[_Result], object]) -> None:
    row(title, *(sum(bool(is_counted(each)) for each in results) for results in both), "")


def _in_common(title: str, both: Sequence[_Results], key: Callable[[_Result], object]) -> None:
    ours, theirs = ({key(each) for each in results} for results in both)
    common = ours & theirs
    seconds = (sum(each["seconds"] for each in results if key(each) in common) for results in both)
    _times(f"summed `seconds` of the {len(common)} {title} that both have", *seconds)


def _all(sides: Sides, *options: str) -> list[_Results]:
    """One result that is undecided is counted, and does not throw away a long run."""
    _heading(" ".join(["all", *options]), sides)
    costs = [_verify(tree, "all", *options, "--json", statuses=(0, 1, 3)) for tree in sides.trees]
    both = [json.loads(cost.output)["results"] for cost in costs]
    _times("processor time", *(cost.processor_seconds for cost in costs))
    _times("wall time", *(cost.seconds for cost in costs))
    row("rules", *(len({each["name"] for each in results}) for results in both), "")
    row("results", *map(len, both), "")
    _counts("of them unknown", both, lambda result: result["verdict"] == "unknown")
    return both


def catalogue(sides: Sides, *options: str) -> None:
    both = _all(sides, *options)
    _in_common("rules", both, lambda result: result["name"])
    # A rule that has gained a guard has gained an unguarded variant too.
    _in_common("results", both, lambda result: (result["name"], result["without_guard"]))


def suggest(sides: Sides, *options: str) -> None:
    both = _all(sides, "--suggest", *options)
    _counts("of them refuted", both, lambda result: result["verdict"] == "refuted")
    _counts("suggestions found", both, lambda result: result["suggested_guard"])


def tv(sides: Sides, runs: int = 15) -> None:
    _heading("tv", sides)
    # Two revisions need not choose the same compiler by themselves.
    arguments = "tv", *TYPICAL_PAIR, "--mlir-opt", find_compiler().path
    costs = alternating(*(partial(_verify, tree, *arguments) for tree in sides.trees), runs=runs)
    _times(f"wall time on a typical pair, median of {runs}", *(cost.seconds for cost in costs))

"""`verify all`: cold, cached, after an edit, and as the bound on rank grows."""

from __future__ import annotations

import json
import os
import sys
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

from bench.measuring import VERIFY, heading, measured, row
from bench.trees import VERIFY_HERE, working_copy

_ALL = (*VERIFY_HERE, "all")
_EDITED, _SUMMARY = Path("encodings/arith/xori.py"), "xori(x, x) -> 0"
_RANKED = "tensor.extract-slice"


def _edit_one_rule() -> None:
    text = _EDITED.read_text()
    if _SUMMARY not in text:
        sys.exit(f"{_EDITED} no longer has the rule that the benchmark edits")
    _EDITED.write_text(text.replace(_SUMMARY, f"{_SUMMARY}."))


def _slowest(output: str) -> None:
    seconds: dict[str, float] = defaultdict(float)
    for result in json.loads(output)["results"]:
        seconds[result["name"]] += result["seconds"]
    heading("Rule, with its unguarded variants", "Time")
    for name in sorted(seconds, key=seconds.__getitem__, reverse=True)[:10]:
        row(f"`{name}`", f"{seconds[name]:.1f} s")


def run(folder: Path) -> None:
    """It works on a copy of the project, with a cache of its own."""
    os.environ["VERIFY_CACHE"] = str(folder / "cache")
    with chdir(working_copy(folder)):
        heading("Measure", "Result")
        cold = measured(*_ALL, "-j2", "--json", runs=1)
        row("the whole catalogue, cold, with two workers", cold)
        alone = measured(*_ALL, "-j1", "--no-cache", runs=1)
        row("with one worker", f"{alone}: two are {alone.seconds / cold.seconds:.2f} times as fast")
        row("nothing changed", measured(*_ALL, runs=5))
        row("after editing one rule", measured(*_ALL, runs=5, before=_edit_one_rule))
        row("`verify --help`", measured(VERIFY, "--help", runs=7))
        row("`verify list`", measured(VERIFY, "list", runs=7))
        _slowest(cold.output)
        heading("`--max-rank`", f"`verify all -k {_RANKED}`")
        for rank in range(2, 7):
            row(rank, measured(*_ALL, "-k", _RANKED, "--no-cache", "--max-rank", rank, runs=1))

"""Puts the guard of each finding into the C++. Its fault must then be gone, and its rewrite still be reached."""

from __future__ import annotations

import re
from pathlib import Path

from bench.measuring import heading, row
from bench.upstream.checkout import Result, edited, results_of
from verify.report.root_causes import OF_CPP, fields_of

_LIMITS = ("--max-rank", 2, "--timeout", 10)
"""A fault of these is found early. The time would go to the other paths."""


def _checked(file: Path, entry_point: str) -> Result:
    return next(each for each in results_of("check", file, "-k", entry_point, *_LIMITS) if each["name"] == entry_point)


def _sites(result: Result, fault: str) -> set[str]:
    """Of the faults that break that claim."""
    found = ((f"{each['kind']}: {each['reason']}", each["site"]) for each in result["faults"])
    return {site for text, site in found if text.partition(";")[0] == fault.partition(";")[0]}


def _outcome(test: Path) -> tuple[str, str]:
    fields = fields_of(test.read_text(encoding="utf-8"))
    entry_point, _, name = fields["Where"].rpartition(", ")
    found = re.fullmatch(r"before line (\d+): (.*)", fields["Guard"])
    assert found is not None, test
    file = Path("mlir", name)
    lines, before = file.read_text(encoding="utf-8").split("\n"), _checked(file, entry_point)
    # On the same line, so that the sites keep their numbers.
    lines[int(found[1]) - 1] = f"{found[2]} {lines[int(found[1]) - 1]}"
    with edited(file, "\n".join(lines)):
        after = _checked(file, entry_point)
    gone = _sites(before, fields["Fault"]) - _sites(after, fields["Fault"])
    is_mended = bool(gone) and gone.isdisjoint(after["unreached"])
    sites = {each["site"] for each in after["undecided"] if each["verdict"] == "unsupported"}
    is_read = after["verdict"] not in ("vacuous", "error") and f"{file}:{found[1]}" not in sites
    left = f"{after['verdict']}, with {len(after['faults'])} other faults and {len(after['undecided'])} parts undecided"
    return "yes" if is_mended and is_read else "NO", left


def run() -> None:
    heading("Finding", "Mended by its guard", "What is left")
    for test in sorted(OF_CPP.glob("*.mlir")):
        row(test.stem, *_outcome(test))

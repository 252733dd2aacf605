"""Prints how rules compare with the real compiler."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import asdict

from verify.report.json_output import rule_entry
from verify.report.status import BROKEN, FAILED, OK, UNDECIDED
from verify.report.terminal import print_diagnostic, print_line, print_lines
from verify.reproduce.comparing import Match
from verify.run.conformance import Conformance, Conforms

_VERDICT_COLUMN = 16


def _outcome(result: Conformance) -> str:
    if not result.inputs:
        return result.reason or ""
    counts = ", ".join(f"{result.inputs[match]} {match}" for match in Match if match in result.inputs)
    coverage = f"{result.paths_reached} of {result.paths} paths; inputs: {counts}"
    return f"{result.reason}; {coverage}" if result.reason else coverage


def _print_diagnostic(result: Conformance) -> None:
    about = "" if result.rule.name == result.location.file else f" in {result.rule.name}"
    if not result.differences:
        print_diagnostic([f"{result.location}: {result.verdict}{about}: {result.reason}"])
    for found in result.differences:
        print_diagnostic([f"{result.location}: difference{about}: {found.reason}"])
        parts = {"on": found.input, "the rule gives": found.predicted, "the compiler gives": found.actual}
        for lead, text in parts.items():
            if text:
                print_lines([lead, *(f"  {line}".rstrip() for line in text.rstrip().split("\n"))])


def print_results(results: Sequence[Conformance]) -> None:
    for result in results:
        passing = "green" if result.verdict is Conforms.AGREEING else "cyan"
        colour = passing if conformance_status(result) == OK else "red"
        print_line(result.verdict, colour, result.rule.name, _outcome(result), _VERDICT_COLUMN)
    for result in results:
        if conformance_status(result) != OK:
            _print_diagnostic(result)
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Conforms if counts[verdict])
    print_lines(["", f"{len(results)} rule{'s' * (len(results) != 1)}{verdicts and ': '}{verdicts}."])


def conformance_status(result: Conformance) -> int:
    if result.verdict is Conforms.NOT_REACHED and result.must_fire:
        return UNDECIDED
    return {Conforms.DIFFERING: FAILED, Conforms.UNKNOWN: UNDECIDED, Conforms.ERROR: BROKEN}.get(result.verdict, OK)


def conformance_entry(result: Conformance, release: str) -> dict[str, Any]:
    differences = [asdict(each) for each in result.differences]
    return rule_entry(result.rule) | {
        "location": str(result.location),
        "verdict": result.verdict,
        "reason": result.reason,
        "release": release,
        "paths": result.paths,
        "paths_reached": result.paths_reached,
        "inputs": {match: result.inputs.get(match, 0) for match in Match},
        "difference": differences[0] if differences else None,
        "differences": differences,
    }

"""The JSON that `--json` prints. Fields may be added, and none is ever removed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import asdict

from verify.frontends.rules.results import Counterexample, Result, RuleInfo
from verify.prove.results import Finding, Outcome, Undecided, Verdict
from verify.report.files import report_path
from verify.toolchain.compiler import Compiler

if TYPE_CHECKING:
    from verify.reproduce.replay import Replay

SCHEMA = 1


def print_json(entries: Iterable[dict[str, Any]], compiler: Compiler | None = None, **more: Any) -> None:
    more["compiler"] = compiler and {"release": compiler.release, "modelled_as": compiler.modelled_as}
    click.echo(json.dumps({"schema": SCHEMA, "results": list(entries), **more}, indent=2))


def rule_entry(rule: RuleInfo) -> dict[str, Any]:
    return {"name": rule.name, "upstream": rule.upstream, "location": str(rule.location), "summary": rule.summary}


def _suggestion_entry(result: Result) -> dict[str, Any] | None:
    if (found := result.suggestion) is None:
        return {"reason": result.no_suggestion} if result.no_suggestion else None
    texts = {"cpp": found.cpp, "python": found.python, "drr": found.drr, "before": found.before and str(found.before)}
    return texts | {"scope": dict(found.scope), "fires_on": "\n".join(found.example.source.lines)}


def outcome_entry(outcome: Outcome[Finding], exported: Sequence[Path], fixed: Sequence[Finding] = ()) -> dict[str, Any]:
    """What the results of rules and of functions have in common. `exported` has a file for each fault, or none."""
    faults = [
        {
            "kind": fault.kind,
            "site": fault.site and str(fault.site),
            "needs": fault.needs,
            "latent": fault.latent,
            "reason": fault.reason,
            "counterexample": path and str(path),
            "report": path and str(report_path(path)),
            "change": fault.change,
        }
        for fault, path in zip_longest((*outcome.faults, *fixed), exported)
    ]
    undecided = outcome.undecided
    if not undecided and outcome.verdict in (Verdict.UNKNOWN, Verdict.UNSUPPORTED):
        undecided = (Undecided(None, outcome.verdict, outcome.reason or ""),)
    return {
        "verdict": outcome.verdict,
        "kind": outcome.kind,
        "reason": outcome.reason,
        "scope": {"width": None, "rank": None, "size": None} | dict(outcome.scope),
        "counterexample": str(exported[0]) if exported else None,
        "faults": faults,
        "undecided": [
            {"site": each.site and str(each.site), "verdict": each.verdict, "reason": each.reason} for each in undecided
        ],
        "seconds": round(outcome.seconds, 3),
    }


def _trace_entry(fault: Counterexample) -> dict[str, Any]:
    return {
        "calls": [{"function": each.function, "called_at": each.site and str(each.site)} for each in fault.calls],
        "branches": [{"site": str(each.site), "test": each.text, "holds": each.outcome} for each in fault.branches],
    }


def result_entry(result: Result, exported: Sequence[Path]) -> dict[str, Any]:
    outcome, unreached = (
        outcome_entry(result, exported, result.fixed),
        result.coverage.unreached if result.coverage else (),
    )
    for entry, fault in zip(outcome["faults"], (*result.faults, *result.fixed), strict=True):
        entry |= _trace_entry(fault) if fault.calls else {}
    return rule_entry(result.rule) | {
        "location": str(result.location),
        "without_guard": result.without_guard,
        "missing_in": result.missing_in,
        **outcome,
        "unreached": [str(each.site) for each in unreached],
        "latent": result.counterexample and result.counterexample.latent,
        "suggested_guard": result.suggestion and result.suggestion.cpp,
        "suggestion": _suggestion_entry(result),
        "cross_check": result.cross_check and asdict(result.cross_check),
    }


def replay_entry(replay: Replay, release: str) -> dict[str, Any]:
    test = replay.reproducer
    return {
        "name": test.rule if test else replay.location.file,
        "location": str(replay.location),
        "without_guard": test and test.guard,
        "verdict": replay.verdict,
        "kind": test and test.fault,
        "reason": replay.reason,
        "counterexample": replay.location.file,
        "release": release,
    }

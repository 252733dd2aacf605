"""The JSON that `--json` prints. Fields may be added, and none is ever removed."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import asdict

from verify.prove.results import Result, RuleInfo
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
    texts = {"cpp": found.cpp, "python": found.python, "drr": found.drr}
    return texts | {"scope": dict(found.scope), "fires_on": "\n".join(found.example.source.lines)}


def result_entry(result: Result, exported: Path | None) -> dict[str, Any]:
    found = result.counterexample
    return rule_entry(result.rule) | {
        "location": str(result.location),
        "without_guard": result.without_guard,
        "missing_in": result.missing_in,
        "verdict": result.verdict,
        "kind": found and found.fault,
        "latent": found and found.latent,
        "reason": result.reason,
        "scope": {"width": None, "rank": None, "size": None} | dict(result.scope),
        "counterexample": exported and str(exported),
        "suggested_guard": result.suggestion and result.suggestion.cpp,
        "suggestion": _suggestion_entry(result),
        "seconds": round(result.seconds, 3),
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

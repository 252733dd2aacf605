"""Groups the failures of functions by what seems to cause them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from attrs import frozen

from verify.asm.syntax import OpSyntax
from verify.base.faults import Fault
from verify.frontends.functions.commands import Command, option_name
from verify.frontends.functions.compiling import NEEDED_TO_READ
from verify.frontends.functions.results import Function, FunctionResult, Pair
from verify.generate.programs.specimen import is_constant

_PIPELINE_PART = re.compile(r"\{[^{}]*\}|([\w.-]++)(?!\()")
"""A pass's options, or its name. What is followed by a bracket is an op that passes run on."""


@frozen
class Cause:
    """What some failures have in common."""

    key: Hashable
    words: str
    """What that is, to follow "with"."""


def passes_of(command: Command | None) -> tuple[str, ...]:
    """Without their options, and however they are spelled."""
    names: list[str] = []
    for flag in (flag for stage in (command.stages if command else ()) for flag in stage.flags):
        if option_name(flag) in ("pass-pipeline", "p"):
            names += filter(None, _PIPELINE_PART.findall(flag.partition("=")[2]))
        elif not NEEDED_TO_READ.fullmatch(flag):
            names.append(option_name(flag))
    return tuple(names)


def _ops(function: Function) -> list[OpSyntax]:
    """With those of its callees. Constants come and go with most rewrites, and tell none from another."""
    entries = function.program.needed_by(function.entry)
    inner = (op for entry in entries for child in entry.op.children() for op in child.walk())
    return [op for op in inner if not is_constant(op)]


def _edit(pair: Pair) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The ops that a rewrite removed, and those that it added. If it left as many of each, those that it altered."""
    views: tuple[Callable[[Function, OpSyntax], object], ...] = (
        lambda _, __: None,
        lambda function, op: function.program.description(op),
    )
    for view in views:
        old, new = (Counter((op.name, view(side, op)) for op in _ops(side)) for side in (pair.source, pair.target))
        if old != new:
            return tuple(sorted({name for name, _ in old - new})), tuple(sorted({name for name, _ in new - old}))
    return (), ()


def _cause(result: FunctionResult) -> Cause | None:
    fault = result.counterexample
    if fault is None:
        return Cause(result.reason, "the same error")
    if result.pair is None:
        # A stack names the faulty code, whichever pass has called it.
        if fault.kind is Fault.CRASH:
            return Cause((fault.kind, fault.claim), "a crash at the same place") if fault.claim else None
        return Cause((fault.kind, fault.claim, passes_of(result.command)), "the same complaint of the verifier")
    removed, added = _edit(result.pair)
    parts = [f"{verb} {', '.join(ops)}" for verb, ops in (("removes", removed), ("adds", added)) if ops]
    key = fault.claim, passes_of(result.command), removed, added
    return Cause(key, f"a rewrite that also {' and '.join(parts)}") if parts else None


def _size(result: FunctionResult) -> int:
    return len(_ops(result.pair.source)) if result.pair else 0


def by_cause(results: Sequence[FunctionResult]) -> list[tuple[Cause | None, list[FunctionResult]]]:
    """Each group begins with its smallest function. A result whose cause cannot be told is alone."""
    groups: dict[object, tuple[Cause | None, list[FunctionResult]]] = {}
    for result in results:
        cause = _cause(result)
        groups.setdefault(cause or result, (cause, []))[1].append(result)
    for _, own in groups.values():
        own.insert(0, own.pop(own.index(min(own, key=_size))))
    return list(groups.values())

"""Builds the rest of an input after a rule has run, so that every rule sees the same one.

IR is made on demand, so a rule that gives up early leaves plain arguments where its model has ops and constants. The
compiler would then have nothing to rewrite, whether or not it shares the rule's reason to give up.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from attrs import evolve

from verify.frontends.rules.rule import Rule, Style
from verify.ir.operation import Operation
from verify.symbolic.source import Input


def _complete(root: Operation, unknowns: Collection[str]) -> None:
    """Asks each question about an operand that is among `unknowns`. The model gives the answers."""
    values: dict[str, Input] = {}
    ops = [root]
    for op in ops:
        for used, value in op.uses():
            if used and isinstance(value, Input) and values.setdefault(value.name, value) is value:
                lead = f"{value.name} comes from "
                producers = (value.defining_op(name.removeprefix(lead)) for name in unknowns if name.startswith(lead))
                if producer := next(filter(None, producers), None):
                    ops.append(producer)
                elif f"form({value.name})" in unknowns:
                    _ = value.attribute
    for first, _is, second in (name.partition(" is ") for name in unknowns):
        if first in values and second in values:
            values[first].resolved().is_same(values[second].resolved())


def completing(rule: Rule, unknowns: Collection[str]) -> Rule:
    def function(op: Operation, *rewriter: Any) -> Any:
        outcome = rule.function(op, *rewriter)
        _complete(op, unknowns)
        return outcome

    return rule if rule.style is Style.VERIFIER else evolve(rule, function=function)

"""Builds the rest of an input after a rule has run, so that every rule sees the same one.

IR is made on demand, so a rule that gives up early leaves plain arguments where its model has ops and constants. The
compiler would then have nothing to rewrite, whether or not it shares the rule's reason to give up.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from attrs import evolve

from verify.base.unknowns import Unknown
from verify.frontends.rules.rule import Rule, Style
from verify.ir.ssa import Operation
from verify.smt.terms.symbols import Key
from verify.symbolic.source import Input


def _complete(root: Operation, unknowns: Collection[Key]) -> None:
    """Asks each question about an operand that is among `unknowns`. The model gives the answers."""
    values: dict[str, Input] = {}
    ops = [root]
    for op in ops:
        for used, value in op.uses():
            if used and isinstance(value, Input) and values.setdefault(value.name, value) is value:
                asked = (key for key in unknowns if (key.kind, key.path) == (Unknown.PRODUCER, value.name))
                producers = (value.defining_op(key.argument) for key in asked)
                if producer := next(filter(None, producers), None):
                    ops.append(producer)
                elif Key(Unknown.FORM, value.name) in unknowns:
                    _ = value.attribute
    for kind, first, second in unknowns:
        if kind == Unknown.SAME and first in values and second in values:
            values[first].resolved().is_same(values[second].resolved())


def completing(rule: Rule, unknowns: Collection[Key]) -> Rule:
    def function(op: Operation, *rewriter: Any) -> Any:
        outcome = rule.function(op, *rewriter)
        _complete(op, unknowns)
        return outcome

    return rule if rule.style is Style.VERIFIER else evolve(rule, function=function)

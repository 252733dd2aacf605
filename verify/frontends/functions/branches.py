"""Reads the branches of a region that has several blocks."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from verify.asm.syntax import BlockSyntax, OpSyntax
from verify.base.errors import Unsupported
from verify.frontends.functions.program import attributes_of
from verify.ir.schema import SEGMENT_SIZES

_KNOWN = {
    "cf.br": (),
    "cf.cond_br": (SEGMENT_SIZES, "branch_weights"),
    "cf.switch": (SEGMENT_SIZES, "case_values", "case_operand_segments"),
}


class Branch(NamedTuple):
    """One successor of a terminator."""

    label: str
    operands: range
    case: int | None
    """The value of the first operand that picks it. None for the last, which is taken otherwise."""


def successors_of(op: OpSyntax) -> list[str]:
    return re.findall(r"\^[\w$.-]+", op.successors)


def _numbers(text: str) -> list[int]:
    """Those of an array, or of a dense constant."""
    body = text.partition(":")[2] if text.startswith("array<") else text.rpartition(" : ")[0]
    if '"' in body:
        raise Unsupported("a switch whose cases are printed as bytes", "cf.switch")
    return [int(each) for each in re.findall(r"-?\d+", body.replace("true", "1").replace("false", "0"))]


def branches_of(op: OpSyntax, ignored: Collection[str]) -> list[Branch] | None:
    """None if it is no plain branch of cf."""
    attributes, labels = attributes_of(op), successors_of(op)
    if op.name not in _KNOWN or not attributes.keys() <= {*_KNOWN[op.name], *ignored}:
        return None
    if op.name == "cf.br":
        return [Branch(labels[0], range(len(op.operands)), None)]
    _, first, rest = _numbers(attributes[SEGMENT_SIZES])
    own = range(1, 1 + first)
    if op.name == "cf.cond_br":
        return [Branch(labels[0], own, 1), Branch(labels[1], range(own.stop, own.stop + rest), None)]
    branches, start = [], own.stop
    lengths, cases = _numbers(attributes["case_operand_segments"]), _numbers(attributes.get("case_values", ""))
    for label, length, case in zip(labels[1:], lengths, cases * (len(lengths) if len(cases) == 1 else 1), strict=True):
        branches.append(Branch(label, range(start, start := start + length), case))
    return [*branches, Branch(labels[0], own, None)]


def in_dominance_order(region: Sequence[BlockSyntax]) -> list[BlockSyntax]:
    """Reverse postorder, without the blocks that are never reached."""
    by_label, seen, finished = {block.label: block for block in region}, {region[0]}, []

    def following(block: BlockSyntax) -> list[BlockSyntax]:
        return [by_label[label] for label in successors_of(block.ops[-1])] if block.ops else []

    stack = [(region[0], following(region[0]))]
    while stack:
        pending = stack[-1][1]
        if not pending:
            finished.append(stack.pop()[0])
        elif (successor := pending.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, following(successor)))
    return finished[::-1]

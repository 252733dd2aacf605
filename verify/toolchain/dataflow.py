"""Reduces a function in generic form to what it returns.

The names of values, the order of ops, dead ops and repeated constants then make no difference.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from hashlib import sha1

from attrs import frozen

_VALUE = re.compile(r"%[\w.$-]+(?:#\d+)?")
_OP = re.compile(r'(?:(%\w+)(?::(\d+))? = )?("([\w.]+)"\(([^)]*)\).*)')
CONSTANTS = frozenset({"arith.constant", "index.constant", "index.bool.constant"})


@frozen(eq=False)
class Dataflow:
    """Two functions that compute their results by the same ops have equal ones."""

    exact: str
    outline: str
    """Only the ops and their wiring: no types, attributes or values of constants."""
    ops: frozenset[str]


def _exact(op: re.Match[str]) -> str:
    # Each dialect makes a folded attribute into a constant op of its own, which no rule chooses.
    return op[3].replace(op[4], "constant", 1) if op[4] in CONSTANTS else op[3]


def _outline(op: re.Match[str]) -> str:
    if op[4] in CONSTANTS:
        return "resource" if "dense_resource" in op[3] else "constant"
    return f"{op[4]}({op[5]})"


def _digest(lines: Iterator[str], describe: Callable[[re.Match[str]], str], values: dict[str, str], depth: int) -> str:
    """Reads up to the end of a block. The ops without results, such as its terminator, stand for all that they use."""
    effects = ""
    for line in lines:
        if line.startswith("^"):
            values.update({name: f"argument{depth}.{i}" for i, name in enumerate(_VALUE.findall(line))})
        elif op := _OP.match(line):
            text = _VALUE.sub(lambda name: values.get(name[0], name[0]), describe(op))
            if line.endswith("({"):
                text += _digest(lines, describe, values, depth + 1)
            digest = sha1(text.encode()).hexdigest()
            if op[1]:
                values.update({op[1]: digest} | {f"{op[1]}#{i}": f"{digest}.{i}" for i in range(int(op[2] or 0))})
            else:
                effects += digest
        elif line.startswith("})"):
            return effects + (line if describe is _exact else "")
    return effects


def dataflow(generic: str) -> Dataflow:
    lines = [line.strip() for line in generic.splitlines()]
    # A builder spells out this default, and the parser does not.
    lines = [line.replace(" <{nontemporal = false}>", "") for line in lines]
    # An alias is named by its place in the file, so equal attributes may have different ones.
    aliases = dict(line.split(" = ", 1) for line in lines if re.match(r"[#!]\w+ = ", line))
    if aliases:
        lines = [re.sub(r"[#!]\w+", lambda name: aliases.get(name[0], name[0]), line) for line in lines]
    return Dataflow(
        _digest(iter(lines), _exact, {}, 0),
        _digest(iter(lines), _outline, {}, 0),
        frozenset(op[4] for line in lines if (op := _OP.match(line))),
    )

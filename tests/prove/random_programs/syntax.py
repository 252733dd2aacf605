"""Reads MLIR's generic form, as `mlir-opt` lays it out in lines."""

import re
from dataclasses import dataclass, field

_OP = re.compile(r'(?:(%\w+)(?::(\d+))? = )?"([\w.]+)"\((.*?)\)(?:\[(.*?)\])?(.*)')
VALUE = re.compile(r"%\w+(?:#\d+)?")
_TYPE = re.compile(r"\w+(?:<(?:[^<>]|<[^<>]*>)*>)?")


@dataclass(eq=False)
class Block:
    label: str = ""
    arguments: dict = field(default_factory=dict)
    """The type of each."""
    ops: list = field(default_factory=list)


@dataclass(eq=False)
class Op:
    name: str
    results: list
    operands: list
    successors: list
    attributes: str
    regions: list
    operand_types: list
    result_types: list
    lines: range

    def attribute(self, name, pattern=r"-?\d+"):
        found = re.search(rf"\b{name} = ({pattern})", self.attributes)
        return found and found[1]

    def numbers(self, name):
        return [int(each) for each in re.findall(r"(?<!\w)-?\d+", self.attribute(name, r"array<.*?>|\[.*?\]"))]

    def walk(self):
        yield self
        for op in (op for region in self.regions for block in region for op in block.ops):
            yield from op.walk()


def _region(lines, number):
    blocks = []
    while not (line := lines[number]).startswith("}"):
        if line.startswith("^") or not blocks:
            blocks.append(Block())
        if line.startswith("^"):
            blocks[-1].label = re.match(r"\^\w+", line)[0]
            blocks[-1].arguments = dict(re.findall(rf"(%\w+): ({_TYPE.pattern})", line))
            number += 1
        else:
            blocks[-1].ops.append(_op(lines, number))
            number = blocks[-1].ops[-1].lines.stop
    return blocks, number


def _op(lines, start):
    result, count, name, operands, successors, rest = _OP.fullmatch(lines[start]).groups()
    regions, number = [], start
    while lines[number].endswith("{"):
        region, number = _region(lines, number + 1)
        regions.append(region)
    attributes, _, signature = (rest + lines[number] * bool(regions)).rpartition(" : (")
    results = [f"{result}#{place}" for place in range(int(count))] if count else [result] * bool(result)
    types = map(_TYPE.findall, signature.split("->"))
    successors = re.findall(r"\^\w+", successors or "")
    return Op(name, results, VALUE.findall(operands), successors, attributes, regions, *types, range(start, number + 1))


def function_in(text):
    """The `@f` of a module."""
    module = _op([line.strip() for line in text.splitlines()], 0)
    return next(op for op in module.walk() if 'sym_name = "f"' in op.attributes)


def element_of(type_):
    return re.search(r"index|i\d+", type_)[0]


def width_of(type_):
    return 64 if element_of(type_) == "index" else int(element_of(type_)[1:])


def length_of(type_):
    """None if it is dynamic. No type has more than one axis."""
    found = re.match(r"\w+<(\?|\d*)", type_)
    return None if found[1] == "?" else int(found[1] or 1)

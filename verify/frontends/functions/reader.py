"""Builds the model of a function from its generic form."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from verify.asm.constants import read_complex, read_constant
from verify.asm.maps import read_map
from verify.asm.syntax import BlockSyntax, OpSyntax, items, unquoted
from verify.asm.types import read_type
from verify.base.errors import RuleError, Unsupported
from verify.frontends.functions.program import Entry, Program, attributes_of
from verify.frontends.rules.rule import Location
from verify.frontends.rules.trial import breakage
from verify.ir.attributes import Attribute
from verify.ir.blocks import Block
from verify.ir.expressions import Map
from verify.ir.function import Body, Node
from verify.ir.operation import Operation, Takes
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.smt.terms.paths import PathEnds, current

MAX_OPS = 100_000
"""In one function, with the bodies of those that it calls."""

_TERMINATORS = ("func.return", "scf.yield", "linalg.yield", "tensor.yield")
_NO_FLAGS = ("#arith.fastmath<none>", "#arith.overflow<none>")
_NUMBERS = re.compile(r"array<\w+(?::(.*))?>|dense<(.*)> : .*|(.*)")
_INTEGER = re.compile(r"(?<![\w.])-?\d+")
_CASES = re.compile(r'#\w+<\w+ ([\w, ]*)>|#[\w.]+<([\w, ]*)>|"(\w+)"')


class _Reading(Reading):
    def __init__(self, reader: FunctionReader, op: OpSyntax, values: dict[str, Value]) -> None:
        self._reader, self._op, self._values = reader, op, values
        self._attributes = attributes_of(op)
        self._asked: set[str] = set()
        self._regions_read: set[int] = set()
        self.name = op.name
        self.bodies: list[Body] = []
        self.operands = reader.values(op, values)
        self.result_types = [read_type(text) for text in op.result_types]

    def has(self, attribute: str) -> bool:
        return attribute in self._attributes

    def ignore(self, *attributes: str) -> None:
        self._asked.update(attributes)

    def text(self, attribute: str) -> str:
        if not self.has(attribute):
            raise Unsupported(f"{self.name} without its {attribute}")
        self._asked.add(attribute)
        return self._attributes[attribute]

    def numbers(self, attribute: str) -> list[int]:
        found = _NUMBERS.fullmatch(self.text(attribute))
        assert found is not None
        return [int(number) for number in _INTEGER.findall(found[1] or found[2] or found[3] or "")]

    def keywords(self, attribute: str, known: Sequence[str]) -> list[str]:
        text = self.text(attribute) if self.has(attribute) else "[]"
        found = [_CASES.fullmatch(item) for item in (items(text[1:-1]) if text.startswith("[") else [text])]
        words = [word for each in found for word in (items(each[1] or each[2] or each[3]) if each else [text])]
        if unknown := [word for word in words if word not in known]:
            raise Unsupported(f"{self.name} with {unknown[0]} in its {attribute}")
        return words

    def constant(self, attribute: str, type_: Type | None = None) -> Attribute:
        if type_ is not None:
            return read_complex(self.text(attribute), type_)
        return read_constant(self.text(attribute), self._reader.program.document.resources)

    def maps(self, attribute: str) -> list[Map]:
        text = self.text(attribute)
        return [read_map(item) for item in (items(text[1:-1]) if text.startswith("[") else [text])]

    def block(self, region: int = 0) -> Block:
        self._regions_read.add(region)
        self.bodies.append(self._reader.body(self._op.regions[region], self._values))
        return self.bodies[-1].block

    def callee(self, attribute: str) -> Block | str:
        body = self._reader.called(unquoted(self.text(attribute)[1:]))
        if isinstance(body, str):
            return body
        self.bodies.append(body)
        return body.block

    def adopt(self, block: Block) -> None:
        self.bodies.append(self._body_of(block, self._reader.program.description(self._op)))

    def _body_of(self, block: Block, description: str) -> Body:
        nodes = []
        for number, op in enumerate(block.ops):
            own, operands = f"{description} {number}", [value for _, value in op.uses()]
            bodies = [self._body_of(inner, own) for inner in op.lowerings()]
            nodes.append(Node(op, op.name, self._reader.program.place(self._op), own, operands, bodies))
        return Body(block, nodes)

    @contextmanager
    def checking(self, file: str) -> Iterator[None]:
        place = self._reader.program.place(self._op)
        try:
            yield
        except PathEnds:
            raise RuleError(f"{getattr(current().steps[-1].note, 'reason', 'a claim fails')}, at {place}") from None
        except Unsupported:
            raise
        except Exception as error:
            broken = breakage(error, Location(file, 1))
            raise RuleError(f"{broken.location}: {broken.message}") from None

    def expect_types(self, takes: Takes) -> None:
        for type_ in (*(value.type for value in self.operands), *self.result_types):
            if not takes.covers(type_):
                raise Unsupported(f"{self.name} on the type {type_}")

    def finish(self, ignored: Collection[str]) -> None:
        unasked = (name for name, text in self._attributes.items() if name not in self._asked and text not in _NO_FLAGS)
        if unknown := [name for name in unasked if name not in ignored]:
            raise Unsupported(f"{self.name} with the attribute {unknown[0]}")
        if len(self._regions_read) != len(self._op.regions):
            raise Unsupported(f"the region of {self.name}")


class FunctionReader:
    """For one function. It needs a run and an IR context."""

    def __init__(
        self, program: Program, entry: Entry, readers: Mapping[str, type[Operation]], ignored: Collection[str]
    ) -> None:
        """`ignored` names attributes that the user says have no meaning."""
        self.program, self._readers, self._ignored = program, readers, ignored
        self._callers = [entry]
        self._ops = 0
        self.called_entries: list[Entry] = []

    @contextmanager
    def _at(self, op: OpSyntax) -> Iterator[None]:
        try:
            yield
        except Unsupported as error:
            raise error.at(self.program.place(op)) from None

    def read(self) -> Body:
        op = self._callers[-1].op
        with self._at(op):
            if op.name != "func.func":
                raise Unsupported(op.name)
            return self.body(op.regions[0], {})

    def called(self, name: str) -> Body | str:
        entry = self.program.entries.get((*self._callers[-1].key[:-1], name))
        if entry is None or entry in self._callers:
            raise Unsupported(f"a {'recursive ' * bool(entry)}call of @{name}")
        self.called_entries.append(entry)
        if entry.is_declaration:
            return name
        self._callers.append(entry)
        body = self.read()
        self._callers.pop()
        return body

    def values(self, op: OpSyntax, values: Mapping[str, Value]) -> list[Value]:
        if any(name not in values for name in op.operands):
            raise Unsupported(f"an operand of {op.name} that is not defined before it")
        return [values[name] for name in op.operands]

    def body(self, region: Sequence[BlockSyntax], values: dict[str, Value]) -> Body:
        block = region[0] if region else BlockSyntax([], [])
        arguments = [Value(read_type(type_), name) for name, type_ in block.arguments]
        values.update({argument.name: argument for argument in arguments})
        last = block.ops[-1] if block.ops and block.ops[-1].name in _TERMINATORS else None
        nodes = [self._node(op, values) for op in block.ops if op is not last]
        yielded = []
        if last is not None:
            with self._at(last):
                _Reading(self, last, values).finish(self._ignored)
                yielded = self.values(last, values)
        return Body(Block(arguments, [node.op for node in nodes], yielded), nodes)

    def _node(self, syntax: OpSyntax, values: dict[str, Value]) -> Node:
        self._ops += 1
        with self._at(syntax):
            if self._ops > MAX_OPS:
                raise Unsupported(f"a function beyond the limit of {MAX_OPS} ops")
            if syntax.name not in self._readers:
                raise Unsupported(syntax.name)
            reading = _Reading(self, syntax, values)
            reading.expect_types(self._readers[syntax.name].takes)
            op = self._readers[syntax.name].read(reading)
            reading.finish(self._ignored)
        values.update(zip(syntax.results, op.results, strict=True))
        place, description = self.program.place(syntax), self.program.description(syntax)
        return Node(op, syntax.name, place, description, reading.operands, reading.bodies)

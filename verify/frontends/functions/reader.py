"""Builds the model of a function from its generic form."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from verify.asm.syntax import BlockSyntax, OpSyntax, unquoted
from verify.asm.types import read_type
from verify.base.errors import Location, RuleError, Unsupported
from verify.base.faults import expect
from verify.definition.fields import Parts, Unmodelled
from verify.definition.op import Op, op_definition
from verify.dialects.custom import CustomOp
from verify.frontends.functions.program import Entry, Program, attributes_of
from verify.ir.schema import SEGMENT_SIZES, OpSchema, grouped
from verify.ir.ssa import Block, Operation, Value, without_meaning
from verify.ir.types import Type
from verify.prove.breakage import breakage
from verify.semantics.execution import Takes, executable
from verify.semantics.listings import Body, Node
from verify.smt.terms.paths import PathEnds, current

MAX_OPS = 100_000
"""In one function, with the bodies of those that it calls."""

_TERMINATORS = (
    "func.return",
    "scf.yield",
    "linalg.yield",
    "tensor.yield",
    "vector.yield",
    "memref.alloca_scope.return",
    "memref.atomic_yield",
)
_NO_FLAGS = ("#arith.fastmath<none>", "#arith.overflow<none>")
_covered: dict[tuple[Takes, int], Type] = {}
"""A file uses a few types many times, and each is one object. It is kept here so that its identity stays its own."""


def _expect_types(name: str, takes: Takes, types: Iterable[Type]) -> None:
    for type_ in types:
        if (takes, id(type_)) not in _covered:
            if not takes.covers(type_):
                raise Unsupported(f"{name} on the type {type_}")
            _covered[takes, id(type_)] = type_


def _fitting_schema(cls: type[Op], syntax: OpSyntax, operands: list[Value]) -> tuple[OpSchema, dict[str, list[Value]]]:
    """With the values of each operand. A build between two releases may have the form of either."""
    written = attributes_of(syntax)
    sizes = [int(each) for each in re.findall(r"\b\d+", written[SEGMENT_SIZES])] if SEGMENT_SIZES in written else []
    own = cls.schema()
    schemas = [own, *(schema for _, schema in cls.ods.forms if schema is not own)]
    if len(schemas) > 1:
        schemas.sort(key=lambda schema: sum(name not in schema.attributes for name in written))
    for schema in schemas:
        if (groups := grouped(schema.operands, operands, sizes if schema.has_segment_sizes else None)) is not None:
            return schema, {part.name: group for part, group in zip(schema.operands, groups, strict=True)}
    if issubclass(cls, CustomOp):
        expect(False, f"{cls.name} needs the operands {', '.join(part.name for part in own.operands)}")
    raise Unsupported(f"{cls.name} with {len(operands)} operands")


class FunctionReader:
    """For one function. It needs a run and an IR context."""

    def __init__(
        self, program: Program, entry: Entry, ops: Mapping[str, type[Operation]], ignored: Collection[str]
    ) -> None:
        """`ignored` names attributes that the user says have no meaning."""
        self.program, self._classes, self._ignored = program, ops, ignored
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
                self._refuse_attributes(last, ())
                yielded = self.values(last, values)
        return Body(Block(arguments, [node.op for node in nodes], yielded), nodes)

    def _refuse_attributes(self, syntax: OpSyntax, known: Collection[str]) -> None:
        for name, text in attributes_of(syntax).items():
            if name not in known and name not in self._ignored and text not in _NO_FLAGS:
                raise Unsupported(f"{syntax.name} with the attribute {name}")

    def _attributes(
        self, cls: type[Op], schema: OpSchema, syntax: OpSyntax, types: Sequence[Type], bodies: list[Body]
    ) -> dict[str, Any]:
        """The body of a function that it calls is added to `bodies`."""
        self._refuse_attributes(syntax, (*schema.attributes, *cls.ignored, *[SEGMENT_SIZES] * schema.has_segment_sizes))
        held: dict[str, Any] = {}
        for name, text in attributes_of(syntax).items():
            own = cls.ods.covering.get(name) if name in schema.attributes else None
            if own is None or (isinstance(own, Unmodelled) and name in self._ignored):
                continue
            if "CallOpInterface" in schema.interfaces and schema.attributes[name].type.storage == "FlatSymbolRefAttr":
                callee = self.called(unquoted(text[1:]))
                bodies += [] if isinstance(callee, str) else [callee]
                held[name] = callee if isinstance(callee, str) else callee.block
            else:
                held[name] = own.parsed(schema.attributes[name], text, types, self.program.document.resources)
        return held

    @contextmanager
    def _checking(self, syntax: OpSyntax, cls: type[Op]) -> Iterator[None]:
        """No compiler has verified an op of the user's, and its Python may fail."""
        try:
            yield
        except PathEnds:
            reason = getattr(current().steps[-1].note, "reason", "a claim fails")
            raise RuleError(f"{reason}, at {self.program.place(syntax)}") from None
        except Unsupported:
            raise
        except Exception as error:
            if not issubclass(cls, CustomOp):
                raise
            broken = breakage(error, Location(cls.location.file, 1))
            raise RuleError(f"{broken.location}: {broken.message}") from None

    def _lowered(self, block: Block, description: str, place: str) -> Body:
        nodes = []
        for number, op in enumerate(block.ops):
            own, operands = f"{description} {number}", [value for _, value in op.uses()]
            _expect_types(op.name, executable(op).takes, [value.type for value in (*operands, *op.results)])
            bodies = [self._lowered(inner, own, place) for inner in (*op.blocks(), *op.lowerings())]
            nodes.append(Node(op, op.name, place, own, operands, bodies))
        return Body(block, nodes)

    def _node(self, syntax: OpSyntax, values: dict[str, Value]) -> Node:
        self._ops += 1
        place, description = self.program.place(syntax), self.program.description(syntax)
        with self._at(syntax):
            if self._ops > MAX_OPS:
                raise Unsupported(f"a function beyond the limit of {MAX_OPS} ops")
            if syntax.name not in self._classes:
                raise without_meaning(syntax.name)
            cls, operands = op_definition(self._classes[syntax.name]), self.values(syntax, values)
            types, bodies = [read_type(text) for text in syntax.result_types], list[Body]()
            _expect_types(syntax.name, cls.takes, [*(value.type for value in operands), *types])
            with self._checking(syntax, cls):
                schema, groups = _fitting_schema(cls, syntax, operands)
                attributes = self._attributes(cls, schema, syntax, types, bodies)
                if len(syntax.regions) != len(schema.regions):
                    raise Unsupported(f"the region of {syntax.name}")
            regions = {
                name: self.body(region, values) for name, region in zip(schema.regions, syntax.regions, strict=True)
            }
            with self._checking(syntax, cls):
                op = cls.read(
                    Parts(schema, types, groups, attributes, {name: body.block for name, body in regions.items()})
                )
                op.check_meaning()
                if isinstance(op, CustomOp):
                    op.verify_fully()
                bodies += [*regions.values(), *(self._lowered(block, description, place) for block in op.lowerings())]
        values.update(zip(syntax.results, op.results, strict=True))
        return Node(op, syntax.name, place, description, operands, bodies)

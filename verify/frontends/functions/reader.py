"""Builds the model of a function from its generic form."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha1
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, Any, TypeGuard

from attrs import evolve, frozen

from verify.asm.constants import read_constant
from verify.asm.syntax import BlockSyntax, OpSyntax, function_type, unquoted
from verify.asm.types import opaque_type, read_type
from verify.base.errors import Location, RuleError, Unsupported
from verify.base.faults import expect
from verify.definition import fields
from verify.definition.fields import Parts
from verify.definition.op import Op, op_definition
from verify.dialects.core import CoreOp
from verify.dialects.func.call import ProvedCallee
from verify.dialects.memref.base import Global
from verify.frontends.functions.annotations import ANNOTATIONS, extras
from verify.frontends.functions.branches import branches_of, in_dominance_order, successors_of
from verify.frontends.functions.program import Entry, Key, Program, attributes_of
from verify.frontends.functions.purity import IMPURE, Purity
from verify.ir.schema import SEGMENT_SIZES, OpSchema, grouped
from verify.ir.ssa import Block, Operation, Value, without_meaning
from verify.ir.types import Type
from verify.ods.snapshot import core_schemas
from verify.prove.breakage import breakage
from verify.semantics.effects import Effects
from verify.semantics.execution import Takes, executable
from verify.semantics.listings import Body, Node
from verify.semantics.unknown_ops import UnknownOp
from verify.smt.terms.paths import PathEnds, current

if TYPE_CHECKING:
    from verify.dialects.custom import CustomOp

MAX_OPS = 100_000
"""In one function, with the bodies of those that it calls."""

_YIELDS = (
    *(f"{dialect}.yield" for dialect in ("scf", "linalg", "tensor", "vector", "affine")),
    *("scf.condition", "scf.reduce.return", "memref.alloca_scope.return", "memref.atomic_yield"),
)
_OF_A_CALL = ("callee", "tied_operands")
"""The second says only where a result may be stored."""
_NO_FLAGS = ("#arith.fastmath<none>", "#arith.overflow<none>")
_covered: dict[tuple[Takes, int], Type] = {}
"""A file uses a few types many times, and each is one object. It is kept here so that its identity stays its own."""


@frozen
class _Parent:
    """What a region needs to know of its op."""

    result_types: Sequence[str]
    is_function: bool = False
    is_unknown: bool = False
    masks: bool = False
    """It has no model, and the op in it does not mean what it would alone."""


def _is_custom(cls: type[Op]) -> TypeGuard[type[CustomOp]]:
    return not issubclass(cls, CoreOp)


def _any_type(text: str) -> Type:
    """A value of a type without a model can still be passed on."""
    try:
        return read_type(text)
    except Unsupported:
        return opaque_type(text)


def _runs_in_order(node: Node) -> bool:
    """Whether it cannot wait until an element is read."""
    op = executable(node.op)
    return op.effects > Effects.READS or op.is_loop or (isinstance(op, UnknownOp) and not op.is_elementary)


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
    if _is_custom(cls):
        expect(False, f"{cls.name} needs the operands {', '.join(part.name for part in own.operands)}")
    raise Unsupported(f"{cls.name} with {len(operands)} operands")


@frozen
class Unmodelled:
    """An op that is taken as an unknown function."""

    syntax: OpSyntax
    description: str
    why: Unsupported


@frozen
class Read:
    """One side."""

    body: Body
    unmodelled: Sequence[Unmodelled]
    has_own_arguments: bool = False
    """Its body has more than its caller gives it, as the private buffers of a `gpu.func` are."""


class FunctionReader:
    """For one function. It needs a run and an IR context."""

    def __init__(
        self,
        program: Program,
        entry: Entry,
        ops: Mapping[str, type[Operation]],
        ignored: Collection[str],
        purity_of: Callable[[OpSyntax], Purity] = lambda _: IMPURE,
        trusted: Collection[Key] = (),
    ) -> None:
        """`ignored` names attributes that the user says have no meaning. A `trusted` callee counts as a declaration."""
        self.trusted = trusted
        self.program, self._classes, self._purity_of = program, ops, purity_of
        self._ignored = {*ignored, *ANNOTATIONS}
        self._callers = [entry]
        self._ops = 0
        self.called_entries: list[Entry] = []
        self.constants: set[Key] = set()
        """The globals whose elements it has read."""
        self.unmodelled: list[Unmodelled] = []

    @contextmanager
    def _at(self, op: OpSyntax) -> Iterator[None]:
        try:
            yield
        except Unsupported as error:
            raise error.at(self.program.place(op), op.name) from None

    def read(self) -> Body:
        entry = self._callers[-1]
        with self._at(entry.op):
            if len(entry.op.regions) != 1:
                raise Unsupported(f"{entry.op.name} with {len(entry.op.regions)} regions")
            return self.body(entry.op.regions[0], {}, _Parent(function_type(entry.signature)[1], is_function=True))

    def called(self, name: str) -> Body | str:
        entry = self.program.entries.get((*self._callers[-1].key[:-1], name))
        if entry is None or entry in self._callers:
            raise Unsupported(f"a {'recursive ' * bool(entry)}call of @{name}")
        if entry.key in self.trusted:
            return ProvedCallee(name)
        if entry.is_declaration and (said := extras(entry, self._ignored)):
            raise Unsupported(f"a call of @{name}, which has the attribute {next(iter(said))}")
        self.called_entries.append(entry)
        if entry.is_declaration:
            return f"@{name}"
        self._callers.append(entry)
        try:
            return self.read()
        finally:
            self._callers.pop()

    def _global(self, name: str) -> Global:
        key, op = self.program.resolved(name, self._callers[-1].key[:-1])
        attributes = attributes_of(op) if op else {}
        stated = int(attributes.get("alignment", "1").partition(":")[0])
        alignment = stated & -stated or 1
        if op is None or "constant" not in attributes:
            return Global(name, None, alignment=alignment)
        if not attributes.get("initial_value"):
            raise Unsupported(f"the constant @{name}, whose elements are not in the file")
        self.constants.add(key)
        text = self.program.description(op, attributes.keys() - {"initial_value", "type"})
        constant = read_constant(attributes["initial_value"], self.program.document.resources)
        return Global(name, constant, int(sha1(text.encode()).hexdigest(), 16), alignment)

    def values(self, op: OpSyntax, values: Mapping[str, Value]) -> list[Value]:
        if any(name not in values for name in op.operands):
            raise Unsupported(f"an operand of {op.name} that is not defined before it")
        return [values[name] for name in op.operands]

    def _is_plain_end(self, op: OpSyntax, parent: _Parent) -> bool:
        """Whether the last op of a block only hands its operands to the op around it."""
        if op.results or op.regions or op.successors:
            return False
        if parent.is_unknown:
            return True
        if not attributes_of(op).keys() <= self._ignored:
            return False
        if parent.is_function:
            return op.name.endswith(".return") and op.operand_types == parent.result_types
        return op.name in _YIELDS

    def _nodes(self, ops: Sequence[OpSyntax], values: dict[str, Value], parent: _Parent) -> list[Node]:
        own = (evolve(op, attributes={**op.attributes, "masked": "unit"}) if parent.masks else op for op in ops)
        return [self._node(op, values, parent.is_unknown) for op in own]

    def _arguments(self, block: BlockSyntax, values: dict[str, Value]) -> list[Value]:
        arguments = [Value(_any_type(type_), name) for name, type_ in block.arguments]
        values.update({argument.name: argument for argument in arguments})
        return arguments

    def body(self, region: Sequence[BlockSyntax], values: dict[str, Value], parent: _Parent) -> Body:
        block = region[0] if region else BlockSyntax([], [])
        arguments, last = self._arguments(block, values), block.ops[-1] if block.ops else None
        is_plain = last is not None and self._is_plain_end(last, parent)
        if last is not None and (len(region) > 1 or (parent.is_function and not is_plain)):
            node = self._graph(region, values, parent)
            return Body(Block(arguments, [node.op], node.op.results), [node])
        nodes, yielded = self._nodes(block.ops[: len(block.ops) - is_plain], values, parent), []
        if last is not None and is_plain:
            with self._at(last):
                yielded = self.values(last, values)
        elif last is not None and last.name in _YIELDS:
            raise Unsupported(f"{last.name} with the attribute {next(iter(attributes_of(last)))}")
        return Body(Block(arguments, [node.op for node in nodes], yielded), nodes)

    def _graph(self, region: Sequence[BlockSyntax], values: dict[str, Value], parent: _Parent) -> Node:
        """A terminator without a model is an effect, which picks a successor and gives it any arguments."""
        from verify.dialects.cf.graph import EXIT, Edge, Graph  # It brings all of the code for loops.

        order, bodies, edges = in_dominance_order(region), list[Body](), list[list[Edge]]()
        numbers = {block.label: number for number, block in enumerate(order)}
        results = [] if parent.is_unknown else list(parent.result_types)
        for block in order:
            if not block.ops:
                raise Unsupported("a block without a terminator")
            arguments, last = [] if block is order[0] else self._arguments(block, values), block.ops[-1]
            nodes, labels = self._nodes(block.ops[:-1], values, parent), successors_of(last)
            if (branches := branches_of(last, self._ignored)) is not None:
                own = [Edge(numbers[each.label], each.operands, each.case) for each in branches]
                yielded = self.values(last, values)
            elif not parent.is_unknown and self._is_plain_end(last, parent):
                own, yielded = [Edge(EXIT, range(len(results)))], self.values(last, values)
            else:
                passed = [[type_ for _, type_ in order[numbers[label]].arguments] for label in labels] or [results]
                ends = list(accumulate(map(len, passed), initial=1))
                own = [
                    Edge(numbers[labels[n]] if labels else EXIT, range(*pair), n if n + 1 < len(passed) else None)
                    for n, pair in enumerate(pairwise(ends))
                ]
                if last.results or last.regions:
                    raise Unsupported(f"{last.name}, a terminator with results or regions", last.name)
                types = ["index", *chain(*passed)]
                call = evolve(last, successors=str(passed), result_types=types, results=[""] * len(types))
                nodes.append(self._unknown(call, values, without_meaning(last.name), IMPURE))
                yielded = list(nodes[-1].op.results)
            bodies.append(Body(Block(arguments, [node.op for node in nodes], yielded), nodes))
            edges.append(own)
        graph = Graph(list(map(_any_type, results)), [body.block for body in bodies], edges)
        return Node(graph, graph.name, self.program.place(order[0].ops[-1]), str(edges), [], bodies)

    def _refuse_attributes(self, syntax: OpSyntax, known: Collection[str]) -> None:
        for name, text in attributes_of(syntax).items():
            if name not in known and name not in self._ignored and text not in _NO_FLAGS:
                raise Unsupported(f"{syntax.name} with the attribute {name}", f"the attribute {name}")

    def _attributes(
        self, cls: type[Op], schema: OpSchema, syntax: OpSyntax, types: Sequence[Type], bodies: list[Body]
    ) -> dict[str, Any]:
        """The body of a function that it calls is added to `bodies`."""
        self._refuse_attributes(syntax, (*schema.attributes, *cls.ignored, *[SEGMENT_SIZES] * schema.has_segment_sizes))
        held: dict[str, Any] = {}
        for name, text in attributes_of(syntax).items():
            own = cls.ods.covering.get(name) if name in schema.attributes else None
            if own is None or (isinstance(own, fields.Unmodelled) and name in self._ignored):
                continue
            if "CallOpInterface" in schema.interfaces and schema.attributes[name].type.storage == "FlatSymbolRefAttr":
                callee = self.called(unquoted(text[1:]))
                bodies += [] if isinstance(callee, str) else [callee]
                held[name] = callee if isinstance(callee, str) else callee.block
            elif cls.name == "memref.get_global":
                held[name] = self._global(unquoted(text[1:]))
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
            if not _is_custom(cls):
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

    def _as_call(self, syntax: OpSyntax) -> OpSyntax:
        """Any dialect's plain call of one of its own functions is a `func.call`."""
        dialect, _, mnemonic = syntax.name.rpartition(".")
        written = attributes_of(syntax)
        if mnemonic != "call" or syntax.name in self._classes or not written.keys() <= {*_OF_A_CALL, *self._ignored}:
            return syntax
        entry = self.program.entries.get((*self._callers[-1].key[:-1], unquoted(written.get("callee", "@")[1:])))
        if entry is None or entry.op.name != f"{dialect}.func" or syntax.regions:
            return syntax
        is_plain = function_type(entry.signature) == (syntax.operand_types, syntax.result_types)
        return (
            evolve(syntax, name="func.call", properties={"callee": written["callee"]}, attributes={})
            if is_plain
            else syntax
        )

    def _node(self, syntax: OpSyntax, values: dict[str, Value], has_unknown_parent: bool = False) -> Node:
        self._ops += 1
        if self._ops > MAX_OPS:
            raise Unsupported(f"a function beyond the limit of {MAX_OPS} ops", "a long function").at(
                self.program.place(syntax)
            )
        syntax = self._as_call(syntax)
        known = len(self.unmodelled), len(self.called_entries)
        with self._at(syntax):
            self.values(syntax, values)
            try:
                if syntax.name not in self._classes or (
                    has_unknown_parent and op_definition(self._classes[syntax.name]).is_run_by_parent
                ):
                    raise without_meaning(syntax.name)
                node = self._modelled(syntax, values)
            except Unsupported as error:
                if self._ops > MAX_OPS:
                    raise
                del self.unmodelled[known[0] :], self.called_entries[known[1] :]
                node = self._unknown(syntax, values, error, self._purity_of(syntax))
        values.update(zip(syntax.results, node.op.results, strict=True))
        return node

    def _unknown(self, syntax: OpSyntax, values: dict[str, Value], why: Unsupported, purity: Purity) -> Node:
        if syntax.successors.startswith("^"):
            raise why
        masks = any("MaskingOpInterface" in schema.interfaces for schema in core_schemas(syntax.name).values())
        parent, place = _Parent(syntax.result_types, is_unknown=True, masks=masks), self.program.place(syntax)
        bodies = [self.body(region, values, parent) for region in syntax.regions]
        # The op that ends a region is a part of this one, and so are the types of the region's arguments.
        ends = [
            (
                [type_ for block in region[:1] for _, type_ in block.arguments],
                [
                    self.program.description(op, self._ignored)
                    for block in region[:1]
                    for op in block.ops[-1:]
                    if len(region) == 1 and self._is_plain_end(op, parent)
                ],
                bool(region),
            )
            for region in syntax.regions
        ]
        description = f"{self.program.description(syntax, self._ignored)} {ends}"
        inner = (executable(node.op).effects for body in bodies for node in body.walk())
        is_pure = purity.has_no_effects and not any(inner)
        operands, types = self.values(syntax, values), list(map(_any_type, syntax.result_types))
        blocks, effects = [body.block for body in bodies], Effects.NONE if is_pure else Effects.ORDERED
        op = UnknownOp(syntax.name, description, types, operands, blocks, effects, is_pure and purity.is_speculatable)
        self.unmodelled.append(Unmodelled(syntax, description, why.at(place, syntax.name)))
        return Node(op, syntax.name, place, description, operands, bodies)

    def _regions(
        self, cls: type[Op], schema: OpSchema, syntax: OpSyntax, values: dict[str, Value]
    ) -> tuple[list[Body], dict[str, Any]]:
        """All of them, and what each field holds."""
        names = schema.regions
        has_list = bool(names) and isinstance(cls.ods.covering[names[-1]], fields.RegionList)
        if len(syntax.regions) < len(names) - has_list or (len(syntax.regions) > len(names) and not has_list):
            raise Unsupported(f"the region of {syntax.name}")
        bodies = [self.body(region, values, _Parent(syntax.result_types)) for region in syntax.regions]
        if cls.has_late_body and (
            early := next((node for body in bodies for node in body.walk() if _runs_in_order(node)), None)
        ):
            raise Unsupported(f"{early.name} in the body of {syntax.name}", early.name)
        held: dict[str, Any] = {name: body.block for name, body in zip(names, bodies, strict=False)}
        return bodies, held | ({names[-1]: [body.block for body in bodies[len(names) - 1 :]]} if has_list else {})

    def _modelled(self, syntax: OpSyntax, values: dict[str, Value]) -> Node:
        place, description = self.program.place(syntax), self.program.description(syntax)
        cls, operands = op_definition(self._classes[syntax.name]), self.values(syntax, values)
        if cls.takes is not Takes.ANYTHING:
            for text in (*syntax.operand_types, *syntax.result_types):
                read_type(text)
        types, bodies = list(map(_any_type, syntax.result_types)), list[Body]()
        _expect_types(syntax.name, cls.takes, [*(value.type for value in operands), *types])
        with self._checking(syntax, cls):
            schema, groups = _fitting_schema(cls, syntax, operands)
            attributes = self._attributes(cls, schema, syntax, types, bodies)
        regions, held = self._regions(cls, schema, syntax, values)
        with self._checking(syntax, cls):
            op = cls.read(Parts(schema, types, groups, attributes, held))
            op.check_meaning()
            if _is_custom(cls):
                op.verify_fully()
            bodies += [*regions, *(self._lowered(block, description, place) for block in op.lowerings())]
        return Node(op, syntax.name, place, description, operands, bodies)

"""Ops that a user defines. The meaning of one is the IR that it lowers to."""

from __future__ import annotations

import inspect
import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer, typed_text
from verify.base.callbacks import RuleFunction
from verify.base.context import Verifying, ir_context, verifying
from verify.base.errors import RuleError
from verify.base.faults import expect
from verify.dialects import readers
from verify.dialects.arith.elementwise import common_shape
from verify.dialects.arith.index_width import choose_index_width
from verify.frontends.rules.rule import Location
from verify.ir.attributes import Attribute
from verify.ir.blocks import Block
from verify.ir.operation import Field, Operation, Part, Takes
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import Type
from verify.ir.values import Value
from verify.model.rewriter import Rewriter
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Tensor, opaque_lane
from verify.smt.terms.values import TRUE, Bool, boolean, given
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh
from verify.symbolic.validity import verify_new_ops

_defined: ContextVar[list[type[CustomOp]]] = ContextVar("ops")


@contextmanager
def collecting_ops() -> Iterator[list[type[CustomOp]]]:
    ops: list[type[CustomOp]] = []
    token = _defined.set(ops)
    try:
        yield ops
    finally:
        _defined.reset(token)


class _Unit(Field[Bool]):
    pass


def unit_attribute() -> Field[Any]:
    """An attribute that is there or not."""
    return _Unit(Part.ATTRIBUTE)


class CustomOp(Operation):
    takes = Takes.VALUES
    elementwise: ClassVar[bool] = False
    """Its operands and results have one shape, and `meaning` is given an element of each operand."""
    num_results: ClassVar[int] = 1
    location: ClassVar[Location]
    _units: ClassVar[tuple[str, ...]] = ()
    _enter: ClassVar[RuleFunction]
    """Calls one of the user's methods."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._units = (*cls._units, *(name for name, field in vars(cls).items() if isinstance(field, _Unit)))
        cls.stored = tuple(Stored(name, name, "UnitAttr", is_optional=True) for name in cls._units)
        if taken := [name for name in cls.signature if hasattr(CustomOp, name) or name in _INSTANCE_MEMBERS]:
            raise RuleError(f'a field cannot be called "{taken[0]}"')
        if "name" not in vars(cls):
            return
        if not re.fullmatch(r"\w+\.[\w.]+", cls.name) or cls.name in readers():
            raise RuleError(f"{cls.name!r} must be a dialect, a dot and a name, and no op that has a model")
        if cls.verify is CustomOp.verify or cls.meaning is CustomOp.meaning:
            raise RuleError(f"{cls.name} needs the methods `verify` and `meaning`")
        cls.location = Location(cls.meaning.__code__.co_filename, cls.meaning.__code__.co_firstlineno)
        cls._enter = RuleFunction(operator.call, cls)
        cls.build = cls._builder()  # type: ignore[method-assign]
        _defined.get([]).append(cls)

    @classmethod
    def _builder(cls) -> Any:
        kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
        names = sorted(cls.signature, key=lambda name: name in cls._units)
        parameters = [inspect.Parameter(name, kind, default=False if name in cls._units else empty) for name in names]
        signature = inspect.Signature([*parameters, inspect.Parameter("result_types", kind, default=None)])

        def build(*args: Any, **options: Any) -> CustomOp:
            given = signature.bind(*args, **options)
            given.apply_defaults()
            types, fields = given.arguments.pop("result_types"), dict(given.arguments)
            operands = [fields[name] for name in cls._names(Part.OPERAND)]
            if types is None and not operands:
                raise RuleError(f"a new {cls.name} needs `result_types`")
            fields |= {name: boolean(fields[name]) for name in cls._units}
            return cls([operands[0].type] * cls.num_results if types is None else types, **fields)

        build.__signature__ = signature  # type: ignore[attr-defined]
        return staticmethod(build)

    @classmethod
    def _names(cls, part: Part) -> list[str]:
        return [name for name, own in cls.signature.items() if own is part]

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        def number(name: str) -> Attribute:
            ir_context().bounds["attributes"] = "scalar numbers"
            element = Type.unknown_element(fresh.prefix + name).element
            given(element.is_number)
            return Attribute.uniform(Type(element), Word.unknown(fresh.prefix + name, element.width))

        types = [fresh.type(f"result{n}") for n in range(cls.num_results)] if cls.num_results != 1 else None
        fields: dict[str, Any] = {name: fresh.value(name) for name in cls._names(Part.OPERAND)}
        fields |= {
            name: fresh.flag(name) if name in cls._units else number(name) for name in cls._names(Part.ATTRIBUTE)
        }
        return cls([fresh.result_type()] if types is None else types, **fields)

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        names = cls._names(Part.ATTRIBUTE)
        return {name: boolean(op.flag(name)) if name in cls._units else op.constant(name) for name in names}

    @classmethod
    def read(cls, op: Reading) -> Self:
        """The compiler may not know the op, so it is verified here."""
        read = super().read(op)
        with op.checking(cls.location.file):
            read.expect(len(read.results) == cls.num_results, f"needs {cls.num_results} results")
            read.verify_fully()
            op.adopt(read._lowered)
        return read

    def verify(self) -> None:
        raise NotImplementedError

    def verify_fully(self) -> None:
        types = [value.type for value in (*self.parts(Part.OPERAND), *self.results)]
        for type_ in types if self.elementwise else ():
            self.expect(~type_.is_memref, "needs types other than memrefs", lambda: type_)
            self.expect(type_.has_same_shape(types[0]), "needs operands and results of one shape", lambda: type_)
        self._enter(self.verify)

    def python_parts(self) -> list[object]:
        return [held for name, held in vars(self).items() if name not in (*_INSTANCE_MEMBERS, "_lowered")]

    def meaning(self, rewriter: Rewriter, *operands: Value) -> Any:
        raise NotImplementedError

    @cached_property
    def _lowered(self) -> Block:
        def seen(type_: Type) -> Type:
            return type_.element_type if self.elementwise else type_

        state, operands = ir_context(), self.parts(Part.OPERAND)
        arguments = [Value(seen(value.type), f"{self.label}.{number}") for number, value in enumerate(operands)]
        outer, state.inserted = state.inserted, []
        try:
            given, ops = self._enter(self.meaning, Rewriter(), *arguments), state.inserted
        finally:
            state.inserted = outer
        results = [each.result if isinstance(each, Operation) else each for each in _as_list(given)]
        if len(results) != len(self.results) or not all(isinstance(each, Value) for each in results):
            raise RuleError(f"the meaning of {self.name} must give a value for each result")
        used = (value for op in ops for _, value in op.uses())
        if any(value is own for value in (*used, *results) for own in operands):
            raise RuleError(f"the meaning of {self.name} must use its parameters, and not the op's operands")
        with verifying(Verifying.TARGET):
            verify_new_ops(ops, results, {id(argument): TRUE for argument in arguments})
            for value, result in zip(results, self.results, strict=True):
                expect(value.type == seen(result.type), f"the meaning of {self.name} must give its result's type")
        return Block(arguments, ops, results)

    def lowerings(self) -> list[Block]:
        return [self._lowered]

    def execute(self, run: Execution) -> list[Tensor]:
        block, inputs = self._lowered, [run[value] for value in self.parts(Part.OPERAND)]
        if not self.elementwise or not inputs:
            undefined, results = run.enter(block, inputs, run.loop_indices, run.iteration)
            run.undefined_if(undefined, f"what {self.name} means is undefined")
            return results
        choose_index_width()
        shape = common_shape(self, run, [tensor.shape for tensor in inputs])

        def at(position: Position) -> tuple[Bool, list[Tensor]]:
            indices = (*run.iteration, position.offset_in(shape))
            return run.enter(block, [Tensor.scalar(tensor.at(position)) for tensor in inputs], indices)

        def element(number: int, position: Position) -> Lane:
            return at(position)[1][number].only

        # This also takes each fork on a type, which reading an element later must not.
        probes = [opaque_lane(f"probe({value.name})", value.type.element.width) for value in block.arguments]
        if run.enter(block, list(map(Tensor.scalar, probes)), ())[0].is_possible:
            run.undefined_if(shape.any_position(lambda place: at(place)[0]), f"what {self.name} means is undefined")
        return [Tensor(shape, partial(element, number)) for number in range(len(self.results))]

    def print(self, printer: Printer) -> str:
        def text(name: str) -> str:
            if name in self._units:
                return name if self.fields[name] else ""
            return f"{name} = {typed_text(self.fields[name].first, self.fields[name].type.element)}"

        return printer.generic(self, ", ".join(filter(None, map(text, self._names(Part.ATTRIBUTE)))))


_INSTANCE_MEMBERS = ("name", "fields", "label", "results", "exists", "unused", "origin", "user", "result_types")


def _as_list(given: Any) -> Sequence[Any]:
    return given.results if isinstance(given, Operation) else given if isinstance(given, list | tuple) else [given]

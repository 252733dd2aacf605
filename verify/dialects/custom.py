"""Ops that a user defines. The meaning of one is the IR that it lowers to."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any, ClassVar, Self

from attrs import frozen

from verify.base.callbacks import RuleFunction
from verify.base.context import Verifying, ir_context, verifying
from verify.base.errors import Location, RuleError, Unsupported
from verify.base.faults import expect
from verify.base.releases import ALL_RELEASES
from verify.base.restrictions import Restriction
from verify.cpp.api.natives import Natives
from verify.definition.attribute_values import is_legal, unknown_number
from verify.definition.checks import verify_checks
from verify.definition.draft import RESULT, Draft, result_name
from verify.definition.op import INSTANCE_MEMBERS, Op, op_definition
from verify.definition.traits import TRAITS, UNCHECKED_TRAITS
from verify.dialects import registry
from verify.dialects.arrays import arranged
from verify.dialects.computations import computed
from verify.ir.attributes import Attribute, Form
from verify.ir.elements import Element, Family
from verify.ir.schema import Arity, AttributeSchema, AttributeType, OpSchema, Sort, Tie, ValueSchema, grouped
from verify.ir.ssa import Block, Operation, Part, Value, as_result, uses_in, workspace
from verify.ir.type_sets import EVERY_TYPE
from verify.ir.types import Type
from verify.model.rewriter import Rewriter, built_block, create
from verify.ods.schemas import Schemas
from verify.semantics.execution import Execution, Takes
from verify.semantics.index_width import choose_index_width
from verify.semantics.pointwise import Pointwise, common_shape
from verify.semantics.tensors import SCALAR, Lane, Position, Shape, Tensor
from verify.smt.terms.refusals import innermost_rule_line
from verify.smt.terms.values import TRUE, Bool, all_of, given, integer, is_provable
from verify.symbolic.source import Fresh
from verify.symbolic.validity import verify_new_ops

_defining: ContextVar[tuple[list[type[CustomOp]], Sequence[Schemas]]] = ContextVar("ops")
_UNMODELLED_TYPES = Restriction("elementwise ops", "not of memrefs", "an elementwise op of memrefs has no model")
_ARRAYS = Restriction("arrays of `arrange`", "no memrefs", "`arrange` has no model for a memref")
_INTEGERS = Restriction("types of `compute`", "integers", "`compute` has a model only for integers")
_CONSTANT_TYPES = Restriction(
    "constants", "of their result's type", "a constant whose attribute has another type than its result has no model"
)


@contextmanager
def collecting_ops(*schemas: Schemas) -> Iterator[list[type[CustomOp]]]:
    """Gives the ops that are defined inside. One that declares no fields has the first signature in `schemas`."""
    ops: list[type[CustomOp]] = []
    token = _defining.set((ops, schemas))
    try:
        yield ops
    finally:
        _defining.reset(token)


@frozen(eq=False)
class _Declared:
    """A field of an op that has no ODS."""

    type: AttributeType | None


def operand() -> Any:
    return _Declared(None)


def attribute() -> Any:
    """An integer or a float."""
    return _Declared(AttributeType(Sort.CONSTANT, "TypedAttr"))


def unit_attribute() -> Any:
    """An attribute that is there or not."""
    return _Declared(AttributeType(Sort.UNIT, "UnitAttr"))


def _declared_schema(cls: type[CustomOp]) -> OpSchema:
    arguments = (
        ValueSchema(name, EVERY_TYPE)
        if each.type is None
        else AttributeSchema(name, each.type, each.type.sort is Sort.UNIT)
        for name, each in cls.declared.items()
    )
    dialect, _, mnemonic = cls.name.partition(".")
    results = (ValueSchema(result_name(number), EVERY_TYPE) for number in range(cls.num_results))
    return OpSchema(cls.name, f"{dialect}::{re.sub('[._]', '', mnemonic.title())}Op", tuple(arguments), tuple(results))


class CustomOp(Op):
    """The base of a user's op. Its signature comes from its ODS, or else from the fields that it declares."""

    takes, builder_takes_types, has_mixed_lists = Takes.VALUES, False, False
    elementwise: ClassVar[bool] = False
    """Its operands and results have one shape, and `meaning` is given an element of each operand."""
    num_results: ClassVar[int] = 1
    constant_op_name: ClassVar[str] = "arith.constant"
    """The op that its dialect makes of an attribute which it folds to."""
    location: ClassVar[Location]
    declared: ClassVar[Mapping[str, _Declared]] = {}
    has_ods: ClassVar[bool]
    natives: ClassVar[Natives] = Natives()
    """Those of its file, for the C++ in its ODS."""
    _enter: ClassVar[RuleFunction]
    """Calls one of the user's methods."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = {name: each for name, each in vars(cls).items() if isinstance(each, _Declared)}
        inherited = (vars(base).get("declared", {}) for base in reversed(cls.__mro__[1:]))
        cls.declared = {name: each for declared in inherited for name, each in declared.items()} | own
        if taken := [name for name in own if hasattr(CustomOp, name) or name in _INSTANCE_MEMBERS]:
            raise RuleError(f'a field cannot be called "{taken[0]}"')
        if "name" not in vars(cls):
            return
        if not isinstance(cls.name, str) or not re.fullmatch(r"\w+\.[\w.]+", cls.name) or cls.name in registry():
            raise RuleError(f"{cls.name!r} must be a dialect, a dot and a name, and no op that has a model")
        ops, schemas = _defining.get(([], ()))
        schema = cls._schema_among(schemas)
        if cls.declared:
            cls.renamed = {name: name for name in cls.declared}
        cls.define(dict.fromkeys(ALL_RELEASES, schema))
        cls.elementwise = vars(cls).get("elementwise", cls.elementwise or "Elementwise" in schema.traits)
        cls._check_methods()
        cls.location = Location(*(innermost_rule_line() or ("", 1)))
        cls._enter = RuleFunction(operator.call, cls)
        ops.append(cls)

    @classmethod
    def _schema_among(cls, schemas: Sequence[Schemas]) -> OpSchema:
        schema = None if cls.declared else next(filter(None, (each.get(cls.name) for each in schemas)), None)
        if isinstance(schema, str):
            raise Unsupported(f"{cls.name} cannot be defined: {schema}")
        cls.has_ods = schema is not None
        if schema is None and not cls.declared and (cls.verify is Op.verify or cls.meaning.__code__.co_argcount > 2):
            raise RuleError(
                f"{cls.name} declares no fields, and no .td file defines it; name its ODS with --ops FILE.td"
            )
        if schema is not None and schema.regions:
            raise Unsupported(f"{cls.name} has a region, which an op of your own cannot")
        if schema is not None and "AttrSizedResultSegments" in schema.traits:
            raise Unsupported(f"{cls.name} has lists of results with sizes of their own, which have no model")
        return schema or _declared_schema(cls)

    @classmethod
    def _check_methods(cls) -> None:
        has_meaning = cls.meaning is not CustomOp.meaning or cls._is_arranged() or cls._is_computed()
        if cls._is_computed() and (cls.meaning is not CustomOp.meaning or cls._is_arranged()):
            raise RuleError(f"{cls.name} has `compute`, so it has no `meaning` or `arrange`")
        if (cls._is_computed() or cls.result_type is not CustomOp.result_type) and not cls.has_one_result():
            raise RuleError(f"`compute` and `result_type` are for an op of one result, which {cls.name} is not")
        if cls._is_arranged() and (cls.meaning is not CustomOp.meaning or cls.elementwise):
            raise RuleError(f"{cls.name} has `arrange`, so it has no `meaning` and is not elementwise")
        if cls.is_constant_like:
            if has_meaning or not any(each.type.sort is Sort.CONSTANT for each in cls.ods.newest.attributes.values()):
                raise RuleError(f"{cls.name} is ConstantLike, so it means its first attribute and has no `meaning`")
        elif not has_meaning or (not cls.has_ods and cls.verify is Op.verify):
            raise RuleError(
                f"{cls.name} needs the {'method `meaning`' if cls.has_ods else 'methods `verify` and `meaning`'}"
            )

    @classmethod
    def _is_arranged(cls) -> bool:
        return cls.arrange is not CustomOp.arrange

    @classmethod
    def _is_computed(cls) -> bool:
        return cls.compute is not CustomOp.compute

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for name, each in cls.declared.items():
            if each.type and each.type.sort is Sort.CONSTANT:
                ir_context().note_bound("attributes", "scalar numbers")
                draft.fields[name] = unknown_number(each.type, draft.fresh, name)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        if not cls.is_constant_like:
            return super().arbitrary(fresh)
        draft, name = cls._draft(fresh), cls.constant_field()
        draft.results()
        constant = draft.fields[name] = Attribute.unknown(fresh.prefix + name, draft.type(name))
        given(~constant.has_form(Form.NONE) & ~constant.is_foreign)
        return cls._completed(draft)

    @classmethod
    def holding(cls, constant: Attribute, fresh: Fresh) -> Self:
        """The constant that a matcher finds has the type of its value, which ODS may not demand."""
        members = {cls.constant_field(), RESULT}
        if not any(each.tie is Tie.EQUAL and members <= set(each.members) for each in cls.ods.typing.relations):
            ir_context().note_bound(_CONSTANT_TYPES.dimension, _CONSTANT_TYPES.covered)
        return super().holding(constant, fresh)

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type] | None:
        """Where neither the op nor its ODS says, each result has the first operand's type."""
        if cls.result_type is not CustomOp.result_type:
            unfinished = object.__new__(cls)
            unfinished.fields = dict(fields)
            return [unfinished._stated_type()]
        if (inferred := super().inferred_types(fields)) is not None:
            return inferred
        operands = (uses_in(fields[name]) for name, part in cls.signature.items() if part is Part.OPERAND)
        first = next((value for uses in operands for _, value in uses), None)
        return None if first is None else [first.type] * len(cls.ods.newest.results)

    def _stated_type(self) -> Type:
        if not isinstance(type_ := self._enter(self.result_type), Type):
            raise RuleError(f"`result_type` of {self.name} must give a type")
        return type_

    def result_type(self) -> Type:
        """The type that follows from its fields, as by `inferReturnTypes`."""
        raise NotImplementedError

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        op: Operation = create(self.constant_op_name, value)
        return op

    def can_materialize(self, value: Attribute) -> Bool:
        """The dialect's own code is not run. One of another type than the result's is built, and so is a fault."""
        if self.constant_op_name == "arith.constant":
            return super().can_materialize(value)
        constant = op_definition(workspace().op_class(self.constant_op_name))
        held = next(each.type for each in constant.ods.newest.attributes.values() if each.type.sort is Sort.CONSTANT)
        fits = is_legal(held, value) & constant.ods.typing.types[RESULT].has(value.type)
        is_mistyped = all_of(value.type != result.type for result in self.results)
        if not is_provable(fits | value.is_poison):
            ir_context().note_bound("materializeConstant", f"taken to decline what {constant.name} cannot hold")
        return super().can_materialize(value) & ~value.is_poison & (fits | is_mistyped)

    def _note_what_is_unchecked(self) -> None:
        schema, states_type = self.ods.newest, type(self).result_type is not CustomOp.result_type
        unchecked = sorted(schema.traits - TRAITS.keys() - UNCHECKED_TRAITS)
        unchecked += ["its inferred types"] * ("InferTypeOpInterface" in schema.interfaces and not states_type)
        unchecked += ["its C++ verifier"] * schema.has_verifier
        if unchecked and type(self).verify is Op.verify:
            ir_context().note_bound(f"not checked of {self.name}", ", ".join(unchecked))

    def verify_fully(self) -> None:
        self._note_what_is_unchecked()
        if self.has_ods:
            # Only ODS has C++, whose reader takes a while to import.
            from verify.dialects.predicates import leave_out_own_types, verify_predicates

            leave_out_own_types(self)
        verify_checks(self, self.ods, of_lists=False)
        verify_checks(self, self.ods, of_lists=True)
        if not self.ods.newest.has_segment_sizes:
            lengths = {len(self.stored(part)) for part in self.ods.newest.operands if part.arity is not Arity.ONE}
            self.expect(len(lengths) <= 1, "needs equally many values in each of its lists")
        if self.has_ods:
            verify_predicates(self, self.natives)
        types = [*(value.type for _, value in self.operand_uses()), *(value.type for value in self.results)]
        for type_ in types if self.elementwise and not self.has_ods else ():
            self.expect(~type_.is_memref, "needs types other than memrefs", lambda: type_)
            self.expect(type_.has_same_shape(types[0]), "needs operands and results of one shape", lambda: type_)
        self._enter(self.verify)
        if type(self).result_type is not CustomOp.result_type:
            self.expect(self.type == self._stated_type(), "needs the result type that it infers", lambda: self.type)
        if self._is_arranged():
            _ARRAYS.impose(all_of(~type_.is_memref for type_ in types))
        elif self.has_ods and self.elementwise:
            _UNMODELLED_TYPES.impose(all_of(~type_.is_memref for type_ in types))

    def python_parts(self) -> list[object]:
        return [held for name, held in vars(self).items() if name not in (*_INSTANCE_MEMBERS, "_lowered")]

    def meaning(self, rewriter: Rewriter, *operands: Any) -> Any:
        """Builds the IR that it lowers to. It is given a value for each operand, or a list for a variadic one."""
        raise NotImplementedError

    def arrange(self, *operands: Any) -> Any:
        """In the place of `meaning`, for an op that moves elements. It is given arrays, and gives one."""
        raise NotImplementedError

    def compute(self, *operands: Any) -> Any:
        """In the place of `meaning`, for an op on integers. It is given `APInt`s, and gives one or a condition."""
        raise NotImplementedError

    def _passed(self, arguments: list[Any]) -> list[Any]:
        """One for each of its operand values, in the form that the user's methods take."""
        parts = self.ods.newest.operands
        groups = grouped(parts, arguments, [len(self.stored(part)) for part in parts]) or []
        return [
            group if part.arity is Arity.VARIADIC else group[0] if group else None
            for part, group in zip(parts, groups, strict=True)
        ]

    @property
    def _operand_values(self) -> list[Value]:
        groups = (self.stored(part) for part in self.ods.newest.operands)
        return [value for group in groups for value in group]

    @cached_property
    def _lowered(self) -> Block:
        def seen(type_: Type) -> Type:
            return _signless(type_.element_type) if self.elementwise else type_

        operands = self._operand_values
        arguments = [Value(seen(value.type), f"{self.label}.{number}") for number, value in enumerate(operands)]
        passed = self._passed(arguments)
        block = built_block(arguments, lambda: _as_list(self._enter(self.meaning, Rewriter(), *passed)))
        if len(block.yielded) != len(self.results) or not all(isinstance(each, Value) for each in block.yielded):
            raise RuleError(f"the meaning of {self.name} must give a value for each result")
        if any(value is own for _, value in block.uses() for own in operands):
            raise RuleError(f"the meaning of {self.name} must use its parameters, and not the op's operands")
        with verifying(Verifying.TARGET):
            verify_new_ops(block.ops, block.yielded, {id(argument): TRUE for argument in arguments})
            for value, result in zip(block.yielded, self.results, strict=True):
                expect(value.type == seen(result.type), f"the meaning of {self.name} must give its result's type")
        return block

    def lowerings(self) -> list[Block]:
        return [] if self.is_constant_like or self._is_arranged() or self._is_computed() else [self._lowered]

    def execute(self, run: Execution) -> list[Tensor]:
        if self.is_constant_like:
            _CONSTANT_TYPES.impose(self.constant_result().type == self.type)
            return super().execute(run)
        values, why = self._operand_values, f"what {self.name} means is undefined"
        if self._is_arranged():

            def arrange(read: Callable[[Value], Any]) -> Any:
                return self._enter(self.arrange, *self._passed(list(map(read, values))))

            return arranged(self, run, arrange)
        if self._is_computed():
            results = [self._computed(run)]
        elif not self.elementwise or not values:
            undefined, results = run.enter(self._lowered, [run[value] for value in values], run.loop_indices, ())
            run.undefined_if(undefined, why)
            return results
        else:
            pointwise = Pointwise(run, self._lowered, *self._elements(run))
            pointwise.note_hazards(why)
            results = pointwise.results()
        for tensor, value in zip(results, self.results, strict=True) if self.has_ods and self.elementwise else ():
            run.undefined_if(~tensor.shape.fits(value.type), f"a result of {self.name} does not fit its type")
        return results

    def _computed(self, run: Execution) -> Tensor:
        def compute(numbers: list[Any]) -> Any:
            return self._enter(self.compute, *self._passed(numbers))

        values = self._operand_values
        types = [value.type for value in (*values, self.result)]
        _INTEGERS.impose(all_of((each.element_type if self.elementwise else each).is_integer for each in types))
        if self.elementwise and values:
            return computed(self, run, compute, *self._elements(run))
        lanes = [run[value].only for value in values]
        return computed(self, run, compute, SCALAR, lambda _: lanes)

    def _elements(self, run: Execution) -> tuple[Shape, Callable[[Position], list[Lane]]]:
        """The shape of an elementwise op, and what its operands have at each position."""
        values = self._operand_values
        inputs = [run[value] for value in values]
        choose_index_width()
        # MLIR's trait lets a scalar stand beside shaped operands.
        is_repeated = [
            self.has_ods and bool(value.type.is_one_element & ~self.results[0].type.is_one_element) for value in values
        ]
        shaped = [tensor.shape for tensor, repeats in zip(inputs, is_repeated, strict=True) if not repeats]
        if not shaped:
            raise Unsupported(f"{self.name} is elementwise, and has a shaped result but no shaped operand")

        def arguments(position: Position) -> list[Lane]:
            return [
                tensor.only if repeats else tensor.at(position)
                for tensor, repeats in zip(inputs, is_repeated, strict=True)
            ]

        return common_shape(self, run, shaped), arguments


_INSTANCE_MEMBERS = (*INSTANCE_MEMBERS, "result_types")


def _signless(type_: Type) -> Type:
    """The ops of arith take no integer that has a sign."""
    element = type_.element
    return Type(Element(integer(Family.SIGNLESS), element.width)) if element.has_sign else type_


def _as_list(built: Any) -> list[Any]:
    listed = built.results if isinstance(built, Operation) else built if isinstance(built, list | tuple) else [built]
    return list(map(as_result, listed))

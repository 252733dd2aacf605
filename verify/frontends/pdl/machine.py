"""Runs one pattern's `pdl_interp` ops on symbolic IR."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

from verify.asm.syntax import OpSyntax, items, unquoted
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import expect, noted_test, require
from verify.base.unknowns import Unknown
from verify.cpp.api import ops
from verify.cpp.api.attribute_views import as_held
from verify.cpp.api.calling import call_native, exported
from verify.cpp.api.classes import builtin, narrowed
from verify.cpp.api.conversions import truth
from verify.cpp.api.natives import Natives
from verify.cpp.api.operators import equal
from verify.cpp.api.overloads import from_model
from verify.cpp.api.producers import op_named
from verify.cpp.values.machine import on_machine
from verify.cpp.values.merging import not_null, settled
from verify.cpp.values.objects import Maybe, Producer
from verify.definition.op import Op
from verify.frontends.pdl.literals import attribute_literal, type_literal
from verify.frontends.pdl.lowering import ANY_INTEGER, Program, Test, number
from verify.ir.attributes import Attribute
from verify.ir.schema import SEGMENT_SIZES, Arity, dense_array_type, grouped
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import BoolLike, all_of, unknown_bool

if TYPE_CHECKING:
    from verify.cpp.code import Code


def _flattened(entries: Sequence[Any]) -> list[Any]:
    return [item for entry in entries for item in (entry if isinstance(entry, list) else [entry])]


def _segments(op: OpSyntax, operands: Sequence[Any]) -> list[list[Any]]:
    rest, sizes = iter(operands), op.properties["operandSegmentSizes"].removesuffix(">").partition(":")[2]
    return [list(islice(rest, int(size))) for size in items(sizes)]


def _named_op(held: Any) -> Operation:
    if not isinstance(not_null(held), Operation):
        raise Unsupported("an op that the pattern does not name has no model")
    op: Operation = held
    return op


def _equal(a: Any, b: Any) -> BoolLike:
    with on_machine():
        return equal(from_model(a), from_model(b))


def _parts(op: Operation, kind: str) -> list[Value]:
    return ops.operands(op) if "operand" in kind else list(op.results)


def _has_fixed_count(op: Operation, kind: str) -> bool:
    schema = ops.schema_of(op)
    return all(part.arity is Arity.ONE for part in (schema.operands if "operand" in kind else schema.results))


def _group(op: Operation, kind: str, index: int | None) -> list[Value] | None:
    """Without sizes of segments, the interpreter takes all the values from `index` on."""
    if index is not None and "operand" in kind and (schema := ops.schema_of(op)).has_segment_sizes:
        return ops.operand_group(op, index) if index < len(schema.operands) else None
    values = _parts(op, kind)
    return values[index or 0 :] if (index or 0) <= len(values) else None


def _shared_out(cls: type[Op], values: list[Any], sizes: Any) -> list[list[Any]]:
    """The operands of a new op, by the parts of its schema. `sizes` is the attribute that says how many each has."""
    schema = cls.schema()
    if all(part.arity is Arity.ONE for part in schema.operands) and len(values) != len(schema.operands):
        raise RuleError(f"{cls.name} takes {len(schema.operands)} operands, and the pattern gives it {len(values)}")
    counts = None
    if schema.has_segment_sizes:
        held = as_held(dense_array_type("i32"), sizes)
        counts = [0] * len(schema.operands) if held is None else list(map(int, held))
    groups = grouped(schema.operands, values, counts)
    fits = f"that fit its {SEGMENT_SIZES}" if schema.has_segment_sizes else "for each of its parts"
    expect(groups is not None, f"{cls.name} needs operands {fits}")
    assert groups is not None
    return groups


def _miscounted(op: Operation, kind: str, wanted: int) -> RuleError:
    noun = "operand" if "operand" in kind else "result"
    return RuleError(f"{op.name} has {len(_parts(op, kind))} {noun}s, and the pattern asks for {wanted}")


class Machine:
    """One run of a `Program`, with the values that its ops have given so far."""

    def __init__(self, program: Program, code: Mapping[str, Code], natives: Natives) -> None:
        self._program, self._code, self._natives = program, code, natives
        self._values: dict[str, Any] = {}
        self._integer_types: dict[str, Type] = {}

    def run(self, root: Operation) -> list[Value] | None:
        program = self._program
        self._values[program.root] = root
        if not all(noted_test(test.description, self._passes(test)) for test in program.tests):
            return None
        inputs = _segments(program.match, program.match.operands)[0]
        self._values = {
            name: self._value(given) for (name, _), given in zip(program.rewriter.arguments, inputs, strict=True)
        }
        replacements = None
        for op in program.rewriter.ops:
            operands = [self._values[name] for name in op.operands]
            if op.name == "pdl_interp.replace":
                if operands[0] is not root or replacements is not None:
                    raise Unsupported("replacing any op but the root has no model")
                replacements = [ops.as_value(value) for value in _flattened(operands[1:])]
            elif op.name != "pdl_interp.finalize":
                self._define(op, self._result(op, operands))
        if replacements is None:
            raise Unsupported("a rewrite with no `pdl.replace` of the root has no model")
        return replacements

    def _define(self, op: OpSyntax, result: Any) -> None:
        results = [result] if len(op.results) == 1 else result if op.results else []
        if not isinstance(results, list) or len(results) != len(op.results):
            raise RuleError(f"{unquoted(op.properties['name'])} must give {len(op.results)} results")
        self._values.update(zip(op.results, results, strict=True))

    def _value(self, name: str) -> Any:
        """Of the matcher. Other patterns' values are never made."""
        if name not in self._values:
            op = self._program.definitions[name]
            self._define(op, self._result(op, [self._value(operand) for operand in op.operands]))
        return self._values[name]

    def _result(self, op: OpSyntax, operands: list[Any]) -> Any:
        match kind := op.name.removeprefix("pdl_interp."):
            case "get_operand" | "get_result":
                owner, index = _named_op(operands[0]), number(op.properties["index"])
                if index >= len(_parts(owner, kind)) and _has_fixed_count(owner, kind):
                    raise _miscounted(owner, kind, index + 1)
                return next(iter(_parts(owner, kind)[index:]), None)
            case "get_operands" | "get_results":
                place = op.properties.get("index")
                group = _group(_named_op(operands[0]), kind, None if place is None else number(place))
                return group if "range" in op.result_types[0] else group[0] if group and len(group) == 1 else None
            case "get_defining_op":
                value = next(iter(_flattened(operands)), None)
                return None if value is None else Producer(value, may_be_null=False)
            case "get_attribute":
                return ops.read_attribute(_named_op(operands[0]), unquoted(op.properties["name"]))
            case "get_attribute_type":
                typed: Attribute | None = settled(narrowed(builtin("TypedAttr"), operands[0]))
                return None if typed is None else typed.type
            case "get_value_type":
                held = not_null(operands[0])
                return [value.type for value in held] if isinstance(held, list) else held.type
            case "create_attribute":
                return attribute_literal(op.properties["value"])
            case "create_type":
                return self._type(op.properties["value"])
            case "create_types":
                return [self._type(text) for text in items(op.properties["value"][1:-1])]
            case "create_range":
                return _flattened(operands)
            case "create_operation":
                return self._created(op, operands)
            case "apply_rewrite":
                result = self._call(op, operands)
                return result.read() if isinstance(result, Maybe) else result
        raise Unsupported(f"`pdl.{kind}` has no model")

    def _type(self, text: str) -> Type:
        return self._integer_types[text] if text in self._integer_types else type_literal(text)

    def _created(self, op: OpSyntax, operands: list[Any]) -> Operation:
        values, attributes, types = _segments(op, operands)
        names = map(unquoted, items(op.properties["inputAttributeNames"][1:-1]))
        require(all(each is not None for each in types), "a result type must not be null")
        cls = op_named(unquoted(op.properties["name"]))
        may_have_none = grouped(cls.schema().results, []) is not None
        has_types = not types or bool(_flattened(types)) or may_have_none
        expect(has_types, f"{cls.name} needs a result, and its list of types is empty")
        expect(not cls.schema().regions, f"{cls.name} needs a region, which PDL cannot give it")
        named = dict(zip(names, attributes, strict=True))
        groups = _shared_out(cls, _flattened(values), named.pop(SEGMENT_SIZES, None))
        return ops.build(cls, groups, named, _flattened(types) if types else None)

    def _call(self, op: OpSyntax, operands: list[Any]) -> Any:
        name = unquoted(op.properties["name"])
        arguments = [_named_op(each) if isinstance(each, Producer) else each for each in operands]
        if name in self._code:
            is_constraint = op.name == "pdl_interp.apply_constraint"
            if is_constraint and op.results:
                raise Unsupported(f"`{name}` is a constraint with results, whose inline C++ cannot give them")
            return self._code[name].call(arguments, self._natives, is_constraint)
        if (native := self._natives.get(name)) is None:
            raise Unsupported(f"`{name}` has no model; it needs a @native")
        with on_machine():
            return exported(call_native(native, [from_model(each) for each in arguments]))

    def _passes(self, test: Test) -> BoolLike:
        op, operands = test.op, [self._value(name) for name in test.op.operands]
        match test.kind:
            case "is_not_null":
                return self._has_producer(test) if isinstance(operands[0], Producer) else operands[0] is not None
            case "check_operation_name":
                return isinstance(operands[0], Operation) and operands[0].name == unquoted(test.expected("name"))
            case "check_operand_count" | "check_result_count":
                owner, wanted = _named_op(operands[0]), number(test.expected("count"))
                found = len(_parts(owner, test.kind))
                fits = found == wanted or (found > wanted and "compareAtLeast" in op.properties)
                if not fits and _has_fixed_count(owner, test.kind):
                    raise _miscounted(owner, test.kind, wanted)
                return fits
            case "are_equal":
                return _equal(*(_named_op(each) if isinstance(each, Producer) else each for each in operands))
            case "check_attribute":
                return _equal(operands[0], attribute_literal(test.expected("constantValue")))
            case "check_type":
                return self._is_type(operands[0], test.expected("type"))
            case "check_types":
                texts = items(test.expected("types")[1:-1])
                return len(texts) == len(operands[0]) and all_of(map(self._is_type, operands[0], texts))
            case "apply_constraint":
                result = self._call(op, operands)
                result = result.held if isinstance(result, Maybe) else result
                if op.results and result is not None:
                    self._define(op, result)
                holds = result is not None if op.results else bool(truth(result))
                return holds != (op.properties.get("isNegated") == "true")
        raise Unsupported(f"`{op.name}` has no model")

    def _is_type(self, type_: Type | None, text: str) -> BoolLike:
        if type_ is None:
            return False
        if not text.startswith(f"{ANY_INTEGER}<"):
            return type_ == type_literal(text)
        self._integer_types[text] = type_
        return type_.is_signless_integer

    def _has_producer(self, test: Test) -> bool:
        """The model finds a defining op by its name, which a later test gives."""
        [subject], tests = test.op.operands, self._program.tests
        later = tests[tests.index(test) + 1 :]
        between = list(
            takewhile(lambda each: (each.kind, each.op.operands) != ("check_operation_name", [subject]), later)
        )
        if len(between) == len(later):
            raise Unsupported("an op that the pattern does not name has no model")
        value = self._values[subject].value
        # A constraint that runs before that test also sees values that other ops define.
        runs_early = any(each.kind == "apply_constraint" for each in between)
        if not runs_early or ~unknown_bool(Key(Unknown.WIRING, value.name, "another op defines it"), role=Role.ODDITY):
            self._values[subject] = value.defining_op(op_named(unquoted(later[len(between)].expected("name"))).name)
        return self._values[subject] is not None

"""Reads the dags that say what a pattern builds, and rejects what `mlir-tblgen` would."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from verify.base.errors import RuleError, Unsupported
from verify.cpp.code import Code
from verify.frontends.drr.building import Built, NativeCall, NewOp, Use, Values
from verify.frontends.drr.definitions import Definition, definition_of
from verify.frontends.drr.symbols import Declared, Symbol
from verify.ods.records import Dag, Record

Arguments = Sequence[tuple[Any, str | None]]


def _value_count(dag: Dag) -> int:
    if dag.operator.is_a("NativeCodeCall"):
        return int(dag.operator["numReturns"])
    if dag.operator.is_a("Op") and Symbol.of(dag.name or "").index is None:
        return definition_of(dag.operator).result_count
    return 1


def _without_directives(dag: Dag) -> tuple[Arguments, Dag | None]:
    """Its arguments, and its `returnType`. A `location` has no bearing on a verdict."""
    arguments, directives = list(dag.arguments), {}
    while arguments and isinstance(last := arguments[-1][0], Dag) and last.operator.name in ("location", "returnType"):
        directives[last.operator.name] = arguments.pop()[0]
    return arguments, directives.get("returnType")


def _constant(attribute: Record, value: object, place: Record) -> NativeCall:
    return NativeCall(Code(attribute["constBuilderCall"].replace("$0", str(value)), place.location), {})


class ResultReader:
    """Turns the result dags of one pattern into the steps that build them."""

    def __init__(self, declared: Declared, ops: list[Definition]) -> None:
        """Each op that it meets is added to `ops`."""
        self._declared, self._ops = declared, ops

    def results(self, dags: list[Dag], wanted: int) -> tuple[list[Built], list[Built]]:
        """The auxiliary patterns, and the last ones, whose values replace the root's `wanted` results."""
        position = wanted - sum(map(_value_count, dags))
        if position > 0:
            raise RuleError(f"the root has {wanted} results, and the pattern gives {wanted - position} values")
        auxiliary: list[Built] = []
        replacing: list[Built] = []
        for dag in dags:
            end = position + _value_count(dag)
            if position < 0 < end:
                raise RuleError(f"some results of {dag.operator.name} would replace the root's, and others not")
            (auxiliary if end <= 0 or end == position else replacing).append(
                self.dag(dag, position if position >= 0 else None)
            )
            position = end
        return auxiliary, replacing

    def dag(self, dag: Dag, position: int | None = None) -> Built:
        if dag.operator.is_a("Op"):
            return self._op(dag, position)
        if dag.operator.is_a("NativeCodeCall"):
            return self._native(dag)
        if dag.operator.name == "variadic":
            return Values(self._arguments(dag.arguments))
        if dag.operator.name != "replaceWithValue":
            raise RuleError(f"{dag.operator.name} cannot be here in a result pattern")
        if len(dag.arguments) != 1 or dag.name:
            raise RuleError("replaceWithValue takes one name, and binds none")
        return Use(self._declared.use(dag.arguments[0][1]))

    def _leaf(self, value: Any, name: str | None) -> Built:
        if value is None or (isinstance(value, Record) and value.is_a("TypeConstraint")):
            return Use(self._declared.use(name))
        if isinstance(value, Record):
            if value.is_a("ConstantAttr"):
                return _constant(value["attr"], value["value"], value)
            if value.is_a("EnumCase", "EnumAttrCaseInfo"):
                return _constant(value, value["value"], value)
            if value.is_a("NativeCodeCall"):
                own: dict[str, Built] = {"$_self": Use(self._declared.use(name))} if name else {}
                return NativeCall(Code(value["expression"], value.location), own)
        raise RuleError(f"{getattr(value, 'name', repr(value))} cannot be an argument in a result pattern")

    def _arguments(self, arguments: Arguments) -> list[Built]:
        nested = {value: self.dag(value) for value, _ in arguments if isinstance(value, Dag)}
        return [nested[value] if isinstance(value, Dag) else self._leaf(value, name) for value, name in arguments]

    def _bound(self, dag: Dag, count: int) -> Symbol | None:
        if not dag.name:
            return None
        self._declared.bind(Symbol.of(dag.name).name, count)
        return self._declared.use(dag.name)

    def _native(self, dag: Dag) -> NativeCall:
        arguments, return_type = _without_directives(dag)
        if return_type:
            raise RuleError("a NativeCodeCall has no returnType")
        placeholders = {f"${n}": each for n, each in enumerate(self._arguments(arguments))}
        text = re.sub(
            r"\$(\d+)\.\.\.", lambda rest: ", ".join(list(placeholders)[int(rest[1]) :]), dag.operator["expression"]
        )
        # The C++ of an argument that is no dag is pasted in, without brackets.
        leaves = {
            key: each for key, each in placeholders.items() if isinstance(each, NativeCall) and not each.is_nested
        }
        pasted = {key: each.code.text.replace("$_self", key) for key, each in leaves.items()}
        text = re.sub(r"\$\d+", lambda found: pasted.get(found[0], found[0]), text)
        placeholders = {key: each for key, each in placeholders.items() if key not in leaves}
        placeholders |= {key: own for key, each in leaves.items() for own in each.placeholders.values()}
        code, count = Code(text, dag.operator.location), _value_count(dag)
        return NativeCall(code, placeholders, self._bound(dag, count), is_nested=True, count=count)

    def _type(self, value: Any, name: str | None) -> Built:
        if isinstance(value, str):
            return NativeCall(Code(value), {})
        if not isinstance(value, Dag):
            return NativeCall(Code("$0.getType()"), {"$0": self._leaf(value, name)})
        if not value.operator.is_a("NativeCodeCall"):
            raise RuleError("a dag in a returnType must be a NativeCodeCall")
        return self._native(value)

    def _op(self, dag: Dag, position: int | None) -> NewOp:
        definition = definition_of(dag.operator)
        self._ops.append(definition)
        if definition.schema.regions:
            raise Unsupported(f"a result pattern cannot fill in the region of {definition.name}; a NativeCodeCall can")
        given, return_type = _without_directives(dag)
        definition.check_argument_count(len(given))
        if return_type and position is not None:
            raise RuleError(f"the new {definition.name} replaces the root, so it can have no returnType")
        if return_type and len(return_type.arguments) != definition.result_count:
            raise RuleError(f"{definition.name} has {definition.result_count} results, so its returnType needs as many")
        arguments = self._arguments(given)
        types = [self._type(*each) for each in return_type.arguments] if return_type else None
        symbol = self._bound(dag, definition.result_count)
        return NewOp(definition, arguments, symbol, types, None if symbol and symbol.index is not None else position)

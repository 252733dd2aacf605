"""Reads the dags that say what a pattern matches, and rejects what `mlir-tblgen` would."""

from __future__ import annotations

from typing import Any

from verify.base.errors import RuleError, Unsupported
from verify.cpp.code import Code
from verify.frontends.drr.definitions import Argument, Definition, definition_of
from verify.frontends.drr.matching import (
    AttributeLeaf,
    Constraint,
    Either,
    NativeMatch,
    OperandLeaf,
    OpMatch,
    RangeMatch,
)
from verify.frontends.drr.symbols import Declared, Symbol
from verify.ods.records import Dag, Record


def _condition(constraint: Record) -> Code:
    return Code(constraint["predicate"].condition, constraint.location)


def _is_dag_of(value: Any, operator: str) -> bool:
    return isinstance(value, Dag) and value.operator.name == operator


def _own_name(name: str | None) -> str | None:
    return None if name == "_" else name


def _spelling(value: Any) -> Any:
    """Equal for two dags that are written alike."""
    if not isinstance(value, Dag):
        return value
    return value.operator, value.name, [(_spelling(each), name) for each, name in value.arguments]


def _binds_operand(dag: Dag) -> bool:
    return any(_binds_operand(each) if isinstance(each, Dag) else _own_name(name) for each, name in dag.arguments)


class SourceReader:
    """Turns the source dag and the constraints of one pattern into matchers."""

    def __init__(self, declared: Declared, ops: list[Definition]) -> None:
        """Each op that it meets is added to `ops`."""
        self._declared, self._ops = declared, ops
        self._spellings: list[Any] = []

    def op(self, dag: Dag) -> OpMatch:
        if not dag.operator.is_a("Op"):
            raise RuleError(f"{dag.operator.name} cannot be matched here, where an op is needed")
        definition = definition_of(dag.operator)
        self._ops.append(definition)
        definition.check_argument_count(sum(1 + _is_dag_of(value, "either") for value, _ in dag.arguments))
        if name := _own_name(dag.name):
            if Symbol.of(name).index is not None:
                raise RuleError(f"${name} picks a result, which the C++ for a source pattern cannot; bind the op")
            self._declared.bind(name, definition.result_count)
        declared = iter(definition.arguments)
        arguments = [
            self._either(value, [next(declared), next(declared)])
            if _is_dag_of(value, "either")
            else self._argument(value, name, next(declared))
            for value, name in dag.arguments
        ]
        return OpMatch(definition, _own_name(dag.name), arguments)

    def _either(self, dag: Dag, declared: list[Argument]) -> Either:
        if len(dag.arguments) != 2 or any(
            each.is_attribute or each.is_range or each.is_optional_operand for each in declared
        ):
            raise RuleError("`either` groups two operands")
        return Either([self._operand(*each, None) for each in dag.arguments])

    def _argument(self, value: Any, name: str | None, declared: Argument) -> Any:
        if declared.is_attribute:
            return self._attribute(value, name, bool(declared.constraint["isOptional"]))
        if declared.is_range or declared.is_optional_operand:
            return self._range(value, name, declared)
        return self._operand(value, name, declared.constraint)

    def _range(self, value: Any, name: str | None, declared: Argument) -> RangeMatch:
        is_listed = declared.is_range and _is_dag_of(value, "variadic")
        if not is_listed and value is not None and value is not declared.constraint:
            if declared.is_optional_operand:
                raise RuleError(f"{declared.part.name} is optional, and can only be matched by a name")
            raise RuleError(f"{declared.part.name} is a list of operands; match it by a name, or by (variadic ...)")
        if name := _own_name(value.name if is_listed else name):
            self._declared.bind_operand(name)
        patterns = [self._operand(each, own, None) for each, own in value.arguments] if is_listed else None
        return RangeMatch(name, patterns, declared.is_optional_operand)

    def _operand(self, value: Any, name: str | None, verified: Record | None) -> OperandLeaf | NativeMatch | OpMatch:
        if isinstance(value, Dag):
            match = self._native(value) if value.operator.is_a("NativeCodeCall") else self.op(value)
            if _spelling(value) in self._spellings and _binds_operand(value):
                raise Unsupported(
                    f"mlir-tblgen miscompiles a dag with names that is written twice, as that of {value.operator.name} "
                    "is; give the second other names, and compare them in a constraint"
                )
            self._spellings.append(_spelling(value))
            return match
        if value is not None and not (isinstance(value, Record) and value.is_a("TypeConstraint")):
            raise RuleError(
                f"an operand is matched by a dag or a type constraint, not by {getattr(value, 'name', value)}"
            )
        if name := _own_name(name):
            self._declared.bind_operand(name)
        return OperandLeaf(name, None if value is None else _condition(value), value is verified)

    def _attribute(self, value: Any, name: str | None, is_optional: bool) -> AttributeLeaf:
        if value is not None and not (isinstance(value, Record) and value.is_a("AttrConstraint")):
            raise RuleError("an attribute is matched by an attribute constraint")
        if name := _own_name(name):
            self._declared.bind(name)
        if value is None:
            return AttributeLeaf(name, None)
        code = _condition(value)
        # This is how mlir-tblgen decides whether to test for null first.
        return AttributeLeaf(name, code, is_optional and "$_self" in code.text and "!$_self" not in code.text)

    def _native(self, dag: Dag) -> NativeMatch:
        code = Code(dag.operator["expression"], dag.operator.location)
        if dag.name:
            raise RuleError("a NativeCodeCall in a source pattern binds no name of its own")
        if code.text.count("$_self") != 1:
            raise RuleError("a NativeCodeCall in a source pattern takes $_self once")
        leaves: list[OperandLeaf | AttributeLeaf] = []
        for value, name in dag.arguments:
            is_attribute = isinstance(value, Record) and value.is_a("AttrConstraint")
            leaf = self._attribute(value, name, False) if is_attribute else self._operand(value, name, None)
            if not isinstance(leaf, OperandLeaf | AttributeLeaf):
                raise RuleError("a NativeCodeCall in a source pattern takes no nested dag")
            leaves.append(leaf)
        return NativeMatch(code, leaves)

    def constraint(self, dag: Dag) -> Constraint:
        record, is_on_type = dag.operator, dag.operator.is_a("TypeConstraint")
        if not record.is_a("Constraint") or record.is_a("AttrConstraint"):
            raise RuleError(f"{record.name} cannot be in the list of constraints")
        if is_on_type and len(dag.arguments) != 1:
            raise RuleError(f"the type constraint {record.name} takes one argument")
        placeholders = {f"${n}": self._declared.use(name) for n, (_, name) in enumerate(dag.arguments)}
        if dag.name:
            placeholders["$_self"] = self._declared.use(dag.name)
        return Constraint(_condition(record), placeholders, is_on_type, "" if record.is_anonymous else record.name)

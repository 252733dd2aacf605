"""What ODS says of an op."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen

from verify.base.errors import RuleError, Unsupported
from verify.cpp.ops import operand_fields, stored_attribute
from verify.cpp.producers import Ops, op_named
from verify.ods.records import Record


@frozen(eq=False)
class Argument:
    name: str
    constraint: Record

    @property
    def is_attribute(self) -> bool:
        return self.constraint.is_a("Attr")


@frozen(eq=False)
class Definition:
    name: str
    arguments: list[Argument]
    result_count: int
    traits: frozenset[str]

    @property
    def operands(self) -> list[Argument]:
        return [argument for argument in self.arguments if not argument.is_attribute]

    def model(self) -> Ops:
        """An attribute that the model lacks could change what the op means, even if the pattern never names it."""
        cls = op_named(self.name)
        if len(operand_fields(cls)) != len(self.operands):
            raise Unsupported(
                f"{self.name} has {len(self.operands)} operands, and its model {len(operand_fields(cls))}"
            )
        for argument in self.arguments:
            if argument.is_attribute:
                stored_attribute(cls, argument.name)
        return cls

    def check_argument_count(self, count: int) -> None:
        if count != len(self.arguments):
            names = ", ".join(argument.name for argument in self.arguments)
            raise RuleError(
                f"{self.name} takes {len(self.arguments)} arguments ({names}), and the pattern gives {count}"
            )


def _constraint(record: Record) -> Record:
    constraint: Record = record["constraint"] if record.is_a("OpVariable") else record
    return constraint


def _traits(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        if record.is_a("TraitList"):
            yield from _traits(record["traits"])
        elif record.is_a("NativeTrait"):
            yield record["trait"]


def definition_of(op: Record) -> Definition:
    dialect = op["opDialect"]["name"]
    name = f"{dialect}.{op['opName']}" if dialect else op["opName"]
    arguments = [Argument(own or "", _constraint(record)) for record, own in op["arguments"].arguments]
    results = [_constraint(record) for record, _ in op["results"].arguments]
    if any(each.is_a("Variadic", "Optional", "Property") for each in (*results, *(a.constraint for a in arguments))):
        raise Unsupported(f"{name} has a variadic part or a property, which only a Python rule can match or build")
    return Definition(name, arguments, len(results), frozenset(_traits(op["traits"])))

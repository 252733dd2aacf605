"""An op as the file of a pattern declares it. The meaning that it is checked with must have the same parts."""

from __future__ import annotations

from attrs import frozen

from verify.base.errors import RuleError, Unsupported
from verify.cpp.api.ops import attribute_part
from verify.cpp.api.producers import op_named
from verify.definition.op import Op
from verify.ir.schema import Arity, AttributeSchema, OpSchema, ValueSchema
from verify.ods.records import Record
from verify.ods.schemas import SchemaReader, constraint_of, op_name


@frozen(eq=False)
class Argument:
    """An operand or an attribute, with the record that constrains it."""

    part: ValueSchema | AttributeSchema
    constraint: Record

    @property
    def is_attribute(self) -> bool:
        return isinstance(self.part, AttributeSchema)

    @property
    def is_range(self) -> bool:
        return isinstance(self.part, ValueSchema) and self.part.arity is Arity.VARIADIC

    @property
    def is_optional_operand(self) -> bool:
        """The generated C++ holds it as one value, which may be null."""
        return isinstance(self.part, ValueSchema) and self.part.arity is Arity.OPTIONAL


@frozen(eq=False)
class Definition:
    """The schema that the record of an op gives."""

    schema: OpSchema
    arguments: list[Argument]

    @property
    def name(self) -> str:
        return self.schema.name

    @property
    def result_count(self) -> int:
        """A variadic result counts as one."""
        return len(self.schema.results)

    def model(self) -> type[Op]:
        """An attribute that the model lacks could change what the op means, even if the pattern never names it."""
        cls = op_named(self.name)
        own, modelled = ([part.arity for part in schema.operands] for schema in (self.schema, cls.schema()))
        if own != modelled:
            kinds = " of other kinds" * (len(own) == len(modelled))
            raise Unsupported(f"{self.name} has {len(own)} operands, and its model {len(modelled)}{kinds}")
        for name in self.schema.attributes:
            attribute_part(cls, name)
        return cls

    def check_argument_count(self, count: int) -> None:
        if count != len(self.arguments):
            names = ", ".join(argument.part.name for argument in self.arguments)
            raise RuleError(
                f"{self.name} takes {len(self.arguments)} arguments ({names}), and the pattern gives {count}"
            )


def definition_of(op: Record) -> Definition:
    try:
        schema = SchemaReader(op.records).schema(op)
    except Unsupported as error:
        raise Unsupported(f"in {op_name(op)}, {error}") from None
    constraints = (constraint_of(record) for record, _ in op["arguments"].arguments)
    return Definition(schema, list(map(Argument, schema.arguments, constraints)))

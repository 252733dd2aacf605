"""An op that is defined by its schema. Ours and a user's are both of this kind."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, ClassVar, Self

from verify.asm.literals import joined
from verify.asm.printer import Printable, Printer, types_of
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import require
from verify.base.releases import Release, release_in
from verify.definition.attribute_values import attribute_text, keywords, parsed
from verify.definition.builders import inferences, parameters
from verify.definition.checks import verify_checks
from verify.definition.draft import Draft
from verify.definition.fields import REQUIRED, Field, Parts
from verify.definition.signature import Signature
from verify.ir.attributes import Attribute, Form
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import SEGMENT_SIZES, Arity, AttributeSchema, OpSchema, Relation, Sort, Tie, ValueSchema
from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import INDEX, Type
from verify.model.rewriter import create
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor, constant_tensor
from verify.smt.terms.values import FALSE, TRUE, Bool, any_of, boolean, given, ite
from verify.symbolic.source import Fresh, Input

INSTANCE_MEMBERS = ("name", "fields", "label", "results", "exists", "unused", "origin", "user")


class Op(Printable):
    """A subclass with a `name` has its meaning in `execute`, and in `verify` what its C++ verifier adds to ODS."""

    ods: ClassVar[Signature]
    renamed: ClassVar[Mapping[str, str]] = {}
    """The fields whose names are not those of ODS in snake case."""
    ignored: ClassVar[tuple[str, ...]] = ()
    """The attributes that have no bearing on its meaning."""
    same_element: ClassVar[tuple[str, ...]] = ()
    """The fields, and `result`, to which its verifier gives one element type."""
    has_low_ranks: ClassVar[bool] = False
    """Whether a proof takes its ranks only up to the bound."""
    bounds_lists: ClassVar[bool] = True
    """False if its verifier bounds the length of each list."""
    has_mixed_lists: ClassVar[bool] = True
    """Whether a list of indices and the array `static_` of the same name are one field."""
    builder_takes_types: ClassVar[bool | None] = None
    """As it stands, only if they cannot be inferred."""
    parameter_order: ClassVar[tuple[str, ...]] = ()
    """For a builder that does not take the fields in the order of ODS."""

    @classmethod
    def define(cls, schemas: Mapping[Release, OpSchema]) -> None:
        """Derives the class from its schema in each release that has the op."""
        members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
        declared = [each for each in members.values() if isinstance(each, Field) and not each.is_derived]

        def is_reserved(name: str) -> bool:
            is_taken = name in (*INSTANCE_MEMBERS, "self", "cls", "result_types")
            return is_taken or (name in members and not isinstance(members[name], Field))

        added = [Relation(Tie.SAME_ELEMENT, cls.same_element)] * bool(cls.same_element)
        cls.ods = Signature(schemas, declared, cls.renamed, cls.ignored, is_reserved, added, cls.has_mixed_lists)
        cls.releases, cls.is_constant_like = tuple(schemas), "ConstantLike" in cls.ods.newest.traits
        cls.signature = {name: each.part for name, each in cls.ods.fields.items()}
        for name, each in cls.ods.fields.items():
            setattr(cls, name, each)

    def __init__(self, result_types: Sequence[Type], **fields: Any) -> None:
        super().__init__(result_types, **self.coerced_fields(fields))

    @classmethod
    def coerced_fields(cls, fields: Mapping[str, Any]) -> dict[str, Any]:
        coerced = dict(fields)
        for name in (name for name in fields if name in cls.signature):
            if fields[name] is None:
                require(
                    cls.ods.fields[name].default() is not REQUIRED, f"the {name} of a new {cls.name} must not be null"
                )
            try:
                coerced[name] = cls.ods.fields[name].coerced(fields[name])
            except TypeError as error:
                raise RuleError(f"the {name} of {cls.name}: {error}") from None
        return coerced

    @classmethod
    def schema(cls) -> OpSchema:
        """That of the release at hand. It forks only between releases whose generic forms differ."""
        *newer, (_, oldest) = cls.ods.forms
        return next((schema for releases, schema in newer if release_in(releases)), oldest)

    @classmethod
    def has_trait(cls, name: str) -> Bool:
        """In the release at hand. Releases that share a `schema` may differ in this."""
        having = tuple(release for release, schema in cls.ods.schemas.items() if name in schema.traits)
        return boolean(bool(having)) if len(having) in (0, len(cls.ods.schemas)) else release_in(having)

    @classmethod
    def aliases(cls) -> Mapping[str, str]:
        """Where `define` has renamed a part: its name in the ODS of the release at hand, and that in `schema()`."""
        return {}

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type] | None:
        """The result types that follow from the fields, if they do."""
        if cls.init_names:
            inits = (fields[name] for name in cls.init_names)
            return [value.type for held in inits for value in ([held] if isinstance(held, Value) else held)]
        if (found := _inferences(cls.ods)) is None and cls.is_constant_like:
            return [fields[cls.constant_field()].type]
        return None if found is None else [infer(fields) for infer in found]

    @classmethod
    def takes_its_types(cls) -> bool:
        """Whether its builder is first given a result type, or a list of them."""
        if cls.builder_takes_types is not None:
            return cls.builder_takes_types
        return not cls.init_names and _inferences(cls.ods) is None

    @classmethod
    @cache
    def builder_parameters(cls) -> inspect.Signature:
        kind, own = inspect.Parameter.POSITIONAL_OR_KEYWORD, parameters(cls.ods, cls.parameter_order)
        if not cls.takes_its_types():
            return inspect.Signature([*own, inspect.Parameter("result_types", kind, default=None)])
        has_one = cls.has_one_result()
        return inspect.Signature([inspect.Parameter("type_" if has_one else "result_types", kind), *own])

    @classmethod
    def has_one_result(cls) -> bool:
        return [each.arity for each in cls.ods.newest.results] == [Arity.ONE]

    @classmethod
    def build(cls, *args: Any, **options: Any) -> Self:
        """The new op gets a copy of each region. For a type, None asks for the inferred one."""
        try:
            bound = cls.builder_parameters().bind(*args, **options)
        except TypeError as error:
            names = ", ".join(cls.builder_parameters().parameters)
            raise RuleError(f"a new {cls.name} takes ({names}): {error}") from None
        bound.apply_defaults()
        fields = dict(bound.arguments)
        types = fields.pop(
            "type_" if "type_" in cls.builder_parameters().parameters and cls.takes_its_types() else "result_types"
        )
        fields = {
            name: held.clone() if isinstance(held, Block) else held for name, held in cls.coerced_fields(fields).items()
        }
        if types is None:
            types = cls.inferred_types(fields)
        elif not isinstance(types, Iterable):
            types = [types]
        types = None if types is None else list(types)
        if types is None or not all(isinstance(each, Type) for each in types):
            raise RuleError(f"a new {cls.name} needs a type for each result; see docs/reference/ops.md for its builder")
        return cls(types, **fields)

    @classmethod
    def read(cls, parts: Parts, infers_types: bool = False, ready: Mapping[str, Any] | None = None) -> Self:
        """The op that a file or a pattern gives. `ready` has fields that need not be read."""
        ready = ready or {}
        fields = {name: ready[name] if name in ready else each.read(parts) for name, each in cls.ods.fields.items()}
        types = cls.inferred_types(cls.coerced_fields(fields)) if infers_types else parts.result_types
        if types is None:
            raise Unsupported(f"nothing gives the result type of the new {cls.name}")
        return cls(types, **fields)

    def stored(self, part: ValueSchema | AttributeSchema) -> Any:
        """What MLIR has for a part of `schema()`: some values, or an attribute or None."""
        if part.name in self.ignored:
            raise Unsupported(f"the attribute {part.name} of {self.name} has no model")
        return self.ods.covering[part.name].stored(self, part)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        if not cls.is_constant_like:
            return cls._completed(cls._draft(fresh))
        constant = Attribute.unknown(fresh.prefix + cls.constant_field(), cls._draft(fresh).result)
        given(~constant.has_form(Form.NONE) & ~constant.is_foreign)
        return cls.holding(constant, fresh)

    @classmethod
    def holding(cls, constant: Attribute, fresh: Fresh) -> Self:
        draft = cls._draft(fresh)
        draft.fields[cls.constant_field()], draft.result_types = constant, [constant.type]
        return cls._completed(draft)

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        typing, type_ = cls.ods.typing, value.type
        # Asking this of a type that is open might bound it.
        fits = (typing.types[name].has(type_) if type_ is INDEX else TRUE for name in typing.results)
        if not any_of(fits).is_possible or (cls.is_constant_like and not value.is_constant):
            return FALSE
        return super().may_define(value)

    @classmethod
    def constant_field(cls) -> str:
        """The attribute that a constant-like op gives."""
        constants = (each for each in cls.ods.newest.attributes.values() if each.type.sort is Sort.CONSTANT)
        return cls.ods.covering[next(constants).name].name

    def constant_result(self) -> Attribute:
        constant: Attribute = self.fields[self.constant_field()] if self.is_constant_like else super().constant_result()
        return constant

    def execute(self, run: Execution) -> list[Tensor]:
        """As it stands, that of a constant-like op."""
        return [constant_tensor(self.label, self.constant_result())]

    @classmethod
    def _draft(cls, fresh: Fresh) -> Draft:
        return Draft(fresh, cls.ods.typing, cls.has_low_ranks, cls.bounds_lists)

    @classmethod
    def _completed(cls, draft: Draft) -> Self:
        cls.sketch(draft)
        results, fields = draft.results(), draft.fields
        for name, each in cls.ods.fields.items():
            if name not in fields:
                fields[name] = each.unknown(draft)
            if name in cls.ods.late_fields:
                fields[name] = ite(release_in(cls.ods.late_fields[name]), fields[name], each.default())
        op = cls(results, **fields)
        op.state_preferences(draft.fresh)
        return op

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        """Sets the types and fields of its most general instance that ODS says too little of."""

    def state_preferences(self, fresh: Fresh) -> None:
        """Says what a usual instance is like, for the search."""

    def verify(self) -> None:
        """What its C++ verifier adds. It is written against the API model, so it can itself crash."""

    def check_meaning(self) -> None:
        """Raises `Unsupported` if this op of a function is of a form that `execute` is not written for."""

    def verify_fully(self) -> None:
        verify_checks(self, self.ods, of_lists=False)
        self.verify()
        verify_checks(self, self.ods, of_lists=True)

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        op: Operation = create("arith.constant", value)
        return op

    def print(self, printer: Printer) -> str:
        """As it stands, the generic form."""
        schema = self.schema()
        groups = [list(self.stored(part)) for part in schema.operands]
        properties = self.attribute_texts(printer)
        if schema.has_segment_sizes:
            properties.append(f"{SEGMENT_SIZES} = array<i32: {joined(map(len, groups))}>")
        operands, listed = list(chain(*groups)), joined(properties)
        head = f'"{self.name}"({printer.names(operands)})' + f" <{{{listed}}}>" * bool(listed)
        head += f" ({joined(regions)})" if (regions := self.region_texts(printer)) else ""
        return f"{head} : ({types_of(operands)}) -> ({types_of(self.results)})"

    def region_texts(self, printer: Printer) -> list[str]:
        """An op that has regions and is printed in generic form must say how they end."""
        return []

    def attribute_texts(self, printer: Printer) -> list[str]:
        """Each as `name = value`, but for those that are absent or have their default."""
        texts = []
        for name, part in self.schema().attributes.items():
            held = None if name in self.ignored else self.stored(part)
            if held is None or part.type.sort is Sort.UNIT:
                texts += [name] * bool(held)
            elif part.type.enum and part.type.enum.name in FLAG_CLASSES and not str(held):
                continue
            elif part.default is None or held != parsed(part.type, part.default, {}):
                texts.append(f"{name} = {attribute_text(part.type, held, printer)}")
        return texts

    def keyword(self, attribute: str) -> str:
        """The case of an enum attribute, as custom syntax has it."""
        part = self.ods.newest.attributes[attribute]
        assert part.type.enum is not None
        return keywords(part.type.enum, self.stored(part))


_inferences = cache(inferences)


def op_definition(cls: type[Operation]) -> type[Op]:
    if not issubclass(cls, Op):
        raise Unsupported(f"{cls.name} stands for unknown code, and has no signature")
    return cls

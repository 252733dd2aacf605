"""The builder that an op gets from its schema, and the result types that ODS can infer."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verify.base.context import Context, entered
from verify.base.faults import require
from verify.base.small_vector import SmallVector
from verify.definition.fields import REQUIRED, OperandList
from verify.definition.signature import Signature
from verify.ir.schema import Arity, Tie
from verify.ir.types import I1, ShapedType, TensorType, Type, cast
from verify.smt.terms.models import Model
from verify.smt.terms.paths import Run, resumed

Inference = Callable[[Mapping[str, Any]], Type]


def _first_type(held: Any) -> Type:
    type_: Type = (held[0] if isinstance(held, SmallVector) else held).type
    return type_


def _part_type(whole: Type) -> Type:
    require(whole.is_complex, "cast<ComplexType> needs a complex type")
    return Type(whole.element.part)


def _inference(signature: Signature, result: str) -> Inference | None:
    typing = signature.typing
    if only := typing.types[result].only_type:
        return lambda _: only
    for relation in typing.relations:
        source = next((name for name in relation.members if name in signature.fields), None)
        if source is None or result not in relation.members:
            continue
        if relation.tie is Tie.EQUAL:
            return lambda fields: _first_type(fields[source])
        if relation.tie is Tie.I1_LIKE and relation.members[1] == result:
            return lambda fields: _first_type(fields[source]).with_element_type(I1)
        if relation.tie is Tie.PART_OF and relation.members[1] == result:
            return lambda fields: _part_type(_first_type(fields[source]))
        if relation.tie is Tie.ELEMENT_OF and relation.members[1] == result:
            shaped = ShapedType if "vector" in typing.types[source].containers else TensorType
            return lambda fields: cast(shaped, _first_type(fields[source])).element_type
    if "SameOperandsAndResultType" in signature.newest.traits and signature.newest.operands:
        first = signature.covering[signature.newest.operands[0].name].name
        return lambda fields: _first_type(fields[first])
    return None


def inferences(signature: Signature) -> list[Inference] | None:
    """One for each result, if each has one."""
    results = signature.typing.results
    found = [_inference(signature, name) if arity is Arity.ONE else None for name, arity in results.items()]
    return None if None in found else list(filter(None, found))


def parameters(signature: Signature, order: Sequence[str] = ()) -> list[inspect.Parameter]:
    """Those in `order` come first. A list of values is optional only where nothing but optional fields follow it."""
    with resumed(Run(Model())), entered(Context()):
        defaults = {name: each.default() for name, each in signature.fields.items()}
    optional = [
        name
        for name, each in defaults.items()
        if each is not REQUIRED and not isinstance(signature.fields[name], OperandList)
    ]
    names = list(dict.fromkeys((*order, *(name for name in defaults if name not in optional), *optional)))
    needed = max((place for place, name in enumerate(names) if defaults[name] is REQUIRED), default=-1)
    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    return [
        inspect.Parameter(name, kind, default=empty if place <= needed else defaults[name])
        for place, name in enumerate(names)
    ]

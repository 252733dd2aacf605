"""Makes the most general instance of an op. What ODS ties together shares its unknowns, which spares the solver."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.definition.attribute_values import MAX_ENTRIES
from verify.ir.elements import Element
from verify.ir.schema import Arity, Relation, Tie
from verify.ir.ssa import Value
from verify.ir.type_sets import CONTAINERS, EVERY_TYPE, TypeSet
from verify.ir.types import I1, Container, Type
from verify.smt.terms.values import Int, given
from verify.symbolic.source import Fresh

RESULT = "result"
_COUNTS = (2, 1, 3, 0, 4)
"""In the order in which counterexamples take them."""


@frozen
class Typing:
    """What holds of an op's types in every release. A member is a field, or a result by `result_name`."""

    types: Mapping[str, TypeSet]
    results: Mapping[str, Arity]
    relations: Sequence[Relation]
    same_container: Collection[str] = ()


def result_name(number: int) -> str:
    return f"{RESULT}{number}" if number else RESULT


class Draft:
    """The types and fields of one op. Each is made when it is first asked for, unless the op has set it."""

    def __init__(self, fresh: Fresh, typing: Typing, has_low_ranks: bool, bounds_lists: bool) -> None:
        self.fresh, self._typing, self._has_low_ranks, self.bounds_lists = fresh, typing, has_low_ranks, bounds_lists
        self.fields: dict[str, Any] = {}
        self.types: dict[str, Type] = {}
        self.lengths: dict[str, Int] = {}
        """Of lists, where the verifier will demand one."""
        self.result_types: list[Type] | None = None
        self._given = fresh.given_type if len(typing.results) == 1 else None

    @property
    def result(self) -> Type:
        return self.type(RESULT)

    def type(self, name: str, element: Element | None = None, container: Container | None = None) -> Type:
        """`element` and `container` are hints."""
        if name not in self.types:
            self.types[name] = self._made(name, name, element, container)
        return self.types[name]

    def value(self, name: str) -> Value:
        return self.fresh.value(name, self.type(name))

    def list_length(self, name: str) -> Int | None:
        if name not in self.lengths and self.bounds_lists:
            ir_context().note_bound("operands", f"up to {MAX_ENTRIES} in a list")
            return self.fresh.length(name, MAX_ENTRIES)
        return self.lengths.get(name)

    def values(self, name: str, counts: Sequence[int] | None = None) -> Iterable[Value]:
        """Those of one type come without a fork. Otherwise there is a path for each of `counts`."""
        if (only := self._typing.types[name].only_type) is not None and not self.bounds_lists:
            return self.fresh.values(name, only, size=self.lengths.get(name))
        return [self.fresh.value(f"{name}[{n}]", type_) for n, type_ in enumerate(self.listed_types(name, counts))]

    def listed_types(self, name: str, counts: Sequence[int] | None = None) -> list[Type]:
        if counts is None:
            ir_context().note_bound("operands", f"up to {MAX_ENTRIES} in a list")
        types = []
        for number in range(self.fresh.choice(name, counts or _COUNTS)):
            types.append(self._made(name, f"{name}[{number}]"))
            self.types.setdefault(name, types[0])
        return types

    def results(self) -> list[Type]:
        if self.result_types is None:
            counts = {Arity.OPTIONAL: (1, 0), Arity.VARIADIC: None}
            self.result_types = [
                type_
                for name, arity in self._typing.results.items()
                for type_ in ([self.type(name)] if arity is Arity.ONE else self.listed_types(name, counts[arity]))
            ]
        return self.result_types

    def _partner(self, name: str, *ties: Tie) -> Type | None:
        """The type of some member that is tied to `name`, and has one already."""
        tied = (each for each in self._typing.relations if each.tie in ties and name in each.members)
        return next((self.types[other] for each in tied for other in each.members if other in self.types), None)

    def _derived(self, name: str) -> Type | None:
        for relation in self._typing.relations:
            if relation.tie in (Tie.ELEMENT_OF, Tie.I1_LIKE) and relation.members[1] == name:
                source, known = relation.members[0], self._given if name == RESULT else None
                if relation.tie is Tie.I1_LIKE:
                    return self.type(source).with_element_type(I1)
                if known is not None:
                    known.restrict_to_no_whole_vector()
                return self.type(source, known.element if known else None).element_type
        return self._partner(name, Tie.EQUAL)

    def _made(self, name: str, path: str, element: Element | None = None, container: Container | None = None) -> Type:
        fresh, allowed = self.fresh, self._typing.types.get(name, EVERY_TYPE)
        if only := allowed.only_type:
            return only
        if (derived := self._derived(name)) is not None:
            return fresh.same_type(path, derived)
        if len(allowed.containers) == 1:
            container = CONTAINERS[min(allowed.containers)]
        if path == RESULT and (fixed := self._given) is not None:
            if self._has_low_ranks and container is Container.RANKED_TENSOR:
                given(fixed.is_ranked_tensor)
                ir_context().bound_rank(fixed.dims.length)
            return fixed
        partner = self._partner(name, Tie.EQUAL, Tie.SAME_ELEMENT)
        element = element or (partner and partner.element) or allowed.only_element
        if element is None and allowed.sorts == {"float"}:
            element = Element.unknown_float(fresh.prefix + path)
        alike = (self.types[other].container for other in self._typing.same_container if other in self.types)
        shared = next(alike, None) if name in self._typing.same_container and container is None else container
        return (fresh.low_rank_type if self._has_low_ranks else fresh.type)(path, element, shared)

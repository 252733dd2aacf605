"""Sets of types, as the type constraints of ODS describe them.

A set is a union of simple ones. Each of those names its containers, its elements and some facts about its shape:
`scalar vector of i1; tensor of float with static rank=2`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property

from attrs import evolve, frozen

from verify.ir.elements import Element, Family
from verify.ir.types import I1, INDEX, Container, Type
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.values import TRUE, Bool, all_of, any_of, integer

CONTAINERS = {
    "scalar": Container.SCALAR,
    "vector": Container.VECTOR,
    "tensor": Container.RANKED_TENSOR,
    "unranked_tensor": Container.UNRANKED_TENSOR,
    "memref": Container.RANKED_MEMREF,
    "unranked_memref": Container.UNRANKED_MEMREF,
}
ANY = "any"
_INTEGERS = {"i": Family.SIGNLESS, "si": Family.SIGNED, "ui": Family.UNSIGNED}
_FLOATS = [form.name for form in FLOAT_FORMATS]
_SORTS: dict[str, Callable[[Element], Bool]] = {
    ANY: lambda _: TRUE,
    "index": lambda element: element.has_family(Family.INDEX),
    "float": lambda element: element.is_float,
    "complex": lambda element: element.is_complex,
    "quantized": lambda element: element.has_family(Family.QUANTIZED),
}
_SHAPES: dict[str, Callable[[Type], Bool]] = {
    "static": lambda type_: type_.has_static_shape,
    "nonzero": lambda type_: type_.every_axis(lambda axis: type_.dims.at(axis) != 0),
    "ones": lambda type_: type_.every_axis(lambda axis: type_.dims.at(axis) == 1),
    "scalable": lambda type_: type_.has_scalable_axis,
    "fixed": lambda type_: ~type_.has_scalable_axis,
}
_WORDS = {"i": "signless integer", "si": "signed integer", "ui": "unsigned integer", ANY: "any element"}
_MEMREFS = [Container.RANKED_MEMREF, Container.UNRANKED_MEMREF]


def _integer_parts(sort: str) -> tuple[str, str] | None:
    """`si8` is a sign and a width, and `si` has any width."""
    prefix = sort.rstrip("0123456789")
    return (prefix, sort.removeprefix(prefix)) if prefix in _INTEGERS else None


def _complex_part(sort: str) -> str | None:
    return sort.removeprefix("complex<").removesuffix(">") if sort.startswith("complex<") else None


def element_named(sort: str) -> Element | None:
    """The element type that `sort` is, if it is just one."""
    if (parts := _integer_parts(sort)) and parts[1]:
        return Element(integer(_INTEGERS[parts[0]]), integer(int(parts[1])))
    return INDEX.element if sort == "index" else Element.float_named(sort) if sort in _FLOATS else None


def _is_of_sort(element: Element, sort: str) -> Bool:
    if sort in _FLOATS:
        return element.float_format == _FLOATS.index(sort)
    if part := _complex_part(sort):
        return element.family == Family.FIRST_COMPLEX + _FLOATS.index(part)
    if parts := _integer_parts(sort):
        return element.has_family(_INTEGERS[parts[0]]) & (not parts[1] or element.width == int(parts[1]))
    return _SORTS[sort](element)


def _includes(wide: str, narrow: str) -> bool:
    parts = _integer_parts(narrow)
    family = parts[0] if parts else "float" if narrow in _FLOATS else "complex" if _complex_part(narrow) else None
    return wide in (ANY, narrow, family)


def _widest(sorts: Collection[str]) -> frozenset[str]:
    return frozenset(sort for sort in sorts if not any(other != sort and _includes(other, sort) for other in sorts))


def _has_shape(type_: Type, fact: str) -> Bool:
    if found := re.fullmatch(r"rank(>?)=(\d+)", fact):
        return type_.dims.length >= int(found[2]) if found[1] else type_.dims.length == int(found[2])
    return _SHAPES[fact](type_)


@frozen
class SimpleSet:
    """Some containers of some elements, with some facts about the shape."""

    containers: frozenset[str]
    sorts: frozenset[str]
    shape: frozenset[str]

    def has(self, type_: Type) -> Bool:
        # The shorter list makes the smaller formula.
        is_most = 2 * len(self.containers) > len(CONTAINERS)
        listed = [each for name, each in CONTAINERS.items() if (name in self.containers) != is_most]
        is_listed = type_.is_memref if listed == _MEMREFS else any_of(map(type_.is_in, listed))
        holds = (~is_listed if is_most else is_listed) & any_of(
            _is_of_sort(type_.element, each) for each in sorted(self.sorts)
        )
        return holds & all_of(_has_shape(type_, fact) for fact in sorted(self.shape))

    def __str__(self) -> str:
        containers = " ".join(name for name in CONTAINERS if name in self.containers)
        return f"{containers} of {' '.join(sorted(self.sorts))}" + f" with {' '.join(sorted(self.shape))}" * bool(
            self.shape
        )

    @property
    def words(self) -> str:
        names = [name for name in CONTAINERS if name in self.containers]
        names = [
            name if f"unranked_{name}" in names or name in ("scalar", "vector") else f"ranked {name}"
            for name in names
            if "_" not in name
        ] + [name.replace("_", " ") for name in names if "_" in name and name.partition("_")[2] not in names]
        sorts = " or ".join(_WORDS.get(sort, sort) for sort in sorted(self.sorts))
        whole = sorts if names == ["scalar"] else " or ".join(names) + f" of {sorts}" * (ANY not in self.sorts)
        return whole + f" ({', '.join(sorted(self.shape))})" * bool(self.shape)


@frozen(eq=False, slots=False)
class TypeSet:
    """It is kept in a small form, since each use of an op states it again. Equal sets are one object."""

    parts: tuple[SimpleSet, ...]

    @staticmethod
    @cache
    def of(text: str) -> TypeSet:
        found = (re.fullmatch(r"(.*?) of (.*?)(?: with (.*))?", part) for part in text.split("; "))
        return _merged(SimpleSet(*(frozenset(group.split()) for group in each.groups(""))) for each in found if each)

    def __str__(self) -> str:
        return "; ".join(map(str, self.parts))

    @cached_property
    def words(self) -> str:
        return ", or ".join(part.words for part in self.parts)

    def __or__(self, other: TypeSet) -> TypeSet:
        return _merged((*self.parts, *other.parts))

    def __and__(self, other: TypeSet) -> TypeSet:
        def common(a: SimpleSet, b: SimpleSet) -> SimpleSet:
            sorts = [
                x for own, theirs in ((a, b), (b, a)) for x in own.sorts if any(_includes(y, x) for y in theirs.sorts)
            ]
            return SimpleSet(a.containers & b.containers, _widest(sorts), a.shape | b.shape)

        return _merged(common(a, b) for a in self.parts for b in other.parts)

    def as_elements(self) -> TypeSet | None:
        """The shaped types whose elements are in this set. None if it has vectors, which as elements have no model."""
        if self is not EVERY_TYPE and "vector" in self.containers:
            return None
        shaped = frozenset(CONTAINERS) - {"scalar"}
        return _merged(evolve(part, containers=shaped) for part in self.parts if "scalar" in part.containers)

    def as_complex_parts(self) -> TypeSet | None:
        """The complex types whose parts are in this set. None unless it lists some floats."""
        if self.containers != {"scalar"} or not self.sorts <= set(_FLOATS):
            return None
        return TypeSet.of("scalar of " + " ".join(f"complex<{sort}>" for sort in sorted(self.sorts)))

    def has(self, type_: Type) -> Bool:
        if self is EVERY_TYPE:
            return TRUE
        vectors = [part for part in self.parts if "vector" in part.containers]
        has_every_vector = any(ANY in part.sorts and not part.shape for part in vectors)
        if vectors and not has_every_vector:
            type_.restrict_nesting()
        return any_of(part.has(type_) for part in self.parts) | (has_every_vector and type_.is_vector)

    @cached_property
    def containers(self) -> frozenset[str]:
        return frozenset[str]().union(*(part.containers for part in self.parts))

    @cached_property
    def sorts(self) -> frozenset[str]:
        return _widest([sort for part in self.parts for sort in part.sorts])

    @property
    def only_element(self) -> Element | None:
        return element_named(min(self.sorts)) if len(self.sorts) == 1 else None

    @property
    def only_type(self) -> Type | None:
        if self.containers != {"scalar"} or (element := self.only_element) is None:
            return None
        return {"index": INDEX, "i1": I1}.get(min(self.sorts)) or Type(element)


def _merged(parts: Iterable[SimpleSet]) -> TypeSet:
    """Joins those that differ in their elements alone, and then those that differ in their containers alone."""
    by_container: dict[tuple[str, frozenset[str]], set[str]] = defaultdict(set)
    for part in parts:
        for container in part.containers if part.sorts else ():
            by_container[container, part.shape] |= part.sorts
    by_sorts: dict[tuple[frozenset[str], frozenset[str]], set[str]] = defaultdict(set)
    for (container, shape), sorts in by_container.items():
        by_sorts[_widest(sorts), shape].add(container)
    return _interned(tuple(sorted((SimpleSet(frozenset(own), *rest) for rest, own in by_sorts.items()), key=str)))


_interned = cache(TypeSet)


EVERY_TYPE = TypeSet.of(f"{' '.join(CONTAINERS)} of {ANY}")

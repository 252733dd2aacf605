"""Whether the iterations of a parallel loop get in each other's way."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product

from attrs import evolve

from verify.semantics.buffers import Location, Storage, is_same_place, may_alias, share_an_allocation
from verify.semantics.effects import Footprint
from verify.semantics.memory import cell_of
from verify.semantics.strides import are_same_terms
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.linear import equal
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, any_of

RACE = "two iterations of a parallel loop race"
_MAX_PAIRS = 4_000


def _meet(a: Location, b: Location) -> Bool:
    return is_same_place(a, b) if a.buffer.element.equals(b.buffer.element) else share_an_allocation(a.buffer, b.buffer)


def _conflict(first: Sequence[Footprint], second: Sequence[Footprint]) -> Bool:
    pairs = ((a, b) for a, b in product(first, second) if a.is_write or b.is_write)
    return any_of(a.happens & b.happens & _meet(a.location, b.location) for a, b in pairs)


class _Renaming:
    """Puts other arbitrary positions in the place of all but the `outer` ones, since a race takes two."""

    def __init__(self, outer: int) -> None:
        self._outer, self._done = outer, dict[Term, Term]()

    def _other(self, term: Term) -> Term:
        if term.op != "apply" or term.param.role is not Role.POSITION or term.support & self._outer:
            return term
        return t.apply(term.param._replace(key=term.param.key._replace(kind=f"other {term.param.key.kind}")))

    def number(self, value: Int) -> Int:
        return Int(t.transform(value.term, self._other, self._done))

    def footprint(self, footprint: Footprint) -> Footprint:
        location, buffer = footprint.location, footprint.location.buffer
        coordinates = location.coordinates and list(map(self.number, location.coordinates))
        if not are_same_terms(instance := list(map(self.number, buffer.instance)), buffer.instance):
            buffer = evolve(buffer, instance=instance, base=self.number(buffer.base), has_coordinates=False)
            coordinates = None
        happens = Bool(t.transform(footprint.happens.term, self._other, self._done))
        return Footprint(happens, Location(buffer, self.number(location.offset), coordinates), footprint.is_write)


def race_among(iterations: Sequence[Sequence[Footprint]], outer: int) -> Bool:
    """Of iterations that are written out. `outer` is the support of the iterations around the loop."""
    everything = [each for own in iterations for each in own]
    if all(each.happens.is_constant and each.location.offset.is_constant for each in everything):
        buffers = {cell_of(each.location)[0]: each.location.buffer for each in everything}
        if not any(may_alias(a, b).is_possible for a, b in combinations(buffers.values(), 2)):
            users: dict[object, set[int]] = {}
            for number, own in enumerate(iterations):
                for each in (each for each in own if each.happens):
                    users.setdefault(cell_of(each.location), set()).add(number)
            shared = (len(users[cell_of(each.location)]) > 1 for each in everything if each.is_write and each.happens)
            return TRUE if any(shared) else FALSE
    if len(everything) ** 2 > 2 * _MAX_PAIRS:
        raise TooLarge
    renaming = _Renaming(outer)
    return any_of(_conflict(a, list(map(renaming.footprint, b))) for a, b in combinations(iterations, 2))


def race_between_any(footprints: Sequence[Footprint], number: Int, outer: int) -> Bool:
    """Of the arbitrary iteration `number`, and another. `outer` is the support of the iterations around the loop."""
    renaming = _Renaming(outer)
    return (number != renaming.number(number)) & _conflict(footprints, list(map(renaming.footprint, footprints)))


def is_covered(target: Sequence[Footprint], source: Sequence[Footprint]) -> Bool:
    """Whether the target accesses nothing that the source does not, so that any race of its is one of the source's."""

    def has_twin(own: Footprint) -> Bool:
        alike = (each for each in source if each.is_write >= own.is_write)
        places = (
            (each, is_same_place(each.location, own.location))
            for each in alike
            if each.location.buffer.key == own.location.buffer.key
        )
        return any_of(each.happens & is_same for each, is_same in places)

    # `shared_writes` is for the tensors of an `scf.forall`.
    written = [
        each.location.buffer for each in target if each.is_write and each.location.buffer.storage is not Storage.SHARED
    ]
    exposed = (each for each in target if any(may_alias(each.location.buffer, other).is_possible for other in written))
    return ~any_of(each.happens & ~has_twin(each) for each in exposed)


def shared_writes(footprints: Sequence[Footprint]) -> list[list[Footprint]]:
    """Those to each shared tensor."""
    shared = dict.fromkeys(
        each.location.buffer for each in footprints if each.location.buffer.storage is Storage.SHARED
    )
    return [[each for each in footprints if each.location.buffer is buffer] for buffer in shared]


def has_same_places(target: Sequence[Footprint], source: Sequence[Footprint]) -> Bool:
    """Of the writes to one shared tensor on each side: whether any race of the target's is one of the source's."""

    def is_alike(a: Location, b: Location) -> Bool:
        own, other = a.coordinates or (), b.coordinates or ()
        return all_of(map(equal, own, other)) & (len(own) == len(other))

    return all_of(
        own.happens.implies(any_of(each.happens & is_alike(own.location, each.location) for each in source))
        for own in target
    )

"""Gives an element of what a loop leaves, without going through the iterations.

That works where each element is written by one iteration, as in a tiled or an elementwise loop, and where an element
depends on nothing of the state but itself, as in a reduction. The forms are guessed from the terms of an arbitrary
iteration, and then proved.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import starmap

from attrs import evolve, frozen

from verify.ir.elements import Element
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.effects import State
from verify.semantics.iteration.dependences import Dependences, Read, owners, support_of, where_changed
from verify.semantics.iteration.frames import Iteration, marker_of
from verify.semantics.iteration.loop import Snapshot
from verify.semantics.iteration.probing import Changes
from verify.semantics.iteration.races import race_between_any
from verify.semantics.iteration.summaries import Summary
from verify.semantics.memory import Fill, Memory, Writer
from verify.semantics.memrefs import MemRef
from verify.semantics.reductions import Reduction
from verify.semantics.scopes import Purpose
from verify.semantics.strides import Coordinates, contains
from verify.semantics.tensors import Lane, Position, Shape, Tensor, opaque_lane
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.linear import collected, equal
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, context, integer, ite, unknown_int

Elements = Callable[[Coordinates], Lane]


@frozen(eq=False)
class Partition:
    """Only the iteration `(coordinate - start) // width` of `axis` writes an element, or reads it."""

    axis: int
    start: Int
    width: int

    def owner(self, coordinates: Coordinates) -> Int:
        return collected(coordinates[self.axis] - self.start) // self.width


@frozen(eq=False)
class Accumulation:
    """Each iteration updates an element from nothing else of the state."""

    point: Coordinates
    is_touched: Bool
    """Otherwise the element at `point` stays as it is."""


Form = Partition | Accumulation


@frozen(eq=False)
class Plan:
    """The closed forms of one loop, by the names of its parts."""

    forms: Mapping[str, Form]
    number: Int
    """The arbitrary iteration for which they were proved."""
    inner: dict[str, object]
    """The plans of the loops in its body."""
    changes: Changes
    """A form says nothing of the values that had a formula there, or were copies."""


@frozen(eq=False)
class _Part:
    """A carried value or a buffer, as an array of elements."""

    name: str
    holder: int | Buffer
    sizes: Sequence[Int]
    element: Element

    def read(self, snapshot: Snapshot, coordinates: Coordinates) -> Lane:
        if isinstance(self.holder, int):
            return snapshot.values[self.holder].at(Position(coordinates=coordinates))
        return snapshot.state.memory.read(self.holder.location(coordinates))


def _filled(memory: Memory, buffer: Buffer, elements: Elements, applies: Bool, name: Writer) -> Memory:
    whole = MemRef.of(buffer)
    return memory.with_top(
        buffer, Fill(memory.top(buffer), whole, whole.backings[0], lambda at: (applies, elements(at)), name)
    )


def _parts(summary: Summary) -> list[_Part] | None:
    """None if the loop changes something that is no such array."""
    changes, loop = summary.changes, summary.loop
    places, buffers = summary.open_places, [*changes.local, *(buffer for buffer, _ in changes.outside)]
    if (
        changes.makes_calls
        or loop.test is not None
        or any(buffer.has_gaps for buffer in changes.local)
        or any(
            place not in changes.shapes or loop.types[place].is_memref or loop.types[place].is_unranked
            for place in places
        )
        or not all(
            is_inside and buffer.has_coordinates and buffer.storage is not Storage.FOREIGN
            for buffer, is_inside in changes.outside
        )
    ):
        return None
    values = (
        _Part(str(place), place, changes.shapes[place].exact_sizes(), loop.types[place].element) for place in places
    )
    return [*values, *(_Part(buffer.name, buffer, buffer.sizes, buffer.element) for buffer in buffers)]


class ClosedLoop:
    """`parts` is None if it has no closed form at all."""

    def __init__(self, summary: Summary) -> None:
        self._summary, self._run, self.parts = summary, summary.run, _parts(summary)
        self._site = f"{self._run.site(summary.loop.op)} {summary.loop.axis}"
        self._replays: dict[Term, Snapshot] = {}

    def _with(self, number: Int, contents: Mapping[_Part, Elements], applies: Bool = TRUE) -> Snapshot:
        """The state before iteration `number`. A part that has no `contents` is as the loop found it."""
        start, solved = self._summary.start, self._summary.changes.solved
        values = [solved[place](number) if place in solved else init for place, init in enumerate(start.values)]
        memory, name = start.state.memory, self._summary.name
        # The marker shows that a read in another element type depends on the state.
        writer = Writer(name, (*self._run.scope.arguments, number, marker_of(name)))
        for part, elements in contents.items():
            if isinstance(part.holder, int):
                values[part.holder] = _tensor(Shape.of(part.sizes), elements)
            else:
                memory = _filled(memory, part.holder, elements, applies, writer)
        return Snapshot(self._summary.changes.with_copies(values), State(memory, start.state.calls))

    def _unknown(self, part: _Part, number: Int, coordinates: Coordinates) -> Lane:
        key = Key("element", self._summary.name, part.name)
        return opaque_lane(key, part.element.width, *self._run.scope.arguments, number, *coordinates)

    def planned(self) -> Iteration | None:
        """Finds the forms. Gives the arbitrary iteration, whose hazards then count, if any part has one."""
        summary, parts = self._summary, self.parts or []
        number, path = summary.number, summary.is_within
        hazards = self._run.scope.hazards if self._run.is_source else []
        start = self._with(number, {part: partial(self._unknown, part, number) for part in parts})
        iteration = summary.step(number, start, path, hazards=hazards)
        dependences = Dependences(self._run.side, marker_of(summary.name))
        for part in parts:
            dependences.watch(part, self._unknown(part, number, part.sizes), len(part.sizes))
        forms, reads = dict[_Part, Form](), dict[_Part, list[Read]]()
        for part in parts:
            if found := self._form(part, iteration, dependences):
                forms[part], reads[part] = found
        self._keep_independent(forms, reads)
        if parts and not forms:
            return None
        if summary.loop.is_parallel and not self._run.is_source and not self._is_race_free(iteration, forms):
            return None
        self._run.scope.plans[self._site] = Plan(
            {part.name: form for part, form in forms.items()}, number, iteration.scope.plans, summary.changes
        )
        return iteration

    def _form(self, part: _Part, iteration: Iteration, dependences: Dependences) -> tuple[Form, list[Read]] | None:
        """With what an element reads in the iteration that writes it, if that has yet to be shown harmless."""
        summary, proves = self._summary, self._run.world.proves
        keys = (Key("element", summary.name, f"{part.name} {axis}") for axis in range(len(part.sizes)))
        point = [
            unknown_int(key, role=Role.POSITION, low=0, high=max(size.term.high - 1, 0))
            for key, size in zip(keys, part.sizes, strict=True)
        ]
        old, new = part.read(iteration.start, point), part.read(iteration.end, point)
        within, varying = (
            summary.is_within & contains(part.sizes, point),
            support_of(summary.number, *iteration.scope.markers),
        )
        if (reads := dependences.of(new, within)) is None:
            return None
        for partition in starmap(Partition, owners(new, point, summary.number, varying)):
            is_own = partition.owner(point) == summary.number
            if proves((within & ~is_own).implies(new.is_identical_to(old))):
                return partition, [(when & is_own, other, at) for when, other, at in reads]
        if summary.loop.is_parallel:
            return None
        is_touched = where_changed(old, new, varying | dependences.support)
        itself = (when.implies(other is part and all_of(map(equal, at, point))) for when, other, at in reads)
        is_alone = proves(all_of(itself) & (within & ~is_touched).implies(new.is_identical_to(old)))
        return (Accumulation(point, is_touched), []) if is_alone else None

    def _keep_independent(self, forms: dict[_Part, Form], reads: Mapping[_Part, list[Read]]) -> None:
        """An iteration may read only elements that no earlier one has written, and so are as the loop found them."""
        number, partitions = (
            self._summary.number,
            {part: each for part, each in forms.items() if isinstance(each, Partition)},
        )

        def is_untouched(part: _Part, at: Coordinates) -> Bool:
            if part not in partitions:
                return FALSE
            owner = partitions[part].owner(at)
            return owner == number if self._summary.loop.is_parallel else (owner >= number) | (owner < 0)

        for part, own in reads.items():
            if not self._run.world.proves(all_of(when.implies(is_untouched(other, at)) for when, other, at in own)):
                del forms[part]

    def _is_race_free(self, iteration: Iteration, forms: Mapping[_Part, Form]) -> bool:
        if any(isinstance(part.holder, int) and part not in forms for part in self.parts or ()):
            return False
        races = race_between_any(iteration.footprints, iteration.number, self._run.iteration_support)
        return self._run.world.proves(~races)

    def _replay(self, plan: Plan, number: Int, start: Snapshot, name: str) -> Snapshot:
        summary = self._summary
        instance = {**self._run.scope.instance, plan.number.term: number.term}
        own = {"purpose": Purpose.REPLAY, "hazards": [], "footprints": None, "plans": plan.inner, "instance": instance}
        return summary.step(number, start, TRUE, name=name, **own).end

    def _element(self, plan: Plan, part: _Part, coordinates: Coordinates) -> Lane:
        summary, count = self._summary, self._summary.count
        first = part.read(summary.start, coordinates)
        if part.name not in plan.forms:
            return ite(count > 0, self._unknown(part, count, coordinates), first)
        if isinstance(form := plan.forms[part.name], Partition):
            owner = evolve(form, start=Int(t.substitute(form.start.term, self._run.scope.instance))).owner(coordinates)
            if not (is_written := owner.indexes(count)).is_possible:
                return first
            if owner.term not in self._replays:
                self._replays[owner.term] = self._replay(plan, owner, self._with(owner, {}), summary.name)
            return ite(is_written, part.read(self._replays[owner.term], coordinates), first)
        here = {old.term: new.term for old, new in zip(form.point, coordinates, strict=True) if not old.is_constant}
        if not (
            is_touched := Bool(t.substitute(form.is_touched.term, {**self._run.scope.instance, **here}))
        ).is_possible:
            return first

        def step(point: Sequence[Int], old: Sequence[Lane]) -> list[Lane]:
            start = self._with(point[0], {part: lambda _: old[0]})
            return [
                part.read(self._replay(plan, point[0], start, f"replay {self._run.world.next_serial()}"), coordinates)
            ]

        reduction = Reduction([count], [part.element], [first], step, stride=summary.loop.stride)
        where = [integer((self.parts or []).index(part)), *coordinates]
        return ite(is_touched, self._run.reduced(summary.loop.op, where, reduction, summary.name)[0], first)

    def end(self) -> Snapshot | None:
        plan = self._run.scope.plans.get(self._site)
        if self.parts is None or not isinstance(plan, Plan) or not self._summary.changes.knows_all_of(plan.changes):
            return None
        contents: dict[_Part, Elements] = {part: _remembered(partial(self._element, plan, part)) for part in self.parts}
        return self._with(self._summary.count, contents, context())


def _tensor(shape: Shape, elements: Elements) -> Tensor:
    return Tensor(shape, lambda position: elements(position.coordinates_in(shape)))


def _remembered(elements: Elements) -> Elements:
    lanes: dict[tuple[Term, ...], Lane] = {}

    def at(coordinates: Coordinates) -> Lane:
        coordinates = list(map(collected, coordinates))
        if (key := tuple(each.term for each in coordinates)) not in lanes:
            lanes[key] = elements(coordinates)
        return lanes[key]

    return at

"""Shows that a loop of the target goes through the states of one of the source, for any number of iterations.

Each of its iterations stands for one or more of the source's, and it may cover only a stretch of them. That takes in
peeling, unrolling by a factor and strip-mining. If it starts in a state of the source's, and an arbitrary iteration
takes it from one such state to the next, then by induction it ends in one. From there on it is given the source's
state in the place of its own, which can only make it less defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from attrs import evolve, frozen

from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Location, are_laid_out_alike
from verify.semantics.effects import Call, Footprint, State
from verify.semantics.iteration.frames import Iteration, arbitrary_iteration
from verify.semantics.iteration.loop import Snapshot
from verify.semantics.iteration.races import has_same_places, is_covered, race_between_any, shared_writes
from verify.semantics.iteration.summaries import Summary
from verify.semantics.memory import Memory, Replaced, written_apart
from verify.semantics.refinement import Differences
from verify.semantics.scopes import NoProof
from verify.semantics.tensors import ONE, ZERO, Lane
from verify.smt.terms.linear import collected, equal
from verify.smt.terms.values import TRUE, Bool, Int, context, ite, only_if, unconditionally

_MAX_CANDIDATES, _MAX_ROUNDS, _MAX_FACTOR = 5, 3, 16

Slot = int | Buffer | None
"""A part of a loop's state: a carried value by its place, a local buffer, or None for all that others can reach."""
Links = dict[Slot, Slot]
"""For each part of the target's state that follows one of the source's, that one."""


@frozen(eq=False)
class Progress:
    """The target is in the state that the source has after `done` iterations."""

    done: Int
    snapshot: Snapshot
    calls: Sequence[Call] = ()
    """Those of the source's that the target has made outside any loop."""


@frozen(eq=False)
class Followed:
    """A loop of the target that has been shown to follow one of the source's."""

    end: Snapshot
    iteration: Iteration
    links: Links
    source: Summary
    progress: Progress


def slots_of(summary: Summary) -> list[Slot]:
    changes = summary.changes
    return [*summary.open_places, *changes.local, *[None] * changes.reaches_outside]


def _are_alike(a: Type, b: Type) -> bool:
    """A tensor may have gained or lost static sizes."""
    same_sort = (a.is_scalar == b.is_scalar) & (a.is_memref == b.is_memref) & a.has_compatible_shape(b)
    return bool(a.element.equals(b.element) & same_sort & (a.is_unranked == b.is_unranked))


def _read_twin(memory: Memory, twin: Buffer, location: Location) -> Lane:
    return memory.read(Location(twin, location.offset, location.coordinates))


class _Alignment:
    """Iteration `n` of the target stands for `factor` of the source's, from `first.done + n * factor` on."""

    def __init__(self, target: Summary, source: Summary, first: Progress, factor: int) -> None:
        self._target, self._source, self._first, self._factor = target, source, first, factor
        self._world = target.run.world
        self._count = source.count if target.loop.count is None else target.count
        self._is_nested = factor > 1 and target.changes.depth > source.changes.depth
        self._is_exact = any(self._world.matching.reveals_nan(each.loop.op) for each in (source, target))
        self._reach = collected(first.done + factor * self._count)
        self._is_whole = False

    def _fits(self) -> bool:
        source, path, proves = self._source, self._target.path, self._world.proves
        if self._first.done.term is ZERO.term and self._factor == 1:
            self._is_whole = proves(path.implies(source.path & equal(self._count, source.count)))
        if self._is_whole:
            return True
        if source.loop.test is not None or source.loop.is_parallel:
            return False
        last = self._reach - (self._factor - 1 if self._is_nested else 0)
        return proves(path.implies(source.path & ((self._count <= 0) | (last <= source.count))))

    def _holds(self, path: Bool, claims: Callable[[Differences], None]) -> bool:
        differences = Differences(self._world, self._is_exact)
        claims(differences)
        return self._world.proves(~(path & differences.any()))

    def _compare(self, own: Slot, other: Slot, old: Snapshot, new: Snapshot, differences: Differences) -> None:
        memories = old.state.memory, new.state.memory
        if isinstance(own, int) and isinstance(other, int):
            differences.carried(self._target.loop.types[own], old.values[other], new.values[own], memories)
        elif isinstance(own, Buffer) and isinstance(other, Buffer):
            differences.buffers((other, own), memories, TRUE, not own.has_gaps)
        else:
            differences.call_counts(old.state, new.state)
            differences.memory(*memories, old.state.is_alive, is_kept=True)

    def _options(self, own: Slot) -> Iterator[Slot]:
        """The parts of the source's state that `own` starts out as, the likeliest first."""
        target, source = self._target, self._source
        options: list[Slot] = [None]
        if isinstance(own, int):
            places = source.open_places
            near = target.open_places.index(own)
            alike = (each for each in places if _are_alike(source.loop.types[each], target.loop.types[own]))
            options = [*sorted(alike, key=lambda each: (places.index(each) - near) % len(places))]
        elif own is not None:
            local, near = source.changes.local, target.changes.local.index(own)
            fitting = (
                each for each in local if each.element.equals(own.element) and are_laid_out_alike(each, own).is_possible
            )
            options = [*sorted(fitting, key=lambda each: (local.index(each) - near) % len(local))]
        for other in options:
            if self._holds(target.path, partial(self._compare, own, other, self._first.snapshot, target.start)):
                yield other

    def _linked(self, links: Links, theirs: Snapshot, own: Snapshot, applies: Bool) -> Snapshot:
        """`own`, with what the source has for each part that follows it."""
        values, memory, calls = list(own.values), own.state.memory, own.state.calls
        source = theirs.state.memory
        for slot, other in links.items():
            if isinstance(slot, int) and isinstance(other, int):
                values[slot] = theirs.values[other]
            elif isinstance(slot, Buffer) and isinstance(other, Buffer):
                below = self._target.start.state.memory.top(slot)
                contents = partial(_read_twin, source, other)
                layer = Replaced(below, lambda _: applies, contents, [(slot, not slot.has_gaps)])
                memory = memory.with_top(slot, layer)
            else:
                start = self._target.start.state
                written = list(written_apart(source.outside, start.memory.outside).values())
                guarded = Replaced(start.memory.outside, lambda _: applies, source.read, written)
                memory = evolve(memory, outside=source.outside if applies.is_constant else guarded)
                calls = ite(applies, theirs.state.calls, start.calls)
        return Snapshot(self._target.changes.with_copies(values), State(memory, calls))

    def _source_steps(self, number: Int, path: Bool) -> list[Iteration]:
        source = self._source
        if self._is_whole:
            return [source.arbitrary_step]
        steps, start = list[Iteration](), source.before(number)
        for offset in range(0 if self._is_nested else self._factor):
            steps.append(source.step(number + offset, start, path))
            start = steps[-1].end
        return steps

    def _is_race_free(self, own: Iteration, steps: Sequence[Iteration], links: Links) -> bool:
        target, footprints = self._target, own.footprints
        if self._source.loop.is_parallel:
            twins = (_as_source(each, links) for each in footprints)
            theirs = [each for step in steps for each in step.scope.footprints or ()]
            is_linked = all(place in links for place in target.open_places)
            proves, around = self._world.proves, target.run.iteration_support
            are_apart = (
                any(proves(has_same_places(writes, others)) for others in shared_writes(theirs))
                or proves(~race_between_any(writes, own.number, around))
                for writes in shared_writes(footprints)
            )
            return is_linked and proves(is_covered(list(twins), theirs)) and all(are_apart)
        if target.open_places or target.changes.makes_calls:
            return False
        return self._world.proves(~race_between_any(footprints, own.number, target.run.iteration_support))

    def follow(self) -> Followed | None:
        if not self._fits():
            return None
        target, source = self._target, self._source
        options = {slot: self._options(slot) for slot in slots_of(target)}
        links = {slot: other for slot, found in options.items() for other in islice(found, 1)}
        if options and not links:
            return None
        number = source.number if self._is_whole else arbitrary_iteration(f"{target.name} {source.name}", self._count)
        is_same_path = self._is_whole and target.path.term is source.path.term
        path = source.is_within if is_same_path else target.path & (number < self._count)
        position = number if self._is_whole else self._first.done + self._factor * number
        steps = self._source_steps(position, path)
        for _ in range(_MAX_ROUNDS):
            own, goal = self._step(number, position, path, steps, links)
            if goal is None:
                return None
            broken = [
                slot
                for slot, other in links.items()
                if not self._holds(path, partial(self._compare, slot, other, goal, own.end))
            ]
            if not broken:
                return self._finished(own, steps, links, path)
            for slot in broken:
                del links[slot]
                links.update((slot, other) for other in islice(options[slot], 1))
            if not links:
                return None
        return None

    def _step(
        self, number: Int, position: Int, path: Bool, steps: Sequence[Iteration], links: Links
    ) -> tuple[Iteration, Snapshot | None]:
        """An arbitrary iteration of the target, and the state of the source's that it should end in."""
        target, source = self._target, self._source
        start = self._linked(links, source.before(position), target.before(number), TRUE)
        summaries = [source] if self._is_nested else [each for step in steps for each in step.scope.summaries]
        progress = {source: Progress(position, source.before(position))} if self._is_nested else {}
        own = target.step(number, start, path, hazards=[], summaries=summaries, progress=progress)
        if not self._is_nested:
            return own, steps[-1].end
        reached, wanted = progress[source], (position + self._factor).min(source.count)
        return own, reached.snapshot if self._world.proves(path.implies(reached.done == wanted)) else None

    def _finished(self, own: Iteration, steps: Sequence[Iteration], links: Links, path: Bool) -> Followed | None:
        target, source = self._target, self._source
        theirs = [call for step in steps for call in step.scope.calls]
        peeled = [call for each in own.scope.progress.values() for call in each.calls]
        if (own.scope.calls or theirs) and None in links:
            if not self._holds(path, lambda differences: differences.calls(theirs, own.scope.calls, peeled)):
                return None
        elif target.changes.makes_calls and None not in links:
            # Otherwise its calls are all in inner loops, each of which has followed one of the source's.
            return None
        if not self._world.proves(path.implies(own.goes_on)):
            return None
        if target.loop.is_parallel and not self._is_race_free(own, steps, links):
            return None
        done = self._reach.min(source.count) if self._is_nested else self._reach
        if self._is_whole or self._world.proves(target.path.implies(equal(done, source.count))):
            done = source.count
        reached = source.after(done)
        end = self._linked(links, reached, target.after(self._count), context())
        return Followed(end, own, links, source, Progress(done, reached, self._first.calls))


def _as_source(footprint: Footprint, links: Links) -> Footprint:
    twin = links.get(footprint.location.buffer)
    return (
        evolve(footprint, location=evolve(footprint.location, buffer=twin)) if isinstance(twin, Buffer) else footprint
    )


def _after_first(source: Summary) -> Progress:
    """For a target that has peeled the first iteration off."""
    run, has_one = source.run, source.count > 0
    frame = run.frame(source.scope(ZERO, source.path))
    frame.state = source.start.state
    with only_if(has_one):
        new = source.loop.body(frame, ZERO, source.start.values)
    values = [ite(has_one, *pair) for pair in zip(new, source.start.values, strict=True)]
    return Progress(source.count.min(ONE), Snapshot(values, frame.state), frame.scope.calls)


def _may_depend_on_order(source: Summary) -> bool:
    """Whether it is a parallel reduction, or has one within."""
    scope = source.arbitrary_step.scope
    if source.loop.is_parallel and source.open_places and not shared_writes(scope.footprints or ()):
        return True
    return any(map(_may_depend_on_order, scope.summaries))


def _alignments(target: Summary, source: Summary) -> Iterator[_Alignment]:
    start, progress = Progress(ZERO, source.start), target.run.scope.progress.get(source)
    has_test = target.loop.test is not None or source.loop.test is not None
    if progress is not None and (has_test or progress.done is source.count) and _may_depend_on_order(source):
        # The source picks one order, and two loops of the target need not agree on theirs.
        return
    if has_test:
        yield _Alignment(target, source, start, 1)
        return
    factors = [1]
    if (ratio := divmod(target.loop.stride, source.loop.stride))[0] > 1 and not ratio[1]:
        factors.insert(0, ratio[0])
    elif source.count.is_constant and target.count.is_constant and target.count > 0:
        factors += {source.count.concrete() // target.count.concrete()} - {0, 1}
    if equal(source.count, target.count).term is TRUE.term:
        factors = [1]
    for first in (start,) if progress is None or progress.done is source.count else (progress,):
        for factor in factors:
            if factor <= _MAX_FACTOR or target.changes.depth > source.changes.depth:
                yield _Alignment(target, source, first, factor)
    is_one_less = target.path.implies(target.count == (source.count - 1).max(0))
    if progress is None and not source.loop.is_parallel and target.run.world.proves(is_one_less):
        with unconditionally():
            first = _after_first(source)
        yield _Alignment(target, source, first, 1)


def follow(target: Summary) -> Followed | None:
    """The loop of the source that accounts for most of the target's state, if any does."""
    scope, best = target.run.scope, None
    sources: list[Summary] = scope.summaries
    latest = next(reversed(scope.progress), None)
    place = 0
    if latest is not None and latest in sources:
        place = sources.index(latest) + (scope.progress[latest].done is latest.count)
    for source in [*sources[place : place + _MAX_CANDIDATES], *sources[max(place - 2, 0) : place][::-1]]:
        for alignment in _alignments(target, source):
            try:
                followed = alignment.follow()
            except NoProof as error:
                target.run.world.note_mismatch(error)
                continue
            if followed and len(followed.links) == len(slots_of(target)):
                return followed
            best = followed if followed and (best is None or len(followed.links) > len(best.links)) else best
    return best

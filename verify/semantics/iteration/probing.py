"""Finds out what a loop changes, by running its body once on a state of which nothing is known."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import frozen

from verify.base.errors import Unsupported
from verify.ir.ssa import Operation
from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.calls import hand_out
from verify.semantics.effects import State
from verify.semantics.execution import Execution, executable
from verify.semantics.iteration.frames import Iteration, arbitrary_iteration, inner_scope, iterate, overwritten
from verify.semantics.iteration.loop import Loop, Snapshot
from verify.semantics.memory import written_apart
from verify.semantics.memrefs import MemRef
from verify.semantics.scopes import NoProof, Purpose
from verify.semantics.tensors import Lane, Shape, Tensor
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms import dag as t
from verify.smt.terms.linear import as_sum
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, ite, unknown_int

Formula = Callable[[Int], Tensor]
"""A carried value after some number of iterations."""


@frozen(eq=False)
class Changes:
    """All that any iteration of a loop may change."""

    solved: Mapping[int, Formula]
    """The carried values that have a formula, by their places."""
    copies: Mapping[int, int]
    """For those that always equal an earlier one, its place."""
    shapes: Mapping[int, Shape]
    """Of the others, those whose shape stays as it is."""
    local: Sequence[Buffer]
    outside: Sequence[tuple[Buffer, bool]]
    """Each with whether the writes stay within its own view."""
    makes_calls: bool
    depth: int
    """Of the loops within it that are not written out."""

    def with_copies(self, values: Sequence[Tensor]) -> list[Tensor]:
        return [values[self.copies.get(place, place)] for place in range(len(values))]

    def knows_all_of(self, other: Changes) -> bool:
        """Whether it has each formula and copy that `other` has. They are read off terms, so two runs may differ."""
        return other.solved.keys() <= self.solved.keys() and other.copies.items() <= self.copies.items()

    @property
    def reaches_outside(self) -> bool:
        return bool(self.outside) or self.makes_calls


def _formula(init: Tensor, old: Tensor, new: Tensor, varying: int, is_scalar: bool) -> Formula | None:
    """For a value that stays, is set to an invariant, or grows by one. `varying` is the iteration's support."""
    if new is old:
        return lambda _: init
    if not is_scalar:
        return None
    first, before, after = init.only, old.only, new.only
    if not (after.bits.raw.term.support | after.poison.term.support) & varying:
        return lambda count: Tensor.scalar(ite(count > 0, after, first))
    growth = as_sum(after.bits.raw.term).plus(as_sum(before.bits.raw.term), -1).term
    own_poison = Bool(t.substitute(after.poison.term, {before.poison.term: t.FALSE}))
    stays_poison = t.substitute(after.poison.term, {before.poison.term: t.TRUE}) is t.TRUE
    if (growth.support | own_poison.term.support) & varying or not stays_poison:
        return None
    return lambda count: Tensor.scalar(
        Lane(first.bits.like(first.bits.raw + count * Int(growth)), first.poison | ((count > 0) & own_poison))
    )


def _copies(values: Sequence[Tensor], types: Sequence[Type], so_far: Mapping[int, int] | None) -> dict[int, int]:
    """Each value that is plainly an earlier one, among those that have been equal `so_far`."""
    firsts: dict[object, int] = {}
    for place, (value, type_) in enumerate(zip(values, types, strict=True)):
        own = (as_sum(value.only.bits.raw.term).key, value.only.poison.term) if type_.is_scalar else id(value)
        group = str(type_) if so_far is None else so_far.get(place, place)
        firsts[place] = firsts.setdefault((group, place if type_.is_memref else own), place)
    return {place: firsts[place] for place in range(len(values)) if firsts[place] != place}


def _is_plain(op: Operation) -> bool:
    """Whether its result and its hazards are all that it does with its operands."""
    values = (*(value for _, value in op.uses()), *op.results)
    return not executable(op).effects and not op.blocks() and all(value.type.is_scalar for value in values)


def _shows_order(loop: Loop, probed: Iteration, place: int) -> bool:
    """Whether it may matter in which iteration a value that has a formula takes each of its steps."""
    old, new = probed.start.values[place], probed.end.values[place]
    if new is old:
        return False
    ends = (op for block in loop.op.blocks() for op in block.ops if executable(op).is_run_by_parent)
    if not all(_is_plain(op) for end in ends for block in end.blocks() for op in block.ops):
        return True
    hazards = t.subterms(*(condition.term for condition, _ in probed.scope.hazards), into_binders=True)
    return bool({old.only.bits.raw.term, old.only.poison.term} & {*hazards})


class _Probe:
    def __init__(self, run: Execution, loop: Loop, count: Int) -> None:
        self._run, self._loop = run, loop
        self._name = f"probe {run.world.next_serial()}"
        self._number = arbitrary_iteration(self._name, count)
        self._path = run.path & (self._number < count)
        self._shapes = {place: init.shape for place, init in enumerate(loop.inits)}
        self._fixed: set[int] = set()
        self._moving: set[int] = set()
        """The memrefs that seemed to stay only until some guess was given up."""
        self._copies = _copies(loop.inits, loop.types, None)
        held = [*loop.inits, *(run[value] for _, value in loop.op.uses() if value.type.is_memref)]
        self._local = {each.buffer: None for tensor in held if isinstance(tensor, MemRef) for each in tensor.backings}
        """The buffers that it may write, as far as that is known."""

    def _iteration(self) -> Iteration:
        run, loop, name, args = self._run, self._loop, self._name, [self._number]
        local = [each for each in self._local if run.memory.current(each).storage is Storage.LOCAL]
        memory = overwritten(run.memory, name, args, TRUE, local, (), is_everywhere=True)
        values = [
            init
            if place in self._fixed
            else arbitrary(Key("carried", name, str(place)), type_, args, len(memory.escaped), self._shapes.get(place))
            for place, (init, type_) in enumerate(zip(loop.inits, loop.types, strict=True))
        ]
        values = [values[self._copies.get(place, place)] for place in range(len(values))]
        calls = unknown_int(Key("calls", name), *args, role=Role.INTERNAL, low=0)
        scope = inner_scope(run, name, self._number, self._path, purpose=Purpose.PROBE, hazards=[], footprints=None)
        return iterate(run, loop, self._number, Snapshot(values, State(memory, calls)), scope)

    def _is_settled(self, probed: Iteration) -> bool:
        """Otherwise it has learnt something that calls for another run."""
        run, loop, start, end = self._run, self._loop, probed.start, probed.end
        pairs = list(enumerate(zip(start.values, end.values, strict=True)))
        memrefs = [(place, old is new) for place, (old, new) in pairs if isinstance(old, MemRef)]
        staying = {place for place, stays in memrefs if stays} - self._moving
        if staying != self._fixed:
            self._moving |= self._fixed - staying
            self._fixed = staying
            return False
        known, self._copies = self._copies, _copies(end.values, loop.types, self._copies)
        if known != self._copies:
            return False
        memory = run.memory
        hand_out(run, [loop.inits[place] for place, stays in memrefs if not stays])
        outer, after = set(memory.born.values()), end.state.memory
        if handed := [each for each in after.escaped if each in outer and each not in memory.escaped]:
            run.memory = run.memory.exposing(handed, run.state.calls)
        missed = [
            each
            for each in after.local
            if each in outer and each not in self._local and after.local[each] is not memory.local.get(each)
        ]
        self._local |= dict.fromkeys(missed)
        changing = [
            place
            for place, (old, new) in pairs
            if place in self._shapes and not run.world.proves(self._path.implies(old.shape.equals(new.shape)))
        ]
        for place in changing:
            del self._shapes[place]
        return not changing and not missed and len(run.memory.escaped) == len(memory.escaped)

    def _expect_plain_memrefs(self, probed: Iteration) -> None:
        """A memref that changes is taken to be any that is alive, on the heap and writable. For a source that only adds
        behaviours, but it would hide what is undefined in a target."""
        loop, before, after = self._loop, probed.start.state.memory, probed.end.state.memory
        triples = zip(loop.inits, probed.start.values, probed.end.values, strict=True)
        carried = [each for init, old, new in triples if new is not old for each in (init, new)]
        for memref in (each for each in carried if isinstance(each, MemRef)):
            buffers = [after.current(each.buffer) for each in memref.backings]
            is_freed = any(after.freed.get(each) is not before.freed.get(each) for each in buffers)
            is_odd = is_freed or any(each.is_on_stack or each.storage is Storage.CONSTANT for each in buffers)
            if is_odd or len(after.sealed) > len(before.sealed) or not self._run.world.proves(~memref.is_poison):
                why = "carries a memref that may be freed, read-only, poison or on the stack"
                raise NoProof(f"{loop.op.name} {why}", loop.op.name)

    def changes(self) -> Changes:
        while not self._is_settled(probed := self._iteration()):
            pass
        loop, before, after = self._loop, probed.start.state.memory, probed.end.state.memory
        own = after.born_since(before)
        if any(when is not before.freed.get(buffer) and buffer not in own for buffer, when in after.freed.items()):
            raise Unsupported("a loop that frees a buffer from outside its body", loop.op.name)
        if not self._run.is_source:
            self._expect_plain_memrefs(probed)
            if after.has_bound_since(before):
                raise NoProof(f"{loop.op.name} shares or restricts a buffer from outside its body", loop.op.name)
        triples = enumerate(zip(loop.inits, probed.start.values, probed.end.values, strict=True))
        varying = self._number.term.support
        formulas = {place: _formula(*each, varying, bool(loop.types[place].is_scalar)) for place, each in triples}
        if loop.is_parallel and not self._run.is_source:
            formulas = {
                place: each for place, each in formulas.items() if each and not _shows_order(loop, probed, place)
            }
        return Changes(
            {place: formula for place, formula in formulas.items() if formula},
            self._copies,
            self._shapes,
            [buffer for buffer in self._local if after.local.get(buffer) is not before.local.get(buffer)],
            list(written_apart(after.outside, before.outside).values()),
            probed.end.state.calls.term is not probed.start.state.calls.term,
            max((each.changes.depth + 1 for each in probed.scope.summaries), default=0),
        )


def changes_of(run: Execution, loop: Loop, count: Int) -> Changes:
    """Any buffer that some iteration would hand out is handed out now."""
    return _Probe(run, loop, count).changes()

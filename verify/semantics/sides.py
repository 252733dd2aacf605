"""What a run keeps of each side of a problem, and of the two together."""

from __future__ import annotations

from typing import Any, Protocol

from attrs import define, field

from verify.base.context import ir_context
from verify.base.oddities import note_oddities
from verify.ir.elements import Element
from verify.ir.types import Type
from verify.semantics.buffers import Storage
from verify.semantics.effects import Call
from verify.semantics.lanes import Causes
from verify.semantics.memory import Memory
from verify.semantics.memrefs import MemRef
from verify.semantics.mode import Mode
from verify.semantics.nondeterminism import Matching
from verify.semantics.reductions import Abstracted
from verify.semantics.scopes import NoProof, Scope
from verify.semantics.tensors import Lane, Tensor, unknown_tensor
from verify.semantics.unknown_values import arguments_may_overlap, input_memref
from verify.smt.terms.allowance import PER_STEP, spend
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import TRUE, Bool, Int, boolean


class Sweeper(Protocol):
    """May put a simpler element in the place of one that an op gives."""

    def noted(self, lane: Lane, element: Element) -> Lane: ...

    def matched(self, lane: Lane, element: Element, exactly: bool) -> Lane: ...


class Oracle(Protocol):
    """Answers the questions that come up while loops and unknown ops are related."""

    def proves(self, claim: Bool) -> bool: ...

    def note_iteration(self, is_source: bool, number: Int, count: Int) -> None:
        """Hazards have been stated of the arbitrary iteration `number`: of the source, or of an unrelated loop."""


def answer_name(callee: str, call: int, result: int) -> str:
    return f"result {result} of @{callee} in call {call}"


@define(eq=False)
class World:
    """What the source, the target and their regions have in common."""

    matching: Matching
    mode: Mode
    sweeper: Sweeper | None = None
    causes: Causes = field(factory=Causes)
    unknowns: dict[str, tuple[Type, Tensor]] = field(factory=dict)
    """The arguments of a function, and the results of calls."""
    choices: dict[Key, Int] = field(factory=dict)
    """The width of each that the target makes."""
    opaque_nests: list[Any] = field(factory=list)
    """For `loops.py`: each loop nest whose results are unknowns."""
    memrefs: dict[str, MemRef] = field(factory=dict)
    """Those among the inputs. `unknowns` has the elements that each starts with."""
    _firsts: list[str] = field(factory=list)
    """For each element type, the first argument or global that has it."""
    _serial: int = 0
    oracle: Oracle | None = None
    steps: int = 0
    has_loops: bool = False
    has_stray_views: bool = False
    """A view that may reach outside its allocation has been handed out, so one from elsewhere may be that."""
    counts: list[tuple[float, float]] = field(factory=list)
    """For each loop that was not written out, its most iterations, alone and with the loops around it."""
    is_abstract: bool = False
    """Some loop was not written out, or some op has no model."""
    instances: dict[str, list[Any]] = field(factory=dict)
    """For `unknown_ops.py`: each run of such an op in the source, by its description."""
    cutoffs: list[tuple[bool, Bool]] = field(factory=list)
    """When each loop goes on past where it was written out to, and whether it is the source's."""
    unrelated: set[str] = field(factory=set)
    """The names of the target's loops that follow none of the source's."""
    mismatch: NoProof | None = None
    """What first kept a region of the target from being compared with one of the source."""

    def proves(self, claim: Bool) -> bool:
        """Whether `claim` was shown to hold wherever the source is defined."""
        return claim.term is TRUE.term or (claim.is_possible and self.oracle is not None and self.oracle.proves(claim))

    def note_iteration(self, is_source: bool, number: Int, count: Int) -> None:
        if self.oracle is not None:
            self.oracle.note_iteration(is_source, number, count)

    def note_mismatch(self, error: NoProof) -> None:
        self.mismatch = self.mismatch or error

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def unknown(self, name: str, type_: Type, storage: Storage = Storage.ARGUMENT) -> Tensor:
        """An input. A rule only passes most memrefs on, so there one becomes a view when it is first accessed."""
        if not ir_context().has_open_types and type_.is_memref:
            return self.memref(name, type_, storage)
        if name not in self.unknowns:
            self._note(name, type_, unknown_tensor(name, type_, None))
        return self.unknowns[name][1]

    def memref(self, name: str, type_: Type, storage: Storage, alignment: int = 1) -> MemRef:
        if name not in self.memrefs:
            if storage is Storage.FOREIGN:
                first, may_overlap = name, boolean(self.mode.lets_callees_write)
            else:
                sort = next(
                    (each for each in self._firsts if self.unknowns[each][0].element.equals(type_.element)), name
                )
                self._firsts += [name] * (sort == name)
                first, may_overlap = sort, arguments_may_overlap()
            self.memrefs[name] = memref = input_memref(name, type_, storage, first, may_overlap, alignment)
            shape, start = memref.shape, Memory()
            self._note(name, type_, Tensor(shape, lambda at: start.element(memref, at.coordinates_in(shape))))
            if len(self.memrefs) > 1 and len(self._firsts) > 1:
                ir_context().note_bound("memrefs", "those of different element types do not overlap")
        return self.memrefs[name]

    def _note(self, name: str, type_: Type, tensor: Tensor) -> None:
        self.unknowns[name] = type_, tensor
        note_oddities(type_.oddities)
        note_oddities(tensor.shape.oddities)


@define(eq=False)
class Side:
    """What all the regions of the source, or of the target, share in a run."""

    world: World
    is_source: bool
    scope: Scope = field(factory=Scope)
    """The outermost."""
    is_alive: Bool = TRUE
    """Once it has run: whether each call has returned."""
    reductions: list[Abstracted] = field(factory=list)
    has_chosen: bool = False
    """Some op has made a choice that another might better."""
    has_approximated: bool = False
    has_guessed: bool = False
    """An approximated op had no known value on these inputs, and gave an arbitrary one."""
    readings: dict[str, str] = field(factory=dict)
    """For each transcendental op that may be folded, in what form it has given its elements."""
    is_inexact: bool = False
    """On these inputs, some op has a flag that lets it be inexact."""
    has_reordered: bool = False
    """On these inputs, the order that some op may pick changes its result."""
    differs_by_order: bool = False
    """And some element of the target differs, which is then no fault."""
    may_share_buffers: bool = False
    """Some op has given a buffer of its own where it might have given an existing one, or the reverse."""
    lends_writable: bool = False
    """Whether poison stands in some buffer for what tensor ops may leave there."""
    steps: int = 0
    """How many elements it has worked out."""
    is_undefined: bool = False
    """Certainly, so a run on inputs need not go on."""
    has_borrowed: bool = False
    """Some tensor is the contents of a buffer."""
    other_orders: int = 0
    """In how many other orders its parallel loops must be run, before a difference counts."""
    stack_ops: int = 0
    """How many ops without a model have allocated on the stack, in scopes that have not ended."""
    _givers: dict[Term, Abstracted] = field(factory=dict)

    @property
    def calls(self) -> list[Call]:
        """Those that are in no loop or region that stands for many runs."""
        return self.scope.calls

    def count_step(self) -> None:
        spend(PER_STEP)
        self.steps += 1
        self.world.steps += 1
        mode = self.world.mode
        if self.steps > mode.max_steps and (mode.unrolls > 1 or mode.copies > 1 or mode.trips):
            raise TooLarge

    def note_reduction(self, abstracted: Abstracted) -> None:
        if abstracted.unknowns[0] not in self._givers:
            self.reductions.append(abstracted)
            self._givers.update(dict.fromkeys(abstracted.unknowns, abstracted))

    def reduction_giving(self, unknown: Term) -> Abstracted | None:
        return self._givers.get(unknown)

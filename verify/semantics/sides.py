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
from verify.semantics.tensors import Lane, Tensor, unknown_tensor
from verify.semantics.unknown_values import arguments_may_overlap, input_memref
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import TRUE, Bool, Int, boolean


class Sweeper(Protocol):
    """May put a simpler element in the place of one that an op gives."""

    def noted(self, lane: Lane, element: Element) -> Lane: ...

    def matched(self, lane: Lane, element: Element, exactly: bool) -> Lane: ...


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

    def memref(self, name: str, type_: Type, storage: Storage) -> MemRef:
        if name not in self.memrefs:
            if storage is Storage.FOREIGN:
                first, may_overlap = name, boolean(self.mode.lets_callees_write)
            else:
                sort = next(
                    (each for each in self._firsts if self.unknowns[each][0].element.equals(type_.element)), name
                )
                self._firsts += [name] * (sort == name)
                first, may_overlap = sort, arguments_may_overlap()
            self.memrefs[name] = memref = input_memref(name, type_, storage, first, may_overlap)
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
    calls: list[Call] = field(factory=list)
    """Those that are in no loop or region that stands for many runs."""
    is_alive: Bool = TRUE
    """Once it has run: whether each call has returned."""
    reductions: list[Abstracted] = field(factory=list)
    has_chosen: bool = False
    """Some op has made a choice that another might better."""
    has_approximated: bool = False
    reads_constants: dict[str, bool] = field(factory=dict)
    """For each transcendental op that may be folded, whether its operands were constants."""
    is_inexact: bool = False
    """On these inputs, some op has a flag that lets it be inexact."""
    has_reordered: bool = False
    """On these inputs, the order that some op may pick changes its result."""
    may_share_buffers: bool = False
    """Some op has given a buffer of its own where it might have given an existing one, or the reverse."""
    steps: int = 0
    """How many elements it has worked out."""

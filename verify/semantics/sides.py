"""What a run keeps of each side of a problem, and of the two together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from attrs import define, field, frozen

from verify.base.oddities import note_oddities
from verify.base.unknowns import Unknown
from verify.ir.elements import Element
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.lanes import Causes
from verify.semantics.mode import Mode
from verify.semantics.nondeterminism import Matching
from verify.semantics.reductions import Abstracted
from verify.semantics.tensors import Lane, Tensor, unknown_tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, context, integer, ite, unknown_bool


class Sweeper(Protocol):
    """May put a simpler element in the place of one that an op gives."""

    def noted(self, lane: Lane, element: Element) -> Lane: ...

    def matched(self, lane: Lane, element: Element, exactly: bool) -> Lane: ...


def answer_name(callee: str, call: int, result: int) -> str:
    return f"result {result} of @{callee} in call {call}"


@frozen(eq=False)
class Call:
    """Of a function that is only declared."""

    callee: str
    happens: Bool
    number: Int
    arguments: Sequence[Value]
    tensors: Sequence[Tensor]
    results: Sequence[Tensor]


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

    def unknown(self, name: str, type_: Type) -> Tensor:
        if name not in self.unknowns:
            self.unknowns[name] = type_, (tensor := unknown_tensor(name, type_, None))
            note_oddities(type_.oddities)
            note_oddities(tensor.shape.oddities)
        return self.unknowns[name][1]


@define(eq=False)
class Side:
    """What all the regions of the source, or of the target, share in a run."""

    world: World
    is_source: bool
    calls: list[Call] = field(factory=list)
    call_count: Int = integer(0)
    is_alive: Bool = TRUE
    """Each call so far has returned."""
    reductions: list[Abstracted] = field(factory=list)
    has_chosen: bool = False
    """Some op has made a choice that another might better."""
    has_approximated: bool = False
    is_inexact: bool = False
    """On these inputs, some op has a flag that lets it be inexact."""
    steps: int = 0
    """How many elements it has worked out."""

    def call(
        self, name: str, arguments: Sequence[Value], read: Sequence[Tensor], results: Sequence[Type]
    ) -> list[Tensor]:
        """Of a function that is only declared. What it returns depends on how many calls came before."""
        number = self.call_count

        def result(place: int, type_: Type) -> Tensor:
            *earlier, tensor = (
                self.world.unknown(answer_name(name, each, place), type_)
                for each in range(int(number.term.low), int(number.term.high) + 1)
            )
            for each, other in enumerate(earlier, int(number.term.low)):
                tensor = ite(number == each, other, tensor)
            return tensor

        tensors = [result(place, type_) for place, type_ in enumerate(results)]
        self.calls.append(Call(name, self.is_alive & context(), number, arguments, read, tensors))
        self.is_alive &= ~(context() & unknown_bool(Key(Unknown.NEVER_RETURNS), number, role=Role.ODDITY))
        self.call_count += ite(context(), integer(1), integer(0))
        return tensors

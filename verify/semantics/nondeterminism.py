"""Ops that may choose their result, and how a proof picks the choices of the source.

For every choice of the target's, some choice of the source's must match. So the target's are unknowns, and a proof
may pick the source's in any way that it likes, as long as each op picks once for all its uses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from attrs import frozen

from verify.ir.elements import Element
from verify.ir.ssa import Operation, Value
from verify.semantics.mode import Mode
from verify.semantics.tensors import Position, Tensor
from verify.smt.terms.symbols import Domain, Key
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, ite
from verify.smt.terms.words import Word


@frozen
class Freedom:
    """The results that an op may give in the place of its usual one."""

    applies: Bool
    allows: Callable[[Word], Bool]
    keeps_usual: Bool = FALSE
    """The op may also give its usual result, though that is a number and the others are NaNs."""


ANY_BITS = Freedom(TRUE, lambda bits: TRUE)

Wish = Callable[[Position], Word]
"""The bits that an op of the source should choose at each position, if it may."""


class Matching(ABC):
    """How the ops of a source stand to those of its target."""

    shares_source: ClassVar[bool]
    """Whether the target is a few new ops within the source. Otherwise each side is a whole function."""

    has_shaped_poison = False
    """Whether either side has a poison tensor, whose sizes are a choice too."""

    def begin(self, mode: Mode) -> None:
        """A new run starts."""
        self.mode = mode

    @abstractmethod
    def is_mirrored(self, op: Operation) -> bool:
        """Whether an op of the source chooses what the op with its label does in the target."""

    @abstractmethod
    def is_relaxed(self, op: Operation, own: Mapping[str, Bool], is_source: bool) -> Bool:
        """Whether a proof must take the result of an op with the inexact flags `own` to be inexact."""

    def wish(self, op: Operation) -> Wish | None:
        return None

    def grant(self, part: Operation, wish: Wish) -> None:
        """`part` computes some of the result of its `origin`, which has a wish."""
        return

    def has_best_wish(self, op: Operation) -> bool:
        """Whether no other choice of the op's can better its wish."""
        return False

    def note_choice(self, op: Operation) -> None:
        """The op's result is now fixed, so that it can no longer be matched to the target's."""
        return

    def hear_target(self, results: Sequence[Tensor], read: Callable[[Value], Tensor]) -> None:
        """The target has run, and no element has been compared yet. `read` gives the values of the source."""
        return

    def reveals_nan(self, op: Operation) -> bool:
        """False if nothing can tell which NaN `op` gives."""
        return True

    def inexact_flags(self, value: Value | None, is_source: bool) -> frozenset[str] | None:
        """Those of all the ops that `value`, or else memory, may depend on, if they are known before the run."""
        return None

    def target_has(self, name: str) -> bool:
        """Whether it is known to have such an op. One of the source may go by that in a choice that it has."""
        return False

    def target_constants_near(self, bits: Word, element: Element) -> Sequence[Word]:
        """Some elements of the target's constants, among them the nearest to `bits`, if they are known."""
        return ()

    def identity(self, op: Operation) -> str:
        """Ops with the same one, on either side, have the same results."""
        return op.label

    def serial(self, op: Operation) -> str:
        """Unlike a label, no other op of its side has it."""
        return op.label

    def place(self, op: Operation) -> tuple[str, str] | None:
        """Its name and where it stands, if it is in a file."""
        return None


def chosen_bits(key: Key, where: Sequence[Int], usual: Word, freedom: Freedom, has_twin: bool) -> Word:
    """The unknown `key` where the op may give that. Two ops that share it agree if `has_twin` is set for both."""
    chosen, options = usual, [Word.unknown(key, usual.width, *where, domain=Domain.LANE)]
    if has_twin:
        # Their usual results may differ, so those come last.
        chosen = ite(freedom.allows(usual.like(-1)) & ~freedom.keeps_usual, usual.like(-1), usual)
        options.insert(0, usual.like(0))
    for bits in options:
        chosen = ite(freedom.allows(bits), bits, chosen)
    return ite(freedom.applies, chosen, usual)


class Alone(Matching):
    """For a source that has no target."""

    shares_source = True

    def is_mirrored(self, op: Operation) -> bool:
        return True

    def is_relaxed(self, op: Operation, own: Mapping[str, Bool], is_source: bool) -> Bool:
        return FALSE

"""What an op's definition is given to build the op from a file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from verify.base.int64 import DYNAMIC
from verify.ir.values import Mixed, Value, mixed

if TYPE_CHECKING:
    from verify.ir.attributes import Attribute
    from verify.ir.blocks import Block
    from verify.ir.expressions import Map
    from verify.ir.types import Type


class Reading(ABC):
    """One op that the compiler has verified.

    An attribute or region that is never asked for makes the op unsupported. So does a missing one.
    """

    name: str
    operands: list[Value]
    result_types: list[Type]

    @abstractmethod
    def has(self, attribute: str) -> bool:
        """It does not count as asking for the attribute."""

    @abstractmethod
    def ignore(self, *attributes: str) -> None:
        """They have no bearing on the meaning, or one that the op's region spells out."""

    @abstractmethod
    def text(self, attribute: str) -> str: ...

    @abstractmethod
    def numbers(self, attribute: str) -> list[int]:
        """The integers in an array, or the only one."""

    @abstractmethod
    def keywords(self, attribute: str, known: Sequence[str]) -> list[str]:
        """The cases of an enum, a set of flags or an array of enums. Empty if the attribute is not there."""

    @abstractmethod
    def constant(self, attribute: str, type_: Type | None = None) -> Attribute:
        """`type_` is for the parts of a complex number, which do not say their type."""

    @abstractmethod
    def maps(self, attribute: str) -> list[Map]: ...

    @abstractmethod
    def block(self, region: int = 0) -> Block: ...

    @abstractmethod
    def callee(self, attribute: str) -> Block | str:
        """A copy of the function's body, or its name if it is only declared."""

    @abstractmethod
    def adopt(self, block: Block) -> None:
        """Has the ops of `block`, which are in no file, count as a region of this one."""

    @abstractmethod
    def checking(self, file: str) -> AbstractContextManager[None]:
        """Inside, a claim that fails or an error in the code of `file` is an error of this op."""

    def number(self, attribute: str) -> int:
        return self.numbers(attribute)[0]

    def flag(self, attribute: str) -> bool:
        """A unit or Boolean attribute."""
        return self.has(attribute) and self.text(attribute) != "false"

    def segments(self) -> list[list[Value]]:
        """The operands, in their groups."""
        rest = iter(self.operands)
        return [[next(rest) for _ in range(size)] for size in self.numbers("operandSegmentSizes")]

    def mixed(self, attribute: str, values: Sequence[Value]) -> list[Mixed]:
        """A list of literals, in which each of `values` takes the place of a dynamic marker."""
        rest = iter(values)
        return [mixed(next(rest) if number == DYNAMIC else number) for number in self.numbers(attribute)]

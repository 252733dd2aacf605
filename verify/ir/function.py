"""A function that was read from a file, and what its ops need of the run that executes it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from verify.base.errors import Unsupported
from verify.ir.blocks import Block
from verify.ir.elements import Element
from verify.ir.operation import Operation
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Int
from verify.smt.terms.words import Word


@frozen(eq=False)
class Node:
    """An op as it was written."""

    op: Operation
    name: str
    place: str
    description: str
    """Its name, attributes and types. Two ops with the same one do the same to their operands and regions."""
    operands: Sequence[Value]
    bodies: Sequence[Body]

    def walk(self) -> Iterator[Node]:
        yield self
        for body in self.bodies:
            yield from body.walk()

    def values_read(self) -> Iterator[Value]:
        """By it, or by anything inside it."""
        for node in self.walk():
            yield from node.operands
            for body in node.bodies:
                yield from body.block.yielded


@frozen(eq=False)
class Body:
    block: Block
    nodes: Sequence[Node]

    def walk(self) -> Iterator[Node]:
        for node in self.nodes:
            yield from node.walk()


@frozen(eq=False)
class Fold:
    """Some elements that a loop nest updates, in lexicographic order."""

    ranges: Sequence[Int]
    elements: Sequence[Element]
    start: Sequence[Lane]
    step: Callable[[Sequence[Int], Sequence[Lane]], Sequence[Lane]]


class FunctionRun(Execution, ABC):
    @abstractmethod
    def inline(self, block: Block, arguments: Sequence[Tensor]) -> list[Tensor]:
        """Runs `block` once, as a part of this run."""

    @abstractmethod
    def call(self, name: str, arguments: Sequence[Value], results: Sequence[Type]) -> list[Tensor]:
        """Calls a function that is only declared."""

    @abstractmethod
    def folded(self, op: Operation, where: Sequence[Int], fold: Fold) -> Sequence[Lane]:
        """The last state of `fold`, which `op` and `where` determine."""

    @abstractmethod
    def approximated(self, name: str, function: Callable[..., float], result: Element, *operands: Number) -> Word:
        """A float that is near the value of `function`."""

    @abstractmethod
    def relaxed(self, op: Operation, exact: Word) -> Word:
        """A result of an op whose flags may let it be inexact."""


Number = tuple[Word, Element]


def in_function(run: Execution) -> FunctionRun:
    if not isinstance(run, FunctionRun):
        raise Unsupported("an op that is modelled only in whole functions")
    return run

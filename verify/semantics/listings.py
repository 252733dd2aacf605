"""A whole function as it was written, with the place of each op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from verify.ir.ssa import Block, Operation, Value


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
    """A block, and a node for each of its ops."""

    block: Block
    nodes: Sequence[Node]

    def walk(self) -> Iterator[Node]:
        for node in self.nodes:
            yield from node.walk()

"""What the wiring of two functions says, before either is run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from hashlib import sha1

from verify.ir.function import Body, Node

SOURCE = "source "
"""Leads the label of a source op that chooses on its own."""


def _digests(body: Body, salt: Callable[[Node], str]) -> dict[Node, str]:
    """Two ops with the same digest do the same to the same values."""
    values = {id(argument): f"argument {number}" for number, argument in enumerate(body.block.arguments)}
    digests: dict[Node, str] = {}

    def digest(*parts: object) -> str:
        return sha1(repr(parts).encode()).hexdigest()[:20]

    def visit(body: Body) -> list[str]:
        for node in body.nodes:
            own = digest(node.description, salt(node), [values[id(value)] for value in node.operands])
            for inner in node.bodies:
                values.update({id(value): f"{own} argument {n}" for n, value in enumerate(inner.block.arguments)})
            digests[node] = digest(own, [visit(inner) for inner in node.bodies])
            values.update({id(value): f"{digests[node]} result {n}" for n, value in enumerate(node.op.results)})
        return [values[id(value)] for value in body.block.yielded]

    visit(body)
    return digests


def _kind(node: Node) -> tuple[object, ...]:
    return node.name, *(value.type.element.width.term for value in node.op.results)


def _labels(source: Body, target: Body) -> tuple[dict[Node, str], dict[Node, str]]:
    """A label of its own for each target op, and for some source ops the label of a like one."""
    before, after = (_digests(body, lambda _: "") for body in (source, target))
    own = {node: f"target {number}" for number, node in enumerate(after)}
    twins: dict[object, list[Node]] = defaultdict(list)
    kept = set(before.values())
    for node, digest in after.items():
        twins[digest if digest in kept else _kind(node)].append(node)
    paired: dict[Node, str] = {}
    seen: Counter[object] = Counter()
    # From the end, since a result is more often kept than what led to it.
    for node, digest in reversed(before.items()):
        key = digest if digest in twins else _kind(node)
        seen[key] += 1
        alike = twins.get(key)
        if alike and (key is digest or seen[key] <= len(alike)):
            paired[node] = own[alike[-min(seen[key], len(alike))]]
    return own, paired


def _revealed(body: Body) -> set[int]:
    """The ops whose choice of a NaN may show. An op with regions is taken as a whole."""
    values: set[int] = set()
    ops: set[int] = set()
    for node in reversed(body.nodes):
        inner = [each.op for each in node.walk()]
        if any(op.reveals_nan_bits for op in inner) or any(id(value) in values for value in node.op.results):
            ops.update(map(id, inner))
            values.update(map(id, node.values_read()))
    return ops


def _inexact_flags(body: Body) -> dict[int, frozenset[str]]:
    """For each value, the flags of all the ops that it may depend on."""
    flags: dict[int, frozenset[str]] = defaultdict(frozenset)
    for node in body.nodes:
        own = frozenset[str]().union(*(each.op.inexact_flags for each in node.walk()))
        own = own.union(*(flags[id(value)] for value in node.values_read()))
        flags.update({id(value): own for each in node.walk() for value in each.op.results})
    return flags


class Wiring:
    """Of one function."""

    def __init__(self, name: str, body: Body) -> None:
        self._name, self.body = name, body
        self.nodes = {id(node.op): node for node in body.walk()}
        self.revealed = _revealed(body)
        self.inexact_flags = _inexact_flags(body)
        self.identities: dict[int, str] = {}
        """Ops with the same one, in either function, have the same results."""

    def label(self, labels: dict[Node, str]) -> None:
        for number, node in enumerate(self.nodes.values()):
            node.op.label = labels.get(node, f"{SOURCE}{number}")

        def salt(node: Node) -> str:
            return f"{self._name} {serials[node]}" if node.op.has_effects else node.op.label

        serials = {node: number for number, node in enumerate(self.nodes.values())}
        self.identities = {id(node.op): each for node, each in _digests(self.body, salt).items()}


class Pairing:
    """A source op may make any choice that it is allowed, so a proof may have it copy any op of the target."""

    def __init__(self, source: Body, target: Body) -> None:
        self.source, self.target = Wiring("source", source), Wiring("target", target)
        own, self._paired = _labels(source, target)
        self.target.label(own)
        self.inexact_flags = {label: node.op.inexact_flags for node, label in own.items()}
        """Those of each op of the target."""
        self._is_paired: bool | None = None

    def label_source(self, is_paired: bool) -> None:
        if is_paired is not self._is_paired:
            self.source.label(self._paired if is_paired else {})
        self._is_paired = is_paired

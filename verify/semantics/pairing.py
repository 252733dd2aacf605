"""Matches two whole functions by their wiring, before either is run."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha1

from verify.ir.attributes import Form, static_count
from verify.ir.elements import Element
from verify.ir.ssa import Operation, Value
from verify.semantics.effects import Effects
from verify.semantics.execution import executable
from verify.semantics.listings import Body, Node
from verify.semantics.mode import Mode
from verify.semantics.nondeterminism import Matching
from verify.smt.terms.values import Bool, all_of, integer
from verify.smt.terms.words import Word

_MAX_ELEMENTS = 1 << 16


def _digests(body: Body, salt: Callable[[Node], str], wholes: Mapping[Node, str] | None = None) -> dict[Node, str]:
    """Two ops with the same digest do the same to the same values, if their regions are given the same.

    That in turn depends on all of each op around them, whose digests from an earlier pass are `wholes`.
    """
    values = {id(argument): f"argument {number}" for number, argument in enumerate(body.block.arguments)}
    digests: dict[Node, str] = {}

    def digest(*parts: object) -> str:
        return sha1(repr(parts).encode()).hexdigest()[:20]

    def visit(body: Body, around: str) -> list[str]:
        for node in body.nodes:
            # One without operands may ask about the op around it, as `linalg.index` does.
            given = [values[id(value)] for value in node.operands] or around * (not node.op.is_constant_like)
            own = digest(node.description, salt(node), given)
            within = digest(around, wholes[node]) if wholes and node.bodies else ""
            for place, inner in enumerate(node.bodies):
                arguments = enumerate(inner.block.arguments)
                values.update({id(value): f"{own} {within} {place} {n}" for n, value in arguments})
            digests[node] = digest(own, [visit(inner, within) for inner in node.bodies])
            values.update({id(value): f"{digests[node]} result {n}" for n, value in enumerate(node.op.results)})
        # An op without results may still bear on the op around it, as the last one in a parallel loop does.
        silent = [digests[node] for node in body.nodes if not node.op.results]
        return [*(values[id(value)] for value in body.block.yielded), *silent]

    visit(body, "")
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
    """The ops whose choice of a NaN may show. An op with regions is taken as a whole, and so is all of memory."""
    values: set[int] = set()
    ops: set[int] = set()
    is_read_later = False
    for node in reversed(body.nodes):
        inner = [executable(each.op) for each in node.walk()]
        effects = max(op.effects for op in inner)
        is_shown = any(id(value) in values for value in node.op.results) or (
            is_read_later and effects >= Effects.WRITES
        )
        if is_shown or any(op.reveals_nan_bits for op in inner):
            is_taken_apart = inner[0].is_its_lowering and not is_shown
            ops.update(_revealed(node.bodies[0]) if is_taken_apart else map(id, inner))
            values.update(map(id, node.values_read()))
            is_read_later |= effects >= Effects.READS
    return ops


def _set_flags(op: Operation) -> frozenset[str]:
    return frozenset(name for name, has in executable(op).inexact_flags.items() if has)


def _inexact_flags(body: Body) -> tuple[dict[int, frozenset[str]], frozenset[str]]:
    """For each value, and for memory, the flags of all the ops that it may depend on."""
    flags: dict[int, frozenset[str]] = defaultdict(frozenset)
    stored = frozenset[str]()
    for node in body.nodes:
        effects = max(executable(each.op).effects for each in node.walk())
        own = frozenset[str]().union(*(_set_flags(each.op) for each in node.walk()))
        own = own.union(*(flags[id(value)] for value in node.values_read()), stored if effects else ())
        flags.update({id(value): own for each in node.walk() for value in each.op.results})
        stored = own if effects >= Effects.WRITES else stored
    return flags, stored


def _constant_elements(body: Body, element: Element) -> set[int]:
    """The signed bits of those of one type."""
    found: set[int] = set()
    for constant in (node.op.constant_result() for node in body.walk() if node.op.is_constant_like):
        if constant.type.element.equals(element) & ~constant.is_poison:
            count = 1 if constant.has_form(Form.UNIFORM) else min(static_count(constant.type).concrete(), _MAX_ELEMENTS)
            found.update(constant.lane(integer(offset)).signed.concrete() for offset in range(count))
    return found


class Wiring:
    """Of one function."""

    def __init__(self, name: str, body: Body) -> None:
        self._name, self.body = name, body
        self.nodes = {id(node.op): node for node in body.walk()}
        self.names = {node.name for node in self.nodes.values()}
        self.revealed = _revealed(body)
        self.inexact_flags, self.stored_flags = _inexact_flags(body)
        self.identities: dict[int, str] = {}
        """Ops with the same one, in either function, have the same results."""

    def label(self, labels: dict[Node, str]) -> None:
        for number, node in enumerate(self.nodes.values()):
            node.op.label = labels.get(node, f"source {number}")

        def salt(node: Node) -> str:
            return f"{self._name} {serials[node]}" if executable(node.op).effects else node.op.label

        serials = {node: number for number, node in enumerate(self.nodes.values())}
        digests = _digests(self.body, salt)
        if any(node.bodies for node in self.body.nodes):
            digests = _digests(self.body, salt, digests)
        self.identities = {id(node.op): each for node, each in digests.items()}


class Pairing(Matching):
    """A source op may make any choice that it is allowed, so a proof may have it copy any op of the target."""

    shares_source = False

    def __init__(self, source: Body, target: Body) -> None:
        self.source, self.target = Wiring("source", source), Wiring("target", target)
        own, self._paired = _labels(source, target)
        self.target.label(own)
        self._target_flags = {label: _set_flags(node.op) for node, label in own.items()}
        self._nodes = self.source.nodes | self.target.nodes
        self._serials = {key: number for number, key in enumerate(self._nodes)}
        self._revealed = self.source.revealed | self.target.revealed
        made = (node.op for node in self._nodes.values() if node.op.is_constant_like)
        self.has_shaped_poison = any(op.constant_result().is_poison & op.type.is_shaped for op in made)
        self._is_paired: bool | None = None
        self._target_constants: dict[int, list[int]] = {}

    def begin(self, mode: Mode) -> None:
        super().begin(mode)
        if mode.mirrors_choices is not self._is_paired:
            self.source.label(self._paired if mode.mirrors_choices else {})
        self._is_paired = mode.mirrors_choices

    def is_mirrored(self, op: Operation) -> bool:
        return (op.origin or op).label in self._target_flags

    def is_relaxed(self, op: Operation, own: Mapping[str, Bool], is_source: bool) -> Bool:
        """An op of the target is. One of the source that has all its flags may copy it."""
        flags = self._target_flags.get((op.origin or op).label, ())
        return all_of(own[name] for name in flags if name in own) & (bool(flags) and all(name in own for name in flags))

    def reveals_nan(self, op: Operation) -> bool:
        return id(op.origin or op) in self._revealed or id(op.origin or op) not in self._nodes

    def inexact_flags(self, value: Value | None, is_source: bool) -> frozenset[str]:
        wiring = self.source if is_source else self.target
        return wiring.stored_flags if value is None else wiring.inexact_flags[id(value)]

    def target_has(self, name: str) -> bool:
        return name in self.target.names

    def target_constants_near(self, bits: Word, element: Element) -> Sequence[Word]:
        family = element.family.concrete()
        if family not in self._target_constants:
            self._target_constants[family] = sorted(_constant_elements(self.target.body, element))
        listed = self._target_constants[family]
        # Floats of one sign are ordered as their bits are.
        place = bisect_left(listed, bits.signed.concrete())
        return [bits.like(each) for each in (listed if element.is_complex else listed[max(place - 1, 0) : place + 1])]

    def identity(self, op: Operation) -> str:
        return self.source.identities.get(id(op)) or self.target.identities.get(id(op)) or op.label

    def serial(self, op: Operation) -> str:
        return str(self._serials.get(id(op), op.label))

    def place(self, op: Operation) -> tuple[str, str] | None:
        node = self._nodes.get(id(op))
        return (node.name, node.place) if node else None

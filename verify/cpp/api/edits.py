"""What a fold or pattern does to the IR, and what the driver asks of it in return.

The source stays as it is. A change in place makes a new version of the op, which the getters then read.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import frozen

from verify.base.context import Call, ir_context
from verify.base.errors import Location, Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector
from verify.cpp.values.conditions import commit, insist
from verify.cpp.values.machine import Cell, machine
from verify.ir.ssa import Block, Either, Operation, Part, Value, remapped, workspace
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of, any_of, boolean, context, unknown_bool
from verify.symbolic.source import Input

Place = tuple[Location | None, tuple[Call, ...]]
"""A statement, and the calls that lead to it."""


def here() -> Place:
    return ir_context().site, ir_context().calls


@frozen(eq=False)
class InsertionPoint:
    """New ops go into `ops`, before `anchor` or else at the end."""

    ops: list[Operation]
    anchor: Operation | None = None
    block: Block | None = None
    """The new block that has them, while it may still get its terminator."""
    is_at_wrapper: bool = False
    """It is before the op around the root, and so outside that op's region."""


def _has(ops: Sequence[Operation], op: Operation) -> bool:
    return any(each is op for each in ops)


def _is_wrapper(op: Operation) -> bool:
    root = workspace().root
    return root is not None and bool(root.is_wrapped) and op is root.user


def position(ops: Sequence[Operation], op: Operation) -> int:
    return next(number for number, each in enumerate(ops) if each is op)


def require_protocol(holds: bool, claim: str) -> None:
    """A build without assertions goes on as if it held, so the code after it is checked on inputs that break it."""
    if not holds:
        require(~unknown_bool(Key("is checked", argument=claim)), claim, latent=True)


def _is_alike(old: Any, new: Any) -> Bool:
    """It may miss that two fields are, and never forks."""
    if isinstance(old, Value) and isinstance(new, Value):
        return boolean(old is new or (not isinstance(new, Either) and old.resolved() is new.resolved()))
    if old is not new and isinstance(old, Int64) and isinstance(new, Int64):
        return boolean(old == new)
    if (
        isinstance(old, SmallVector)
        and isinstance(new, SmallVector)
        and old.length.is_constant
        and new.length.is_constant
    ):
        return (old.length == new.length) & all_of(map(_is_alike, old, new))
    return boolean(old is new)


class Edits:
    """Those of one run."""

    def __init__(self) -> None:
        self.before, self.after = workspace().inserted, list[Operation]()
        """The new ops on either side of the root."""
        self.point = Cell(InsertionPoint(self.before), name="the insertion point")
        self.is_fold = False
        self.created: list[Operation] = []
        self.changed_at: Place | None = None
        self.replaced_at: Place | None = None
        self.replacements: dict[int, Value] = {}
        """By the `id` of the result."""
        self.erased: list[Operation] = []
        self.unfolded: list[Operation] = []
        """What `createOrFold` has made where the fold's source was not found."""
        self.has_taken_region = False
        self.root_version: Operation | None = None
        self.spare_values: dict[tuple[int, str], list[Value]] = {}
        """Those of a list of sizes that has lost their markers, by its op's `id` and its name. Code must drop them."""
        self._announced: list[Operation] = []

    def is_new(self, op: Operation) -> bool:
        return _has(self.created, op)

    def is_erased(self, op: Operation) -> bool:
        """Two ops that were matched apart may have turned out to be one."""
        firsts = (each.results[0] for each in self.erased if each.results and op.results)
        return _has(self.erased, op) or any(each.resolved() is op.results[0].resolved() for each in firsts)

    def current(self, op: Operation) -> Operation:
        """The op as it now is. Its results are still those of `op`."""
        if self.erased:
            insist(not self.is_erased(op), "an op must not be used after it is erased", latent=True)
        return self.root_version if self.root_version and op is workspace().root else op

    def refuse_spare_values(self) -> None:
        if self.spare_values:
            raise Unsupported("a list of sizes with more values than dynamic entries has no model")

    def require_alive(self, value: Value) -> None:
        for op in self.erased:
            is_gone = any(each.resolved() is value.resolved() for each in op.results)
            insist(not is_gone, "a result must not be used after its op is erased", latent=True)

    def inspected(self, value: Value) -> Value:
        """For code that asks what defines `value`, or which value it is. A fold that was not run would decide that."""
        for op in (each for each in self.unfolded if value.resolved() is each.results[0]):
            raise Unsupported(f"it depends on the fold of {op.name}, whose source was not found")
        return value

    def insert(self, op: Operation) -> Operation:
        point: InsertionPoint = self.point.get()
        if point.ops is self.before and (root := workspace().root) is not None and self.is_erased(root):
            # Since 22, erasing an op moves the insertion point past it.
            require(release_in(since(22)), "the insertion point must not be at an op that is erased", latent=True)
        if (root := workspace().root) is not None and root.is_wrapped and not point.is_at_wrapper:
            raise Unsupported(f"building an op inside a {root.wrapper_name} has no model")
        op.exists &= context()
        point.ops.insert(len(point.ops) if point.anchor is None else position(point.ops, point.anchor), op)
        self.created.append(op)
        return op

    def point_at(self, op: Operation, is_after: bool) -> InsertionPoint:
        self.current(op)
        if op is workspace().root:
            return InsertionPoint(self.after, next(iter(self.after), None)) if is_after else InsertionPoint(self.before)
        if _is_wrapper(op) and not is_after:
            return InsertionPoint(self.before, is_at_wrapper=True)
        for ops in (self.before, self.after, self.point.get().ops):
            if _has(ops, op):
                return InsertionPoint(ops, next(iter(ops[position(ops, op) + is_after :]), None))
        raise Unsupported("an insertion point has a model only at the matched op, at a new op or in a new region")

    @contextmanager
    def announcing(self, op: Operation) -> Iterator[None]:
        """`modifyOpInPlace`."""
        self.announce(op)
        yield
        self.finish(op)

    def announce(self, op: Operation) -> None:
        commit()
        self.current(op)
        self._announced.append(op)

    def finish(self, op: Operation) -> None:
        commit()
        self.current(op)
        insist(_has(self._announced, op), "finalizeOpModification needs an earlier startOpModification", latent=True)
        del self._announced[position(self._announced, op)]

    @property
    def has_open_modification(self) -> bool:
        return bool(self._announced)

    def change(self, op: Operation, **fields: Any) -> None:
        """In place."""
        if self.is_new(op):
            commit(op.exists)
            self.current(op)
            # Its class may have kept things that it worked out from the old fields.
            fresh = op.updated(**fields)
            kept = {name: vars(op)[name] for name in ("label", "results", "exists", "origin")}
            vars(op).clear()
            vars(op).update(vars(fresh) | kept)
            return
        commit()
        if op is not workspace().root:
            raise Unsupported("changing any op but the matched one or a new one has no model")
        claim = "a pattern must change an op through its rewriter, as with modifyOpInPlace"
        require_protocol(self.is_fold or _has(self._announced, op), claim)
        self.root_version, self.changed_at = self.current(op).updated(**fields), here()
        self.root_version.exists = TRUE

    @property
    def has_changed_root(self) -> Bool:
        """To set a field to what it holds is no change."""
        self.refuse_spare_values()
        root, version = workspace().root, self.root_version
        if root is None or version is None:
            return FALSE
        same_types = all_of(old.type == new.type for old, new in zip(root.results, version.results, strict=True))
        return ~(same_types & all_of(_is_alike(root.fields[name], version.fields[name]) for name in root.signature))

    def replace_uses(self, old: Value, new: Value, spared: Operation | None = None) -> None:
        commit()
        self.require_alive(new)
        root, old = workspace().root, old.resolved()
        if root is None or not any(old is each for op in (root, root.user) if op for each in op.results):
            raise Unsupported("replacing any value but a result of the matched op, or of its only user, has no model")
        require(not self.is_fold, "a fold must not replace uses itself", latent=True)
        if new.resolved() is not old:
            moved = {id(old): new}
            # It also has the uses that an earlier replacement has given it.
            self.replacements = moved | {key: remapped(value, moved) for key, value in self.replacements.items()}
            for op in (each for each in self.created if each is not spared):
                remap_operands(op, moved)
            self.replaced_at = here()

    def replace(self, op: Operation, values: Sequence[Value | None]) -> None:
        commit()
        self.current(op)
        insist(len(values) == len(op.results), "each result needs one replacement")
        for result, value in zip(op.results, values, strict=True):
            if value is None:
                insist(not self.has_uses(result), "a replacement must not be null")
            else:
                self.replace_uses(result, value)
        self.replaced_at = here()
        self.erase(op)

    def erase(self, op: Operation) -> None:
        commit()
        self.current(op)
        require(not self.is_fold, "a fold must not erase ops", latent=True)
        for result in (each for each in op.results if isinstance(each, Input)):
            self._find_aliases(result)
        require(all_of(not self.has_uses(result) for result in op.results), "eraseOp needs an op without uses")
        self.erased.append(op)
        if self.is_new(op):
            op.exists = FALSE
        elif _is_wrapper(op):
            self.erased += op.blocks()[0].ops
        elif op is workspace().root:
            self.replaced_at = self.replaced_at or here()

    def _matched(self) -> list[Operation]:
        """The root, and the ops that it is known to depend on."""
        ops = list(filter(None, [workspace().root]))
        for op in ops:
            producers = (value.resolved().producer for used, value in op.uses() if used.is_constant and used)
            ops += [each for each in producers if each is not None and not _has(ops, each)]
        return ops

    def _find_aliases(self, value: Input) -> None:
        """Forks on which other operands of the matched ops are the same value."""
        uses = [(used, each) for op in self._matched() for used, each in op.uses()]
        for used, other in uses:
            if isinstance(other, Input) and (used & (other.type == value.type)).is_possible:
                value.resolved().is_same(other.resolved())

    def _had_uses(self, result: Value) -> bool:
        """Of the root or its user, before the rewrite."""
        root = workspace().root
        assert root is not None
        return not any(each is result and root.has_no_uses(number) for number, each in enumerate(root.results))

    def has_uses(self, value: Value) -> bool:
        """Forks."""
        root = workspace().root
        assert root is not None
        if isinstance(own := value.resolved(), Input) and (self.erased or self.created):
            self._find_aliases(own)
        value, replaceable = value.resolved(), [each for op in (root, root.user) if op for each in op.results]
        users = (self.current(op) for op in (*self._matched(), *self.created) if not self.is_erased(op))
        uses = [
            op.exists & used
            for op in users
            for used, each in op.uses()
            if used.is_possible and each.resolved() is value
        ]
        holders = {id(each): self.replacements.get(id(each), each).resolved() for each in replaceable}
        if any_of(uses) or any(holders[id(each)] is value and self._had_uses(each) for each in replaceable):
            return True
        if id(value) in holders or (value.producer is not None and self.is_new(value.producer)):
            return False
        if not isinstance(value, Input):
            raise Unsupported("the uses of a value that the matched ops neither give nor take have no model")
        return value.is_used_elsewhere()


def remap_operands(op: Operation, moved: Mapping[int, Value]) -> None:
    """Of a new op, in its regions too. `moved` has the new value for the `id` of each old one."""
    if any(id(value) in moved for _, value in op.uses()):
        parts = (name for name, part in op.signature.items() if part is not Part.ATTRIBUTE)
        op.fields = op.fields | {name: remapped(op.fields[name], moved) for name in parts}


def edits() -> Edits:
    own: Edits = machine().extension(Edits)
    return own

"""Tells whether two findings have one cause, by the crash's stack or by the rewrite that was made."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable

from attrs import field, frozen

from verify.asm.syntax import OpSyntax
from verify.base.faults import Fault
from verify.base.needs import Need
from verify.frontends.functions.commands import Command
from verify.frontends.functions.program import Program
from verify.generate.programs.specimen import is_plumbing
from verify.hunt.judging import Symptom
from verify.hunt.screening import Trial
from verify.report.causes import passes_of
from verify.run.cache.store import digest

_MAX_NAMED_OPS = 3
_BLAMED_OP = re.compile(r"^'[^']*' op ")
_MIRRORED = {"max": "min", "store": "load", "write": "read", "uitofp": "sitofp", "fptoui": "fptosi", "alloca": "alloc"}


def _family(name: str) -> str:
    """Ops that mirror each other most often share the code that rewrites them."""
    name = re.sub(r"(?<=div|rem|min|max|shr|ext)[su]i?$|(?<=cast)ui?$|_unsigned$", "", name)
    return re.sub("|".join(_MIRRORED), lambda found: _MIRRORED[found[0]], name)


def _ops(program: Program | None) -> list[OpSyntax]:
    """All but the script of a transform, which every program of its test has."""
    roots = [each.op for each in program.definitions] or program.document.ops if program else []
    inner = (op for root in roots for child in root.children() for op in child.walk())
    return [op for op in inner if not is_plumbing(op) and not op.name.startswith("transform.")]


def _inputs(program: Program, op: OpSyntax) -> tuple[str, ...]:
    makers = {name: each for root in program.document.ops for each in root.walk() for name in each.results}
    return tuple(program.description(makers[name]) if name in makers else name for name in op.operands)


_VIEWS: tuple[Callable[[Program, OpSyntax], Hashable], ...] = (
    Program.description,
    lambda program, op: (op.name, _inputs(program, op), len(list(op.walk()))),
)


def altered_ops(trial: Trial) -> tuple[list[OpSyntax], list[OpSyntax]]:
    """Those of the source that the output lacks, and the reverse. Operands count only if nothing else differs."""
    for view in _VIEWS:
        old, new = ({op: view(side, op) for op in _ops(side)} if side else {} for side in (trial.before, trial.after))
        lost, gained = Counter(old.values()) - Counter(new.values()), Counter(new.values()) - Counter(old.values())
        if lost or gained:
            break
    return [op for op, key in old.items() if key in lost], [op for op, key in new.items() if key in gained]


@frozen
class Rewrite:
    """What a pass did to a program, by the names of ops."""

    removed: frozenset[str]
    """Or altered. All of them, where there is no output."""
    added: frozenset[str]
    size: int = field(default=0, eq=False)
    """How many ops it removed."""

    @classmethod
    def of(cls, trial: Trial) -> Rewrite:
        if trial.before is None:
            names = re.findall(r'"(?!func|builtin)(\w+\.[\w.]+)"\(', trial.text)
            return cls(frozenset(each for each in names if not each.endswith("constant")), frozenset())
        old, new = altered_ops(trial)
        return cls(frozenset(op.name for op in old), frozenset(op.name for op in new), len(old))

    @property
    def of_families(self) -> Rewrite:
        return Rewrite(frozenset(map(_family, self.removed)), frozenset(map(_family, self.added)), self.size)


@frozen
class Cause:
    """Of a program as it stands. It says most once the program is reduced."""

    kind: Fault
    passes: tuple[str, ...]
    rewrite: Rewrite
    claim: str
    needs: frozenset[Need]

    @classmethod
    def of(cls, symptom: Symptom, trial: Trial, command: Command) -> Cause:
        return cls(symptom.kind, passes_of(command) * trial.is_valid, Rewrite.of(trial), symptom.claim, symptom.needs)

    def may_explain(self, other: Cause) -> bool:
        """Whether reducing the other's program may well lead here."""
        own, theirs = self.rewrite.of_families, other.rewrite.of_families
        if self.kind is not other.kind or self.claim != other.claim:
            return False
        if self.kind is Fault.CRASH and self.claim:
            return True
        is_alike = self.passes == other.passes or (self._is_of_folds and own.added <= theirs.added)
        return is_alike and own.removed <= theirs.removed and (bool(own.removed) or self.passes == other.passes)

    @property
    def _is_of_folds(self) -> bool:
        """The canonicalizer has hundreds of patterns, and any other pass a few."""
        return "canonicalize" in self.passes

    def _stops_like(self, other: Cause) -> bool:
        """For faults that leave no valid output. One missing guard may give invalid IR here, and a crash there."""
        own, theirs = self.rewrite.of_families.removed, other.rewrite.of_families.removed
        has_same_complaint = self.kind is other.kind is Fault.INVALID_IR and (
            _BLAMED_OP.sub("", self.claim) == _BLAMED_OP.sub("", other.claim)
        )
        are_crashes = self.kind is other.kind is Fault.CRASH and bool(self.claim)
        # The outermost frame of a crash may be the pass's own.
        has_same_top = are_crashes and self.claim.rsplit(" ", 1)[0] == other.claim.rsplit(" ", 1)[0]
        if are_crashes and self.claim == other.claim:
            return True
        if self.passes != other.passes:
            # Most passes fold as they go, and share helpers.
            is_alike = has_same_complaint or has_same_top or (self.kind, self.claim) == (other.kind, other.claim)
            return is_alike and own == theirs and bool(own)
        if has_same_complaint:
            # What mishandles an odd input is most often a helper that many patterns share.
            overlaps = not (own and theirs and own.isdisjoint(theirs))
            return overlaps or not self._is_of_folds or bool(self.needs & other.needs)
        # A wrong result shows in whichever op takes it.
        is_nested = bool(own and theirs) and (own <= theirs or theirs <= own)
        return own == theirs or (is_nested and not self._is_of_folds and self.kind is other.kind is Fault.INVALID_IR)

    def _miscompiles_like(self, other: Cause) -> bool:
        own, theirs = self.rewrite.of_families, other.rewrite.of_families
        if self.claim != other.claim:
            return False
        if self.passes != other.passes:
            return own == theirs and bool(own.removed)
        is_nested = own.removed <= theirs.removed or theirs.removed <= own.removed
        if not self._is_of_folds:
            return is_nested or bool(self.claim) or Need.HUGE in self.needs & other.needs
        # A read and then a write are one family, and another pattern than either alone.
        is_equal = own.removed == theirs.removed and len(self.rewrite.removed) == len(other.rewrite.removed)
        # The variants of a pattern are equally long, as `addi` of `addi` and of `subi` are.
        return is_equal or (is_nested and own.size == theirs.size)

    def is_same_as(self, other: Cause) -> bool:
        if Fault.MISCOMPILE in (self.kind, other.kind):
            return self.kind is other.kind and self._miscompiles_like(other)
        return self._stops_like(other)

    def name(self, where: str) -> str:
        """For its function, and for `--expect`. It has no address in it, so a new build of the compiler keeps it."""
        ops = sorted(self.rewrite.removed or self.rewrite.added)
        tag = digest(self.passes, ops, where, self.claim * (self.kind is not Fault.CRASH))[:4]
        return re.sub(r"\W", "_", "_".join([self.kind, *ops[:_MAX_NAMED_OPS], tag]))

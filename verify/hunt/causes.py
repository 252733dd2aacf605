"""Tells whether two findings have one cause, by the crash's stack or by the rewrite that was made."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable

from attrs import frozen

from verify.asm.syntax import OpSyntax
from verify.base.faults import Fault
from verify.frontends.functions.commands import Command
from verify.frontends.functions.program import Program
from verify.generate.programs.specimen import is_plumbing
from verify.hunt.screening import Trial
from verify.report.causes import passes_of
from verify.run.cache.store import digest

_MAX_NAMED_OPS = 3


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

    @classmethod
    def of(cls, trial: Trial) -> Rewrite:
        if trial.before is None:
            names = re.findall(r'"(?!func|builtin)(\w+\.[\w.]+)"\(', trial.text)
            return cls(frozenset(each for each in names if not each.endswith("constant")), frozenset())
        return cls(*(frozenset(op.name for op in own) for own in altered_ops(trial)))


@frozen
class Cause:
    """Of a program as it stands. It says most once the program is reduced."""

    kind: Fault
    passes: tuple[str, ...]
    rewrite: Rewrite
    claim: str
    """The top of the stack, or the verifier's complaint."""

    @classmethod
    def of(cls, kind: Fault, trial: Trial, command: Command) -> Cause:
        return cls(kind, passes_of(command) * trial.is_valid, Rewrite.of(trial), trial.claim)

    def may_explain(self, other: Cause) -> bool:
        """Whether reducing the other's program may well lead here."""
        if self.kind is not other.kind:
            return False
        if self.kind is Fault.CRASH and self.claim:
            return self.claim == other.claim
        is_alike = self.passes == other.passes or self.rewrite.added <= other.rewrite.added
        return is_alike and self.claim == other.claim and self.rewrite.removed <= other.rewrite.removed

    def is_same_as(self, other: Cause) -> bool:
        """Most passes fold as they go, so one rewrite is one cause under any of them."""
        own, theirs = self.rewrite, other.rewrite
        if self.kind is not other.kind:
            # One missing guard may give invalid IR on one input, and a crash on the next.
            is_stop = Fault.MISCOMPILE not in (self.kind, other.kind)
            return is_stop and self.passes == other.passes and own.removed == theirs.removed
        if self.kind is Fault.CRASH and self.claim and self.claim == other.claim:
            return True
        if self.passes != other.passes:
            return own == theirs and self.claim == other.claim and bool(own.removed)
        if self.kind is Fault.INVALID_IR and self.claim == other.claim:
            return not own.removed or not theirs.removed or not own.removed.isdisjoint(theirs.removed)
        if self.kind is Fault.MISCOMPILE and (own.added <= theirs.added or theirs.added <= own.added):
            return own.removed <= theirs.removed or theirs.removed <= own.removed
        return own.removed == theirs.removed

    def name(self, where: str) -> str:
        """For its function, and for `--expect`. It has no address in it, so a new build of the compiler keeps it."""
        ops = sorted(self.rewrite.removed or self.rewrite.added)
        tag = digest(self.passes, ops, where, self.claim * (self.kind is Fault.INVALID_IR))[:4]
        return re.sub(r"\W", "_", "_".join([self.kind, *ops[:_MAX_NAMED_OPS], tag]))

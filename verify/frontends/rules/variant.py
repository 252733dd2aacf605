"""The problem that a rule poses: as it is written, or with some of its guards dropped."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import ClassVar

from attrs import define, field

from verify.base.needs import Need
from verify.base.releases import Releases
from verify.frontends.rules.application import Application
from verify.frontends.rules.guards import Guard, dropping
from verify.frontends.rules.rule import Rule
from verify.ir.ssa import Operation, Value
from verify.prove.problem import Limits, Problem


@define
class Subject:
    """A rule under test, and what its runs have shown so far."""

    rule: Rule
    registry: Mapping[str, type[Operation]]
    max_rank: int
    assumed_away: frozenset[Need] = frozenset()
    guards: dict[str, Guard] = field(factory=dict)
    bounds: dict[str, str] = field(factory=dict)

    @staticmethod
    def within(limits: Limits, rule: Rule, registry: Mapping[str, type[Operation]]) -> Subject:
        return Subject(
            rule, registry, rule.max_rank if limits.max_rank is None else limits.max_rank, limits.assumed_away
        )

    def lacked_by(self, release: str) -> frozenset[str]:
        return frozenset(name for name, guard in self.guards.items() if release in guard.missing_in)

    def variant(self, dropped: frozenset[str] = frozenset(), releases: Releases | None = None) -> Variant:
        return Variant(
            subject=self,
            dropped=dropped,
            registry=self.registry,
            releases=releases or self.rule.releases,
            location=self.rule.location,
            max_rank=self.max_rank,
            assumed_away=self.assumed_away,
            bounds=self.bounds,
        )


@define(kw_only=True, eq=False)
class Variant(Problem[Application]):
    """Its source is an arbitrary root op, unless it is given one."""

    has_open_types: ClassVar[bool] = True

    subject: Subject
    dropped: frozenset[str]
    root: Operation | None = None
    around: Sequence[Value] = ()
    """The values of the function that `root` is in."""

    def statement(self) -> Application:
        return Application(self.subject.rule, self.root, self.around)

    def running(self) -> AbstractContextManager[object]:
        return dropping(self.dropped, self.subject.guards)

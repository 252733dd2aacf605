"""A rule with some guards dropped, as a function whose paths can be explored or that can be run on a model."""

from __future__ import annotations

import traceback
from collections.abc import Mapping

from attrs import define, field, frozen

from verify.base.context import Context, entered
from verify.base.errors import RuleError, Unsupported
from verify.frontends.rules.application import Application
from verify.frontends.rules.guards import Guard, dropping
from verify.frontends.rules.rule import Location, Rule, Style
from verify.ir.operation import Operation
from verify.prove.refinement import Comparison
from verify.smt.terms.paths import ExplorationError, PathEnds, Run, current


@frozen
class Breakage:
    """A run that raised. It counts only if its path is feasible."""

    message: str
    location: Location
    unsupported: bool = False


def breakage(error: BaseException, fallback: Location) -> Breakage:
    """Blames the innermost line in the rule's own file."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == fallback.file and f.lineno]
    location = Location(fallback.file, frames[-1].lineno or 0) if frames else fallback
    if isinstance(error, RuleError) and error.place:
        location = Location(*error.place)
    ours = isinstance(error, RuleError | Unsupported | ExplorationError)
    message = str(error) if ours else f"{type(error).__name__}: {error}"
    return Breakage(message, location, isinstance(error, Unsupported))


@define
class Subject:
    """A rule under test, and what its runs have shown so far."""

    rule: Rule
    registry: Mapping[str, type[Operation]]
    max_rank: int
    guards: dict[str, Guard] = field(factory=dict)
    bounds: dict[str, str] = field(factory=dict)

    def lacked_by(self, release: str) -> frozenset[str]:
        return frozenset(name for name, guard in self.guards.items() if release in guard.missing_in)


class Trial:
    """One run."""

    def __init__(self, subject: Subject, dropped: frozenset[str]) -> None:
        self._subject, self._dropped = subject, dropped
        self.context = Context(subject.registry, subject.max_rank, subject.bounds)
        self.application = Application(subject.rule)
        self.comparison: Comparison | None = None
        self.breakage: Breakage | None = None
        self.fired = False
        """The rule rewrote, and the run reached its end."""
        self.run: Run | None = None

    def __call__(self) -> Trial:
        self.run = current()
        try:
            with entered(self.context), dropping(self._dropped, self._subject.guards):
                self._apply_and_compare()
        except PathEnds:
            pass
        except ExplorationError:
            raise
        except Exception as error:
            self.breakage = breakage(error, self._subject.rule.location)
        return self

    def _apply_and_compare(self) -> None:
        application = self.application
        application.run()
        root, replacements = application.root, application.replacements
        if root is None or replacements is None:
            return
        if application.rule.style is not Style.VERIFIER:
            self.comparison = Comparison(root, application.replaced_user or root, application.new_ops, replacements)
            self.comparison.check()
        self.fired = True

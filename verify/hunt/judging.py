"""Decides whether a program shows a fault: quickly for the many, and by a fresh run for the few that seem to."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress

from attrs import evolve, frozen

from verify.asm.lexical import BadFile
from verify.base.faults import Claim, Fault
from verify.base.needs import Need
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import Driver, reading_stage
from verify.frontends.functions.program import Program
from verify.frontends.functions.results import Function, FunctionResult, Pair
from verify.frontends.functions.scratch import StageCompiler
from verify.frontends.functions.units import Source, Unit
from verify.generate.programs.specimen import is_constant
from verify.hunt.alarm import TimeIsUp, alarm
from verify.hunt.needs import needs_in
from verify.hunt.screening import FILE, Screen, Trial
from verify.prove.budgets import HUNT, SURVEY, Budget, budget_for
from verify.prove.results import Finding, Outcome, Verdict
from verify.run.functions.changes import changes
from verify.run.functions.validating import Settings, is_pending, modelled_ops, settle
from verify.smt.solvers.solver import SharedContext
from verify.toolchain.compiler import Compiler

_QUICK_SHARE = 0.3
"""Of the timeout, for a program that is not yet known to fail."""
_PLAIN_MODULE = re.compile(r"(?s)module \{\n(.*)\}\s*")


@frozen
class Symptom:
    """A fault that one program seems to show."""

    kind: Fault
    claim: str
    """The top of the stack, the verifier's complaint, or the way in which a value is wrong."""
    needs: frozenset[Need]


def _way(fault: Finding) -> str:
    """Most causes give a wrong value on one input, and undefined behaviour on the next. These two have their own."""
    if fault.claim == Claim.POISON and Need.POISON not in fault.needs:
        return "new poison"
    return "the sign of a zero" if Need.SIGNED_ZERO in fault.needs else ""


def _apart_from_constants(program: Program, name: str) -> object:
    """The same for a function whose constants have only been moved, merged or dropped."""
    ops = [op for entry in program.definitions if entry.name == name or entry.is_private for op in entry.op.walk()]
    values = {op.results[0]: program.description(op) for op in ops if is_constant(op) and op.results}
    rest, numbers = [op for op in ops if not is_constant(op)], dict[str, int]()
    for op in rest:
        for value in (*op.results, *(each for region in op.regions for b in region for each, _ in b.arguments)):
            numbers[value] = len(numbers)
    return [
        (
            program.description(op),
            [values.get(each) or numbers.get(each, each) for each in op.operands],
            [[sum(not is_constant(each) for each in block.ops) for block in region] for region in op.regions],
        )
        for op in rest
    ]


class Judge:
    """For one command."""

    def __init__(self, compiler: Compiler, command: Command, settings: Settings, on_work: Callable[[], None]) -> None:
        """`on_work` is called as a sign of life."""
        self.command, self._settings, self._on_work = command, settings, on_work
        self._release, self._compiler = compiler.modelled_as, compiler.for_small_inputs()
        self.screen = Screen(compiler, command, on_work)
        self._modelled, self._context = modelled_ops(settings), SharedContext()

    def changed_pair(self, trial: Trial, name: str | None) -> Pair | None:
        """None unless the pass has changed the function, and kept its signature."""
        before, after = trial.before, trial.after
        if before is None or after is None or after is before or name is None:
            return None
        old = next((each for each in before.definitions if each.name == name), None)
        new = old and after.entries.get(old.key)
        if not old or not new or new.is_declaration or new.signature != old.signature:
            return None
        is_same = _apart_from_constants(before, name) == _apart_from_constants(after, name)
        return None if is_same else Pair(Function(before, old), Function(after, new))

    def settle(self, pair: Pair, budget: Budget = HUNT) -> Outcome[Finding]:
        """A function that has an op without a model is never refuted, so the solver is spared it."""
        ops = (op for side in (pair.source, pair.target) for op in side.entry.op.walk())
        if any(op.results and op.name not in self._modelled for op in ops):
            return Outcome(verdict=Verdict.UNSUPPORTED)
        self._on_work()
        is_quick = budget is HUNT
        try:
            with (
                alarm(self._settings.timeout * (_QUICK_SHARE if is_quick else 1)),
                self._context.entered() if is_quick else nullcontext(),
            ):
                return settle(pair, self._release, self._settings, budget=budget)
        except (TimeIsUp, RecursionError):
            return Outcome(verdict=Verdict.UNKNOWN)
        except Exception as error:
            # A fault of our own on one program should not end the hunt.
            return Outcome(verdict=Verdict.ERROR, reason=f"{type(error).__name__}: {error}")

    def symptoms(
        self, trial: Trial, pair: Pair | None, budget: Budget = HUNT
    ) -> tuple[list[Symptom], Outcome[Finding] | None]:
        """With what the solver said, if it was asked."""
        if trial.symptom:
            needs = needs_in(trial.text)
            is_left_out = needs & self._settings.limits.assumed_away
            return [] if is_left_out else [Symptom(trial.symptom, trial.claim, needs)], None
        if pair is None:
            return [], None
        outcome = self.settle(pair, budget)
        odd = needs_in(trial.text) & {Need.POISON, Need.HUGE} if outcome.faults else frozenset()
        # What is wrong on some input is most often wrong on poison too, which tells nothing more.
        own = (each for each in outcome.faults if each is outcome.counterexample or Need.POISON not in each.needs)
        ways = {_way(each): each for each in reversed(list(own))}
        return [Symptom(Fault.MISCOMPILE, way, odd | {*each.needs}) for way, each in ways.items()], outcome

    def _spellings(self, trial: Trial) -> Iterator[str]:
        """As a person would write it. The generic form is for what the compiler cannot print or read otherwise."""
        ran = StageCompiler(self._compiler, reading_stage(self.command)).run(trial.text, ["--mlir-print-local-scope"])
        if ran.succeeded:
            inner = _PLAIN_MODULE.fullmatch(ran.output)
            yield textwrap.dedent(inner[1]) if inner and not inner[1].lstrip().startswith("module") else ran.output
        yield trial.text

    def _results(self, text: str, command: Command) -> Iterator[FunctionResult]:
        """As `verify opt` would give them."""
        driver = Driver(self._compiler, command, hang_refutes=True)
        for report in changes(driver.attempt([Unit(Source.of(FILE, text))]), command, self._settings.ignored):
            self._on_work()
            if isinstance(report, FunctionResult) and is_pending(report) and report.pair:
                # A pass may fit a private function to its callers.
                if not report.pair.source.entry.is_private:
                    yield report.settled_as(self.settle(report.pair, budget_for(self._settings.timeout)))
            elif isinstance(report, FunctionResult):
                yield report

    def _is_undefined(self, trial: Trial, name: str | None) -> bool:
        program = trial.before
        own = [Function(program, each) for each in program.definitions if each.name == name] if program else []
        return any(self.settle(Pair(each, each), SURVEY).verdict is Verdict.VACUOUS for each in own)

    def confirmed(self, trial: Trial, name: str | None, symptom: Symptom) -> FunctionResult | None:
        """From a run of the compiler on this program alone, and a new query."""
        command = self.command
        if symptom.kind is Fault.NO_CONVERGENCE:
            command = evolve(command, stages=tuple(stage.testing_convergence(True) for stage in command.stages))
        for text in self._spellings(trial):
            with suppress(BadFile):
                if result := next((each for each in self._results(text, command) if each.faults), None):
                    break
        else:
            return None
        if result.witness:
            return result.about(next((each for each in result.faults if _way(each) == symptom.claim), result.faults[0]))
        needs = needs_in(trial.text) | ({Need.UNDEFINED_SOURCE} if self._is_undefined(trial, name) else set())
        fault = evolve(result.faults[0], needs=tuple(need for need in Need if need in needs))
        return None if needs & self._settings.limits.assumed_away else evolve(result, faults=(fault,))

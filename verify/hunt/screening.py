"""Takes many programs through the compiler at once. Most pass, so it does not stop to ask why one fails."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from attrs import define

from verify.asm.syntax import MalformedOutput, parse
from verify.base.faults import Fault
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import complaint, reading_stage
from verify.frontends.functions.program import Program
from verify.frontends.functions.scratch import StageCompiler
from verify.toolchain.batch import GENERIC, run_together
from verify.toolchain.compiler import Compiler, Completed

FILE = "hunt"
"""Stands for the file of a generated program."""
_SHARE_OF_TIMEOUT = 0.2


def impatient(compiler: Compiler) -> Compiler:
    """For a batch. What seems to hang there gets the whole timeout later, alone."""
    return compiler.for_small_inputs(_SHARE_OF_TIMEOUT)


def _program(text: str) -> Program | None:
    try:
        return Program(parse(text), FILE) if text.strip() else None
    except MalformedOutput:
        return None


@define(eq=False, slots=False)
class Trial:
    """One program on its way through the compiler."""

    text: str
    """Once it has been read, as the compiler prints it."""
    is_valid: bool = False
    output: str = ""
    """Empty if a pass failed, as it may on what it does not support."""
    symptom: Fault | None = None
    """What the compiler seems to have done wrong. A run of its own has yet to confirm it."""
    claim: str = ""
    where: str = ""

    @cached_property
    def before(self) -> Program | None:
        return _program(self.text) if self.is_valid else None

    @cached_property
    def after(self) -> Program | None:
        """It may be invalid, if `symptom` says so."""
        return self.before if self.output.strip() == self.text.strip() else _program(self.output)

    def note_death(self, ran: Completed) -> None:
        if ran.status is None or ran.crashed:
            self.symptom, self.claim = Fault.CRASH if ran.crashed else Fault.HANG, ran.crash_site
            self.where = ran.crashed_in


class Screen:
    """Runs one command."""

    def __init__(self, compiler: Compiler, command: Command, on_run: Callable[[], None]) -> None:
        """`on_run` is called after each batch, as a sign of life."""
        compiler = impatient(compiler)
        self._reader, self._on_run = StageCompiler(compiler, reading_stage(command)), on_run
        self._stages = [
            (
                StageCompiler(compiler, stage.testing_convergence(True)),
                StageCompiler(compiler, stage.testing_convergence(False)),
            )
            for stage in command.stages
        ]

    def _run(self, compiler: Compiler, texts: Sequence[str], *flags: str) -> list[Completed]:
        return [piece.ran for piece in run_together(compiler, texts, [*GENERIC, *flags], self._on_run)]

    def read(self, texts: Sequence[str]) -> list[Trial]:
        trials = list(map(Trial, texts))
        for trial, ran in zip(trials, self._run(self._reader, texts), strict=True):
            trial.note_death(ran)
            if ran.succeeded:
                trial.text, trial.is_valid = ran.output, True
        return trials

    def _through(self, trials: Sequence[Trial], testing: StageCompiler, plain: StageCompiler) -> None:
        """Without the verifier, an error is the pass's own. Reading the output then verifies it."""
        inputs = {trial: trial.output for trial in trials}
        for trial, ran in zip(trials, self._run(testing, list(inputs.values()), "--verify-each=0"), strict=True):
            trial.note_death(ran)
            trial.output = ran.output if ran.succeeded else ""
        failed = [each for each in trials if not (each.output or each.symptom) and testing.stage != plain.stage]
        for trial, ran in zip(failed, self._run(plain, [inputs[each] for each in failed]), strict=True):
            trial.symptom = Fault.NO_CONVERGENCE if ran.succeeded else None
        changed = [each for each in trials if each.output.strip() not in ("", inputs[each].strip())]
        for trial, ran in zip(changed, self._run(self._reader, [each.output for each in changed]), strict=True):
            if not ran.succeeded:
                alone = self._reader.run(trial.output)
                trial.symptom, trial.claim = Fault.INVALID_IR, complaint(alone)
                trial.note_death(alone)

    def transform(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            trial.output = trial.text * trial.is_valid
        for testing, plain in self._stages:
            self._through([each for each in trials if each.output and not each.symptom], testing, plain)

"""Cuts a program down while it still shows its fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from attrs import frozen

from verify.asm.syntax import MalformedOutput, parse
from verify.base.faults import Fault
from verify.generate.programs.simplifications import SIMPLIFICATIONS, Simplification
from verify.generate.programs.specimen import Specimen
from verify.hunt.judging import Judge, Symptom
from verify.hunt.screening import Trial

_BATCH = 24
_TOGETHER = {Fault.CRASH: 1, Fault.HANG: 1, Fault.INVALID_IR: 6}
"""A compiler that dies spoils its batch, and each invalid output is read again alone."""


@frozen
class Reproducer:
    """A program, and what it shows."""

    trial: Trial
    function: str | None
    symptom: Symptom

    @property
    def specimen(self) -> Specimen | None:
        """None for a text that kills the compiler as it is read, unless that is in generic form."""
        try:
            return Specimen.of(
                self.trial.before.document if self.trial.before else parse(self.trial.text), self.function
            )
        except MalformedOutput:
            return None


class _Reducer:
    def __init__(self, start: Reproducer, judge: Judge, may_go_on: Callable[[], bool]) -> None:
        self.best, self._judge, self._may_go_on = start, judge, may_go_on
        self._judged = {start.trial.text}

    def _trials(self, texts: Iterator[tuple[int, str]]) -> Iterator[tuple[int, Trial]]:
        step = _TOGETHER.get(self.best.symptom.kind, _BATCH)
        while self._may_go_on() and (batch := dict(islice(texts, _BATCH if self.best.trial.is_valid else 1))):
            read = zip(batch, self._judge.screen.read(list(batch.values())), strict=True)
            trials = [
                (n, each) for n, each in read if (each.is_valid or each.symptom) and each.text not in self._judged
            ]
            for start in range(0, len(trials), step):
                self._judge.screen.transform([each for _, each in trials[start : start + step]])
                yield from trials[start : start + step]

    def _shows_it(self, trial: Trial) -> Symptom | None:
        """It must not slip to another fault, or to an odder input."""
        old, kind = self.best, self.best.symptom.kind
        if trial.symptom is not (None if kind is Fault.MISCOMPILE else kind) or trial.is_valid != old.trial.is_valid:
            return None
        if trial.claim != old.trial.claim:
            return None
        symptoms, _ = self._judge.symptoms(trial, self._judge.changed_pair(trial, old.function))
        return next(
            (each for each in symptoms if each.claim == old.symptom.claim and each.needs <= old.symptom.needs), None
        )

    def step(self, simplification: Simplification, start: int) -> int | None:
        """The number of the first candidate from `start` on that shows it. The earlier ones have just failed."""
        specimen = self.best.specimen
        candidates = islice(enumerate(simplification(specimen) if specimen else ()), start, None)
        texts = ((number, each.text) for number, each in candidates)
        for number, trial in self._trials(texts):
            if not self._may_go_on():
                break
            self._judged.add(trial.text)
            if symptom := self._shows_it(trial):
                self.best = Reproducer(trial, self.best.function, symptom)
                return number
        return None


def reduced(start: Reproducer, judge: Judge, may_go_on: Callable[[], bool]) -> Reproducer:
    """No one simplification of the result shows the fault, unless `may_go_on` has said to stop."""
    reducer, last = _Reducer(start, judge, may_go_on), None
    while last is not reducer.best:
        last = reducer.best
        for simplification in SIMPLIFICATIONS:
            place: int | None = 0
            while place is not None:
                place = reducer.step(simplification, place)
    return reducer.best

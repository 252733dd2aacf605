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
        self._tried = {start.trial.text}

    def _is_new(self, text: str) -> bool:
        is_new = text not in self._tried
        self._tried.add(text)
        return is_new

    def _trials(self, texts: Iterator[str]) -> Iterator[Trial]:
        """A compiler that dies spoils its batch, so programs that are likely to kill it go one by one."""
        step = 1 if self.best.symptom.kind in (Fault.CRASH, Fault.HANG) else _BATCH
        while self._may_go_on() and (batch := list(islice(texts, _BATCH if self.best.trial.is_valid else 1))):
            read = self._judge.screen.read(batch)
            trials = [each for each in read if (self._is_new(each.text) if each.is_valid else each.symptom)]
            for start in range(0, len(trials), step):
                self._judge.screen.transform(trials[start : start + step])
                yield from trials[start : start + step]

    def _shows_it(self, trial: Trial) -> Symptom | None:
        """It must not slip to another fault, or to an odder input."""
        old, kind = self.best, self.best.symptom.kind
        if trial.symptom is not (None if kind is Fault.MISCOMPILE else kind) or trial.is_valid != old.trial.is_valid:
            return None
        if trial.claim != old.trial.claim:
            return None
        symptom, _ = self._judge.symptom(trial, self._judge.changed_pair(trial, old.function))
        return symptom if symptom and symptom.needs <= old.symptom.needs else None

    def step(self, simplification: Simplification) -> bool:
        specimen = self.best.specimen
        texts = filter(self._is_new, (each.text for each in (simplification(specimen) if specimen else ())))
        for trial in self._trials(texts):
            if not self._may_go_on():
                break
            if symptom := self._shows_it(trial):
                self.best = Reproducer(trial, self.best.function, symptom)
                return True
        return False


def reduced(start: Reproducer, judge: Judge, may_go_on: Callable[[], bool]) -> Reproducer:
    """No one simplification of the result shows the fault, unless `may_go_on` has said to stop."""
    reducer, last = _Reducer(start, judge, may_go_on), None
    while last is not reducer.best:
        last = reducer.best
        for simplification in SIMPLIFICATIONS:
            while reducer.step(simplification):
                pass
    return reducer.best

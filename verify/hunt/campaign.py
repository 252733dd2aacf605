"""One worker's stretch of a hunt: programs from one ground, a batch at a time."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from attrs import evolve, frozen

from verify.base.faults import Fault
from verify.frontends.functions.results import Pair, Skipped
from verify.generate.programs.simplifications import op_count
from verify.generate.programs.specimen import Specimen, is_plumbing
from verify.hunt.causes import Cause
from verify.hunt.grounds import Candidate, Ground
from verify.hunt.judging import Judge, Symptom
from verify.hunt.ledger import Find, Ledger
from verify.hunt.novelty import Feature, features, rarity
from verify.hunt.reducing import Reproducer, reduced
from verify.hunt.screening import FILE, Trial
from verify.prove.results import Verdict

_BATCH = 128
_SAMPLING = 1.7
"""A rewrite goes to the solver the first two times that it shows a feature, and then ever more seldom."""
_DISLIKE_OF_UNKNOWN = 4
_SHARE_FOR_REPEATS = 0.1
"""Of the time, for reducing programs that a known cause may explain."""
_SECONDS_TO_REDUCE = 20

_Use = tuple[str, bool]
"""The name of an op, and whether it is alone in its function. Many a hard op is easy by itself."""


@frozen
class Progress:
    """What a worker has done since it last said."""

    counts: Counter[str]
    examined: Cause | None = None


def _uses(pair: Pair) -> set[_Use]:
    names = [op.name for each in pair.source.entry.op.children() for op in each.walk() if not is_plumbing(op)]
    return {(name, len(names) == 1) for name in names}


def _renamed(text: str, specimen: Specimen, name: str) -> str:
    """In its definition, its calls, and a script that matches it."""
    if specimen.name is None:
        return text
    old = re.escape(specimen.header["sym_name"])
    text = re.sub(rf'(sym_name"? = ){old}', rf'\1"{name}"', text)
    return re.sub(rf"@({old}|{re.escape(specimen.name)}(?![\w$.-]))", f"@{name}", text)


class Campaign:
    """The clock decides when it stops and what it reduces, and never which programs it makes."""

    def __init__(
        self,
        number: int,
        ground: Ground,
        judge: Judge,
        ledger: Ledger,
        send: Callable[[Find | Progress | Skipped], None],
    ) -> None:
        self._number, self._ground, self._judge, self._ledger, self._send = number, ground, judge, ledger, send
        self._start, self._spent_on_repeats = time.monotonic(), 0.0
        self._made, self._texts, self._errors = 0, set[str](), set[str | None]()
        self._rng, self._solved = Random(number), Counter[Feature]()
        self._asked, self._undecided = Counter[_Use](), Counter[_Use]()

    def _find(self, it: Reproducer, candidate: Candidate, is_reduced: bool) -> Find | None:
        """Its function takes the name of its cause."""
        judge, specimen = self._judge, it.specimen
        cause = Cause.of(it.symptom, it.trial, judge.command)
        name = cause.name(it.trial.where)
        [trial] = judge.screen.read([_renamed(it.trial.text, specimen, name) if specimen else it.trial.text])
        if (result := judge.confirmed(trial, name, it.symptom)) is None:
            return None
        result = evolve(result, location=candidate.origin, name=result.name if result.witness else name)
        ticket = self._number, self._made, it.symptom.claim
        seed = None if candidate.origin.file == FILE else candidate.function
        return Find(result, cause, seed, op_count(specimen) if specimen else 0, is_reduced, ticket)

    def _is_worth_reducing(self, cause: Cause, symptom: Symptom) -> bool:
        """Of a program that a known cause may explain."""
        may_be_new = cause.kind is not Fault.CRASH and cause not in self._ledger.examined
        is_plainer = not symptom.needs and self._ledger.has_only_odd(cause)
        has_time = self._spent_on_repeats < _SHARE_FOR_REPEATS * (time.monotonic() - self._start)
        return has_time and (may_be_new or is_plainer)

    def _pursue(self, start: Reproducer, candidate: Candidate, last_call: float) -> None:
        cause, began = Cause.of(start.symptom, start.trial, self._judge.command), time.monotonic()
        is_repeat = self._ledger.explains(cause)
        is_due = self._is_worth_reducing(cause, start.symptom) if is_repeat else cause not in self._ledger.examined
        if not is_due:
            return
        self._ledger.examined.add(cause)
        self._send(Progress(Counter(), cause))
        if not is_repeat:
            # It is sent before it is reduced, so that an interruption does not lose it.
            first = self._find(start, candidate, is_reduced=False)
            self._send(first or Progress(Counter(unconfirmed=1)))
            if first is None:
                return
        end = min(began + _SECONDS_TO_REDUCE, last_call)
        smallest = reduced(start, self._judge, lambda: time.monotonic() < end)
        if find := self._find(smallest, candidate, is_reduced=time.monotonic() < last_call):
            self._ledger.add(find)
            self._send(find)
        self._spent_on_repeats += (time.monotonic() - began) * is_repeat

    def _odds_of_solving(self, own: list[Feature], uses: set[_Use]) -> float:
        """A query costs more, and tells less, for many ops at once and for ops that the solver often gives up on."""
        names = {each[0] for each in own}
        ease = min((1 - self._undecided[use] / (1 + self._asked[use]) for use in uses), default=1)
        odds = _SAMPLING * rarity(own, self._solved) * ease**_DISLIKE_OF_UNKNOWN / max(len(names) - 1, 1)
        # Where easier programs abound, the time is better spent on those.
        usual = 1 - self._undecided.total() / (1 + self._asked.total())
        odds *= min(ease / usual, 1) ** (2 * _DISLIKE_OF_UNKNOWN)
        return max(odds, self._ground.least_sampled)

    def _examine(self, candidate: Candidate, trial: Trial, last_call: float) -> Counter[str]:
        judge, is_new = self._judge, trial.text not in self._texts
        self._texts.add(trial.text)
        pair = judge.changed_pair(trial, candidate.function)
        is_changed = pair is not None or (candidate.function is None and trial.after not in (None, trial.before))
        own = features(trial) if is_changed and not trial.symptom else []
        self._ground.learn(candidate, trial, own)
        counts = Counter(programs=1, valid=int(trial.is_valid))
        if not is_new or not (trial.output or trial.symptom):
            return counts
        uses = _uses(pair) if pair else set()
        # The first change is always checked, or a short hunt could end with nothing to say.
        if pair and not trial.symptom and self._rng.random() > self._odds_of_solving(own, uses) and self._solved:
            return counts + Counter(changed=1, passed_over=1)
        symptoms, outcome = judge.symptoms(trial, pair)
        verdict = outcome.verdict if outcome else None
        if outcome and verdict is Verdict.ERROR and outcome.reason not in self._errors:
            self._errors.add(outcome.reason)
            self._send(Skipped(candidate.origin, f"{outcome.reason}, in checking {' '.join(trial.text.split())}"))
        self._solved.update(own)
        self._undecided.update(uses if verdict is Verdict.UNKNOWN else ())
        self._asked.update(uses)
        counts.update(filter(None, [verdict]), checked=1, changed=int(is_changed), failing=int(bool(symptoms)))
        for symptom in symptoms:
            self._pursue(Reproducer(trial, candidate.function, symptom), candidate, last_call)
        return counts

    def run(self, quota: int, deadline: float, last_call: float) -> None:
        """It takes no new program after `deadline`, and reduces none after `last_call`."""
        while time.monotonic() < deadline and (candidates := self._ground.batch(_BATCH)[: quota - self._made]):
            trials = self._judge.screen.read([each.text for each in candidates])
            self._judge.screen.transform(trials)
            for candidate, trial in zip(candidates, trials, strict=True):
                if time.monotonic() >= deadline:
                    return
                self._made += 1
                self._send(Progress(self._examine(candidate, trial, last_call)))

"""Checks the entry points that a change bears on at both revisions, and says what has become of each fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.cpp.source.folders import absolute
from verify.frontends.cpp.changes import Changes
from verify.frontends.rules.results import Counterexample, Result
from verify.frontends.rules.variant import Subject
from verify.prove.confirmation import ConcreteRun
from verify.prove.results import Change
from verify.run.checking import Settings, check
from verify.run.cpp_files import reading_from
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile, load
from verify.run.pattern_files import with_patterns
from verify.run.workers import Ended, run_jobs

Pair = tuple[Found, Found | None]
"""A rule, and the same one at the earlier revision."""
_Identity = tuple[Location | None, str]
_NOT_RUN: _Identity = None, ""
"""The code has no model for that input."""


def _at_the_revision(file: RuleFile, changes: Changes, scratch: Path) -> list[RuleFile]:
    """With its companions. Nothing, if it could not be read then."""
    files = changes.earlier_files()
    if file.compiler is not None:
        # MLIR's tools read a copy of a pattern file, and what that includes from the working tree.
        copy = Path(mkdtemp(dir=scratch), file.path.name)
        copy.write_bytes(files.contents(absolute(file.path)) or b"")
        ready, _ = with_patterns([RuleFile(copy, file.shown)], file.compiler.path, file.includes)
        if not ready:
            return []
        file = evolve(file, path=copy, patterns=ready[0].patterns, transcript=ready[0].transcript)
    with suppress(BadFile):
        return [reading_from(file, file.cpp.among(files)) if file.cpp else file, *file.companions]
    return []


def changed_rules(rules: Sequence[Found], changes: Changes, how: Settings) -> list[Pair]:
    """All those that are not C++ too. A rule in Python is not compared."""
    with TemporaryDirectory() as scratch:
        own = dict.fromkeys(each.file for each in rules if not each.file.is_python)
        files = [each for file in own for each in _at_the_revision(file, changes, Path(scratch))]
        found, _ = discover(files, how.workers, how.timeout, how.uses_cache)
    earlier = {(each.file.shown, each.info.name): each for each in found if not each.file.is_python}
    return [
        (new, old)
        for new, old in ((each, earlier.get((each.file.shown, each.info.name))) for each in rules)
        if not (old and new.file.is_cpp) or changes.bear_on(absolute(new.file.path), new.info.name, new.words)
    ]


def _replayed(found: Found, faults: Sequence[Counterexample], how: Settings) -> Iterator[_Identity | None]:
    """What the rule breaks on the input of each fault."""
    loaded = load(found.file)
    subject = Subject.within(how.limits, found.rule_in(loaded), loaded.registry)
    for fault in faults:
        run = ConcreteRun(subject.variant(), fault.model, subject.rule.releases[0], fault.claim)
        if run.violation is not None:
            yield run.violation.site, str(run.violation.claim)
        else:
            yield _NOT_RUN if run.trial.breakage or run.trial.run is None else None


def _compared(new: Result, old: Result, then: Sequence[_Identity | None], now: Sequence[_Identity | None]) -> Result:
    """`then` has what the old code breaks on the inputs of the new faults, and `now` the reverse.

    Lines move, so a fault is known by its input: it is kept if the old code fails on that input in the same way.
    """
    claims, faults, remaining = {each.claim for each in old.faults}, [], set()
    for fault, earlier in zip_longest(new.faults, then):
        # Another fault may have come first on that input, and hidden this one.
        is_same = earlier is not None and earlier[1] == fault.claim
        is_kept = is_same or (earlier not in (None, _NOT_RUN) and fault.claim in claims)
        faults.append(evolve(fault, change=Change.KEPT if is_kept else Change.NEW))
        remaining |= {earlier} if is_same else set()
    fixed = tuple(
        evolve(fault, change=Change.FIXED)
        for fault, later in zip(old.faults, now, strict=False)
        if fault.identity not in remaining and later != _NOT_RUN and not (later and later[1] == fault.claim)
    )
    faults.sort(key=lambda each: each.change is Change.KEPT)
    reason = faults[0].reason if faults else new.reason
    return evolve(new, faults=tuple(faults), reason=reason, fixed=fixed, earlier=old.verdict)


def _all_new(result: Result) -> Result:
    """Of a rule that the earlier revision lacks. A variant without a guard is meant to have a fault."""
    faults = tuple(evolve(each, change=Change.NEW) for each in result.faults)
    return result if result.without_guard else evolve(result, faults=faults)


def check_both(pairs: Sequence[Pair], how: Settings, on_rule_done: Callable[[], None]) -> list[Result]:
    """The results of the current revision."""
    both = [(new, old) for new, old in pairs if old is not None]
    results = check(
        [*(each for pair in both for each in pair), *(new for new, old in pairs if old is None)], how, on_rule_done
    )
    # A rule that is not Python has one result, so the one at `n ^ 1` is its other revision's.
    rules = [each for pair in both for each in pair]
    asked = [n for n in range(len(rules)) if results[n ^ 1].faults]
    replays: list[list[_Identity | None]] = [[] for _ in rules]
    jobs = [partial(_replayed, rules[n], results[n ^ 1].faults, how) for n in asked]
    for job, message in run_jobs(jobs, how.workers, how.timeout):
        if not isinstance(message, Ended):
            replays[asked[job]].append(message)
    compared = [_compared(results[n], results[n + 1], replays[n + 1], replays[n]) for n in range(0, len(rules), 2)]
    return [*compared, *map(_all_new, results[len(rules) :])]

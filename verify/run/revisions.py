"""Checks the entry points that a change bears on at both revisions, and says what has become of each fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.frontends.cpp.changes import Changes
from verify.frontends.rules.results import Counterexample, Result
from verify.frontends.rules.variant import Subject
from verify.prove.confirmation import ConcreteRun
from verify.prove.results import Change, Verdict
from verify.run.checking import Settings, check
from verify.run.cpp_files import reading_from
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile, load
from verify.run.workers import Ended, run_jobs

Pair = tuple[Found, Found | None]
"""A rule, and the same one at the earlier revision."""
_Identity = tuple[Location | None, str]


def _earlier_rules(files: Sequence[RuleFile], changes: Changes, how: Settings) -> dict[tuple[str, str], Found]:
    """A file that could not be read then had no rules."""
    earlier = []
    for file in files:
        with suppress(BadFile):
            assert file.cpp is not None
            earlier += [reading_from(file, file.cpp.among(changes.earlier_files())), *file.companions]
    found, _ = discover(earlier, how.workers, how.timeout, how.uses_cache)
    return {(each.file.shown, each.info.name): each for each in found}


def changed_rules(rules: Sequence[Found], changes: Changes, how: Settings) -> list[Pair]:
    """All those that are not C++ too."""
    earlier = _earlier_rules(list(dict.fromkeys(each.file for each in rules if each.file.is_cpp)), changes, how)
    pairs = ((each, earlier.get((each.file.shown, each.info.name)) if each.file.is_cpp else None) for each in rules)
    return [
        (new, old)
        for new, old in pairs
        if not (old and new.file.cpp) or changes.bear_on(new.file.cpp.path, new.info.name, new.words)
    ]


def _replayed(found: Found, faults: Sequence[Counterexample], how: Settings) -> Iterator[_Identity | None]:
    """What the rule breaks on the input of each fault."""
    loaded = load(found.file)
    subject = Subject.within(how.limits, found.rule_in(loaded), loaded.registry)
    for fault in faults:
        violation = ConcreteRun(subject.variant(), fault.model, subject.rule.releases[0], fault.claim).violation
        yield None if violation is None else (violation.site, str(violation.claim))


def _compared(new: Result, old: Result, then: Sequence[_Identity | None], now: Sequence[_Identity | None]) -> Result:
    """`then` has what the old code breaks on the inputs of the new faults, and `now` the reverse.

    Lines move, so a fault is known by its input: it is kept if the old code fails on that input in the same way.
    """
    claims = {each.claim for each in old.faults}

    def is_kept(fault: Counterexample, earlier: _Identity | None) -> bool:
        return earlier is not None and (earlier[1] == fault.claim or fault.claim in claims)

    marked = [
        (fault, earlier, is_kept(fault, earlier))
        for fault, earlier in zip(new.faults, [*then, *[None] * len(new.faults)], strict=False)
    ]
    remaining = {earlier for fault, earlier, kept in marked if kept and earlier and earlier[1] == fault.claim}
    gone = (
        fault
        for fault, later in zip(old.faults, now, strict=False)
        if fault.identity not in remaining and not (later and later[1] == fault.claim)
    )
    faults = sorted(
        (evolve(fault, change=Change.KEPT if kept else Change.NEW) for fault, _, kept in marked),
        key=lambda each: each.change is Change.KEPT,
    )
    # Where the new code has no model, an old input shows nothing there either.
    fixed = (
        ()
        if new.undecided or new.verdict is Verdict.ERROR
        else tuple(evolve(each, change=Change.FIXED) for each in gone)
    )
    return evolve(
        new, faults=tuple(faults), reason=faults[0].reason if faults else new.reason, fixed=fixed, earlier=old.verdict
    )


def check_both(pairs: Sequence[Pair], how: Settings, on_rule_done: Callable[[], None]) -> list[Result]:
    """The results of the current revision."""
    both = [(new, old) for new, old in pairs if old is not None]
    results = check(
        [*(each for pair in both for each in pair), *(new for new, old in pairs if old is None)], how, on_rule_done
    )
    # A rule in C++ has one result, so the one at `n ^ 1` is its other revision's.
    rules = [each for pair in both for each in pair]
    asked = [n for n in range(len(rules)) if results[n ^ 1].faults]
    replays: list[list[_Identity | None]] = [[] for _ in rules]
    jobs = [partial(_replayed, rules[n], results[n ^ 1].faults, how) for n in asked]
    for job, message in run_jobs(jobs, how.workers, how.timeout):
        if not isinstance(message, Ended):
            replays[asked[job]].append(message)
    compared = [_compared(results[n], results[n + 1], replays[n + 1], replays[n]) for n in range(0, len(rules), 2)]
    added = (
        evolve(each, faults=tuple(evolve(fault, change=Change.NEW) for fault in each.faults))
        if each.coverage or any(f.calls for f in each.faults)
        else each
        for each in results[len(rules) :]
    )
    return [*compared, *added]

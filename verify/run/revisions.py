"""Checks the entry points that a change bears on at both revisions, and says what has become of each fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.cpp.source.folders import absolute
from verify.frontends.cpp.changes import Changes
from verify.frontends.rules.history import all_new, compared
from verify.frontends.rules.results import Result
from verify.frontends.rules.variant import Subject
from verify.run.checking import Settings, check
from verify.run.cpp_files import reading_from
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile, load
from verify.run.pattern_files import with_patterns
from verify.run.workers import Ended, run_jobs

Pair = tuple[Found, Found | None]
"""A rule, and the same one at the earlier revision."""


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


def _keyed(rules: Sequence[Found]) -> Iterator[tuple[object, Found]]:
    """Classes in two namespaces may have one name. They are paired only while there are as many."""
    names = [(each.file.shown, each.info.name) for each in rules]
    counts, seen = Counter(names), Counter[object]()
    for name, rule in zip(names, rules, strict=True):
        seen[name] += 1
        yield (name, seen[name], counts[name]), rule


def changed_rules(rules: Sequence[Found], changes: Changes, how: Settings) -> list[Pair]:
    """All those that are not C++ too. A rule in Python is not compared."""
    with TemporaryDirectory() as scratch:
        own = dict.fromkeys(each.file for each in rules if not each.file.is_python)
        files = [each for file in own for each in _at_the_revision(file, changes, Path(scratch))]
        found, _ = discover(files, how.workers, how.timeout, how.uses_cache)
    earlier = dict(_keyed([each for each in found if not each.file.is_python]))
    return [
        (new, old)
        for new, old in ((each, earlier.get(key)) for key, each in _keyed(rules))
        if not (old and new.file.is_cpp) or changes.bear_on(absolute(new.file.path), new.info.name, new.words)
    ]


def _subject(found: Found, how: Settings) -> Subject:
    loaded = load(found.file)
    return Subject.within(how.limits, found.rule_in(loaded), loaded.registry)


def _compared(rules: Sequence[Found], results: Sequence[Result], how: Settings) -> Iterator[Result]:
    yield from compared(results[0], results[1], (_subject(rules[0], how), _subject(rules[1], how)))


def check_both(pairs: Sequence[Pair], how: Settings, on_rule_done: Callable[[], None]) -> list[Result]:
    """The results of the current revision. A fault that could not be compared counts as new."""
    rules = [each for new, old in pairs if old is not None for each in (new, old)]
    # Each of those has one result, since it is not Python.
    results = check([*rules, *(new for new, old in pairs if old is None)], how, on_rule_done)
    marked = {n: evolve(all_new(results[n]), earlier=results[n + 1].verdict) for n in range(0, len(rules), 2)}
    asked = [n for n in marked if results[n + 1].faults or (results[n].faults and results[n + 1].undecided)]
    jobs = [partial(_compared, rules[n : n + 2], results[n : n + 2], how) for n in asked]
    for job, message in run_jobs(jobs, how.workers, how.timeout):
        if not isinstance(message, Ended):
            marked[asked[job]] = message
    return [*marked.values(), *map(all_new, results[len(rules) :])]

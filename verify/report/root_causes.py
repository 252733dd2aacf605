"""Reads the root causes from `findings/`, whose README gives the format. Only a checkout has that folder."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from verify.base.faults import Fault
from verify.base.releases import MAIN
from verify.report.bug_reports import NO_REPORT, NOT_SEARCHED, Behaviour, BugReport
from verify.report.markdown import span

FINDINGS = Path(__file__).parents[2] / "findings"
OF_CPP = FINDINGS / "cpp"
_CATALOGUE = "catalogue.toml"
_TRACKER = "https://github.com/llvm/llvm-project/issues/"
_CPP_GUARD = re.compile(r"before line (\d+): (.*)")


class BadFinding(Exception):
    """Data that lacks a field, or contradicts itself. The message names the file."""


class Source(StrEnum):
    """What found a reproducer."""

    CATALOGUE = "catalogue"
    CPP = "C++"
    OPT = "opt"
    HUNT = "hunt"


_FOLDERS = {Source.CPP: "cpp", Source.OPT: "", Source.HUNT: "hunt"}


class Likelihood(StrEnum):
    """How likely a real program is to meet it."""

    ORDINARY = "ordinary"
    RARE = "rare"
    CONTRIVED = "contrived"


class Trial(StrEnum):
    """What a release does with a reproducer. Of several reproducers, the earliest of these speaks for the cause."""

    SHOWS = "shows it"
    LATENT = "has it, though a build without assertions may survive"
    UNDECIDED = "is undecided"
    LACKS_PASS = "lacks the pass"
    REJECTS = "rejects the input"
    CLEAN = "does not show it"
    FORBIDS = "no longer admits it"
    LACKS_REWRITE = "no longer has the rewrite"

    @property
    def has_fault(self) -> bool:
        return self in (Trial.SHOWS, Trial.LATENT)

    @property
    def is_fixed(self) -> bool:
        return self in (Trial.CLEAN, Trial.FORBIDS, Trial.LACKS_REWRITE)


@frozen
class LitTest:
    """One reproducer of a cause."""

    source: Source
    file_name: str
    kind: Fault
    trials: Mapping[str, Trial]
    row: tuple[str, str] | None = None
    """In the catalogue, the rule and its guard."""

    @property
    def path(self) -> str:
        """From the root of the checkout."""
        folder = "proofs/counterexamples" if self.row else f"findings/{_FOLDERS[self.source]}"
        return Path(folder, self.file_name).as_posix()


@frozen
class RootCause:
    """What one upstream fix would mend. Its report shows the first of its tests."""

    name: str
    likelihood: Likelihood
    report: BugReport
    tests: tuple[LitTest, ...]

    @property
    def trials(self) -> dict[str, Trial]:
        releases = sorted({release for test in self.tests for release in test.trials})
        return {
            release: min((test.trials[release] for test in self.tests if release in test.trials), key=list(Trial).index)
            for release in releases
        }


def fields_of(test: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^// ([A-Z][a-z][\w ]*): (.*\S)", test))


def trials_of(compilers: str) -> dict[str, Trial]:
    parts = (each.partition(" ") for each in compilers.split("; ") if each)
    return {release: Trial(outcome) for release, _, outcome in parts}


def _items(field: str) -> tuple[str, ...]:
    return tuple(filter(None, field.split(", ")))


def _place(where: str) -> str:
    function, _, file = where.rpartition(", ")
    if not function:
        raise ValueError(f"{where!r} is not a function and a file")
    return f"{function}, in {span(file)}"


def _fault(fields: Mapping[str, str]) -> tuple[Fault, str]:
    kind, _, reason = fields["Fault"].partition(": ")
    return Fault(kind), reason


def _checked(cause: RootCause) -> RootCause:
    if (cause.likelihood is Likelihood.ORDINARY) == bool(cause.report.needs):
        raise ValueError("a cause is ordinary just if it needs nothing")
    if MAIN not in cause.trials:
        raise ValueError(f"it does not say what {MAIN} does")
    return cause


def _cause_of_test(test: LitTest, text: str) -> RootCause:
    fields = fields_of(text)
    upstream, guard = fields["Upstream"], _CPP_GUARD.fullmatch(fields["Guard"])
    reports = () if upstream in (NO_REPORT, NOT_SEARCHED) else _items(upstream)
    if not all(address.startswith("https://") for address in reports):
        raise ValueError(f'Upstream must have addresses, "{NO_REPORT}" or "{NOT_SEARCHED}"')
    report = BugReport(
        title=fields["Title"],
        kind=test.kind,
        cause=fields["Cause"],
        where=_place(fields["Where"]),
        needs=() if fields["Needs"] == "nothing" else _items(fields["Needs"]),
        file_name=test.file_name,
        test=text,
        behaviour=Behaviour(fields["Right"], fields["Wrong"], fields.get("Input", "")),
        remarks=(f"Under `mlir-runner`: {fields['Runner']}",) if "Runner" in fields else (),
        guard=f"Put this before line {guard[1]}, as of 21.1.8." if guard else f"{fields['Guard']} This is untried.",
        guard_code=guard[2] if guard else "",
        reports=reports,
        is_searched=upstream != NOT_SEARCHED,
        related=_items(fields.get("Related", "")),
    )
    return RootCause(Path(test.file_name).stem, Likelihood(fields["Likelihood"]), report, (test,))


def _test_of_row(row: str, counterexamples: Mapping[str, str], stated: Mapping[str, Trial]) -> LitTest:
    rule, guard = row.split()
    fields = fields_of(counterexamples[name := f"{rule}.{guard}.mlir"])
    faulty, shown = _items(fields["Releases with the fault"]), Trial.LATENT if "Latent" in fields else Trial.SHOWS
    trials = {each: shown if each in faulty else Trial.CLEAN for each in _items(fields["Releases with the rule"])}
    trials = {MAIN: Trial.LACKS_REWRITE, **stated, **trials}
    return LitTest(Source.CATALOGUE, name, _fault(fields)[0], trials, (rule, guard))


def _cause_of_rows(name: str, entry: Mapping[str, Any], counterexamples: Mapping[str, str]) -> RootCause:
    stated = trials_of(entry.get("compilers", ""))
    tests = [_test_of_row(row, counterexamples, stated) for row in entry["rows"]]
    tests.sort(key=lambda test: not test.trials[MAIN].has_fault)
    text = counterexamples[tests[0].file_name]
    fields, execution = fields_of(text), re.findall(r"(?m)^// ([^A-Z].*)", text)
    reports = (fields_of(counterexamples[test.file_name]).get("Upstream") for test in tests)
    report = BugReport(
        title=entry["title"],
        kind=tests[0].kind,
        cause=entry["cause"],
        where=_place(entry["where"]),
        needs=(*_items(fields.get("Needs", "")), *entry.get("needs", ())),
        file_name=tests[0].file_name,
        test=text,
        behaviour=Behaviour.of(*_fault(fields), execution),
        guard=entry["guard"],
        reports=tuple(dict.fromkeys(filter(None, reports))),
        is_searched=entry.get("searched", False),
        related=tuple(f"{_TRACKER}{number}" for number in entry.get("related", ())),
    )
    return RootCause(name, Likelihood(entry["likelihood"]), report, tuple(tests))


def catalogue_entries(folder: Path = FINDINGS) -> dict[str, dict[str, Any]]:
    path = folder / _CATALOGUE
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def _lit_tests(folder: Path) -> Iterator[tuple[Source, Path]]:
    for source, name in _FOLDERS.items():
        yield from ((source, path) for path in sorted((folder / name).glob("*.mlir")))


@contextmanager
def _reading(place: object) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadFinding(f"{place}: it lacks {error}") from None
    except ValueError as error:
        raise BadFinding(f"{place}: {error}") from None


def root_causes(counterexamples: Mapping[str, str], folder: Path = FINDINGS) -> list[RootCause]:
    """`counterexamples` has the catalogue's lit tests by their file names. A cause needs all of its own."""
    causes: dict[str, RootCause] = {}
    further: list[tuple[Path, str, LitTest]] = []
    for name, entry in catalogue_entries(folder).items():
        with _reading(f"{folder / _CATALOGUE}: {name}"):
            if all(f"{'.'.join(row.split())}.mlir" in counterexamples for row in entry["rows"]):
                causes[name] = _checked(_cause_of_rows(name, entry, counterexamples))
    for source, path in _lit_tests(folder):
        with _reading(path):
            fields = fields_of(text := path.read_text(encoding="utf-8"))
            test = LitTest(source, path.name, _fault(fields)[0], trials_of(fields["Compilers"]))
            if "Same cause as" in fields:
                further.append((path, fields["Same cause as"], test))
            elif path.stem in causes:
                raise ValueError("another cause has this name")
            else:
                causes[path.stem] = _checked(_cause_of_test(test, text))
    for path, name, test in further:
        if name in causes:
            causes[name] = evolve(causes[name], tests=(*causes[name].tests, test))
        elif name not in catalogue_entries(folder):
            raise BadFinding(f"{path}: no cause has the name {name!r}")
    return [evolve(cause, report=evolve(cause.report, compilers=cause.trials)) for cause in causes.values()]

"""The list of root causes, and the report of each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from verify.base.faults import Fault
from verify.base.releases import MAIN
from verify.report.bug_reports import blocks_of, upstream_text
from verify.report.markdown import page, prose, table
from verify.report.root_causes import Likelihood, RootCause, Source


class Standing(StrEnum):
    """The sections of the list, in their order."""

    ORDINARY = "On `main`, and ordinary"
    RARE = "On `main`, with something odd"
    UNTRIED = "Cannot be tried on `main`"
    CONTRIVED = "Contrived"
    FIXED = "Fixed"


_LEADS = {
    Standing.ORDINARY: "Well-defined IR in common syntax shows each of these.",
    Standing.RARE: "The input is legal, but has something that few programs have.",
    Standing.UNTRIED: "Our build of `main` lacks the pass or rejects the input, or its output gets no verdict.",
    Standing.CONTRIVED: (
        "These are not known to be fixed. Each needs the like of `i0`, a hole in a verifier, a number near 2^63, or a"
        " program that is always undefined."
    ),
    Standing.FIXED: "`main` does not show these, or no longer admits their input.",
}
_EVIDENCE = {
    Source.CATALOGUE: (
        "A rule of the catalogue is proved with its guard, and refuted without it. The releases are those that the"
        " guard names, and CI replays each test on 19, 22 and `main`."
    ),
    Source.CPP: "`verify check` finds it in the source of 21.1.8, and no longer does once the guard is there.",
    Source.OPT: "`verify opt` refutes the test.",
    Source.HUNT: "`verify hunt` found it.",
}


def standing(cause: RootCause) -> Standing:
    on_main = cause.trials[MAIN]
    if on_main.is_fixed:
        return Standing.FIXED
    if cause.likelihood is Likelihood.CONTRIVED:
        return Standing.CONTRIVED
    if not on_main.has_fault:
        return Standing.UNTRIED
    return Standing.RARE if cause.report.needs else Standing.ORDINARY


def headline(causes: Sequence[RootCause]) -> str:
    """The README repeats it."""
    ordinary = [cause for cause in causes if standing(cause) is Standing.ORDINARY]
    miscompiles = sum(cause.report.kind is Fault.MISCOMPILE for cause in ordinary)
    return (
        f"The findings have {len(causes)} root causes of faults in upstream MLIR. {len(ordinary)} of them still show on"
        f" `main` with ordinary input, and {miscompiles} of those are miscompiles."
    )


def _sources(cause: RootCause) -> list[Source]:
    return list(dict.fromkeys(test.source for test in cause.tests))


def _counts(sections: dict[Standing, list[RootCause]], causes: Sequence[RootCause]) -> str:
    kinds = [kind for kind in Fault if any(cause.report.kind is kind for cause in causes)]
    rows = (
        [name, *(str(sum(cause.report.kind is kind for cause in own)) for kind in kinds), str(len(own))]
        for name, own in (*sections.items(), ("All", causes))
    )
    return table(("Root causes", *kinds, "all"), rows)


def _row(cause: RootCause) -> list[str]:
    report = cause.report
    cells = [
        f"[{prose(report.title)}](causes/{cause.name}.md)",
        report.kind,
        prose(", ".join(report.needs or ())),
        ", ".join(release for release, trial in cause.trials.items() if trial.has_fault),
        ", ".join(_sources(cause)),
        upstream_text(report),
    ]
    # A bar ends a cell even within code.
    return [re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells]


def _list(causes: Sequence[RootCause]) -> Iterator[str]:
    yield "# Findings"
    if not causes:
        yield "The root causes are kept in `findings/`, which only a checkout of the project has."
        return
    ordered = sorted(causes, key=lambda cause: (list(Fault).index(cause.report.kind), cause.name))
    sections = {each: [cause for cause in ordered if standing(cause) is each] for each in Standing}
    found = ", ".join(f"{sum(source in _sources(cause) for cause in causes)} by {source}" for source in Source)
    yield "Each row is a root cause: what one upstream fix would mend. It links to a report with the reproducer."
    yield _counts(sections, causes)
    yield f"Found: {found}. A cause that two of these share counts for both."
    yield (
        "`main` is [a pinned snapshot](../docs/reference/releases.md). Functions and files are named as in 21.1.8."
        " Groups and likelihoods are model-labelled, and were not measured on real programs. A search that found no"
        " report does not make a bug new. [The data](../findings/README.md) says how to add one."
    )
    for heading, own in sections.items():
        if own:
            yield from (f"## {heading}", _LEADS[heading])
            yield table(("Root cause", "Kind", "Needs", "Releases", "Found by", "Upstream"), map(_row, own))


def _report(cause: RootCause) -> Iterator[str]:
    yield from blocks_of(cause.report)
    yield "## Tests"
    yield " ".join(_EVIDENCE[source] for source in _sources(cause))
    yield table(
        ("Test", "Releases", "Rule", "Guard"),
        (
            [
                f"[{prose(test.file_name)}](../../{test.path})",
                ", ".join(release for release, trial in sorted(test.trials.items()) if trial.has_fault),
                *([f"[{test.row[0]}](../rules/{test.row[0]}.md)", f"`{test.row[1]}`"] if test.row else ["", ""]),
            ]
            for test in cause.tests
        ),
    )
    yield "[All findings](../findings.md)"


def findings_pages(causes: Sequence[RootCause]) -> dict[str, str]:
    """The text of each file, by its path within `proofs/`."""
    return {"findings.md": page(_list(causes))} | {f"causes/{cause.name}.md": page(_report(cause)) for cause in causes}

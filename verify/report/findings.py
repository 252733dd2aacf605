"""The page that lists each guard that some release lacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.base.faults import Fault
from verify.frontends.rules.results import Result
from verify.report.markdown import escaped, table
from verify.reproduce.reproducer import file_name

_HEADINGS = {Fault.MISCOMPILE: "Miscompiles", Fault.CRASH: "Crashes", Fault.INVALID_IR: "Invalid IR"}


def _row(result: Result) -> list[str]:
    return [
        f"[{result.rule.name}](rules/{result.rule.name}.md)",
        f"`{result.without_guard}`",
        ", ".join(result.missing_in),
        f"[{escaped(result.reason)}](counterexamples/{file_name(result)})",
        f"[{result.report.rpartition('/')[2]}]({result.report})" if result.report else "no report found",
    ]


def findings(results: Sequence[Result]) -> Iterator[str]:
    bugs = [(result, result.counterexample) for result in results if result.missing_in and result.counterexample]
    yield "# Findings"
    yield (
        "Each row is a guard that some releases lack. The rule is proved with it, and the linked test shows the fault"
        " without it. A search that found no report does not make the bug new."
    )
    sections = {
        heading: [result for result, found in bugs if found.kind is fault and not found.latent]
        for fault, heading in _HEADINGS.items()
    }
    sections["Latent in a build without assertions"] = [result for result, found in bugs if found.latent]
    for heading, own in sections.items():
        if own:
            yield f"## {heading} ({len(own)})"
            yield table(("Rule", "Guard that fixes it", "Missing in", "Reproducer", "Upstream"), map(_row, own))

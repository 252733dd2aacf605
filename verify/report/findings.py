"""The page that lists each guard that some release lacks, and each fault that was found in C++ or in a pass."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.base.faults import Fault
from verify.frontends.rules.results import Result
from verify.report.markdown import escaped, table
from verify.reproduce.reproducer import file_name

_NO_REPORT = "no report found"
_HEADINGS = {Fault.MISCOMPILE: "Miscompiles", Fault.CRASH: "Crashes", Fault.INVALID_IR: "Invalid IR"}
_OF_PASSES = Path(__file__).parents[2] / "findings"
"""A lit test for each cause, whose comments have the fields of its row. Only a checkout has them."""
OF_CPP = _OF_PASSES / "cpp"
"""The same for the faults that `verify check` has found in upstream's C++. Each is as it was exported."""


def fields_of(test: Path) -> dict[str, str]:
    return dict(re.findall(r"(?m)^// ([A-Z][\w ]*): (.*)", test.read_text(encoding="utf-8")))


def _upstream(report: str | None) -> str:
    return f"[{report.rpartition('/')[2]}]({report})" if report else _NO_REPORT


def _row(result: Result) -> list[str]:
    return [
        f"[{result.rule.name}](rules/{result.rule.name}.md)",
        f"`{result.without_guard}`",
        ", ".join(result.missing_in),
        f"[{escaped(result.reason)}](counterexamples/{file_name(result)})",
        _upstream(result.report),
    ]


def _row_of_pass(test: Path) -> list[str]:
    fields = fields_of(test)
    return [
        f"[{test.stem}](../findings/{test.name})",
        *(escaped(fields[name]) for name in ("Fault", "Where", "Runner")),
        _upstream(fields["Upstream"].removeprefix(_NO_REPORT)),
    ]


def _row_of_cpp(test: Path) -> list[str]:
    fields = fields_of(test)
    return [
        f"[{test.stem}](../findings/cpp/{test.name})",
        fields["Fault"].partition(":")[0],
        *(escaped(fields.get(name, "")) for name in ("Cause", "Needs", "Where", "Reproduced on")),
        _upstream(fields["Upstream"].removeprefix(_NO_REPORT)),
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
    if tests := sorted(OF_CPP.glob("*.mlir")):
        yield f"## Faults in C++ as written ({len(tests)})"
        yield (
            "`verify check` finds each of these in the source of 21.1.8. There is one for each root cause, and none has"
            " a rule. Each file has the guard that mends it. They were replayed on 19, 21, 22 and `main`."
        )
        titles = ("Reproducer", "Kind", "Cause", "Needs", "Where", "Reproduced on", "Upstream")
        yield table(titles, map(_row_of_cpp, tests))
    if tests := sorted(_OF_PASSES.glob("*.mlir")):
        yield f"## Faults in passes ({len(tests)})"
        yield (
            "`verify opt` refutes each of these under MLIR 22. There is one for each root cause, and none has a rule."
            " Functions and files are named as in 21.1.8."
        )
        yield table(("Reproducer", "Fault", "Where", "On `mlir-runner`", "Upstream"), map(_row_of_pass, tests))

"""The proof page of one rule: the rewrite, the argument, and what each guard prevents."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import evolve, frozen

from verify.frontends.rules.results import Result
from verify.prove.results import Verdict
from verify.report import arguments, text
from verify.report.arguments import Allowance
from verify.report.markdown import WIDTH, code, escaped, page, prose, span, wrapped
from verify.report.root_causes import RootCause
from verify.reproduce.reproducer import file_name

MAX_BYTES = 20_000


@frozen
class _Extent:
    """How much a page spells out."""

    formulas: Allowance
    has_counterexamples: bool = True


_FULLEST = Allowance(telling=45, routine=3, width=140)
_EXTENTS = (
    *(_Extent(evolve(_FULLEST, cases=cases)) for cases in (6, 4, 3, 2, 1)),
    *(_Extent(evolve(_FULLEST, cases=1, telling=lines), has_counterexamples=False) for lines in (45, 30)),
    *(_Extent(evolve(_FULLEST, cases=1, telling=lines, routine=0), False) for lines in (30, 20, 12, 6)),
)
"""A page has the first of these that keeps it within `MAX_BYTES`."""


def _ir(lines: Iterable[str]) -> str:
    """MLIR lets an op go on over several lines."""
    broken = (
        textwrap.wrap(line, WIDTH, subsequent_indent=" " * 6, break_long_words=False, break_on_hyphens=False) or [""]
        for line in lines
    )
    return code((part for parts in broken for part in parts), "mlir")


def _rewrite(own: Result, upstream_file: str | None) -> Iterator[str]:
    rule = own.rule
    yield from (f"# {rule.name}", wrapped(span(rule.summary)))
    yield from (wrapped(escaped(paragraph)) for paragraph in rule.description.split("\n\n")[1:])
    yield "## The rewrite"
    if own.example:
        yield _ir(text.rewrite_lines(own.example))
    yield code([rule.source], "python")
    upstream = f"{span(rule.upstream)}{f', in {span(upstream_file)}' if upstream_file else ''}"
    facts = {
        "Proved for": escaped(text.scope_text(own.scope) or "all inputs"),
        "Releases": ", ".join(rule.releases),
        **({"Upstream": upstream} if rule.upstream else {}),
        "Source": f"[{escaped(rule.location.file)}](../../{rule.location.file})",
    }
    yield "\n".join(wrapped(f"{name}: {fact}", "- ") for name, fact in facts.items())


def _argument(own: Result, extent: _Extent) -> Iterator[str]:
    explanation = own.explanation
    assert explanation is not None
    yield "## Why it is safe"
    overview = arguments.overview(explanation, own.rule.style, extent.formulas)
    yield wrapped(f"{overview} See also [the notation](../trust.md#notation).")
    for section in arguments.sections(explanation, extent.formulas):
        yield from [f"### {section.title}"] * bool(section.title)
        yield wrapped(escaped(" ".join(section.remarks)))
        yield code(section.lines) if section.lines else ""


def _guard(variant: Result, cause: RootCause | None, extent: _Extent) -> Iterator[str]:
    yield f"### {span(variant.without_guard)}"
    lacking = f"It is missing in {', '.join(variant.missing_in)}." if variant.missing_in else "Every release has it."
    yield wrapped(f"{escaped(text.without_guard(variant))} {lacking}")
    if cause:
        yield wrapped(f"Finding: [{prose(cause.report.title)}](../causes/{cause.name}.md). {prose(cause.report.cause)}")
    if variant.verdict is Verdict.REFUTED and variant.counterexample:
        found = variant.counterexample
        if extent.has_counterexamples:
            yield _ir([*text.rewrite_lines(found.example), *[""] * bool(found.execution), *text.execution_lines(found)])
        report = f", and [the report upstream]({variant.report})" if variant.report else ""
        yield f"See [the lit test](../counterexamples/{file_name(variant)}){report}."


def rule_page(
    own: Result, variants: Sequence[Result], causes: Mapping[str | None, RootCause], upstream_file: str | None
) -> str:
    """`causes` has the finding of each guard that has one."""

    def written(extent: _Extent) -> str:
        guards = (block for each in variants for block in _guard(each, causes.get(each.without_guard), extent))
        return page([*_rewrite(own, upstream_file), *_argument(own, extent), *["## Guards"] * bool(variants), *guards])

    return next((each for each in map(written, _EXTENTS) if len(each.encode()) <= MAX_BYTES), written(_EXTENTS[-1]))

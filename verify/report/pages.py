"""The pages of `proofs/`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import groupby

from verify.base.faults import Fault
from verify.frontends.rules.results import Result
from verify.report.chart import chart
from verify.report.findings import findings_pages
from verify.report.inputs import INPUTS, inputs_text
from verify.report.markdown import NOTICE, escaped, page, span, table, wrapped
from verify.report.root_causes import RootCause, root_causes
from verify.report.rule_page import rule_page
from verify.reproduce.reproducer import file_name, lit_test
from verify.run.upstream_files import upstream_file

_PROVED = "rules proved"
_FAULTS = {fault: f"guards against {fault}" for fault in (Fault.MISCOMPILE, Fault.CRASH, Fault.INVALID_IR)}
_SERIES = (_PROVED, *_FAULTS.values())

Rules = Sequence[Sequence[Result]]
"""The results of each rule, its own first."""


def _by_dialect(rules: Rules) -> dict[str, Rules]:
    """By that of the rule, which may rewrite an op of another."""
    found: dict[str, list[Sequence[Result]]] = defaultdict(list)
    for results in rules:
        found[results[0].rule.name.partition(".")[0]].append(results)
    return dict(sorted(found.items()))


def _bars(rules: Rules) -> list[Counter[str]]:
    faults = (each.faults[0].kind for _, *variants in rules for each in variants if each.faults)
    return [Counter({_PROVED: len(rules)}), Counter(_FAULTS[kind] for kind in faults)]


def _entry(own: Result, variants: Sequence[Result]) -> str:
    guards = f" (guards: {', '.join(span(each.without_guard) for each in variants)})" * bool(variants)
    return wrapped(f"[{own.rule.name}](rules/{own.rule.name}.md): {escaped(own.rule.summary)}{guards}", "- ")


def _index(dialects: Mapping[str, Rules]) -> Iterator[str]:
    yield "# Proofs"
    yield "![Proved rules, and the faults that their guards prevent, by dialect](chart.svg)"
    yield wrapped(
        "Each rule of the catalogue is proved within its scope, and is checked again without each of its guards. A"
        " guard counts for the most serious fault that then shows. See also [the bugs that were found](findings.md) and"
        " [what a proof trusts](trust.md)."
    )
    counts = {name: sum(_bars(own), Counter[str]()) for name, own in dialects.items()}
    rows = ([f"[{name}](#{name})", *(str(own[each]) for each in _SERIES)] for name, own in counts.items())
    yield table(("Dialect", *map(str.capitalize, _SERIES)), rows)
    for name, rules in dialects.items():
        yield f"## {name}"
        by_op = sorted(rules, key=lambda results: results[0].rule.root)
        for op, own in groupby(by_op, lambda results: results[0].rule.root):
            yield from (f"### {escaped(op)}", "\n".join(_entry(result, variants) for result, *variants in own))


def _causes_by_guard(causes: Sequence[RootCause]) -> dict[str, dict[str | None, RootCause]]:
    found: dict[str, dict[str | None, RootCause]] = defaultdict(dict)
    for cause in causes:
        for rule, guard in (test.row for test in cause.tests if test.row):
            found[rule][guard] = cause
    return found


def proof_pages(results: Sequence[Result]) -> dict[str, str]:
    """The text of each file, by its path within the folder. Every rule must be proved."""
    rules = [list(own) for _, own in groupby(results, lambda result: result.rule.name)]
    tests = {file_name(result): lit_test(result) for result in results if result.counterexample}
    causes, dialects = root_causes(tests), _by_dialect(rules)
    by_guard = _causes_by_guard(causes)
    return {
        "README.md": page(_index(dialects)),
        "chart.svg": f"{NOTICE}\n{chart({name: _bars(own) for name, own in dialects.items()}, _SERIES)}",
        INPUTS: inputs_text(results),
        "trust.md": page([files("verify.report").joinpath("trust.md").read_text(encoding="utf-8").strip()]),
        **{
            f"rules/{own.rule.name}.md": rule_page(own, variants, by_guard[own.rule.name], upstream_file(own.rule))
            for own, *variants in rules
        },
        **findings_pages(causes),
        **{f"counterexamples/{name}": test for name, test in tests.items()},
    }

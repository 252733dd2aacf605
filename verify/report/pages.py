"""The pages of `proofs/`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from verify.base.faults import Fault
from verify.frontends.rules.results import Formula, Proof, Result
from verify.frontends.rules.rule import Style
from verify.report import text
from verify.report.findings import findings_pages
from verify.report.inputs import INPUTS, inputs_text
from verify.report.markdown import code, escaped, page, table
from verify.report.root_causes import root_causes
from verify.reproduce.reproducer import file_name, lit_test

_FORMULA_LIMIT = 700


def _guard_row(variant: Result) -> list[str]:
    report = f"[upstream]({variant.report})" if variant.report else ""
    lacking = ", ".join(variant.missing_in) or "no release"
    return [f"`{variant.without_guard}`", lacking, escaped(text.outcome(variant)), report]


def _formula_block(formulas: Iterable[Formula]) -> str:
    lines = []
    for formula in formulas:
        lines += [f"-- {formula.description}"] if formula.description else []
        lines += [*text.formula_lines(formula, _FORMULA_LIMIT), ""]
    return code(lines[:-1]) if lines else ""


def _obligations(proof: Proof, style: Style) -> Iterator[str]:
    yield "## Obligations"
    does = "accept the op" if style is Style.VERIFIER else "rewrite"
    yield f"Paths: {proof.paths}. Paths that {does}: {proof.rewriting_paths}."
    ordered = (claim for fault in Fault for claim in proof.claims if claim[0] is fault)
    if rows := [(fault, escaped(claim)) for fault, claim in ordered]:
        yield table(("Rules out", "Claim proved by the solver"), rows)
    yield "### One path as formulas"
    yield (
        "Each claim follows from what stands above it. A claim that is true by the way its terms are built is left"
        " out. [What a proof trusts](../trust.md#notation) explains the notation."
    )
    leads = {"given": "Given:", "path": "On this path:"}
    for role, formulas in groupby(proof.formulas, lambda formula: formula.role):
        yield leads.get(role, f"Proved, so there is no `{role}`:")
        yield _formula_block(formulas)


def _counterexample(variant: Result) -> Iterator[str]:
    yield f"### Without `{variant.without_guard}`"
    yield code(text.diagnostic(variant)[2:], "mlir")
    yield f"As a lit test: [{escaped(file_name(variant))}](../counterexamples/{file_name(variant)})"


def _rule_page(own: Result, variants: Sequence[Result]) -> Iterator[str]:
    rule, proof = own.rule, own.proof
    assert proof is not None
    yield f"# {rule.name}"
    yield f"`{rule.summary}`"
    yield from map(escaped, rule.description.split("\n\n")[1:])
    facts = {
        "Upstream": f"`{rule.upstream}`",
        "Releases": ", ".join(rule.releases),
        "Scope": escaped(text.scope_text(own.scope)),
        "Source": f"[{escaped(rule.location.file)}](../../{rule.location.file})",
    }
    yield table(("Verdict", own.verdict), facts.items())
    yield "## The rewrite"
    yield code([rule.source], "python")
    if proof.example:
        yield "An input that reaches it:"
        yield code(text.rewrite_lines(proof.example), "mlir")
    if variants:
        yield "## Guards"
        yield table(("Guard", "Missing in", "Without it", "Report"), map(_guard_row, variants))
    yield from _obligations(proof, rule.style)
    if refuted := [variant for variant in variants if variant.counterexample]:
        yield "## Counterexamples"
        for variant in refuted:
            yield from _counterexample(variant)


def _index(rules: Sequence[list[Result]]) -> Iterator[str]:
    yield "# Proofs"
    yield "Every rule of the catalogue, proved within its scope."
    yield "See also [the bugs that it found](findings.md) and [what a proof trusts](trust.md)."
    for dialect, own in groupby(rules, lambda results: results[0].rule.name.partition(".")[0]):
        yield f"## {dialect}"
        yield table(
            ("Rule", "Rewrite", "Scope", "Guards"),
            (
                (
                    f"[{result.rule.name}](rules/{result.rule.name}.md)",
                    escaped(result.rule.summary),
                    escaped(text.scope_text(result.scope)),
                    ", ".join(f"`{variant.without_guard}`" for variant in variants),
                )
                for result, *variants in own
            ),
        )


def proof_pages(results: Sequence[Result]) -> dict[str, str]:
    """The text of each file, by its path within the folder. Every rule must be proved."""
    rules = [list(own) for _, own in groupby(results, lambda result: result.rule.name)]
    pages = {
        "README.md": page(_index(rules)),
        INPUTS: inputs_text(results),
        "trust.md": page([files("verify.report").joinpath("trust.md").read_text(encoding="utf-8").strip()]),
    }
    pages |= {f"rules/{own.rule.name}.md": page(_rule_page(own, variants)) for own, *variants in rules}
    tests = {file_name(result): lit_test(result) for result in results if result.counterexample}
    return (
        pages | findings_pages(root_causes(tests)) | {f"counterexamples/{name}": test for name, test in tests.items()}
    )

"""A proof on the terminal, for `verify show`. It has all that a page has, and leaves out no formula for its length."""

from __future__ import annotations

import textwrap

import click

from verify.frontends.rules.results import Result
from verify.report import arguments, text
from verify.report.terminal import print_lines
from verify.reproduce.escaping import printable


def print_proof(result: Result) -> None:
    """The rule, and the argument of the paths that are proved."""
    rule, explanation = result.rule, result.explanation
    click.secho(printable(rule.name), bold=True, nl=False)
    print_lines([f"  {rule.location}", "", *([*rule.source.split("\n"), ""] if rule.source else ())])
    if explanation is None:
        return
    whole = arguments.Allowance()
    print_lines([*text.rewrite_lines(result.example), ""] if result.example else ())
    print_lines([*textwrap.wrap(arguments.overview(explanation, rule.style, whole), arguments.WIDTH), ""])
    for section in arguments.sections(explanation, whole):
        print_lines([section.title] * bool(section.title), bold=True)
        remarks = textwrap.wrap(" ".join(section.remarks), arguments.WIDTH)
        print_lines([*remarks, *[""] * bool(remarks), *section.lines, ""])

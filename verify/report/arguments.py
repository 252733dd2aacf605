"""The argument of a proof as lines of text, for `verify show` and for the proof pages alike."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from attrs import frozen

from verify.base.faults import Fault
from verify.explain.arguments import MAX_INSTANCES, Argument, Case, Explanation, Premise
from verify.frontends.rules.rule import Style
from verify.semantics.refinement import Claim

WIDTH = 120
_COLUMN = 7
_LEADS = {Fault.MISCOMPILE: "No miscompile", Fault.CRASH: "No crash", Fault.INVALID_IR: "No invalid IR"}


@frozen
class Allowance:
    """How many lines the formulas of one argument may have. A longer one is left out whole, and never cut."""

    telling: float = inf
    """Where it is about values, or rests on a test of the rule's."""
    routine: float = inf


@frozen
class Section:
    """One case."""

    title: str
    remarks: tuple[str, ...]
    lines: tuple[str, ...]


def _after(lead: str, lines: Sequence[str]) -> list[str]:
    """A long lead has a line of its own, unless all fits beside it."""
    if len(lead) < _COLUMN:
        return [f"  {'' if number else lead:<{_COLUMN}}{line}" for number, line in enumerate(lines)]
    joined = f"  {lead} {''.join(lines)}"
    return [joined] if len(lines) == 1 and len(joined) <= WIDTH else [f"  {lead}", *_after("", lines)]


def _wrapped(words: str, indent: int = 2) -> list[str]:
    return textwrap.wrap(words, WIDTH - _COLUMN - 2, subsequent_indent=" " * indent, break_on_hyphens=False)


def _premise_lines(premise: Premise, has_formula: bool) -> list[str]:
    formula = premise.formula if has_formula else ()
    joined = f"{premise.words}:  {''.join(formula)}"
    if len(formula) == 1 and len(joined) <= WIDTH - _COLUMN - 2:
        return [joined]
    return [*_wrapped(premise.words + ":" * bool(formula)), *(f"  {line}" for line in formula)]


def _is_telling(argument: Argument) -> bool:
    return argument.claim.startswith((Claim.VALUE, Claim.POISON)) or any(p.is_the_rules for p in argument.premises)


def _argument_lines(argument: Argument, allowance: Allowance) -> Iterator[str]:
    size = sum(map(len, argument.formulas))
    fits = size <= (allowance.telling if _is_telling(argument) else allowance.routine)
    notes = [f"{MAX_INSTANCES} of {argument.instances} such claims"] * (argument.instances > MAX_INSTANCES)
    notes += ["with literal entries"] * argument.has_literal_entries
    form = f" (shown: {', '.join(notes)})" if fits and notes and argument.statement else ""
    yield from _wrapped(f"{_LEADS[argument.fault]}: {argument.claim}{form}", _COLUMN + 2)
    for lead, lines in argument.statement if fits else ():
        yield from _after(lead, lines)
    grounds = [_premise_lines(premise, fits) for premise in argument.premises]
    if not argument.is_minimal:
        grounds.append(["the validity of the source, with no smaller core known"])
    for number, own in enumerate(grounds or [["arithmetic and logic alone"]]):
        yield from _after("and" if number else "by", own)
    yield from _after("where", argument.abbreviations if fits else ())


def _summary(argument: Argument) -> str | None:
    """The heading of a list, if it has nothing to say that the heading does not."""
    words = [premise.words for premise in argument.premises]
    if not argument.is_minimal or argument.claim.startswith((Claim.VALUE, Claim.POISON)):
        return None
    if words == [argument.claim]:
        return "The new ops pass these tests because the old ones did"
    if [each.replace("source is", "target must be") for each in words] == [argument.claim]:
        return "The target is undefined only where the source is"
    return None if words else "These need no fact about the input"


def _case_lines(case: Case, earlier: dict[Argument, int], number: int, allowance: Allowance) -> Iterator[str]:
    tests = (_after("and" if place else "when", lines) for place, lines in enumerate(case.conditions))
    blocks = [[line.removeprefix("  ") for lines in tests for line in lines]]
    listed: dict[str, list[str]] = defaultdict(list)
    for argument in case.arguments:
        first = earlier.setdefault(argument, number)
        if heading := _summary(argument) if first == number else f"As in case {first}":
            listed[heading].append(argument.claim.removeprefix(f"{Claim.DEFINED}, and would not be "))
        else:
            blocks.append(list(_argument_lines(argument, allowance)))
    for heading, claims in listed.items():
        blocks.append(_wrapped(f"{heading}: {'; '.join(claims)}."))
    for place, block in enumerate(filter(None, blocks)):
        yield from [""] * bool(place)
        yield from block


def _remarks(case: Case) -> Iterator[str]:
    if case.paths > 1:
        yield f"It stands for {case.paths} paths that differ only in their ranks or their release."
    if case.sample:
        yield f"The proof covers every rank of the scope. Here it is written out for {', '.join(case.sample)}."


def overview(explanation: Explanation, style: Style) -> str:
    does = "accepts the op" if style is Style.VERIFIER else "rewrites"
    cases = len(explanation.cases) + explanation.further_cases
    counted = "one case" if cases == 1 else f"{cases} cases"
    return (
        f"The rule {does} on {explanation.rewriting_paths} of its {explanation.paths} paths, in {counted}."
        " Each claim is followed by the facts that its proof needs."
    )


def sections(explanation: Explanation, allowance: Allowance) -> Iterator[Section]:
    earlier: dict[Argument, int] = {}
    cases = [*explanation.cases, *explanation.declining]
    for number, case in enumerate(cases, 1):
        title = f"Case {number}" * (len(cases) > 1) + ", which leaves the op as it is" * (
            number > len(explanation.cases)
        )
        yield Section(title, tuple(_remarks(case)), tuple(_case_lines(case, earlier, number, allowance)))

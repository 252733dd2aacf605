"""The argument of a proof as lines of text, for `verify show` and for the proof pages alike."""

from __future__ import annotations

import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from attrs import frozen

from verify.base.faults import Fault
from verify.explain.arguments import (
    ANY_TARGET,
    IN_VERIFIER,
    MATCHED,
    MAX_INSTANCES,
    NEVER_POISON,
    Argument,
    Case,
    Explanation,
    Premise,
)
from verify.frontends.rules.rule import Style

WIDTH = 120
_COLUMN = 7
_HOW_TO_READ = (
    "Each claim is simplified under what holds on its path, and is followed by the facts that its proof needs."
)
_LEADS = {Fault.MISCOMPILE: "No miscompile", Fault.CRASH: "No crash", Fault.INVALID_IR: "No invalid IR"}


@frozen
class Allowance:
    """How many lines the formulas of one argument may have. A longer one is left out whole, and never cut."""

    telling: float = inf
    routine: float = inf
    width: float = inf
    cases: int = sys.maxsize
    """How many of those that rewrite are shown."""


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


def _premise_lines(premise: Premise) -> list[str]:
    formula = premise.formula
    if not premise.words:
        return list(formula)
    joined = f"{premise.words}:  {''.join(formula)}"
    if len(formula) == 1 and len(joined) <= WIDTH - _COLUMN - 2:
        return [joined]
    return [*_wrapped(premise.words + ":" * bool(formula)), *(f"  {line}" for line in formula)]


def _grounds(argument: Argument) -> list[str]:
    """In words alone."""
    rest = ["what the rule has matched and the validity of the source, with no smaller core known"] * (
        not argument.is_minimal
    )
    return [*(premise.words for premise in argument.premises), *rest] or ["arithmetic and logic alone"]


def _argument_lines(argument: Argument, allowance: Allowance) -> Iterator[str]:
    size, heading = sum(map(len, argument.formulas)), f"{_LEADS[argument.fault]}: {argument.claim}"
    is_wide = any(len(line) > allowance.width for lines in argument.formulas for line in lines)
    if not size or is_wide or size > (allowance.telling if argument.is_telling else allowance.routine):
        yield from _wrapped(heading, _COLUMN + 2)
        yield from _after("claim", [f"({size} lines, which `verify show` prints)"] * bool(size and argument.is_telling))
        yield from _after("by", _wrapped("; ".join(_grounds(argument)), 0))
        return
    notes = [f"{MAX_INSTANCES} of {argument.instances} such claims"] * (argument.instances > MAX_INSTANCES)
    notes += ["with literal entries"] * argument.has_literal_entries
    yield from _wrapped(heading + f" (shown: {', '.join(notes)})" * bool(notes and argument.statement), _COLUMN + 2)
    for lead, lines in argument.statement:
        yield from _after(lead, () if lead in (ANY_TARGET, NEVER_POISON) else lines)
    grounds = [*map(_premise_lines, argument.premises), *map(_wrapped, _grounds(argument)[len(argument.premises) :])]
    for number, own in enumerate(grounds):
        yield from _after("and" if number else "by", own)
    yield from _after("where", argument.abbreviations)


def _listing(argument: Argument, case: Case) -> tuple[str, str] | None:
    """The heading of a list and its entry there, if it has nothing to say that the heading does not."""
    words = _grounds(argument)
    if argument.is_about_elements:
        return None
    if [each.removeprefix(MATCHED).removeprefix(IN_VERIFIER) for each in words] == [argument.claim]:
        return "The new ops pass these tests because the old ones did", argument.claim
    if [each.replace("source is", "target must be") for each in words] == [argument.claim]:
        return "The target is undefined only where the source is", argument.claim.partition("would not be ")[2]
    heading = f"{'At these ranks, the' if case.sample else 'The'} following need no further fact"
    return (heading, argument.claim) if argument.is_minimal and not argument.premises else None


def _case_lines(case: Case, earlier: dict[Argument, int], number: int, allowance: Allowance) -> Iterator[str]:
    tests = (_after("and" if place else "when", _premise_lines(each)) for place, each in enumerate(case.conditions))
    blocks = [[line.removeprefix("  ") for lines in tests for line in lines]]
    listed: dict[str, list[str]] = defaultdict(list)
    for argument in case.arguments:
        first = earlier.setdefault(argument, number)
        if entry := _listing(argument, case) if first == number else (f"As in case {first}", argument.claim):
            listed[entry[0]].append(entry[1])
        else:
            blocks.append(list(_argument_lines(argument, allowance)))
    blocks += [_wrapped(f"{heading}: {'; '.join(claims)}.") for heading, claims in listed.items()]
    for place, block in enumerate(filter(None, blocks)):
        yield from [""] * bool(place)
        yield from block


def _remarks(case: Case) -> Iterator[str]:
    if case.paths > 1:
        yield f"It stands for {case.paths} paths that differ only in their ranks or their release."
    if case.sample:
        yield f"The proof covers every rank of the scope. Here it is written out for {', '.join(case.sample)}."


def overview(explanation: Explanation, style: Style, allowance: Allowance) -> str:
    does = "accepts the op" if style is Style.VERIFIER else "rewrites"
    cases, shown = len(explanation.cases) + explanation.further_cases, min(len(explanation.cases), allowance.cases)
    counted = "one case" if cases == 1 else f"{cases} cases"
    some = f" Each of those is proved, and below {'is one' if shown == 1 else f'are the {shown} most varied'}." * (
        shown < cases
    )
    paths = f"{explanation.rewriting_paths} of its {explanation.paths} paths, in {counted}"
    lead = f"The rule {does} on {paths}."
    if not explanation.is_whole:
        lead = f"The rule is NOT proved as a whole. It {does} safely on at least {paths}."
    return f"{lead}{some} {_HOW_TO_READ}"


def sections(explanation: Explanation, allowance: Allowance) -> Iterator[Section]:
    earlier: dict[Argument, int] = {}
    rewriting = explanation.cases[: allowance.cases]
    cases = [*rewriting, *explanation.declining]
    for number, case in enumerate(cases, 1):
        title = f"Case {number}" * (len(cases) > 1) + ", which leaves the op as it is" * (number > len(rewriting))
        yield Section(title, tuple(_remarks(case)), tuple(_case_lines(case, earlier, number, allowance)))

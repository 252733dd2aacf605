"""Results in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from verify.base.context import Test
from verify.base.errors import Location
from verify.base.faults import Fault
from verify.base.quoting import quoted
from verify.frontends.rules.results import Counterexample, CrossCheck, Example, Result
from verify.prove.results import Change, Finding, Outcome, Verdict

_SCOPE_ORDER = ("width", "rank", "size")
_HARM = {
    Fault.MISCOMPILE: "the rewrite changes what the program does",
    Fault.CRASH: "the compiler crashes",
    Fault.INVALID_IR: "the new IR is invalid",
}


def scope_text(scope: Mapping[str, str]) -> str:
    names = [*(name for name in _SCOPE_ORDER if name in scope), *sorted(set(scope) - set(_SCOPE_ORDER))]
    return "; ".join(f"any {name}" if scope[name] == "any" else f"{name}: {scope[name]}" for name in names)


def subject(result: Result) -> str:
    return result.rule.name + (f', without guard "{result.without_guard}"' if result.without_guard else "")


def cross_check_text(tallies: Sequence[CrossCheck]) -> str:
    confirmed, undecided = sum(each.confirmed for each in tallies), sum(each.undecided for each in tallies)
    disputed = sum(each.disputed for each in tallies)
    total = confirmed + undecided + disputed
    text = f"cvc5 confirmed {confirmed} of {total} {'query' if total == 1 else 'queries'}, could not decide {undecided}"
    return f"{text}, disputed {disputed}" if disputed else text


def fault_text(outcome: Outcome[Finding]) -> str:
    """Of a refuted one, in a line."""
    first, *others = outcome.faults
    notes = [f"needs {', '.join(first.needs)}"] * bool(first.needs)
    notes += [f"{len(others)} more fault{'s' * (len(others) > 1)}"] * bool(others)
    return f"{'latent ' * first.latent}{first.kind}: {outcome.reason}" + f" [{'; '.join(notes)}]" * bool(notes)


def fault_summary(fault: Finding) -> str:
    return f"{'latent ' * fault.latent}{fault.kind}: {fault.reason}" + f" [needs {', '.join(fault.needs)}]" * bool(
        fault.needs
    )


def needs_lines(fault: Finding) -> list[str]:
    return [f"It needs: {', '.join(fault.needs)}. No input was found without that."] * bool(fault.needs)


def undecided_lines(outcome: Outcome[Finding]) -> list[str]:
    """But for the part that its reason already gives."""
    rest = outcome.undecided[not outcome.faults :]
    return [
        *[""] * bool(rest),
        *(f"{f'{each.site}: ' * bool(each.site)}also {each.verdict}: {each.reason}" for each in rest),
    ]


def outcome(result: Result) -> str:
    """What follows the verdict on a result's line."""
    if result.faults:
        return "" if result.faults[0].change else fault_text(result)
    scope = scope_text(result.scope) if result.verdict is Verdict.PROVED else ""
    return "; ".join(filter(None, (result.reason, scope)))


def _indented(texts: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for text in texts for line in text.split("\n"))


def rewrite_lines(example: Example) -> Iterator[str]:
    yield from _indented(example.source.lines)
    if example.target is not None:
        yield "becomes"
        yield from _indented(example.target.lines)
        returned = ", ".join(name for name, _ in example.target.results)
        if returned and not any(line.startswith(f"{returned} = ") for line in example.target.lines):
            yield f"  {returned}"


def place_of(result: Result, found: Counterexample) -> Location:
    """Of a fault in C++: the innermost statement on the way to it that is in the file of its entry point."""
    sites = (each for each in (found.site, *(call.site for call in reversed(found.calls))) if each and found.calls)
    return next((each for each in sites if each.file == result.location.file), result.location)


def branch_text(branch: Test) -> str:
    return f"{quoted(branch.text)} is {str(branch.outcome).lower()}"


def _trace_lines(found: Counterexample) -> Iterator[str]:
    sites = [*(call.site for call in found.calls[1:]), found.site]
    for number, (call, site) in enumerate(reversed(list(zip(found.calls, sites, strict=True)))):
        yield f"{'  called from' if number else 'at'} {site}, in {call.function}"
    yield from needs_lines(found)
    yield from ["", "The branches taken:"] * bool(found.branches)
    yield from (f"  {each.site}: {branch_text(each)}" for each in found.branches)


def execution_lines(found: Counterexample) -> Iterator[str]:
    if found.execution:
        *inputs, source, target = found.execution
        yield f"with {', '.join(inputs)} {source}, and {target}" if inputs else f"{source}, and {target}"


def without_guard(variant: Result) -> str:
    """What goes wrong, in whole sentences."""
    if not variant.faults:
        return f"Without it the rule is {variant.verdict}: {variant.reason}."
    first = variant.faults[0]
    latent = " A build without assertions may survive it." * first.latent
    needs = f" It needs something odd: {', '.join(first.needs)}." * bool(first.needs)
    return f"Without it {_HARM[first.kind]} ({first.reason}).{latent}{needs}"


def _fault_lines(result: Result, found: Counterexample) -> Iterator[str]:
    kind = f"{found.change} {found.kind}" if found.change else found.kind
    yield from (f"{place_of(result, found)}: {kind} in {subject(result)}", "", *rewrite_lines(found.example), "")
    yield from execution_lines(found)
    yield f"{found.reason}{' (latent: a build without assertions may survive it)' * found.latent}"
    if found.calls:
        yield from _trace_lines(found)
    else:
        yield from [f"at {found.site}"] * (found.site not in (None, result.location))
        yield from needs_lines(found)


def unreached_lines(results: Sequence[Result]) -> list[str]:
    listed = [each for result in results if result.coverage for each in result.coverage.unreached]
    return [*["", "No input reaches:"] * bool(listed), *(f"  {each.site}: {each.text}" for each in listed)]


def diagnostic(result: Result) -> list[str]:
    """As a compiler would put it. The first line is the headline."""
    if not result.faults:
        about = "" if result.rule.name == result.location.file else f" in {subject(result)}"
        return [f"{result.location}: {result.verdict}{about}: {result.reason}", *undecided_lines(result)]
    shown = [each for each in result.faults if each.change is Change.NEW] or result.faults
    lines = [line for found in shown for line in ("", *_fault_lines(result, found))]
    return [*lines[1:], *undecided_lines(result), *_suggestion_lines(result)]


def _suggestion_lines(result: Result) -> Iterator[str]:
    if result.no_suggestion:
        yield from ("", result.no_suggestion)
    if (found := result.suggestion) and found.before:
        braces = ", in braces with that statement" * found.needs_braces
        yield from ("", f"{found.before}: put this guard before that line{braces}:", *_indented([found.cpp]))
        yield f"The inputs that pass it are proved from there on, for {scope_text(found.scope) or 'all inputs'}."
        yield from ("", "It still fires:", *rewrite_lines(found.example))
    elif found:
        yield from ("", f"It is proved under this guard, for {scope_text(found.scope) or 'all inputs'}.")
        usage = "// Name the root `$root`, and add the constraint (Guard $root)."
        for language, text in (
            ("C++", found.cpp),
            ("Python", found.python),
            ("DRR", found.drr and f"{usage}\n{found.drr}"),
        ):
            yield from ("", f"In {language}:", *_indented([text])) if text else ()
        yield from ("", "It still fires:", *rewrite_lines(found.example))


def summary(results: Sequence[Result]) -> str:
    def tally(chosen: list[Result], noun: str) -> str:
        counts = Counter(result.verdict for result in chosen)
        verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
        return f"{len(chosen)} {noun}{'s' * (len(chosen) != 1)}: {verdicts}." if chosen else ""

    rules = [result for result in results if result.without_guard is None]
    variants = [result for result in results if result.without_guard is not None]
    tallies = [result.cross_check for result in results if result.cross_check]
    second_opinion = f"{cross_check_text(tallies)}." if tallies else ""
    changes = Counter(each.change for result in results for each in (*result.faults, *result.fixed) if each.change)
    faults = f"Faults: {', '.join(f'{changes[each]} {each}' for each in Change)}." if changes else ""
    return " ".join(filter(None, (tally(rules, "rule"), tally(variants, "unguarded variant"), faults, second_opinion)))

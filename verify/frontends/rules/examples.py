"""Prints a concrete run of a rule as the programs before and after it."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asm.printer import Printer
from verify.frontends.rules.application import Application
from verify.frontends.rules.results import Example, Program
from verify.ir.ssa import Operation, Value
from verify.symbolic.source import Input

Named = tuple[tuple[str, str], ...]


def _named(printer: Printer, values: Sequence[Value]) -> Named:
    return tuple((printer.name(value), str(value.type)) for value in values)


def _if_it_runs(program: Program) -> tuple[Program, Named]:
    """`program` in a branch, and the arguments that this takes."""
    names, types = (", ".join(column) for column in zip(*program.results, strict=True))
    otherwise = tuple((f"%otherwise{number}", type_) for number, (_, type_) in enumerate(program.results))
    results = tuple((f"%chosen{number}", type_) for number, (_, type_) in enumerate(program.results))
    lines = (
        f"{', '.join(name for name, _ in results)} = scf.if %runs -> ({types}) {{",
        *(f"  {line}" for line in (*program.lines, f"scf.yield {names} : {types}")),
        "} else {",
        f"  scf.yield {', '.join(name for name, _ in otherwise)} : {types}",
        "}",
    )
    return Program(lines, results), (("%runs", "i1"), *otherwise)


class _Listing:
    def __init__(self, printer: Printer, root: Operation) -> None:
        self.printer, self.root = printer, root
        self.parameters: Named = ()

    def program(self, values: Sequence[Value], user: Operation | None = None) -> Program:
        """What has been printed, then `user` if there is one, returning `values`."""
        printer, place = self.printer, self.root.user
        for _, value in user.uses() if user else ():
            printer.name(value)
        before = tuple(printer.take_lines())
        if user:
            printer.print(user)
        results = _named(printer, values) * (1 + self.root.has_several_uses)
        rest = Program(tuple(printer.take_lines()), results)
        if place is not None and not place.exists:
            rest, self.parameters = _if_it_runs(rest)
        return Program(before + rest.lines, rest.results + _named(printer, printer.used_elsewhere))


def example_of(application: Application, printer: Printer) -> Example:
    root, replacements = application.root, application.replacements
    assert root is not None
    user, listing = root.user, _Listing(printer, root)
    operands = [value for _, value in root.uses()]
    early = [value for _, value in (user.uses() if user else ()) if isinstance(value, Input) and not value.late]
    named = _named(printer, [*operands, *early])
    prelude = Program(tuple(printer.lines), named)
    if not root.is_wrapped:
        printer.print(root)
    source, target = listing.program(user.results if user else root.used(root.results), user), None
    if replacements is not None and replacements is not root.results:
        for op in application.new_ops:
            if op.exists:
                printer.print(op)
        if user is None or application.replaced_user:
            target = listing.program(replacements if user else root.used(replacements))
        else:
            printer.rename(root.result, replacements[0])
            target = listing.program(user.results, user)
    parameters, declarations = printer.parameters() + listing.parameters, tuple(printer.declarations.items())
    return Example(parameters, source, target, printer.resources, prelude, declarations)

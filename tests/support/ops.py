"""Instances of ops, as text and at run time."""

from contextlib import contextmanager

from verify.base.context import entered
from verify.frontends.rules.results import Example, Program
from verify.generate.instances import small_workspace
from verify.reproduce.reproducer import function_text


@contextmanager
def context():
    with entered(state := small_workspace()):
        yield state


def function_of(printer, op, name="f"):
    """All that `printer` has printed, returning the results of `op`."""
    results = tuple((printer.name(value), str(value.type)) for value in op.results)
    source, declarations = Program(tuple(printer.lines), results), tuple(printer.declarations.items())
    return function_text(
        name, Example(printer.parameters(), source, None, printer.resources, declarations=declarations)
    )

"""An op means the same in a rule as it does in a file, once the compiler has printed it."""

from itertools import count, islice

import pytest
from instances import context, valid_model
from support import RandomModel, compiler_for

from verify.asm.literals import lane_text
from verify.asm.printer import Printer
from verify.asm.syntax import parse
from verify.base.errors import Unsupported
from verify.base.releases import ordinal
from verify.dialects import registry
from verify.frontends.functions.program import Program as Module
from verify.frontends.functions.reader import FunctionReader
from verify.frontends.rules.results import Example, Program
from verify.ir.types import INDEX
from verify.reproduce.reproducer import function_text
from verify.semantics.execution import Execution
from verify.smt.terms.paths import PathEnds, run_concretely
from verify.symbolic.source import Fresh, assume_valid

OPS = ["affine.apply", *(f"linalg.{name}" for name in ("generic", "fill", "copy", "transpose", "broadcast"))]


class FileRun(FunctionRun):
    inline = call = approximated = relaxed = None

    def folded(self, op, where, fold):
        return unrolled(fold)


def instance(name):
    if name != "affine.apply":
        return registry()[name].arbitrary(Fresh())
    return registry()[name].build([Fresh().value("a", INDEX), 7, Fresh().value("b", INDEX)])


def contents(tensors, values):
    return [
        [*map(str, each.shape.exact_sizes())]
        + [lane_text(each.at(position), value.type.element) for position in each.shape.positions()]
        for each, value in zip(tensors, values, strict=True)
    ]


def both_meanings(name):
    with context():
        try:
            assume_valid(op := instance(name))
            printer, run = Printer(), Execution()
            printer.print(op)
        except PathEnds:
            return None
        direct = run.run(op)
        if run.undefined or not op.results or not all(value.type.element.is_integer_or_index for _, value in op.uses()):
            return None
        if not all(value.type.is_scalar | value.type.is_ranked_tensor for _, value in op.uses()):
            return None
        results = tuple((printer.name(value), str(value.type)) for value in op.results)
        text = function_text("f", Example(printer.parameters(), Program(tuple(printer.lines), results), None, {}))
        module = Module(
            parse(
                compiler_for("mlir-opt-22").run(text, ["--mlir-print-op-generic", "--mlir-print-local-scope"]).output
            ),
            "",
        )
        if "vector.print" in text:
            return None
        try:
            body = FunctionReader(module, module.definitions[0], readers(), ()).read().block
            again = FileRun()
            again._values = {id(own): run[value] for own, value in zip(body.arguments, printer.arguments, strict=True)}
            for each in body.ops:
                again.run(each)
        except Unsupported:
            return None
        assert not again.undefined, text
        return text, contents(direct, op.results), contents([again[value] for value in body.yielded], op.results)


@pytest.mark.parametrize("name", OPS)
def test_an_op_that_is_read_back_means_the_same(name):
    if name in ("affine.apply", "linalg.generic"):
        models = (RandomModel({("seed", ()): seed, ("release", ()): ordinal("22")}) for seed in range(20_000))
    else:
        models = filter(None, (valid_model(name, "22", seed, defined=True) for seed in count()))
    found = list(islice(filter(None, (run_concretely(lambda: both_meanings(name), each).result for each in models)), 6))
    assert len(found) == 6
    for text, direct, read_back in found:
        assert direct == read_back, text

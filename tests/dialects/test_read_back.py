"""An op means the same in a rule as it does in a file, once the compiler has printed it.

So a test of either reading against the real compiler speaks for both.
"""

import re
from itertools import islice

import pytest
from attrs import evolve
from support import compiler_for
from support.examples import WITH_EXAMPLES
from support.ops import context, function_of

from verify.asm.constants import read_constant
from verify.asm.literals import lane_text
from verify.asm.printer import Printer
from verify.asm.syntax import parse
from verify.base.context import entered
from verify.base.errors import Unsupported
from verify.base.releases import ordinal
from verify.base.unknowns import Unknown
from verify.dialects import registry
from verify.dialects.memref.base import MemRefOp
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.generate.instances import valid_model
from verify.generate.random_inputs import RandomModel
from verify.ir.ssa import Workspace
from verify.semantics.execution import lone_run
from verify.smt.terms.paths import PathEnds, TooLarge, run_concretely
from verify.symbolic.source import Fresh, assume_valid

pytestmark = pytest.mark.compiler

WITHOUT_AN_INSTANCE = ("linalg.index", "tosa.const_shape", "func.call")
"""The first two are not matched. The last runs code that is unknown, and has no text that could be read back."""
WITHIN_A_LOOP = ("scf.reduce", "scf.forall.in_parallel", "tensor.parallel_insert_slice")
OPS = [name for name, op in registry().items() if name not in WITHOUT_AN_INSTANCE and op.releases != ("main",)]
OPS = [name for name in OPS if name not in (*WITHIN_A_LOOP, "cf.assert")]
"""These have no results."""
OPS = [name for name in OPS if not issubclass(registry()[name], MemRefOp) and name != "bufferization.dealloc_tensor"]
OPS = [name for name in OPS if not re.fullmatch(r"vector\.(\w*(load|store)|gather|scatter)", name)]
"""The ops on buffers act on a store, which the results compared here do not show."""
OPS = [name for name in OPS if name not in WITH_EXAMPLES]
"""Those with examples are printed, read back and proved to be what the compiler lowers them to, in their own tests."""
CASES = 2
RARELY_VALID = (
    "affine.delin",
    "affine.lin",
    "affine.for",
    "affine.parallel",
    "scf.",
    "arith.scaling",
    "bufferization.",
    "tensor.",
    "linalg.",
    "complex.",
    "index.",
    "tosa.int",
    *("tosa.ceil", "tosa.floor", "tosa.reciprocal", "vector.contract", "vector.create_mask", "vector.shuffle"),
)


class WithoutPoison(RandomModel):
    """A poison bound or divisor would make nearly every run undefined."""

    def value(self, symbol, args):
        return 0 if symbol.key.kind == Unknown.POISON else super().value(symbol, args)


def contents(tensors, values):
    return [
        [*map(str, each.shape.exact_sizes())]
        + [lane_text(each.at(position), value.type.element) for position in islice(each.shape.positions(), 64)]
        for each, value in zip(tensors, values, strict=True)
    ]


def both_meanings(name, release):
    with context() as state:
        try:
            assume_valid(op := registry()[name].arbitrary(Fresh()))
            printer, run = Printer(), lone_run()
            # A random loop may be endless.
            run.mode = evolve(run.mode, max_steps=100) if op.is_loop else evolve(run.mode, unrolls=1 << 12)
            printer.print(op)
            direct = contents(run.run(op), op.results)
        except (PathEnds, TooLarge, Unsupported):
            return None
        text = function_of(printer, op)
        if run.undefined or not op.results or run.side.has_chosen or any(map(bool, op.inexact_flags.values())):
            return None
        arguments = [run[value] for value in printer.arguments]
    generic = compiler_for(f"mlir-opt-{release}").run(text, ["--mlir-print-op-generic", "--mlir-print-local-scope"])
    assert generic.succeeded, generic.errors
    program = Program(parse(generic.output), "")
    with entered(Workspace(registry=state.registry, has_open_types=False, release=ordinal(release))):
        try:
            body = FunctionReader(program, program.definitions[0], registry(), ()).read().block
            again = lone_run()
            again.mode = evolve(again.mode, unrolls=1 << 12)
            read_back = contents(again.inline(body, arguments), op.results)
        except Unsupported:
            return None
        assert not again.undefined, text
    return text, direct, read_back


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in OPS if {"19", "22"} & {*registry()[name].releases}])
def test_an_op_that_is_read_back_means_the_same(name):
    release = "22" if "22" in registry()[name].releases else "19"
    models = (RandomModel(seed=seed).on(release) for seed in range(20_000))
    if name.startswith(RARELY_VALID) and name != "linalg.generic":
        # Whether these are defined turns on all their elements, which is quicker to try than to solve for.
        defined = not name.startswith(("tensor.gather", "tosa.int")) and not registry()[name].is_loop
        models = filter(None, (valid_model(name, release, seed, defined) for seed in range(1000)))
    if registry()[name].is_loop or "div" in name:
        models = (WithoutPoison(each.values, seed=each.seed).on(release) for each in models)
    runs = (run_concretely(lambda: both_meanings(name, release), each).result for each in models)
    found = list(islice(filter(None, runs), CASES))
    assert len(found) == CASES or name == "tensor.empty"
    for text, direct, read_back in found:
        assert direct == read_back, text


@pytest.mark.parametrize("element", ["i1", "si1", "ui1", "i2", "si2", "ui2"])
@pytest.mark.parametrize("spelling", ["dense<0>", "dense<[0, 1]>"])
def test_elements_are_spelled_as_the_compiler_spells_them(spelling, element):
    """An exported test finds a wrong constant by its text."""

    def spelled():
        with context():
            return Printer().attribute(read_constant(f"{spelling} : tensor<2x{element}>", {}))

    ours = run_concretely(spelled, RandomModel(seed=0).on("22")).result
    printed = compiler_for("mlir-opt-22").run(f"module attributes {{own.constant = {ours}}} {{}}")
    assert ours in printed.output, printed.errors

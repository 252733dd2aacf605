"""Each integer op's concrete meaning agrees with `mlir-runner`, wherever it is defined."""

import random
from itertools import product

import pytest
from support.running import output_of

from verify.api import I1, INDEX, integer_attr, integer_type
from verify.asm.printer import Printer
from verify.base.context import entered
from verify.dialects import registry
from verify.dialects.arith.casts import Cast
from verify.dialects.arith.constant import ConstantOp
from verify.ir.ssa import Workspace
from verify.semantics.execution import lone_run
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely

pytestmark = pytest.mark.compiler

MODULES = ("integer", "division", "shifts", "extended", "casts", "comparison", "ops")
OPS = [
    name
    for name, op in registry().items()
    if name.startswith(("arith.", "index."))
    and op.__module__.rpartition(".")[2] in MODULES
    and op.signature
    and not op.is_constant_like
]
LOWERING = ["--arith-expand", "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]


def signatures(name, cls):
    """The leading arguments of the builder, and the operands' types."""
    i8, i32 = integer_type(8), integer_type(32)
    if name.endswith((".cmp", ".cmpi")):
        return [((predicate,), [INDEX if name == "index.cmp" else i8] * 2) for predicate in range(10)]
    if name == "arith.select":
        return [((), [I1, i8, i8])]
    if name.startswith(("index.cast", "arith.index_cast")):
        return [((i8,), [INDEX]), ((INDEX,), [i8])]
    if issubclass(cls, Cast):
        return [((i8,), [i32])] if name == "arith.trunci" else [((i32,), [i8])]
    return [((), [i8, i8]), ((), [i32, i32])] if name.startswith("arith.") else [((), [INDEX] * 2)]


def samples(name, types, rng):
    def boundary(type_):
        half = 1 << (type_.element.width.concrete() - 1)
        return [0, 1, -1, -half, half - 1, 3, -7, rng.randrange(-half, half)]

    every = list(product(*map(boundary, types)))
    if name in ("index.ceildivs", "index.floordivs"):
        # Their lowering computes both of its cases, and one of them overflows on the extremes.
        every = [values for values in every if -(1 << 63) < values[0] < (1 << 63) - 1]
    return rng.sample(every, min(len(every), 24 if "cmp" in name else 64))


def program_and_expected_output(name):
    cls, rng = registry()[name], random.Random(name)
    functions, calls, expected = [], [], []
    for number, (leading, types) in enumerate(signatures(name, cls)):
        for values in samples(name, types, rng):
            constants = [
                ConstantOp.build(integer_attr(type_, value)) for type_, value in zip(types, values, strict=True)
            ]
            op = cls.build(*leading, *(constant.result for constant in constants))
            run = lone_run()
            for constant in constants:
                run.run(constant)
            lanes = [tensor.only for tensor in run.run(op)]
            if run.undefined or any(lane.poison for lane in lanes):
                continue
            # The op is in a function of its own, so that nothing can fold it.
            printer = Printer()
            for constant in constants:
                printer.print(constant)
            definitions = printer.take_lines()
            printer.print(op)
            operands = [constant.result for constant in constants]
            parameters = ", ".join(f"{printer.name(value)}: {value.type}" for value in operands)
            prints = [f"vector.print {printer.typed([result])}" for result in op.results]
            callee = f"@op{number}_{len(calls)}"
            functions.append("\n".join([f"func.func {callee}({parameters}) {{", *printer.lines, *prints, "return }"]))
            call = f"call {callee}({printer.names(operands)}) : ({', '.join(map(str, types))}) -> ()"
            functions.append("\n".join([f"func.func @case{len(calls)}() {{", *definitions, call, "return }"]))
            calls.append(f"call @case{len(calls)}() : () -> ()")
            expected += [(lane.bits.unsigned.term.param, lane.bits.width.concrete()) for lane in lanes]
    return "\n".join([*functions, "func.func @main() {", *calls, "return }"]), expected


@pytest.mark.parametrize("name", [name for name in OPS if "22" in registry()[name].releases])
@pytest.mark.slow
def test_meaning_agrees_with_the_runner(name):
    def build():
        with entered(Workspace(registry=registry())):
            return program_and_expected_output(name)

    program, expected = run_concretely(build, Model()).result
    output = output_of(program, LOWERING)
    assert len(expected) >= 8
    assert [
        (int(line) % (1 << width), width) for line, (_, width) in zip(output.split(), expected, strict=True)
    ] == expected
